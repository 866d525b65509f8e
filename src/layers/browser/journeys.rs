//! The user's own scripts.

use super::BrowserRun;
use super::rules::failed_journey;
use super::script::{InputRoute, ScriptResult, Shortfall};
use crate::driver::Licence;
use crate::process::{in_parallel, lock};
use crate::record::{GapKind, Location, Script, ScriptOutcome, ScriptRun};
use crate::text;

pub(super) async fn check(run: &BrowserRun<'_>, sign_in: Option<&ScriptRun>) {
    let settings = &run.context.settings;
    let is_sign_in = |journey: &Script| settings.sign_in_script() == Some(journey);
    // Every shard would otherwise run, and report, them all.
    let is_ours = settings.given.shard.is_none_or(|shard| shard.index == 1);
    let journeys = Vec::from_iter(
        settings.journeys.iter().enumerate().filter(|(_, journey)| is_ours && !is_sign_in(journey)),
    );
    if journeys.is_empty() {
        return;
    }
    if sign_in.is_some() {
        // The hints come once conformance has finished with the session, which a journey may end.
        run.hints.clone().await;
    }
    let signed_out = sign_in.is_some_and(|run| run.outcome != ScriptOutcome::Held);
    let follow = async |(index, journey)| {
        let performance = run.browser.perform_under(Licence::Journey, journey, InputRoute::Faithful).await;
        if performance.signs_out() {
            return Some((index, journey));
        }
        judge(run, journey, index, signed_out, performance).await;
        None
    };
    // Those that sign out are run again, each alone.
    for (index, journey) in in_parallel(journeys.iter().map(|one| follow(*one))).await.into_iter().flatten() {
        judge(run, journey, index, signed_out, run.browser.perform(journey, InputRoute::Faithful).await)
            .await;
    }
    lock(&run.covered).push(format!("Ran {}.", text::count(journeys.len(), "journey")));
}

async fn judge(
    run: &BrowserRun<'_>,
    journey: &Script,
    index: usize,
    signed_out: bool,
    performance: ScriptResult,
) {
    let name = journey.name.clone().unwrap_or_else(|| format!("number {}", index + 1));
    let ScriptRun { outcome, step, reason, observed, .. } = performance.run.clone();
    let step = step.map_or(1, |index| index + 1);
    let stopped = format!("The journey \"{name}\" could not run past step {step}. {reason}");
    match outcome {
        ScriptOutcome::Held => {}
        _ if signed_out => {
            run.leave_out(GapKind::NotJudged, format!("the journey \"{name}\", which may need the sign-in"))
        }
        _ if matches!(performance.shortfall, Some(Shortfall::CouldNotRun(_))) => {
            run.leave_out(GapKind::Unfinished, stopped)
        }
        _ => {
            let mut clause = reason.clone();
            clause.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
            let failure = format!("The journey \"{name}\" fails at step {step}: {clause}");
            let mut finding = failed_journey::RULE
                .finding(&name, place(run, &performance).await, failure)
                .script(journey.clone());
            finding.evidence.observed = observed;
            finding.evidence.got =
                performance.shortfall.as_ref().map(|shortfall| shortfall.seen().to_owned());
            let picture = performance.picture().await;
            finding.evidence.screenshot =
                picture.and_then(|jpeg| run.context.save_screenshot(&finding.id, &jpeg));
            let url = performance.page.as_ref().map_or_else(|| run.browser.home().clone(), |page| page.url());
            let finding = finding.on_page(url.as_str());
            run.report(if outcome == ScriptOutcome::Failed { finding } else { finding.undecided(stopped) });
        }
    }
}

async fn place(run: &BrowserRun<'_>, performance: &ScriptResult) -> Location {
    let page = performance.page.as_ref().map_or_else(|| run.browser.home().clone(), |page| page.url());
    if let Some(handler) = run.first_own(&performance.handlers().await).await {
        return handler;
    }
    match performance.subject().await {
        Some(element) => run.live.tracer.element(&page, &element).await,
        None => run.live.tracer.page(&page).await,
    }
}
