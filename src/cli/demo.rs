//! `thirdbutton demo`: checks and repairs a pull request that breaks a working shop.

use std::path::PathBuf;

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};

use super::{check, console, project};
use crate::record::Verdict;
use crate::repo::Git;

static APP: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/demo/app");
/// The files that the pull request replaces.
static CHANGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/demo/change");
const TITLE: &str = "Lower postage to $4";

#[derive(clap::Args)]
pub struct DemoArgs {
    /// Where the record and the reports go [default: a temporary folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// Finding the sample's faults is the demo's success, so only a run that could not finish fails.
pub async fn run(args: DemoArgs) -> Result<u8> {
    let folder = tempfile::Builder::new().prefix("thirdbutton-demo-").tempdir()?;
    let git = Git::at(folder.path());
    let author = ["-c", "user.name=Demo", "-c", "user.email=demo@example.com"];
    git.text(["init", "--quiet", "--template=", "--initial-branch=main"])
        .await
        .context("The demo needs git")?;
    let commit = async |files: &Dir<'_>, message: &str| {
        files.extract(folder.path()).context("Cannot unpack the sample project")?;
        git.text(["add", "--all", "--force"]).await?;
        git.text(author.into_iter().chain(["commit", "--quiet", "--message", message])).await
    };
    commit(&APP, "Open the shop").await?;
    git.text(["checkout", "--quiet", "-b", "cheaper-postage"]).await?;
    commit(&CHANGE, TITLE).await?;

    let dir = folder.keep();
    let shown = dir.display().to_string();
    console::say(&format!("A tea shop works on main. This checks its pull request \"{TITLE}\", in {shown}"));
    let project = project::ProjectArgs { dir, offline: true, ..Default::default() };
    let record = check::check(check::CheckArgs {
        project,
        base: Some("main".to_owned()),
        fix: true,
        out: args.out,
        ..Default::default()
    })
    .await?;
    console::say(&format!("Sample: {shown}\n\nNow run `thirdbutton check` in a project of your own."));
    Ok(if record.is_complete() { 0 } else { Verdict::Incomplete.exit_status() })
}
