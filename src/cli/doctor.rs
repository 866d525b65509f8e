//! `thirdbutton doctor`: tries everything that a run depends on.

use std::sync::Arc;
use std::time::Duration;

use anstyle::AnsiColor;
use anyhow::{Context, Result, anyhow, bail};
use schemars::JsonSchema;
use serde::Deserialize;
use tempfile::TempDir;

use super::{console, project};
use crate::config::{Role, Settings};
use crate::driver::{self, Browser};
use crate::model::Model;
use crate::process::{Deadline, Launch, isolation};
use crate::record::{Progress, Script, ScriptOutcome, Verdict};
use crate::repo::{Git, Tree};
use crate::report::escape;
use crate::site::{Site, SiteError};

const TIME_LIMIT: Duration = Duration::from_secs(120);
/// The first release with every option that we pass.
const OLDEST_GIT: (u32, u32) = (2, 31);

/// What was seen, or `None` with nothing to try.
type Diagnosis = Result<Option<String>>;

pub async fn run(args: project::ProjectArgs) -> Result<u8> {
    let settings = args.settings()?;
    settings.validate()?;
    let tree = project::open(&args.dir).await?;
    let mut is_well = true;
    let mut show = |name: &str, otherwise: &str, trial: Diagnosis| {
        is_well &= trial.is_ok();
        let (colour, mark, text) = match trial {
            Ok(Some(seen)) => (AnsiColor::Green, '✓', seen),
            Ok(None) => (AnsiColor::BrightBlack, '-', otherwise.to_owned()),
            Err(error) => (AnsiColor::Red, '✗', format!("{error:#}")),
        };
        let style = colour.on_default();
        console::say(&format!("{style}{mark}{style:#} {name:13}{}", escape::line(&text)));
    };
    show("git", "", git(&tree).await);
    let (tone, _folder) = serve_tone().await?;
    match Browser::launch(&tone.home, &tone.policy, false).await {
        Ok(browser) => {
            show("browser", "", version(&browser).await);
            show("sound", "", sound(&browser).await);
            browser.close().await;
        }
        Err(error) => {
            show("browser", "", Err(anyhow!("{error}")));
            show("sound", "Not tried without a browser.", Ok(None));
        }
    }
    show("chromedriver", "", chromedriver().await);
    show("backend", "", backend().await);
    show("model", "None is named, so the layers run without one.", model(&settings).await);
    show("preview", "The project holds no site, and none is given.", preview(&tree, &settings).await);
    show("isolation", &isolation::in_force(), Ok(None));
    Ok(if is_well { 0 } else { Verdict::Incomplete.exit_status() })
}

async fn git(tree: &Tree) -> Diagnosis {
    let version = Git::at(tree.root())
        .text(["--version"])
        .await
        .context("Install git; `--fix` and `--base` need it")?;
    let mut numbers = version.split([' ', '.']).filter_map(|part| part.parse::<u32>().ok());
    if numbers.next().zip(numbers.next()).is_some_and(|found| found < OLDEST_GIT) {
        bail!("{version} is too old. Install {}.{} or later.", OLDEST_GIT.0, OLDEST_GIT.1);
    }
    let outside = if tree.git().is_some() {
        ""
    } else {
        "; the project is no repository, so `--fix` and `--base` cannot work"
    };
    Ok(Some(format!("{version}{outside}")))
}

async fn version(browser: &Browser) -> Diagnosis {
    let about = browser.open().await?.call("Browser.getVersion", serde_json::json!({})).await?;
    Ok(Some(format!(
        "{} at {}",
        about["product"].as_str().unwrap_or("Chromium"),
        driver::find_browser(false)?.display()
    )))
}

async fn serve_tone() -> Result<(Arc<Site>, TempDir)> {
    let folder = crate::process::temporary("doctor-")?;
    std::fs::write(folder.path().join("index.html"), include_str!("templates/tone.html"))?;
    let settings = Settings { offline: true, ..Settings::default() };
    let site = Site::open(&Tree::open(folder.path()).await?, &settings, &Progress::default()).await;
    Ok((site.map_err(|_| anyhow!("Cannot serve a page on the loopback address"))?, folder))
}

async fn sound(browser: &Browser) -> Diagnosis {
    let run = browser.run(&Script::from_yaml("steps: [click: Play, expect: sound]")?).await;
    if run.outcome != ScriptOutcome::Held {
        bail!("A test tone was not heard: {}", run.reason);
    }
    Ok(Some("A test tone was measured at the output.".to_owned()))
}

async fn chromedriver() -> Diagnosis {
    let path = driver::find_chromedriver()?;
    let output = Launch::new(&path).args(["--version"]).run(TIME_LIMIT).await?;
    if !output.success() {
        bail!("{} does not start: {}", path.display(), output.log());
    }
    let version: Vec<_> = output.log().split_whitespace().take(2).map(str::to_owned).collect();
    Ok(Some(format!("{} at {}", version.join(" "), path.display())))
}

async fn backend() -> Diagnosis {
    let started = crate::site::backend::try_supabase(&console::progress()).await;
    started.map_err(|why| anyhow!("The throw-away Supabase did not start: {why}."))?;
    Ok(Some("A throw-away Supabase started.".to_owned()))
}

async fn model(settings: &Settings) -> Diagnosis {
    #[derive(Deserialize, JsonSchema)]
    struct Readiness {
        ready: bool,
    }

    let scratch = crate::process::temporary("doctor-")?;
    let Some(model) = Model::from_settings(settings, scratch.path())? else { return Ok(None) };
    let mut chat = model.conversation(Role::Judge, Deadline::after(TIME_LIMIT));
    let answer: Readiness = chat
        .say("This only tests the connection, and there is no finding. Set `ready` to true.")
        .ask()
        .await?;
    if !answer.ready {
        bail!(
            "{} answers, but did not follow a plain instruction. Choose a stronger model.",
            model.usage().name
        );
    }
    Ok(Some(format!("{} answers in the form that was asked for.", model.usage().name)))
}

async fn preview(tree: &Tree, settings: &Settings) -> Diagnosis {
    match Site::open(tree, settings, &console::progress()).await {
        Ok(site) => Ok(Some(format!("{} is ready to be checked.", site.target))),
        Err(SiteError::Absent(_)) => Ok(None),
        Err(SiteError::Build(failure)) => bail!(failure.summary),
        Err(SiteError::Unavailable(reason)) => bail!(reason),
        Err(SiteError::Walled(wall)) => bail!(wall),
        Err(SiteError::Usage(error)) => Err(error.into()),
    }
}
