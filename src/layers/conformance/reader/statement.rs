//! From a block to its sentences, and from a sentence to its statement.

use super::block::{Block, Shape};
use super::lists::{self, Listing};
use super::sentence::{Found, Sentence, SentenceRole};
use super::{abilities, game, items, pages, parts};
use crate::layers::conformance::claim::{Claim, PageName, Stated, Statement};
use crate::layers::conformance::language::{Name, Token, TokenKind};
use crate::text;

/// Nobody writes a longer sentence, and reading one takes time quadratic in its length.
const LONGEST_SENTENCE: usize = 200;
const LONGEST_QUOTE: usize = 600;

pub fn sentences(text: &str, tokens: &[Token]) -> Vec<Vec<Token>> {
    let is_row = tokens.iter().any(|token| token.is_mark("|"));
    let mut sentences = vec![Vec::new()];
    for (at, token) in tokens.iter().enumerate() {
        sentences.last_mut().into_iter().for_each(|sentence| sentence.push(token.clone()));
        let abbreviates = at > 0
            && matches!(
                tokens[at - 1].text.as_str(),
                "e.g" | "i.e" | "eg" | "vs" | "vd" | "dr" | "mr" | "mrs" | "st"
            );
        let is_spaced = text[token.span.end..].starts_with(' ') || !text[token.span.clone()].is_ascii();
        if token.is_mark(".?") && is_spaced && !abbreviates && !is_row {
            sentences.push(Vec::new());
        }
    }
    sentences.retain(|sentence| sentence.iter().any(|token| token.kind != TokenKind::Mark));
    for sentence in sentences.iter_mut().filter(|sentence| sentence.len() > LONGEST_SENTENCE) {
        sentence.truncate(LONGEST_SENTENCE);
        sentence.iter_mut().for_each(|token| token.kind = TokenKind::Masked);
    }
    sentences
}

/// Finds the sentence's claims. If it `leads_in` to other blocks, this returns what those are a list of.
pub fn read(
    sentence: &mut Sentence,
    block: &Block,
    listing: Option<Listing>,
    leads_in: bool,
    is_game: bool,
) -> Option<Listing> {
    let counted = pages::count(sentence);
    lists::inline(sentence, counted.clone());
    if let Some(listing) = listing.filter(|_| counted.is_none() && sentence.found.is_empty()) {
        let items: Vec<_> =
            items::from(sentence, 0).into_iter().filter(|item| listing.admits(item)).collect();
        // Under "Pages", a bare line may be a name or a list of them, but it may also be a remark.
        let evident = items.iter().filter(|item| listing.is_evident(sentence, item)).count();
        let is_bare_name =
            sentence.tokens.len() <= 3 && sentence.tokens.iter().all(|token| token.kind == TokenKind::Word);
        let is_list = is_bare_name || 2 * evident > items.len();
        for (place, item) in items.iter().enumerate().filter(|_| is_list || block.shape != Shape::Paragraph) {
            // After a bullet's first name, the rest may say what that holds.
            if is_list || place == 0 || listing.is_evident(sentence, item) {
                listing.take(sentence, item);
            }
        }
    }
    if sentence.found.is_empty() {
        lists::addressed(sentence);
    }
    pages::named(sentence);
    if let [Found { claim: Claim::Page { page, .. }, tokens, .. }] = sentence.found.as_slice()
        && (listing == Some(Listing::Pages) || sentence.unread().is_empty())
        && sentence.is_filler(0..tokens.start.saturating_sub(if listing.is_some() { 3 } else { 0 }))
    {
        sentence.place = Some(page.clone());
    }
    parts::read(sentence);
    game::read(sentence, is_game);
    leads_in.then(|| Listing::announced(sentence, counted.map(|(phrase, _)| phrase))).flatten()
}

/// `page` is the page that the sentence stands under.
pub fn of(sentence: Sentence, block: &Block, page: Option<&PageName>) -> Statement {
    let tokens = sentence.tokens;
    let written =
        |first: &Token, last: &Token| text::clip(&block.text[first.span.start..last.span.end], LONGEST_QUOTE);
    let quote =
        tokens.first().zip(tokens.last()).map(|(first, last)| written(first, last)).unwrap_or_default();
    let unread: Vec<_> = sentence.unread().into_iter().map(|at| tokens[at].text.clone()).collect();
    let names_pages =
        sentence.found.iter().filter(|found| matches!(found.claim, Claim::Page { .. })).count() > 1;
    let place = sentence.place.as_ref().or(page).filter(|_| !names_pages).cloned();
    let has_parts = sentence.found.iter().any(|found| !matches!(found.claim, Claim::Page { .. }));
    let in_passing = |found: &Found| match (&found.claim, found.role) {
        (_, SentenceRole::Introduced) => false,
        (Claim::Page { .. }, _) => has_parts || !unread.is_empty(),
        _ => !unread.is_empty(),
    };
    let says_it_all =
        unread.is_empty() && sentence.found.iter().filter(|found| !in_passing(found)).count() == 1;
    let mut found: Vec<_> = sentence.found.iter().collect();
    found.sort_by_key(|found| found.tokens.start);
    let stated = |found: &Found| {
        let (first, last) = (&tokens[found.tokens.start], &tokens[found.tokens.end - 1]);
        let mut claim = found.claim.clone();
        claim.part_mut().into_iter().for_each(|part| part.page.clone_from(&place));
        let in_passing = in_passing(found);
        // A row that is kept must not seem to vouch for the rest of its sentence.
        let quote = if says_it_all || in_passing { quote.clone() } else { written(first, last) };
        Stated { line: block.line_of(first.span.start), quote, claim, in_passing }
    };
    // A heading such as "Sound" or "Score" names a topic.
    let is_topic =
        |found: &&Found| block.shape == Shape::Heading && matches!(found.claim, Claim::Sound | Claim::Score);
    // "Click the Edit button on GitHub" takes nothing for granted about the site.
    let is_idle = |found: &Found| {
        let is_well_known = match &found.claim {
            Claim::Form { part, .. } => Name::new(&part.name).is_page(),
            other => other.part().is_none(),
        };
        found.role == SentenceRole::Mentioned && !unread.is_empty() && !is_well_known
    };
    let claims = found.into_iter().filter(|found| !is_topic(found) && !is_idle(found)).map(stated).collect();
    let abilities = match block.shape {
        Shape::Heading => Vec::new(),
        _ => abilities::read(&sentence, &quote, block.shape != Shape::Paragraph),
    };
    Statement {
        line: block.line_of(tokens.first().map_or(0, |first| first.span.start)),
        quote,
        claims,
        unread,
        abilities,
    }
}
