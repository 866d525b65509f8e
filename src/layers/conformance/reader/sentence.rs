//! One sentence as it is being read: which claims it makes, and which words they account for.

use std::ops::Range;

use crate::layers::conformance::claim::{Claim, PageName};
use crate::layers::conformance::language::{Name, Terms, Token, TokenKind};

pub static INDEFINITE: Terms = Terms::new("a, an, one, another, một");
pub static DEFINITE: Terms = Terms::new("the, our, my, its, their, this");
pub static JOINER: Terms = Terms::new("and, plus, as well as, và, cùng");
pub static WORKING: Terms =
    Terms::new("working, functional, functioning, works, work, hoạt động, dùng được, chạy được");

/// Words before a name that are no part of it.
pub static QUALITY: Terms = Terms::new(
    "working, functional, functioning, fully, real, new, simple, basic, short, small, separate, dedicated, static, \
     proper, own, online, clear, big, large, prominent, visible, nice, beautiful, modern, clean, responsive, fast, \
     single, web, html, full, whole, entire, same, long, blank, custom, good, great, pretty, minimal, elegant, \
     accessible, mobile, friendly, interactive, plain, stylish, professional",
);

static HAVING: Terms = Terms::new(
    "has, have, having, with, add, adds, added, adding, include, includes, including, contain, contains, need, needs, \
     want, build, builds, create, creates, make, implement, implements, provide, provides, offer, offers, ship, ships, \
     show, shows, feature, features, is, are, be, also, có, gồm, bao gồm, thêm, tạo, làm, cần, với, xây dựng, kèm",
);
static PREPOSITION: Terms = Terms::new("to, from, of, on, in, into, at, for, through, via, by, as, than");
pub static CONTINUES: Terms =
    Terms::new("with, that, which, where, at, on, for, and, có, với, gồm, tại, ở, và");

/// Words that promise nothing in themselves.
pub static FILLER: Terms = Terms::new(
    "a, an, the, our, my, its, it, their, this, these, that, which, there, there's, we, i, i'd, we'd, you, me, us, \
     is, are, be, must, should, shall, will, would, like, please, to, of, on, in, at, for, with, and, plus, also, \
     as well as, too, has, have, having, add, adds, added, include, includes, including, contain, contains, \
     consists, consisting, need, needs, want, build, create, make, implement, provide, provides, offer, offers, \
     ship, ships, show, shows, exist, exists, site, website, web, app, project, pr, pull request, change, following, \
     namely, total, in all, at least, exactly, all, working, functional, functioning, fully, works, work, real, \
     really, actually, new, simple, basic, small, separate, static, called, named, done, yes, required, \
     có, phải, cần, sẽ, nên, là, và, với, của, một, các, những, gồm, bao gồm, thêm, tạo, làm, xây dựng, hãy, tôi, \
     chúng tôi, muốn, cho, trên, ở, tại, trong, được, này, sau, sau đây, như sau, trang web, ứng dụng, tổng cộng, \
     ít nhất, đúng, đủ, hoạt động, dùng được, tốt, thật, thực sự, mới, đơn giản, hiển thị",
);

/// How a sentence brings a thing up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SentenceRole {
    /// "Add a contact form."
    Introduced,
    /// "The contact form remembers my name."
    Subject,
    /// "Link the footer to the contact form."
    Mentioned,
}

pub struct Found {
    pub claim: Claim,
    pub tokens: Range<usize>,
    pub role: SentenceRole,
}

pub struct Sentence<'a> {
    text: &'a str,
    pub tokens: &'a [Token],
    read: Vec<bool>,
    pub found: Vec<Found>,
    /// The page that it speaks of.
    pub place: Option<PageName>,
}

impl<'a> Sentence<'a> {
    pub fn new(text: &'a str, tokens: &'a [Token]) -> Self {
        Self { text, tokens, read: vec![false; tokens.len()], found: Vec::new(), place: None }
    }

    pub fn written(&self, range: Range<usize>) -> &'a str {
        match &self.tokens[range] {
            [] => "",
            [only] if only.kind == TokenKind::Quoted => &only.text,
            [first, .., last] => &self.text[first.span.start..last.span.end],
            [only] => self.text[only.span.clone()].trim_matches('`'),
        }
    }

    pub fn kind_at(&self, at: usize) -> Option<TokenKind> {
        self.tokens.get(at).map(|token| token.kind)
    }

    pub fn mark_at(&self, at: usize, marks: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is_mark(marks))
    }

    pub fn is_read(&self, at: usize) -> bool {
        self.read.get(at) == Some(&true)
    }

    pub fn account_for(&mut self, range: Range<usize>) {
        self.read[range].fill(true);
    }

    pub fn forget(&mut self, range: Range<usize>) {
        self.read[range].fill(false);
    }

    pub fn account_for_all(&mut self, terms: &Terms) {
        terms.all(self.tokens).into_iter().for_each(|range| self.account_for(range));
    }

    /// The places of `terms` that no claim has taken.
    pub fn open(&self, terms: &Terms) -> Vec<Range<usize>> {
        terms.all(self.tokens).into_iter().filter(|range| !self.is_read(range.start)).collect()
    }

    pub fn claim(&mut self, claim: Claim, tokens: Range<usize>, role: SentenceRole) {
        self.account_for(tokens.clone());
        self.found.push(Found { claim, tokens, role });
    }

    /// The positions of the words that promise something and that no claim accounts for.
    pub fn unread(&self) -> Vec<usize> {
        let mut read = self.read.clone();
        FILLER.all(self.tokens).into_iter().for_each(|range| read[range].fill(true));
        (0..read.len()).filter(|at| !read[*at] && self.tokens[*at].kind != TokenKind::Mark).collect()
    }

    pub fn is_filler(&self, range: Range<usize>) -> bool {
        self.skip_filler(range.start) >= range.end
    }

    pub fn skip_filler(&self, start: usize) -> usize {
        FILLER.skip(self.tokens, start)
    }

    pub fn role(&self, phrase: &Range<usize>) -> SentenceRole {
        let tokens = self.tokens;
        let start = QUALITY.skip_back(tokens, phrase.start);
        let opens = |at: usize| at == 0 || self.mark_at(at - 1, ";");
        let lists = |at: usize| self.mark_at(at - 1, ",:-(|&") || JOINER.before(tokens, at).is_some();
        let stands_alone =
            self.kind_at(phrase.end).is_none_or(|next| next == TokenKind::Mark || next == TokenKind::Path)
                || CONTINUES.at(tokens, phrase.end).is_some();
        match (INDEFINITE.before(tokens, start), DEFINITE.before(tokens, start)) {
            (Some(article), _) if PREPOSITION.before(tokens, article).is_some() => SentenceRole::Mentioned,
            (Some(_), _) => SentenceRole::Introduced,
            (_, Some(article)) if opens(article) => SentenceRole::Subject,
            (_, Some(article))
                if HAVING.before(tokens, article).or(JOINER.before(tokens, article)).is_some() =>
            {
                SentenceRole::Introduced
            }
            (_, Some(_)) => SentenceRole::Mentioned,
            _ if opens(start) && !stands_alone => SentenceRole::Subject,
            _ if opens(start) || lists(start) || HAVING.before(tokens, start).is_some() => {
                SentenceRole::Introduced
            }
            _ => SentenceRole::Mentioned,
        }
    }

    /// The longest well-known name that ends at `end`.
    pub fn known_before(&self, end: usize, fits: impl Fn(&Name) -> bool) -> Option<Range<usize>> {
        let is_telling = |start: &usize| !Name::new(&self.tokens[*start].text).key().is_empty();
        let starts = (end.saturating_sub(4)..end).filter(is_telling);
        starts.map(|start| start..end).find(|range| self.is_known(range, &fits))
    }

    /// The longest well-known name that starts at `start`.
    pub fn known_after(&self, start: usize, fits: impl Fn(&Name) -> bool) -> Option<Range<usize>> {
        let ends = (start + 1..=(start + 4).min(self.tokens.len())).rev();
        let ends = ends
            .filter(|end| JOINER.before(self.tokens, *end).is_none() && self.tokens[end - 1].text != "trang");
        ends.map(|end| start..end).find(|range| self.is_known(range, &fits))
    }

    fn is_known(&self, range: &Range<usize>, fits: impl Fn(&Name) -> bool) -> bool {
        range.clone().all(|at| self.tokens[at].kind == TokenKind::Word && !self.is_read(at))
            && fits(&Name::new(self.written(range.clone())))
    }

    /// One or two words between an article and `end`, as in "a workshops page".
    pub fn described_before(&self, end: usize) -> Option<Range<usize>> {
        let is_word = |at: usize| {
            self.tokens[at].kind == TokenKind::Word
                && self.tokens[at].text.starts_with(char::is_alphabetic)
                && !self.is_read(at)
                && self.skip_filler(at) == at
        };
        let starts = (end.saturating_sub(2)..end)
            .rev()
            .take_while(|at| is_word(*at) && QUALITY.at(self.tokens, *at).is_none());
        let start = starts.last()?;
        let opening = QUALITY.skip_back(self.tokens, start);
        (opening == 0
            || INDEFINITE.before(self.tokens, opening).or(DEFINITE.before(self.tokens, opening)).is_some())
        .then_some(start..end)
    }
}
