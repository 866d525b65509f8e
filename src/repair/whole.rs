//! A patch is checked on the pages that it can reach, and the whole site once at the end.

use std::collections::BTreeSet;

use anyhow::Result;
use url::Url;

use super::Repairer;
use super::harm::Difference;
use super::patch::Patch;
use super::target::{RepairTarget, TargetStatus};
use super::trial::Trial;
use crate::record::{AttemptOutcome, Finding, Layer, Record};
use crate::site::address::view_key;
use crate::verify::Verified;

const NOT_CHECKED_WHOLE: &str =
    "Each fix was checked on the pages that it reaches, but the whole site was not checked again.";

impl Repairer<'_> {
    /// What the layers show, and whether that leaves pages out. Those pages keep the findings that they had.
    pub(super) async fn check_reach(
        &self,
        trial: &Trial,
        patch: &Patch,
        aims: &[usize],
    ) -> Result<(Record, bool)> {
        let is_related = |it: &RepairTarget| {
            aims.iter().any(|aim| it.original.related.contains(&self.targets[*aim].original.id))
        };
        let is_last = self
            .targets
            .iter()
            .enumerate()
            .all(|(index, it)| !it.is_pending() || aims.contains(&index) || is_related(it));
        if is_last || self.checks_whole {
            return Ok((trial.check_all().await?, false));
        }
        // A new file reaches a page only through an edited one, or is a page, which the last check uses.
        let files = patch.files().filter(|(_, file)| !file.is_new).map(|(path, _)| path.to_owned()).collect();
        let Verified { mut record, out_of_focus, .. } = trial.check_pages_of(files).await?;
        carry_over(&self.best.record, &out_of_focus, &mut record);
        Ok((record, !out_of_focus.is_empty()))
    }

    /// If a patch has harmed a page that it seemed not to reach, all are tried again, each on the whole site.
    pub(super) async fn check_whole(&mut self) {
        if !self.best.is_partial {
            return;
        }
        self.announce("Repair: checking the whole site with all fixes");
        let whole = async { self.setup.start(&self.branch, &Patch::default()).await?.check_all().await };
        let Ok(record) = self.bounded(whole).await else {
            return self.notes.push(NOT_CHECKED_WHOLE.to_owned());
        };
        let nothing = Patch::default();
        let difference = Difference::new(&self.best.record, &record, &nothing);
        if difference.new_failures().is_empty() && difference.unfinished_layer().is_none() {
            (self.best.record, self.best.is_partial) = (record, false);
        } else if let Err(error) = self.start_over().await {
            self.notes
                .push(format!("The fixes break another page, and could not be tried again: {error:#}."));
        }
    }

    async fn start_over(&mut self) -> Result<()> {
        self.branch.take_all_back().await?;
        self.attempts.retain(|attempt| attempt.outcome != AttemptOutcome::Fixed);
        let fixed = self.targets.iter_mut().filter(|target| matches!(target.status, TargetStatus::Fixed(_)));
        fixed.for_each(|target| target.status = TargetStatus::Pending);
        (self.uncovered, self.checks_whole) = (Vec::new(), true);
        self.deadline.race(self.reproduce()).await.ok_or_else(|| anyhow::anyhow!("the budget ran out"))??;
        for (label, proposals) in std::mem::take(&mut self.accepted) {
            self.settle(label, proposals).await;
        }
        Ok(())
    }
}

fn carry_over(before: &Record, left_out: &[Url], now: &mut Record) {
    let left_out = BTreeSet::from_iter(left_out.iter().map(view_key));
    let is_left_out = |url: &Option<String>| {
        url.as_deref().and_then(|url| url.parse().ok()).is_some_and(|url| left_out.contains(&view_key(&url)))
    };
    let takes_use = |it: &&Finding| it.layer == Layer::Browser || it.evidence.route.len() > 1;
    for earlier in before.findings.iter().filter(takes_use) {
        let unseen = Vec::from_iter(earlier.occurrences.iter().filter(|it| is_left_out(&it.url)).cloned());
        match now.findings.iter_mut().find(|it| it.id == earlier.id) {
            Some(again) => again.occurrences.extend(unseen),
            None if !unseen.is_empty() => {
                now.findings.push(Finding { occurrences: unseen, ..earlier.clone() })
            }
            None => {}
        }
    }
    now.settle();
}
