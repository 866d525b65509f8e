use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::modules::Modules;
use super::{Git, Source};
use crate::text;

/// Files above this size are not read as source.
const SIZE_LIMIT: u64 = 8 << 20;
/// Larger files are read again when they are needed, so that memory stays small.
const CACHE_LIMIT: usize = 32 << 20;

/// Why a file's text cannot be had.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("not a file of the project")]
    Missing,
    #[error("binary")]
    Binary,
    #[error("larger than 8 MiB")]
    TooLarge,
    #[error("{0}")]
    Io(String),
}

/// The project's files as they stand: what git tracks or would track, and nothing outside the root.
#[derive(Debug)]
pub struct Tree {
    root: PathBuf,
    /// Relative, with forward slashes, sorted.
    files: Vec<String>,
    git: Option<Git>,
    cache: Mutex<(usize, HashMap<String, Arc<Source>>)>,
    /// As letter case counts, and as it does not.
    pub(super) modules: [OnceLock<Modules>; 2],
}

impl Tree {
    pub async fn open(root: &Path) -> io::Result<Self> {
        let root = root.canonicalize()?;
        root.read_dir()?;
        let git = Git::open(&root).await;
        let listed = match &git {
            Some(git) => {
                git.lines(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).await.ok()
            }
            None => None,
        };
        // A folder that its repository ignores, such as build output, is no part of that repository.
        let (files, git) = match listed {
            Some(files) if !files.is_empty() => {
                (files.iter().flat_map(|path| expand(&root, path)).collect(), git)
            }
            _ => (walk(&root, &root), None),
        };
        let mut files: Vec<String> = files.into_iter().filter(|path| belongs(&root, path)).collect();
        files.sort();
        files.dedup();
        Ok(Self { root, files, git, cache: Mutex::default(), modules: Default::default() })
    }

    /// Paths and their texts, with nothing on disk.
    #[cfg(test)]
    pub fn in_memory(files: &[(&str, &str)]) -> Self {
        let source =
            |(path, text): &(&str, &str)| (path.to_string(), Arc::new(Source::new(text.to_string())));
        let sources: HashMap<_, _> = files.iter().map(source).collect();
        let mut files: Vec<String> = sources.keys().cloned().collect();
        files.sort();
        Self {
            root: PathBuf::new(),
            files,
            git: None,
            cache: Mutex::new((0, sources)),
            modules: Default::default(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn files(&self) -> &[String] {
        &self.files
    }

    pub fn git(&self) -> Option<&Git> {
        self.git.as_ref()
    }

    pub fn contains(&self, path: &str) -> bool {
        self.file(path).is_some()
    }

    pub(super) fn file(&self, path: &str) -> Option<&str> {
        Some(&self.files[self.files.binary_search_by(|file| file.as_str().cmp(path)).ok()?])
    }

    /// The project's own name for a path on disk, if it lies below the root.
    pub fn relative(&self, path: &Path) -> Option<String> {
        Some(path.canonicalize().ok()?.strip_prefix(&self.root).ok()?.to_str()?.to_owned())
    }

    pub fn read(&self, path: &str) -> Result<Arc<Source>, Unreadable> {
        let cache = || self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(source) = cache().1.get(path) {
            return Ok(source.clone());
        }
        let bytes = self.bytes(path)?;
        if text::is_binary(&bytes) {
            return Err(Unreadable::Binary);
        }
        let source = Arc::new(Source::new(text::decode(&bytes).into_owned()));
        let (size, sources) = &mut *cache();
        if *size + bytes.len() <= CACHE_LIMIT {
            *size += bytes.len();
            sources.insert(path.to_owned(), source.clone());
        }
        Ok(source)
    }

    pub fn bytes(&self, path: &str) -> Result<Vec<u8>, Unreadable> {
        if !self.contains(path) {
            return Err(Unreadable::Missing);
        }
        let path = self.root.join(path);
        let failed = |error: io::Error| Unreadable::Io(error.to_string());
        if path.metadata().map_err(failed)?.len() > SIZE_LIMIT {
            return Err(Unreadable::TooLarge);
        }
        std::fs::read(path).map_err(failed)
    }
}

/// git lists a submodule or a nested repository as one entry.
fn expand(root: &Path, path: &str) -> Vec<String> {
    let full = root.join(path);
    if full.symlink_metadata().is_ok_and(|entry| entry.is_dir()) {
        walk(root, &full)
    } else {
        vec![path.to_owned()]
    }
}

fn walk(root: &Path, folder: &Path) -> Vec<String> {
    let mut walker = ignore::WalkBuilder::new(folder);
    walker.standard_filters(false).git_ignore(true).require_git(false);
    walker.filter_entry(|entry| entry.file_name() != ".git" && entry.file_name() != "node_modules");
    let relative = |entry: ignore::DirEntry| Some(entry.path().strip_prefix(root).ok()?.to_str()?.to_owned());
    walker.build().flatten().filter_map(relative).collect()
}

fn belongs(root: &Path, path: &str) -> bool {
    let full = root.join(path);
    let inside = || full.canonicalize().is_ok_and(|target| target.starts_with(root) && target.is_file());
    !path.split('/').any(|part| part == "node_modules")
        && full.symlink_metadata().is_ok_and(|entry| entry.is_file() || (entry.is_symlink() && inside()))
}
