use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::Git;

/// A temporary repository with one commit checked out. It borrows the original's objects and has
/// none of its config, hooks or credentials. It is removed when dropped.
#[derive(Debug)]
pub struct Scratch {
    folder: TempDir,
    prefix: String,
}

impl Scratch {
    pub async fn checkout(original: &Git, commit: &str) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("thirdbutton-copy-").tempdir()?;
        let copy = Git::at(folder.path());
        copy.text(["init", "--quiet", "--template="]).await?;
        let common =
            PathBuf::from(original.text(["rev-parse", "--path-format=absolute", "--git-common-dir"]).await?);
        let own = folder.path().join(".git");
        std::fs::write(
            own.join("objects/info/alternates"),
            format!("{}\n", common.join("objects").display()),
        )?;
        if common.join("shallow").exists() {
            std::fs::copy(common.join("shallow"), own.join("shallow"))?;
        }
        copy.text(["checkout", "--quiet", "--detach", commit])
            .await
            .with_context(|| format!("could not check out {commit}"))?;
        Ok(Self { folder, prefix: original.prefix().to_owned() })
    }

    /// The repository's root.
    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    /// The project's folder in this copy.
    pub fn project(&self) -> PathBuf {
        self.root().join(&self.prefix)
    }
}
