//! The head commit in a copy of our own, with as much history as comparing it takes.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::event::{Revision, WorkflowEvent};
use super::inputs::Inputs;
use super::remote::Remote;
use super::runner::Runner;
use crate::config::{FILE_NAMES, UsageError};
use crate::process::isolation;
use crate::repo::{Git, Scratch, Tree, short};

/// How deep a shallow checkout is made, in turn, until the histories meet.
const DEPTHS: [u32; 3] = [50, 1000, i32::MAX as u32];
/// Files that show a folder to be a project.
const PROJECT_FILES: [&str; 5] =
    ["package.json", "index.html", "pyproject.toml", "composer.json", FILE_NAMES[0]];

pub struct Checkout {
    pub tree: Arc<Tree>,
    /// Absent where the workspace is no git repository, and its files are checked as they stand.
    pub history: Option<History>,
    /// The folders in the workspace from which the workflow's paths may start: the project's, then its own.
    starts: [PathBuf; 2],
    /// The repository's root in the workspace.
    root: PathBuf,
    pub notes: Vec<String>,
}

pub struct History {
    /// At the root of our copy.
    pub git: Git,
    pub remote: Remote,
    pub base_tip: Option<String>,
    /// Where the change parts from the base.
    pub merge_base: Option<String>,
    copy: Scratch,
    /// Whether it began with none of the checkout's history.
    is_partial: bool,
}

impl Checkout {
    pub async fn open(runner: &Runner, inputs: &Inputs, event: &WorkflowEvent) -> Result<Self> {
        let given = runner.path("working-directory", &inputs.working_directory)?;
        let refuse = || {
            let remedy = "Run actions/checkout first, and check `working-directory`";
            UsageError(format!("There is no project in {}. {remedy}.", given.display()))
        };
        let folder = given.canonicalize().map_err(|_| refuse())?;
        let starts = [folder.clone(), runner.workspace.clone()];
        let Some(workspace) = Git::open(&folder).await else {
            let tree =
                Tree::open(&folder).await.ok().filter(|tree| !tree.files().is_empty()).ok_or_else(refuse)?;
            let note =
                "The workspace is no git repository, so its files were checked as they stand, with no base.";
            let (root, notes) = (runner.workspace.clone(), vec![note.to_owned()]);
            return Ok(Self { tree: Arc::new(tree), history: None, starts, root, notes });
        };
        shield_credentials(&workspace).await;

        // A sparse or filtered checkout has commits without their files, so all is then fetched anew.
        let promises =
            ["config", "--local", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"];
        let is_partial = workspace.text(promises).await.is_ok();
        let copy = if is_partial {
            Scratch::unrelated(&workspace).await?
        } else {
            Scratch::empty(&workspace).await?
        };
        let remote = Remote::of(&workspace, runner, inputs.token.as_ref()).await;
        let mut history =
            History { git: Git::at(copy.root()), remote, base_tip: None, merge_base: None, copy, is_partial };
        let head = &event.head.commit;
        let fetched = history.obtain(&event.head).await.and_then(|found| match found == *head {
            true => Ok(()),
            false => Err(anyhow!("the branch no longer holds it")),
        });
        let remedy = "Give the job `contents: read`, or check it out with `ref:`";
        fetched.map_err(|error| anyhow!("Cannot fetch the commit {}: {error:#}. {remedy}.", short(head)))?;
        let mut notes = Vec::new();
        if let Some(base) = &event.base
            && let Err(error) = history.find_base(&event.head, base, &workspace).await
        {
            notes.push(format!(
                "Old faults count as new, because the base could not be fetched: {error:#}. \
                 Check out with `fetch-depth: 0`, or give a running copy of the base as `base-url`."
            ));
        }
        history.copy.fill(&workspace, head).await?;
        let project = history.copy.project().canonicalize().ok();
        let inside = history.copy.root().canonicalize()?;
        let project = project.filter(|project| project.starts_with(&inside)).ok_or_else(refuse)?;
        let tree = Arc::new(Tree::open(&project).await?);
        Ok(Self { tree, history: Some(history), starts, root: workspace.root(), notes })
    }

    /// The project's folder in the repository: empty, or ending in a slash.
    pub fn folder(&self) -> String {
        let folder = self.starts[0].strip_prefix(&self.root).unwrap_or(Path::new(""));
        folder.iter().map(|part| format!("{}/", part.display())).collect()
    }

    pub fn merge_base(&self) -> Option<String> {
        self.history.as_ref()?.merge_base.clone()
    }

    /// Whether another project lives outside this one's folder.
    pub async fn has_neighbours(&self) -> bool {
        let (Some(history), folder) = (&self.history, self.folder()) else { return false };
        let files = history.git.lines(["ls-files", "-z"]).await.unwrap_or_default();
        let marks_project =
            |path: &String| PROJECT_FILES.contains(&path.rsplit('/').next().unwrap_or_default());
        files.iter().any(|path| !path.starts_with(&folder) && marks_project(path))
    }

    /// What a path from the workflow or the config may mean, from the repository's root.
    pub fn meanings(&self, given: &Path) -> Vec<String> {
        let in_repository = |start: &PathBuf| {
            Some(tidy(&start.join(given)).strip_prefix(&self.root).ok()?.to_str()?.to_owned())
        };
        let mut meanings: Vec<_> = self.starts.iter().filter_map(in_repository).collect();
        meanings.dedup();
        meanings
    }

    /// A path of the head commit, unless a link leads out of it.
    pub fn in_head(&self, path: &str) -> Option<PathBuf> {
        let root = self.history.as_ref().map_or(self.root.as_path(), |history| history.git.folder());
        within(root, &root.join(path))
    }

    /// A path as earlier steps left it.
    pub fn in_workspace(&self, given: &Path) -> Option<PathBuf> {
        if given.is_absolute() && !given.starts_with(&self.starts[1]) {
            return given.canonicalize().ok();
        }
        self.starts.iter().find_map(|start| within(&self.starts[1], &start.join(given)))
    }

    /// The head's own file or folder if it is `usable`, or else the one that an earlier step made.
    pub fn locate(&self, name: &str, given: &Path, usable: fn(&Path) -> bool) -> Result<PathBuf, UsageError> {
        let own = self.meanings(given).iter().find_map(|path| self.in_head(path));
        own.clone().filter(|path| usable(path)).or_else(|| self.in_workspace(given)).or(own).ok_or_else(
            || {
                UsageError(format!(
                    "`{name}` is {}, which is not in the workspace. Check its path.",
                    given.display()
                ))
            },
        )
    }
}

impl History {
    pub async fn depth(&self, depth: u32) -> Option<u32> {
        let answer = self.git.text(["rev-parse", "--is-shallow-repository"]).await;
        answer.is_ok_and(|answer| answer == "true").then_some(depth)
    }

    async fn obtain(&self, revision: &Revision) -> Result<String> {
        let wanted = Some(revision.commit.as_str()).filter(|commit| !commit.is_empty());
        if let Some(commit) = wanted
            && self.git.resolve(commit).await.is_some()
        {
            return Ok(commit.to_owned());
        }
        let found = self
            .fetch(revision, self.depth(DEPTHS[0]).await.or(self.is_partial.then_some(DEPTHS[0])))
            .await?;
        Ok(self.git.resolve(wanted.unwrap_or(&found)).await.unwrap_or(found))
    }

    /// By id, which a server may refuse, and then by ref.
    async fn fetch(&self, revision: &Revision, depth: Option<u32>) -> Result<String> {
        let mut result = Err(anyhow!("the event does not name it"));
        for name in [&revision.commit].into_iter().chain(&revision.reference).filter(|name| !name.is_empty())
        {
            if result.is_err() {
                result = self.remote.fetch(&self.git, name, depth).await;
            }
        }
        result
    }

    async fn find_base(&mut self, head: &Revision, base: &Revision, workspace: &Git) -> Result<()> {
        let tip = match (self.obtain(base).await, base.reference.as_deref()) {
            (Err(error), Some(reference)) => {
                let tracking = reference.replacen("refs/heads/", "refs/remotes/origin/", 1);
                workspace.resolve(&tracking).await.ok_or(error)?
            }
            (result, _) => result?,
        };
        self.base_tip = Some(tip.clone());
        let base = Revision { commit: tip.clone(), ..base.clone() };
        let mut parting = self.git.merge_base(&tip, &head.commit).await;
        for depth in DEPTHS {
            if parting.is_some() || self.depth(depth).await.is_none() {
                break;
            }
            self.fetch(head, Some(depth)).await?;
            self.fetch(&base, Some(depth)).await?;
            parting = self.git.merge_base(&tip, &head.commit).await;
        }
        // A head that the base already holds changes nothing, and must not vouch for itself.
        self.merge_base =
            Some(parting.context("it shares no history with this commit")?).filter(|id| *id != head.commit);
        Ok(())
    }
}

/// actions/checkout keeps its token in the repository's config, or in a file that the config includes.
async fn shield_credentials(workspace: &Git) {
    isolation::shield(&workspace.root());
    let included = ["config", "--local", "-z", "--get-regexp", r"^include(if\..*)?\.path$"];
    for entry in workspace.lines(included).await.unwrap_or_default() {
        entry.split_once('\n').into_iter().for_each(|(_, path)| isolation::shield(Path::new(path)));
    }
}

fn within(root: &Path, path: &Path) -> Option<PathBuf> {
    let root = root.canonicalize().ok()?;
    let real = path.canonicalize().ok()?;
    real.strip_prefix(root).is_ok_and(|inside| !inside.iter().any(|part| part == ".git")).then_some(real)
}

/// Resolves `..` by the words alone.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(tidy.pop()),
            part => tidy.push(part),
        }
    }
    tidy
}
