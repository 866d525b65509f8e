//! `thirdbutton check`: flags in, a record and an exit status out.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::{base, console, project};
use crate::baseline::Base;
use crate::config::{Settings, Shard, UsageError, web_address};
use crate::pipeline::Pipeline;
use crate::record::{Checked, Layer, Record};
use crate::repo::{Git, Tree};
use crate::{process, report};

#[derive(clap::Args, Default)]
pub struct CheckArgs {
    #[command(flatten)]
    pub project: project::ProjectArgs,
    /// Only what is new since this branch or commit blocks
    #[arg(long, value_name = "REF")]
    pub base: Option<String>,
    /// Only what this running site does not show too blocks
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// Check only what the change reaches, and keep installs and builds for the next run
    #[arg(long, conflicts_with = "shard")]
    pub changed: bool,
    /// What was promised [default: PLAN.md]
    #[arg(long, value_name = "FILE")]
    pub plan: Option<PathBuf>,
    /// What the change means to do [default: the commit messages since the base]
    #[arg(long, value_name = "TEXT")]
    pub intent: Option<String>,
    /// Block on every change of behaviour, as for a refactor; needs a base
    #[arg(long)]
    pub same_behaviour: bool,
    /// Any of review, security, links, accessibility, conformance, browser [default: all]
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    pub layers: Option<Vec<Layer>>,
    /// Repair on a side branch; needs git
    #[arg(long, conflicts_with = "shard")]
    pub fix: bool,
    /// Time for verifying, the build aside [default: 360]
    #[arg(long, value_name = "SECONDS")]
    pub budget: Option<u64>,
    /// Render only this share of the pages, as in 2/4; `merge` joins the records
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Report the verdict but exit with 0
    #[arg(long)]
    pub report_only: bool,
    /// Where the record and the reports go [default: a temporary folder]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// What goes to standard output
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(clap::ValueEnum, Clone, Copy, Default, PartialEq, Eq)]
pub enum Format {
    /// A report for people and coding agents
    #[default]
    Text,
    /// The record, and nothing else
    Json,
}

pub async fn run(args: CheckArgs) -> Result<u8> {
    Ok(check(args).await?.exit_status())
}

pub async fn check(args: CheckArgs) -> Result<Record> {
    let dir = &args.project.dir;
    let out = args.out.as_deref().map(|out| report::prepare_folder(out, dir)).transpose()?;
    let mut settings = args.settings()?;
    let tree = Arc::new(project::open(dir).await?);
    settings.given.cache = process::project_cache(&tree.root().to_string_lossy()).filter(|_| args.changed);
    let checked = Checked {
        folder: tree.root().to_owned(),
        config: args.project.config.as_deref().map(std::path::absolute).transpose()?,
        site: args.project.site.as_ref().and(settings.site.clone()),
        plan: args.plan.as_ref().and(settings.plan.clone()),
        offline: settings.offline,
    };
    let base = args.base(&tree).await?;
    let repository = if args.fix { Some(repository_to_fix(&tree).await?) } else { None };
    let out = out.map_or_else(report::temporary_folder, Ok)?;

    let pipeline = Pipeline::new(tree, settings, base, &out, console::progress()).await?;
    let site = async || pipeline.open_site(pipeline.settings()).await;
    let mut record = pipeline.check(site, async || None).await?;
    record.checked = Some(checked);
    if let Some(repository) = repository {
        // Should repair be cut short, the head's record is already safe.
        report::write(&record, &out)?;
        pipeline.repair_locally(&repository, &mut record).await;
    }
    drop(pipeline);
    let written = report::write(&record, &out);
    match &written {
        _ if args.format == Format::Json => {
            console::verbatim(&serde_json::to_string_pretty(&report::redacted(&record)?)?)
        }
        Ok(record) => console::report(record, &out),
        Err(_) => console::say(&report::terminal::render(&report::redacted(&record)?, None)),
    }
    written
}

impl CheckArgs {
    fn settings(&self) -> Result<Settings> {
        let mut settings = self.project.settings()?;
        if let Some(plan) = self.plan.as_ref().filter(|plan| !plan.is_file()) {
            return Err(UsageError(format!(
                "--plan names {}, which is no file. Check its path.",
                plan.display()
            ))
            .into());
        }
        settings.plan = self.plan.as_deref().map(std::path::absolute).transpose()?.or(settings.plan);
        settings.layers = self.layers.clone().unwrap_or(settings.layers);
        settings.report_only |= self.report_only;
        settings.budget = self.budget.unwrap_or(settings.budget);
        settings.given.same_behaviour = self.same_behaviour;
        if self.same_behaviour && !self.changed && self.base.is_none() && self.base_url.is_none() {
            return Err(UsageError(
                "--same-behaviour has nothing to compare with. Give --base or --base-url.".to_owned(),
            )
            .into());
        }
        settings.given.intent.clone_from(&self.intent);
        settings.given.shard = self.shard;
        settings.given.only_changed = self.changed;
        settings.validate()?;
        Ok(settings)
    }

    async fn base(&self, tree: &Tree) -> Result<Base, UsageError> {
        self.base_url.iter().try_for_each(|url| web_address("--base-url", url).map(drop))?;
        let commit = match &self.base {
            Some(name) => Some(base::named(tree, name).await?),
            None if self.changed => Some(base::of_current_work(tree).await?),
            None => None,
        };
        Ok(Base { commit, url: self.base_url.clone() })
    }
}

async fn repository_to_fix(tree: &Tree) -> Result<Git> {
    let refuse = |message: &str| Err(UsageError(message.to_owned()).into());
    let Some(git) = tree.git() else {
        return refuse("--fix needs a git repository for its side branch. Run `git init` and commit.");
    };
    if git.resolve("HEAD").await.is_none() {
        return refuse("--fix needs a commit to start from. Commit the project first.");
    }
    if git.has_uncommitted_changes().await? {
        return refuse(
            "--fix starts from the last commit, but there are uncommitted changes. Commit or stash them.",
        );
    }
    Ok(git.clone())
}
