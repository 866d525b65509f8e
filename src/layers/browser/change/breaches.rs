//! From what the properties suspect to findings, each proven by a script that holds on the base and fails on the head.

use std::collections::BTreeSet;

use super::expecting::{self, ScriptPair};
use super::properties::breach_at;
use super::property::{Breach, Property, Scene};
use super::silenced::silenced;
use super::{Comparison, describe};
use crate::compare::{Aspect, Difference, Turn};
use crate::explore::in_step::PairedTrace;
use crate::layers::browser::Reported;
use crate::layers::browser::explain::clue;
use crate::layers::browser::script::{InputRoute, ScriptResult};
use crate::process::lock;
use crate::record::{Finding, Location, ScriptOutcome};
use crate::text;

const MOST_TRIED: usize = 6;
const MOST_FINDINGS: usize = 3;
const MOST_OBSERVATIONS: usize = 4;
pub(super) const SHRINKING_INPUTS: usize = 45;

impl Comparison<'_> {
    /// Returns the subjects of the differences that its findings account for.
    pub(super) async fn report_breaches(&self, traces: &[PairedTrace]) -> BTreeSet<String> {
        let mut suspects: Vec<_> = PairedTrace::beginnings(traces)
            .filter_map(|turns| Some((turns, breach_at(self.scene(turns))?)))
            .collect();
        suspects.sort_by_key(|(turns, _)| turns.len());
        let (mut blamed, mut tried, mut explained) = (Vec::<Location>::new(), Vec::new(), BTreeSet::new());
        for (turns, (property, breach)) in suspects {
            let (kind, lines) =
                ((property.rule.id, breach.difference.subject.clone()), self.suspected_lines(turns).await);
            let is_new_subject = !explained.contains(&kind.1);
            let is_known = !is_new_subject || blamed.iter().any(|line| lines.contains(line));
            let is_spent = tried.len() >= MOST_TRIED
                || blamed.len() >= MOST_FINDINGS
                || tried.iter().filter(|other| **other == kind).count() >= 2;
            if !is_known && !is_spent {
                tried.push(kind);
                let Some(line) = self.prove(property, turns).await else { continue };
                blamed.push(line);
            } else if !is_known {
                continue;
            }
            let last = &turns[turns.len() - 1];
            if is_new_subject && matches!(breach.difference.aspect, Aspect::On | Aspect::Field) {
                self.add_symptoms(property, &lines, last, &breach.difference);
            }
            explained.extend(last.differences.iter().map(|difference| difference.subject.clone()));
        }
        explained
    }

    /// One fault may break a property for several fields, and its finding names a few.
    fn add_symptoms(&self, property: &Property, lines: &[Location], last: &Turn, like: &Difference) {
        let mut reported = lock(&self.run.reported);
        let finding = reported.iter_mut().map(|one| &mut one.finding).find(|finding| {
            finding.rule == property.rule.id
                && lines.iter().any(|line| line.file == finding.file && line.line == finding.line)
        });
        let Some(Finding { failure, evidence, .. }) = finding else { return };
        for difference in last.fresh().filter(|one| one.aspect == like.aspect) {
            let clause = describe::clause(difference, last);
            let is_told = evidence.observed.iter().chain([&*failure]).any(|told| told.contains(&clause));
            if !is_told && evidence.observed.len() < MOST_OBSERVATIONS {
                evidence
                    .observed
                    .push(text::sentence(&format!("also, {}, {clause}", describe::occasion(last))));
            }
        }
    }

    pub(super) fn scene<'s>(&'s self, turns: &'s [Turn]) -> Scene<'s> {
        Scene { turns, walked: &self.walked, wording: &self.sites.wording }
    }

    /// Returns the line that it blames.
    async fn prove(&self, property: &Property, turns: &[Turn]) -> Option<Location> {
        let check = |turns: &[Turn]| (property.check)(self.scene(turns));
        let turns = self.shrink(turns, SHRINKING_INPUTS, |turns| check(turns).is_some()).await?;
        let (Breach { difference, because, ending }, last) = (check(&turns)?, turns.last()?);
        let scripts = match &ending {
            Some(ending) => vec![expecting::ending_with(&turns, ending)],
            None => expecting::scripts(&turns, &difference),
        };
        let (script, failure) = self.telling_script(scripts).await?;
        if self.is_noise(&turns, &difference).await {
            return None;
        }
        let lines = self.suspected_lines(&turns).await;
        let (was, is) = describe::values(&difference);
        let sentence = format!(
            "{}, {}. {}",
            describe::occasion(last),
            describe::clause(&difference, last),
            text::sentence(&because)
        );
        let mut finding = property
            .rule
            .finding(
                &format!("{} {}", lines[0].file, difference.subject),
                lines[0].clone(),
                text::sentence(&sentence),
            )
            .on_page(&last.head.view.snapshot.address)
            .script(script.head)
            .observed(text::sentence(&format!("the base shows: {was}")))
            .observed(text::sentence(&format!("this change shows: {is}")));
        finding.is_known_new = true;
        finding.evidence.got = Some(is);
        finding.evidence.trace.extend(
            lines.iter().skip(1).take(3).map(|line| clue(self.run, line, "This changed line ran too.")),
        );
        finding.evidence.screenshot =
            failure.picture().await.and_then(|jpeg| self.run.context.save_screenshot(&finding.id, &jpeg));
        self.list(
            &turns,
            &difference,
            lines[0].clone(),
            finding.evidence.script.clone(),
            Some(finding.id.clone()),
        );
        lock(&self.run.reported).push(Reported { finding, control: silenced(last).cloned() });
        lines.into_iter().next()
    }

    /// The first that fails on the head with a visitor's own input, and holds on the base.
    pub(super) async fn telling_script(
        &self,
        scripts: Vec<ScriptPair>,
    ) -> Option<(ScriptPair, ScriptResult)> {
        for script in scripts.into_iter().take(3) {
            let (base, head) = tokio::join!(
                self.sites.base.browser().run(&script.base),
                self.run.browser.perform(&script.head, InputRoute::Faithful)
            );
            if base.outcome == ScriptOutcome::Held && head.run.outcome == ScriptOutcome::Failed {
                return Some((script, head));
            }
        }
        None
    }
}
