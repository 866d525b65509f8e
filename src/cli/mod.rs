//! Arguments and commands.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;

use crate::config::Settings;
use crate::record::Layer;
use crate::repo::{Change, Tree};
use crate::site::Site;
use crate::verify::{Scope, verify};

#[derive(Parser)]
enum Command {
    Check(Check),
}

#[derive(clap::Args)]
struct Check {
    #[arg(default_value = ".")]
    dir: PathBuf,
    #[arg(long)]
    url: Option<String>,
    #[arg(long)]
    site: Option<PathBuf>,
    #[arg(long)]
    base: Option<String>,
    #[arg(long)]
    plan: Option<PathBuf>,
    #[arg(long, value_delimiter = ',')]
    layers: Option<Vec<Layer>>,
    #[arg(long)]
    model: Option<String>,
    #[arg(long)]
    model_url: Option<String>,
    #[arg(long)]
    offline: bool,
    #[arg(long)]
    budget: Option<u64>,
    #[arg(long)]
    out: PathBuf,
}

#[tokio::main]
pub async fn main() -> ExitCode {
    let Command::Check(args) = Command::parse();
    ExitCode::from(check(args).await.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        2
    }))
}

async fn check(args: Check) -> anyhow::Result<u8> {
    let tree = Arc::new(Tree::open(&args.dir).await?);
    let mut settings = Settings::load(tree.root(), None)?;
    settings.url = args.url.or(settings.url);
    settings.site = args.site.map(std::path::absolute).transpose()?.or(settings.site);
    settings.plan = args.plan.map(std::path::absolute).transpose()?.or(settings.plan);
    settings.layers = args.layers.unwrap_or(settings.layers);
    settings.model = args.model.or(settings.model);
    settings.model_url = args.model_url.or(settings.model_url);
    settings.offline |= args.offline;
    settings.budget = args.budget.unwrap_or(settings.budget);
    settings.given.api_key = std::env::var("THIRDBUTTON_API_KEY").ok().map(crate::config::Secret::new);
    settings.validate()?;
    std::fs::create_dir_all(&args.out)?;
    let change = match &args.base {
        Some(base) => Some(Arc::new(Change::since(&tree, base).await?)),
        None => None,
    };
    let model = crate::model::Model::from_settings(&settings, &args.out)?;
    let scope = Scope {
        settings: Arc::new(settings),
        change,
        model,
        out: Some(args.out.clone()),
        ..Scope::default()
    };
    let mut record = verify(&tree, Site::open(&tree, &scope.settings, &scope.progress), &scope).await?.record;
    record.model = scope.model.map(|model| model.usage());
    std::fs::write(args.out.join("record.json"), serde_json::to_vec_pretty(&record)?)?;
    Ok(record.verdict.exit_status())
}
