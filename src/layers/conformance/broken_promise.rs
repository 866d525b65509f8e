use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "broken-promise",
    layer: Layer::Conformance,
    severity: Severity::Error,
    summary: "The running site lacks something that the plan promises.",
    explanation: "\
The plan promises a page, a form, a button, a section, some text or some behaviour, and a browser shows that the \
site does not have it. The finding cites the plan's line and the file nearest the failure.

What the plan denies, postpones or gives as an example is no promise. Where the site may keep a promise under \
another name, or only after a step that was not taken, the finding is undecided.

Build what was promised. If the plan has changed, edit it: the report then says which promises were removed.",
};
