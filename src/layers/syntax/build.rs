//! Flattens tree-sitter's trees into one list in document order, so that no walk needs recursion.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};
use std::sync::{Arc, OnceLock};

use tree_sitter::{ParseOptions, ParseState, Parser};

use super::grammar::{Dialect, Treatment};
use super::variables::Variables;
use super::{Kind, Language, Node, extension, markup, pattern};
use crate::repo::Source;

/// Deeper code is left unread: every walk towards the root would be slow.
const DEEPEST: usize = 600;
/// The parser reports once in a hundred steps. Far more steps than bytes means that it is lost in errors.
const BYTES_PER_REPORT: usize = 10;

/// One language's code in one file.
pub struct Code {
    pub path: String,
    pub source: Arc<Source>,
    pub language: Language,
    /// Whether all of it parsed. Only then can it prove that something is absent.
    pub whole: bool,
    pub(super) entries: Vec<NodeEntry>,
    pub(super) variables: OnceLock<Variables>,
}

pub(super) struct NodeEntry {
    pub kind: Kind,
    pub grammar: &'static str,
    pub field: &'static str,
    pub operator: &'static str,
    pub range: Range<usize>,
    pub parent: usize,
    /// The index after its last descendant.
    pub after: usize,
}

impl Code {
    /// Nothing for a language that is not read; two for PHP, whose pages hold scripts.
    pub fn parse(path: &str, source: &Arc<Source>) -> Vec<Self> {
        let text = source.text();
        let build = |language, fill: &dyn Fn(&mut Builder)| {
            let mut builder = Builder { entries: Vec::new(), open: Vec::new(), whole: true };
            builder.within(Kind::Root, 0..text.len(), fill);
            let Builder { entries, whole, .. } = builder;
            let (path, source) = (path.to_owned(), source.clone());
            Self { path, source, language, whole, entries, variables: OnceLock::new() }
        };
        let plain = |language, dialect| build(language, &|builder| builder.script(dialect, text, 0));
        let page = || build(Language::JavaScript, &|builder| markup::read(builder, text, extension(path)));
        match extension(path) {
            "js" | "jsx" | "mjs" | "cjs" => vec![plain(Language::JavaScript, Dialect::JavaScript)],
            "ts" | "mts" | "cts" => vec![plain(Language::JavaScript, Dialect::TypeScript)],
            "tsx" => vec![plain(Language::JavaScript, Dialect::Tsx)],
            "py" => vec![plain(Language::Python, Dialect::Python)],
            "php" | "phtml" => vec![plain(Language::Php, Dialect::Php), page()],
            other if markup::is_markup(other) => vec![page()],
            _ => Vec::new(),
        }
    }

    pub fn root(&self) -> Node<'_> {
        Node { code: self, index: 0 }
    }

    pub fn text(&self) -> &str {
        self.source.text()
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = Node<'_>> {
        self.root().all(kind)
    }

    /// Whether it is a page or a template rather than a file of code.
    pub fn is_markup(&self) -> bool {
        self.language == Language::JavaScript && markup::is_markup(extension(&self.path))
    }

    pub fn is_component(&self) -> bool {
        matches!(extension(&self.path), "vue" | "svelte")
    }
}

pub(super) struct Builder {
    entries: Vec<NodeEntry>,
    open: Vec<usize>,
    whole: bool,
}

impl Builder {
    pub fn within(&mut self, kind: Kind, range: Range<usize>, fill: impl FnOnce(&mut Self)) {
        self.open(kind, "", "", range);
        fill(self);
        self.close();
    }

    /// Adds the code in `text`, which starts at `offset` of the file.
    pub fn script(&mut self, dialect: Dialect, text: &str, offset: usize) {
        let tree = match dialect {
            Dialect::JavaScript | Dialect::Tsx => parse(dialect, &without_ampersands(text)),
            _ => parse(dialect, text),
        };
        self.whole &= tree.as_ref().is_some_and(|tree| !tree.root_node().has_error());
        if let Some(tree) = tree {
            self.add(dialect, tree.root_node(), offset);
        }
    }

    /// Adds a template's expression. Templates have syntax of their own, so an error in one is no fault.
    pub fn expression(&mut self, text: &str, offset: usize) {
        let Some(tree) = parse(Dialect::TypeScript, text) else { return };
        let root = tree.root_node();
        let lone = root.named_child(0).filter(|only| only.kind() == "expression_statement");
        let lone = lone.filter(|_| root.named_child_count() == 1).and_then(|only| only.named_child(0));
        self.add(Dialect::TypeScript, lone.unwrap_or(root), offset);
    }

    fn open(&mut self, kind: Kind, grammar: &'static str, field: &'static str, range: Range<usize>) {
        let parent = self.open.last().copied().unwrap_or(0);
        let operator = if grammar == "not_operator" { "!" } else { "" };
        self.open.push(self.entries.len());
        self.entries.push(NodeEntry { kind, grammar, field, operator, range, parent, after: 0 });
    }

    fn close(&mut self) {
        if let Some(index) = self.open.pop() {
            self.entries[index].after = self.entries.len();
        }
    }

    fn add(&mut self, dialect: Dialect, top: tree_sitter::Node<'_>, offset: usize) {
        let kinds = &dialect.grammar().kinds;
        let mut cursor = top.walk();
        // For each node above the cursor: how it was treated, its field, and the list's length on entering.
        let mut above: Vec<(Treatment, &'static str, usize)> = Vec::new();
        loop {
            let node = cursor.node();
            let listed = kinds.get(usize::from(node.kind_id())).copied();
            let (grammar, mut treatment) = listed.unwrap_or(("ERROR", Treatment::Keep(Kind::Other)));
            let mut field = cursor.field_name().unwrap_or_default();
            if let (true, Some(parent)) = (field.starts_with("operator"), self.open.last()) {
                self.entries[*parent].operator = grammar;
            }
            let is_extra = matches!(field, "type" | "return_type" | "operator" | "operators");
            self.whole &= above.len() <= DEEPEST;
            if is_extra || !node.is_named() || node.is_missing() || above.len() > DEEPEST {
                treatment = Treatment::Drop;
            }
            match above.last() {
                Some((Treatment::First, _, length)) if *length < self.entries.len() => {
                    treatment = Treatment::Drop
                }
                Some((Treatment::First | Treatment::Unwrap, outer, _)) => field = outer,
                _ => {}
            }
            let mut descend = treatment != Treatment::Drop;
            if let Treatment::Keep(kind) = treatment {
                let kind = if kind == Kind::Name && self.names_a_property(grammar, field) {
                    Kind::Property
                } else {
                    kind
                };
                self.open(kind, grammar, field, offset + node.start_byte()..offset + node.end_byte());
                descend = !matches!(kind, Kind::Name | Kind::Property | Kind::Text | Kind::Constant);
            }
            above.push((treatment, field, self.entries.len()));
            if descend && cursor.goto_first_child() {
                continue;
            }
            loop {
                if let Some((Treatment::Keep(_), ..)) = above.pop() {
                    self.close();
                }
                if above.is_empty() {
                    return;
                }
                if cursor.goto_next_sibling() {
                    break;
                }
                cursor.goto_parent();
            }
        }
    }

    /// Python and PHP use one kind of node for variables and properties.
    fn names_a_property(&self, grammar: &str, field: &str) -> bool {
        let parent = self.open.last().map(|parent| self.entries[*parent].kind);
        let labelled = matches!(parent, Some(Kind::Member | Kind::Call | Kind::Pair));
        field == "attribute" || (field == "name" && labelled && grammar != "variable_name")
    }
}

/// The grammars fail on a bare `&` in JSX text. A bar is valid wherever a lone `&` is.
fn without_ampersands(text: &str) -> Cow<'_, str> {
    pattern!("&+").replace_all(text, |run: &regex::Captures<'_>| {
        if run[0].len() == 1 { "|" } else { &run[0] }.to_owned()
    })
}

fn parse(dialect: Dialect, text: &str) -> Option<tree_sitter::Tree> {
    let mut parser = Parser::new();
    parser.set_language(&dialect.grammar().language).ok()?;
    let mut reports_left = 100 + text.len() / BYTES_PER_REPORT;
    let mut report = |_: &ParseState| {
        reports_left = reports_left.saturating_sub(1);
        if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
    parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut report)))
}
