//! What survives the rounds is either hard, or comes and goes.

use super::Repairer;
use super::patch::Patch;
use super::proposal::AttemptLabel;
use super::target::{self, TargetStatus};
use crate::record::AttemptKind;

impl Repairer<'_> {
    pub(super) async fn escalate(&mut self) {
        self.check_survivors().await;
        let Some(mut model) = self.model.clone() else { return };
        let settings = &self.setup.scope.settings.repair;
        if let Some(name) = &settings.escalation_model {
            match model.with_name(name, "repair.escalation-model") {
                Ok(stronger) => model = stronger,
                Err(error) => self.notes.push(error.to_string()),
            }
        }
        let mut numbers = 1..=settings.escalations;
        for fault in target::pending_faults(&self.targets) {
            let Some(aims) = self.still_pending(&fault).filter(|_| self.stopped().is_none()) else {
                continue;
            };
            let Some(number) = numbers.next() else { return };
            let label = AttemptLabel { kind: AttemptKind::Escalation, number };
            self.announce(format!("Escalation {number}: {}", self.targets[aims[0]].original.location()));
            let answer = self.ask(&model, label, &aims).await;
            let proposal = self.receive(&model, label, aims, answer).await;
            self.settle(label, proposal.into_iter().collect()).await;
        }
    }

    /// One that passes now, with no patch of its own, comes and goes. It still blocks, and no patch can be proven.
    async fn check_survivors(&mut self) {
        let has_survived = |index: &usize| {
            let target = &self.targets[*index];
            target.is_pending() && (self.model.is_some() || !target.failures.is_empty())
        };
        // What is read from files gives the same answer every time.
        let may_vary = |index: &usize| {
            let target = &self.targets[*index];
            target.original.layer.needs_site() || target.script().is_some() || target.needs_judge()
        };
        let survivors: Vec<_> = (0..self.targets.len()).filter(has_survived).filter(may_vary).collect();
        if survivors.is_empty() || self.deadline.passed() {
            return;
        }
        self.announce("Checking again what survived the rounds");
        let Ok(checks) = self.bounded(self.check_alone(&survivors, &Patch::default())).await else { return };
        for (index, _) in checks.into_iter().filter(|(_, check)| check.proof().is_some()) {
            let reason = "It comes and goes: it failed on this commit, and with no patch it did not when it was checked again.";
            let target = &mut self.targets[index];
            (target.status, target.reproduced) = (TargetStatus::Left(reason.to_owned()), false);
        }
    }
}
