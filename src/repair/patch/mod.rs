//! Patches: edits pinned to the exact bytes of one state of the project.

mod encoding;
mod splice;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use encoding::Encoding;
use schemars::JsonSchema;
use serde::Deserialize;
use similar::TextDiff;
use splice::Splice;

use crate::record::Edit;
use crate::repo::{Source, Tree, Unreadable};
use crate::{redact, text};

/// A change as it was proposed, before it is matched against the files.
#[derive(Debug, Clone, Default)]
pub struct Draft {
    pub edits: Vec<Edit>,
    pub new_files: Vec<NewFile>,
    /// Whether it comes from a layer rather than from a model.
    pub mechanical: bool,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct NewFile {
    pub path: String,
    pub content: String,
}

impl Draft {
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.edits
            .iter()
            .map(|edit| edit.file.as_str())
            .chain(self.new_files.iter().map(|file| file.path.as_str()))
    }
}

/// It edits and adds files, and cannot delete one.
#[derive(Debug, Clone, Default)]
pub struct Patch {
    files: BTreeMap<String, FilePatch>,
}

#[derive(Debug, Clone)]
pub struct FilePatch {
    /// Empty for a new file.
    pub before: Arc<Source>,
    pub is_new: bool,
    encoding: Encoding,
    /// In order, and clear of each other.
    splices: Vec<Splice>,
}

impl Patch {
    /// The error says, for whoever wrote the draft, why it does not fit.
    pub fn resolve(draft: &Draft, tree: &Tree) -> Result<Self, String> {
        let mut patch = Self::default();
        for edit in &draft.edits {
            let file = match patch.files.get_mut(&edit.file) {
                Some(file) => file,
                None => patch.files.entry(edit.file.clone()).or_insert(FilePatch::open(tree, &edit.file)?),
            };
            for splice in splice::locate(edit, &file.before, draft.mechanical)? {
                file.add(splice).ok_or_else(|| format!("Two edits of {} overlap.", edit.file))?;
            }
        }
        for NewFile { path, content } in &draft.new_files {
            if tree.root().join(path).symlink_metadata().is_ok() || patch.files.contains_key(path) {
                return Err(format!("{path} exists already. Change it with edits."));
            }
            patch.files.insert(path.clone(), FilePatch::create(content));
        }
        patch.files.retain(|_, file| file.is_new || file.after() != file.before.text());
        patch.files.iter().try_for_each(|(path, file)| file.check(path))?;
        if patch.files.is_empty() { Err("The patch changes nothing.".to_owned()) } else { Ok(patch) }
    }

    /// Both patches at once. `None` if they collide, or if `other` adds nothing to this one.
    pub fn join(&self, other: &Self) -> Option<Self> {
        let size = |patch: &Self| patch.files.values().map(|file| file.splices.len()).sum::<usize>();
        let mut joined = self.clone();
        for (path, theirs) in &other.files {
            let ours = joined.files.entry(path.clone()).or_insert_with(|| theirs.clone());
            theirs.splices.iter().try_for_each(|splice| ours.add(splice.clone()))?;
        }
        (size(&joined) > size(self)).then_some(joined)
    }

    /// Its part in the files that `other` touches.
    pub fn in_files_of(&self, other: &Self) -> Self {
        let files = other.files.keys().filter_map(|path| Some((path.clone(), self.files.get(path)?.clone())));
        Self { files: files.collect() }
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &FilePatch)> {
        self.files.iter().map(|(path, file)| (path.as_str(), file))
    }

    pub fn touches(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    pub fn touches_line(&self, path: &str, line: u32) -> bool {
        self.files.get(path).is_some_and(|FilePatch { before, splices, .. }| {
            let lines =
                |splice: &Splice| before.line_of(splice.range.start)..=before.line_of(splice.range.end);
            splices.iter().any(|splice| lines(splice).contains(&line))
        })
    }

    /// Whether a line of the patched file holds text that the patch wrote.
    pub fn writes_line(&self, path: &str, line: u32) -> bool {
        self.files.get(path).is_some_and(|file| {
            let after = Source::new(file.after());
            after.line(line).is_some_and(|line| !file.before.text().lines().any(|old| old == line))
        })
    }

    /// Where a line stands once the patch is applied.
    pub fn moved_line(&self, path: &str, line: u32) -> u32 {
        let Some(FilePatch { before, splices, .. }) = self.files.get(path) else { return line };
        let start = before.line_start(line).unwrap_or_default();
        let breaks = |text: &str| text.matches('\n').count() as i32;
        let above = splices.iter().filter(|splice| splice.range.end <= start);
        let shift = above.map(|splice| breaks(&splice.text) - breaks(&before.text()[splice.range.clone()]));
        line.saturating_add_signed(shift.sum())
    }

    /// Writes the patched files below `root`, each in its own encoding.
    pub fn write(&self, root: &Path) -> io::Result<()> {
        for (path, file) in &self.files {
            let path = root.join(path);
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            std::fs::write(path, file.encoding.encode(&file.after()).ok_or(io::ErrorKind::InvalidData)?)?;
        }
        Ok(())
    }

    /// For reading: secrets are masked.
    pub fn diff(&self) -> String {
        redact::text(&self.files.iter().map(|(path, file)| file.diff(path, 3)).collect::<String>())
    }

    /// The same for patches that differ only in spacing, or in how their edits were quoted.
    pub fn fingerprint(&self) -> String {
        let diff: String = self.files.iter().map(|(path, file)| file.diff(path, 1)).collect();
        let lines = diff.lines().filter(|line| !line.starts_with("@@") && line.trim_end().len() > 1);
        text::digest(&[&lines.flat_map(str::split_whitespace).collect::<String>()])
    }
}

impl FilePatch {
    fn open(tree: &Tree, path: &str) -> Result<Self, String> {
        let unreadable = |why: Unreadable| format!("{path} cannot be edited: it is {why}.");
        let (before, bytes) = (tree.read(path).map_err(unreadable)?, tree.bytes(path).map_err(unreadable)?);
        let encoding = Encoding::of(before.text(), &bytes)
            .ok_or_else(|| format!("{path} cannot be edited: its encoding would not survive."))?;
        Ok(Self { before, is_new: false, encoding, splices: Vec::new() })
    }

    fn create(content: &str) -> Self {
        let splices = vec![Splice { range: 0..0, text: content.to_owned() }];
        Self {
            before: Arc::new(Source::new(String::new())),
            is_new: true,
            encoding: Encoding::default(),
            splices,
        }
    }

    /// `None` if it collides with another. One that is there already is not added twice.
    fn add(&mut self, splice: Splice) -> Option<()> {
        match self.splices.iter().find(|other| other.collides_with(&splice)) {
            Some(other) => (*other == splice).then_some(()),
            None => {
                let place = self.splices.partition_point(|other| other.range.start < splice.range.start);
                self.splices.insert(place, splice);
                Some(())
            }
        }
    }

    fn check(&self, path: &str) -> Result<(), String> {
        let (after, masks) = (self.after(), |text: &str| text.matches(redact::MASK_START).count());
        if masks(&after) > masks(self.before.text()) {
            return Err(format!(
                "{path} would get a mask in place of a secret. A secret cannot change files."
            ));
        }
        match self.encoding.encode(&after) {
            Some(_) => Ok(()),
            None => Err(format!("{path} is saved as Windows-1252, which lacks a character of the new text.")),
        }
    }

    pub fn after(&self) -> String {
        let (before, mut after, mut done) = (self.before.text(), String::new(), 0);
        for Splice { range, text } in &self.splices {
            after.extend([&before[done..range.start], text]);
            done = range.end;
        }
        after + &before[done..]
    }

    fn diff(&self, path: &str, context: usize) -> String {
        let after = self.after();
        let old_name = if self.is_new { "/dev/null".to_owned() } else { format!("a/{path}") };
        let diff =
            TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(self.before.text(), &after);
        diff.unified_diff().context_radius(context).header(&old_name, &format!("b/{path}")).to_string()
    }
}
