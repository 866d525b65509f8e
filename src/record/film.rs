//! A script step by step, as the head and the base took it.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Frame {
    pub step: String,
    /// Absent if that side stopped earlier, or was not run.
    pub head: Option<Shot>,
    pub base: Option<Shot>,
}

/// What came of one step on one side.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Shot {
    /// A path inside the output folder. An expectation has none.
    pub picture: Option<String>,
    /// As in "POST /api/cart 500".
    pub requests: Vec<String>,
    /// Errors that the page threw or logged.
    pub console: Vec<String>,
    pub server_log: String,
    /// What was seen, if the script ended here.
    pub failure: Option<String>,
}

impl Frame {
    pub fn pictures(&self) -> impl Iterator<Item = &String> {
        self.base.iter().chain(&self.head).filter_map(|shot| shot.picture.as_ref())
    }
}
