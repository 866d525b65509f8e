//! The limits of repair.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{ModelName, UsageError};

const MOST_ROUNDS: u32 = 3;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
pub struct RepairSettings {
    /// How many rounds to run, three at most.
    pub rounds: u32,
    /// How many of the findings that survive the rounds get one more attempt.
    pub escalations: u32,
    /// A stronger model for those attempts, of the same vendor as `model`.
    pub escalation_model: Option<String>,
    /// Seconds for all of repair, builds included.
    pub budget: u64,
    /// The most tokens that repair may use, in and out together.
    pub token_budget: u64,
}

impl Default for RepairSettings {
    fn default() -> Self {
        Self {
            rounds: MOST_ROUNDS,
            escalations: 3,
            escalation_model: None,
            budget: 900,
            token_budget: 1_000_000,
        }
    }
}

impl RepairSettings {
    pub(super) fn validate(&self) -> Result<(), UsageError> {
        if self.rounds > MOST_ROUNDS {
            return Err(UsageError(format!("`repair.rounds` is {}. Set it to 3 or fewer.", self.rounds)));
        }
        if self.budget == 0 || self.token_budget == 0 {
            return Err(UsageError(
                "`repair.budget` and `repair.token-budget` must be at least 1.".to_owned(),
            ));
        }
        self.escalation_model
            .iter()
            .try_for_each(|name| ModelName::parse("repair.escalation-model", name).map(drop))
    }

    /// Both models are reached with one key.
    pub(super) fn validate_vendor(&self, model: &ModelName) -> Result<(), UsageError> {
        let Some(name) = &self.escalation_model else { return Ok(()) };
        if ModelName::parse("repair.escalation-model", name)?.vendor == model.vendor {
            return Ok(());
        }
        Err(UsageError(
            "`repair.escalation-model` names another vendor than `model`. Name the same one.".to_owned(),
        ))
    }
}
