//! Finding where a value is written, by its text.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::Tracer;
use super::project::{CODE, STYLES, TEMPLATES};
use crate::record::Location;
use crate::repo::Source;
use crate::site::address;

/// The line that reads `text`, if exactly one does.
pub(super) fn only_line(source: &Source, text: &str) -> Option<u32> {
    let mut same = (1..=source.line_count()).filter(|line| source.line(*line).map(str::trim) == Some(text));
    same.next().filter(|_| text.len() > 3 && same.next().is_none())
}

/// The lines on which `value` stands whole: between quotes, brackets or tags, and not in a comment.
pub(super) fn lines_with(source: &Source, value: &str) -> Vec<u32> {
    let text = source.text();
    let spellings = [value.to_owned(), value.replace('&', "&amp;"), address::decoded(value)];
    let mut lines = Vec::new();
    for (index, spelling) in spellings.iter().enumerate().filter(|(_, spelling)| !spelling.is_empty()) {
        if spellings[..index].contains(spelling) {
            continue;
        }
        for at in memchr::memmem::find_iter(text.as_bytes(), spelling).take(1000) {
            let (before, after) = (&text[..at], &text[at + spelling.len()..]);
            let opens =
                before.trim_end().ends_with(['"', '\'', '`', '(', '>', '=', ',']) || before.ends_with(": ");
            let closes = after.starts_with([' ', '\n', '\r', '>'])
                || after.trim_start().starts_with(['"', '\'', '`', ')', '<']);
            let line = source.line_of(at);
            let start = source.line(line).unwrap_or_default().trim_start();
            if opens
                && closes
                && !["//", "<!--", "{/*", "/*"].iter().any(|comment| start.starts_with(comment))
            {
                lines.push(line);
            }
        }
    }
    lines.sort_unstable();
    lines.dedup();
    lines
}

impl Tracer {
    /// The sources that pages may be made of. Other whole pages are left out where pages are served as written.
    pub(super) fn texts(&self, without_pages: bool) -> impl Iterator<Item = (&str, Arc<Source>)> {
        let is_searched = |file: &&String| {
            let name = file.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
            let about_the_project = ["readme", "plan.", "changelog", "package", ".thirdbutton", "pnpm-"];
            let kinds = [TEMPLATES, CODE, STYLES, &["json", "yml", "yaml", "toml"]];
            kinds.iter().any(|kind| kind.contains(&address::extension(file).as_str()))
                && !about_the_project.iter().any(|start| name.starts_with(start))
        };
        let searched =
            self.searched.get_or_init(|| self.project.sources.iter().filter(is_searched).cloned().collect());
        let read = |file| Some((file, self.tree.read(file).ok().filter(|source| !source.is_minified())?));
        searched
            .iter()
            .map(String::as_str)
            .filter(move |file| !without_pages || !is_whole_page(file))
            .filter_map(read)
    }

    /// Every line of the project on which `value` stands whole.
    pub(super) fn places_of(&self, value: &str, without_pages: bool) -> Vec<Location> {
        let places = self.texts(without_pages).flat_map(|(file, source)| {
            lines_with(&source, value).into_iter().map(move |line| Location::line(file, line))
        });
        let (used, unused): (Vec<_>, Vec<_>) = places.partition(|place| self.is_in_use(&place.file));
        let has_markup = used.iter().any(|place| !STYLES.contains(&address::extension(&place.file).as_str()));
        if has_markup || unused.is_empty() { used } else { unused }
    }

    /// With no source map, the strings around a position still tell its file, though not its line.
    pub(super) fn by_nearby_strings(&self, bundle: &Source, line: u32, column: u32) -> Option<Location> {
        static STRING: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"["`']([\w/][\w ,.!?/:-]{7,80})["`']"#).expect("valid pattern"));
        let start = bundle.line_start(line.saturating_add(1))?;
        let mut units = 0;
        let mut characters = bundle.text()[start..].char_indices();
        let (offset, _) = characters.find(|(_, c)| {
            units += c.len_utf16();
            units > column as usize
        })?;
        let (before, after) = bundle.text().split_at(start + offset);
        let before = &before[before.floor_char_boundary(before.len().saturating_sub(600))..];
        let after = &after[..after.floor_char_boundary(600)];
        let file_of = |string: &str| match self.places_of(string, true).as_slice() {
            [first, rest @ ..] if rest.iter().all(|place| place.file == first.file) => {
                Some(first.file.clone())
            }
            _ => None,
        };
        let strings = |code| {
            STRING.captures_iter(code).filter_map(|found| Some(found.get(1)?.as_str())).collect::<Vec<_>>()
        };
        let following = strings(after).into_iter().take(6).find_map(file_of)?;
        let preceding = strings(before).into_iter().rev().take(6).find_map(file_of);
        // Strings on one side alone may belong to the neighbouring module.
        preceding.filter(|file| *file == following).map(Location::file)
    }
}

fn is_whole_page(file: &str) -> bool {
    let name = file.rsplit('/').next().unwrap_or(file);
    let is_part = || {
        ["partial", "include", "component", "template"].iter().any(|folder| file.contains(folder))
            || ["header", "footer", "nav"].iter().any(|part| name.contains(part))
    };
    [".html", ".htm", ".md", ".rst"].iter().any(|ending| name.ends_with(ending)) && !is_part()
}

/// One place is the answer; several in one file give that file.
pub(super) fn agreed(places: &[Location]) -> Option<Location> {
    match places {
        [only] => Some(only.clone()),
        [first, rest @ ..] if rest.iter().all(|place| place.file == first.file) => {
            Some(Location::file(&first.file))
        }
        _ => None,
    }
}
