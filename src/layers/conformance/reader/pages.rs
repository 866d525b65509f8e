//! Pages in a sentence: how many, and which.

use std::ops::Range;

use super::items::is_page_path;
use super::sentence::{CONTINUES, DEFINITE, JOINER, QUALITY, Sentence, SentenceRole};
use crate::layers::conformance::claim::{Claim, PageName};
use crate::layers::conformance::language::{Name, Terms, TokenKind};

static NUMBERS: [Terms; 12] = [
    Terms::new("one, single"),
    Terms::new("two, hai"),
    Terms::new("three, ba"),
    Terms::new("four, bốn"),
    Terms::new("five, năm"),
    Terms::new("six, sáu"),
    Terms::new("seven, bảy"),
    Terms::new("eight, tám"),
    Terms::new("nine, chín"),
    Terms::new("ten, mười"),
    Terms::new("eleven, mười một"),
    Terms::new("twelve, mười hai"),
];
static COUNTED: Terms = Terms::new("page, pages, trang");
static COUNT_LABEL: Terms = Terms::new("pages, number of pages, page count, số trang, số lượng trang");
static KIND_OF_PAGE: Terms =
    Terms::new("main, separate, distinct, different, static, html, web, linked, public, top level, new");
static SITE: Terms = Terms::new("site, website, web, app, portfolio, trang web, ứng dụng");
/// Pages of something other than the site.
static PAPER: Terms = Terms::new(
    "pdf, report, reports, document, documents, book, ebook, form, wizard, survey, results, pagination, paginated, \
     print, printed, per, every, each, first, last, long, ago, tài liệu, báo cáo, sách, phân trang, kết quả, mỗi",
);
static EXACTLY: Terms = Terms::new("exactly, đúng, chính xác");
static RANGE: Terms = Terms::new("to, about, around, roughly, approximately, đến, tới, khoảng");

static PAGE_AFTER: Terms = Terms::new("page, route");
static PAGE_BEFORE: Terms = Terms::new("trang");
static HOME: Terms = Terms::new("homepage, trang chủ");
/// Words that hold `trang` and are no page.
static LOOKALIKE: Terms =
    Terms::new("thời trang, nữ trang, nha trang, khẩu trang, phân trang, chân trang, đầu trang");
static PURPOSE: Terms = Terms::new("for");
static CALLED: Terms = Terms::new("called, named, titled, tên, tên là");
static LOCATED: Terms = Terms::new(
    "at, is, lives, served, must, should, be, available, reachable, path, url, tại, ở, nằm, đường dẫn",
);
static UPON: Terms = Terms::new("on, in, at, trên, ở, tại, trong");
static HOLDS: Terms = Terms::new("with, has, containing, showing, that, which, có, với, gồm, hiển thị");
static DEMANDS: Terms = Terms::new("phải, cần, nên, sẽ, không, để, cho, chứa");
static REACHABLE: Terms =
    Terms::new("load, loads, open, opens, reachable, available, live, tồn tại, mở được, truy cập được");

/// Reads "four pages", "a 4-page site" or "Pages: 4", and returns where that stands and the number.
pub fn count(sentence: &mut Sentence) -> Option<(Range<usize>, usize)> {
    let tokens = sentence.tokens;
    let labelled = COUNT_LABEL.at(tokens, 0).filter(|end| sentence.mark_at(*end, ":(")).and_then(|end| {
        let (after, count) = number(sentence, end + 1)?;
        sentence.kind_at(after).is_none_or(|next| next == TokenKind::Mark).then_some((0..after, count))
    });
    let (phrase, count) = labelled.or_else(|| {
        (0..tokens.len()).find_map(|start| {
            let (after, count) = number(sentence, start)?;
            // "Four (4) pages"
            let after = if sentence.mark_at(after, "(") && sentence.mark_at(after + 2, ")") {
                after + 3
            } else {
                after
            };
            Some((start..COUNTED.at(tokens, KIND_OF_PAGE.skip(tokens, after))?, count))
        })
    })?;
    let is_range = phrase.start > 0
        && (RANGE.before(tokens, phrase.start).is_some()
            || number(sentence, phrase.start - 1).is_some()
            || (phrase.start > 1
                && sentence.mark_at(phrase.start - 1, "-")
                && number(sentence, phrase.start - 2).is_some()));
    let nearby = &tokens[phrase.start.saturating_sub(3)..tokens.len().min(phrase.end + 2)];
    let is_of_the_site = SITE.any(&tokens[..tokens.len().min(phrase.end + 3)])
        || sentence.is_filler(0..phrase.start)
        || sentence.mark_at(phrase.start - 1, ":-,");
    let is_one_of_many = count == 1 && SITE.at(tokens, phrase.end).is_none();
    if is_range || PAPER.any(nearby) || !is_of_the_site || is_one_of_many {
        return None;
    }
    // A page that is taken back may be one of those counted.
    let rest = &tokens[phrase.end..];
    if !rest.windows(2).any(|pair| pair[0].is_mark("(") && pair[1].kind == TokenKind::Masked) {
        let exact = EXACTLY.before(tokens, phrase.start).is_some();
        sentence.claim(Claim::PageCount { count, exact }, phrase.clone(), SentenceRole::Introduced);
    }
    sentence.account_for(phrase.clone());
    Some((phrase, count))
}

fn number(sentence: &Sentence, at: usize) -> Option<(usize, usize)> {
    let token = sentence.tokens.get(at).filter(|token| token.kind == TokenKind::Word)?;
    let digits =
        token.text.parse().ok().filter(|count| (1..100).contains(count)).map(|count| (at + 1, count));
    digits.or_else(|| {
        (1..).zip(&NUMBERS).filter_map(|(count, terms)| Some((terms.at(sentence.tokens, at)?, count))).max()
    })
}

struct Mention {
    page: PageName,
    literal: bool,
    tokens: Range<usize>,
}

/// Reads the pages that are named one by one, and notes the page that the sentence speaks of.
pub fn named(sentence: &mut Sentence) {
    let tokens = sentence.tokens;
    let mut mentions = Vec::new();
    for at in 0..tokens.len() {
        let Some(mut mention) = mention(sentence, at).filter(|_| !sentence.is_read(at)) else { continue };
        locate(sentence, &mut mention);
        sentence.account_for(mention.tokens.clone());
        mentions.push(mention);
    }
    let alone =
        mentions.len() == 1 && sentence.found.iter().all(|found| !matches!(found.claim, Claim::Page { .. }));
    for Mention { page, literal, tokens: phrase } in mentions {
        let role = sentence.role(&phrase);
        let opening = DEFINITE.skip_back(tokens, QUALITY.skip_back(tokens, phrase.start));
        let is_upon = UPON.before(tokens, opening).is_some();
        let holds = HOLDS.at(tokens, phrase.end).is_some() || sentence.mark_at(phrase.end, ":-(|");
        let is_place = is_upon
            || role == SentenceRole::Subject
            || (role == SentenceRole::Introduced && holds && sentence.is_filler(0..opening));
        if alone && is_place {
            sentence.place = Some(page.clone());
        }
        let is_named = literal || page.name.as_deref().is_some_and(|name| Name::new(name).is_page());
        if role == SentenceRole::Introduced || (role == SentenceRole::Subject && is_named) {
            sentence.claim(Claim::Page { page, literal }, phrase, role);
        } else if !is_place {
            sentence.forget(phrase);
        }
    }
    if sentence.found.iter().any(|found| matches!(found.claim, Claim::Page { .. })) {
        sentence.account_for_all(&REACHABLE);
    }
}

fn mention(sentence: &Sentence, at: usize) -> Option<Mention> {
    let tokens = sentence.tokens;
    let by_name = |name: Range<usize>, phrase: Range<usize>| {
        let literal = tokens[name.start].kind == TokenKind::Quoted;
        Mention {
            page: PageName { name: Some(sentence.written(name).to_owned()), path: None },
            literal,
            tokens: phrase,
        }
    };
    let by_path = |path: usize, phrase: Range<usize>| {
        let page = PageName { name: None, path: Some(tokens[path].text.clone()) };
        is_page_path(&tokens[path].text).then_some(Mention { page, literal: true, tokens: phrase })
    };
    if let Some(end) = HOME.at(tokens, at) {
        return Some(by_name(at..end, at..end));
    }
    if tokens[at].kind == TokenKind::Path {
        let is_lone = sentence.is_filler(0..at)
            || UPON.before(tokens, at).is_some()
            || sentence.found.iter().any(|found| found.tokens.end + 2 >= at);
        let end = PAGE_AFTER.at(tokens, at + 1);
        return by_path(at, at..end.unwrap_or(at + 1))
            .filter(|_| end.is_some() || (is_lone && (at == 0 || tokens[at].text.len() > 1)));
    }
    let is_vietnamese = PAGE_BEFORE.at(tokens, at).is_some() && LOOKALIKE.before(tokens, at + 1).is_none();
    if !is_vietnamese && PAGE_AFTER.at(tokens, at).is_none() {
        return None;
    }
    let called = CALLED.skip(tokens, at + 1);
    let located = LOCATED.skip(tokens, at + 1);
    let following = match sentence.kind_at(called) {
        Some(TokenKind::Quoted) if is_vietnamese || called > at + 1 => Some(called..called + 1),
        _ => sentence
            .known_after(called, Name::is_page)
            .filter(|name| (is_vietnamese || called > at + 1) && ends_a_name(sentence, name.end)),
    };
    let quoted = (at > 0 && tokens[at - 1].kind == TokenKind::Quoted).then(|| at - 1..at);
    let preceding = quoted
        .or_else(|| sentence.known_before(at, Name::is_page))
        .or_else(|| sentence.described_before(at).filter(|name| number(sentence, name.start).is_none()));
    match (following, preceding.filter(|_| !is_vietnamese)) {
        (Some(name), _) => Some(by_name(name.clone(), at..name.end)),
        (_, Some(name)) => Some(by_name(name.clone(), name.start..at + 1)),
        _ if sentence.kind_at(located) == Some(TokenKind::Path) => by_path(located, at..located + 1),
        _ => {
            let name = sentence.known_after(PURPOSE.at(tokens, at + 1)?, Name::is_page)?;
            sentence
                .kind_at(name.end)
                .is_none_or(|next| next == TokenKind::Mark)
                .then(|| by_name(name.clone(), at..name.end))
        }
    }
}

/// Nothing closes a name that follows its noun. Where other words run on from it, it was the start of a clause.
fn ends_a_name(sentence: &Sentence, at: usize) -> bool {
    let is_grammar = |terms: &&Terms| terms.at(sentence.tokens, at).is_some();
    sentence.kind_at(at) != Some(TokenKind::Word)
        || [&CONTINUES, &JOINER, &HOLDS, &LOCATED, &UPON, &REACHABLE, &DEMANDS].iter().any(is_grammar)
}

/// Adds the path in "the About page at /about" or "About page (/about)".
fn locate(sentence: &Sentence, mention: &mut Mention) {
    let end = mention.tokens.end;
    let at = LOCATED.skip(sentence.tokens, end + usize::from(sentence.mark_at(end, ":-(|,")));
    let path =
        sentence.tokens.get(at).filter(|token| token.kind == TokenKind::Path && is_page_path(&token.text));
    if let (Some(path), None) = (path, &mention.page.path) {
        (mention.page.path, mention.literal) = (Some(path.text.clone()), true);
        mention.tokens.end = at + 1 + usize::from(sentence.mark_at(at + 1, ")"));
    }
}
