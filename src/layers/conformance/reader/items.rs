//! Splits a list into its items, and finds each item's name and path.

use std::ops::Range;

use super::lists::Listing;
use super::sentence::{DEFINITE, INDEFINITE, JOINER, QUALITY, Sentence};
use crate::layers::conformance::language::{Name, Terms, Token, TokenKind};

const LONGEST_NAME: usize = 5;

static HEAD_AFTER: Terms = Terms::new("page, pages, section, sections, button, buttons, form, forms");
static HEAD_BEFORE: Terms = Terms::new("page, trang, phần, mục, nút, biểu mẫu, form");
static HOME: Terms = Terms::new("trang chủ, trang chính");
/// A name ends where its description starts.
static DESCRIBES: Terms =
    Terms::new("with, at, that, which, where, showing, listing, for, có, với, tại, ở, để, gồm");
/// With one of these, an item is a requirement and no name.
static VERBAL: Terms = Terms::new(
    "must, should, will, can, is, are, be, has, have, use, uses, load, loads, share, shares, all, every, each, etc, \
     more, other, others, it, keep, make, design, layout, navigation, nav, navbar, header, footer, style, theme, seo, \
     consistent, shared, sticky, linked, links, giao diện, thiết kế, điều hướng, phải, cần, nên, mọi, mỗi, tất cả, v.v",
);

pub struct Item {
    pub tokens: Range<usize>,
    pub name: Range<usize>,
    pub path: Option<usize>,
    /// What it says that it is, as "About page" does.
    pub kind: Option<Listing>,
}

pub fn divides(sentence: &Sentence, at: usize) -> bool {
    sentence.mark_at(at, ",;/") || JOINER.at(sentence.tokens, at) == Some(at + 1)
}

/// The items from `start` on. Once one has a description, commas belong to that.
pub fn from(sentence: &Sentence, start: usize) -> Vec<Item> {
    let tokens = sentence.tokens;
    let (mut items, mut from, mut depth, mut described) = (Vec::new(), start, 0_usize, false);
    for at in start..=tokens.len() {
        let ends = at == tokens.len() || (depth == 0 && sentence.mark_at(at, ")"));
        let joins_two = || sentence.mark_at(at, "&") && sentence.known_after(at + 1, Name::is_page).is_some();
        let splits = depth == 0
            && (sentence.mark_at(at, ";") || (!described && (divides(sentence, at) || joins_two())));
        if ends || (splits && !is_inside_name(sentence, from, at)) {
            items.extend(item(sentence, from..at));
            (from, described) = (at + 1, false);
            if ends {
                break;
            }
        } else if sentence.mark_at(at, "()") {
            depth = if sentence.mark_at(at, "(") { depth + 1 } else { depth - 1 };
        } else if depth == 0 && (sentence.mark_at(at, ":-|") || describes(tokens, at)) {
            described |= sentence.kind_at(at + 1) != Some(TokenKind::Path) || sentence.mark_at(at, "|");
        }
    }
    items
}

/// Whether a description starts here, as it does at the second word of "Confirmation repeating the name".
fn describes(tokens: &[Token], at: usize) -> bool {
    let takes_object = DEFINITE.at(tokens, at + 1).or(INDEFINITE.at(tokens, at + 1)).is_some();
    DESCRIBES.at(tokens, at).is_some() || (takes_object && tokens[at].text.ends_with("ing"))
}

/// "Terms and conditions" is one name.
fn is_inside_name(sentence: &Sentence, start: usize, at: usize) -> bool {
    sentence.known_after(start, Name::is_page).is_some_and(|name| name.end > at)
}

fn item(sentence: &Sentence, range: Range<usize>) -> Option<Item> {
    let tokens = &sentence.tokens[..range.end];
    let is_word = |at: usize| {
        tokens.get(at).is_some_and(|token| matches!(token.kind, TokenKind::Word | TokenKind::Quoted))
    };
    let mut start = range.start;
    // "Page 2:", a row's number and a leading path all come before the name.
    let numbered = HEAD_BEFORE.at(tokens, start).unwrap_or(start);
    if tokens.get(numbered).is_some_and(|token| token.text.parse::<u8>().is_ok())
        && sentence.mark_at(numbered + 1, ":-|.")
    {
        start = numbered + 2;
    }
    let leading_path = tokens.get(start).is_some_and(|token| token.kind == TokenKind::Path).then_some(start);
    if let Some(path) = leading_path {
        let path = is_page_path(&tokens[path].text).then_some(path)?;
        return Some(Item {
            tokens: range.start..start + 1,
            name: 0..0,
            path: Some(path),
            kind: Some(Listing::Pages),
        });
    }

    start = QUALITY.skip(tokens, DEFINITE.skip(tokens, INDEFINITE.skip(tokens, JOINER.skip(tokens, start))));
    let prefixed = HEAD_BEFORE.at(tokens, start).filter(|_| HOME.at(tokens, start).is_none());
    start = prefixed.unwrap_or(start);
    let goes_on = |at: &usize| {
        (is_word(*at) || sentence.mark_at(*at, "&") || is_inside_name(sentence, start, *at))
            && (*at == start && DESCRIBES.at(tokens, *at).is_none() || !describes(tokens, *at))
    };
    let stop = (start..range.end).find(|at| !goes_on(at)).unwrap_or(range.end);
    let head = (start..stop).find(|at| HEAD_AFTER.at(tokens, *at).is_some());
    let name = start.min(stop)..head.unwrap_or(stop);
    let near =
        (stop..range.end.min(stop + 3)).take_while(|at| !is_word(*at) || DESCRIBES.at(tokens, *at).is_some());
    let in_a_cell = (stop + 1..range.end).filter(|at| sentence.mark_at(at - 1, "|"));
    let path = near.chain(in_a_cell).find(|at| tokens[*at].kind == TokenKind::Path);
    let is_number = tokens.get(start).is_some_and(|token| token.text.parse::<u8>().is_ok());
    let is_cut_short = sentence.kind_at(stop) == Some(TokenKind::Masked)
        && stop < range.end
        && head.is_none()
        && !Name::new(sentence.written(name.clone())).is_page();
    let is_name = (1..=LONGEST_NAME).contains(&name.len())
        && (Name::new(sentence.written(name.clone())).known().is_some()
            || !VERBAL.any(&tokens[name.clone()]))
        && !is_number
        && !is_cut_short;
    if !is_name || path.is_some_and(|at| !is_page_path(&tokens[at].text)) || sentence.is_read(start) {
        return None;
    }
    let kind = head.or(prefixed.map(|end| end - 1)).map(|at| Listing::headed(&tokens[at].text));
    let end = path.map_or(head.map_or(stop, |head| head + 1), |path| {
        path + 1 + usize::from(sentence.mark_at(path + 1, ")"))
    });
    Some(Item { tokens: range.start..end, name, path, kind })
}

/// Whether a path could be typed into a browser to see a page: no pattern, endpoint, asset or source file.
pub fn is_page_path(path: &str) -> bool {
    let path = path.to_lowercase();
    let segments: Vec<_> = path.trim_start_matches(['.', '#', '!', '/']).split('/').collect();
    let is_source = matches!(
        segments[0],
        "api" | "src" | "public" | "dist" | "templates" | "components" | "usr" | "etc" | "var" | "tmp"
    );
    let extension = crate::site::address::extension(path.split('#').next().unwrap_or_default());
    let is_local = path.starts_with("./") && !extension.starts_with("htm");
    !is_source
        && !is_local
        && !path.starts_with("//")
        && !path.contains([':', '[', '{', '<', '*', '?', '$', '\\'])
        && matches!(extension.as_str(), "" | "html" | "htm" | "php")
}
