//! Lists of names: after "four pages:", before "sections", or one to a line under a heading.

use std::ops::Range;

use super::items::{Item, divides, from};
use super::sentence::{DEFINITE, Sentence, SentenceRole};
use crate::layers::conformance::claim::{Claim, PageName, Part};
use crate::layers::conformance::language::{Likeness, Name, Terms, TokenKind, Trait};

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
            || (self != Self::Pages && sentence.kind_at(item.name.start) == Some(TokenKind::Quoted))
            || self.knows(&Name::new(sentence.written(item.name.clone())))
    }

    /// A form in a list of pages is no page.
    pub fn admits(self, item: &Item) -> bool {
        item.kind.is_none_or(|kind| kind == self)
    }

    pub fn headed(word: &str) -> Self {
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
            Part { name, literal: sentence.kind_at(item.name.start) == Some(TokenKind::Quoted), page: None };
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
        sentence.claim(claim, item.tokens.clone(), SentenceRole::Introduced);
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
            || sentence.kind_at(path + 1) == Some(TokenKind::Word)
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
    let marked = (next..tokens.len()).find(|at| tokens[*at].kind != TokenKind::Word).filter(|at| {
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
        let quoted = (sentence.kind_at(end - 1) == Some(TokenKind::Quoted)).then(|| end - 1..end);
        let between = || {
            (end > 1 && sentence.kind_at(end - 1) == Some(TokenKind::Word) && divides(sentence, end - 2))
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
        !listing.is_evident(sentence, item) && sentence.kind_at(item.name.start) != Some(TokenKind::Quoted)
    }) {
        items.pop();
    }
    items.reverse();
    // "Blog pages" alone is as likely a kind of page as a promise of one.
    if items.len() > 1 { items } else { Vec::new() }
}
