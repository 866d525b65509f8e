//! Tags, scripts and expressions in pages and templates.
//!
//! An HTML tokenizer cannot do this: it ends a tag at the `>` of `{() => go()}` or of `<?= $id ?>`.

use std::ops::Range;

use super::build::Builder;
use super::grammar::Dialect;
use super::{Kind, among, pattern};

struct MarkupAttribute {
    name: Range<usize>,
    value: Option<Range<usize>>,
    /// Whether the value stood in braces.
    braced: bool,
}

pub fn is_markup(extension: &str) -> bool {
    among(extension, "html htm vue svelte php phtml ejs hbs handlebars njk jinja jinja2 j2 twig liquid")
}

pub fn read(builder: &mut Builder, text: &str, extension: &str) {
    let is_component = matches!(extension, "vue" | "svelte");
    let bytes = text.as_bytes();
    let mut at = 0;
    while let Some(start) = bytes.get(at..).and_then(|rest| memchr::memchr2(b'<', b'{', rest)).map(|n| at + n)
    {
        at = match &bytes[start..] {
            [b'<', b'!', b'-', b'-', ..] => after(text, start, "-->"),
            [b'<', b'?', ..] => after(text, start, "?>"),
            [b'<', b'%', ..] => after(text, start, "%>"),
            [b'<', letter, ..] if letter.is_ascii_alphabetic() => tag(builder, text, start, extension),
            [b'{', ..] if is_component => interpolation(builder, text, start, extension),
            _ => start + 1,
        };
    }
}

fn after(text: &str, from: usize, closing: &str) -> usize {
    let found = memchr::memmem::find(&text.as_bytes()[from..], closing.as_bytes());
    found.map_or(text.len(), |at| from + at + closing.len())
}

fn after_braces(bytes: &[u8], start: usize) -> usize {
    let mut depth = 0;
    let closes = |byte: &u8| {
        depth += i32::from(*byte == b'{') - i32::from(*byte == b'}');
        depth == 0
    };
    bytes[start..].iter().position(closes).map_or(bytes.len(), |at| start + at + 1)
}

/// Vue's `{{ total }}`, and Svelte's `{total}`, `{#if open}` and `{@html body}`.
fn interpolation(builder: &mut Builder, text: &str, start: usize, extension: &str) -> usize {
    let width = if extension == "vue" { 2 } else { 1 };
    if !text[start..].starts_with(&"{{"[..width]) {
        return start + 1;
    }
    let end = after_braces(text.as_bytes(), start);
    let Some(inner) = text.get(start + width..end.saturating_sub(width)) else { return end };
    let keyword = pattern!(r"^(?:[#:@/]\w+(?: if\b)?)?").find(inner).map_or(0, |keyword| keyword.end());
    builder.within(Kind::Element, start..end, |builder| {
        builder.expression(&inner[keyword..], start + width + keyword);
    });
    end
}

fn tag(builder: &mut Builder, text: &str, start: usize, extension: &str) -> usize {
    let bytes = text.as_bytes();
    let name =
        start + 1..run(bytes, start + 1, |byte| !byte.is_ascii_whitespace() && !b"/><".contains(&byte));
    let (attributes, end) = attributes(text, name.end);
    let lower = text[name.clone()].to_ascii_lowercase();
    let is_code = |attribute: &MarkupAttribute| {
        let name = &text[attribute.name.clone()];
        match extension {
            "vue" => name.starts_with([':', '@']) || name.starts_with("v-"),
            "svelte" => attribute.braced,
            _ => name.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("on")),
        }
    };
    // A large page has thousands of tags that no rule reads.
    let matters = matches!(&*lower, "script" | "form" | "input" | "select" | "textarea" | "button")
        || attributes.iter().any(|attribute| is_code(attribute) || &text[attribute.name.clone()] == "id");
    if matters {
        builder.within(Kind::Tag, start..end, |builder| {
            builder.within(Kind::Property, name, |_| {});
            for attribute in &attributes {
                add_attribute(builder, text, attribute, is_code(attribute));
            }
        });
    }
    let closing = match &*lower {
        "script" => pattern!("(?i)</script"),
        "style" => pattern!("(?i)</style"),
        "textarea" => pattern!("(?i)</textarea"),
        _ => return end,
    };
    if text[..end].ends_with("/>") {
        return end;
    }
    let body_end = closing.find_at(text, end).map_or(text.len(), |closing| closing.start());
    let value_of = |name: &str| {
        let attribute = attributes.iter().find(|attribute| &text[attribute.name.clone()] == name);
        attribute.and_then(|attribute| attribute.value.clone()).map_or("", |value| &text[value])
    };
    let runs = pattern!("(?i)^$|module|script|babel|jsx").is_match(value_of("type"));
    if lower == "script" && runs && !text[end..body_end].trim().is_empty() {
        let dialect =
            if value_of("lang").starts_with("ts") { Dialect::TypeScript } else { Dialect::JavaScript };
        match extension {
            "vue" | "svelte" => builder.script(dialect, &text[end..body_end], end),
            _ => builder.script(dialect, &without_slots(&text[end..body_end]), end),
        }
    }
    body_end
}

fn add_attribute(builder: &mut Builder, text: &str, attribute: &MarkupAttribute, is_code: bool) {
    let MarkupAttribute { name, value, .. } = attribute;
    builder.within(Kind::Attribute, name.start..value.as_ref().unwrap_or(name).end, |builder| {
        builder.within(Kind::Property, name.clone(), |_| {});
        match value.clone() {
            Some(value) if is_code => builder.expression(&without_slots(&text[value.clone()]), value.start),
            Some(value) => {
                builder
                    .within(Kind::String, value.clone(), |builder| builder.within(Kind::Text, value, |_| {}));
            }
            None => {}
        }
    });
}

fn run(bytes: &[u8], from: usize, goes_on: impl Fn(u8) -> bool) -> usize {
    from + bytes[from..].iter().take_while(|byte| goes_on(**byte)).count()
}

/// A tag's attributes, and where the tag ends.
fn attributes(text: &str, mut at: usize) -> (Vec<MarkupAttribute>, usize) {
    let bytes = text.as_bytes();
    let mut attributes = Vec::new();
    loop {
        at = run(bytes, at, |byte| byte.is_ascii_whitespace() || byte == b'/');
        at = match &bytes[at..] {
            [] => return (attributes, at),
            [b'>', ..] => return (attributes, at + 1),
            [b'<', b'?', ..] => after(text, at, "?>"),
            [b'<', b'%', ..] => after(text, at, "%>"),
            [b'{', ..] => after_braces(bytes, at),
            _ => {
                let name =
                    at..run(bytes, at + 1, |byte| !byte.is_ascii_whitespace() && !b"=>/<{".contains(&byte));
                let equals = run(bytes, name.end, |byte| byte.is_ascii_whitespace());
                let (value, end) = match bytes.get(equals) {
                    Some(b'=') => value(text, run(bytes, equals + 1, |byte| byte.is_ascii_whitespace())),
                    _ => (None, name.end),
                };
                let value = value.filter(|value| text.get(value.clone()).is_some());
                let braced = value.as_ref().is_some_and(|value| bytes[value.start - 1] == b'{');
                attributes.push(MarkupAttribute { name, value, braced });
                end
            }
        };
    }
}

fn value(text: &str, start: usize) -> (Option<Range<usize>>, usize) {
    let bytes = text.as_bytes();
    let end = match bytes.get(start) {
        Some(b'{') => after_braces(bytes, start),
        Some(&quote @ (b'"' | b'\'')) => {
            let mut at = start + 1;
            loop {
                at = memchr::memchr2(quote, b'<', &bytes[at..]).map_or(bytes.len(), |found| at + found);
                at = match &bytes[at..] {
                    [b'<', b'?', ..] => after(text, at, "?>"),
                    [b'<', ..] => at + 1,
                    _ => break (at + 1).min(bytes.len()),
                };
            }
        }
        _ => {
            let end = run(bytes, start, |byte| !byte.is_ascii_whitespace() && byte != b'>');
            return (Some(start..end), end);
        }
    };
    (Some(start + 1..end - 1), end)
}

/// What a server fills in becomes a number or a blank of the same length, so that the script parses.
fn without_slots(script: &str) -> std::borrow::Cow<'_, str> {
    let slots = pattern!(r"(?s)<\?.*?\?>|<%.*?%>|\{%.*?%\}|\{\{[^:{}]*(?:\|[^{}]*)?\}\}");
    slots.replace_all(script, |slot: &regex::Captures<'_>| {
        let prints = pattern!(r"^(?:\{\{|<\?=|<\?php\s+echo|<%[=-])").is_match(&slot[0]);
        if prints { "1" } else { " " }.repeat(slot[0].len())
    })
}
