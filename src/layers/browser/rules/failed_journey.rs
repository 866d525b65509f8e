use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "failed-journey",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "One of your own scripts fails",
    explanation: "A journey from the config ran to an expectation that was not met, twice. One that cannot \
        find its target leaves the layer incomplete.\n\n\
        Fix the site, or the journey if the site was meant to change.",
};
