use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "stale-total",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A total does not follow its quantity",
    explanation: "A quantity changes, an option with a price is chosen or an expense is added, and the total \
        stays as it was; or a slider moves and the value beside it does not. What waits for an Update or \
        Add to cart button stays quiet.\n\n\
        Work the total out again wherever the quantity changes.",
};
