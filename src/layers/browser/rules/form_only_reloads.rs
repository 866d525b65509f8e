use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "form-only-reloads",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "Submitting a form only reloads the page",
    explanation: "The form has no action and no handler that takes it over, so the page comes back as it was \
        and what was typed is lost. A search that answers with results, and a form that the host \
        handles, stay quiet.\n\n\
        Give the form an action, or a submit handler that sends it.",
};
