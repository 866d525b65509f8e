//! The tags in a source file of any kind: HTML, JSX, single-file components, templates and strings.

use std::sync::LazyLock;

use regex::Regex;

use crate::repo::Source;
use crate::text;

/// Stands for whatever an expression puts into text or a value.
pub(super) const HOLE: char = '\u{1}';
const TAG_LIMIT: usize = 6000;
const TEXT_LIMIT: usize = 400;
const DEPTH_LIMIT: usize = 200;

#[derive(Debug, Default)]
pub(super) struct WrittenTag {
    pub name: String,
    /// By their names in HTML. An expression's value is its code, after a [`HOLE`].
    pub attributes: Vec<(String, String)>,
    /// Whether it takes further attributes from an expression.
    pub spreads: bool,
    /// Whether those are its own component's properties.
    pub passes_on: bool,
    /// Its own and its children's, without white space.
    pub text: String,
    pub line: u32,
    pub parent: Option<usize>,
}

impl WrittenTag {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn is_component(&self) -> bool {
        let is_shouted = self.name.len() < 12 && !self.name.contains(char::is_lowercase);
        (self.name.starts_with(char::is_uppercase) && !is_shouted) || self.name.contains(['.', '-', ':'])
    }
}

pub(super) fn tags(source: &Source, extension: &str) -> Vec<WrittenTag> {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)<!--.*?-->|\{/\*.*?\*/\}|(?m)^\s*//.*?$|<(/?)([A-Za-z][\w.:-]*)")
            .expect("valid pattern")
    });
    if matches!(extension, "pug" | "jade") {
        return indented(source);
    }
    let code = source.text();
    let mut tags: Vec<WrittenTag> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let mut at = 0;
    while let Some(found) = START.captures_at(code, at) {
        let whole = found.get_match();
        if open.iter().any(|index| tags[*index].text.len() < TEXT_LIMIT) {
            let between = plain(&code[at..whole.start()]);
            for index in &open {
                let text = &mut tags[*index].text;
                text.push_str(if text.len() < TEXT_LIMIT { &between } else { "" });
            }
        }
        at = whole.end();
        let Some(name) = found.get(2).map(|name| name.as_str()) else { continue };
        if !found[1].is_empty() {
            open.truncate(
                open.iter()
                    .rposition(|index| tags[*index].name.eq_ignore_ascii_case(name))
                    .unwrap_or(open.len()),
            );
            at += code[at..].len() - code[at..].trim_start().trim_start_matches('>').len();
            continue;
        }
        let mut tag = WrittenTag {
            name: name.to_owned(),
            line: source.line_of(whole.start()),
            parent: open.last().copied(),
            ..WrittenTag::default()
        };
        let Some(length) =
            read_attributes(&code[at..code.floor_char_boundary(at + TAG_LIMIT)], '>', &mut tag)
        else {
            continue;
        };
        at += length;
        let is_void =
            matches!(&*name.to_ascii_lowercase(), "img" | "input" | "br" | "hr" | "meta" | "link" | "source")
                && !tag.is_component();
        if tag.is_component() && code[..at].ends_with("/>") && !name.ends_with("Icon") {
            // What a component renders is unknown, and may be nothing.
            open.iter().for_each(|index| tags[*index].text.push(HOLE));
        }
        if !is_void && !code[..at].ends_with("/>") && open.len() < DEPTH_LIMIT {
            open.push(tags.len());
        }
        tags.push(tag);
    }
    tags
}

/// Reads up to `end`, and returns how many bytes that took.
fn read_attributes(code: &str, end: char, tag: &mut WrittenTag) -> Option<usize> {
    let mut rest = code;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '/' | ',' | '\\'));
        if let Some(after) = rest.strip_prefix(end) {
            return Some(code.len() - after.len());
        }
        if rest.starts_with(['{', '<']) || rest.starts_with("${") {
            tag.spreads = true;
            tag.passes_on |= ["{...props", "{...rest", "{...$$", "{...other"]
                .iter()
                .any(|spread| rest.starts_with(spread));
            rest = &rest
                [value_length(rest.trim_start_matches('$'), end)? + usize::from(rest.starts_with('$'))..];
            continue;
        }
        let length =
            rest.find(|c: char| c.is_whitespace() || c == end || matches!(c, '=' | '/' | ',' | ';'))?;
        let (name, after) = rest.split_at(length);
        if name.is_empty() {
            return None;
        }
        let mut value = "";
        rest = after;
        if let Some(after) = after.trim_start().strip_prefix('=') {
            let after = after.trim_start().trim_start_matches('\\');
            (value, rest) = after.split_at(value_length(after, end)?);
        }
        tag.spreads |= name == "v-bind";
        tag.attributes.push(attribute(name, value));
    }
}

fn value_length(code: &str, end: char) -> Option<usize> {
    match code.chars().next()? {
        quote @ ('"' | '\'' | '`') => {
            // A template's expression may hold quotes of its own.
            let mut depth = 0_usize;
            let closes = |(_, c): &(usize, char)| {
                depth = if *c == '{' { depth + 1 } else { depth.saturating_sub(usize::from(*c == '}')) };
                *c == quote && depth == 0
            };
            code.char_indices().skip(1).find(closes).map(|(at, _)| at + 1)
        }
        '{' => {
            let mut depth = 0;
            let closes = |(_, c): &(usize, char)| {
                depth += i32::from(*c == '{') - i32::from(*c == '}');
                depth == 0
            };
            code.char_indices().find(closes).map(|(at, _)| at + 1)
        }
        '<' if code.starts_with("<?") || code.starts_with("<%") => {
            code.find("?>").or(code.find("%>")).map(|at| at + 2)
        }
        '<' => None,
        _ => code.find(|c: char| c.is_whitespace() || c == end),
    }
}

fn attribute(name: &str, value: &str) -> (String, String) {
    let bound = name
        .strip_prefix(':')
        .or(name.strip_prefix("v-bind:"))
        .or(name.strip_prefix('[').and_then(|name| name.strip_suffix(']')));
    let name = match bound.unwrap_or(name) {
        "className" | "class:list" => "class".to_owned(),
        "htmlFor" => "for".to_owned(),
        "to" | "routerLink" => "href".to_owned(),
        other => other.to_ascii_lowercase(),
    };
    let code = value.strip_prefix('{').and_then(|value| value.strip_suffix('}')).map_or(value, str::trim);
    let quoted = code.strip_prefix(['"', '\'', '`']).and_then(|rest| rest.strip_suffix(&code[..1]));
    let literal =
        quoted.or(Some(value).filter(|_| code == value)).map(|literal| literal.trim_end_matches('\\'));
    let is_plain = |literal: &&str| {
        bound.is_none()
            && !literal.contains(['{', '<'])
            && !literal.contains(" + ")
            && !literal.contains("'+")
    };
    (name, literal.filter(is_plain).map_or_else(|| format!("{HOLE}{code}"), unescaped))
}

/// Text as it is compared: folded, without white space, and with a [`HOLE`] for each expression.
fn plain(code: &str) -> String {
    static EXPRESSION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s)^[^{]*\}+|\$?\{[^}]*(\}+|$)|<[?%].*?([?%]>|$)|["']\s*\+.*?\+\s*["']"#)
            .expect("valid pattern")
    });
    let code = &code[..code.floor_char_boundary(4 * TEXT_LIMIT)];
    let plain = squeezed(&unescaped(&EXPRESSION.replace_all(code, HOLE.to_string())));
    // What stands between the branches of a condition is code.
    if matches!(plain.as_str(), ":" | "):(" | "):" | ":(") { HOLE.to_string() } else { plain }
}

pub(super) fn squeezed(text: &str) -> String {
    text::fold(text).replace(' ', "")
}

fn unescaped(text: &str) -> String {
    if !text.contains('&') {
        return text.to_owned();
    }
    let mut plain = String::new();
    crate::site::html::tokens::scan(&text.replace('<', "&lt;"), |token| {
        if let crate::site::html::tokens::HtmlToken::Text { text, .. } = token {
            plain.push_str(text);
        }
    });
    plain
}

/// Pug writes a tag a line, and nests by indentation.
fn indented(source: &Source) -> Vec<WrittenTag> {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(\s*)(?:\w[\w.#-]*: )?([a-z][a-z0-9]*)?((?:[.#][\w-]+)*)").expect("valid pattern")
    });
    let mut tags: Vec<WrittenTag> = Vec::new();
    let mut open: Vec<(usize, usize)> = Vec::new();
    for line in 1..=source.line_count() {
        let code = source.line(line).unwrap_or_default();
        let Some(start) = START.captures(code).filter(|_| !code.trim().is_empty()) else { continue };
        open.retain(|(indent, _)| *indent < start[1].len());
        let mut rest = &code[start[0].len()..];
        if start[0].len() > start[1].len() {
            let name = start.get(2).map_or("div", |name| name.as_str()).to_owned();
            let mut tag = WrittenTag {
                name,
                line,
                parent: open.last().map(|(_, index)| *index),
                ..WrittenTag::default()
            };
            let classes: Vec<_> =
                start[3].split('.').skip(1).filter_map(|class| class.split('#').next()).collect();
            tag.attributes.extend((!classes.is_empty()).then(|| ("class".to_owned(), classes.join(" "))));
            let id = start[3].split_once('#').and_then(|(_, id)| id.split('.').next());
            tag.attributes.extend(id.map(|id| ("id".to_owned(), id.to_owned())));
            if let Some(inner) = rest.strip_prefix('(') {
                rest = read_attributes(inner, ')', &mut tag).map_or("", |length| &inner[length..]);
            }
            open.push((start[1].len(), tags.len()));
            tags.push(tag);
        }
        let text = if rest.starts_with('=') {
            HOLE.to_string()
        } else {
            plain(&rest.trim_start_matches('|').replace("#{", "{"))
        };
        open.iter().for_each(|(_, index)| tags[*index].text.push_str(&text));
    }
    tags
}
