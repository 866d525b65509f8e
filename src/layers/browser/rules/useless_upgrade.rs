use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "useless-upgrade",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "An upgrade takes payment and has no effect",
    explanation: "Earnings from clicking and from waiting are measured before and after a purchase, and \
        neither rises. It is undecided unless the label promises earnings.\n\n\
        Apply the upgrade where earnings are worked out.",
};
