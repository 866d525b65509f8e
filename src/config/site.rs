//! How a project is built and served when it is not detected.

use schemars::JsonSchema;
use serde::Deserialize;

/// One shell command, or several that run in turn.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Commands {
    One(String),
    Several(Vec<String>),
}

/// One server, or several.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Servers {
    One(String),
}
