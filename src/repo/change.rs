use std::collections::BTreeSet;

use anyhow::{Context, Result};
use similar::{DiffTag, TextDiff};

use super::Tree;
use crate::text;

/// How the project's files differ from a base commit.
#[derive(Debug, Clone)]
pub struct Change {
    pub base: String,
    pub files: Vec<ChangedFile>,
}

#[derive(Debug, Clone)]
pub struct ChangedFile {
    pub path: String,
    /// Its path at the base; absent for a new file.
    pub old_path: Option<String>,
    pub deleted: bool,
    /// Its text at the base; empty for a new or binary file.
    pub before: String,
    /// The lines that the change adds or rewrites.
    pub added_lines: BTreeSet<u32>,
    /// The lines that now stand where it only takes some out.
    pub after_removals: BTreeSet<u32>,
}

impl Change {
    /// Compares the files as they stand with the commit `base`.
    pub async fn since(tree: &Tree, base: &str) -> Result<Self> {
        let git = tree.git().context("the project is not in a git repository")?;
        let listing = ["diff", "-z", "--name-status", "--relative", "--no-ext-diff", "-M", base, "--"];
        let mut fields = git.lines(listing).await?.into_iter();
        let mut entries = Vec::new();
        while let (Some(status), Some(path)) = (fields.next(), fields.next()) {
            entries.push(match status.chars().next() {
                Some('R') => (fields.next().unwrap_or_default(), Some(path), false),
                Some('A') => (path, None, false),
                kind => (path.clone(), Some(path), kind == Some('D')),
            });
        }
        let untracked = git.lines(["ls-files", "-z", "--others", "--exclude-standard"]).await?;
        entries
            .extend(untracked.into_iter().filter(|path| tree.contains(path)).map(|path| (path, None, false)));

        let mut files = Vec::new();
        for (path, old_path, deleted) in entries {
            let old = match &old_path {
                Some(old_path) => git.show(base, old_path).await.filter(|bytes| !text::is_binary(bytes)),
                None => None,
            };
            let before = text::decode(&old.unwrap_or_default()).into_owned();
            let (added_lines, after_removals) =
                tree.read(&path).map(|now| touched_lines(&before, now.text())).unwrap_or_default();
            files.push(ChangedFile { path, old_path, deleted, before, added_lines, after_removals });
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Self { base: base.to_owned(), files })
    }

    pub fn file(&self, path: &str) -> Option<&ChangedFile> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|index| &self.files[index])
    }

    pub fn paths(&self) -> BTreeSet<String> {
        self.files.iter().map(|file| file.path.clone()).collect()
    }

    pub fn added_paths(&self) -> BTreeSet<String> {
        self.files.iter().filter(|file| file.old_path.is_none()).map(|file| file.path.clone()).collect()
    }

    pub fn touches(&self, path: &str) -> bool {
        self.file(path).is_some()
    }
}

fn touched_lines(before: &str, now: &str) -> (BTreeSet<u32>, BTreeSet<u32>) {
    let diff = TextDiff::configure().timeout(std::time::Duration::from_secs(2)).diff_lines(before, now);
    let number = |index: usize| u32::try_from(index + 1).ok();
    let edits = || diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal).map(|op| op.new_range());
    let removals = edits().filter(|range| range.is_empty()).filter_map(|range| number(range.start));
    (edits().flatten().filter_map(number).collect(), removals.collect())
}
