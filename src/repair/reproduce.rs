//! Confirms that the unpatched copy has each failure. Without that, its absence later would prove nothing.

use std::collections::BTreeMap;

use anyhow::Result;

use super::Repairer;
use super::harm::finished;
use super::patch::Patch;
use super::target::{RepairTarget, TargetStatus};
use crate::layers::review::failed_build;
use crate::record::{Record, ScriptOutcome};
use crate::site::SiteError;
use crate::text;

impl Repairer<'_> {
    pub(super) async fn reproduce(&mut self) -> Result<()> {
        self.announce("Repair: confirming the findings on an unpatched copy");
        let mut trial = self.setup.start(&self.branch, &Patch::default()).await?;
        let must_build = self.targets.iter().any(|target| target.original.rule == failed_build::RULE.id);
        if let Some(trouble) = trial.site_trouble().filter(|_| !must_build) {
            let trouble = text::clip(&text::one_line(&trouble), 400);
            if self.head_had_site {
                let note =
                    "Only findings in the source were repaired, because the site could not be built here";
                self.notes.push(format!("{note}: {trouble}"));
            }
            trial.site = Err(SiteError::Absent(trouble.clone()));
            self.setup.no_site = Some(trouble);
        }
        let record = trial.check_all().await?;
        self.targets.iter_mut().for_each(|target| target.shown = target.find_in(&record.findings).cloned());
        let unseen = self.targets.iter().filter(|target| target.is_pending() && target.shown.is_none());
        let scripts: BTreeMap<_, _> =
            unseen.filter_map(|it| Some((it.id().to_owned(), it.script()?.clone()))).collect();
        let runs = if trial.site.is_ok() { trial.replay(scripts).await? } else { BTreeMap::new() };
        for target in &mut self.targets {
            let script_fails = runs.get(target.id()).is_some_and(|run| run.outcome == ScriptOutcome::Failed);
            let can_be_judged =
                target.needs_judge() && target.is_pending() && trial.tree.contains(&target.original.file);
            target.reproduced = target.shown.is_some() || script_fails || can_be_judged;
            if target.is_pending() && !target.reproduced {
                target.status = TargetStatus::Left(why_not(target, &record, trial.site.is_ok()));
            }
        }
        if self.targets.iter().any(RepairTarget::is_pending) {
            self.best = self.snapshot(&trial, record).await;
        }
        if let Some(Err(log)) = self.best.tests.as_ref().filter(|_| !must_build) {
            let log = text::clip(&text::one_line(log), 300);
            self.notes.push(format!(
                "The project's tests fail without any patch, so they cannot vouch for one: {log}"
            ));
        }
        Ok(())
    }
}

fn why_not(target: &RepairTarget, record: &Record, has_site: bool) -> String {
    let layer = target.original.layer;
    if !has_site && (layer.needs_site() || target.original.url.is_some() || target.script().is_some()) {
        "It was not repaired, because the site could not be built here to prove a fix.".to_owned()
    } else if !finished(record, layer) {
        format!("It was not repaired, because the {layer} layer did not finish on a copy of the commit.")
    } else {
        "It does not reproduce on an unpatched copy of the commit, so no fix could be proven.".to_owned()
    }
}
