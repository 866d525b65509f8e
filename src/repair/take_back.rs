//! The fewest of the change's own hunks without which a finding's script holds.
//!
//! They are named as the cause and never committed, since they may be what the author wanted.

use std::collections::BTreeMap;

use anyhow::Result;

use super::Repairer;
use super::earlier::edits;
use super::patch::{Draft, Patch};
use super::target::RepairTarget;
use crate::model::is_withheld;
use crate::record::{Edit, Finding, ScriptOutcome};
use crate::site::project;
use crate::text;

/// Each costs a build.
const MOST_TRIALS: usize = 12;
const MOST_FINDINGS: usize = 3;

impl Repairer<'_> {
    pub(super) async fn find_causes(&mut self) {
        let open = (0..self.targets.len()).filter(|index| self.targets[*index].may_be_taken_back());
        for index in open.take(MOST_FINDINGS).collect::<Vec<_>>() {
            self.announce(format!(
                "Looking for the lines behind {}",
                self.targets[index].original.location()
            ));
            self.targets[index].cause =
                self.bounded(self.cause_of(&self.targets[index])).await.ok().flatten();
        }
    }

    async fn cause_of(&self, target: &RepairTarget) -> Result<Option<Patch>> {
        let mut hunks = self.hunks();
        let blamed = target.finding();
        let distance = |hunk: &Edit| (hunk.file != blamed.file, hunk.line.abs_diff(blamed.line.unwrap_or(0)));
        hunks.sort_by_key(distance);
        if hunks.is_empty() || self.outcome_without(target, &[]).await? != Some(ScriptOutcome::Failed) {
            return Ok(None);
        }
        let holds = async |hunks: &[Edit]| {
            self.outcome_without(target, hunks)
                .await
                .is_ok_and(|outcome| outcome == Some(ScriptOutcome::Held))
        };
        Ok(fewest(hunks, holds).await.and_then(|hunks| self.taking_back(&hunks)))
    }

    /// Each as the edit that takes it back. A file that the change adds stays, as nothing loads it then.
    fn hunks(&self) -> Vec<Edit> {
        let files = self.setup.scope.change.iter().flat_map(|change| &change.files);
        let files = files.filter(|file| file.old_path.is_some() && !project::is_test(&file.path));
        let of_file = files.filter_map(|file| {
            Some(edits(&file.path, self.branch.tree.read(&file.path).ok()?.text(), &file.before))
        });
        let may_go = |hunk: &Edit| {
            !hunk.file.ends_with(".md")
                && !is_withheld(&hunk.file)
                && self.taking_back(std::slice::from_ref(hunk)).is_some()
        };
        of_file.flatten().filter(may_go).collect()
    }

    fn taking_back(&self, hunks: &[Edit]) -> Option<Patch> {
        Patch::resolve(&Draft { edits: hunks.to_vec(), ..Draft::default() }, &self.branch.tree).ok()
    }

    async fn outcome_without(&self, target: &RepairTarget, hunks: &[Edit]) -> Result<Option<ScriptOutcome>> {
        let trial = self.setup.start(&self.branch, &self.taking_back(hunks).unwrap_or_default()).await?;
        let scripts = BTreeMap::from_iter(target.script().map(|script| (String::new(), script.clone())));
        Ok(trial.replay(scripts).await?.into_values().next().map(|run| run.outcome))
    }
}

/// `parts` come likeliest first. Within its trials, it finds a set from which none can be left out.
async fn fewest<T: Clone>(mut parts: Vec<T>, holds: impl AsyncFn(&[T]) -> bool) -> Option<Vec<T>> {
    let alone = parts.len().min(2);
    for part in parts[..alone].chunks(1) {
        if holds(part).await {
            return Some(part.to_vec());
        }
    }
    if parts.len() == 1 || !holds(&parts).await {
        return None;
    }
    let (mut size, mut trials) = (parts.len(), alone + 1);
    while size > 1 && parts.len() > 1 {
        size = size.div_ceil(2);
        let mut end = parts.len();
        while end > 0 && trials < MOST_TRIALS {
            let start = end.saturating_sub(size);
            let rest = [&parts[..start], &parts[end..]].concat();
            trials += 1;
            if !rest.is_empty() && holds(&rest).await {
                parts = rest;
            }
            end = start;
        }
    }
    Some(parts)
}

pub fn offer(cause: &Patch, finding: &mut Finding) {
    let diff = cause.diff();
    let marked = |mark| diff.lines().filter(|line| line.starts_with(mark)).count() - cause.files().count();
    let lines = marked('-').max(marked('+'));
    let files = text::list(&Vec::from_iter(cause.files().map(|(path, _)| path)), 3);
    finding.evidence.suggestion = Some(format!(
        "The cause is {} of this change, in {files}. Taken back, the steps hold again; that may also undo what you wanted.",
        if lines == 1 { "this 1 line".to_owned() } else { format!("these {lines} lines") },
    ));
    finding.evidence.take_back = Some(diff);
}

#[cfg(test)]
mod tests {
    use super::fewest;

    #[tokio::test]
    async fn only_what_is_needed_is_taken_back() {
        for needed in [vec![0], vec![5], vec![1, 4]] {
            let holds = async |parts: &[u8]| needed.iter().all(|one| parts.contains(one));
            assert_eq!(fewest(Vec::from_iter(0..6), holds).await, Some(needed.clone()));
        }
        assert_eq!(fewest(Vec::from_iter(0..6), async |_: &[u8]| false).await, None);
    }
}
