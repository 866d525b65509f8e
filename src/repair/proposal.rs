//! A patch that waits to be tried, and the checks that need no build.

use super::patch::{Draft, Patch};
use super::{Repairer, guard};
use crate::record::{AttemptKind, AttemptOutcome, Finding};
use crate::text;

/// The round or escalation that an attempt belongs to.
#[derive(Debug, Clone, Copy)]
pub struct AttemptLabel {
    pub kind: AttemptKind,
    pub number: u32,
}

#[derive(Debug, Clone)]
pub struct Proposal {
    /// The indices of the targets that it is meant for. It stays only if it mends them all.
    pub aims: Vec<usize>,
    pub draft: Draft,
    /// The commit's subject.
    pub summary: String,
    /// Why the failure happened, in the model's words.
    pub cause: String,
}

/// A proposal, matched against the branch's tip.
pub struct Candidate {
    pub proposal: Proposal,
    pub patch: Patch,
}

/// Why a patch does not stay.
pub struct DiscardedPatch {
    pub outcome: AttemptOutcome,
    pub reason: String,
    pub diff: String,
}

impl DiscardedPatch {
    pub fn new(outcome: AttemptOutcome, reason: impl Into<String>, patch: &Patch) -> Self {
        Self { outcome, reason: reason.into(), diff: patch.diff() }
    }
}

impl Proposal {
    pub fn for_targets(aims: Vec<usize>) -> Self {
        Self { aims, draft: Draft::default(), summary: String::new(), cause: String::new() }
    }

    /// From the edits that the finding's layer is certain of.
    pub fn mechanical(index: usize, finding: &Finding) -> Option<Self> {
        let edits = &finding.evidence.edits;
        let (first, quote) = (edits.first()?, |code: &str| text::clip(&text::one_line(code), 30));
        let summary = match first.new.is_empty() {
            true => format!("Remove a dead entry from {}", first.file),
            false => format!("Change {} to {}", quote(&first.old), quote(&first.new)),
        };
        let draft = Draft { edits: edits.clone(), new_files: Vec::new(), mechanical: true };
        Some(Self { aims: vec![index], draft, summary, cause: String::new() })
    }
}

impl Repairer<'_> {
    pub(super) fn findings_of(&self, aims: &[usize]) -> Vec<&Finding> {
        aims.iter().map(|aim| self.targets[*aim].finding()).collect()
    }

    /// Brings a proposal up to date with the fixes made since. `None` if they left it nothing to do.
    pub(super) fn refresh(&self, mut proposal: Proposal) -> Option<Proposal> {
        proposal.aims.retain(|aim| self.targets[*aim].is_pending());
        let first = *proposal.aims.first()?;
        if proposal.draft.mechanical {
            Proposal::mechanical(first, self.targets[first].finding())
        } else {
            Some(proposal)
        }
    }

    /// The patch, if it fits the files, cheats in no way that can be read from it, and is new.
    pub(super) async fn screen(
        &self,
        Proposal { aims, draft, .. }: &Proposal,
    ) -> Result<Patch, DiscardedPatch> {
        let (tree, nothing) = (&self.branch.tree, Patch::default());
        let rejected = |reason, patch| Err(DiscardedPatch::new(AttemptOutcome::Rejected, reason, patch));
        if let Some(reason) = self.protected.refusal(draft, tree) {
            return rejected(reason, &nothing);
        }
        let patch = Patch::resolve(draft, tree).map_err(|fault| {
            DiscardedPatch::new(AttemptOutcome::Error, format!("The patch does not apply. {fault}"), &nothing)
        })?;
        if let Some(path) = self.branch.ignored_path(&patch).await {
            return rejected(format!("The patch adds {path}, which git ignores."), &patch);
        }
        let cheat = || guard::refusal(&patch, &self.findings_of(aims), tree, &self.setup.promises);
        if let Some(reason) = (!draft.mechanical).then(cheat).flatten() {
            return rejected(reason, &patch);
        }
        let mended = self.tried.get(&patch.fingerprint());
        if mended.is_some_and(|mended| !aims.iter().all(|aim| mended.contains(aim))) {
            return rejected(
                "The same patch was tried before, so it was not tried again.".to_owned(),
                &patch,
            );
        }
        Ok(patch)
    }
}
