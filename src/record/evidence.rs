use serde::{Deserialize, Serialize};

use super::script::Step;
use super::{Frame, Layer, Script};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    /// What was watched and seen, a sentence each.
    pub observed: Vec<String>,
    /// The source around the finding's line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snippet: Option<Snippet>,
    /// The steps that show the failure in a browser.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<Script>,
    /// What was seen in place of what the script expects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub got: Option<String>,
    /// With no script: the steps to the state of the page in which it shows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub route: Vec<Step>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub film: Vec<Frame>,
    /// The edit to blame, where the finding stands elsewhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_line: Option<Clue>,
    /// A path inside the output folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screenshot: Option<String>,
    /// The way from the failure to its cause in the code.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<Clue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// A diff that takes back the part of the change without which the script holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub take_back: Option<String>,
    /// A mechanical fix.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<Edit>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snippet {
    pub first_line: u32,
    pub text: String,
}

/// One step of an explanation: code that never ran, the condition that stopped it, where its value is set.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clue {
    pub file: String,
    pub line: Option<u32>,
    pub says: String,
    /// That line of source.
    #[serde(default)]
    pub code: String,
}

/// Replaces `old`, which starts on `line` of `file`, with `new`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Edit {
    pub file: String,
    pub line: u32,
    pub old: String,
    pub new: String,
}

/// How many suggested findings of a layer were refused for one reason.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dropped {
    pub layer: Layer,
    pub reason: String,
    pub count: usize,
}
