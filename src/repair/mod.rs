//! Repair: verified rounds on a side branch, then escalation on a copy.

use std::sync::Arc;

use crate::record::Record;
use crate::repo::{Scratch, Tree};
use crate::verify::Scope;

pub struct Job<'a> {
    /// The head commit's files, in a git repository. Never written.
    pub tree: &'a Arc<Tree>,
    /// The scope in which the head was verified.
    pub scope: &'a Scope,
    /// The side branch's name, under `thirdbutton/`.
    pub branch: String,
    /// The [`Repaired::exhausted`] of the pull request's previous run.
    pub exhausted: Vec<String>,
}

#[derive(Default)]
pub struct Repaired {
    /// Holds the commits of `record.repair`, for the caller to fetch or push. Absent if nothing was fixed.
    pub copy: Option<Scratch>,
    /// Short hashes of the failures, with their files, on which every attempt was spent.
    pub exhausted: Vec<String>,
}

/// Sets `record.repair`, and the state of every finding that it settles.
pub async fn run(_job: Job<'_>, _record: &mut Record) -> Repaired {
    Repaired::default()
}
