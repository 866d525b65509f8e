use crate::driver::observation::{Moment, PageChange, PageError, SignalKind, Trace, Transition};
use crate::driver::trackers;
use crate::layers::Rule;
use crate::layers::browser::rule::{Blame, BrowserRule, Cause, Certainty, Dependence, Fault};
use crate::record::script::{Expectation, Step};
use crate::record::{Layer, Severity};
use crate::text::without_digits;

const ABOUT: Rule = Rule {
    id: "uncaught-error",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "The site's own code throws, on loading or when a control is used",
    explanation: "An exception or a rejected promise reaches the browser. An error that the page catches and \
        logs after an input counts too, if it is a slip in the code or the visitor is told nothing. \
        One from another origin, or a hydration mismatch that React recovers from, is a warning. A \
        rejected autoplay and a missing analytics script stay quiet.\n\n\
        Fix the line that throws.",
};

pub const RULE: BrowserRule = BrowserRule { sift, ..BrowserRule::new(ABOUT, check) };

/// What every visitor's browser throws too, with nothing lost, or what only a browser without devices throws.
const HARMLESS: [&str; 8] = [
    "NotAllowedError",
    "AbortError",
    "ResizeObserver loop",
    "Requested device not found",
    "Transition was skipped",
    "ServiceWorker",
    "Permissions check failed",
    "NotSupportedError: Not supported",
];
/// React recovers from these by drawing the page again.
const HYDRATION: [&str; 5] =
    ["React error #418", "React error #423", "React error #425", "Hydration failed", "hydrating"];

pub(super) fn is_own(error: &PageError) -> bool {
    !error.foreign
        && !HARMLESS.iter().any(|sign| error.message.contains(sign))
        && !trackers::misses_tracker(&error.message)
}

fn check(moment: Moment) -> Vec<Fault> {
    let now = moment.now();
    let own = now.errors().filter(|error| is_own(error) && (!error.logged || is_evidence(error, now)));
    let foreign = now.errors().filter(|error| error.foreign && !error.logged && now.is_load());
    own.map(|error| thrown(error, moment)).chain(foreign.map(of_another_origin)).collect()
}

/// A caught error counts if only a slip in the code throws its kind, or if the visitor is told nothing.
fn is_evidence(error: &PageError, now: &Transition) -> bool {
    let is_slip = error.message.starts_with("ReferenceError")
        || (error.message.starts_with("TypeError") && !error.message.contains("Failed to "));
    let tells_nothing = now.before.text == now.after.text
        && now.reaction.texts.is_empty()
        && now.changed_at_most(&[PageChange::Document, PageChange::Focus]);
    now.control.is_some() && !now.is_load() && !now.loaded_document() && (is_slip || tells_nothing)
}

fn thrown(error: &PageError, moment: Moment) -> Fault {
    let seen =
        format!("it {} {}", if error.logged { "catches and only logs" } else { "throws" }, error.message);
    if was_given_made_up_file(moment) {
        return Fault::unjudged(Expectation::NoError, format!("{seen}, on a file that we made up"));
    }
    Fault {
        cause: Cause::Anywhere(without_digits(&error.message)),
        dependence: Dependence::Thrown(error.message.clone()),
        blame: Blame::Code(error.stack.clone()),
        severity: HYDRATION.iter().any(|sign| error.message.contains(sign)).then_some(Severity::Warning),
        ..Fault::new(Expectation::NoError, seen)
    }
}

/// Any picture will do for a page, but we cannot know what its data files should hold.
pub(super) fn was_given_made_up_file(moment: Moment) -> bool {
    let now = moment.now();
    let entered = now.submission.iter().flat_map(|form| &form.entries).filter(|entry| entry.kind == "file");
    let mut names = now.signals(SignalKind::FileGiven).chain(entered.map(|entry| entry.value.as_str()));
    names.any(|name| !name.ends_with(".png") && !name.ends_with(".jpg"))
        || (matches!(now.step, Step::Fill(_)) && now.changed(PageChange::FileUsed))
}

fn of_another_origin(error: &PageError) -> Fault {
    Fault {
        sentence: Some(format!("A script from another origin throws {}", error.message)),
        cause: Cause::Anywhere(error.message.clone()),
        certainty: Certainty::Aside,
        severity: Some(Severity::Warning),
        blame: Blame::Markup,
        ..Fault::new(Expectation::NoError, &error.message)
    }
}

/// What a page throws by itself is blamed on its loading, and a blank page is one fault.
fn sift(fault: Fault, moment: Moment, _: &[Trace]) -> Option<Fault> {
    let now = moment.now();
    let mut earlier = moment.so_far()[..moment.index]
        .iter()
        .filter(|earlier| earlier.is_load())
        .flat_map(Transition::errors);
    let is_repeat = !now.is_load() && earlier.any(|error| fault.seen.ends_with(&error.message));
    let is_of_next_page = !now.is_load() && now.loaded_document() && now.submission.is_none();
    (!(is_repeat || is_of_next_page || (now.is_load() && now.after.empty))).then_some(fault)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::browser::rules::testing::*;

    #[test]
    fn an_error_is_the_inputs_unless_the_page_throws_it_anyway() {
        let throwing = || vec![error("TypeError: a is null", false)];
        assert_eq!(seen(&RULE, vec![click(button("Go"), throwing())]), ["it throws TypeError: a is null"]);
        let loading = Transition { effects: throwing(), ..load(showing(&["Hello"])) };
        assert_eq!(seen(&RULE, vec![loading, click(button("Go"), throwing())]).len(), 1);
    }

    #[test]
    fn a_logged_error_counts_unless_it_is_a_refusal_that_the_page_explains() {
        let logging = |message| submit(vec![error(message, true)], &["Try again"]);
        assert_eq!(seen(&RULE, logging("TypeError: kg is undefined")).len(), 1);
        assert_eq!(seen(&RULE, logging("SyntaxError: not valid JSON")), NOTHING);
    }
}
