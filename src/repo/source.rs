use crate::record::Snippet;
use crate::text;

/// A file's text, with its lines indexed.
#[derive(Debug)]
pub struct Source {
    text: String,
    line_starts: Vec<usize>,
}

impl Source {
    pub fn new(text: String) -> Self {
        let bytes = text.as_bytes();
        let ends_line = |at: &usize| bytes[*at] == b'\n' || bytes.get(at + 1) != Some(&b'\n');
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(ends_line);
        let line_starts = std::iter::once(0).chain(breaks.map(|at| at + 1)).collect();
        Self { text, line_starts }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line_count(&self) -> u32 {
        self.line_of(self.text.len().saturating_sub(1))
    }

    /// The one-based line that holds a byte offset.
    pub fn line_of(&self, offset: usize) -> u32 {
        u32::try_from(self.line_starts.partition_point(|start| *start <= offset)).unwrap_or(u32::MAX)
    }

    /// The byte offset at which a one-based line starts.
    pub fn line_start(&self, line: u32) -> Option<usize> {
        self.line_starts.get((line as usize).checked_sub(1)?).copied()
    }

    /// A one-based line, without its line end.
    pub fn line(&self, line: u32) -> Option<&str> {
        let end = self.line_start(line.saturating_add(1)).unwrap_or(self.text.len());
        Some(self.text[self.line_start(line)?..end].trim_end_matches(['\r', '\n']))
    }

    /// Whether a tool rather than a person wrote it, judging by the length of its lines.
    pub fn is_minified(&self) -> bool {
        self.text.len() > 2000 && self.text.len() / self.line_starts.len() > 250
    }

    /// A line with its neighbours. Secrets are masked before long lines are cut, or half of one would show.
    pub fn snippet(&self, line: u32) -> Snippet {
        let first_line = line.saturating_sub(1).max(1);
        let lines = (first_line..=line.saturating_add(1).min(self.line_count()))
            .filter_map(|number| self.line(number));
        let lines: Vec<_> = lines.map(|line| text::clip(&crate::redact::text(line), 240)).collect();
        Snippet { first_line, text: lines.join("\n") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_end_counts_once() {
        let source = Source::new("a\r\nb\rc\nd\n".to_owned());
        assert_eq!((1..=4).filter_map(|line| source.line(line)).collect::<String>(), "abcd");
        assert_eq!((source.line_count(), source.line_of(5), source.line(0)), (4, 3, None));
    }
}
