//! Reads Markdown and plain text into blocks. It goes by lines, because pasted text keeps to no grammar:
//! it has other bullets, no blank lines, and indents that would make it code.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use super::block::{Block, Shape};
use super::{Malformed, yaml};
use crate::layers::conformance::language::{Name, Terms, words};
use crate::text;

/// A line at least this long that stops in mid-sentence was wrapped.
const WRAPPED: usize = 55;
/// Below every `#` heading.
const BOLD_HEADING: usize = 7;

fn pattern(written: &str) -> Regex {
    Regex::new(written).expect("valid pattern")
}

static COMMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)\A---\n(?:[\w-]+:.*?\n)---\n|<!--.*?(?:-->|\z)"));
static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(#{1,6})(?:\s+|(\p{L}))"));
static BOLD_LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:\*\*[^*.]+\*\*|__[^_.]+__):?$"));
static BULLET: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:(?:[-*+–—]|\(?(?:\d{1,3}|[a-zA-Z])[.)/])\s+|[•◦▪●○·✓✔✅]\s*|-(\p{L}))(?:\[( +|[xX])\]\s*)?|^\[( +|[xX])\]\s+",
    )
});
static RULE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[-=*_|:\s]{3,}$"));

pub fn blocks(plan: &str) -> Result<Vec<Block>, Malformed> {
    let plan =
        COMMENT.replace_all(plan, |found: &regex::Captures| "\n".repeat(found[0].matches('\n').count()));
    let lines: Vec<&str> = plan.lines().map(unquoted).collect();
    let mut outline = MarkdownOutline::default();
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        at += 1;
        let Some(fence) = ["```", "~~~"].into_iter().find(|fence| opens(line.trim(), fence)) else {
            outline.add(line, lines.get(at).map_or("", |next| next.trim()), at as u32);
            continue;
        };
        let length = lines[at..].iter().take_while(|line| !line.trim().starts_with(fence)).count();
        let language = line.trim().trim_start_matches(['`', '~']).trim().to_lowercase();
        outline.fenced(&language, &lines[at..at + length], at as u32)?;
        at += length + 1;
    }
    Ok(outline.blocks)
}

fn opens(line: &str, fence: &str) -> bool {
    line.starts_with(fence) && !line.trim_start_matches(['`', '~']).contains(fence)
}

fn unquoted(mut line: &str) -> &str {
    while let Some(rest) = line.trim_start().strip_prefix('>') {
        line = rest.strip_prefix(' ').unwrap_or(rest);
    }
    line
}

#[derive(Default)]
struct MarkdownOutline {
    blocks: Vec<Block>,
    /// The open headings with their levels, and the open items with their indents.
    headings: Vec<(usize, usize)>,
    items: Vec<(usize, usize)>,
    /// The paragraph that a list, a table or bare lines would continue.
    lead_in: Option<usize>,
    header: Option<usize>,
    /// The length of the line before; zero after a blank one.
    previous: usize,
}

impl MarkdownOutline {
    fn add(&mut self, written: &str, next: &str, number: u32) {
        let line = written.trim();
        let indent =
            written.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { 4 } else { 1 }).sum();
        let underlined = RULE.is_match(next) && !next.contains(['*', '_']);
        if line.is_empty() {
            (self.previous, self.header) = (0, None);
            return;
        } else if RULE.is_match(line) {
            return;
        } else if line.starts_with('|') || (line.contains('|') && (underlined || self.header.is_some())) {
            self.row(line, number);
        } else if let Some(found) = HEADING.captures(line) {
            let start = found.get(2).map_or(found[0].len(), |letter| letter.start());
            self.heading(found[1].len(), line[start..].trim_end_matches(['#', ' ']), number);
        } else if let Some(found) = BULLET.captures(line) {
            let start = found.get(1).map_or(found[0].len(), |letter| letter.start());
            let unticked = found.get(2).or(found.get(3)).is_some_and(|tick| tick.as_str().trim().is_empty());
            self.item(if unticked { Shape::Unticked } else { Shape::Item }, indent, &line[start..], number);
        } else if underlined && self.previous == 0 {
            self.heading(if next.starts_with('=') { 1 } else { 2 }, line, number);
        } else if BOLD_LINE.is_match(line) {
            self.heading(BOLD_HEADING, line, number);
        } else {
            self.prose(indent, line, number);
        }
        self.previous = text::one_line(line).chars().count();
    }

    fn push(&mut self, shape: Shape, text: String, number: u32, parent: Option<usize>) -> usize {
        self.blocks.push(Block::new(shape, text, number, parent));
        self.blocks.len() - 1
    }

    fn section(&self) -> Option<usize> {
        self.headings.last().map(|(_, index)| *index)
    }

    fn heading(&mut self, level: usize, title: &str, number: u32) {
        self.headings.retain(|(open, _)| *open < level);
        let title = BULLET.replace(title, "$1");
        let index = self.push(Shape::Heading, plain(&title), number, self.section());
        self.headings.push((level, index));
        self.items.clear();
        (self.lead_in, self.header) = (None, None);
    }

    fn item(&mut self, shape: Shape, indent: usize, text: &str, number: u32) {
        self.items.retain(|(open, _)| open + 1 < indent);
        let parent = self.items.last().map(|(_, index)| *index).or(self.lead_in).or(self.section());
        let index = self.push(shape, plain(text), number, parent);
        self.items.push((indent, index));
    }

    fn row(&mut self, line: &str, number: u32) {
        let cells: Vec<_> = line.trim_matches('|').split('|').map(plain).collect();
        let shape = if self.header.is_some() { Shape::Row } else { Shape::Header };
        let index =
            self.push(shape, cells.join(" | "), number, self.header.or(self.lead_in).or(self.section()));
        self.header = self.header.or(Some(index));
    }

    fn prose(&mut self, indent: usize, line: &str, number: u32) {
        let words = plain(line);
        let last = self
            .blocks
            .last_mut()
            .filter(|last| matches!(last.shape, Shape::Paragraph | Shape::Item | Shape::Unticked));
        if let Some(last) = last
            && self.previous > 0
            && is_wrapped(&last.text[last.wraps.last().map_or(0, |wrap| *wrap)..], self.previous, &words)
        {
            last.text.push(' ');
            last.wraps.push(last.text.len());
            last.text.push_str(&words);
            return;
        }
        let under_item = self.items.last().is_some_and(|(open, _)| indent > open + 1);
        let introduced = self.lead_in.is_some_and(|lead_in| {
            self.blocks[lead_in].text.ends_with(':')
                && (self.previous > 0 || lead_in + 1 == self.blocks.len())
        });
        if under_item || (introduced && !words.ends_with(':') && !has_label(&words)) {
            return self.item(Shape::Item, indent, line, number);
        }
        self.items.clear();
        self.lead_in = Some(self.push(Shape::Paragraph, words, number, self.section()));
    }

    /// Code is no promise, but a script is, and so is a pasted prompt.
    fn fenced(&mut self, language: &str, lines: &[&str], opening: u32) -> Result<(), Malformed> {
        let content = lines.join("\n");
        let announced = self.blocks.last().is_none_or(|last| {
            self.blocks.len() == 1
                || ["prompt", "brief", "yêu cầu"].iter().any(|word| text::fold(&last.text).contains(word))
        });
        if matches!(language, "yaml" | "yml" | "") && yaml::holds_a_script(&content) {
            let parent = self.lead_in.or(self.section());
            yaml::append(&content, opening, parent, &mut self.blocks)?;
        } else if matches!(language, "prompt" | "md" | "markdown")
            || (matches!(language, "" | "text" | "txt") && announced)
        {
            for (number, line) in (opening + 1..).zip(lines) {
                self.add(line, "", number);
            }
        }
        self.previous = 0;
        Ok(())
    }
}

/// Whether the line starts afresh, as in `Forms: contact`.
fn has_label(line: &str) -> bool {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)^(forms?|buttons?|sections?|features?|style|design|notes?|later|out of scope)\s*:")
    });
    LABEL.is_match(line)
}

fn is_wrapped(before: &str, length: usize, next: &str) -> bool {
    let ends_sentence = before.ends_with(['.', '!', '?', ':', ')', '"', '”']);
    let open_quote =
        before.rfind('"').is_some_and(|at| before[..at].ends_with(' ') && !before[at + 1..].starts_with(' '));
    let dangles = [",", " and", " và", " a", " the", " not", " no"]
        .iter()
        .any(|end| before.to_lowercase().ends_with(end));
    open_quote
        || dangles
        || (length >= WRAPPED
            && !ends_sentence
            && !has_label(next)
            && !next.ends_with(':')
            && !starts_afresh(before, next))
}

/// Some write a promise to a line, with no full stops.
fn starts_afresh(before: &str, next: &str) -> bool {
    static THING: Terms = Terms::new("page, pages, form, button, section, trang");
    static OPENING: Terms =
        Terms::new("a, an, the, there, it, working, contact form, trang, có, biểu mẫu, form");
    let before = words(before);
    let is_name = |length: usize| {
        before.len().checked_sub(length).is_some_and(|start| {
            Name::new(&before[start..].iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" "))
                .is_page()
        })
    };
    (THING.before(&before, before.len()).is_some() || is_name(1) || is_name(2))
        && OPENING.at(&words(next), 0).is_some()
}

/// The words of one line. What is struck through is gone, and a link into the site keeps its path.
fn plain(line: &str) -> String {
    let (mut words, mut struck, mut target) = (String::new(), false, None);
    // The leading word keeps the line from being read as a list or a heading.
    for event in Parser::new_ext(&format!("x {line}"), Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Start(Tag::Strikethrough | Tag::Image { .. }) => struck = true,
            Event::End(TagEnd::Strikethrough | TagEnd::Image) => struck = false,
            _ if struck => {}
            Event::Start(Tag::Link { dest_url, .. }) => target = Some(dest_url),
            Event::End(TagEnd::Link) => {
                words.extend(target.take().filter(|to| to.starts_with('/')).map(|to| format!(" ({to})")));
            }
            Event::Text(text) => words.push_str(&text),
            Event::Code(code) => words.push_str(&format!("`{code}`")),
            Event::InlineHtml(_) => words.push(' '),
            _ => {}
        }
    }
    text::one_line(words.strip_prefix('x').unwrap_or(&words))
}
