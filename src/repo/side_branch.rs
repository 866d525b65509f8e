//! The branches that hold our fixes.

use anyhow::Result;

use super::{Git, Scratch};

pub const PREFIX: &str = "thirdbutton/";
/// The author and committer of every fix. A side branch whose tip has another is never replaced.
pub const AUTHOR_NAME: &str = "thirdbutton";
pub const AUTHOR_EMAIL: &str = "thirdbutton@noreply.invalid";
pub const NOT_REPAIRED: &str = "This is one of thirdbutton's own branches, so it is not repaired again.";

/// A branch name for fixes to the current commit that is not taken. `None` on one of our own branches.
pub async fn free_name(repository: &Git) -> Option<String> {
    let current = repository.text(["branch", "--show-current"]).await.unwrap_or_default();
    if current.starts_with(PREFIX) {
        return None;
    }
    let head = repository.resolve("HEAD").await.unwrap_or_default();
    let stem = format!("{PREFIX}fix-{}", super::short(&head));
    let pattern = format!("refs/heads/{stem}*");
    let taken =
        repository.text(["for-each-ref", "--format=%(refname:lstrip=2)", &pattern]).await.unwrap_or_default();
    let numbered = (2..).map(|number| format!("{stem}-{number}"));
    std::iter::once(stem.clone()).chain(numbered).find(|name| !taken.lines().any(|other| other == name))
}

/// Adds a branch at `commit` of the copy. Nothing else in the repository is written.
pub async fn take(repository: &Git, copy: &Scratch, commit: &str, branch: &str) -> Result<()> {
    let fetch = ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
    let command =
        repository.command(["-c", "protocol.file.allow=always", "-c", "protocol.version=2"]).args(fetch);
    Git::run(command.args([copy.root()]).args([format!("{commit}:refs/heads/{branch}")])).await.map(drop)
}
