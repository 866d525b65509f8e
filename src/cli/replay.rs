//! `thirdbutton replay`: runs one finding's script again.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::{console, project};
use crate::config::{Settings, UsageError};
use crate::driver::Browser;
use crate::layers::browser::InputRoute;
use crate::process::Deadline;
use crate::record::{Record, Script, ScriptOutcome, ScriptRun, Verdict};
use crate::repo::Tree;
use crate::site::{Site, SiteError};
use crate::{redact, report, text};

/// How long a window stays open for a person to see how the script left the page.
const LAST_LOOK: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct ReplayArgs {
    /// A record.json, or the folder that holds it
    record: PathBuf,
    /// The id of a finding or a change
    id: String,
    /// A running preview [default: what the record checked]
    #[arg(long, conflicts_with = "site")]
    url: Option<String>,
    /// Ready static files, served for you
    #[arg(long, value_name = "PATH")]
    site: Option<PathBuf>,
    /// Show the browser's window
    #[arg(long)]
    headed: bool,
    /// Contact the site's own origins only
    #[arg(long)]
    offline: bool,
    /// The project's folder, for its config and its build
    #[arg(long, default_value = ".")]
    dir: PathBuf,
    /// The config file [default: DIR/.thirdbutton.yml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub async fn run(args: ReplayArgs) -> Result<u8> {
    let record = report::read(&args.record)?;
    let (about, script) = chosen(&record, args.id.trim())?;
    let settings = args.settings(&record)?;
    let tree = Arc::new(project::open(&args.dir).await?);
    console::say(&format!("{about}\n"));
    let run = match Site::open(&tree, &settings, &console::progress()).await {
        Ok(site) => perform(&site, &tree, &settings, script, args.headed).await,
        Err(SiteError::Usage(error)) => return Err(error.into()),
        Err(SiteError::Absent(reason)) => {
            return Err(UsageError(format!("{reason} Give --url or --site.")).into());
        }
        Err(SiteError::Unavailable(reason)) => Err(reason),
        Err(SiteError::Walled(wall)) => Err(wall.to_string()),
        Err(SiteError::Build(failure)) => Err(failure.summary),
    };
    let (verdict, ending) = match &run {
        Ok(run) if run.outcome == ScriptOutcome::Held => (Verdict::Pass, "It no longer fails.".to_owned()),
        Ok(run) if run.outcome == ScriptOutcome::Failed => {
            (Verdict::Fail, format!("It still fails. {}", run.reason))
        }
        Ok(ScriptRun { reason, .. }) | Err(reason) => {
            (Verdict::Incomplete, format!("It could not run. {reason}"))
        }
    };
    let steps = run.as_ref().map(|run| steps_taken(script, run)).unwrap_or_default();
    console::say(&redact::text(&format!("{steps}\n{}\n", text::one_line(&ending))));
    Ok(verdict.exit_status())
}

impl ReplayArgs {
    fn settings(&self, record: &Record) -> Result<Settings> {
        let (dir, config) = (self.dir.clone(), self.config.clone());
        let (url, site, offline) = (self.url.clone(), self.site.clone(), self.offline);
        let mut settings =
            project::ProjectArgs { dir, url, site, offline, config, ..project::ProjectArgs::default() }
                .settings()?;
        if let Some(target) =
            record.target.as_ref().filter(|_| settings.url.is_none() && settings.site.is_none())
        {
            if target.starts_with("http://") || target.starts_with("https://") {
                settings.url = Some(target.clone());
            } else if !self.dir.join("package.json").exists() && self.dir.join(target).is_dir() {
                settings.site = Some(target.into());
            }
        }
        // No model is asked here, so its settings need not be whole.
        (settings.model, settings.model_url, settings.given.api_key) = (None, None, None);
        settings.validate()?;
        Ok(settings)
    }
}

fn chosen<'r>(record: &'r Record, id: &str) -> Result<(String, &'r Script), UsageError> {
    if let Some(change) = record.changes.iter().find(|change| change.id.eq_ignore_ascii_case(id)) {
        return Ok((format!("{}: {}", change.location(), change.summary), &change.script));
    }
    let with_script = record.findings.iter().filter(|finding| finding.evidence.script.is_some());
    let ids: Vec<_> = with_script.map(|finding| finding.id.as_str()).collect();
    let choices = match ids.is_empty() {
        true => "None of its findings has a script.".to_owned(),
        false => format!("These have a script: {}.", text::list(&ids, 12)),
    };
    let finding = record.findings.iter().find(|finding| finding.id.eq_ignore_ascii_case(id));
    let finding = finding.ok_or_else(|| UsageError(format!("The record has no finding {id}. {choices}")))?;
    let script = finding.evidence.script.as_ref().ok_or_else(|| {
        UsageError(format!(
            "Finding {id} has no script; run `thirdbutton check --layers {}` again instead.",
            finding.layer
        ))
    })?;
    Ok((format!("{}: {}", finding.location(), finding.failure), script))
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
