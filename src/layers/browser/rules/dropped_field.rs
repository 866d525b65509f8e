use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "dropped-field",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A form leaves out something that was typed into it",
    explanation: "A recognisable value is typed into each field, and one is missing from what is sent or \
        stored. The usual cause is a field with no `name`. Repeated passwords, card details and \
        hidden traps for robots stay quiet.\n\n\
        Name the field, or add it to the request.",
};
