//! Splits text into words, quotations, paths and marks.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Quoted,
    Path,
    Mark,
    /// Denied, postponed or only an example, so that nothing may be read from it.
    Masked,
}

#[derive(Debug, Clone)]
pub struct Token {
    pub kind: TokenKind,
    /// A word in lower case without accents; a quotation or a path as it is written.
    pub text: String,
    /// Sorted, because Vietnamese spellings disagree on which vowel carries the tone.
    pub accents: Vec<char>,
    /// Whether its writer leaves accents out, so that it may stand for a word that has some.
    pub loose: bool,
    pub span: Range<usize>,
}

impl Token {
    pub fn is_mark(&self, marks: &str) -> bool {
        self.kind == TokenKind::Mark && marks.contains(&self.text)
    }

    fn word(written: &str, span: Range<usize>) -> Self {
        let lower =
            written.nfkc().collect::<String>().to_lowercase().replace('đ', "d\u{335}").replace('’', "'");
        let (mut accents, letters): (Vec<_>, Vec<_>) = lower.nfd().partition(|c| is_combining_mark(*c));
        accents.sort_unstable();
        Self { kind: TokenKind::Word, text: String::from_iter(letters), accents, loose: false, span }
    }

    fn literal(kind: TokenKind, text: &str, span: Range<usize>) -> Self {
        Self { kind, text: text.trim().to_owned(), accents: Vec::new(), loose: false, span }
    }
}

/// In bytes. Without a bound, each quotation mark that is never closed would cost a search to the end.
const LONGEST_PIECE: usize = 500;

static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let letter = r"[\p{L}\p{N}\p{M}]";
    Regex::new(&format!(
        r#"^(?:(?<quoted>"[^"]+"|“[^”]+”|„[^“”]+[“”]|«[^»]+»|「[^」]+」|`[^`]+`|['‘](?:[^'’]|['’]{letter})+['’])|(?<address>(?i:https?)://\S*[^\s.,;)]|[\w.+-]+@[\w.-]*\w)|(?<path>(?:/?#!?|\.)?/[^\s,;()|"`”]*|[\w-]+(?:/[\w-]+)*\.(?i:html?)\b)|(?<word>{letter}+(?:['’.]{letter}+)*))"#
    ))
    .expect("valid pattern")
});

pub fn tokens(text: &str) -> Vec<Token> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let (before, rest) = (&text[..at], &text[at..text.floor_char_boundary(at + LONGEST_PIECE)]);
        let joined = before.chars().next_back().is_some_and(char::is_alphanumeric);
        let piece = PIECE.captures(rest).filter(|_| !(joined && "/'‘.".contains(first)));
        let Some(piece) = piece else {
            let span = at..at + first.len_utf8();
            at = span.end;
            found.extend(
                mark(first, joined, &text[at..]).map(|mark| Token::literal(TokenKind::Mark, mark, span)),
            );
            continue;
        };
        let written = match piece.name("path") {
            Some(path) => path.as_str().trim_end_matches(['.', ':', '!', '?']),
            None => &piece[0],
        };
        let span = at..at + written.len();
        at = span.end;
        found.push(match (piece.name("quoted"), piece.name("path")) {
            (Some(_), _) => quotation(written, span),
            // A slash between two words separates them.
            (_, Some(_)) if written == "/" && separates(before, &text[at..]) => {
                Token::literal(TokenKind::Mark, "/", span)
            }
            (_, Some(_)) => Token::literal(TokenKind::Path, written, span),
            _ => Token::word(written, span),
        });
    }
    found
}

/// The words alone, also those inside quotations and paths, with accents optional.
pub fn words(text: &str) -> Vec<Token> {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\p{L}\p{N}\p{M}]+").expect("valid pattern"));
    WORD.find_iter(text)
        .map(|word| Token { loose: true, ..Token::word(word.as_str(), word.range()) })
        .collect()
}

/// `wanted` as `text` has it, whatever its letter case and punctuation. Accents count if `wanted` has any.
pub fn find_words(text: &str, wanted: &str) -> Option<String> {
    // Prices hang on their symbols, and Thai, Chinese and Japanese have no spaces to tell words by.
    if wanted
        .contains(|c| "$€£¥₫%".contains(c) || matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}'))
    {
        return crate::text::fold(text).contains(&crate::text::fold(wanted)).then(|| wanted.to_owned());
    }
    let (shown, wanted) = (words(text), words(wanted));
    let is_bare = wanted.iter().all(|word| word.accents.is_empty());
    let same = |(shown, wanted): (&Token, &Token)| {
        shown.text == wanted.text && (is_bare || shown.accents == wanted.accents)
    };
    let run = shown
        .windows(wanted.len().max(1))
        .find(|run| !wanted.is_empty() && run.iter().zip(&wanted).all(same))?;
    Some(text[run[0].span.start..run[run.len() - 1].span.end].to_owned())
}

fn separates(before: &str, after: &str) -> bool {
    before.trim_end().ends_with(char::is_alphanumeric)
        && after.trim_start().starts_with(char::is_alphanumeric)
        && !before.split_whitespace().next_back().is_some_and(|word| word.eq_ignore_ascii_case("at"))
}

fn quotation(written: &str, span: Range<usize>) -> Token {
    let mut inner = written.chars();
    let (is_code, _) = (inner.next() == Some('`'), inner.next_back());
    let inner = inner.as_str().trim();
    let is_path = PIECE
        .captures(inner)
        .and_then(|piece| piece.name("path"))
        .is_some_and(|path| path.len() == inner.len());
    if is_path {
        Token::literal(TokenKind::Path, inner, span)
    } else if is_code && (!inner.contains(' ') || inner.contains(['(', '=', '<', '{', '-', '_', '/'])) {
        // Code names an identifier or a command more often than words on a page.
        Token::word(inner, span)
    } else {
        Token::literal(TokenKind::Quoted, inner, span)
    }
}

/// The marks that shape a sentence, each in one spelling. A hyphen inside a word is none.
fn mark(written: char, joined: bool, after: &str) -> Option<&'static str> {
    Some(match written {
        '-' if joined && after.starts_with(char::is_alphanumeric) => return None,
        '-' | '–' | '—' | '→' | '=' => "-",
        ',' | '、' | '，' | '·' | '+' => ",",
        '.' | '!' | '。' | '…' => ".",
        '?' | '？' => "?",
        ':' | '：' => ":",
        '(' | '[' => "(",
        ')' | ']' => ")",
        '❌' | '🚫' | '✗' => "✗",
        ';' => ";",
        '|' => "|",
        '/' => "/",
        '&' => "&",
        _ => return None,
    })
}
