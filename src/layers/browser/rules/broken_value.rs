use super::uncaught_error::was_given_made_up_file;
use crate::driver::observation::{BrokenValue, Moment, SignalKind, Trace};
use crate::layers::Rule;
use crate::layers::browser::rule::{Blame, BrowserRule, Cause, Fault};
use crate::layers::syntax::pattern;
use crate::record::script::Expectation;
use crate::record::{Layer, Severity};
use crate::text;

const ABOUT: Rule = Rule {
    id: "broken-value",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "NaN, undefined or [object Object] appears on screen",
    explanation: "The value shows in the text, in a field, on a canvas, in a dialog or in a new window, on \
        loading or after a control is used. Code samples, and prose that the source spells out, stay \
        quiet.\n\n\
        Fix the value where it is computed or read.",
};

pub const RULE: BrowserRule = BrowserRule { sift, ..BrowserRule::new(ABOUT, check) };

/// A longer text is likelier to be prose about such values.
const MOST_WORDS: usize = 14;

fn check(moment: Moment) -> Vec<Fault> {
    let now = moment.now();
    let is_new = |broken: &&BrokenValue| {
        !broken.authored && now.before.broken.iter().all(|old| old.text != broken.text)
    };
    let on_page = now
        .after
        .broken
        .iter()
        .filter(is_new)
        .filter(|broken| broken.text.split(' ').count() <= MOST_WORDS || broken.value != "undefined")
        .map(|broken| Fault {
            blame: Blame::Writer(broken.reference),
            ..fault(&broken.value, &broken.place, "the page", &broken.text)
        });
    let elsewhere = [(SignalKind::Dialog, "a dialog"), (SignalKind::PopupText, "a new window")]
        .into_iter()
        .flat_map(|(kind, place)| {
            now.signals(kind).filter_map(move |shown| {
                let value = pattern!(
                    r"(?:^|[^\w.'\x22`-])(NaN|undefined|Invalid Date|\[object Object\])(?:$|[^\w'\x22`(-])"
                )
                .captures(shown)?;
                Some(fault(&value[1], place, place, shown))
            })
        });
    on_page.chain(elsewhere).take(1).collect()
}

fn fault(value: &str, place: &str, holder: &str, shown: &str) -> Fault {
    let seen = format!("{holder} shows \"{}\"", text::clip(shown, 80));
    Fault {
        cause: Cause::Anywhere(format!("{value} {place}")),
        ..Fault::new(Expectation::NoBrokenValue, seen)
    }
}

/// A page that a link opens has a check of its own.
fn sift(fault: Fault, moment: Moment, _: &[Trace]) -> Option<Fault> {
    let now = moment.now();
    let is_of_next_page = !now.is_load() && now.loaded_document() && moment.index < 2;
    (!is_of_next_page && !was_given_made_up_file(moment)).then_some(fault)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::browser::rules::testing::*;

    #[test]
    fn a_value_is_broken_unless_the_source_spells_it_out() {
        let showing_nan = |authored| {
            let broken = BrokenValue {
                value: "NaN".to_owned(),
                text: "Total NaN".to_owned(),
                authored,
                ..BrokenValue::default()
            };
            vec![load(Snapshot { broken: vec![broken], ..showing(&[]) })]
        };
        assert_eq!(seen(&RULE, showing_nan(false)), ["the page shows \"Total NaN\""]);
        assert_eq!(seen(&RULE, showing_nan(true)), NOTHING);
    }

    #[test]
    fn what_a_popup_shows_is_read_too() {
        let opening = |text| vec![click(button("Print"), vec![signal(SignalKind::PopupText, text)])];
        assert_eq!(seen(&RULE, opening("Guest: undefined")), ["a new window shows \"Guest: undefined\""]);
        assert_eq!(seen(&RULE, opening("Guest: NaNa")), NOTHING);
    }
}
