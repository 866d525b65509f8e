//! Cuts the change, or the whole project, into pieces that one conversation can read.

use std::collections::BTreeMap;
use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::layers::Context;
use crate::layers::syntax::{Authorship, among, extension, pattern};
use crate::model::{Conversation, is_withheld, numbered};
use crate::repo::{ChangedFile, Tree};
use crate::{redact, text};

const BYTES_PER_TOKEN: usize = 3;
/// So many lines around each changed one are shown, which is all of most files.
const CONTEXT_LINES: usize = 80;
const LONGEST_LINE: usize = 1000;

#[derive(Default)]
pub struct Piece {
    pub parts: Vec<FileExcerpt>,
    size: usize,
}

/// Numbered lines of one file.
pub struct FileExcerpt {
    pub path: String,
    lines: String,
}

impl Piece {
    pub fn show(&self, chat: &mut Conversation) {
        for part in &self.parts {
            chat.data(&part.path, &part.lines);
        }
    }
}

/// How many bytes a piece may hold.
pub fn room(context: &Context) -> usize {
    context.settings.model_options.piece_tokens.saturating_mul(BYTES_PER_TOKEN)
}

/// The pieces, and a line for each kind of file that was left out.
pub fn cut(context: &Context) -> (Vec<Piece>, Vec<String>) {
    let tree = &context.tree;
    let files: Vec<(&str, Option<&ChangedFile>)> = match &context.change {
        Some(change) => change.files.iter().map(|file| (file.path.as_str(), Some(file))).collect(),
        None => tree.files().iter().map(|path| (path.as_str(), None)).collect(),
    };
    let room = room(context);
    let (mut pieces, mut left_out) = (Vec::new(), BTreeMap::<String, Vec<&str>>::new());
    for (path, changed) in files {
        match lines_of(tree, path, changed) {
            Ok(lines) => add(&mut pieces, path, &lines, room),
            Err(why) => left_out.entry(why).or_default().push(path),
        }
    }
    let line = |(why, paths): (String, Vec<&str>)| {
        format!(
            "{} not shown to the model ({why}): {}",
            text::count(paths.len(), "file"),
            text::list(&paths, 8)
        )
    };
    (pieces, left_out.into_iter().map(line).collect())
}

/// What the reviewer sees of a file, or why it sees nothing.
fn lines_of(tree: &Tree, path: &str, changed: Option<&ChangedFile>) -> Result<String, String> {
    let source = changed
        .is_none_or(|file| !file.deleted)
        .then(|| tree.read(path))
        .transpose()
        .map_err(|why| why.to_string())?;
    let authorship = source.as_ref().map_or(Authorship::of_path(path), |source| Authorship::of(path, source));
    let is_code = among(
        extension(path),
        "js jsx mjs cjs ts tsx vue svelte astro html htm py php rb go java sql rules ejs hbs njk twig",
    );
    let why = match authorship {
        _ if is_withheld(path) => "secrets",
        // The author's claims are in here.
        _ if among(extension(path), "md txt rst") => "prose",
        _ if pattern!(r"[.-]lock\b|\.(?:svg|map|snap|csv)$").is_match(path) => "generated or data",
        Authorship::Foreign | Authorship::Minified | Authorship::Huge => "vendored, built or huge",
        Authorship::Sample => "tests and samples",
        Authorship::Own if changed.is_none() && !is_code => "not code",
        Authorship::Own if changed.is_none() && path.contains("components/ui/") => "stock components",
        Authorship::Own => {
            let now = source.as_ref().map_or("", |source| source.text());
            return Ok(changed.map_or_else(|| numbered(now), |file| marked(file, now)));
        }
    };
    Err(why.to_owned())
}

/// The changed lines and those around them, each after its mark and its number at the head.
fn marked(file: &ChangedFile, now: &str) -> String {
    let (before, now) = (redact::text(&file.before), redact::text(now));
    let diff = TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(&before, &now);
    let mut lines = Vec::new();
    lines.extend(
        file.old_path.iter().filter(|old| **old != file.path).map(|old| format!("(moved from {old})")),
    );
    lines.extend(file.deleted.then(|| "(deleted)".to_owned()));
    for (number, group) in diff.grouped_ops(CONTEXT_LINES).iter().enumerate() {
        lines.extend((number > 0).then(|| "(unchanged lines left out)".to_owned()));
        for change in group.iter().flat_map(|operation| diff.iter_changes(operation)) {
            let mark = match change.tag() {
                ChangeTag::Insert => "+",
                ChangeTag::Delete => "-",
                ChangeTag::Equal => "",
            };
            let number = change.new_index().map(|index| (index + 1).to_string()).unwrap_or_default();
            lines.push(format!("{mark}{number}|{}", text::clip(change.value().trim_end(), LONGEST_LINE)));
        }
    }
    lines.join("\n")
}

/// A file is split only if it would not fit a piece of its own.
fn add(pieces: &mut Vec<Piece>, path: &str, lines: &str, room: usize) {
    let mut rest = lines;
    while !rest.is_empty() {
        let fits = |(at, _): &(usize, &str)| *at <= room;
        let mut ends = rest.match_indices('\n').chain([(rest.len(), "")]);
        let end = ends.clone().take_while(fits).last().or(ends.next()).map_or(rest.len(), |(at, _)| at);
        if pieces.last().is_none_or(|piece| piece.size + end > room) {
            pieces.push(Piece::default());
        }
        if let Some(piece) = pieces.last_mut() {
            piece.parts.push(FileExcerpt { path: path.to_owned(), lines: rest[..end].to_owned() });
            piece.size += end;
        }
        rest = rest.get(end + 1..).unwrap_or_default();
    }
}
