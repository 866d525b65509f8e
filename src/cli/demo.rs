//! `thirdbutton demo`: checks and repairs a small site that is broken on purpose.

use std::path::PathBuf;

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};

use super::{check, console, project};
use crate::record::Verdict;
use crate::repo::Git;

static SAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/demo");

#[derive(clap::Args)]
pub struct DemoArgs {
    /// Where the record and the reports go [default: a temporary folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// Finding the sample's faults is the demo's success, so only a run that could not finish fails.
pub async fn run(args: DemoArgs) -> Result<u8> {
    let folder = tempfile::Builder::new().prefix("thirdbutton-demo-").tempdir()?;
    SAMPLE.extract(folder.path()).context("Cannot unpack the sample project")?;
    let git = Git::at(folder.path());
    let author = ["-c", "user.name=Demo", "-c", "user.email=demo@example.com"];
    git.text(["init", "--quiet", "--template=", "--initial-branch=main"])
        .await
        .context("The demo needs git")?;
    git.text(["add", "--all", "--force"]).await?;
    git.text(author.into_iter().chain(["commit", "--quiet", "--message=Add the site"])).await?;

    let dir = folder.keep();
    let shown = dir.display().to_string();
    console::say(&format!("This sample site looks finished, and is broken on purpose: {shown}"));
    let project = project::ProjectArgs { dir, offline: true, ..Default::default() };
    let record =
        check::check(check::CheckArgs { project, fix: true, out: args.out, ..Default::default() }).await?;
    console::say(&format!("Sample: {shown}\n\nNow run `thirdbutton check` in a project of your own."));
    Ok(if record.is_complete() { 0 } else { Verdict::Incomplete.exit_status() })
}
