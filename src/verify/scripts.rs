//! Scripts that are run again after the layers.

use std::collections::BTreeMap;

use futures_util::{StreamExt, stream};

use super::site_layers::Venue;
use crate::layers::browser::InputRoute;
use crate::record::{Script, ScriptOutcome, ScriptRun};

const AT_ONCE: usize = 3;

pub(super) async fn replay(
    scripts: &BTreeMap<String, Script>,
    venue: Option<&mut Venue>,
) -> BTreeMap<String, ScriptRun> {
    let could_not_run = |reason: &str| ScriptRun {
        outcome: ScriptOutcome::CouldNotRun,
        step: None,
        reason: reason.to_owned(),
        observed: Vec::new(),
        account: String::new(),
    };
    let ready = match venue.filter(|_| !scripts.is_empty()) {
        Some(venue) => venue.browser().await.map(|browser| (browser, venue.context.deadline)),
        None => Err("There is no running site.".to_owned()),
    };
    let run = async |(key, script): (&String, &Script)| {
        let run = match &ready {
            Ok((browser, deadline)) => {
                let performed = async {
                    let performance = browser.perform(script, InputRoute::Faithful).await;
                    ScriptRun { account: performance.account().await, ..performance.strictly() }
                };
                deadline.race(Box::pin(performed)).await.unwrap_or_else(|| could_not_run(&deadline.reason()))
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
