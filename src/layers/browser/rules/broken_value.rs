use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "broken-value",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "NaN, undefined or [object Object] appears on screen",
    explanation: "The value shows in the text, in a field or on a canvas, on loading or after a control is \
        used. Code samples, and prose that the source spells out, stay quiet.\n\n\
        Mend the value where it is computed or read.",
};
