//! Whether code has checked a value against a list, a pattern or a type before it uses it.

use crate::layers::syntax::{Kind, Node, pattern};

pub fn is_vetted(value: Node<'_>) -> bool {
    if !matches!(value.kind(), Kind::Name | Kind::Member | Kind::Index) {
        return false;
    }
    let length = value.text().len();
    let same = |root| {
        let chain = std::iter::successors(Some(root), |node: &Node<'_>| node.access());
        chain.take_while(|node| node.text().len() <= length).find(|node| node.text() == value.text())
    };
    // `req.body` is not vetted by a check on `req.body.id`, so only the whole of a chain counts.
    let is_whole = value.access().is_none_or(|access| access.is(Kind::Call) && !access.is_named("get"));
    is_whole && value.origin().reads().filter_map(same).any(|other| other != value && vets(other, value))
}

fn vets(checked: Node<'_>, used: Node<'_>) -> bool {
    let Some(parent) = checked.parent() else { return false };
    let is_earlier =
        checked.precedes(used) || checked.tested_by().is_some_and(|choice| choice.contains(used));
    if !is_earlier || !checked.body().contains(used) {
        return false;
    }
    if parent.grammar() == "switch_statement" {
        return parent.contains(used);
    }
    let check = pattern!(
        r"(?i)^(?:includes|has|hasOwn\w*|indexOf|test|match|fullmatch|preg_match|in_array",
        r"|array_key_exists|filter_var|ctype_\w+",
        r"|is_?(?:digit|numeric|alnum|alpha|decimal|int|integer|nan|finite|uuid|email|safe\w*",
        r"|allowed\w*))$|valid|^assert"
    );
    // `Number(id)` may stand between the value and its check.
    let mut calls = std::iter::successors(checked.passed_to(), |call| call.passed_to());
    let own_method =
        checked.access().filter(|call| call.is(Kind::Call) && !call.is_named("includes indexOf"));
    if calls.any(|call| check.is_match(call.name()))
        || own_method.is_some_and(|call| check.is_match(call.name()))
    {
        return true;
    }
    let Some(choice) = checked.tested_by() else { return false };
    let is_listed = matches!(parent.operator(), "in" | "not in") && parent.left() == Some(checked);
    let is_looked_up = parent.is(Kind::Index) && parent.right() == Some(checked);
    let is_known = checked.opposite().and_then(Node::literal).is_some_and(|known| !known.is_empty());
    let inside = choice.consequence().is_some_and(|branch| branch.contains(used));
    let is_pinned = match parent.operator() {
        "==" | "===" => inside,
        "!=" | "!==" => !inside,
        _ => false,
    };
    is_listed || is_looked_up || (is_known && is_pinned)
}
