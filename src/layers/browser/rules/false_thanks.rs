use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "false-thanks",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A form thanks the visitor while nothing was sent, stored or used",
    explanation: "The page says that the message was sent, and no request, storage write or part of the page \
        holds what was typed. A calculator, a search box and a list that shows the new item stay \
        quiet.\n\n\
        Send the values before saying thanks.",
};
