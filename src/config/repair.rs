//! The limits of repair.

use schemars::JsonSchema;
use serde::Deserialize;

use super::UsageError;

const MOST_ROUNDS: u32 = 3;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
pub struct RepairSettings {
    /// How many rounds to run, three at most.
    pub rounds: u32,
}

impl Default for RepairSettings {
    fn default() -> Self {
        Self { rounds: MOST_ROUNDS }
    }
}

impl RepairSettings {
    pub(super) fn validate(&self) -> Result<(), UsageError> {
        if self.rounds > MOST_ROUNDS {
            return Err(UsageError(format!("`repair.rounds` is {}. Set it to 3 or fewer.", self.rounds)));
        }
        Ok(())
    }
}
