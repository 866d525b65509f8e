//! Moving around a parsed file.

use std::ops::Range;

use super::build::NodeEntry;
use super::{Code, Kind};
use crate::record::{Clue, Edit, Location};
use crate::{redact, text};

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub code: &'a Code,
    pub(super) index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.code, other.code)
    }
}

impl Eq for Node<'_> {}

impl std::hash::Hash for Node<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.index, std::ptr::from_ref(self.code)).hash(state);
    }
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a NodeEntry {
        &self.code.entries[self.index]
    }

    pub(super) fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    pub fn kind(self) -> Kind {
        self.entry().kind
    }

    pub fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    /// Itself, if it is of that kind.
    pub fn of(self, kind: Kind) -> Option<Self> {
        self.is(kind).then_some(self)
    }

    /// What tree-sitter's grammar calls it.
    pub fn grammar(self) -> &'static str {
        self.entry().grammar
    }

    /// The field of its parent that holds it, in the grammar's words.
    pub fn role(self) -> &'static str {
        self.entry().field
    }

    /// Empty for a plain assignment, and for what has no operator.
    pub fn operator(self) -> &'static str {
        self.entry().operator
    }

    pub fn range(self) -> Range<usize> {
        self.entry().range.clone()
    }

    pub fn text(self) -> &'a str {
        self.code.text().get(self.range()).unwrap_or_default()
    }

    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| self.at(self.entry().parent))
    }

    /// Its parent, if that is of this kind.
    pub fn inside(self, kind: Kind) -> Option<Self> {
        self.parent()?.of(kind)
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let child = move |index| (index < self.entry().after).then(|| self.at(index));
        std::iter::successors(child(self.index + 1), move |before| child(before.entry().after))
    }

    /// Itself and everything below it, in document order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.entry().after).map(move |index| self.at(index))
    }

    pub fn all(self, kind: Kind) -> impl Iterator<Item = Self> {
        self.descendants().filter(move |node| node.is(kind))
    }

    pub fn field(self, role: &str) -> Option<Self> {
        self.children().find(|child| child.role() == role)
    }

    /// The first child: a target, a key, an object or an operand.
    pub fn left(self) -> Option<Self> {
        self.children().find(|child| !child.is(Kind::Decorator))
    }

    /// The last child after the first: a value, a property or an operand.
    pub fn right(self) -> Option<Self> {
        self.children().filter(|child| !child.is(Kind::Decorator)).skip(1).last()
    }

    pub fn contains(self, other: Self) -> bool {
        std::ptr::eq(self.code, other.code) && (self.index..self.entry().after).contains(&other.index)
    }

    /// Whether it ends before `other` starts.
    pub fn precedes(self, other: Self) -> bool {
        self.entry().after <= other.index
    }

    /// The function around it.
    pub fn function(self) -> Option<Self> {
        self.ancestors().find(|node| node.is(Kind::Function))
    }

    /// The function around it, or else the file.
    pub fn body(self) -> Self {
        self.function().unwrap_or(self.at(0))
    }

    /// The statement that it is part of.
    pub fn statement(self) -> Self {
        let stands_alone =
            |node: &Self| node.parent().is_none_or(|p| matches!(p.kind(), Kind::Block | Kind::Script));
        std::iter::once(self).chain(self.ancestors()).find(stands_alone).unwrap_or(self)
    }

    pub fn line(self) -> u32 {
        self.code.source.line_of(self.range().start)
    }

    pub fn location(self) -> Location {
        Location::line(&self.code.path, self.line())
    }

    /// Its text, short enough for a sentence and with secrets masked.
    pub fn brief(self) -> String {
        text::clip(&text::one_line(&redact::text(self.text())), 60)
    }

    pub fn clue(self, says: impl Into<String>) -> Clue {
        let line = redact::text(self.code.source.line(self.line()).unwrap_or_default());
        let (file, code) = (self.code.path.clone(), text::clip(line.trim(), 200));
        Clue { file, line: Some(self.line()), says: says.into(), code }
    }

    /// An edit that puts `new` in its place. It reaches back as far as it must to be unique in its line.
    pub fn replaced_by(self, new: &str) -> Edit {
        let (source, line) = (&self.code.source, self.line());
        let is_repeated = source.line(line).is_some_and(|whole| whole.matches(self.text()).count() > 1);
        let start = source.line_start(line).filter(|_| is_repeated).unwrap_or(self.range().start);
        let lead = source.text().get(start..self.range().start).unwrap_or_default();
        let (old, new) = (format!("{lead}{}", self.text()), format!("{lead}{new}"));
        Edit { file: self.code.path.clone(), line, old, new }
    }
}
