use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "wrong-effect",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A control responds, but does not do what it says",
    explanation: "A menu's button opens nothing, a theme switch changes no colour, a sorted column's rows never \
        move, a started clock stands still, or the page says that it copied or exported something and did \
        not. A control that makes a request, uses the device or waits for a Save button stays quiet.\n\n\
        Check that the class, attribute or state which the handler sets is the one that the page reads.",
};
