//! Which model is used, and within which limits.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Settings, UsageError};

/// The roles in which a model is asked. Each has a file in `prompts/`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Reviewer,
    Judge,
    Planner,
    Player,
    Fixer,
    Escalation,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
pub struct ModelOptions {}

impl Settings {
    pub(super) fn validate_model(&self) -> Result<(), UsageError> {
        if self.model.is_none() && self.model_url.is_some() {
            return Err(UsageError("`model-url` is set but `model` is not. Name the model.".to_owned()));
        }
        Ok(())
    }
}
