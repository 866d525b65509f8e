//! Keeps text from pages, source and models as text, wherever it is shown.

/// Without the characters that steer a terminal or reorder what a reader sees. Lines and tabs stay.
pub fn printable(text: &str) -> String {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    let shown = |c| if steers(c) && c != '\n' && c != '\t' { '\u{fffd}' } else { c };
    text.replace("\r\n", "\n").chars().map(shown).collect()
}

/// Printable, and on one line.
pub fn line(text: &str) -> String {
    printable(&crate::text::one_line(text))
}

/// For a job's log, in which the runner obeys `::` at the start of a line and `##[` anywhere.
pub fn log(text: &str) -> String {
    let defuse = |line: &str| {
        let is_command = anstream::adapter::strip_str(line).to_string().trim_start().starts_with("::");
        if is_command { line.replacen(':', "\u{a789}", 1) } else { line.to_owned() }
    };
    text.replace("##[", "## [").split_inclusive(['\n', '\r']).map(defuse).collect()
}

/// Markdown that shows `text` on one line, with no formatting, link, image, mention or HTML.
pub fn markdown(text: &str) -> String {
    // GitHub finds mentions, references, emoji and bare addresses after it has parsed the Markdown,
    // so an escape does not stop it. A joiner, which has no width, does.
    let mut escaped = String::new();
    let text = line(text);
    let mut rest = text.chars().peekable();
    while let Some(c) = rest.next() {
        let next = rest.peek().copied().unwrap_or(' ');
        let starts_block = match c {
            '-' | '+' | '=' => escaped.is_empty(),
            '.' | ')' => next == ' ' && !escaped.is_empty() && escaped.chars().all(|c| c.is_ascii_digit()),
            _ => false,
        };
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => escaped.extend(['\\', c]),
            _ if starts_block => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
        let finds_more = match c {
            '@' => next != ' ',
            '#' => next.is_ascii_digit(),
            ':' => next == '/' || next.is_ascii_alphabetic(),
            'w' | 'W' => next == '.' && ends_with(&escaped, "www"),
            '-' => next.is_ascii_digit() && ends_with(&escaped, "gh-"),
            _ => false,
        };
        if finds_more {
            escaped.push('\u{2060}');
        }
    }
    escaped
}

fn ends_with(text: &str, ending: &str) -> bool {
    text.get(text.len().saturating_sub(ending.len())..).is_some_and(|end| end.eq_ignore_ascii_case(ending))
}

/// Our sentences quote settings in backticks. Those become code, and everything else stays text.
/// Not for a table's cell.
pub fn sentence(text: &str) -> String {
    let parts: Vec<_> = text.split('`').collect();
    if parts.len().is_multiple_of(2) || parts.iter().skip(1).rev().skip(1).any(|part| part.trim().is_empty())
    {
        return markdown(text);
    }
    let space = |there: bool| if there { " " } else { "" };
    let show = |(index, part): (usize, &&str)| match index % 2 {
        0 => format!(
            "{}{}{}",
            space(index > 0 && part.starts_with(' ')),
            markdown(part),
            space(part.ends_with(' '))
        ),
        _ => code(part),
    };
    parts.iter().enumerate().map(show).collect::<String>().trim().to_owned()
}

/// An inline code span that nothing in `text` can end. Not for a table's cell.
pub fn code(text: &str) -> String {
    let text = line(text).replace("<!--", "<!\u{2060}--");
    let ticks = "`".repeat(longest_run_of_ticks(&text) + 1);
    let pad = if text.is_empty() || text.contains('`') { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// A fenced block that nothing in `text` can end.
pub fn block(language: &str, text: &str) -> String {
    let text = printable(text).replace("<!-- thirdbutton", "<!-- \u{2060}thirdbutton");
    let fence = "`".repeat(longest_run_of_ticks(&text).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end_matches('\n'))
}

fn longest_run_of_ticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// A path as part of an address, safe inside a Markdown link too.
pub fn url_path(path: &str) -> String {
    use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
    const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    utf8_percent_encode(path, ENCODED).to_string()
}
