//! Finding the exact bytes that an edit replaces.

use std::ops::Range;

use crate::record::Edit;
use crate::repo::Source;
use crate::{redact, text};

/// Replaces a range of a file's text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    /// Two insertions at one place collide too, since nothing says which comes first.
    pub fn collides_with(&self, other: &Self) -> bool {
        self.range.start == other.range.start
            || (self.range.start < other.range.end && other.range.start < self.range.end)
    }
}

/// A layer's edit is `certain` and holds for every match on its line; a model's must match in one place.
pub fn locate(edit: &Edit, source: &Source, certain: bool) -> Result<Vec<Splice>, String> {
    let (file, content) = (&edit.file, source.text());
    let (old, new) = (redact::restore(&edit.old, content), redact::restore(&edit.new, content));
    if old.is_empty() {
        return Err(format!("An edit of {file} has no `old` text. Quote the text beside the place."));
    }
    let new = with_line_ends_of(content, &new);
    let old = if content.contains(&old) { old } else { with_line_ends_of(content, &old) };
    let mut places: Vec<_> = content.match_indices(&old).map(|(at, _)| at..at + old.len()).collect();
    narrow(&mut places, |place| source.line_of(place.start) == edit.line);
    if certain {
        places.retain(|place| source.line_of(place.start) == edit.line);
        narrow(&mut places, |place| stands_alone(content, place));
    }
    let quoted = text::clip(&text::one_line(&edit.old), 80);
    match places.len() {
        0 => Err(format!("{file} does not hold the text \"{quoted}\".")),
        count if count > 1 && !certain => {
            Err(format!("{file} holds the text \"{quoted}\" {count} times. Quote more of it."))
        }
        _ => Ok(places.into_iter().filter_map(|place| smallest(content, place, &new)).collect()),
    }
}

/// Keeps the places that `prefer` accepts, unless there are none.
fn narrow(places: &mut Vec<Range<usize>>, prefer: impl Fn(&Range<usize>) -> bool) {
    if places.iter().any(&prefer) {
        places.retain(prefer);
    }
}

/// Whether the match is more than a part of a longer name or path.
fn stands_alone(content: &str, place: &Range<usize>) -> bool {
    let joins = |character: char| character.is_alphanumeric() || "_-./".contains(character);
    let matched = &content[place.clone()];
    let runs_on = (matched.starts_with(joins) && content[..place.start].ends_with(joins))
        || (matched.ends_with(joins) && content[place.end..].starts_with(joins));
    !runs_on
}

fn with_line_ends_of(content: &str, text: &str) -> String {
    let first_end = content.find(['\r', '\n']).map_or("", |at| &content[at..]);
    let line_end = ["\r\n", "\r"].into_iter().find(|end| first_end.starts_with(end)).unwrap_or("\n");
    text.replace("\r\n", "\n").replace('\n', line_end)
}

/// Leaves out what old and new share at either end, so that edits of one line can be joined.
fn smallest(content: &str, place: Range<usize>, new: &str) -> Option<Splice> {
    if new.is_empty() {
        return Some(Splice { range: with_emptied_line(content, place), text: String::new() });
    }
    let old = &content[place.clone()];
    let head = shared_bytes(old.chars(), new.chars());
    let tail = shared_bytes(old[head..].chars().rev(), new[head..].chars().rev());
    let text = new[head..new.len() - tail].to_owned();
    (old != new).then(|| Splice { range: place.start + head..place.end - tail, text })
}

fn shared_bytes(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).map(|(shared, _)| shared.len_utf8()).sum()
}

/// A removal that would leave a blank line takes that line with it.
fn with_emptied_line(content: &str, place: Range<usize>) -> Range<usize> {
    let before = content[..place.start].trim_end_matches([' ', '\t']);
    let after = content[place.end..].trim_start_matches([' ', '\t']);
    let is_whole =
        (before.is_empty() || before.ends_with('\n')) && !content[..place.end].ends_with(['\r', '\n']);
    match after.strip_prefix("\r\n").or(after.strip_prefix('\n')) {
        Some(rest) if is_whole => before.len()..content.len() - rest.len(),
        _ => place,
    }
}
