use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "failed-request",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A control or form makes a request to the site that fails",
    explanation: "The request answers 404, 405 or 5xx, or nothing at all. A refusal of our made-up values \
        (400, 401, 403, 409, 422, 429), a write that was held back and a request that needs a \
        backend which is not running are not failures.\n\n\
        One that the page makes by itself as it loads is a warning. \
        Correct the address, or add the endpoint.",
};
