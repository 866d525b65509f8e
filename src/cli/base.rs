//! The commit that `check` compares with.

use crate::config::UsageError;
use crate::repo::{Git, Tree};

pub async fn named(tree: &Tree, name: &str) -> Result<String, UsageError> {
    let git = tree.git().ok_or_else(|| {
        UsageError("--base needs a git repository. Use --base-url to compare with a running site.".to_owned())
    })?;
    parting_from(git, name).await.ok_or_else(|| {
        UsageError(format!("--base names `{name}`, which is no branch or commit here. Fetch it first."))
    })
}

/// For `--changed`: the last commit while there are edits, and otherwise where the branch left the default one.
pub async fn of_current_work(tree: &Tree) -> Result<String, UsageError> {
    let no_commit = || {
        UsageError("--changed needs a git repository with a commit. Run `git init` and commit.".to_owned())
    };
    let git = tree.git().ok_or_else(no_commit)?;
    let head = git.resolve("HEAD").await.ok_or_else(no_commit)?;
    let untracked = git.lines(["ls-files", "-z", "--others", "--exclude-standard"]).await.unwrap_or_default();
    let edited =
        git.lines(["diff", "-z", "--name-only", "--relative", "HEAD", "--"]).await.unwrap_or_default();
    if !edited.is_empty() || untracked.iter().any(|path| tree.contains(path)) {
        return Ok(head);
    }
    let configured = git.text(["config", "init.defaultBranch"]).await.unwrap_or_default();
    for name in ["origin/HEAD", "main", "master", "origin/main", "origin/master", &configured] {
        if let Some(commit) = parting_from(git, name).await {
            return Ok(commit);
        }
    }
    Err(UsageError(
        "--changed finds no edit and no default branch to compare with. Name one in --base.".to_owned(),
    ))
}

async fn parting_from(git: &Git, name: &str) -> Option<String> {
    let commit = git.resolve(name).await?;
    // A shallow clone may hold both commits but not where they part.
    Some(git.merge_base(&commit, "HEAD").await.unwrap_or(commit))
}
