//! `thirdbutton check`: flags in, a record and an exit status out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::console;
use crate::baseline::Base;
use crate::config::{Secret, Settings, Shard, UsageError, web_address};
use crate::pipeline::Pipeline;
use crate::record::{Layer, Record};
use crate::repo::{Git, Tree};
use crate::report;

#[derive(clap::Args, Default)]
pub struct Args {
    /// The project's folder
    #[arg(default_value = ".")]
    pub dir: PathBuf,
    /// A running preview
    #[arg(long, conflicts_with = "site")]
    pub url: Option<String>,
    /// Ready static files, served for you; with neither this nor --url, DIR is built and served
    #[arg(long, value_name = "PATH")]
    pub site: Option<PathBuf>,
    /// Only what is new since this branch or commit blocks
    #[arg(long, value_name = "REF")]
    pub base: Option<String>,
    /// Only what this running site does not show too blocks
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// What was promised [default: PLAN.md]
    #[arg(long, value_name = "FILE")]
    pub plan: Option<PathBuf>,
    /// Any of review, security, links, accessibility, conformance, browser [default: all]
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    pub layers: Option<Vec<Layer>>,
    /// Repair on a side branch; needs git
    #[arg(long, conflicts_with = "shard")]
    pub fix: bool,
    /// anthropic/NAME or openai/NAME; the key comes from THIRDBUTTON_API_KEY
    #[arg(long, value_name = "VENDOR/NAME")]
    pub model: Option<String>,
    /// A compatible server's address, including /v1
    #[arg(long, value_name = "URL")]
    pub model_url: Option<String>,
    /// Contact the site's own origins only
    #[arg(long)]
    pub offline: bool,
    /// Time for verifying, the build aside [default: 360]
    #[arg(long, value_name = "SECONDS")]
    pub budget: Option<u64>,
    /// Render only this share of the pages, as in 2/4; `merge` joins the records
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Report the verdict but exit with 0
    #[arg(long)]
    pub report_only: bool,
    /// The config file [default: DIR/.thirdbutton.yml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Where the record and the reports go [default: a temporary folder]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

pub async fn run(args: Args) -> Result<u8> {
    Ok(check(args).await?.exit_status())
}

pub async fn check(args: Args) -> Result<Record> {
    let settings = args.settings()?;
    let out = args.out.as_deref().map(|out| report::prepare_folder(out, &args.dir)).transpose()?;
    let tree = Arc::new(open_project(&args.dir).await?);
    let base = args.base(&tree).await?;
    let repository = if args.fix { Some(repository_to_fix(&tree).await?) } else { None };
    let out = out.map_or_else(report::temporary_folder, Ok)?;

    let pipeline = Pipeline::new(tree, settings, base, &out, console::progress()).await?;
    let site = async || pipeline.open_site(pipeline.settings()).await;
    let mut record = pipeline.verify(site()).await?;
    pipeline.compare(async { None }, site, &mut record).await;
    if let Some(repository) = repository {
        // Should repair be cut short, the head's record is already safe.
        report::write(&record, &out)?;
        pipeline.repair_locally(&repository, &mut record).await;
    }
    drop(pipeline);
    let written = report::write(&record, &out);
    match &written {
        Ok(record) => console::report(record, &out),
        Err(_) => console::say(&report::terminal::render(&report::redacted(&record)?)),
    }
    written
}

pub async fn open_project(folder: &Path) -> Result<Tree, UsageError> {
    Tree::open(folder).await.map_err(|error| {
        UsageError(format!("Cannot open the project {}: {error}. Give its folder.", folder.display()))
    })
}

impl Args {
    fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::load(&self.dir, self.config.as_deref())?;
        let absolute = |path: &Option<PathBuf>| path.as_deref().map(std::path::absolute).transpose();
        if self.url.is_some() || self.site.is_some() {
            (settings.url, settings.site) = (self.url.clone(), absolute(&self.site)?);
        }
        if let Some(plan) = self.plan.as_ref().filter(|plan| !plan.is_file()) {
            return Err(UsageError(format!(
                "--plan names {}, which is no file. Check its path.",
                plan.display()
            ))
            .into());
        }
        settings.plan = absolute(&self.plan)?.or(settings.plan);
        settings.layers = self.layers.clone().unwrap_or(settings.layers);
        settings.model = self.model.clone().or(settings.model);
        settings.model_url = self.model_url.clone().or(settings.model_url);
        settings.offline |= self.offline;
        settings.report_only |= self.report_only;
        settings.budget = self.budget.unwrap_or(settings.budget);
        settings.given.shard = self.shard;
        settings.given.api_key = api_key();
        settings.read_prompts(|path| std::fs::read(self.dir.join(path)).ok())?;
        settings.validate()?;
        Ok(settings)
    }

    async fn base(&self, tree: &Tree) -> Result<Base, UsageError> {
        self.base_url.iter().try_for_each(|url| web_address("--base-url", url).map(drop))?;
        let commit = match &self.base {
            Some(name) => Some(merge_base(tree, name).await?),
            None => None,
        };
        Ok(Base { commit, url: self.base_url.clone(), ..Base::default() })
    }
}

pub fn api_key() -> Option<Secret> {
    let key = std::env::var("THIRDBUTTON_API_KEY").ok()?;
    Some(key.trim()).filter(|key| !key.is_empty()).map(Secret::new)
}

async fn merge_base(tree: &Tree, name: &str) -> Result<String, UsageError> {
    let git = tree.git().ok_or_else(|| {
        UsageError("--base needs a git repository. Use --base-url to compare with a running site.".to_owned())
    })?;
    let commit = git.resolve(name).await.ok_or_else(|| {
        UsageError(format!("--base names `{name}`, which is no branch or commit here. Fetch it first."))
    })?;
    // A shallow clone may hold both commits but not where they part.
    Ok(git.merge_base(&commit, "HEAD").await.unwrap_or(commit))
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
