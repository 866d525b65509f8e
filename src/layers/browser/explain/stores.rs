//! What a handler kept for later, and whether anything reads it.

use super::condition::written;
use super::guards::DEEPEST_CALL;
use super::ran::Ran;
use crate::driver::CodePosition;
use crate::layers::syntax::{Kind, Node, pattern};

/// A value that code put somewhere other than the page.
pub(super) struct Store<'r> {
    pub code: Node<'r>,
    /// The variable or property, unless a call stores it.
    pub name: Option<Node<'r>>,
    value: Option<Node<'r>>,
}

impl Ran {
    /// The code that ran in these handlers, and in what they called.
    pub fn executed<'r>(&'r self, handlers: &[CodePosition], depth: usize) -> Vec<Node<'r>> {
        let mut functions: Vec<_> = handlers.iter().filter_map(|at| self.function_at(at)).collect();
        let mut all = Vec::new();
        for _ in 0..depth {
            let nodes = functions.iter().flat_map(|function| function.descendants());
            let executed: Vec<_> = nodes.filter(|node| self.times(*node) > 0).take(2000).collect();
            let calls = executed.iter().filter(|node| node.is(Kind::Call));
            functions = calls.flat_map(|call| self.callees(*call)).take(20).collect();
            all.extend(executed);
        }
        all
    }

    pub fn stores<'r>(&'r self, handlers: &[CodePosition]) -> Vec<Store<'r>> {
        self.executed(handlers, DEEPEST_CALL).into_iter().filter_map(Store::of).collect()
    }

    pub fn is_unread(&self, store: &Store) -> bool {
        // A minifier's names are too short to tell apart, and an object may be read whole.
        let is_dynamic =
            |name: Node| name.is(Kind::Member) && name.left().is_some_and(|object| self.is_handed_on(object));
        store.name.filter(|name| name.name().len() > 2 && !is_dynamic(*name)).is_some_and(|name| {
            let is_declared = |other: &Node| {
                other.parent().is_some_and(|parent| {
                    parent.grammar() == "variable_declarator" && parent.left() == Some(*other)
                })
            };
            self.namesakes(name).into_iter().all(|other| written(other).is_some() || is_declared(&other))
        })
    }

    /// Whether an object is used as a whole, or is not one that the page's code made.
    fn is_handed_on(&self, object: Node) -> bool {
        let uses = self.namesakes(object);
        let is_made =
            uses.iter().any(|other| written(*other).is_some_and(|(_, value)| value.is(Kind::Object)));
        !is_made
            || uses.into_iter().any(|other| other.inside(Kind::Member).is_none() && written(other).is_none())
    }
}

impl<'r> Store<'r> {
    fn of(code: Node<'r>) -> Option<Self> {
        let (name, value) = match (code.kind(), code.operator()) {
            (Kind::Assign, _) if code.grammar() != "variable_declarator" => {
                (Some(code.left()?), code.right())
            }
            (Kind::Unary, "++" | "--") => (Some(code.children().next()?), None),
            (Kind::Call, _) if code.is_named("push splice dispatch") => (None, None),
            (Kind::Call, _)
                if code.receiver().is_none() && pattern!("^set(?:[A-HJ-SU-Z]|Is)").is_match(code.name()) =>
            {
                (None, code.argument(0))
            }
            _ => return None,
        };
        let is_of_page = |name: Node| {
            name.is_named(
                "value textContent innerText innerHTML className hidden disabled checked src href onclick",
            ) || pattern!(r"\.(style|dataset)\b").is_match(name.text())
        };
        // A variable of the running function keeps nothing for later.
        let is_local = |name: Node| {
            name.is(Kind::Name)
                && name.writes().any(|write| {
                    write.name.function() == code.function()
                        && write.name.parent().is_some_and(|parent| parent.grammar() == "variable_declarator")
                })
        };
        let value = value.filter(|_| !code.is(Kind::Assign) || matches!(code.operator(), "" | "="));
        (!name.is_some_and(|name| is_of_page(name) || is_local(name))).then_some(Self { code, name, value })
    }

    /// Whether it puts back a starting value, which may have been there already.
    pub fn clears(&self) -> bool {
        self.value.is_some_and(|value| {
            pattern!(r#"^(0|''|""|``|\[\s*\]|\{\s*\}|false|!1|null)$"#).is_match(value.text())
        })
    }

    /// Whether it sets or flips a mode, rather than changing data.
    pub fn is_setting(&self) -> bool {
        self.value.is_some_and(|value| {
            value.is_fixed() || value.operator() == "!" || matches!(value.kind(), Kind::Name | Kind::Member)
        })
    }
}
