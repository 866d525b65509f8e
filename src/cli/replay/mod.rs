//! `thirdbutton replay`: checks one finding or change again, or prints it as a test.

mod layer;
mod script;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::{console, project};
use crate::config::{Settings, UsageError};
use crate::record::{Checked, Finding, Record, Script, Verdict};
use crate::repo::{Git, Tree};
use crate::report::{self, playwright, wording};
use crate::text;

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
    /// The project's folder, for its config and its build [default: the one that the record checked]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// The config file [default: DIR/.thirdbutton.yml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print it as a test for this tool, and run nothing
    #[arg(long, value_enum, value_name = "TOOL")]
    export: Option<Export>,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Export {
    Playwright,
}

struct Chosen<'r> {
    place: String,
    sentence: &'r str,
    check: Check<'r>,
}

enum Check<'r> {
    Script(&'r Script),
    /// Only its layer can see it.
    Layer(&'r Finding),
}

enum Ending {
    Holds,
    Fails(String),
    CouldNotRun(String),
}

pub async fn run(args: ReplayArgs) -> Result<u8> {
    let record = report::read(&args.record)?;
    let Chosen { place, sentence, check } = chosen(&record, args.id.trim())?;
    if let Some(Export::Playwright) = args.export {
        let site = args.url.as_deref().or(hosted_target(&record));
        let test = match check {
            Check::Script(script) => playwright::of_script(sentence, script, site),
            Check::Layer(finding) => playwright::of_axe_finding(finding, site),
        };
        console::verbatim(&test.map_err(UsageError)?);
        return Ok(0);
    }
    let checked = args.project(&record).await?;
    let settings = args.settings(&record, checked.clone())?;
    let tree: Arc<Tree> = Arc::new(project::open(&checked.folder).await?);
    console::say(&format!("{}\n", text::one_line(&format!("{place}: {sentence}"))));
    let ending = match check {
        Check::Script(script) => script::run(&tree, &settings, script, args.headed).await?,
        Check::Layer(finding) => layer::run(tree, settings, &record, finding).await?,
    };
    let (verdict, ending) = match ending {
        Ending::Holds => (Verdict::Pass, "It no longer fails.".to_owned()),
        Ending::Fails(how) => (Verdict::Fail, format!("It still fails. {how}")),
        Ending::CouldNotRun(why) => (Verdict::Incomplete, format!("It could not run. {why}")),
    };
    console::say(&format!("{}\n", text::one_line(&ending)));
    Ok(verdict.exit_status())
}

fn hosted_target(record: &Record) -> Option<&str> {
    record.target.as_deref().filter(|target| target.starts_with("http://") || target.starts_with("https://"))
}

impl ReplayArgs {
    /// A record from another machine is replayed in the current folder, unless that is plainly another project.
    async fn project(&self, record: &Record) -> Result<Checked, UsageError> {
        let offline = record.checked.as_ref().is_some_and(|checked| checked.offline);
        let in_folder = |folder: PathBuf| Ok(Checked { folder, offline, ..Checked::default() });
        if let Some(folder) = &self.dir {
            return in_folder(folder.clone());
        }
        let Some(checked) = &record.checked else { return in_folder(".".into()) };
        if checked.folder.is_dir() {
            return Ok(checked.clone());
        }
        let has_commit = match (Git::open(".".as_ref()).await, &record.commit) {
            (Some(git), Some(commit)) => git.resolve(commit).await.is_some(),
            _ => false,
        };
        if has_commit || self.url.is_some() || self.site.is_some() || hosted_target(record).is_some() {
            return in_folder(".".into());
        }
        Err(UsageError(format!(
            "The record is of {}, which is gone. Give the project's folder in --dir, or its site in --url.",
            checked.folder.display()
        )))
    }

    fn settings(&self, record: &Record, checked: Checked) -> Result<Settings> {
        let project = project::ProjectArgs {
            url: self.url.clone(),
            site: self.site.clone().or(checked.site.filter(|_| self.url.is_none())),
            offline: self.offline || checked.offline,
            config: self.config.clone().or(checked.config),
            dir: checked.folder,
            ..project::ProjectArgs::default()
        };
        let mut settings = project.settings()?;
        settings.plan = checked.plan.or(settings.plan);
        if project.url.is_none() && project.site.is_none() {
            let is_folder = |target: &&String| {
                !project.dir.join("package.json").exists() && project.dir.join(target).is_dir()
            };
            match (hosted_target(record), record.target.as_ref().filter(is_folder)) {
                (Some(url), _) => (settings.url, settings.site) = (Some(url.to_owned()), None),
                (None, Some(folder)) if settings.url.is_none() && settings.site.is_none() => {
                    settings.site = Some(folder.into())
                }
                _ => {}
            }
        }
        // No model is asked here, so its settings need not be whole.
        (settings.model, settings.model_url, settings.given.api_key) = (None, None, None);
        settings.validate()?;
        Ok(settings)
    }
}

fn chosen<'r>(record: &'r Record, id: &str) -> Result<Chosen<'r>, UsageError> {
    if let Some(change) = record.changes.iter().find(|change| change.id.eq_ignore_ascii_case(id)) {
        let (place, check) = (change.location().to_string(), Check::Script(&change.script));
        return Ok(Chosen { place, sentence: &change.summary, check });
    }
    let Some(finding) = record.findings.iter().find(|finding| finding.id.eq_ignore_ascii_case(id)) else {
        let ids = record.findings.iter().map(|it| &it.id).chain(record.changes.iter().map(|it| &it.id));
        let ids = Vec::from_iter(ids);
        let choices = if ids.is_empty() { "none".to_owned() } else { text::list(&ids, 12) };
        return Err(UsageError(format!("The record has no finding {id}. It has {choices}.")));
    };
    if !wording::can_be_replayed(finding) {
        return Err(UsageError(format!(
            "Finding {id} is a model's and has no script; run `thirdbutton check --layers review` with that model instead."
        )));
    }
    let check = finding.evidence.script.as_ref().map_or(Check::Layer(finding), Check::Script);
    Ok(Chosen { place: finding.location().to_string(), sentence: &finding.failure, check })
}
