//! The rounds: mechanical fixes first, then the fixer.

use futures_util::future::join_all;

use super::Repairer;
use super::proposal::{AttemptLabel, Proposal};
use super::target::{self, RepairTarget};
use crate::record::AttemptKind;
use crate::text;

/// Patches are verified this many at a time, so that a budget which runs out has something proven to keep.
const BATCH: usize = 10;

impl Repairer<'_> {
    pub(super) async fn run_rounds(&mut self) {
        for number in 1..=self.setup.scope.settings.repair.rounds {
            let label = AttemptLabel { kind: AttemptKind::Round, number };
            self.fix_mechanically(label).await;
            if number == 1 {
                self.settle(label, self.earlier_fixes().await).await;
            }
            self.fix_by_model(label).await;
        }
    }

    /// These are settled before a model is asked, since one of them may mend several findings.
    async fn fix_mechanically(&mut self, label: AttemptLabel) {
        let is_untried =
            |target: &RepairTarget| target.is_pending() && !target.failures.iter().any(|it| it.mechanical);
        let untried = self.targets.iter().enumerate().filter(|(_, target)| is_untried(target));
        let proposals: Vec<_> =
            untried.filter_map(|(index, target)| Proposal::mechanical(index, target.finding())).collect();
        if !proposals.is_empty() && !self.deadline.passed() {
            self.announce(format!(
                "Repair round {}: trying {}",
                label.number,
                text::count(proposals.len(), "mechanical fix")
            ));
            self.settle(label, proposals).await;
        }
    }

    async fn fix_by_model(&mut self, label: AttemptLabel) {
        let Some(model) = self.model.clone() else { return };
        for faults in target::pending_faults(&self.targets).chunks(BATCH) {
            let faults: Vec<_> = faults.iter().filter_map(|fault| self.still_pending(fault)).collect();
            if faults.is_empty() || self.stopped().is_some() {
                continue;
            }
            self.announce(format!(
                "Repair round {}: asking the model about {}",
                label.number,
                text::count(faults.len(), "finding")
            ));
            let answers = join_all(faults.iter().map(|aims| self.ask(&model, label, aims))).await;
            let mut proposals = Vec::new();
            for (aims, answer) in faults.into_iter().zip(answers) {
                proposals.extend(self.receive(&model, label, aims, answer).await);
            }
            self.settle(label, proposals).await;
        }
    }

    pub(super) fn still_pending(&self, fault: &[usize]) -> Option<Vec<usize>> {
        let aims: Vec<_> = fault.iter().copied().filter(|aim| self.targets[*aim].is_pending()).collect();
        (!aims.is_empty()).then_some(aims)
    }
}
