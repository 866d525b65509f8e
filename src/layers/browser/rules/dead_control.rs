use super::submitted::Submitted;
use super::useless_upgrade::{after_earning, purchase};
use crate::driver::observation::{
    Control, ControlKind, Effect, Moment, PageChange, Purchase, SignalKind, Snapshot, Trace, Transition,
};
use crate::layers::Rule;
use crate::layers::browser::rule::{BrowserRule, Certainty, Dependence, Fault, Inquiry};
use crate::layers::syntax::pattern;
use crate::record::script::{Expectation, Step};
use crate::record::{Layer, Severity};
use crate::text;

const ABOUT: Rule = Rule {
    id: "dead-control",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A control or form does nothing when it is pressed",
    explanation: "After a real click, nothing changes: not the page, a field, the focus, the scroll position, \
        a canvas, the URL, a request, storage, the clipboard or sound. On a page that moves by \
        itself, a second run without the click goes the same way. A control with a handler is tried \
        again after its neighbours, in case it was already in its target state. A choice above a \
        list is dead if no code can read it; this rule also reads labels, and one that says it sorts \
        or filters must act at once. Disabled controls, the open tab, a logo and a menu that opens \
        on hover stay quiet. It is undecided if a script that could own it did not load, or if its \
        handler waits for a state that was not reached.\n\n\
        Connect the control to what it should do, or remove it.",
};

pub const RULE: BrowserRule = BrowserRule { sift, ..BrowserRule::new(ABOUT, check) };

pub const MAY_HIDE: &str = "its effect could hide on a canvas, or in what moves by itself";
const WATCHED: &str = "Watched the page, its fields, focus, scrolling and canvases, the URL, requests, storage, \
    dialogs, the clipboard and sound, and let pending timers run: nothing changed.";

fn check(moment: Moment) -> Vec<Fault> {
    let unbought = match purchase(moment.now()) {
        Some((upgrade, Purchase::Unmoved)) => Some(after_earning(upgrade, "nothing happens")),
        _ => None,
    };
    let form = Submitted::at(moment).and_then(|submitted| idle_form(&submitted));
    [unbought, form, silent_press(moment.now())].into_iter().flatten().collect()
}

fn silence(expectation: Expectation, seen: &str) -> Fault {
    Fault {
        dependence: Dependence::Code,
        inquiry: Some(Inquiry::Silence { has_live_kin: false }),
        ..Fault::new(expectation, seen)
    }
}

fn is_silent(now: &Transition) -> bool {
    // A choice above a list must do more than take its new value.
    let narrows = now.control.as_ref().is_some_and(|control| control.heads_list) && !now.reaction.redrew;
    let faint: &[_] = if narrows { &[PageChange::OwnValue] } else { &[PageChange::LiveContent] };
    now.changed_at_most(faint) && now.measured.differs_without_input != Some(true)
}

fn silent_press(now: &Transition) -> Option<Fault> {
    let is_asked = now.was_asked(&Expectation::SomethingHappens);
    if !is_silent(now)
        || !(is_asked || now.control.as_ref().is_some_and(|control| should_answer(control, now)))
    {
        return None;
    }
    let mut fault = Fault {
        observed: Some(WATCHED.to_owned()),
        ..silence(Expectation::SomethingHappens, "nothing happens")
    };
    let Some(control) = &now.control else { return Some(fault) };
    if now.changed(PageChange::OwnValue) && !control.is_wired() && may_be_read_later(control, now) {
        return None;
    }
    let verb = if control.kind == ControlKind::Choice { "changed" } else { "clicked" };
    fault.sentence = Some(format!("{} does nothing when it is {verb}{{width}}", control.label()));
    if control.kind == ControlKind::Pointer && !control.is_wired() && !is_asked {
        fault.certainty = Certainty::Unsure("only its cursor says that it is a control".to_owned());
    } else if is_asked && now.reaction.restless && now.measured.differs_without_input.is_none() {
        fault.certainty = Certainty::Unsure(MAY_HIDE.to_owned());
    }
    Some(fault)
}

/// Whether the walk used it as it is meant to be, and it has no reason to rest.
fn should_answer(control: &Control, now: &Transition) -> bool {
    let is_its_use = match now.step {
        Step::Click(_) | Step::Select { .. } => !control.double_clicks,
        Step::DoubleClick(_) => control.double_clicks,
        _ => false,
    };
    let is_judged = !matches!(control.kind, ControlKind::Form | ControlKind::Quantity | ControlKind::Other);
    is_its_use
        && is_judged
        && now.shortcut.is_some()
        && now.errors().next().is_none()
        && !(control.current || control.leads_to_top || control.handle)
}

/// Code can find a choice that has an id, a name or a class. Only its label then says that it should act at once.
fn may_be_read_later(control: &Control, now: &Transition) -> bool {
    let options = now.element.as_ref().map_or("", |element| &element.text);
    let narrows = pattern!(
        r"(?i)\b(sort(ing)?|order by|per page|filter|only|yearly|annual(ly)?)\b|low to high|^(show|hide|include)\b|sắp xếp|lọc"
    );
    !control.words.trim().is_empty()
        && !narrows.is_match(&format!("{} {} {options}", control.name, control.words))
}

fn idle_form(submitted: &Submitted) -> Option<Fault> {
    let (now, form) = (submitted.now, submitted.form);
    if submitted.has_left() || submitted.reload.is_some() || submitted.shows_typed() || form.plan.live {
        return None;
    }
    if let Some(refusal) = submitted.refusal() {
        return Some(Fault::unjudged(
            Expectation::FormDelivers,
            format!("the form refused our values ({})", text::clip(refusal, 80)),
        ));
    }
    let has_marked = submitted.marked().next().is_some();
    let leaves_no_trace = now.changed(PageChange::EmptiedField)
        && submitted.new_text.is_empty()
        && !submitted.has_kind("password");
    let only_tidies = |effect: &Effect| match effect {
        // One of several buttons may be there to clear or to cancel.
        _ if !form.plan.sure => false,
        Effect::Page(PageChange::EmptiedField | PageChange::Focus) => true,
        // What was typed is known not to be in what was stored.
        Effect::Page(PageChange::Storage) => leaves_no_trace && has_marked,
        Effect::Signal(signal) => signal.kind == SignalKind::Storage && leaves_no_trace && has_marked,
        // A dialog that closes on what it was given, and shows nothing new, has thrown it away.
        Effect::Page(PageChange::Document | PageChange::Visibility) => {
            leaves_no_trace
                && has_marked
                && now.reaction.concealed > now.reaction.revealed
                && !submitted.goes_on()
        }
        _ => false,
    };
    let has_acted = now.effects.iter().any(|effect| effect.response().is_some() && !only_tidies(effect));
    if has_acted || (form.reacted && (form.plan.search || !has_marked)) {
        return None;
    }
    Some(match (now.reaction.restless, now.has_response()) {
        (true, _) => {
            Fault::unjudged(Expectation::FormDelivers, "an effect could hide in what moves by itself")
        }
        (_, true) => {
            silence(Expectation::FormDelivers, "the fields are emptied and nothing is sent, stored or shown")
        }
        (_, false) => silence(Expectation::FormDelivers, "nothing happens"),
    })
}

/// A control that answers in any state, or that only took a new label from its last press, is not dead.
fn sift(mut fault: Fault, moment: Moment, traces: &[Trace]) -> Option<Fault> {
    let now = moment.now();
    let (Some(control), Some(_)) = (&now.control, &fault.inquiry) else { return Some(fault) };
    let is_kin = |other: &Control| (other.wiring, &other.shape) == (control.wiring, &control.shape);
    let is_same = |other: &Control| {
        is_kin(other)
            && other.identity() == control.identity()
            && (other.make == control.make
                || (&other.path, &other.target) == (&control.path, &control.target))
            && (control.is_wired() || other.target == control.target)
    };
    let (mut silent, mut has_live_kin) = (0, false);
    for other in traces.iter().flat_map(Trace::moments) {
        let then = other.now();
        let is_bought = purchase(then).is_some_and(|(upgrade, purchase)| {
            *upgrade == control.target && matches!(purchase, Purchase::Paid { .. })
        });
        let Some(used) =
            then.control.as_ref().filter(|used| used.wiring == control.wiring && then.halt.is_none())
        else {
            if is_bought { return None } else { continue }
        };
        let answers = match &now.step {
            Step::Submit(_) => Submitted::at(other).is_some_and(|submitted| idle_form(&submitted).is_none()),
            step => std::mem::discriminant(step) == std::mem::discriminant(&then.step) && !is_silent(then),
        };
        let is_relabelled = || {
            let size = |page: &Snapshot| (page.controls.len(), page.text.len(), page.fields.len());
            let is_translated =
                size(&then.before) == size(&then.after) && then.before.text != then.after.text;
            (then.reaction.revealed + then.reaction.concealed <= 2 || is_translated)
                && then
                    .after
                    .controls
                    .iter()
                    .any(|shown| shown.pressed_last && shown.identity() == control.identity())
        };
        // Any click puts an open menu away.
        let open = then.before.dialogs.len();
        let answers = answers && !(open > now.before.dialogs.len() && open > then.after.dialogs.len());
        // What it opened is still open.
        let has_done_its_work =
            then.step == now.step && then.reaction.concealed == 0 && then.after.text == now.before.text;
        // A tab or a choice that is styled as chosen is still the same control.
        let is_restyled = control.is_wired()
            && used.shape != control.shape
            && (&used.name, &used.target, &used.path) == (&control.name, &control.target, &control.path);
        if answers && (is_same(used) || is_restyled || is_relabelled() || has_done_its_work) {
            return None;
        }
        has_live_kin |= answers && is_kin(used);
        silent += usize::from(is_same(used) && then.step == now.step);
    }
    if silent > 1 {
        fault.observed =
            Some(format!("{WATCHED} It did nothing in {} either.", text::count(silent - 1, "other state")));
    }
    Some(Fault { inquiry: Some(Inquiry::Silence { has_live_kin }), ..fault })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::browser::rules::testing::*;

    #[test]
    fn a_chosen_tab_is_the_control_that_answered_in_its_other_style() {
        let tab = |shape: &str| Control { shape: shape.to_owned(), wiring: 7, ..button("Profile") };
        let presses =
            vec![click(tab("plain"), vec![Effect::Page(PageChange::Document)]), click(tab("chosen"), vec![])];
        assert_eq!(seen(&RULE, presses), NOTHING);
    }

    #[test]
    fn a_control_is_dead_only_if_it_answers_in_no_state() {
        assert_eq!(seen(&RULE, vec![click(button("Vorp"), vec![])]), ["nothing happens"]);
        assert_eq!(
            seen(&RULE, vec![click(button("Vorp"), vec![]), click(button("Vorp"), redrawn())]),
            NOTHING
        );
        assert_eq!(seen(&RULE, vec![click(Control { current: true, ..button("Vorp") }, vec![])]), NOTHING);
    }

    #[test]
    fn a_card_is_the_same_control_though_its_insides_were_drawn_anew() {
        let presses =
            vec![click(button("Vorp"), redrawn()), click(Control { make: 27, ..button("Vorp") }, vec![])];
        assert_eq!(seen(&RULE, presses), NOTHING);
    }

    #[test]
    fn a_row_that_is_made_otherwise_is_not_cleared_by_its_neighbours() {
        assert_eq!(
            seen(
                &RULE,
                vec![
                    click(button("Vorp"), redrawn()),
                    click(
                        Control {
                            make: 27,
                            target: Target { nth: Some(26), ..button("Vorp").target },
                            ..button("Vorp")
                        },
                        vec![]
                    )
                ]
            )
            .len(),
            1
        );
    }

    #[test]
    fn a_form_that_only_empties_itself_is_dead() {
        let emptying = || vec![Effect::Page(PageChange::EmptiedField)];
        assert_eq!(
            seen(&RULE, submit(emptying(), &[])),
            ["the fields are emptied and nothing is sent, stored or shown"]
        );
        assert_eq!(seen(&RULE, submit(emptying(), &["Test Person"])), NOTHING);
    }

    #[test]
    fn a_second_press_may_find_its_work_done() {
        let pressing_again = |concealed| {
            let mut first = click(button("Vorp"), redrawn());
            first.reaction.concealed = concealed;
            let mut moved = Control { make: 27, ..button("Vorp") };
            moved.path.0.push(9);
            seen(&RULE, vec![first, click(moved, vec![])]).len()
        };
        assert_eq!((pressing_again(0), pressing_again(4)), (0, 1));
    }
}
