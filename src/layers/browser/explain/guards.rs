//! The conditions that kept a handler from its work.

use super::ran::Ran;
use super::{Judgement, traced};
use crate::driver::CodePosition;
use crate::layers::browser::BrowserRun;
use crate::layers::syntax::{Kind, Node, pattern};

pub(super) const DEEPEST_CALL: usize = 4;

/// A handler that waits for some state may be sound; one that nothing could ever get past is not.
pub(super) async fn guards(
    run: &BrowserRun<'_>,
    ran: &Ran,
    handlers: &[CodePosition],
    element_is_missing: bool,
) -> Judgement {
    let mut own = Vec::new();
    for (code, condition) in
        skipped_by(ran, handlers).into_iter().filter(|(_, condition)| !is_dispatch(ran.decider(*condition)))
    {
        // Without a source map nothing is known to be the project's own, and any guard must count.
        if run.live.tracer.code(&ran.position(condition)).await.is_some()
            || run.first_own(handlers).await.is_none()
        {
            own.push((code, condition));
        }
    }
    let is_null_check = |condition: Node| {
        element_is_missing
            && condition
                .descendants()
                .all(|node| !node.is(Kind::Binary) || node.operator() == "||" || node.operator() == "&&")
    };
    let stuck = own.iter().find(|(_, condition)| ran.is_stuck(*condition));
    let Some(&(code, condition)) =
        stuck.or(own.iter().find(|(_, condition)| !is_null_check(*condition))).or(own.first())
    else {
        return Judgement::default();
    };
    let mut leads = vec![ran.lead(code, "This never ran.")];
    ran.explain_condition(condition, &mut leads);
    let trace = traced(run, leads).await;
    match stuck {
        Some(_) => Judgement {
            trace,
            because: Some(format!("`{}` always stops its handler", condition.brief())),
            ..Judgement::default()
        }
        .blaming_last(),
        None if is_null_check(condition) => Judgement { trace, ..Judgement::default() },
        None => {
            let doubt = format!(
                "its handler depends on `{}`, and may work in a state that was not reached",
                condition.brief()
            );
            Judgement { trace, doubt: Some(doubt), ..Judgement::default() }
        }
    }
}

pub(super) fn skipped_by<'r>(ran: &'r Ran, handlers: &[CodePosition]) -> Vec<(Node<'r>, Node<'r>)> {
    let mut skipped = Vec::new();
    for handler in handlers.iter().filter_map(|at| ran.function_at(at)) {
        skipped_work(ran, handler, 0, &mut skipped);
    }
    skipped
}

/// Each statement that a function, or one that it called, passed over, with the condition that decided it.
fn skipped_work<'r>(ran: &'r Ran, function: Node<'r>, depth: usize, found: &mut Vec<(Node<'r>, Node<'r>)>) {
    let is_work = |node: &Node| {
        let acts = matches!(node.kind(), Kind::Call | Kind::Assign) || matches!(node.operator(), "++" | "--");
        // Choosing between two values to show is no guard.
        let in_value = node
            .ancestors()
            .take_while(|around| !matches!(around.kind(), Kind::Block | Kind::Function))
            .any(|around| matches!(around.kind(), Kind::Assign | Kind::String | Kind::Arguments));
        acts && !in_value
            && !node.text().starts_with("console.")
            && node.ancestors().all(|around| !around.is(Kind::Catch))
    };
    // A loop over nothing has had no chance to work.
    let over_nothing = function
        .all(Kind::Call)
        .filter(|call| depth < 2 && call.is_named("filter forEach") && ran.times(*call) > 0);
    let idle_callback = |call: Node<'r>| {
        Some((call.argument(0)?.of(Kind::Function).filter(|each| ran.times(*each) == 0)?, call.receiver()?))
    };
    found.extend(
        over_nothing.filter_map(idle_callback).filter(|(_, items)| !items.text().contains("querySelector")),
    );
    for node in function.descendants().filter(is_work).take(400) {
        let reached = node.function().is_none_or(|around| ran.times(around) > 0);
        if ran.times(node) == 0
            && reached
            && let Some(condition) = ran.stopper(node)
        {
            if !found.iter().any(|(_, known)| *known == condition) {
                found.push((node, condition));
            }
        } else if node.is(Kind::Call)
            && ran.times(node) > 0
            && depth < DEEPEST_CALL
            && !pattern!("^(render|draw|display|paint|refresh|save)").is_match(node.name())
        {
            for callee in ran
                .callees(node)
                .into_iter()
                .filter(|callee| ran.times(*callee) > 0 && *callee != function)
                .take(2)
            {
                skipped_work(ran, callee, depth + 1, found);
            }
        }
    }
}

/// Whether a condition only asks which control or key it was.
fn is_dispatch(condition: Node) -> bool {
    let about_event = pattern!(
        r"\.(target|dataset|closest|matches|tagName|key|code|keyCode|which|button|\w+Key|repeat|defaultPrevented)\b"
    );
    let from_event = |name: Node| {
        let is_parameter = name.writes().any(|write| {
            write.name.ancestors().any(|around| around.is(Kind::Parameters))
                && write.name.function() == name.function()
        });
        is_parameter || about_event.is_match(name.value().text())
    };
    let compares = condition.all(Kind::String).next().is_some()
        || condition.parent().is_some_and(|parent| parent.grammar() == "switch_statement");
    let mut names = condition.all(Kind::Name);
    let plain =
        condition.descendants().all(|node| !matches!(node.operator(), "&&" | "<" | ">" | "<=" | ">="));
    plain
        && (about_event.is_match(condition.text())
            || names.any(|name| about_event.is_match(name.value().text()) || (compares && from_event(name))))
}
