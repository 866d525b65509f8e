//! Scripts that run after the layers: those of suggested findings, and replays.

use std::collections::BTreeMap;

use futures_util::{StreamExt, stream};

use super::site_layers::Venue;
use crate::layers::Outcome;
use crate::layers::browser::InputRoute;
use crate::record::{Finding, Script, ScriptOutcome, ScriptRun};

const AT_ONCE: usize = 3;

/// The browser settles each proposal: only a script that fails by both routes of input upholds it.
pub(super) async fn settle_proposals(outcome: &mut Outcome, mut venue: Option<&mut Venue>) {
    for mut finding in std::mem::take(&mut outcome.proposals) {
        let (Some(venue), Some(script)) = (venue.as_deref_mut(), finding.evidence.script.clone()) else {
            // With no site to try it on, it stands as the judge left it.
            finding.evidence.script = None;
            outcome.findings.push(finding);
            continue;
        };
        match try_proposal(venue, &script, finding).await {
            Some(finding) => outcome.findings.push(finding),
            None => outcome.dropped.push("Its script held in the browser.".to_owned()),
        }
    }
}

async fn try_proposal(venue: &mut Venue, script: &Script, mut finding: Finding) -> Option<Finding> {
    let browser = match venue.browser().await {
        Ok(browser) => browser,
        Err(reason) => return Some(finding.undecided(reason)),
    };
    let deadline = venue.context.deadline;
    let tried = async {
        let first = browser.perform(script, InputRoute::Fast).await;
        if first.run.outcome == ScriptOutcome::Failed {
            browser.perform(script, InputRoute::Faithful).await
        } else {
            first
        }
    };
    let Some(performance) = deadline.race(tried).await else {
        return Some(finding.undecided(deadline.reason()));
    };
    let run = &performance.run;
    match run.outcome {
        ScriptOutcome::Held => None,
        ScriptOutcome::CouldNotRun => {
            Some(finding.undecided(format!("Its script could not run. {}", run.reason)))
        }
        ScriptOutcome::Failed => {
            let picture = performance.picture().await;
            finding.evidence.screenshot =
                picture.and_then(|jpeg| venue.context.save_screenshot(&finding.id, &jpeg));
            Some(finding.observed(&run.reason))
        }
    }
}

pub(super) async fn replay(
    scripts: &BTreeMap<String, Script>,
    venue: Option<&mut Venue>,
) -> BTreeMap<String, ScriptRun> {
    let could_not_run = |reason: &str| ScriptRun {
        outcome: ScriptOutcome::CouldNotRun,
        step: None,
        reason: reason.to_owned(),
        observed: Vec::new(),
    };
    let ready = match venue.filter(|_| !scripts.is_empty()) {
        Some(venue) => venue.browser().await.map(|browser| (browser, venue.context.deadline)),
        None => Err("There is no running site.".to_owned()),
    };
    let run = async |(key, script): (&String, &Script)| {
        let run = match &ready {
            Ok((browser, deadline)) => {
                match deadline.race(browser.perform(script, InputRoute::Faithful)).await {
                    Some(performance) => performance.strictly(),
                    None => could_not_run(&deadline.reason()),
                }
            }
            Err(reason) => could_not_run(reason),
        };
        (key.clone(), run)
    };
    // A journey may end the session that the others share.
    let has_journey = ready
        .as_ref()
        .is_ok_and(|(browser, _)| scripts.values().any(|one| browser.policy().journeys.contains(one)));
    stream::iter(scripts.iter().map(run).collect::<Vec<_>>())
        .buffered(if has_journey { 1 } else { AT_ONCE })
        .collect()
        .await
}
