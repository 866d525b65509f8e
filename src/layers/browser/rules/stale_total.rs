use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "stale-total",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A total does not follow its quantity",
    explanation: "A quantity on screen changes, and the total that belongs to it stays as it was. A quantity \
        that waits for an Update or Add to cart button stays quiet.\n\n\
        Work the total out again wherever the quantity changes.",
};
