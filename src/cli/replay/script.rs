//! Runs a script again, and shows how far it got.

use std::sync::Arc;
use std::time::Duration;

use super::Ending;
use crate::cli::console;
use crate::config::{Settings, UsageError};
use crate::driver::Browser;
use crate::layers::browser::InputRoute;
use crate::process::Deadline;
use crate::record::{Script, ScriptOutcome, ScriptRun};
use crate::repo::Tree;
use crate::site::{Site, SiteError};
use crate::text;

/// How long a window stays open for a person to see how the script left the page.
const LAST_LOOK: Duration = Duration::from_secs(3);

pub(super) async fn run(
    tree: &Arc<Tree>,
    settings: &Settings,
    script: &Script,
    headed: bool,
) -> Result<Ending, UsageError> {
    let run = match Site::open(tree, settings, &console::progress()).await {
        Ok(site) => perform(&site, tree, settings, script, headed).await,
        Err(SiteError::Usage(error)) => return Err(error),
        Err(SiteError::Absent(reason)) => return Err(UsageError(format!("{reason} Give --url or --site."))),
        Err(SiteError::Unavailable(reason)) => Err(reason),
        Err(SiteError::Walled(wall)) => Err(wall.to_string()),
        Err(SiteError::Build(failure)) => Err(failure.summary),
    };
    run.iter().for_each(|run| console::say(&steps_taken(script, run)));
    Ok(match run {
        Ok(ScriptRun { outcome: ScriptOutcome::Held, .. }) => Ending::Holds,
        Ok(ScriptRun { outcome: ScriptOutcome::Failed, reason, .. }) => Ending::Fails(reason),
        Ok(ScriptRun { reason, .. }) | Err(reason) => Ending::CouldNotRun(reason),
    })
}

async fn perform(
    site: &Arc<Site>,
    tree: &Arc<Tree>,
    settings: &Settings,
    script: &Script,
    headed: bool,
) -> Result<ScriptRun, String> {
    let browser =
        Browser::launch(&site.home, &site.policy, headed).await.map_err(|error| error.to_string())?;
    let deadline = Deadline::after(Duration::from_secs(settings.budget));
    let work = async {
        let signed_in = crate::verify::sign_in(&browser, site, tree, settings).await;
        if let Some(refused) = signed_in.filter(|run| run.outcome != ScriptOutcome::Held) {
            return Err(format!("The sign-in journey did not get through. {}", refused.reason));
        }
        let performance = browser.perform(script, InputRoute::Faithful).await;
        if headed {
            tokio::time::sleep(LAST_LOOK).await;
        }
        Ok(performance.strictly())
    };
    let run = deadline.race(Box::pin(work)).await.unwrap_or_else(|| Err(deadline.reason()));
    browser.close().await;
    run
}

fn steps_taken(script: &Script, run: &ScriptRun) -> String {
    let taken = script.steps.iter().enumerate().take(run.step.map_or(usize::MAX, |last| last + 1));
    let line = |(index, step): (usize, &crate::record::script::Step)| {
        format!(
            "  {} {}\n",
            if run.step == Some(index) { "✗" } else { "✓" },
            text::one_line(&step.to_string())
        )
    };
    taken.map(line).chain(run.observed.iter().map(|seen| format!("    {}\n", text::one_line(seen)))).collect()
}
