use serde::{Deserialize, Serialize};

use super::Verdict;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Repair {
    /// The side branch and its tip; absent when nothing was fixed.
    pub branch: Option<String>,
    pub commit: Option<String>,
    /// The verdict on the side branch.
    pub verdict: Verdict,
    pub attempts: Vec<Attempt>,
    /// The side branch's whole change against the head.
    #[serde(default)]
    pub diff: String,
    /// What repair could not do, and what is left for a person after the fixes are taken.
    #[serde(default)]
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attempt {
    pub kind: AttemptKind,
    pub number: u32,
    /// Finding ids.
    pub targets: Vec<String>,
    pub outcome: AttemptOutcome,
    pub reason: String,
    #[serde(default)]
    pub diff: String,
    /// The commit on the side branch, for a patch that stayed.
    #[serde(default)]
    pub commit: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AttemptKind {
    Round,
    Escalation,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AttemptOutcome {
    Fixed,
    Unchanged,
    Regressed,
    Rejected,
    Error,
}
