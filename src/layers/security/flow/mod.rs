//! Follows a value backwards, through variables, strings and the project's functions, to a visitor's input.
//!
//! A call that is not known to hand its input on ends the trail, so an unknown cleaner is never accused.

mod calls;
mod inputs;
mod vetting;

use std::collections::HashSet;

pub use inputs::looked_up;

use crate::layers::syntax::{Binding, Kind, Language, Node, Project, Write, among, pattern};

const MOST_STEPS: usize = 3000;
const LONGEST_TRAIL: usize = 60;
/// Stands among the keys where a value passes `decodeURIComponent`.
const DECODED: &str = "decoded";

/// What the value is used as, which decides what cleans it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValueUse {
    Sql,
    Html,
    /// Nothing cleans it: a price stays the visitor's choice when it is made a number.
    Fact,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Request,
    Address,
    Field,
    /// A parameter of a function that nothing in the project calls.
    Parameter,
}

pub struct Flow<'a> {
    pub input: Input,
    pub source: Node<'a>,
    /// The keys that are taken from the source, in order.
    pub keys: Vec<&'a str>,
    /// The operand by which it enters a larger string.
    pub splice: Option<Node<'a>>,
}

#[derive(Default)]
pub struct TracedFlows<'a> {
    pub flows: Vec<Flow<'a>>,
    /// The written-out text that the value is made with.
    pub text: String,
}

/// How the value was reached.
#[derive(Clone, Default)]
struct ValuePath<'a> {
    /// The keys still to be taken; the next is last.
    keys: Vec<&'a str>,
    splice: Option<Node<'a>>,
    /// The calls whose results are being followed.
    entered: Vec<Node<'a>>,
    length: usize,
}

struct FlowTracer<'a> {
    project: &'a Project,
    purpose: ValueUse,
    seen: HashSet<(Node<'a>, Vec<&'a str>, Option<Node<'a>>)>,
    traced: TracedFlows<'a>,
}

pub fn trace<'a>(project: &'a Project, value: Node<'a>, purpose: ValueUse) -> TracedFlows<'a> {
    let mut tracer = FlowTracer { project, purpose, seen: HashSet::new(), traced: TracedFlows::default() };
    tracer.follow(value, ValuePath::default());
    tracer.traced
}

impl Flow<'_> {
    /// For a sentence, as in "`req.body.name`".
    pub fn label(&self) -> String {
        let is_php = self.source.code.language == Language::Php;
        let keys = self.keys.iter().map(|key| if is_php { format!("['{key}']") } else { format!(".{key}") });
        match self.input {
            Input::Address => format!("`{}` from the address", self.key()),
            _ => format!("`{}{}`", self.source.brief(), keys.collect::<String>()),
        }
    }

    pub fn key(&self) -> &str {
        self.keys.iter().copied().rfind(|key| *key != DECODED).unwrap_or(self.source.name())
    }
}

impl<'a> ValuePath<'a> {
    fn taking(&self, keys: &[&'a str]) -> Self {
        let mut trail = self.clone();
        trail.keys.extend(keys.iter().filter(|key| !key.is_empty()));
        trail
    }

    /// The splice to mend is the one nearest the input that builds SQL or markup.
    fn spliced(&self, operand: Node<'a>) -> Self {
        let builds = pattern!(r#"(?i)\b(?:and|or|where|like|set|values|by|select|limit)\s|[\w}] = ['$]|<\w"#);
        let splice = self.splice.filter(|_| !builds.is_match(operand.statement().text())).or(Some(operand));
        Self { splice, ..self.clone() }
    }

    /// Takes the next key, if it is this one.
    fn past(&self, key: &str) -> Option<Self> {
        let (next, rest) = self.keys.split_last()?;
        (*next == key).then(|| Self { keys: rest.to_vec(), ..self.clone() })
    }
}

impl<'a> FlowTracer<'a> {
    fn follow_all(&mut self, nodes: impl IntoIterator<Item = Node<'a>>, trail: &ValuePath<'a>) {
        nodes.into_iter().for_each(|node| self.follow(node, trail.clone()));
    }

    fn follow_spliced(&mut self, operands: impl IntoIterator<Item = Node<'a>>, trail: &ValuePath<'a>) {
        operands.into_iter().for_each(|operand| self.follow(operand, trail.spliced(operand)));
    }

    fn follow(&mut self, node: Node<'a>, mut trail: ValuePath<'a>) {
        trail.length += 1;
        let is_new = self.seen.insert((node, trail.keys.clone(), trail.entered.last().copied()));
        if !is_new || trail.length > LONGEST_TRAIL || self.seen.len() > MOST_STEPS {
            return;
        }
        let is_fact = self.purpose == ValueUse::Fact;
        if !is_fact && vetting::is_vetted(node) {
            return;
        }
        let keys: Vec<_> = trail.keys.iter().rev().copied().collect();
        if let Some(input) = inputs::input(self.project, node, &keys, self.purpose) {
            return self.traced.flows.push(Flow { input, source: node, keys, splice: trail.splice });
        }
        match node.kind() {
            Kind::Text => self.traced.text.extend([node.text(), " "]),
            Kind::String => self.follow_spliced(node.children(), &trail),
            Kind::Binary => self.operation(node, &trail),
            Kind::Conditional => {
                let tested = node.condition().filter(|_| node.children().count() == 3);
                self.follow_all(node.children().filter(|part| Some(*part) != tested), &trail);
            }
            Kind::Await | Kind::Spread => self.follow_all(node.left(), &trail),
            Kind::Array => self.follow_all(node.children(), &trail),
            Kind::Cast if is_fact || pattern!(r"^\(\s*(?:string|array)").is_match(node.text()) => {
                self.follow_all(node.left(), &trail);
            }
            Kind::Member if node.is_named("length size") => {}
            Kind::Member | Kind::Index => self.follow_all(node.left(), &trail.taking(&[node.name()])),
            Kind::Object => self.object(node, &trail),
            Kind::Pair => self.follow_all(node.children().last(), &trail),
            Kind::Call => self.call(node, &trail),
            Kind::Name => self.variable(node, &trail),
            _ => {}
        }
    }

    fn operation(&mut self, node: Node<'a>, trail: &ValuePath<'a>) {
        match node.operator() {
            "+" if node.code.language != Language::JavaScript
                && node.children().any(|operand| operand.is(Kind::Constant))
                && self.purpose != ValueUse::Fact => {}
            "+" | "." => {
                // A long sum leans left; walking it in a loop keeps the trail short.
                let sums = std::iter::successors(Some(node), |sum| {
                    sum.left().filter(|left| left.operator() == node.operator())
                });
                let sums: Vec<_> = sums.collect();
                let first = sums.last().and_then(|sum| sum.left());
                self.follow_spliced(
                    first.into_iter().chain(sums.iter().rev().filter_map(|sum| sum.right())),
                    trail,
                );
            }
            "%" if node.left().is_some_and(|format| format.value().is(Kind::String)) => {
                self.format(node.left(), node.right(), trail);
            }
            "||" | "??" | "or" => self.follow_all(node.children(), trail),
            "&&" | "and" => self.follow_all(node.right(), trail),
            "*" | "-" | "/" if self.purpose == ValueUse::Fact => self.follow_all(node.children(), trail),
            _ => {}
        }
    }

    /// `%d` and its kin let only numbers through.
    fn format(
        &mut self,
        format: Option<Node<'a>>,
        values: impl IntoIterator<Item = Node<'a>>,
        trail: &ValuePath<'a>,
    ) {
        self.follow_all(format, trail);
        let text = format.map_or("", |format| format.value().text());
        let slots: Vec<_> = pattern!(r"%[\d.]*[sdifu]").find_iter(text).map(|slot| slot.as_str()).collect();
        let spread = |value: Node<'a>| match value.kind() {
            Kind::Array | Kind::Object => value.children().collect(),
            _ => vec![value],
        };
        let values = values.into_iter().flat_map(spread).enumerate();
        let texts = values.filter(|(index, _)| slots.get(*index).is_none_or(|slot| slot.ends_with('s')));
        self.follow_spliced(texts.map(|(_, value)| value), trail);
    }

    fn object(&mut self, object: Node<'a>, trail: &ValuePath<'a>) {
        for entry in object.children() {
            let is_item = entry.is(Kind::Spread) || (entry.is(Kind::Pair) && entry.right().is_none());
            if let Some(rest) = if is_item { Some(trail.clone()) } else { trail.past(entry.name()) } {
                self.follow(entry, rest);
            }
        }
    }

    fn variable(&mut self, name: Node<'a>, trail: &ValuePath<'a>) {
        for write in reaching(name) {
            let trail = trail.taking(&write.keys);
            match write.binding {
                Binding::Assigned(assign) if matches!(assign.operator(), "+=" | ".=") => {
                    self.follow_spliced(assign.right(), &trail);
                }
                Binding::Assigned(assign) => self.follow_all(assign.right(), &trail),
                Binding::Each(items) => self.follow(items, trail),
                Binding::Parameter(function, index) => self.parameter(write.name, function, index, &trail),
                _ => {}
            }
        }
        if let Some((_, setter)) = name.state() {
            let values = setter.reads().filter_map(|read| read.called()?.argument(0));
            values.for_each(|value| self.follow_result(value, trail));
        }
        // What another route has stored is the server's own fact, but it is still a visitor's markup.
        let is_fact = self.purpose == ValueUse::Fact;
        let counts = |read: &Node<'_>| match read.function() == name.function() {
            true => !name.precedes(*read) || is_in_template(name),
            false => !is_fact || name.body().contains(*read),
        };
        for access in name.reads().filter(counts).filter_map(Node::access) {
            if access.is(Kind::Call) && among(access.name(), "push unshift append extend") {
                self.follow_all(access.arguments(), trail);
            } else if let Some(value) = access.assigned().filter(|value| !value.contains(name)) {
                let rest =
                    if access.right().is_none() { Some(trail.clone()) } else { trail.past(access.name()) };
                rest.into_iter().for_each(|rest| self.follow(value, rest));
            }
        }
    }

    /// Follows a value, or what it returns if it is a function.
    fn follow_result(&mut self, value: Node<'a>, trail: &ValuePath<'a>) {
        match value.of(Kind::Function) {
            Some(function) => self.follow_all(function.results(), trail),
            None => self.follow(value, trail.clone()),
        }
    }
}

/// A template is rendered after its script has run, wherever it stands in the file.
fn is_in_template(name: Node<'_>) -> bool {
    !name.ancestors().any(|outer| outer.is(Kind::Script))
}

/// The writes whose value `name` can hold: those that no later assignment is sure to replace.
fn reaching(name: Node<'_>) -> Vec<Write<'_>> {
    let mut writes: Vec<Write<'_>> = Vec::new();
    for write in name.writes() {
        if let Binding::Assigned(assign) = write.binding
            && assign.function() == name.function()
            && !is_in_template(name)
        {
            if !assign.precedes(name) {
                continue;
            }
            let statement = assign.statement();
            let is_plain = !matches!(statement.kind(), Kind::If | Kind::Loop) && assign.operator().is_empty();
            // A conversion in `try` either happens or leaves by an exception.
            let block = statement
                .parent()
                .map(|block| block.inside(Kind::Try).and_then(Node::parent).unwrap_or(block));
            // So does one under `if value:`, for any value that is not empty.
            let test = block.and_then(|block| block.inside(Kind::If)).filter(|choice| {
                choice.condition().is_some_and(|test| test.text() == name.text())
                    && choice.consequence() == block
            });
            if let Some(block) = test.and_then(Node::parent).or(block).filter(|_| is_plain) {
                writes.retain(|earlier| {
                    !block.is(Kind::Script) && !block.contains(name) && !block.contains(earlier.name)
                });
            }
        }
        writes.push(write);
    }
    writes
}
