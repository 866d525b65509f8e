//! The one folder that holds a run's temporary files. It is locked while the run lives, so a later run can tell what a
//! killed one left behind.

use std::fs::File;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::TempDir;

use super::{lock, strays};

const PREFIX: &str = "thirdbutton-run-";

static OWN: Mutex<Option<(PathBuf, File)>> = Mutex::new(None);

/// It is made on first use.
pub(super) fn path() -> io::Result<PathBuf> {
    let mut own = lock(&OWN);
    if let Some((path, _)) = &*own {
        return Ok(path.clone());
    }
    // It gets its name only once it is locked, or another run could take it for abandoned.
    let unnamed = tempfile::Builder::new().prefix("thirdbutton-").tempdir()?;
    let claim = File::open(unnamed.path())?;
    claim.lock()?;
    let name = format!("{PREFIX}{:08x}", fastrand::u32(..));
    let path = unnamed.path().canonicalize()?.with_file_name(name);
    std::fs::rename(unnamed.path(), &path)?;
    Ok(own.insert((path, claim)).0.clone())
}

/// A new folder in it.
pub fn temporary(prefix: &str) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix(prefix).tempdir_in(path()?)
}

pub(super) fn remove() {
    if let Some((path, _claim)) = lock(&OWN).take() {
        clear(&path);
    }
}

/// Removes the folders of this user's runs that were killed, and ends what those runs had started.
pub(super) fn remove_abandoned() {
    let entries = tempfile::env::temp_dir().canonicalize().and_then(|temp| temp.read_dir());
    for entry in entries.into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry
                .metadata()
                .is_ok_and(|it| it.is_dir() && it.uid() == rustix::process::geteuid().as_raw());
        if is_ours && File::open(entry.path()).is_ok_and(|claim| claim.try_lock().is_ok()) {
            clear(&entry.path());
        }
    }
}

fn clear(folder: &Path) {
    strays::end_marked(&format!("{}/", folder.display()));
    let _ = std::fs::remove_dir_all(folder);
}
