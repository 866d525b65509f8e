//! What a handler did, when nothing came of it.

use super::guards::{guards, skipped_by};
use super::ran::Ran;
use super::stores::Store;
use super::{Judgement, Lead, clue, traced};
use crate::driver::CodePosition;
use crate::driver::observation::{ControlKind, PageChange, Transition};
use crate::layers::browser::BrowserRun;
use crate::layers::browser::rules::dead_control::MAY_HIDE;
use crate::layers::browser::suspect::Suspect;
use crate::layers::syntax::{Kind, Node, pattern};
use crate::record::script::Step;
use crate::record::{Clue, Script};

/// Why a control did nothing.
pub(super) async fn silence(
    run: &BrowserRun<'_>,
    suspect: &Suspect,
    last: &Transition,
    handlers: &[CodePosition],
    has_live_kin: bool,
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
    let (reaction, ran) = (&last.reaction, replay_last_input(run, &suspect.script).await);
    let stores = match &ran {
        Some(ran) => own_stores(run, ran, handlers).await,
        None => Vec::new(),
    };
    if let (Some(ran), Some(name)) = (&ran, stores.first().and_then(|store| store.name))
        && stores.iter().all(|store| ran.is_unread(store))
    {
        let because = Some(format!("it sets `{}`, which nothing reads", name.brief()));
        return Judgement {
            because,
            trace: traced(run, vec![ran.lead(stores[0].code, "Nothing reads this value.")]).await,
            ..Judgement::default()
        };
    }
    // A choice may be read later, a key waits for the next, and what a reset would clear may be clear.
    let is_spent = last.changed(PageChange::OwnValue)
        || (control.on_keypad && !stores.is_empty())
        || (reaction.redrew && stores.iter().any(Store::clears));
    if is_spent {
        return Judgement::acquittal();
    }
    if reaction.restless {
        return Judgement {
            doubt: Some(MAY_HIDE.to_owned()),
            cause: Some(MAY_HIDE),
            acquitted: last.has_response(),
            ..Judgement::default()
        };
    }
    let mut judgement = match &ran {
        Some(ran) => guards(run, ran, handlers, !reaction.missing.is_empty()).await,
        None => Judgement::default(),
    };
    if let Some(class) = reaction.unstyled.first() {
        judgement.because = Some(format!("it changes the class `{class}`, which no style sheet mentions"));
    } else if let Some(selector) = reaction.missing.first().filter(|_| judgement.doubt.is_none()) {
        judgement.because = Some(format!("its code looks for `{selector}`, which is not on the page"));
    }
    if judgement.because.is_none() && !stores.is_empty() && stores.iter().all(Store::is_setting) {
        judgement.doubt.get_or_insert("it may change a setting that does not show".to_owned());
    }
    // A board's cell, a list's row or a turned card is often rightly out of play.
    let may_rest = control.kind == ControlKind::Listener || control.pressed_last || has_live_kin;
    Judgement { acquitted: judgement.doubt.is_some() && may_rest, ..judgement }
}

/// What a framework keeps for itself says nothing. Without a source map, any store may be the project's.
async fn own_stores<'r>(run: &BrowserRun<'_>, ran: &'r Ran, handlers: &[CodePosition]) -> Vec<Store<'r>> {
    let (is_mapped, mut own) = (run.first_own(handlers).await.is_some(), Vec::new());
    for store in ran.stores(handlers).into_iter().take(60) {
        if !is_mapped || run.live.tracer.code(&ran.position(store.code)).await.is_some() {
            own.push(store);
        }
    }
    own
}

/// A form's message is no thanks if its handler left early, or passed over the code that would send.
pub(super) async fn refusal(run: &BrowserRun<'_>, script: &Script, handlers: &[CodePosition]) -> Judgement {
    let Some(ran) = replay_last_input(run, script).await else { return Judgement::default() };
    let is_early = |exit: &Node| {
        exit.is(Kind::Return)
            && exit
                .ancestors()
                .take_while(|around| !around.is(Kind::Function))
                .any(|around| around.is(Kind::If))
    };
    let sends = |(code, condition): &(Node, Node)| {
        let is_unrun_outlet =
            |call: Node| ran.times(call) == 0 && call.is_named("fetch setItem push send post insert submit");
        !ran.is_stuck(*condition)
            && code.function().is_some_and(|function| function.all(Kind::Call).any(is_unrun_outlet))
    };
    Judgement {
        acquitted: ran.executed(handlers, 1).iter().any(is_early)
            || skipped_by(&ran, handlers).iter().any(sends),
        ..Judgement::default()
    }
}

pub(super) async fn ignored_keys(run: &BrowserRun<'_>, script: &Script) -> Judgement {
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
    let doubt = judgement.doubt.or(in_engine);
    // With keys alone, a game that a click starts never began.
    let is_keys_only =
        script.steps.iter().any(|step| matches!(step, Step::Play(play) if !play.keys.is_empty()));
    Judgement {
        blames: judgement.blames.or(handler),
        acquitted: doubt.is_some() && is_keys_only,
        doubt,
        ..judgement
    }
}

/// Names the code that works a total out, and did not run when the quantity changed.
pub(super) async fn stale_total(
    run: &BrowserRun<'_>,
    script: &Script,
    handlers: &[CodePosition],
) -> Judgement {
    let Some(handler) = handlers.first() else { return Judgement::default() };
    let Some(ran) = replay_last_input(run, script).await else { return Judgement::default() };
    let about_total = |function: &Node| {
        function.naming().is_some_and(|name| pattern!("(?i)total|recalc").is_match(name.name()))
    };
    let idle =
        ran.all(Kind::Function).filter(about_total).filter(|function| ran.times(*function) == 0).take(3);
    let says =
        |function: Node| format!("`{}` did not run.", function.naming().map(Node::name).unwrap_or_default());
    let first = Lead { at: handler.clone(), says: "This handler ran.".to_owned() };
    let leads = [first].into_iter().chain(idle.map(|function| ran.lead(function, says(function))));
    Judgement { trace: traced(run, leads.collect()).await, ..Judgement::default() }
}

async fn replay_last_input(run: &BrowserRun<'_>, script: &Script) -> Option<Ran> {
    let last = script.steps.iter().rposition(|step| {
        matches!(step, Step::Click(_) | Step::Submit(_) | Step::Type { .. } | Step::Select { .. })
    })?;
    Ran::replay(run, script, last).await
}

/// Where the page's scripts name a control that nothing listens to.
async fn mentions(run: &BrowserRun<'_>, suspect: &Suspect) -> Vec<Clue> {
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
