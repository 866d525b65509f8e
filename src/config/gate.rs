//! How users decide what blocks.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{UsageError, path_patterns};

/// Matches a finding when every given field does.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Dismissal {
    pub id: Option<String>,
    pub rule: Option<String>,
    pub path: Option<String>,
    pub reason: String,
}

impl Dismissal {
    pub(super) fn validate(&self) -> Result<(), UsageError> {
        if self.id.is_none() && self.rule.is_none() && self.path.is_none() {
            return Err(UsageError(
                "a dismissal names nothing. Give it an `id`, a `rule` or a `path`.".to_owned(),
            ));
        }
        path_patterns(self.path.as_slice()).map(drop)
    }
}
