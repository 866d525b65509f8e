//! A project's copy that outlasts the run, so that the next one need not install or build again.
//!
//! A seal says what the copy was made from and what it held. A copy that differs from its seal is made anew.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::copy::INSTALLED;
use super::footprint::Footprint;
use crate::process::Actor;

const SEAL: &str = "seal.json";
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

/// It is sealed when it is dropped. A run that is killed leaves no seal.
pub(super) struct Shelf {
    pub folder: PathBuf,
    pub contents: Contents,
    keys: Keys,
    _claim: File,
}

/// Digests of all that an install, and a build, depend on.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Keys {
    pub install: String,
    pub build: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Contents {
    pub is_installed: bool,
    pub footprint: Footprint,
    pub build: Option<KeptBuild>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct KeptBuild {
    /// The files that it wrote.
    pub written: Vec<String>,
    pub notes: Vec<String>,
    files: String,
}

#[derive(Serialize, Deserialize)]
struct Seal {
    keys: Keys,
    contents: Contents,
    installed: String,
}

impl Shelf {
    /// Fails while another run has it.
    pub fn claim(cache: &Path, side: Actor, keys: Keys) -> io::Result<Self> {
        fs::DirBuilder::new().recursive(true).mode(0o711).create(cache)?;
        let folder = cache.join(side.name());
        let claim = File::create(folder.with_extension("lock"))?;
        claim.try_lock()?;
        let seal =
            fs::read(folder.join(SEAL)).ok().and_then(|json| serde_json::from_slice::<Seal>(&json).ok());
        let seal = seal
            .filter(|seal| seal.keys.install == keys.install && seal.installed == installed_digest(&folder));
        let contents = match seal {
            Some(Seal { keys: sealed, mut contents, .. }) => {
                fs::remove_file(folder.join(SEAL))?;
                contents
                    .build
                    .take_if(|build| sealed.build != keys.build || build.files != files_digest(&folder));
                contents
            }
            None => Contents::default(),
        };
        if !contents.is_installed && contents.build.is_none() {
            fs::remove_dir_all(&folder).or_else(|error| if folder.exists() { Err(error) } else { Ok(()) })?;
            fs::create_dir(&folder)?;
            remove_unused(cache);
        }
        Ok(Self { folder, contents, keys, _claim: claim })
    }

    /// Called before any server has started, since what a server writes is no part of the build.
    pub fn keep_build(&mut self, written: Vec<String>, notes: Vec<String>) {
        self.contents.build = Some(KeptBuild { written, notes, files: files_digest(&self.folder) });
    }
}

impl Drop for Shelf {
    fn drop(&mut self) {
        let (keys, contents) = (self.keys.clone(), self.contents.clone());
        let seal = Seal { keys, contents, installed: installed_digest(&self.folder) };
        // With no seal, the next run only takes longer.
        let _ = serde_json::to_vec(&seal).map(|json| fs::write(self.folder.join(SEAL), json));
    }
}

/// Of the other projects' folders.
fn remove_unused(cache: &Path) {
    let age = |path: &Path| path.metadata().ok()?.modified().ok()?.elapsed().ok();
    for project in cache.parent().and_then(|all| all.read_dir().ok()).into_iter().flatten().flatten() {
        let locks = Actor::SIDES.map(|side| project.path().join(side.name()).with_extension("lock"));
        if locks.iter().filter_map(|lock| age(lock)).min().is_some_and(|age| age > KEPT_FOR) {
            let _ = fs::remove_dir_all(project.path());
        }
    }
}

/// By size and time, since reading every package would take as long as installing it.
fn installed_digest(folder: &Path) -> String {
    digest(folder, true, |_, entry, hash| {
        hash.update([entry.size() as i64, entry.mtime(), entry.mtime_nsec()].map(i64::to_le_bytes).concat());
    })
}

fn files_digest(folder: &Path) -> String {
    digest(folder, false, |path, _, hash| {
        if File::open(path).and_then(|mut file| io::copy(&mut file, hash)).is_err() {
            hash.update(fastrand::u64(..).to_le_bytes());
        }
    })
}

/// Of the files that an install brought, or of all others.
fn digest(folder: &Path, of_installed: bool, add: impl Fn(&Path, &fs::Metadata, &mut Sha256)) -> String {
    let [project, tools, python] = ["project", "annex/tools", "annex/python"].map(|name| folder.join(name));
    let mut walker = ignore::WalkBuilder::new(&project);
    walker.standard_filters(false).sort_by_file_name(Ord::cmp);
    if of_installed {
        walker.add(tools).add(python);
    } else {
        walker.filter_entry(|entry| INSTALLED.iter().all(|name| entry.file_name() != *name));
    }
    let is_installed = |path: &Path| {
        path.strip_prefix(&project)
            .ok()
            .is_none_or(|own| own.iter().any(|part| INSTALLED.iter().any(|it| part == *it)))
    };
    let mut hash = Sha256::new();
    for path in walker.build().flatten().map(ignore::DirEntry::into_path) {
        let entry =
            path.symlink_metadata().ok().filter(|it| !it.is_dir() && is_installed(&path) == of_installed);
        let Some(entry) = entry else { continue };
        hash.update(path.as_os_str().as_encoded_bytes());
        hash.update(entry.mode().to_le_bytes());
        match entry.is_file() {
            true => add(&path, &entry, &mut hash),
            false => hash.update(path.read_link().unwrap_or_default().as_os_str().as_encoded_bytes()),
        }
    }
    format!("{:x}", hash.finalize())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claim(cache: &Path, install: &str, build: &str) -> io::Result<Shelf> {
        Shelf::claim(&cache.join("app"), Actor::Base, Keys { install: install.into(), build: build.into() })
    }

    /// Whether the install and the build are still trusted.
    fn kept_after(damage: fn(&Path), install: &str, build: &str) -> (bool, bool) {
        let cache = tempfile::tempdir().unwrap();
        let mut shelf = claim(cache.path(), "lock", "source").unwrap();
        let folder = shelf.folder.clone();
        fs::create_dir_all(folder.join("project/node_modules")).unwrap();
        fs::write(folder.join("project/node_modules/left.js"), "left").unwrap();
        fs::write(folder.join("project/app.js"), "built").unwrap();
        shelf.contents.is_installed = true;
        shelf.keep_build(Vec::new(), Vec::new());
        assert!(claim(cache.path(), "lock", "source").is_err(), "one run at a time");
        drop(shelf);
        damage(&folder);
        let again = claim(cache.path(), install, build).unwrap();
        (again.contents.is_installed, again.contents.build.is_some())
    }

    #[test]
    fn only_what_is_whole_and_current_is_kept() {
        assert_eq!(kept_after(|_| {}, "lock", "source"), (true, true));
        assert_eq!(kept_after(|_| {}, "lock", "edited"), (true, false));
        assert_eq!(kept_after(|_| {}, "upgraded", "source"), (false, false));
        let altered = |folder: &Path| fs::write(folder.join("project/app.js"), "wrong").unwrap();
        assert_eq!(kept_after(altered, "lock", "source"), (true, false));
        let emptied = |folder: &Path| fs::remove_file(folder.join("project/node_modules/left.js")).unwrap();
        assert_eq!(kept_after(emptied, "lock", "source"), (false, false));
        assert_eq!(
            kept_after(|folder| fs::write(folder.join(SEAL), "{").unwrap(), "lock", "source"),
            (false, false)
        );
    }
}
