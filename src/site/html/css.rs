//! The addresses in a style sheet, each with the rule that would make a browser ask for it.

use cssparser::{ParseError, Parser, Token};

use super::{Link, LinkContext, LinkKind};

const DEPTH_LIMIT: usize = 32;

#[derive(Debug, Default)]
pub struct Sheet {
    pub links: Vec<Link>,
    /// Each font list that a rule sets, in lower case, with that rule's selector.
    pub font_uses: Vec<(String, String)>,
}

impl Sheet {
    pub fn read(css: &str, first_line: u32) -> Self {
        let mut sheet = Self::default();
        sheet.block(&mut Parser::new(css), "", first_line, 0);
        sheet
    }

    fn block(&mut self, parser: &mut Parser, selector: &str, first_line: u32, depth: usize) {
        let is_face = selector == "@font-face";
        let (first_link, mut family) = (self.links.len(), String::new());
        let (mut start, mut found) = (parser.position(), Vec::new());
        loop {
            parser.skip_whitespace();
            let (end, line) = (parser.position(), first_line + parser.current_source_location().line);
            let token = parser.next().ok().cloned();
            let statement = without_comments(parser.slice(start..end));
            match token {
                Some(Token::CurlyBracketBlock) if depth < DEPTH_LIMIT => {
                    let lower = statement.to_ascii_lowercase();
                    let inner = if lower == "@font-face" {
                        &lower
                    } else if statement.starts_with('@') {
                        selector
                    } else {
                        statement
                    };
                    nested(parser, |parser| self.block(parser, inner, first_line, depth + 1));
                    found.clear();
                    start = parser.position();
                }
                Some(Token::Semicolon) | None => {
                    let (property, value) = statement.split_once(':').unwrap_or_default();
                    match property.trim().to_ascii_lowercase().as_str() {
                        "font-family" if is_face => {
                            family = value.trim().trim_matches(['"', '\'']).to_lowercase()
                        }
                        "font-family" | "font" => {
                            self.font_uses.push((value.to_lowercase(), selector.to_owned()))
                        }
                        // A custom property's address is resolved where it is used; the others are for old browsers.
                        custom
                            if custom.starts_with("--")
                                || custom.ends_with("behavior")
                                || custom.ends_with("filter") =>
                        {
                            found.clear()
                        }
                        _ => {}
                    }
                    self.add(std::mem::take(&mut found), statement, selector);
                    if token.is_none() {
                        break;
                    }
                    start = parser.position();
                }
                Some(Token::QuotedString(address)) if statement.eq_ignore_ascii_case("@import") => {
                    found.push((address.to_string(), line))
                }
                Some(token) => addresses(parser, &token, first_line, line, &mut found, depth),
            }
        }
        if is_face {
            for link in &mut self.links[first_link..] {
                link.context =
                    Some(Box::new(LinkContext::FontFace { family: family.clone(), face: first_link as u32 }));
            }
        }
    }

    fn add(&mut self, found: Vec<(String, u32)>, statement: &str, selector: &str) {
        let kind = match statement.get(..7) {
            Some(rule) if rule.eq_ignore_ascii_case("@import") => LinkKind::Style,
            _ if statement.starts_with('@') => return,
            _ if selector == "@font-face" => LinkKind::Font,
            _ => LinkKind::Image,
        };
        for (address, line) in
            found.iter().filter(|(address, _)| !address.is_empty() && !address.starts_with('#'))
        {
            let link = Link::new(address, kind, Some(*line));
            self.links.push(if selector.is_empty() {
                link
            } else {
                link.within(LinkContext::Selector(selector.to_owned()))
            });
        }
    }
}

/// The addresses in a `style` attribute.
pub(super) fn inline(declarations: &str, line: u32) -> Vec<Link> {
    Sheet::read(declarations, line).links
}

fn addresses(
    parser: &mut Parser,
    token: &Token,
    first_line: u32,
    line: u32,
    found: &mut Vec<(String, u32)>,
    depth: usize,
) {
    match token {
        Token::UnquotedUrl(address) => found.push((address.to_string(), line)),
        Token::Function(name) if depth < DEPTH_LIMIT => {
            let takes_strings = name.eq_ignore_ascii_case("url") || name.ends_with("image-set");
            nested(parser, |parser| {
                while let Ok(token) = parser.next().cloned() {
                    let line = first_line + parser.current_source_location().line;
                    match token {
                        Token::QuotedString(address) if takes_strings => {
                            found.push((address.to_string(), line))
                        }
                        token => addresses(parser, &token, first_line, line, found, depth + 1),
                    }
                }
            });
        }
        _ => {}
    }
}

fn nested(parser: &mut Parser, read: impl FnOnce(&mut Parser)) {
    // Both readers consume their whole block, and an error in CSS costs a browser only that block too.
    let _ = parser.parse_nested_block(|parser| {
        read(parser);
        Ok::<_, ParseError<()>>(())
    });
}

fn without_comments(mut statement: &str) -> &str {
    while let Some((_, rest)) =
        statement.trim_start().strip_prefix("/*").and_then(|rest| rest.split_once("*/"))
    {
        statement = rest;
    }
    statement.trim()
}
