//! Writes what repair did into the record.

use super::target::{RepairTarget, TargetStatus};
use super::{Repaired, Repairer, harm, take_back};
use crate::layers::syntax::among;
use crate::record::{Finding, LayerRecord, LayerStatus, Record, Repair, State, Verdict};
use crate::text;

const RULES_OF_LEAKS: &str = "hard-coded-credential public-secret served-secret browser-password";
pub const NO_MODEL: &str = "Errors with no mechanical fix are repaired only by a model. Name one in `model`.";

impl Repairer<'_> {
    pub(super) async fn conclude(mut self, name: String, record: &mut Record) -> Repaired {
        self.add_notes();
        write_states(&self.targets, self.stopped().is_some(), record);
        record.promises.clone_from(&self.setup.promises);
        let commit = self.branch.tip().map(str::to_owned);
        let verdict = if commit.is_some() { self.verdict(record) } else { record.verdict };
        let diff = self.branch.diff().await.unwrap_or_else(|error| {
            self.notes.push(format!("The diff of the fixes could not be made: {error:#}."));
            String::new()
        });
        let copy = commit.is_some().then_some(self.branch.copy);
        let branch = commit.is_some().then_some(name);
        record.repair =
            Some(Repair { branch, commit, verdict, attempts: self.attempts, diff, notes: self.notes });
        Repaired { copy, exhausted: exhausted(&self.targets, self.setup.scope.settings.repair.rounds) }
    }

    fn add_notes(&mut self) {
        let fixed = self.targets.iter().filter(|target| matches!(target.status, TargetStatus::Fixed(_)));
        let leaks =
            fixed.map(|target| &target.original).filter(|finding| among(&finding.rule, RULES_OF_LEAKS));
        self.notes.extend(leaks.map(|leak| {
            format!(
                "Rotate this key: the one at {} stays in the history, so it is still leaked. Give the new one \
                 to the code where the fix now reads it.",
                leak.location()
            )
        }));
        let uncovered: Vec<_> = self.uncovered.iter().collect();
        if !uncovered.is_empty() {
            self.notes.push(format!(
                "The fixes uncover more, which is left to you: {}.",
                harm::describe(&uncovered)
            ));
        }
        if self.targets.iter().any(RepairTarget::is_pending) {
            let stop = self
                .stopped()
                .map(|reason| format!("Repair stopped early, and kept what was proven. {reason}"));
            self.notes.extend(stop.or_else(|| self.model.is_none().then(|| NO_MODEL.to_owned())));
        }
    }

    /// The branch is green only if everything that the head ran, or had to leave undone, has run on it.
    fn verdict(&self, head: &Record) -> Verdict {
        let is_left = |finding: &Finding| finding.blocks() && finding.state == State::Open;
        let mended_the_build = !self.head_had_site && self.best.has_site;
        let is_unchecked = |layer: &LayerRecord| match layer.status {
            LayerStatus::Skipped => false,
            LayerStatus::Incomplete if !(mended_the_build && layer.name.needs_site()) => true,
            _ => !harm::finished(&self.best.record, layer.name) && !self.skips_anyway(layer),
        };
        if head.findings.iter().any(is_left) || self.uncovered.iter().any(Finding::blocks) {
            Verdict::Fail
        } else if self.best.is_partial || head.layers.iter().any(is_unchecked) {
            Verdict::Incomplete
        } else {
            Verdict::Pass
        }
    }

    /// A layer that the failed build left incomplete may turn out to have nothing to do.
    fn skips_anyway(&self, layer: &LayerRecord) -> bool {
        let is_skipped = |it: &LayerRecord| it.name == layer.name && it.status == LayerStatus::Skipped;
        layer.status == LayerStatus::Incomplete && self.best.record.layers.iter().any(is_skipped)
    }
}

/// For a repair that had nothing to try, or could not start.
pub fn without_attempts(targets: &[RepairTarget], note: Option<String>, record: &mut Record) -> Repaired {
    write_states(targets, false, record);
    let (verdict, notes) = (record.verdict, note.into_iter().collect());
    record.repair = Some(Repair {
        branch: None,
        commit: None,
        verdict,
        attempts: Vec::new(),
        diff: String::new(),
        notes,
    });
    Repaired { copy: None, exhausted: exhausted(targets, 0) }
}

fn write_states(targets: &[RepairTarget], stopped: bool, record: &mut Record) {
    for finding in &mut record.findings {
        let Some(target) = targets.iter().find(|target| target.id() == finding.id) else { continue };
        target.cause.iter().for_each(|cause| take_back::offer(cause, finding));
        if target.was_rewritten {
            finding.evidence.script = target.script().cloned();
            finding.evidence.observed.clone_from(&target.original.evidence.observed);
        }
        let (state, reason) = match (&target.status, target.failures.last()) {
            (TargetStatus::Fixed(proof), _) => (State::Fixed, proof.clone()),
            (TargetStatus::Left(reason), _) => (State::Open, reason.clone()),
            (TargetStatus::Pending, Some(last)) => {
                let attempts = text::count(target.failures.len(), "attempt");
                (
                    State::Open,
                    format!(
                        "Not repaired after {attempts}. {}",
                        text::clip(&text::one_line(&last.reason), 300)
                    ),
                )
            }
            (TargetStatus::Pending, None) if stopped => {
                (State::Open, "Repair stopped before it came to this.".to_owned())
            }
            (TargetStatus::Pending, None) => continue,
        };
        (finding.state, finding.reason) = (state, Some(reason));
    }
    record.settle();
}

fn exhausted(targets: &[RepairTarget], rounds: u32) -> Vec<String> {
    targets.iter().filter(|target| target.is_exhausted(rounds)).map(|target| target.key.clone()).collect()
}
