//! A set of words and phrases, matched whatever their letter case.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use super::{Token, TokenKind, tokens};

/// Written as one comma-separated string.
pub struct Terms {
    written: &'static str,
    /// By first word, longest first.
    phrases: OnceLock<HashMap<String, Vec<Vec<Token>>>>,
}

impl Terms {
    pub const fn new(written: &'static str) -> Self {
        Self { written, phrases: OnceLock::new() }
    }

    /// Where the longest term that starts at `start` ends.
    pub fn at(&self, tokens: &[Token], start: usize) -> Option<usize> {
        let rest = tokens.get(start..)?;
        let candidates = self.phrases().get(&rest.first()?.text)?;
        candidates.iter().find(|phrase| begins(rest, phrase)).map(|phrase| start + phrase.len())
    }

    /// Where the longest term that ends at `end` starts.
    pub fn before(&self, tokens: &[Token], end: usize) -> Option<usize> {
        let tokens = tokens.get(..end)?;
        (end.saturating_sub(5)..end).find(|start| self.at(tokens, *start) == Some(end))
    }

    /// Every place where a term stands; none overlaps another.
    pub fn all(&self, tokens: &[Token]) -> Vec<Range<usize>> {
        let (mut found, mut start) = (Vec::new(), 0);
        while start < tokens.len() {
            let end = self.at(tokens, start);
            found.extend(end.map(|end| start..end));
            start = end.unwrap_or(start + 1);
        }
        found
    }

    pub fn any(&self, tokens: &[Token]) -> bool {
        (0..tokens.len()).any(|start| self.at(tokens, start).is_some())
    }

    /// Whether the tokens are one term, and nothing more.
    pub fn is(&self, tokens: &[Token]) -> bool {
        self.at(tokens, 0) == Some(tokens.len())
    }

    /// The first position from `start` on at which no term stands.
    pub fn skip(&self, tokens: &[Token], mut start: usize) -> usize {
        while let Some(end) = self.at(tokens, start) {
            start = end;
        }
        start
    }

    /// As [`Self::skip`], backwards.
    pub fn skip_back(&self, tokens: &[Token], mut end: usize) -> usize {
        while let Some(start) = self.before(tokens, end) {
            end = start;
        }
        end
    }

    fn phrases(&self) -> &HashMap<String, Vec<Vec<Token>>> {
        self.phrases.get_or_init(|| {
            let mut phrases: Vec<_> = self.written.split(',').map(tokens).collect();
            phrases.sort_by_key(|phrase| std::cmp::Reverse(phrase.len()));
            let mut by_first: HashMap<String, Vec<_>> = HashMap::new();
            for phrase in phrases.into_iter().filter(|phrase| !phrase.is_empty()) {
                by_first.entry(phrase[0].text.clone()).or_default().push(phrase);
            }
            by_first
        })
    }
}

/// Without accents, one Vietnamese word is often an English one too (can, ban, them); two in a row are not.
fn begins(tokens: &[Token], phrase: &[Token]) -> bool {
    let same = |(token, term): (&Token, &Token)| {
        let may_lack_accents = token.accents.is_empty() && (token.loose || phrase.len() > 1);
        matches!(token.kind, TokenKind::Word | TokenKind::Mark)
            && token.text == term.text
            && (token.accents == term.accents || may_lack_accents)
    };
    tokens.len() >= phrase.len() && tokens.iter().zip(phrase).all(same)
}
