//! The side branch, in a scratch repository. Only proven patches are ever written here.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::patch::Patch;
use crate::repo::side_branch::{AUTHOR_EMAIL, AUTHOR_NAME};
use crate::repo::{Git, Scratch, Tree};

pub struct Branch {
    pub copy: Scratch,
    /// The files at the tip.
    pub tree: Arc<Tree>,
    git: Git,
    head: String,
    tip: String,
}

impl Branch {
    pub async fn start(project: &Tree, commit: Option<&str>) -> Result<Self> {
        let original = project.git().context("the project is not in a git repository")?;
        let head = original.resolve(commit.unwrap_or("HEAD")).await.context("the commit is gone")?;
        let copy = Scratch::checkout(original, &head).await?;
        let tree = Arc::new(Tree::open(&copy.project()).await.context("the project is not in the commit")?);
        let git = tree.git().context("the commit holds none of the project's files")?.clone();
        Ok(Self { copy, tree, git, tip: head.clone(), head })
    }

    /// The last fix, if there is one.
    pub fn tip(&self) -> Option<&str> {
        (self.tip != self.head).then_some(&self.tip)
    }

    /// A copy of the tip with the patch applied, to try things on.
    pub async fn copy_with(&self, patch: &Patch) -> Result<Scratch> {
        let copy = Scratch::checkout(&self.git, &self.tip).await?;
        patch.write(&copy.project())?;
        Ok(copy)
    }

    /// The first path of the patch that git would leave out of a commit.
    pub async fn ignored_path(&self, patch: &Patch) -> Option<String> {
        let new: Vec<_> = patch.files().filter(|(_, file)| file.is_new).map(|(path, _)| path).collect();
        if new.is_empty() {
            return None;
        }
        let ignored = self.git.text(["check-ignore", "--"].into_iter().chain(new)).await.ok()?;
        ignored.lines().next().map(str::to_owned)
    }

    /// Makes one commit of each step, or none at all. A step's patch holds what earlier ones did to its files.
    pub async fn commit(&mut self, steps: &[(Patch, String)]) -> Result<Vec<String>> {
        match self.write(steps).await {
            Ok((commits, tree)) => {
                self.tip = commits.last().unwrap_or(&self.tip).clone();
                self.tree = Arc::new(tree);
                Ok(commits)
            }
            Err(error) => {
                self.git.text(["reset", "--quiet", "--hard", &self.tip]).await?;
                self.git.text(["clean", "--quiet", "--force", "-d"]).await?;
                Err(error)
            }
        }
    }

    async fn write(&self, steps: &[(Patch, String)]) -> Result<(Vec<String>, Tree)> {
        let mut commits = Vec::new();
        for (patch, message) in steps {
            patch.write(self.tree.root())?;
            let paths: String = patch.files().flat_map(|(path, _)| [path, "\0"]).collect();
            let add = ["--literal-pathspecs", "add", "--pathspec-from-file=-", "--pathspec-file-nul"];
            Git::run(self.git.command(add).input(paths)).await?;
            let mut commit = self.git.command(["commit", "--quiet", "--cleanup=whitespace", "--file=-"]);
            for role in ["AUTHOR", "COMMITTER"] {
                commit = commit.env(format!("GIT_{role}_NAME"), AUTHOR_NAME);
                commit = commit.env(format!("GIT_{role}_EMAIL"), AUTHOR_EMAIL);
            }
            Git::run(commit.input(message.as_str())).await?;
            commits.push(self.git.text(["rev-parse", "HEAD"]).await?);
        }
        Ok((commits, Tree::open(self.tree.root()).await?))
    }

    pub async fn take_all_back(&mut self) -> Result<()> {
        self.git.text(["reset", "--quiet", "--hard", &self.head]).await?;
        self.tree = Arc::new(Tree::open(self.tree.root()).await?);
        self.tip.clone_from(&self.head);
        Ok(())
    }

    /// All of the fixes, as `git apply` takes them.
    pub async fn diff(&self) -> Result<String> {
        let plain = ["--no-color", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/"];
        let diff = self.git.command(["diff-tree", "--patch"]).args(plain).args([&self.head, &self.tip]);
        Ok(String::from_utf8_lossy(&Git::run(diff).await?).into_owned())
    }
}
