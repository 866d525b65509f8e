//! A finding under repair, and what has been tried for it.

use std::collections::BTreeSet;

use super::accounts::Accounts;
use super::briefing;
use super::patch::Patch;
use crate::layers::review;
use crate::model::is_withheld;
use crate::record::script::Expectation;
use crate::record::{AttemptOutcome, Finding, Script, ScriptOutcome, State};
use crate::repo::Tree;
use crate::text;

pub struct RepairTarget {
    /// As the head's record has it.
    pub original: Finding,
    /// As the layers show it at the branch's tip. Absent for what only a script or the judge can see.
    pub shown: Option<Finding>,
    pub status: TargetStatus,
    /// Whether the unpatched copy has the failure too.
    pub reproduced: bool,
    pub failures: Vec<FailedAttempt>,
    /// Whether it was left to a person by a model, or by an earlier run that had tried everything.
    pub given_up: bool,
    /// Changes with the failure, with the files that matter to it, and with the model.
    pub key: String,
    /// Whether a model made the finding or wrote its script.
    pub is_models: bool,
    pub was_rewritten: bool,
    pub accounts: Accounts,
    /// The part of the change without which its script holds.
    pub cause: Option<Patch>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TargetStatus {
    Pending,
    /// With its proof.
    Fixed(String),
    /// It stays open, for this reason, and nothing more is tried.
    Left(String),
}

/// An attempt that did not stay.
#[derive(Debug, Clone)]
pub struct FailedAttempt {
    pub outcome: AttemptOutcome,
    pub reason: String,
    pub diff: String,
    pub mechanical: bool,
}

impl RepairTarget {
    pub fn new(finding: &Finding, head: &Tree, model: &str, exhausted_before: &[String]) -> Self {
        let files = briefing::files_that_matter(&[finding], head);
        let sources: Vec<_> = files.iter().filter_map(|path| head.read(path).ok()).collect();
        let parts = [&finding.id, &finding.failure, model]
            .into_iter()
            .chain(sources.iter().map(|source| source.text()));
        let key = text::digest(&parts.collect::<Vec<_>>());
        let given_up = exhausted_before.contains(&key);
        let status = if given_up {
            TargetStatus::Left(
                "An earlier run could not repair it, and its files have not changed since.".to_owned(),
            )
        } else if is_withheld(&finding.file) {
            TargetStatus::Left(
                "Repair does not open files of secrets. Take this one out of git, and rotate its keys."
                    .to_owned(),
            )
        } else {
            TargetStatus::Pending
        };
        let original = finding.clone();
        Self {
            original,
            shown: None,
            status,
            reproduced: false,
            failures: Vec::new(),
            given_up,
            key,
            is_models: false,
            was_rewritten: false,
            accounts: Accounts::default(),
            cause: None,
        }
    }

    pub fn id(&self) -> &str {
        &self.original.id
    }

    /// The freshest account of it, whose lines fit the branch's tip.
    pub fn finding(&self) -> &Finding {
        self.shown.as_ref().unwrap_or(&self.original)
    }

    pub fn script(&self) -> Option<&Script> {
        // One that was tried on the base is known to be able to hold.
        let tried = self.original.evidence.script.as_ref().filter(|_| self.original.is_known_new);
        tried.or(self.finding().evidence.script.as_ref()).or(self.original.evidence.script.as_ref())
    }

    pub fn is_pending(&self) -> bool {
        self.status == TargetStatus::Pending
    }

    /// Whether a patch could still mend it or make it vanish, be it meant for it or not.
    pub fn is_watched(&self) -> bool {
        self.reproduced && matches!(self.status, TargetStatus::Pending | TargetStatus::Left(_))
    }

    /// Whether the layers cannot see what else is wrong while it stands.
    pub fn conceals(&self) -> bool {
        [review::failed_build::RULE.id, "blank-page", "frozen-page"].contains(&self.original.rule.as_str())
    }

    /// A model's finding with no script, which the program cannot check.
    pub fn needs_judge(&self) -> bool {
        self.is_models && self.script().is_none()
    }

    /// A reviewer's script that holds on no base may want the wrong thing, so the judge must agree with it.
    pub fn has_untested_script(&self) -> bool {
        let holds_on_base = self.accounts.base.as_ref().is_some_and(|run| run.outcome == ScriptOutcome::Held);
        self.original.rule == review::MODEL_RULE.id && self.script().is_some() && !holds_on_base
    }

    pub fn may_get_another_script(&self) -> bool {
        self.is_models && self.script().is_some() && !self.was_rewritten
    }

    pub fn may_be_taken_back(&self) -> bool {
        self.original.is_known_new
            && self.script().is_some()
            && !matches!(self.status, TargetStatus::Fixed(_))
    }

    /// Whether all that is known of the right behaviour is that there should be some.
    pub fn expects_only_a_response(&self) -> bool {
        self.script()
            .is_some_and(|script| script.expectations().all(|it| *it == Expectation::SomethingHappens))
    }

    /// Whether another run would only pay for the same again.
    pub fn is_exhausted(&self, rounds: u32) -> bool {
        let tries = self.failures.iter().filter(|it| !it.mechanical && it.outcome != AttemptOutcome::Error);
        let is_open = matches!(self.status, TargetStatus::Pending | TargetStatus::Left(_));
        is_open && (self.given_up || tries.count() >= rounds.max(1) as usize)
    }

    /// Finds it among the findings of the unpatched copy, where a hosted preview's id may differ.
    pub fn find_in<'a>(&self, findings: &'a [Finding]) -> Option<&'a Finding> {
        let Finding { id, rule, file, line, failure, .. } = &self.original;
        let mut open = findings.iter().filter(|finding| finding.state == State::Open);
        let is_alike = |other: &&Finding| {
            (&other.rule, &other.file, &other.line) == (rule, file, line)
                && (line.is_some() || other.failure == *failure)
        };
        open.clone().find(|other| other.id == *id).or_else(|| open.find(is_alike))
    }
}

/// The pending targets, with those that are one fault seen by several layers put together.
pub fn pending_faults(targets: &[RepairTarget]) -> Vec<Vec<usize>> {
    let mut free: BTreeSet<_> = (0..targets.len()).filter(|index| targets[*index].is_pending()).collect();
    let mut faults = Vec::new();
    while let Some(first) = free.pop_first() {
        let mut fault = vec![first];
        // Two findings of one layer are two faults, even if a third is linked to both.
        for id in &targets[first].original.related {
            let is_new_layer = |other: usize| {
                fault.iter().all(|it| targets[*it].original.layer != targets[other].original.layer)
            };
            let related =
                free.iter().copied().find(|other| targets[*other].id() == id && is_new_layer(*other));
            fault.extend(related.filter(|other| free.remove(other)));
        }
        faults.push(fault);
    }
    faults
}
