//! The whole verification of a patch: the build, the layers, the findings' own checks and the tests.

use std::collections::BTreeMap;

use anyhow::Result;

use super::content_counts::{self, ContentCounts};
use super::harm::{self, Difference};
use super::patch::Patch;
use super::proof::{Recheck, Rechecks};
use super::trial::Trial;
use super::{Repairer, VerifiedState};
use crate::record::{AttemptOutcome, Finding, Record, ScriptOutcome};
use crate::site::SiteError;
use crate::text;

pub enum Examined {
    /// It made things worse, or could not be checked.
    Harmful(AttemptOutcome, String),
    Harmless(Box<HarmlessPatch>),
}

pub struct HarmlessPatch {
    pub snapshot: VerifiedState,
    /// Of every watched target.
    pub checks: Rechecks,
    /// Failures that were hidden, or in doubt, behind the one that the patch mends.
    pub uncovered: Vec<Finding>,
}

impl Repairer<'_> {
    /// `aims` are the targets for which the patch is meant.
    pub(super) async fn examine(&self, patch: &Patch, aims: &[usize], mechanical: bool) -> Result<Examined> {
        let harmful = |outcome, reason| Ok(Examined::Harmful(outcome, reason));
        let trial = self.setup.start(&self.branch, patch).await?;
        if let Some(trouble) = trial.site_trouble().filter(|_| self.best.has_site) {
            let what = if matches!(trial.site, Err(SiteError::Build(_))) { "builds" } else { "starts" };
            return harmful(
                AttemptOutcome::Regressed,
                format!("The site no longer {what}. {}", text::clip(&trouble, 1000)),
            );
        }
        let checks = self.failing_scripts(aims, &trial).await?;
        if !checks.is_empty() {
            let (snapshot, uncovered) = Default::default();
            return Ok(Examined::Harmless(Box::new(HarmlessPatch { snapshot, checks, uncovered })));
        }
        let (record, is_partial) = self.check_reach(&trial, patch, aims).await?;
        let difference = Difference::new(&self.best.record, &record, patch);
        let uncovers = self.mends_what_conceals(&difference);
        let was_concealed = |new: &&Finding| {
            let on_site = new.layer.needs_site() || new.url.is_some();
            uncovers && on_site && !new.line.is_some_and(|line| patch.writes_line(&new.file, line))
        };
        let (mut uncovered, caused): (Vec<_>, Vec<_>) =
            difference.new_failures().into_iter().partition(was_concealed);
        uncovered.extend(difference.settled_doubts());
        if !caused.is_empty() {
            return harmful(
                AttemptOutcome::Regressed,
                format!("It breaks something else: {}.", harm::describe(&caused)),
            );
        }
        if let Some(reason) = difference.unfinished_layer() {
            return harmful(AttemptOutcome::Error, reason);
        }
        if let Some(reason) = difference.lost_promise() {
            return harmful(AttemptOutcome::Regressed, reason);
        }
        let checks = self.check_each(&self.watched(patch, aims), &trial, &record, patch).await?;
        if let Some((outcome, reason)) =
            checks.values().filter(|it| matches!(it, Recheck::Vanished(_))).find_map(Recheck::failure)
        {
            return harmful(outcome, reason);
        }
        let uncovered = uncovered.into_iter().cloned().collect();
        let doubts: Vec<_> = difference.new_doubts().cloned().collect();
        if !aims.iter().any(|aim| checks.get(aim).is_some_and(|check| check.proof().is_some())) {
            // It will not stay, so the rest would be wasted.
            let snapshot = VerifiedState { record, ..VerifiedState::default() };
            return Ok(Examined::Harmless(Box::new(HarmlessPatch { snapshot, checks, uncovered })));
        }
        if !mechanical
            && !uncovers
            && let Some(reason) = self.side_effect(&trial, aims).await?
        {
            return harmful(AttemptOutcome::Regressed, reason);
        }
        let snapshot = VerifiedState { is_partial, ..self.snapshot(&trial, record).await };
        drop(trial);
        if let (Some(Ok(())), Some(Err(log))) = (&self.best.tests, &snapshot.tests) {
            return harmful(
                AttemptOutcome::Regressed,
                format!("The project's tests fail: {}", text::clip(log, 1000)),
            );
        }
        if let Some(reason) = self.hidden(&snapshot.content_counts, &checks).filter(|_| !mechanical) {
            return harmful(AttemptOutcome::Rejected, reason);
        }
        if let Some(reason) = self.confirmed_doubt(&doubts).await? {
            return harmful(AttemptOutcome::Regressed, reason);
        }
        Ok(Examined::Harmless(Box::new(HarmlessPatch { snapshot, checks, uncovered })))
    }

    /// All that later patches are compared with.
    pub(super) async fn snapshot(&self, trial: &Trial, record: Record) -> VerifiedState {
        let targets = self.targets.iter().filter(|target| target.is_watched() && self.model.is_some());
        let pages = targets.filter_map(|target| content_counts::page_of(target.finding())).collect();
        let content_counts = match &trial.site {
            Ok(site) => ContentCounts::take(site, pages).await,
            Err(_) => ContentCounts::default(),
        };
        let (has_site, tests) = (trial.site.is_ok(), trial.run_tests().await);
        VerifiedState { record, is_partial: false, content_counts, has_site, tests }
    }

    /// The judge costs tokens, so it is asked only about what the patch may have changed.
    fn watched(&self, patch: &Patch, aims: &[usize]) -> Vec<usize> {
        let concerns = |index: &usize| {
            let target = &self.targets[*index];
            target.is_watched()
                && (!target.needs_judge() || aims.contains(index) || patch.touches(&target.original.file))
        };
        (0..self.targets.len()).filter(concerns).collect()
    }

    fn mends_what_conceals(&self, difference: &Difference<'_>) -> bool {
        let concealing = self.targets.iter().filter(|target| target.conceals());
        concealing
            .filter_map(|target| target.shown.as_ref())
            .any(|shown| difference.successor(shown).is_none())
    }

    fn hidden(&self, content_counts: &ContentCounts, checks: &Rechecks) -> Option<String> {
        checks.iter().filter(|(_, check)| check.proof().is_some()).find_map(|(index, _)| {
            let page = content_counts::page_of(self.targets[*index].finding())?;
            let lost = self.best.content_counts.loss(content_counts, &page)?;
            Some(format!("The patch hides what it should fix: {page} no longer shows {lost}."))
        })
    }

    /// A doubt whose script held before the patch is a failure that the patch caused.
    async fn confirmed_doubt(&self, doubts: &[Finding]) -> Result<Option<String>> {
        let scripts: BTreeMap<_, _> =
            doubts.iter().filter_map(|it| Some((it.id.clone(), it.evidence.script.clone()?))).collect();
        if scripts.is_empty() || !self.best.has_site {
            return Ok(None);
        }
        let runs = self.setup.start(&self.branch, &Patch::default()).await?.replay(scripts).await?;
        let held =
            |doubt: &&Finding| runs.get(&doubt.id).is_some_and(|run| run.outcome == ScriptOutcome::Held);
        Ok(doubts
            .iter()
            .find(held)
            .map(|doubt| format!("It breaks something else: {}.", harm::describe(&[doubt]))))
    }
}
