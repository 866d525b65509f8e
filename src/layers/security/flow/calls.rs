//! How a value crosses calls: those of a language's own library, and the project's functions.

use super::{DECODED, Flow, FlowTracer, Input, ValuePath, ValueUse};
use crate::layers::syntax::{Kind, Language, Node, among, pattern, stem};

/// Their result holds the text of what they are called on.
const KEEPING_METHODS: &str = "trim trimStart trimEnd toLowerCase toUpperCase slice substring substr split \
    filter find sort reverse flat at pop shift normalize padStart padEnd strip lstrip rstrip lower upper \
    title capitalize decode items values keys entries all bindparams";
/// Their result holds the text of their first argument.
const KEEPING_FUNCTIONS: &str = "String str URL URLSearchParams FormData decodeURI atob stringify loads \
    dumps json_decode fromEntries trim ltrim rtrim strtolower strtoupper ucfirst ucwords substr \
    stripslashes urldecode rawurldecode base64_decode nl2br unquote text SQL dedent raw marked parse_qs";
const NUMBER_FUNCTIONS: &str =
    "Number parseInt parseFloat int float Decimal intval floatval round floor ceil";
const LOOKUPS: &str = "get getAll getlist input query post param header";
const BODIES: &str = "json formData get_json text form";
const ITERATORS: &str = "map forEach filter flatMap find some every then";

impl<'a> FlowTracer<'a> {
    pub(super) fn call(&mut self, call: Node<'a>, trail: &ValuePath<'a>) {
        let (name, receiver, first) = (call.name(), call.receiver(), call.argument(0));
        let is_html_only =
            pattern!(r"(?i)html|strip_tags|xss").is_match(name) && self.purpose == ValueUse::Sql;
        let is_sql_only =
            pattern!(r"real_escape|addslashes").is_match(name) && self.purpose == ValueUse::Html;
        let is_fact = self.purpose == ValueUse::Fact;
        let on_object = |names: &str| receiver.is_some_and(|object| object.is_named(names));
        match name {
            _ if is_html_only || is_sql_only => {
                self.follow_all(call.arguments().filter(|a| !a.is(Kind::Constant)), trail)
            }
            _ if !is_fact
                && pattern!(r"(?i)escape|^esc|saniti[sz]|clean|purif|quote$|encode|safe|valid")
                    .is_match(name)
                && name != "unquote" => {}
            "decodeURIComponent" => self.follow_all(first, &trail.taking(&[DECODED])),
            "format"
                if first.is_some_and(|first| first.is(Kind::String))
                    && call.code.language != Language::Python => {}
            "format" => self.format(receiver, call.arguments(), trail),
            "sprintf" => self.format(first, call.arguments().skip(1), trail),
            "join" | "concat" | "implode" | "explode" => {
                receiver.into_iter().chain(call.arguments()).for_each(|part| {
                    self.follow(part, ValuePath { splice: trail.splice.or(Some(call)), ..trail.clone() })
                });
            }
            "replace" | "replaceAll" if !first.is_some_and(|first| self.removes_danger(first)) => {
                self.follow_all(receiver, trail);
                self.follow_spliced(call.argument(1), trail);
            }
            "map" | "flatMap" => self.follow_all(
                first.and_then(|each| self.project.function(each)).into_iter().flat_map(Node::results),
                trail,
            ),
            "reduce" if is_fact => self.follow_all(first.into_iter().flat_map(Node::results), trail),
            "ref" | "computed" => first.into_iter().for_each(|value| {
                self.follow_result(value, &trail.past("value").unwrap_or_else(|| trail.clone()));
            }),
            "useState" | "useMemo" | "reactive" | "$state" | "$derived" => {
                first.into_iter().for_each(|value| self.follow_result(value, trail))
            }
            "parse" if is_fact || on_object("JSON marked url querystring qs") => {
                self.follow_all(first, trail)
            }
            "values" | "keys" | "entries" if on_object("Object") => self.follow_all(first, trail),
            "val" => self.follow_all(receiver, &trail.taking(&["value"])),
            "toString" | "toFixed" if self.purpose != ValueUse::Html => self.follow_all(receiver, trail),
            _ if is_fact && (among(name, NUMBER_FUNCTIONS) || name == "sum") => self.follow_all(first, trail),
            _ if receiver.is_some() && first.is_none() && among(name, BODIES) => {
                self.follow_all(receiver, &trail.taking(&[name]))
            }
            _ if receiver.is_some() && among(name, LOOKUPS) && call.code.language != Language::Php => {
                let method = if name.starts_with("get") { "" } else { name };
                self.follow_all(
                    receiver,
                    &trail.taking(&[first.and_then(Node::literal).unwrap_or_default(), method]),
                );
            }
            _ if receiver.is_some() && among(name, KEEPING_METHODS) => self.follow_all(receiver, trail),
            _ if among(name, KEEPING_FUNCTIONS) => self.follow_all(first, trail),
            _ => {
                let Some(function) = self.callee(call).filter(|_| trail.entered.len() < 3) else { return };
                let mut inner = trail.clone();
                inner.entered.push(call);
                self.follow_all(function.results(), &inner);
            }
        }
    }

    /// Whether replacing this pattern is an attempt at escaping.
    fn removes_danger(&self, replaced: Node<'a>) -> bool {
        let written = replaced.value();
        let inner = written.literal().unwrap_or(written.text());
        let dangers: &[&str] = if self.purpose == ValueUse::Sql {
            &["'", "[^", r"\W", r"\D"]
        } else {
            &["<", "[^", r"\W", r"\D"]
        };
        !written.is_fixed() || dangers.iter().any(|danger| inner.contains(danger))
    }

    fn callee(&self, call: Node<'a>) -> Option<Node<'a>> {
        self.project.function(call.left().filter(|callee| call.receiver() != Some(*callee))?)
    }

    pub(super) fn parameter(
        &mut self,
        name: Node<'a>,
        function: Node<'a>,
        index: usize,
        trail: &ValuePath<'a>,
    ) {
        let declared = function.parameters().nth(index).map_or("", Node::text);
        if self.purpose != ValueUse::Fact
            && pattern!(r"^\w+\??: *(?:number|boolean|int|float|bool)\b|^\??(?:int|float|bool) ")
                .is_match(declared)
        {
            return;
        }
        if let Some(iteration) = function.passed_to() {
            let item_place = if iteration.is_named("reduce") {
                Some(1)
            } else {
                iteration.is_named(ITERATORS).then_some(0)
            };
            return self.follow_all(iteration.receiver().filter(|_| item_place == Some(index)), trail);
        }
        let index = index
            - usize::from(
                index > 0 && function.parameters().next().is_some_and(|first| first.is_named("self cls")),
            );
        let mut outer = trail.clone();
        let callers = match outer.entered.pop() {
            Some(call) if self.callee(call) == Some(function) => vec![call],
            _ => self.callers(function),
        };
        for call in &callers {
            let by_name =
                call.arguments().find(|argument| argument.is(Kind::Pair) && argument.name() == name.name());
            self.follow_all(
                by_name.or(call.argument(index).filter(|argument| !argument.is(Kind::Pair))),
                &outer,
            );
        }
        self.props(function, trail);
        let is_mentioned = || {
            self.project.code_with(function.name()).flat_map(|code| code.root().descendants()).any(|node| {
                node.text() == function.name()
                    && node.parent().is_some_and(|parent| {
                        matches!(parent.kind(), Kind::Member | Kind::Call | Kind::Arguments)
                    })
                    && Some(node) != function.naming().and_then(Node::right)
            })
        };
        if self.purpose == ValueUse::Sql
            && callers.is_empty()
            && !name.is_named("self cls")
            && function.decorators().next().is_none()
            && !function.name().is_empty()
            && !is_mentioned()
        {
            let keys = trail.keys.iter().rev().copied().collect();
            self.traced.flows.push(Flow {
                input: Input::Parameter,
                source: name,
                keys,
                splice: trail.splice,
            });
        }
    }

    /// A component's parameter holds the attributes of the tags that use it.
    fn props(&mut self, component: Node<'a>, trail: &ValuePath<'a>) {
        let Some(key) = trail.keys.last().filter(|_| component.name().starts_with(char::is_uppercase)) else {
            return;
        };
        let tags = self.project.code_with(component.name()).flat_map(|code| code.all(Kind::Tag));
        let given =
            tags.filter(|tag| tag.name() == component.name()).filter_map(|tag| tag.attribute(key)?.right());
        self.follow_all(given, &trail.past(key).unwrap_or_default());
    }

    /// Calls that surely mean `function`, judging by its name and by what the calling file refers to.
    fn callers(&self, function: Node<'a>) -> Vec<Node<'a>> {
        let (name, home) = (function.name(), function.code);
        let class = function.ancestors().find(|node| node.is(Kind::Class)).map(Node::name);
        let module = stem(&home.path);
        let is_common = among(
            name,
            "get set find findOne all run query execute create update delete save search list add remove",
        );
        let means_it = |call: &Node<'a>| match call.receiver() {
            None if call.code.path == home.path => {
                call.left().is_some_and(|callee| callee.value() == function)
            }
            None => {
                class.is_none() && (home.language == Language::Php || self.callee(*call) == Some(function))
            }
            Some(receiver) if receiver.is_named("this self") => call.code.path == home.path,
            Some(_) if self.callee(*call) == Some(function) => true,
            Some(receiver)
                if class.is_some_and(|class| receiver.value().name().eq_ignore_ascii_case(class)) =>
            {
                true
            }
            Some(_) => {
                !is_common
                    && class.is_some_and(|class| {
                        call.code.text().contains(class) || call.code.text().contains(module)
                    })
            }
        };
        let codes = self.project.code_with(name).filter(|code| code.language == home.language);
        codes
            .flat_map(|code| code.all(Kind::Call))
            .filter(|call| call.name() == name)
            .filter(means_it)
            .collect()
    }
}
