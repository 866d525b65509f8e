//! Which folder a build wrote its site to.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::detect::PLAIN_FOLDERS;
use crate::site::address;

const USUAL: &[&str] = &["dist/", "build/", "out/", "_site/", ".output/public/", "public/"];

/// When each file last changed. Unlike the time of modification, a copy cannot carry this over.
pub(super) struct ChangeTimes(BTreeMap<String, (i64, i64, u64)>);

impl ChangeTimes {
    pub fn take(root: &Path) -> Self {
        let mut walker = ignore::WalkBuilder::new(root);
        let is_internal = |name: &str| {
            name == "node_modules" || (name.starts_with('.') && name != ".output" && name != ".vitepress")
        };
        walker.standard_filters(false).filter_entry(move |entry| {
            entry.depth() == 0 || !is_internal(&entry.file_name().to_string_lossy())
        });
        let stamp = |entry: ignore::DirEntry| {
            let file = entry.metadata().ok().filter(|file| file.is_file())?;
            Some((
                entry.path().strip_prefix(root).ok()?.to_str()?.to_owned(),
                (file.ctime(), file.ctime_nsec(), file.size()),
            ))
        };
        Self(walker.build().flatten().filter_map(stamp).collect())
    }

    /// The files that are new or changed since `before`.
    pub fn written_since(&self, before: &Self) -> Vec<String> {
        self.0
            .iter()
            .filter(|(file, stamp)| before.0.get(*file) != Some(stamp))
            .map(|(file, _)| file.clone())
            .collect()
    }

    /// The folders that may be the site, the likeliest first. Each is empty or ends with a slash.
    pub fn sites(&self, written: &[String]) -> Vec<String> {
        let indexes = written
            .iter()
            .filter_map(|file| file.strip_suffix("index.html"))
            .filter(|folder| folder.is_empty() || folder.ends_with('/'));
        let mut folders: Vec<&str> = indexes.filter(|folder| !folder.contains("coverage/")).collect();
        folders.sort_by_key(|folder| {
            (
                !USUAL.iter().any(|usual| folder.starts_with(usual)),
                folder.matches('/').count(),
                USUAL.iter().position(|usual| usual == folder),
            )
        });
        // A build that wrote pages, but no index above them all, has no home page.
        let is_above_all = |folder: &&str| {
            let top = folder.split_inclusive('/').next().unwrap_or_default();
            pages(written).all(|page| !page.starts_with(top) || page.starts_with(*folder))
        };
        folders.retain(is_above_all);
        if pages(written).next().is_none() {
            // It made only scripts or styles, for pages that are written by hand.
            let was_written_to = |folder: &&&str| written.iter().any(|file| file.starts_with(**folder));
            let candidates = USUAL
                .iter()
                .filter(was_written_to)
                .chain(PLAIN_FOLDERS.iter().filter(|folder| **folder != "src/" || was_written_to(folder)));
            folders.extend(
                candidates.filter(|folder| self.0.contains_key(&format!("{folder}index.html"))).take(1),
            );
        }
        folders.into_iter().map(str::to_owned).collect()
    }
}

pub(super) fn pages(written: &[String]) -> impl Iterator<Item = &String> {
    written.iter().filter(|file| address::extension(file).starts_with("htm"))
}
