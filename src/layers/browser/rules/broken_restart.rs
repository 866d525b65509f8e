use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "broken-restart",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "Restart does not restart a game",
    explanation: "After play has moved the score, the restart control leaves it where it was. A tally of \
        several scores, and a restart that first asks to confirm, stay quiet.\n\n\
        Reset the state, and show it.",
};
