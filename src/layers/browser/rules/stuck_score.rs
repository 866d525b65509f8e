use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "stuck-score",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A game's score never moves",
    explanation: "The game was played with the inputs that it listens for, and the score on screen stayed as \
        it was. It is an error with proof that the score is cut off: scoring code ran, or no code \
        can ever raise it. If play merely never scored, it is undecided.\n\n\
        Raise the score where points are won, and show it after.",
};
