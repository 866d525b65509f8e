//! From lapses to findings, each with a script that fails on the head.

use super::{Course, Lapse};
use crate::compare::{Side, Turn};
use crate::explore::in_step::PairedTrace;
use crate::layers::browser::change::breaches::SHRINKING_INPUTS;
use crate::layers::browser::change::{Comparison, describe};
use crate::layers::browser::script::InputRoute;
use crate::record::{Script, ScriptOutcome};
use crate::text;

const MOST_TRIED: usize = 3;

impl Comparison<'_> {
    pub(in crate::layers::browser::change) async fn report_lapses(&self, traces: &[PairedTrace]) {
        let heads = Vec::from_iter(self.walked.iter().map(|turn| &turn.head));
        let bases = Vec::from_iter(self.walked.iter().map(|turn| &turn.base));
        let lapse = |turns: &[Turn]| {
            let of = |side: fn(&Turn) -> &Side, walked| {
                let sides = Vec::from_iter(turns.iter().map(side).filter(|side| !side.missed));
                Course { sides: &sides, walked }.lapse()
            };
            let found = of(|turn| &turn.head, &heads)
                .filter(|_| turns.last().is_some_and(|last| !last.head.missed))?;
            let is_new = || turns.iter().any(is_beyond_base) && of(|turn| &turn.base, &bases).is_none();
            (!self.sites.has_base || is_new()).then_some(found)
        };
        let mut suspects = Vec::from_iter(
            PairedTrace::beginnings(traces).filter_map(|turns| Some((turns, lapse(turns)?.rule.id))),
        );
        suspects.sort_by_key(|(turns, _)| turns.len());
        let mut tried = 0;
        for (turns, rule) in suspects {
            if tried == MOST_TRIED || self.run.has_reported(rule) {
                continue;
            }
            tried += 1;
            let shows = |turns: &[Turn]| lapse(turns).is_some_and(|lapse| lapse.rule.id == rule);
            if let Some(turns) = self.shrink(turns, SHRINKING_INPUTS, shows).await
                && let Some(lapse) = lapse(&turns)
            {
                self.confirm(&turns, lapse).await;
            }
        }
    }

    async fn confirm(&self, turns: &[Turn], lapse: Lapse) -> Option<()> {
        let (last, earlier) = turns.split_last()?;
        let script = Script::new(
            earlier.iter().flat_map(|turn| turn.head.steps.clone()).chain(lapse.ending).collect(),
        );
        let failure = self.run.browser.perform(&script, InputRoute::Faithful).await;
        (failure.run.outcome == ScriptOutcome::Failed).then_some(())?;
        let pressed =
            failure.trace.transitions.iter().rev().find_map(|one| one.page().zip(one.element.as_ref()));
        let at = match pressed.filter(|_| turns.iter().all(|turn| turn.ran.is_empty())) {
            Some((page, element)) => self.run.live.tracer.element(&page, element).await,
            None => self.suspected_lines(turns).await.swap_remove(0),
        };
        let sentence = text::sentence(&format!("{}, {}", describe::occasion(last), lapse.failure));
        let mut finding = lapse
            .rule
            .finding(&format!("{} {}", at.file, lapse.subject), at, sentence)
            .on_page(&last.head.view.snapshot.address)
            .script(script);
        if !lapse.is_certain {
            finding = finding.undecided("No base has this feature, so nothing shows what it should do.");
        }
        finding.is_known_new = self.sites.has_base;
        finding.evidence.screenshot =
            failure.picture().await.and_then(|jpeg| self.run.context.save_screenshot(&finding.id, &jpeg));
        self.run.report(finding);
        Some(())
    }
}

/// Whether it used a control or a field that only the head has.
fn is_beyond_base(turn: &Turn) -> bool {
    turn.base.missed || turn.base.steps.len() < turn.head.steps.len()
}
