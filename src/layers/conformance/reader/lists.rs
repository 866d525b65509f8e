//! Lists of names: after "four pages:", before "sections", or one to a line under a heading.

use std::ops::Range;

use super::sentence::{DEFINITE, INDEFINITE, JOINER, QUALITY, Role, Sentence};
use crate::layers::conformance::claim::{Claim, PageName, Part};
use crate::layers::conformance::language::{Kind, Likeness, Name, Terms, Trait};

const LONGEST_NAME: usize = 5;

/// What a list is a list of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    Pages,
    Sections,
    Buttons,
    Forms,
}

static PAGES: Terms = Terms::new(
    "pages, routes, sitemap, site map, site structure, page list, list of pages, các trang, những trang, \
     danh sách trang, danh sách các trang, cấu trúc trang, cấu trúc website, sơ đồ trang",
);
static SECTIONS: Terms = Terms::new("sections, các phần, các mục, những phần, các section");
static BUTTONS: Terms = Terms::new("buttons, các nút");
static FORMS: Terms = Terms::new("forms, các biểu mẫu, các form");
static PAGE_COLUMN: Terms =
    Terms::new("page, pages, page name, route, path, url, trang, tên trang, đường dẫn");
static NUMBER_COLUMN: Terms = Terms::new("no, number, id, stt");
static EVERY: Terms = Terms::new(
    "all, every, each, both, on, for, across, between, other, github, gitlab, cloudflare, mọi, tất cả, trên, cho, giữa",
);
static OPENER: Terms = Terms::new("including, are, namely, gồm, bao gồm, là");
static FOR: Terms = Terms::new("for");
static MAIN: Terms = Terms::new("main, chính");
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
    name: Range<usize>,
    path: Option<usize>,
    /// What it says that it is, as "About page" does.
    kind: Option<Listing>,
}

impl Listing {
    const ALL: [(Self, &'static Terms); 4] = [
        (Self::Pages, &PAGES),
        (Self::Sections, &SECTIONS),
        (Self::Buttons, &BUTTONS),
        (Self::Forms, &FORMS),
    ];

    /// The words that announce a list in this sentence; `counted` is where a count of pages stands.
    fn heads(sentence: &Sentence, counted: Option<Range<usize>>) -> Vec<(Self, Range<usize>)> {
        let places = Self::ALL
            .into_iter()
            .flat_map(|(listing, terms)| sentence.open(terms).into_iter().map(move |head| (listing, head)));
        let places = places.filter(|(_, head)| {
            EVERY.before(sentence.tokens, DEFINITE.skip_back(sentence.tokens, head.start)).is_none()
        });
        counted.map(|head| (Self::Pages, head)).into_iter().chain(places).collect()
    }

    /// What the lines under a heading, a lead-in or a table's header list.
    pub fn announced(sentence: &mut Sentence, counted: Option<Range<usize>>) -> Option<Self> {
        let tokens = sentence.tokens;
        let mut cells = tokens
            .split(|token| token.is_mark("|:"))
            .filter(|cell| !cell.is_empty() && !NUMBER_COLUMN.is(cell));
        if cells.next().is_some_and(|first| PAGE_COLUMN.is(first)) && sentence.found.is_empty() {
            return Some(Self::Pages);
        }
        let is_count = counted.is_some();
        let (listing, head) = Self::heads(sentence, counted).into_iter().max_by_key(|(_, head)| head.end)?;
        let is_idle = |at: &usize| {
            *at < head.end || MAIN.at(tokens, *at).is_some() || tokens[*at].text.parse::<u8>().is_ok()
        };
        let is_last = sentence.unread().iter().all(is_idle)
            && sentence.found.iter().all(|found| found.tokens.start < head.end);
        sentence.account_for(if is_last { head } else { 0..0 });
        (is_last || (is_count && sentence.mark_at(tokens.len() - 1, ":"))).then_some(listing)
    }

    fn knows(self, name: &Name) -> bool {
        match self {
            Self::Pages => name.is_page(),
            Self::Sections => name.is_page() || name.known() == Some(Trait::Region),
            Self::Buttons | Self::Forms => name.known().is_some_and(|known| known != Trait::Region),
        }
    }

    /// Whether the item could be nothing but one of these, which vouches for the list that it is in.
    pub fn is_evident(self, sentence: &Sentence, item: &Item) -> bool {
        item.path.is_some()
            || (item.kind == Some(self) && self != Self::Forms)
            || (self != Self::Pages && sentence.kind_at(item.name.start) == Some(Kind::Quoted))
            || self.knows(&Name::new(sentence.written(item.name.clone())))
    }

    /// A form in a list of pages is no page.
    pub fn admits(self, item: &Item) -> bool {
        item.kind.is_none_or(|kind| kind == self)
    }

    fn headed(word: &str) -> Self {
        match word.trim_end_matches('s') {
            "page" | "trang" => Self::Pages,
            "button" | "nut" => Self::Buttons,
            "form" | "mau" => Self::Forms,
            _ => Self::Sections,
        }
    }

    pub fn take(self, sentence: &mut Sentence, item: &Item) {
        let name = sentence.written(item.name.clone()).to_owned();
        let path = item.path.map(|at| sentence.tokens[at].text.clone());
        let part =
            Part { name, literal: sentence.kind_at(item.name.start) == Some(Kind::Quoted), page: None };
        let claim = match self {
            Self::Pages => {
                let page = PageName { name: Some(part.name).filter(|name| !name.is_empty()), path };
                Claim::Page { page, literal: true }
            }
            _ if part.name.is_empty() => return,
            Self::Sections => Claim::Section(part),
            Self::Buttons => Claim::Button { part, works: false },
            Self::Forms => Claim::Form { part, fields: Vec::new() },
        };
        sentence.claim(claim, item.tokens.clone(), Role::Introduced);
    }
}

/// Reads the lists that stand inside the sentence.
pub fn inline(sentence: &mut Sentence, counted: Option<(Range<usize>, usize)>) {
    for (listing, head) in Listing::heads(sentence, counted.as_ref().map(|(head, _)| head.clone())) {
        let start = opening(sentence, head.end);
        let items =
            start.map_or_else(|| before(sentence, listing, head.start), |start| from(sentence, start));
        let items: Vec<_> = items.into_iter().filter(|item| listing.admits(item)).collect();
        let is_counted =
            counted.as_ref().is_some_and(|(at, count)| *at == head && *count == items.len() && *count > 1);
        if is_counted || items.iter().any(|item| listing.is_evident(sentence, item)) {
            items.iter().for_each(|item| listing.take(sentence, item));
            sentence.account_for(head.start..MAIN.skip(sentence.tokens, head.end));
        }
    }
}

/// "Pricing: /pricing.html" names a page wherever it stands. "Action: /send" does not.
pub fn addressed(sentence: &mut Sentence) {
    for item in from(sentence, 0).into_iter().filter(|item| Listing::Pages.admits(item)) {
        let Some(path) = item.path.filter(|path| sentence.mark_at(path.saturating_sub(1), ":-(|")) else {
            return;
        };
        let name = Name::new(sentence.written(item.name.clone()));
        if item.kind.is_some()
            || sentence.kind_at(path + 1) == Some(Kind::Word)
            || !(name.is_page() || name.likeness(&Name::new(&sentence.tokens[path].text)) > Likeness::Unlike)
        {
            return;
        }
        Listing::Pages.take(sentence, &item);
    }
}

/// Where the items start after "pages", "pages, including" or "four-page site for a bakery:".
fn opening(sentence: &Sentence, after: usize) -> Option<usize> {
    let tokens = sentence.tokens;
    let next = MAIN.skip(tokens, after);
    let worded = OPENER.at(tokens, next + usize::from(sentence.mark_at(next, ",")));
    let marked = (next..tokens.len()).find(|at| tokens[*at].kind != Kind::Word).filter(|at| {
        sentence.mark_at(*at, ":-(") && (sentence.is_filler(next..*at) || sentence.is_read(after - 1))
    });
    let start = worded
        .or(marked.map(|at| at + 1))
        .or_else(|| FOR.at(tokens, next).filter(|_| PAGES.before(tokens, after).is_some()))?;
    Some(start + usize::from(sentence.mark_at(start, ":")))
}

/// "Home, About and Contact pages". The list starts at a well-known name, since nothing else marks its start.
fn before(sentence: &Sentence, listing: Listing, end: usize) -> Vec<Item> {
    let (mut items, mut end) = (Vec::new(), end);
    while end > 0 {
        let quoted = (sentence.kind_at(end - 1) == Some(Kind::Quoted)).then(|| end - 1..end);
        let between = || {
            (end > 1 && sentence.kind_at(end - 1) == Some(Kind::Word) && divides(sentence, end - 2))
                .then(|| end - 1..end)
        };
        let Some(name) =
            quoted.or_else(|| sentence.known_before(end, |name| listing.knows(name))).or_else(between)
        else {
            break;
        };
        end = (0..name.start).rev().take_while(|at| divides(sentence, *at)).last().unwrap_or(0);
        items.push(Item { tokens: name.clone(), name, path: None, kind: None });
    }
    while items.last().is_some_and(|item| {
        !listing.is_evident(sentence, item) && sentence.kind_at(item.name.start) != Some(Kind::Quoted)
    }) {
        items.pop();
    }
    items.reverse();
    // "Blog pages" alone is as likely a kind of page as a promise of one.
    if items.len() > 1 { items } else { Vec::new() }
}

fn divides(sentence: &Sentence, at: usize) -> bool {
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
        } else if depth == 0 && (sentence.mark_at(at, ":-|") || DESCRIBES.at(tokens, at).is_some()) {
            described |= sentence.kind_at(at + 1) != Some(Kind::Path) || sentence.mark_at(at, "|");
        }
    }
    items
}

/// "Terms and conditions" is one name.
fn is_inside_name(sentence: &Sentence, start: usize, at: usize) -> bool {
    sentence.known_after(start, Name::is_page).is_some_and(|name| name.end > at)
}

fn item(sentence: &Sentence, range: Range<usize>) -> Option<Item> {
    let tokens = &sentence.tokens[..range.end];
    let is_word =
        |at: usize| tokens.get(at).is_some_and(|token| matches!(token.kind, Kind::Word | Kind::Quoted));
    let mut start = range.start;
    // "Page 2:", a row's number and a leading path all come before the name.
    let numbered = HEAD_BEFORE.at(tokens, start).unwrap_or(start);
    if tokens.get(numbered).is_some_and(|token| token.text.parse::<u8>().is_ok())
        && sentence.mark_at(numbered + 1, ":-|.")
    {
        start = numbered + 2;
    }
    let leading_path = tokens.get(start).is_some_and(|token| token.kind == Kind::Path).then_some(start);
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
            && DESCRIBES.at(tokens, *at).is_none()
    };
    let stop = (start..range.end).find(|at| !goes_on(at)).unwrap_or(range.end);
    let head = (start..stop).find(|at| HEAD_AFTER.at(tokens, *at).is_some());
    let name = start.min(stop)..head.unwrap_or(stop);
    let near =
        (stop..range.end.min(stop + 3)).take_while(|at| !is_word(*at) || DESCRIBES.at(tokens, *at).is_some());
    let in_a_cell = (stop + 1..range.end).filter(|at| sentence.mark_at(at - 1, "|"));
    let path = near.chain(in_a_cell).find(|at| tokens[*at].kind == Kind::Path);
    let is_number = tokens.get(start).is_some_and(|token| token.text.parse::<u8>().is_ok());
    let is_cut_short = sentence.kind_at(stop) == Some(Kind::Masked)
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
