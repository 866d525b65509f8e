//! A finding's own check: its layer, its script or, failing both, the judge.

use std::collections::BTreeMap;

use anyhow::Result;

use super::Repairer;
use super::harm::{Difference, finished};
use super::patch::Patch;
use super::target::RepairTarget;
use super::trial::Trial;
use crate::layers::review;
use crate::record::{AttemptOutcome, Record, ScriptOutcome, ScriptRun};
use crate::text;

#[derive(Debug, Clone)]
pub enum Recheck {
    /// With the words for its proof.
    Passes(String),
    Fails(String),
    /// The script cannot run, so what it used is gone.
    Vanished(String),
    Unknown(String),
}

impl Recheck {
    pub fn proof(&self) -> Option<&str> {
        match self {
            Self::Passes(proof) => Some(proof),
            _ => None,
        }
    }

    /// How an attempt ends on it, unless it passes.
    pub fn failure(&self) -> Option<(AttemptOutcome, String)> {
        match self {
            Self::Passes(_) => None,
            Self::Fails(how) => {
                Some((AttemptOutcome::Unchanged, format!("The failure is still there. {how}")))
            }
            Self::Vanished(how) => Some((
                AttemptOutcome::Rejected,
                format!("The patch removes, hides or renames what the finding's script uses. {how}"),
            )),
            Self::Unknown(why) => {
                Some((AttemptOutcome::Error, format!("The fix could not be checked. {why}")))
            }
        }
    }
}

/// By the target's index.
pub type Rechecks = BTreeMap<usize, Recheck>;

impl Repairer<'_> {
    /// Checks these targets on a trial in which the layers gave `record`. A script runs only once its
    /// layer has stopped reporting the failure.
    pub(super) async fn check_each(
        &self,
        indices: &[usize],
        trial: &Trial,
        record: &Record,
        patch: &Patch,
    ) -> Result<Rechecks> {
        let difference = Difference::new(&self.best.record, record, patch);
        let mut checks = Rechecks::new();
        let mut scripts = BTreeMap::new();
        for &index in indices {
            let target = &self.targets[index];
            let remains = target.shown.as_ref().and_then(|shown| difference.successor(shown));
            let check = match (remains, target.script()) {
                (Some(finding), script) if finding.blocks() || script.is_none() => {
                    Recheck::Fails(finding.failure.clone())
                }
                (_, Some(script)) => {
                    scripts.insert(target.id().to_owned(), script.clone());
                    Recheck::Unknown("Its script was not run.".to_owned())
                }
                _ if target.needs_judge() => self.judge(target, trial, patch).await,
                _ => by_absence(target, record),
            };
            checks.insert(index, check);
        }
        let runs = trial.replay(scripts).await?;
        for (index, check) in &mut checks {
            let target = &self.targets[*index];
            if let Some(run) = runs.get(target.id()) {
                *check = by_script(target, run);
                if check.proof().is_some() && target.has_untested_script() {
                    *check = self.judge(target, trial, patch).await;
                }
            }
        }
        Ok(checks)
    }

    /// The aims' scripts that do not hold. They are quick beside the layers, so they come first.
    pub(super) async fn failing_scripts(&self, aims: &[usize], trial: &Trial) -> Result<Rechecks> {
        let scripts =
            aims.iter().filter_map(|aim| Some((aim.to_string(), self.targets[*aim].script()?.clone())));
        let runs = trial.replay(scripts.filter(|_| trial.site.is_ok()).collect()).await?;
        let checks = aims
            .iter()
            .filter_map(|aim| Some((*aim, by_script(&self.targets[*aim], runs.get(&aim.to_string())?))));
        Ok(checks.filter(|(_, check)| matches!(check, Recheck::Fails(_))).collect())
    }

    /// The same on a copy of its own, running no more layers than these targets need.
    pub(super) async fn check_alone(&self, indices: &[usize], patch: &Patch) -> Result<Rechecks> {
        let targets = indices.iter().map(|index| &self.targets[*index]);
        let mut layers: Vec<_> = targets
            .filter(|it| it.script().is_none() && !it.needs_judge())
            .map(|it| it.original.layer)
            .collect();
        layers.sort();
        layers.dedup();
        let trial = self.setup.start(&self.branch, patch).await?;
        let record = match layers.is_empty() {
            true => Record::default(),
            false => trial.check(layers, BTreeMap::new()).await?.record,
        };
        self.check_each(indices, &trial, &record, patch).await
    }

    async fn judge(&self, target: &RepairTarget, trial: &Trial, patch: &Patch) -> Recheck {
        let Some(model) = &self.model else {
            return Recheck::Unknown("There is no model to judge it.".to_owned());
        };
        match review::is_gone(model, &trial.tree, &target.original, &patch.diff(), self.deadline).await {
            Ok(true) => {
                Recheck::Passes("Judged, not proven: a fresh conversation finds the fault gone.".to_owned())
            }
            Ok(false) => Recheck::Fails("A fresh conversation does not find it fixed.".to_owned()),
            Err(error) => Recheck::Unknown(error.to_string()),
        }
    }
}

fn by_absence(target: &RepairTarget, record: &Record) -> Recheck {
    let layer = target.original.layer;
    match finished(record, layer) {
        true => Recheck::Passes(format!("Proven: the {layer} layer reported it before, and no longer does.")),
        false => Recheck::Unknown(format!("The {layer} layer did not finish.")),
    }
}

fn by_script(target: &RepairTarget, run: &ScriptRun) -> Recheck {
    let steps = target.script().into_iter().flat_map(|script| &script.steps).map(ToString::to_string);
    let steps = text::clip(&steps.collect::<Vec<_>>().join("; "), 300);
    match run.outcome {
        ScriptOutcome::Held if target.expects_only_a_response() => Recheck::Passes(format!(
            "The control now responds ({steps}). Whether it does the right thing is for you to judge."
        )),
        ScriptOutcome::Held => {
            Recheck::Passes(format!("Proven: its script failed before, and holds now ({steps})."))
        }
        ScriptOutcome::Failed => Recheck::Fails(run.reason.clone()),
        ScriptOutcome::CouldNotRun => Recheck::Vanished(run.reason.clone()),
    }
}
