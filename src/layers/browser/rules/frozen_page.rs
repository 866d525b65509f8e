use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "frozen-page",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A page stops responding or crashes its tab",
    explanation: "Loading it, or pressing a control, blocks the page for 15 seconds or crashes it, twice over. \
        The usual cause is a loop that never ends.\n\n\
        Give the loop a way out.",
};
