//! How the action finds a pull request's preview.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
pub struct PreviewSettings {
    /// Look for a host's preview. Turn it off to always build and serve in the job.
    pub find: bool,
    /// In a monorepo, the host's name for this project.
    pub project: Option<String>,
    /// The most seconds to wait for a deployment that is under way.
    pub wait: u64,
}

impl Default for PreviewSettings {
    fn default() -> Self {
        Self { find: true, project: None, wait: 600 }
    }
}
