//! The scratch copy in which a project's commands run. Copies with the same dependencies share one install.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::TempDir;

use crate::driver::lock;
use crate::process::isolation;
use crate::repo::Tree;
use crate::text;

/// The files that decide what an install brings.
const MANIFESTS: &[&str] = &[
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
const INSTALLED: &[&str] = &["node_modules", ".yarn", ".pnp.cjs", ".pnp.loader.mjs"];

/// Copies that are done with, by the digest of their manifests. `None` while nobody would remove them.
static SPARE: Mutex<Option<Vec<(String, TempDir)>>> = Mutex::new(None);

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
    folder: Option<TempDir>,
    /// Holds the files.
    pub root: PathBuf,
    /// Holds the package manager, where we fetch one.
    pub tools: PathBuf,
    manifests: String,
    pub is_installed: bool,
}

impl ProjectCopy {
    /// A spare copy keeps its path too, since package managers write that into what they install.
    pub fn of(tree: &Tree) -> io::Result<Self> {
        let manifests = digest(tree);
        let spare = lock(&SPARE).as_mut().and_then(|spare| {
            Some(spare.swap_remove(spare.iter().position(|(key, _)| *key == manifests)?).1)
        });
        let is_installed = spare.is_some();
        let folder =
            spare.map_or_else(|| tempfile::Builder::new().prefix("thirdbutton-build-").tempdir(), Ok)?;
        let top = folder.path().canonicalize()?;
        let (root, tools) = (top.join("project"), top.join("tools"));
        clear(&root)?;
        std::fs::create_dir_all(&root)?;
        for file in tree.files() {
            let to = root.join(file);
            let is_kept = is_installed && file.split('/').any(|part| INSTALLED.contains(&part));
            if !is_kept {
                std::fs::create_dir_all(to.parent().unwrap_or(&root))?;
                std::fs::copy(tree.root().join(file), to)?;
            }
        }
        link_folders(tree, &root)?;
        isolation::hand_over(&top)?;
        Ok(Self { folder: Some(folder), root, tools, manifests, is_installed })
    }
}

impl Drop for ProjectCopy {
    fn drop(&mut self) {
        if let (Some(spare), true) = (lock(&SPARE).as_mut(), self.is_installed) {
            spare.extend(self.folder.take().map(|folder| (self.manifests.clone(), folder)));
        }
    }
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

/// Removes all but what was installed. It follows no link, since the project's code wrote here.
fn clear(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Err(_) => Ok(()),
        Ok(entry) if !entry.is_dir() => std::fs::remove_file(path),
        Ok(_) => {
            for entry in path.read_dir()? {
                let entry = entry?;
                if !INSTALLED.iter().any(|name| entry.file_name() == *name) {
                    clear(&entry.path())?;
                }
            }
            // It stays if it holds installed files.
            let _ = std::fs::remove_dir(path);
            Ok(())
        }
    }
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
