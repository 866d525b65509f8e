//! How the action finds a pull request's preview.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
pub struct PreviewSettings {
    /// In a monorepo, the host's name for this project.
    pub project: Option<String>,
}
