use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "uncaught-error",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "The site's own code throws, on loading or when a control is used",
    explanation: "An exception or a rejected promise reaches the browser. One from another origin, or a \
        hydration mismatch that React recovers from, is a warning. A rejected autoplay and a missing \
        analytics script stay quiet.\n\n\
        Mend the line that throws.",
};
