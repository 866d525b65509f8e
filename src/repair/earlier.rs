//! Offers the previous side branch's fixes again, so that the next push need not pay a model for them.
//!
//! They get no trust: each is screened and verified like a model's fresh answer.

use std::time::Duration;

use similar::{DiffOp, TextDiff};

use super::Repairer;
use super::patch::{Draft, NewFile, Patch};
use super::proposal::Proposal;
use crate::record::Edit;
use crate::repo::Git;
use crate::repo::side_branch::AUTHOR_EMAIL;
use crate::text;

/// Each fix's message ends with one of these for each finding that it mends, and the finding's id.
pub const TRAILER: &str = "Finding: ";
pub const CAUSE: &str = "Cause, as the model gave it: ";

impl Repairer<'_> {
    /// Those for findings that are still pending, oldest first.
    pub(super) async fn earlier_fixes(&self) -> Vec<Proposal> {
        let (Some(tip), Some(git)) = (&self.earlier, self.setup.head.git()) else { return Vec::new() };
        let log = git.lines(["log", "-z", "-n50", "--format=%ae %H %B", tip, "--"]).await.unwrap_or_default();
        let ours =
            log.iter().map_while(|entry| entry.strip_prefix(AUTHOR_EMAIL)?.trim_start().split_once(' '));
        let mut proposals = Vec::new();
        for (commit, message) in ours {
            let field = |name| message.lines().filter_map(move |line| line.strip_prefix(name));
            let pending =
                |id| self.targets.iter().position(|target| target.id() == id && target.is_pending());
            // The first is the one that it was written for; the others are mended along with it.
            let Some(aim) = field(TRAILER).find_map(pending) else { continue };
            let (summary, cause) =
                (field("").next().unwrap_or_default(), field(CAUSE).next().unwrap_or_default());
            let draft = draft_of(git, commit).await;
            if Patch::resolve(&draft, &self.branch.tree).is_ok() {
                proposals.insert(
                    0,
                    Proposal { aims: vec![aim], draft, summary: summary.into(), cause: cause.into() },
                );
            }
        }
        proposals
    }
}

async fn draft_of(git: &Git, commit: &str) -> Draft {
    let (mut draft, parent) = (Draft::default(), format!("{commit}^"));
    let listing = ["diff-tree", "-r", "-z", "--name-only", "--relative", &parent, commit];
    for path in git.lines(listing).await.unwrap_or_default() {
        let after = text::decode(&git.show(commit, &path).await.unwrap_or_default()).into_owned();
        match git.show(&parent, &path).await {
            Some(before) => draft.edits.extend(edits(&path, &text::decode(&before), &after)),
            None => draft.new_files.push(NewFile { path, content: after }),
        }
    }
    draft
}

pub(super) fn edits(file: &str, before: &str, after: &str) -> Vec<Edit> {
    let (old, new): (Vec<_>, Vec<_>) =
        (before.split_inclusive('\n').collect(), after.split_inclusive('\n').collect());
    let hunks = TextDiff::configure().timeout(Duration::from_secs(2)).diff_slices(&old, &new).grouped_ops(1);
    let edit = |hunk: &Vec<DiffOp>| {
        let (first, last) = (hunk.first()?, hunk.last()?);
        Some(Edit {
            file: file.to_owned(),
            line: u32::try_from(first.old_range().start + 1).ok()?,
            old: old[first.old_range().start..last.old_range().end].concat(),
            new: new[first.new_range().start..last.new_range().end].concat(),
        })
    };
    hunks.iter().filter_map(edit).collect()
}
