//! The user's own scripts.

use super::rules::failed_journey;
use super::{Run, in_parallel};
use crate::driver::{InputRoute, ScriptResult};
use crate::record::{Location, Script, ScriptOutcome, ScriptRun};

pub(super) async fn check(run: &Run<'_>, sign_in: Option<&ScriptRun>) {
    let settings = &run.context.settings;
    let is_sign_in = |journey: &Script| settings.sign_in_script() == Some(journey);
    // Every shard would otherwise run, and report, them all.
    let is_ours = settings.given.shard.is_none_or(|shard| shard.index == 1);
    let journeys =
        settings.journeys.iter().enumerate().filter(|(_, journey)| is_ours && !is_sign_in(journey));
    let signed_out = sign_in.is_some_and(|run| run.outcome != ScriptOutcome::Held);
    in_parallel(journeys.map(|(index, journey)| follow(run, journey, index, signed_out))).await;
}

async fn follow(run: &Run<'_>, journey: &Script, index: usize, signed_out: bool) {
    let name = journey.name.clone().unwrap_or_else(|| format!("number {}", index + 1));
    let mut performance = run.browser.perform(journey, InputRoute::Fast).await;
    if performance.run.outcome != ScriptOutcome::Held {
        performance = run.browser.perform(journey, InputRoute::Faithful).await;
    }
    let ScriptRun { outcome, step, reason, observed } = performance.run.clone();
    let step = step.map_or(1, |index| index + 1);
    run.tally(|tally| tally.journeys += 1);
    let stopped = format!("The journey \"{name}\" could not run past step {step}. {reason}");
    match outcome {
        ScriptOutcome::Held => {}
        _ if signed_out => {
            run.tally(|tally| tally.leave_out("Journeys that may need the sign-in", format!("\"{name}\"")))
        }
        ScriptOutcome::CouldNotRun
            if performance.stop.as_ref().is_some_and(|stop| stop.fault().is_none()) =>
        {
            run.tally(|tally| _ = tally.incomplete.insert(stopped));
        }
        _ => {
            let mut clause = reason.clone();
            clause.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
            let failure = format!("The journey \"{name}\" fails at step {step}: {clause}");
            let mut finding = failed_journey::RULE
                .finding(&name, place(run, &performance).await, failure)
                .script(journey.clone());
            finding.evidence.observed = observed;
            let picture = performance.picture().await;
            finding.evidence.screenshot =
                picture.and_then(|jpeg| run.context.save_screenshot(&finding.id, &jpeg));
            let url = performance.page.as_ref().map_or_else(|| run.browser.home().clone(), |page| page.url());
            let finding = finding.on_page(url.as_str());
            run.report(if outcome == ScriptOutcome::Failed { finding } else { finding.undecided(stopped) });
        }
    }
}

async fn place(run: &Run<'_>, performance: &ScriptResult) -> Location {
    let page = performance.page.as_ref().map_or_else(|| run.browser.home().clone(), |page| page.url());
    if let Some(handler) = run.first_own(&performance.handlers().await).await {
        return handler;
    }
    match performance.subject().await {
        Some(element) => run.live.tracer.element(&page, &element).await,
        None => run.live.tracer.page(&page).await,
    }
}
