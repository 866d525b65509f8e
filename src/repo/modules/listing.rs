//! The project's files as a file system for the resolver. Nothing is read from disk but its settings.

use std::collections::{HashMap, HashSet};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use oxc_resolver::{FileMetadata, FileSystem, ResolveError};

use crate::repo::Tree;

/// The project is the root.
#[derive(Default)]
pub(super) struct Listing {
    files: HashSet<String>,
    folders: HashSet<String>,
    settings: HashMap<String, String>,
    ignores_case: bool,
}

pub(super) fn is_tsconfig(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    (name.starts_with("tsconfig") || name.starts_with("jsconfig")) && name.ends_with(".json")
}

impl Listing {
    pub fn of(tree: &Tree, ignores_case: bool) -> Self {
        let mut listing = Self { ignores_case, ..Self::default() };
        for path in tree.files() {
            let key = listing.key(Path::new(path));
            listing
                .folders
                .extend(key.match_indices('/').map(|(at, _)| key[..at].to_owned()).chain([String::new()]));
            if let Some(text) = settings(tree, path) {
                listing.settings.insert(key.clone(), text);
            }
            listing.files.insert(key);
        }
        listing
    }

    fn key(&self, path: &Path) -> String {
        let path = path.to_string_lossy();
        let path = path.trim_matches('/');
        if self.ignores_case { path.to_lowercase() } else { path.to_owned() }
    }
}

/// A manifest that does not parse would stop every import below it from resolving.
fn settings(tree: &Tree, path: &str) -> Option<String> {
    let is_manifest = path.ends_with("package.json");
    let text = tree.read(Some(path).filter(|path| is_manifest || is_tsconfig(path))?).ok()?.text().to_owned();
    let is_broken = is_manifest && serde_json::from_str::<serde_json::Value>(&text).is_err();
    Some(if is_broken { "{}".to_owned() } else { text })
}

impl FileSystem for Listing {
    fn new() -> Self {
        Self::default()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        self.settings.get(&self.key(path)).cloned().ok_or(ErrorKind::NotFound.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        let key = self.key(path);
        let (is_file, is_folder) = (self.files.contains(&key), self.folders.contains(&key));
        (is_file || is_folder)
            .then(|| FileMetadata::new(is_file, is_folder, false))
            .ok_or(ErrorKind::NotFound.into())
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.metadata(path)
    }

    fn read_link(&self, _: &Path) -> Result<PathBuf, ResolveError> {
        Err(io::Error::from(ErrorKind::InvalidInput).into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.to_owned())
    }
}
