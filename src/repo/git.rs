use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

use crate::process::{Deadline, Launch};

const TIME_LIMIT: Duration = Duration::from_secs(300);

/// Keeps a repository's own settings from running programs, and its owner from mattering.
const OVERRIDES: &[&str] = &[
    "safe.directory=*",
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.quotePath=false",
    "commit.gpgSign=false",
    "diff.ignoreSubmodules=dirty",
    "log.showSignature=false",
    "gc.auto=0",
    "maintenance.auto=false",
];

/// The git command, run in the project's folder. That may lie below the repository's root.
#[derive(Debug, Clone)]
pub struct Git {
    folder: PathBuf,
    /// The folder's path in the repository: empty, or ending in a slash.
    prefix: String,
    /// Settings that switch off the filter programs which the repository's own config names.
    without_filters: Vec<String>,
}

impl Git {
    /// `None` outside a work tree, or where git is not installed.
    pub async fn open(folder: &Path) -> Option<Self> {
        let git = Self::at(folder);
        let answer = git.text(["rev-parse", "--is-inside-work-tree", "--show-prefix"]).await.ok()?;
        let prefix = answer.strip_prefix("true")?.trim_start_matches('\n').to_owned();
        let listing = ["config", "--local", "--includes", "-z", "--name-only", "--get-regexp", r"^filter\."];
        let switch_off =
            |key: String| format!("{key}={}", if key.ends_with(".required") { "false" } else { "" });
        let without_filters =
            git.lines(listing).await.unwrap_or_default().into_iter().map(switch_off).collect();
        Some(Self { prefix, without_filters, ..git })
    }

    /// For a folder that is, or is about to become, a repository's root.
    pub fn at(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), prefix: String::new(), without_filters: Vec::new() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The top of the work tree.
    pub fn root(&self) -> PathBuf {
        self.folder.ancestors().nth(self.prefix.matches('/').count()).unwrap_or(&self.folder).to_owned()
    }

    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    pub fn command(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Launch {
        let launch = Launch::new("git").trusted().folder(&self.folder);
        let launch = launch.env("GIT_TERMINAL_PROMPT", "0").env("GIT_OPTIONAL_LOCKS", "0");
        let settings = OVERRIDES.iter().copied().chain(self.without_filters.iter().map(String::as_str));
        launch.args(settings.flat_map(|setting| ["-c", setting])).args(args)
    }

    pub async fn run(command: Launch) -> Result<Vec<u8>> {
        // Our own bookkeeping is let finish after a signal, so that what was proven is not lost.
        let output = command.spawn()?.finish(Deadline::despite_signals(TIME_LIMIT)).await;
        if output.timed_out {
            bail!("git did not finish in time");
        }
        if !output.success() {
            bail!("git failed: {}", crate::text::one_line(&String::from_utf8_lossy(&output.stderr)));
        }
        Ok(output.stdout)
    }

    /// The output without its last line end.
    pub async fn text(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<String> {
        let output = Self::run(self.command(args)).await?;
        Ok(String::from_utf8_lossy(&output).trim_end_matches('\n').to_owned())
    }

    /// The entries of output that was asked for with `-z`.
    pub async fn lines(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<String>> {
        Ok(self.text(args).await?.split_terminator('\0').map(str::to_owned).collect())
    }

    /// The commit that a name stands for.
    pub async fn resolve(&self, name: &str) -> Option<String> {
        self.text(["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")])
            .await
            .ok()
    }

    /// The last commit that both histories share.
    pub async fn merge_base(&self, one: &str, other: &str) -> Option<String> {
        self.text(["merge-base", "--end-of-options", one, other]).await.ok()
    }

    /// Whether tracked files differ from the last commit.
    pub async fn has_uncommitted_changes(&self) -> Result<bool> {
        Ok(!self.text(["status", "--porcelain", "--untracked-files=no"]).await?.is_empty())
    }

    /// A file of the project as it was at a commit.
    pub async fn show(&self, commit: &str, path: &str) -> Option<Vec<u8>> {
        Self::run(self.command(["cat-file", "blob", &format!("{commit}:./{path}")])).await.ok()
    }
}

/// A commit's id as people quote it.
pub fn short(commit: &str) -> &str {
    commit.get(..7).unwrap_or(commit)
}
