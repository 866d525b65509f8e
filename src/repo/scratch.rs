use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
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
        let copy = Self::empty(original).await?;
        if lacks_files(original, commit).await {
            // A partial clone fetches what a diff needs, all at once.
            let nothing = original.text(["hash-object", "-t", "tree", "/dev/null"]).await?;
            let _ = original
                .text(["diff", "--shortstat", "--no-ext-diff", "--no-textconv", &nothing, commit, "--", ":/"])
                .await;
        }
        copy.fill(original, commit).await?;
        Ok(copy)
    }

    /// With no object at all, for an original that has only some of each commit's.
    pub async fn unrelated(original: &Git) -> Result<Self> {
        let folder = crate::process::temporary("copy-")?;
        Git::at(folder.path()).text(["init", "--quiet", "--template="]).await?;
        Ok(Self { folder, prefix: original.prefix().to_owned() })
    }

    /// With no commit yet, so that one which the original lacks can be fetched first.
    pub async fn empty(original: &Git) -> Result<Self> {
        let copy = Self::unrelated(original).await?;
        let common =
            PathBuf::from(original.text(["rev-parse", "--path-format=absolute", "--git-common-dir"]).await?);
        let own = copy.root().join(".git");
        std::fs::write(
            own.join("objects/info/alternates"),
            format!("{}\n", common.join("objects").display()),
        )?;
        if common.join("shallow").exists() {
            std::fs::copy(common.join("shallow"), own.join("shallow"))?;
        }
        Ok(copy)
    }

    pub async fn fill(&self, original: &Git, commit: &str) -> Result<()> {
        let copy = Git::at(self.root());
        // git would leave them out, and still succeed.
        if lacks_files(&copy, commit).await {
            bail!("this partial clone lacks files of {}; clone without `--filter`", super::short(commit));
        }
        let no_lfs =
            ["-c", "filter.lfs.smudge=", "-c", "filter.lfs.process=", "-c", "filter.lfs.required=false"];
        copy.text(no_lfs.into_iter().chain(["checkout", "--quiet", "--detach", commit]))
            .await
            .with_context(|| format!("could not check out {commit}"))?;
        self.add_what_git_keeps_elsewhere(&copy, &original.root()).await
    }

    /// A commit holds only pointers to submodules and Git LFS files. Their content is taken as the
    /// original has it, and git is told not to see it as a change.
    async fn add_what_git_keeps_elsewhere(&self, copy: &Git, original: &Path) -> Result<()> {
        let (original, root) = (original.canonicalize()?, self.root());
        let is_real = |path: &Path| path.canonicalize().is_ok_and(|real| real == path);
        for entry in copy.lines(["ls-files", "-z", "--stage"]).await? {
            let submodule = entry.strip_prefix("160000 ").and_then(|entry| entry.split_once('\t'));
            if let Some((_, path)) = submodule.filter(|(_, path)| is_real(&original.join(path))) {
                copy_files(&original.join(path), &root.join(path))?;
            }
        }
        let mut stored = copy.lines(["ls-files", "-z", ":(attr:filter=lfs)"]).await?;
        stored.retain(|path| is_real(&original.join(path)) && !root.join(path).is_symlink());
        if !stored.is_empty() {
            stored
                .iter()
                .try_for_each(|path| std::fs::copy(original.join(path), root.join(path)).map(drop))?;
            Git::run(
                copy.command(["update-index", "--assume-unchanged", "-z", "--stdin"])
                    .input(stored.join("\0")),
            )
            .await?;
        }
        Ok(())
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

async fn lacks_files(git: &Git, commit: &str) -> bool {
    let listing =
        git.text(["rev-list", "--objects", "--missing=print", "--quiet", "--no-walk", commit, "--"]).await;
    listing.is_ok_and(|missing| missing.contains('?'))
}

fn copy_files(from: &Path, to: &Path) -> Result<()> {
    let mut walker = ignore::WalkBuilder::new(from);
    walker
        .standard_filters(false)
        .filter_entry(|entry| entry.file_name() != ".git" && entry.file_name() != "node_modules");
    for entry in walker.build() {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from)?);
        match entry.file_type() {
            Some(kind) if kind.is_dir() => std::fs::create_dir_all(target)?,
            Some(kind) if kind.is_file() => drop(std::fs::copy(entry.path(), target)?),
            _ => {}
        }
    }
    Ok(())
}
