use serde::{Deserialize, Serialize};

use super::Script;

/// One row of the table of promises.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Promise {
    /// The plan that makes it: a file's path, or a name such as "the pull request's description".
    pub source: String,
    pub line: u32,
    /// The plan's own words.
    pub quote: String,
    /// What was checked, or would have to be.
    pub claim: String,
    pub status: PromiseStatus,
    /// Why it is broken or was not checked.
    pub reason: Option<String>,
    pub script: Option<Script>,
    /// Whether a model or a saved journey supplied the check, so that a later run should use it again.
    #[serde(default)]
    pub compiled: bool,
    /// The id of the finding for a broken promise.
    pub finding: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PromiseStatus {
    Kept,
    Broken,
    NotChecked,
}
