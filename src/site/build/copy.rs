//! The scratch copy in which a project's commands run. One side's copies with the same dependencies share one install.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::footprint::{Footprint, Untouched};
use super::shelf::{KeptBuild, Keys, Shelf};
use crate::driver::lock;
use crate::process::{self, Actor, Launch, isolation};
use crate::repo::Tree;
use crate::text;

/// The files that decide what an install brings.
pub(super) const MANIFESTS: &[&str] = &[
    "package.json",
    "package-lock.json",
    "pnpm-lock.yaml",
    "pnpm-workspace.yaml",
    "yarn.lock",
    "bun.lock",
    "bun.lockb",
    ".nvmrc",
    ".node-version",
    ".npmrc",
    ".yarnrc.yml",
];
pub(super) const INSTALLED: &[&str] = &["node_modules", ".yarn", ".pnp.cjs", ".pnp.loader.mjs"];
const MOVING_LIMIT: Duration = Duration::from_secs(300);

/// Whose a copy is, and the digest of its manifests.
type InstallKey = (Actor, String);

/// Copies that are done with. `None` while nobody would remove them.
static SPARE: Mutex<Option<Vec<(InstallKey, TempDir)>>> = Mutex::new(None);

/// While it lives, a finished copy's installed dependencies are kept for the next.
pub struct SpareCopies(());

impl SpareCopies {
    pub fn keep() -> Self {
        *lock(&SPARE) = Some(Vec::new());
        Self(())
    }
}

impl Drop for SpareCopies {
    fn drop(&mut self) {
        *lock(&SPARE) = None;
    }
}

pub(super) struct ProjectCopy {
    /// It stays ours, so the project cannot put a link in place of what lies directly in it.
    folder: Option<TempDir>,
    /// In place of `folder`, for a copy that is kept.
    shelf: Option<Shelf>,
    /// Holds the files.
    pub root: PathBuf,
    /// For what the project's commands keep outside its files: tools that we fetch, and saved data.
    pub annex: PathBuf,
    key: InstallKey,
    pub is_installed: bool,
}

/// Where a copy is kept for the next run, and what its install and build depend on besides its files.
pub(super) struct Keeping<'a> {
    pub cache: &'a Path,
    pub toolchain: String,
    pub recipe: String,
}

impl Keeping<'_> {
    fn claim(&self, tree: &Tree, (side, manifests): &InstallKey) -> io::Result<Shelf> {
        let mut files = Sha256::new();
        for file in tree.files() {
            let mut content = std::fs::File::open(tree.root().join(file))?;
            files.update(format!("{file}\0{}\0", content.metadata()?.len()));
            io::copy(&mut content, &mut files)?;
        }
        let install = text::digest(&[env!("CARGO_PKG_VERSION"), &self.toolchain, manifests]);
        let build = text::digest(&[&self.recipe, &format!("{:x}", files.finalize())]);
        Shelf::claim(self.cache, *side, Keys { install, build })
    }
}

impl ProjectCopy {
    /// `edited` is a file's path and the text that the copy has in its place.
    /// A spare copy keeps its path, since package managers write that into what they install.
    pub async fn of(
        tree: &Tree,
        side: Actor,
        edited: Option<(PathBuf, String)>,
        keeping: Option<Keeping<'_>>,
    ) -> io::Result<Self> {
        let key = (side, digest(tree));
        let shelf = keeping.and_then(|keeping| keeping.claim(tree, &key).ok());
        let spare = lock(&SPARE)
            .as_mut()
            .filter(|_| shelf.is_none())
            .and_then(|spare| Some(spare.swap_remove(spare.iter().position(|(other, _)| *other == key)?).1));
        let is_spare = shelf.as_ref().map_or(spare.is_some(), |shelf| shelf.contents.is_installed);
        let (place, folder) = match &shelf {
            Some(shelf) => (shelf.folder.clone(), None),
            None => {
                let folder = spare.map_or_else(|| process::temporary("build-"), Ok)?;
                (folder.path().to_owned(), Some(folder))
            }
        };
        let [root, annex, earlier] = ["project", "annex", "earlier"].map(|name| place.join(name));
        if shelf.as_ref().is_some_and(|shelf| shelf.contents.build.is_some()) {
            return Ok(Self { folder, shelf, root, annex, key, is_installed: is_spare });
        }
        let mut copy =
            Self { folder, shelf, root: root.clone(), annex: annex.clone(), key, is_installed: false };
        if is_spare {
            std::fs::rename(&root, &earlier)?;
        } else {
            std::fs::create_dir(&annex)?;
            isolation::hand_over(&annex, side)?;
        }
        std::fs::create_dir(&root)?;
        for file in tree.files() {
            let to = root.join(file);
            std::fs::create_dir_all(to.parent().unwrap_or(&root))?;
            std::fs::copy(tree.root().join(file), to)?;
        }
        edited.into_iter().try_for_each(|(file, text)| std::fs::write(root.join(file), text))?;
        link_folders(tree, &root)?;
        isolation::hand_over(&root, side)?;
        let mut footprint = copy.shelf.as_mut().map(|shelf| &mut shelf.contents.footprint);
        if let Some(stale) = footprint.take_if(|it| is_spare && !it.fits(&root)) {
            *stale = Footprint::default();
            return std::fs::remove_dir_all(earlier).map(|()| copy);
        }
        let runs_again = footprint.is_some_and(|it| it.wrote);
        copy.is_installed = is_spare && take_installed(&earlier, &root, side).await? && !runs_again;
        Ok(copy)
    }

    /// Called before an install. Nothing, for a copy that is not kept.
    pub fn mark(&self) -> Option<Untouched> {
        self.shelf.is_some().then(|| Untouched::mark(&self.root))
    }

    pub fn note_install(&mut self, before: Option<Untouched>) {
        self.is_installed = true;
        if let Some((before, shelf)) = before.zip(self.shelf.as_mut()) {
            before.add_to(&mut shelf.contents.footprint);
        }
    }

    /// The build that an earlier run made of the same files.
    pub fn kept_build(&self) -> Option<&KeptBuild> {
        self.shelf.as_ref()?.contents.build.as_ref()
    }

    pub fn keep_build(&mut self, written: &[String], notes: &[String]) {
        if let Some(shelf) = &mut self.shelf {
            shelf.keep_build(written.to_vec(), notes.to_vec());
        }
    }

    pub fn side(&self) -> Actor {
        self.key.0
    }
}

impl Drop for ProjectCopy {
    fn drop(&mut self) {
        if let Some(shelf) = &mut self.shelf {
            shelf.contents.is_installed = self.is_installed;
        }
        if let (Some(spare), true) = (lock(&SPARE).as_mut(), self.is_installed) {
            spare.extend(self.folder.take().map(|folder| (self.key.clone(), folder)));
        }
    }
}

/// The project's own user moves it, since its code has written in `earlier`. Returns whether all was moved.
async fn take_installed(earlier: &Path, root: &Path, side: Actor) -> io::Result<bool> {
    let names = Vec::from_iter(INSTALLED.iter().map(|name| format!("-name {name}"))).join(" -o ");
    let each =
        r#"for it; do rm -rf "$COPY/$it" && mkdir -p "$COPY/${it%/*}" && mv "$it" "$COPY/$it" || exit; done"#;
    let line = format!(r"find . \( {names} \) -prune -exec sh -c '{each}' sh {{}} +");
    let moved = Launch::shell(&line, side).folder(earlier).env("COPY", root).run(MOVING_LIMIT).await?;
    std::fs::remove_dir_all(earlier)?;
    Ok(moved.success())
}

fn digest(tree: &Tree) -> String {
    let decides = |file: &&String| {
        MANIFESTS.contains(&file.rsplit('/').next().unwrap_or(file)) || file.ends_with(".patch")
    };
    let content = |file: &String| String::from_utf8_lossy(&tree.bytes(file).unwrap_or_default()).into_owned();
    let parts: Vec<String> =
        tree.files().iter().filter(decides).flat_map(|file| [file.clone(), content(file)]).collect();
    text::digest(&parts.iter().map(String::as_str).collect::<Vec<_>>())
}

/// A tree lists files only, so links to its own folders are made again here.
fn link_folders(tree: &Tree, root: &Path) -> io::Result<()> {
    let mut walker = ignore::WalkBuilder::new(tree.root());
    walker
        .hidden(true)
        .parents(false)
        .require_git(false)
        .filter_entry(|entry| entry.file_name() != "node_modules");
    for link in walker.build().flatten().filter(|entry| entry.path_is_symlink() && entry.path().is_dir()) {
        if let (Some(target), Ok(name)) = (tree.relative(link.path()), link.path().strip_prefix(tree.root()))
        {
            let at = root.join(name);
            std::fs::create_dir_all(at.parent().unwrap_or(root))?;
            std::os::unix::fs::symlink(root.join(target), at)?;
        }
    }
    Ok(())
}
