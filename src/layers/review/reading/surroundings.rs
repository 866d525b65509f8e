//! What a reviewer would look up first: the entry page, and the files that load a changed one or that it loads.

use std::collections::BTreeSet;

use super::pieces::Piece;
use crate::layers::syntax::{Authorship, loaded_by};
use crate::model::{Conversation, is_withheld, numbered};
use crate::record::{ChangeKind, SiteChange};
use crate::repo::Tree;
use crate::text;

const MOST_FILES: usize = 8;
const LONGEST_FILE: usize = 12_000;

/// `room` is in bytes. What does not fit can still be looked up.
pub fn show_files(chat: &mut Conversation, tree: &Tree, piece: &Piece, mut room: usize) {
    let is_shown = |path: &str| piece.parts.iter().any(|part| part.path == path);
    let is_own = |path: &&String| {
        !is_withheld(path)
            && tree.read(path).is_ok_and(|source| Authorship::of(path, &source) == Authorship::Own)
    };
    let pages = tree.files().iter().filter(|path| path.ends_with("index.html")).filter(is_own);
    let entry = pages.min_by_key(|path| path.len());
    let importers = tree.files().iter().filter(|path| Some(*path) != entry && !path.ends_with(".md"));
    let importers =
        importers.filter(is_own).filter(|path| loaded_by(path, tree).iter().any(|one| is_shown(one)));
    let loaded = piece.parts.iter().flat_map(|part| loaded_by(&part.path, tree));
    let loaded =
        BTreeSet::from_iter(loaded.filter(|path| !path.ends_with("css") && !path.contains("components/ui/")));
    let mut seen = BTreeSet::new();
    for path in entry
        .into_iter()
        .chain(importers)
        .chain(loaded.iter().filter(is_own))
        .filter(|path| seen.insert(*path))
        .filter(|path| !is_shown(path))
        .take(MOST_FILES)
    {
        let Ok(source) = tree.read(path) else { continue };
        let shown = text::clip(&numbered(source.text()), LONGEST_FILE);
        if let Some(left) = room.checked_sub(shown.len()) {
            room = left;
            chat.data(&format!("{path}, for context"), shown);
        }
    }
}

pub fn show_behaviour(chat: &mut Conversation, changes: &[SiteChange]) {
    let behaviours = changes.iter().filter(|change| change.kind == ChangeKind::Behaviour);
    let lines: Vec<_> =
        behaviours.map(|change| format!("{}: {}", change.location(), change.summary)).collect();
    if !lines.is_empty() {
        chat.data("what a browser saw the change do differently", lines.join("\n"));
    }
}
