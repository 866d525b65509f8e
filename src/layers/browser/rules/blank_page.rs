use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "blank-page",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A page shows nothing",
    explanation: "Once it has loaded and its timers have run, the page has no text, picture, canvas or \
        control. The finding points at the error that stopped it, if there is one.\n\n\
        Mend that error, or the script that should draw the page.",
};
