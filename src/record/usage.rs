use serde::{Deserialize, Serialize};

/// What the run asked of models.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ModelUsage {
    pub name: String,
    /// Those that were answered.
    pub requests: u64,
    /// All of them, the cached ones included.
    pub input_tokens: u64,
    pub cached_input_tokens: u64,
    pub output_tokens: u64,
}
