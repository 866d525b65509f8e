//! Old or new: a fault is old if the same script shows it on the paired element of the base.

use super::rule::{Cause, Certainty, Fault};
use super::script::InputRoute;
use super::suspect::Suspect;
use crate::compare::{Input, words_in};
use crate::explore::in_step::Sites;
use crate::record::script::{Expectation, Step};
use crate::record::{Finding, Script, ScriptOutcome, State};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Age {
    Old,
    New,
    /// Only the base's own findings can tell.
    Unknown,
}

impl Age {
    pub fn mark(self, finding: &mut Finding) {
        match self {
            Self::Old if finding.state == State::Open => finding.state = State::Preexisting,
            Self::New => finding.is_known_new = true,
            _ => {}
        }
    }
}

/// Steps in the base's terms.
pub struct Translation {
    pub steps: Vec<Step>,
    /// Whether the base has the last element that they name.
    is_whole: bool,
    runs_change: bool,
}

/// Nothing, if the steps could not be taken.
pub async fn translate(sites: &Sites<'_>, steps: &[Step]) -> Option<Translation> {
    let needed =
        steps.iter().rposition(|step| !step.clone().targets_mut().is_empty()).map_or(0, |last| last + 1);
    let mut done = Translation {
        steps: Vec::new(),
        is_whole: true,
        runs_change: needed < steps.len() && steps[needed..].iter().any(|step| matches!(step, Step::Play(_))),
    };
    if needed > 0 {
        let taken = sites.with_pages(async |pages| {
            for step in &steps[..needed] {
                let own = match (step, pages.turns.last()) {
                    (Step::Expect(_) | Step::Watch, Some(last)) => {
                        last.pairing.translate(step, &last.base.view, &last.head.view)
                    }
                    _ => {
                        let turn = pages.take(&Input::new(vec![step.clone()])).await?;
                        done.runs_change |= !turn.base.is_load() && !turn.ran.is_empty();
                        turn.base.steps.first().cloned()
                    }
                };
                done.is_whole = own.is_some();
                done.steps.extend(own);
            }
            Some(())
        });
        taken.await??;
    }
    done.steps.extend_from_slice(&steps[needed..]);
    Some(done)
}

/// Nothing, if the base lacks an element that the script uses.
pub async fn outcome_on_base(sites: &Sites<'_>, script: &Script) -> Option<ScriptOutcome> {
    let base = sites.base.browser();
    let outcome = base.run(script).await.outcome;
    if outcome != ScriptOutcome::CouldNotRun {
        return Some(outcome);
    }
    let Translation { steps, .. } =
        translate(sites, &script.steps).await.filter(|it| it.steps.len() == script.steps.len())?;
    Some(base.run(&Script { steps, ..script.clone() }).await.outcome)
}

pub(super) async fn age_of(sites: &Sites<'_>, suspect: &Suspect) -> Age {
    let Some(Translation { steps, is_whole, runs_change }) = translate(sites, &suspect.script.steps).await
    else {
        return Age::Unknown;
    };
    if !is_whole {
        return Age::New;
    }
    let result = sites.base.browser().perform(&Script::new(steps), InputRoute::Fast).await;
    let Some(last) = result.trace.moments().next_back() else { return Age::Unknown };
    let is_unwired = |control: Option<&crate::driver::observation::Control>| {
        control.is_some_and(|control| !control.is_wired())
    };
    let wiring = (is_unwired(last.now().control.as_ref()), is_unwired(suspect.control.as_ref()));
    // The base may be rightly silent after these steps, and answer after others.
    let is_settled = suspect.fault.inquiry.is_none() && suspect.fault.certainty != Certainty::Unreached
        || wiring == (true, true)
        || (wiring == (false, false)
            && !runs_change
            && last.now().control.as_ref().map(|one| one.wiring)
                == suspect.control.as_ref().map(|one| one.wiring)
            && suspect.control.is_some());
    let mut faults = result.trace.moments().rev().take(2).flat_map(|moment| suspect.rule.faults(moment));
    match faults.any(|fault| is_same(&fault, &suspect.fault)) {
        true if is_settled => Age::Old,
        false
            if result.run.outcome == ScriptOutcome::Held
                && !matches!(suspect.fault.certainty, Certainty::Aside) =>
        {
            Age::New
        }
        _ => Age::Unknown,
    }
}

/// A minifier gives other names in each build.
fn is_same(old: &Fault, new: &Fault) -> bool {
    let long_words = |text: &str| Vec::from_iter(words_in(text).into_iter().filter(|word| word.len() > 2));
    match (&old.cause, &new.cause) {
        (Cause::Anywhere(old), Cause::Anywhere(new)) => long_words(old) == long_words(new),
        _ => old.cause == new.cause || (new.expectation != Expectation::NoError && old.seen == new.seen),
    }
}
