use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "ignored-input",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "Input does not change a game",
    explanation: "The game was run twice under the same clock and random numbers, once with its keys and once \
        with none, and every picture was the same. It is undecided if the key handler waits for a \
        state that was not reached.\n\n\
        Connect the keys to the state of the game.",
};
