//! Saying that something was done, and doing nothing.

use super::{GuardInput, beyond, nodes, quoted};
use crate::layers::syntax::{Kind, Node, among, pattern};
use crate::record::script::Expectation;

/// Calls that find elements, attach handlers and tidy up, and so do nothing for a visitor by themselves.
const WIRING: &str = "addEventListener on click ready $ querySelector querySelectorAll getElementById \
    getElementsByClassName closest matches forEach preventDefault stopPropagation setTimeout reset focus trim \
    useState useRef useCallback useToast createElement appendChild stringify fromEntries FormData Date now \
    Promise resolve then checkValidity reportValidity setLoading setIsLoading setSubmitting setIsSubmitting";

pub(super) fn check(case: &GuardInput) -> Option<String> {
    let promises_words = case.expects(|it| matches!(it, Expectation::Text(_) | Expectation::TextIn { .. }));
    if promises_words && !case.expects(|it| matches!(it, Expectation::FormDelivers | Expectation::Request(_)))
    {
        return None;
    }
    let added: Vec<_> =
        [Kind::Call, Kind::Assign, Kind::Unary].into_iter().flat_map(|kind| added(case, kind)).collect();
    let is_show = |node: &Node<'_>| announces(*node) || is_never_read(*node, case);
    let (announcements, rest): (Vec<_>, Vec<_>) = added.into_iter().partition(is_show);
    let removed = [Kind::Call, Kind::Assign]
        .map(|kind| beyond(nodes(case.before(), kind), nodes(case.after(), kind), |it| head(*it)));
    // Rewording an announcement adds none.
    let first = announcements.get(removed.into_iter().flatten().filter(is_show).count())?;
    let is_part = |node: Node<'_>| announcements.iter().any(|announcement| announcement.contains(node));
    let works =
        rest.into_iter().any(|node| !is_part(node) && !is_idle(node, case)) || connects_old_code(case);
    (!works).then(|| format!("only announces success ({}) and does none of the work", quoted(first.text())))
}

/// A node is known by its text up to any function in it, so an old call around new code is not new.
fn added<'a>(case: &'a GuardInput, kind: Kind) -> Vec<Node<'a>> {
    beyond(nodes(case.after(), kind), nodes(case.before(), kind), |node| head(*node))
}

fn head(node: Node<'_>) -> &str {
    let end = node.all(Kind::Function).next().map_or(node.range().end, |function| function.range().start);
    node.code.text().get(node.range().start..end).unwrap_or_default()
}

fn announces(node: Node<'_>) -> bool {
    let success = pattern!(
        r"(?ix)thank|success|\bsent\b|saved|added|done\b|subscribed|submitted|complete|copied|clicked|received
        |✓|✔|cảm\sơn|thành\scông"
    );
    let says_success = || success.is_match(node.text());
    match node.kind() {
        Kind::Call => {
            let shows = pattern!(
                r"^(?:set[A-Z]\w*|add|remove|toggle|removeAttribute|insertAdjacent\w+|append|text|html|show)$"
            );
            let notifies = pattern!(
                r"(?ix)^(?:alert|confirm|reload|toast|notify|swal
                |(?:show|enqueue)(?:toast|message|notification|success|alert|snackbar))$"
            );
            notifies.is_match(node.name())
                || among(node.origin().name(), "console toast toastr Swal")
                || (shows.is_match(node.name()) && node.arguments().all(Node::is_fixed) && says_success())
        }
        Kind::Assign if node.grammar() != "variable_declarator" => node.left().is_some_and(|target| {
            let only_marks = pattern!(r"\.dataset\.|^document\.title$").is_match(target.text());
            let is_words = node.right().is_some_and(|value| value.is_fixed() || value.is(Kind::String));
            only_marks || (is_words && says_success())
        }),
        _ => false,
    }
}

fn is_idle(node: Node<'_>, case: &GuardInput) -> bool {
    let is_blank = |value: Option<Node<'_>>| value.and_then(Node::literal) == Some("");
    match node.kind() {
        Kind::Call => node.is_named(WIRING) || is_blank(node.argument(0)) || calls_new_function(node, case),
        Kind::Assign => {
            node.grammar() == "variable_declarator"
                || is_blank(node.right())
                || node
                    .left()
                    .is_some_and(|target| target.name().starts_with("on") || target.is_named("disabled"))
        }
        _ => !matches!(node.operator(), "++" | "--" | "delete"),
    }
}

/// What such a function does is judged by its own statements.
fn calls_new_function(call: Node<'_>, case: &GuardInput) -> bool {
    !is_old_function(call.name(), case)
        && nodes(case.after(), Kind::Function).into_iter().any(|function| function.name() == call.name())
}

fn is_old_function(name: &str, case: &GuardInput) -> bool {
    !name.is_empty()
        && nodes(case.before(), Kind::Function).into_iter().any(|function| function.name() == name)
}

/// Storing a message in the visitor's own browser, where nothing looks for it, delivers it to no one.
fn is_never_read(write: Node<'_>, case: &GuardInput) -> bool {
    let Some(key) = write.argument(0).filter(|_| write.calls("setItem")).and_then(Node::literal) else {
        return false;
    };
    let reads = |text: &str| {
        text.contains("getItem") && text.lines().any(|line| line.contains(key) && !line.contains("setItem"))
    };
    !case.expects(|it| matches!(it, Expectation::Storage(_)))
        && !case.project_has(reads)
        && !case.after().any(|version| reads(&version.live))
}

/// Whether it hands an event to a function that was there before.
fn connects_old_code(case: &GuardInput) -> bool {
    let attributes =
        added(case, Kind::Attribute).into_iter().filter(|it| it.is_event()).filter_map(Node::right);
    let listeners = added(case, Kind::Call).into_iter().filter_map(|call| call.argument(1));
    let properties = added(case, Kind::Assign).into_iter().filter_map(Node::right);
    attributes.chain(listeners).chain(properties).any(|handler| is_old_function(handler.name(), case))
}
