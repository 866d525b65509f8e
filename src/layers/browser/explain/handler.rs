//! What a handler did, when nothing came of it.

use super::ran::Ran;
use super::{Judgement, Lead, clue, traced};
use crate::driver::CodePosition;
use crate::driver::interpreter::Reaction;
use crate::layers::browser::Run;
use crate::layers::browser::control::{Control, Kind as ControlKind};
use crate::layers::browser::suspect::Suspect;
use crate::layers::syntax::{Kind, Node, pattern};
use crate::record::script::Step;
use crate::record::{Clue, Script};

const DEEPEST_CALL: usize = 4;

pub(in crate::layers::browser) async fn dead_control(
    run: &Run<'_>,
    suspect: &Suspect,
    reaction: &Reaction,
    handlers: &[CodePosition],
) -> Judgement {
    let Some(control) = suspect.control.as_ref().filter(|control| control.wiring != 0) else {
        let because = if handlers.is_empty() { "nothing handles it" } else { "its handler is empty" };
        let unwired = suspect.control.as_ref().is_some_and(|control| !control.declared && !control.delegated);
        return Judgement {
            trace: mentions(run, suspect).await,
            because: unwired.then(|| because.to_owned()),
            ..Judgement::default()
        };
    };
    let mut judgement = match replay_last_input(run, &suspect.script).await {
        Some(ran) if is_spent(&ran, control, reaction, handlers) => {
            return Judgement { acquitted: true, ..Judgement::default() };
        }
        Some(ran) => guards(run, &ran, handlers, !reaction.missing.is_empty()).await,
        None => Judgement::default(),
    };
    // A board's cell or a list's row is often rightly out of play.
    judgement.acquitted = judgement.doubt.is_some() && control.kind == ControlKind::Listener;
    if let Some(class) = reaction.unstyled.first() {
        judgement.because = Some(format!("it changes the class `{class}`, which no style sheet mentions"));
    } else if let Some(selector) = reaction.missing.first().filter(|_| judgement.doubt.is_none()) {
        judgement.because = Some(format!("its code looks for `{selector}`, which is not on the page"));
    }
    let unseen = pattern!(r"(?i)mute|sound|music|volume|shuffle|repeat|loop|\b(easy|medium|normal|hard)\b")
        .is_match(&format!("{} {}", control.name, control.words));
    let setting = (unseen && judgement.because.is_none())
        .then(|| "it may change a setting that does not show".to_owned());
    Judgement { doubt: judgement.doubt.or(setting), ..judgement }
}

pub(in crate::layers::browser) async fn ignored_keys(run: &Run<'_>, script: &Script) -> Judgement {
    let Some(ran) = Ran::replay(run, script, 0).await else {
        return Judgement {
            doubt: Some("the game could not be replayed".to_owned()),
            ..Judgement::default()
        };
    };
    let handlers = ran.page.key_handlers().await.unwrap_or_default();
    if handlers.is_empty() {
        return Judgement {
            because: Some("nothing listens for its keys".to_owned()),
            ..Judgement::default()
        };
    }
    let judgement = guards(run, &ran, &handlers, false).await;
    let handler = run.first_own(&handlers).await;
    let in_engine =
        handler.is_none().then(|| "its keys go to a library, and the game may not have started".to_owned());
    Judgement { blames: judgement.blames.or(handler), doubt: judgement.doubt.or(in_engine), ..judgement }
}

/// Names the code that works a total out, and did not run when the quantity changed.
pub(in crate::layers::browser) async fn stale_total(
    run: &Run<'_>,
    suspect: &Suspect,
    handlers: &[CodePosition],
) -> Vec<Clue> {
    let Some(ran) = replay_last_input(run, &suspect.script).await else { return Vec::new() };
    let about_total = |function: &Node| {
        function.naming().is_some_and(|name| pattern!("(?i)total|recalc").is_match(name.name()))
    };
    let idle =
        ran.all(Kind::Function).filter(about_total).filter(|function| ran.times(*function) == 0).take(3);
    let says =
        |function: Node| format!("`{}` did not run.", function.naming().map(Node::name).unwrap_or_default());
    let handler = handlers.first().map(|at| Lead { at: at.clone(), says: "This handler ran.".to_owned() });
    traced(run, handler.into_iter().chain(idle.map(|function| ran.lead(function, says(function)))).collect())
        .await
}

/// Whether the handler did all that there was to do: a key waits for the next, a card is turned already,
/// or what a reset would clear is clear.
fn is_spent(ran: &Ran, control: &Control, reaction: &Reaction, handlers: &[CodePosition]) -> bool {
    let resets = pattern!(r"(?i)\b(reset|clear|restart|start over|new (game|round|match|word))\b|đặt lại")
        .is_match(&control.name);
    (control.repeated && skipped_by(ran, handlers).iter().any(|(_, condition)| !ran.is_stuck(*condition)))
        || ((control.on_keypad || (resets && reaction.redrew)) && remembers(ran, handlers))
}

/// Whether a handler, or what it called, kept something for later.
fn remembers(ran: &Ran, handlers: &[CodePosition]) -> bool {
    let keeps = |node: &Node| match node.kind() {
        Kind::Assign => {
            node.grammar() != "variable_declarator"
                && !node.left().is_some_and(|target| target.is_named("value textContent innerText innerHTML"))
        }
        _ => node.is(Kind::Call) && pattern!("^(set[A-Z]|dispatch$|push$)").is_match(node.name()),
    };
    let mut functions: Vec<_> = handlers.iter().filter_map(|at| ran.function_at(at)).collect();
    for _ in 0..DEEPEST_CALL {
        let executed: Vec<_> = functions
            .iter()
            .flat_map(|function| function.descendants())
            .filter(|node| ran.times(*node) > 0)
            .take(2000)
            .collect();
        if executed.iter().any(keeps) {
            return true;
        }
        functions = executed
            .into_iter()
            .filter(|node| node.is(Kind::Call))
            .flat_map(|call| ran.callees(call))
            .take(20)
            .collect();
    }
    false
}

async fn replay_last_input(run: &Run<'_>, script: &Script) -> Option<Ran> {
    let last = script.steps.iter().rposition(|step| {
        matches!(step, Step::Click(_) | Step::Submit(_) | Step::Type { .. } | Step::Select { .. })
    })?;
    Ran::replay(run, script, last).await
}

/// A handler that waits for some state may be sound; one that nothing could ever get past is not.
async fn guards(run: &Run<'_>, ran: &Ran, handlers: &[CodePosition], element_is_missing: bool) -> Judgement {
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

fn skipped_by<'r>(ran: &'r Ran, handlers: &[CodePosition]) -> Vec<(Node<'r>, Node<'r>)> {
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

/// Where the page's scripts name a control that nothing listens to.
async fn mentions(run: &Run<'_>, suspect: &Suspect) -> Vec<Clue> {
    let Some(id) =
        suspect.element.as_ref().and_then(|element| element.attribute("id")).filter(|id| id.len() > 2)
    else {
        return Vec::new();
    };
    let spellings = ["'", "\"", "'#", "\"#"].map(|open| format!("{open}{id}{}", &open[..1]));
    for url in run.live.survey.scripts.iter().take(40) {
        let Some(script) = run.live.tracer.served(url).await.filter(|script| !script.is_minified()) else {
            continue;
        };
        let Some(offset) = spellings.iter().find_map(|spelling| script.text().find(spelling)) else {
            continue;
        };
        let position = CodePosition { url: url.to_string(), line: script.line_of(offset) - 1, column: 0 };
        if let Some(at) = run.live.tracer.code(&position).await {
            return vec![clue(run, &at, "A script names the control here, and adds no listener to it.")];
        }
    }
    Vec::new()
}
