use super::submitted::Submitted;
use crate::driver::observation::{Moment, Snapshot, Trace};
use crate::layers::Rule;
use crate::layers::browser::rule::{BrowserRule, Dependence, Fault, Inquiry};
use crate::record::script::{Expectation, Step};
use crate::record::{Layer, Severity};
use crate::text;

const ABOUT: Rule = Rule {
    id: "false-thanks",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A form thanks the visitor while nothing was sent, stored or used",
    explanation: "A form that asks how to reach the visitor, takes a message, or is never read answers with \
        new text, in any language, while no request, storage write or part of the page holds what \
        was typed. A refusal, a calculator, a search box, a step of a wizard and a list that shows \
        the new item stay quiet.\n\n\
        Send the values before saying thanks.",
};

pub const RULE: BrowserRule = BrowserRule { sift, ..BrowserRule::new(ABOUT, check) };

fn check(moment: Moment) -> Vec<Fault> {
    Vec::from_iter(Submitted::at(moment).and_then(|submitted| thanks(&submitted)))
}

fn thanks(submitted: &Submitted) -> Option<Fault> {
    let (form, now) = (submitted.form, submitted.now);
    let is_meant_to_leave = submitted.has_contact()
        || !form.afterwards.read
        || (submitted.has_kind("textarea") && !form.afterwards.kept);
    let is_judged = form.plan.sure
        && !form.plan.search
        && !form.plan.live
        && !submitted.has_kind("password")
        && submitted.marked().next().is_some();
    let numbers = |snapshot: &Snapshot| {
        Vec::from_iter(snapshot.numbers.iter().filter(|number| !number.field).map(|number| number.value))
    };
    let has_counted = form.afterwards.read
        && numbers(&now.before).len() == numbers(&now.after).len()
        && numbers(&now.before) != numbers(&now.after);
    // A request that holds none of the values may still look something up for them.
    let is_used = submitted.has_left()
        || submitted.shows_typed()
        || submitted.goes_on()
        || has_counted
        || !submitted.carriers.is_empty();
    if !is_meant_to_leave
        || !is_judged
        || is_used
        || submitted.reload.is_some()
        || submitted.refusal().is_some()
    {
        return None;
    }
    let is_label = |block: &str| now.after.controls.iter().any(|control| control.name == block);
    let says = submitted
        .new_text
        .iter()
        .filter(|block| block.contains(char::is_alphabetic))
        .min_by_key(|block| (is_label(block), !now.after.text.iter().any(|shown| shown == *block)))?;
    Some(Fault {
        dependence: Dependence::Code,
        // A form that keeps its values may be refusing them.
        inquiry: form.afterwards.kept.then_some(Inquiry::Refusal),
        ..Fault::new(
            Expectation::FormDelivers,
            format!("it says \"{}\" while nothing is sent or stored", text::clip(says, 70)),
        )
    })
}

/// A form may refuse values that it has taken once. An app may keep them in memory, and show or send them later.
fn sift(fault: Fault, moment: Moment, traces: &[Trace]) -> Option<Fault> {
    let submitted = Submitted::at(moment)?;
    let mut same =
        traces.iter().flat_map(Trace::moments).filter(|other| other.now().step == submitted.now.step);
    if same.any(|other| Submitted::at(other).is_some_and(|other| other.has_left() || other.shows_typed())) {
        return None;
    }
    let later = moment.trace.transitions[moment.index + 1..]
        .iter()
        .take_while(|later| !matches!(later.step, Step::Fill(_)));
    let mut uses = later.flat_map(|later| {
        let shown = later.after.text.iter().filter(|block| !submitted.now.after.text.contains(block));
        shown.map(|block| block.to_lowercase()).chain([later.output()])
    });
    (!uses.any(|text| submitted.marked().any(|entry| entry.appears_in(&text)))).then_some(fault)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::browser::rules::testing::*;

    #[test]
    fn any_answer_is_false_if_the_values_went_nowhere() {
        assert_eq!(
            seen(&RULE, submit(redrawn(), &["Vorp ulka, Test Person!"])),
            ["it says \"Vorp ulka, Test Person!\" while nothing is sent or stored"]
        );
        let stored = vec![signal(SignalKind::Storage, "leads=tb@example.com")];
        assert_eq!(seen(&RULE, submit(stored, &["Vorp ulka!"])), NOTHING);
    }

    #[test]
    fn a_new_entry_and_a_refusal_are_no_thanks() {
        assert_eq!(seen(&RULE, submit(redrawn(), &["Vorp!", "Test Person"])), NOTHING);
        let mut refused = submit(redrawn(), &["Vorp!"]);
        refused[1].submission.as_mut().unwrap().afterwards.flagged = Some("Mail".to_owned());
        assert_eq!(seen(&RULE, refused), NOTHING);
    }
}
