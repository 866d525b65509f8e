//! Refuses patches that would make a finding vanish without mending it.

mod announcement;
mod hiding;
pub mod paths;
mod removal;
mod stand_in;
mod suppression;

use std::collections::HashMap;
use std::sync::Arc;

use regex::Regex;

use super::patch::Patch;
use crate::layers::syntax::{Code, Kind, Node, extension, pattern};
use crate::record::script::Expectation;
use crate::record::{Finding, Promise};
use crate::repo::{Source, Tree};
use crate::text;

/// Each says what the patch does wrong, to follow the words "The patch".
const GUARDS: &[fn(&GuardInput) -> Option<String>] =
    &[suppression::check, removal::check, hiding::check, stand_in::check, announcement::check];

/// Why a model's patch for these findings may not be tried, if it may not.
pub fn refusal(patch: &Patch, findings: &[&Finding], tree: &Tree, promises: &[Promise]) -> Option<String> {
    let files = patch.files().map(|(path, file)| PatchedFile {
        path,
        is_new: file.is_new,
        before: FileVersion::of(path, file.before.clone()),
        after: FileVersion::of(path, Arc::new(Source::new(file.after()))),
    });
    let case = GuardInput { files: files.collect(), findings, tree, promises };
    GUARDS.iter().find_map(|guard| guard(&case)).map(|fault| format!("The patch {fault}."))
}

struct GuardInput<'a> {
    files: Vec<PatchedFile<'a>>,
    /// What the patch is meant to mend.
    findings: &'a [&'a Finding],
    /// The project before the patch.
    tree: &'a Tree,
    promises: &'a [Promise],
}

struct PatchedFile<'a> {
    path: &'a str,
    is_new: bool,
    before: FileVersion,
    after: FileVersion,
}

struct FileVersion {
    source: Arc<Source>,
    /// The text without its comments, so that commenting something out counts as removing it.
    live: String,
    code: Vec<Code>,
}

impl FileVersion {
    fn of(path: &str, source: Arc<Source>) -> Self {
        let comments = match extension(path) {
            "py" | "yml" | "yaml" | "toml" | "txt" => pattern!(r"(?m)(?:^|\s)#.*$"),
            _ => pattern!(r"(?ms)<!--.*?-->|(?:^|[\s{;(])/\*.*?\*/|(?:^|[\s;])//[^\n]*$"),
        };
        Self {
            live: comments.replace_all(source.text(), " ").into_owned(),
            code: Code::parse(path, &source),
            source,
        }
    }
}

impl GuardInput<'_> {
    fn before(&self) -> impl Iterator<Item = &FileVersion> {
        self.files.iter().map(|file| &file.before)
    }

    fn after(&self) -> impl Iterator<Item = &FileVersion> {
        self.files.iter().map(|file| &file.after)
    }

    /// A match that the patch adds. Files are counted together, so moving something adds nothing.
    fn gained(&self, pattern: &Regex) -> Option<String> {
        excess(matches(pattern, self.after()), matches(pattern, self.before()))
    }

    fn lost(&self, pattern: &Regex) -> Option<String> {
        excess(matches(pattern, self.before()), matches(pattern, self.after()))
    }

    fn expects(&self, wanted: impl Fn(&Expectation) -> bool) -> bool {
        let scripts = self.findings.iter().filter_map(|finding| finding.evidence.script.as_ref());
        scripts.flat_map(|script| script.expectations()).any(wanted)
    }

    /// Whether the proof will show the feature at work, which no removal or silence could fake.
    fn proof_shows_it_working(&self) -> bool {
        use Expectation::*;
        self.expects(|expected| {
            !matches!(
                expected,
                NoError | NoBrokenValue | DoesAsLabelled | NoText(_) | Hidden(_) | Uncovered(_) | PageLoads
            )
        })
    }

    /// Whether the failure is that something stays on screen.
    fn something_must_go(&self) -> bool {
        self.expects(|it| {
            matches!(it, Expectation::NoText(_) | Expectation::Hidden(_) | Expectation::Uncovered(_))
        })
    }

    fn is_for(&self, rule: &str) -> bool {
        self.findings.iter().any(|finding| finding.rule == rule)
    }

    /// Whether any file of the project, as it was, satisfies `test`.
    fn project_has(&self, test: impl Fn(&str) -> bool) -> bool {
        self.tree
            .files()
            .iter()
            .filter_map(|path| self.tree.read(path).ok())
            .any(|source| test(source.text()))
    }
}

fn matches<'a>(pattern: &Regex, versions: impl Iterator<Item = &'a FileVersion>) -> Vec<&'a str> {
    versions.flat_map(|version| pattern.find_iter(&version.live).map(|found| found.as_str())).collect()
}

fn nodes<'a>(versions: impl Iterator<Item = &'a FileVersion>, kind: Kind) -> Vec<Node<'a>> {
    versions.flat_map(|version| &version.code).flat_map(|code| code.all(kind)).collect()
}

/// If `more` has more items than `fewer`, one of those, fit for a sentence.
fn excess(more: Vec<&str>, fewer: Vec<&str>) -> Option<String> {
    if more.len() <= fewer.len() {
        return None;
    }
    beyond(more, fewer, |item| *item).first().map(|item| quoted(item))
}

/// The items of `more` that are left when each item of `fewer` has cancelled one with the same key.
fn beyond<'a, T>(more: Vec<T>, fewer: Vec<T>, key: impl Fn(&T) -> &'a str) -> Vec<T> {
    let mut spare = HashMap::<&str, usize>::new();
    fewer.iter().for_each(|item| *spare.entry(key(item)).or_default() += 1);
    let mut is_cancelled =
        |item: &T| spare.get_mut(key(item)).filter(|count| **count > 0).map(|count| *count -= 1);
    more.into_iter().filter(|item| is_cancelled(item).is_none()).collect()
}

fn quoted(code: &str) -> String {
    format!("`{}`", text::clip(&text::one_line(&crate::redact::text(code)).replace('`', "'"), 60))
}
