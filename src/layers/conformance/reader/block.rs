//! The outline that Markdown, plain text and YAML are all read into.

use crate::record::Script;

#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    Heading,
    Paragraph,
    Item,
    /// A task whose box is empty.
    Unticked,
    /// The first row of a table, whose cells are joined with bars.
    Header,
    Row,
    Script(Script),
}

#[derive(Debug, Clone)]
pub struct Block {
    pub shape: Shape,
    /// On one line, without markup.
    pub text: String,
    pub line: u32,
    /// The offset in `text` at which each further line starts.
    pub wraps: Vec<usize>,
    /// The heading, item or lead-in that it stands under; always an earlier block.
    pub parent: Option<usize>,
}

impl Block {
    pub fn new(shape: Shape, text: String, line: u32, parent: Option<usize>) -> Self {
        Self { shape, text, line, wraps: Vec::new(), parent }
    }

    pub fn line_of(&self, offset: usize) -> u32 {
        self.line + self.wraps.partition_point(|wrap| *wrap <= offset) as u32
    }
}
