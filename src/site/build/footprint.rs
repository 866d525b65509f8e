//! What an install made of the project's own files. One that generates code from them goes stale when they change.

use std::collections::BTreeMap;
use std::fs::{self, File, FileTimes};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::copy::{INSTALLED, MANIFESTS};

/// The digest of each file's content and of each folder's names, by its path in the copy.
type Digests = BTreeMap<PathBuf, String>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Footprint {
    read: Digests,
    /// Whether it made anything outside its packages, which are all that is kept.
    pub wrote: bool,
}

/// A copy as it was before an install. Its times of access tell what was read since.
pub(super) struct Untouched {
    root: PathBuf,
    digests: Digests,
}

impl Untouched {
    pub fn mark(root: &Path) -> Self {
        let digests = survey(root);
        for path in digests.keys() {
            let never = FileTimes::new().set_accessed(UNIX_EPOCH);
            // What cannot be marked counts as read.
            let _ = File::open(root.join(path)).and_then(|file| file.set_times(never));
        }
        Self { root: root.to_owned(), digests }
    }

    /// Adds to what an earlier install of the same packages did.
    pub fn add_to(self, footprint: &mut Footprint) {
        let is_unread = |path: &Path| {
            self.root.join(path).symlink_metadata().and_then(|it| it.accessed()).ok() == Some(UNIX_EPOCH)
        };
        let mut read = self.digests.clone();
        read.retain(|path, _| !is_unread(path));
        footprint.wrote |= survey(&self.root) != self.digests;
        // The survey has read everything, so a file system that shows no trace of that notes no access at all.
        let is_blind = self.digests.keys().any(|path| is_unread(path));
        footprint.read.extend(if is_blind { self.digests } else { read });
    }
}

impl Footprint {
    /// Whether all that it read is the same in this copy.
    pub fn fits(&self, root: &Path) -> bool {
        self.read.iter().all(|(path, known)| digest(&root.join(path)).as_ref() == Some(known))
    }
}

fn is_source(name: &std::ffi::OsStr) -> bool {
    INSTALLED.iter().chain(MANIFESTS).all(|other| name != *other)
}

fn survey(root: &Path) -> Digests {
    let mut walker = ignore::WalkBuilder::new(root);
    walker.standard_filters(false).filter_entry(|entry| is_source(entry.file_name()));
    let entry =
        |it: ignore::DirEntry| Some((it.path().strip_prefix(root).ok()?.to_owned(), digest(it.path())?));
    walker.build().flatten().filter_map(entry).collect()
}

fn digest(path: &Path) -> Option<String> {
    let kind = path.symlink_metadata().ok()?.file_type();
    let bytes = if kind.is_dir() {
        let names = path.read_dir().ok()?.flatten().map(|entry| entry.file_name());
        format!("{:?}", std::collections::BTreeSet::from_iter(names.filter(|name| is_source(name))))
            .into_bytes()
    } else {
        kind.is_file().then(|| fs::read(path).ok())??
    };
    Some(format!("{:x}", Sha256::digest(bytes)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_install_is_stale_only_once_what_it_read_has_changed() {
        let copy = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| fs::write(copy.path().join(name), text).unwrap();
        fs::create_dir(copy.path().join("node_modules")).unwrap();
        ["schema.txt", "app.js"].into_iter().for_each(|name| write(name, "one"));
        let (untouched, mut footprint) = (Untouched::mark(copy.path()), Footprint::default());
        write("node_modules/client.js", &fs::read_to_string(copy.path().join("schema.txt")).unwrap());
        write("package-lock.json", "{}");
        let is_blind = copy.path().join("schema.txt").metadata().unwrap().accessed().unwrap() == UNIX_EPOCH;
        untouched.add_to(&mut footprint);
        assert!(!footprint.wrote && footprint.fits(copy.path()));
        write("app.js", "two");
        assert_eq!(footprint.fits(copy.path()), !is_blind);
        write("schema.txt", "two");
        assert!(!footprint.fits(copy.path()));

        let untouched = Untouched::mark(copy.path());
        write("generated.js", "");
        untouched.add_to(&mut footprint);
        assert!(footprint.wrote);
    }
}
