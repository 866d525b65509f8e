//! Verifies proposals together, and splits them up only when that shows it is needed.

use std::collections::VecDeque;

use anyhow::Result;

use super::examine::{Examined, HarmlessPatch};
use super::patch::Patch;
use super::proof::Recheck;
use super::proposal::{AttemptLabel, Candidate, DiscardedPatch, Proposal};
use super::target::FailedAttempt;
use super::{Repairer, briefing};
use crate::record::{Attempt, AttemptOutcome};

type Queue = VecDeque<Vec<Proposal>>;

impl Repairer<'_> {
    /// Leaves each proposal either committed or recorded as a failed attempt.
    pub(super) async fn settle(&mut self, label: AttemptLabel, proposals: Vec<Proposal>) {
        let mut queue = Queue::from([proposals]);
        while let Some(proposals) = queue.pop_front() {
            let (batch, patch) = self.assemble(label, proposals, &mut queue).await;
            if batch.is_empty() {
                continue;
            }
            let aims: Vec<_> = batch.iter().flat_map(|it| it.proposal.aims.iter().copied()).collect();
            let mechanical = batch.iter().all(|it| it.proposal.draft.mechanical);
            let examined = self.bounded(self.examine(&patch, &aims, mechanical)).await;
            match examined {
                Err(reason) => {
                    batch.iter().for_each(|it| self.fail(label, it, AttemptOutcome::Error, &reason))
                }
                Ok(Examined::Harmful(outcome, reason)) if batch.len() == 1 => {
                    self.tried.insert(patch.fingerprint(), Vec::new());
                    self.fail(label, &batch[0], outcome, &reason);
                }
                Ok(Examined::Harmful(..)) => split(batch, &mut queue),
                // What a mended build uncovers is excused, so no other patch of a model may hide behind it.
                Ok(Examined::Harmless(result))
                    if !result.uncovered.is_empty() && batch.len() > 1 && !mechanical =>
                {
                    split(batch, &mut queue);
                }
                Ok(Examined::Harmless(result)) => {
                    self.keep_what_works(label, batch, *result, &mut queue).await
                }
            }
        }
    }

    /// Joins the proposals that can be tried at once. One that collides waits until the others are settled.
    async fn assemble(
        &mut self,
        label: AttemptLabel,
        proposals: Vec<Proposal>,
        queue: &mut Queue,
    ) -> (Vec<Candidate>, Patch) {
        let (mut batch, mut all, mut waiting) = (Vec::new(), Patch::default(), Vec::new());
        for proposal in proposals {
            let Some(proposal) = self.refresh(proposal) else { continue };
            match self.screen(&proposal).await {
                Err(discarded) => self.record_failure(label, &proposal, discarded),
                Ok(patch) => match all.join(&patch) {
                    Some(joined) => {
                        all = joined;
                        batch.push(Candidate { proposal, patch });
                    }
                    None => waiting.push(proposal),
                },
            }
        }
        queue.extend((!waiting.is_empty()).then_some(waiting));
        (batch, all)
    }

    /// Only a state that was verified as it stands is committed, so leaving a patch out means verifying again.
    async fn keep_what_works(
        &mut self,
        label: AttemptLabel,
        batch: Vec<Candidate>,
        result: HarmlessPatch,
        queue: &mut Queue,
    ) {
        let (size, mut working) = (batch.len(), Vec::new());
        let mended: Vec<_> =
            result.checks.iter().filter(|(_, it)| it.proof().is_some()).map(|(index, _)| *index).collect();
        for candidate in batch {
            match candidate
                .proposal
                .aims
                .iter()
                .find_map(|aim| result.checks.get(aim).and_then(Recheck::failure))
            {
                Some((outcome, reason)) => {
                    self.tried.insert(candidate.patch.fingerprint(), mended.clone());
                    self.fail(label, &candidate, outcome, &reason);
                }
                None => working.push(candidate),
            }
        }
        if working.len() == size {
            match self.bounded(self.passenger(&working)).await {
                Ok(None) => return self.accept(label, working, result).await,
                Ok(Some(index)) => {
                    let reason = "Another patch fixes the failure, and this one adds nothing to it.";
                    self.fail(label, &working.remove(index), AttemptOutcome::Unchanged, reason);
                }
                Err(reason) => {
                    return working
                        .iter()
                        .for_each(|it| self.fail(label, it, AttemptOutcome::Error, &reason));
                }
            }
        }
        queue.push_front(working.into_iter().map(|it| it.proposal).collect());
    }

    /// A patch whose finding is gone without it. Only those that may be are put to the test.
    async fn passenger(&self, batch: &[Candidate]) -> Result<Option<usize>> {
        for (index, Candidate { proposal, patch }) in batch.iter().enumerate().rev() {
            let others = batch.iter().enumerate().filter(|(other, _)| *other != index);
            let others = others.fold(Patch::default(), |all, (_, it)| all.join(&it.patch).unwrap_or(all));
            let findings = self.findings_of(&proposal.aims);
            let owns_the_line = findings.iter().all(|it| {
                let edits_it = |patch: &Patch| it.line.is_some_and(|line| patch.touches_line(&it.file, line));
                it.evidence.script.is_none() && edits_it(patch) && !edits_it(&others)
            });
            let mut files = briefing::files_that_matter(&findings, &self.branch.tree).into_iter();
            let is_entangled =
                files.any(|file| others.touches(&file)) || others.files().any(|(_, file)| file.is_new);
            if proposal.draft.mechanical || owns_the_line || !is_entangled {
                continue;
            }
            if self.check_alone(&proposal.aims, &others).await?.values().all(|check| check.proof().is_some())
            {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    pub(super) fn fail(
        &mut self,
        label: AttemptLabel,
        candidate: &Candidate,
        outcome: AttemptOutcome,
        reason: &str,
    ) {
        self.record_failure(
            label,
            &candidate.proposal,
            DiscardedPatch::new(outcome, reason, &candidate.patch),
        );
    }

    pub(super) fn record_failure(
        &mut self,
        label: AttemptLabel,
        proposal: &Proposal,
        discarded: DiscardedPatch,
    ) {
        let DiscardedPatch { outcome, reason, diff } = discarded;
        let failure = FailedAttempt {
            outcome,
            reason: reason.clone(),
            diff: diff.clone(),
            mechanical: proposal.draft.mechanical,
        };
        proposal.aims.iter().for_each(|aim| self.targets[*aim].failures.push(failure.clone()));
        let targets = proposal.aims.iter().map(|aim| self.targets[*aim].id().to_owned()).collect();
        self.attempts.push(Attempt {
            kind: label.kind,
            number: label.number,
            targets,
            outcome,
            reason,
            diff,
            commit: None,
        });
    }
}

fn split(batch: Vec<Candidate>, queue: &mut Queue) {
    let mut first: Vec<_> = batch.into_iter().map(|candidate| candidate.proposal).collect();
    queue.push_front(first.split_off(first.len() / 2));
    queue.push_front(first);
}
