use super::answers::{objection, telling, took, wrongly_taken};
use super::limits::passes_a_limit;
use crate::compare::Turn;
use crate::layers::browser::change::property::{Breach, Property, Scene, about};
use crate::record::script::Step;

pub const PROPERTY: Property = Property {
    rule: about(
        "broken-form-rule",
        "A form takes what it refused, or refuses what it took",
        "The head takes an entry or a press that the base refused, though the field is still marked as required or the \
        refusal's message is still in the source. Or it refuses one that the base took: a field's own example, or \
        ordinary values, with a message that the change did not write. Or a stepper counts past its limit. \
        A new rule with a new message, a new limit \
        and a field that is no longer marked as required are only listed as changes.\n\n\
        Restore the check. If the rule was given up, take out its message too.",
    ),
    check,
};

fn check(scene: Scene) -> Option<Breach> {
    wrongly_taken(scene)
        .map(|(difference, because)| Breach::new(difference, because))
        .or_else(|| wrongly_refused(scene))
        .or_else(|| passes_a_limit(scene))
        .or_else(|| no_longer_refused(scene))
}

/// The base answers a press with an objection and nothing else. The head still has those words, and goes ahead.
fn no_longer_refused(scene: Scene) -> Option<Breach> {
    let Turn { base, head, .. } = scene.now();
    let offers_more = base.view.snapshot.controls.len() > base.before.snapshot.controls.len();
    let only_objects =
        !took(base) && !base.changed_screen && !offers_more && base.view.has_rows_of(&base.before);
    let goes_ahead = matches!(head.steps[..], [Step::Click(_)]) && head.writes() && head.changed_data();
    let message =
        base.messages.iter().find(|text| !head.view.shows(text) && !head.messages.contains(text))?;
    let is_given_up =
        scene.wording.removes(message) || scene.wording.alters_a_figure_of(message) || scene.is_meant();
    (only_objects && goes_ahead && !is_given_up && scene.was_in_step())
        .then(|| Some(Breach::new(telling(scene)?, format!("the base refused this with \"{message}\""))))?
}

fn wrongly_refused(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    if !(now.head.submits() && scene.was_in_step() && took(&now.base) && !took(&now.head)) {
        return None;
    }
    let (message, entries) = (objection(&now.head, &now.base)?, &now.head.entries);
    if now.head.dropped_typing().is_some() {
        return None;
    }
    let examples: Vec<_> = entries
        .iter()
        .filter(|entry| entry.typed && !entry.value.is_empty() && entry.value == entry.field.example)
        .collect();
    let because =
        match examples.iter().find(|entry| entry.value.contains(|c: char| c.is_ascii_digit() || c == '@')) {
            Some(entry) if !scene.wording.adds(message) => {
                format!("\"{}\" refuses its own example, {}", entry.field.name, entry.value)
            }
            _ if scene.wording.adds(message) || scene.wording.alters_a_figure_of(message) => return None,
            _ if !now.input.is_ordinary || !examples.is_empty() => return None,
            _ => format!("the form refuses what the base took, with \"{message}\""),
        };
    Some(Breach::new(telling(scene)?, because))
}

#[cfg(test)]
mod tests {
    use super::PROPERTY;
    use crate::compare::testing::*;

    #[test]
    fn a_field_is_required_as_long_as_it_is_marked() {
        let sending = |head| {
            let story = Story::reworded("", "", "Name =; Town* =; [Send]", head);
            story.parts(
                submit(&[("Name", "Ida")], "Send"),
                "Name = Ida; Town* =; [Send]; Fill this in",
                "Thanks; +stores",
            )
        };
        assert!(PROPERTY.reason(&sending("Name =; Town* =; [Send]")).unwrap().contains("marked as required"));
        assert_eq!(PROPERTY.reason(&sending("Name =; Town =; [Send]")), None);
    }

    #[test]
    fn a_refusal_is_meant_if_the_change_wrote_its_message() {
        let refusing = |after| {
            let story = Story::reworded("", after, "Mail =; [Send]", "Mail =; [Send]");
            story.parts(
                submit(&[("Mail", "a+b@c.org")], "Send"),
                "Thanks; +stores",
                "Mail = a+b@c.org; [Send]; Use your work address",
            )
        };
        assert!(PROPERTY.reason(&refusing("")).unwrap().contains("refuses what the base took"));
        assert_eq!(PROPERTY.reason(&refusing("say('Use your work address')")), None);
    }

    #[test]
    fn a_press_is_refused_as_long_as_the_objection_is_in_the_source() {
        let selling = |before, base: &str| {
            let list = "- Saw | [Sell saw]; - Axe | [Sell axe]";
            let story = Story::reworded(before, "", list, list);
            let (base, head) = (format!("{list}; {base}"), "- Axe | [Sell axe]; +stores");
            PROPERTY.reason(&story.parts(click("Sell saw"), &base, head))
        };
        assert!(selling("", "That one is on loan").unwrap().contains("the base refused this"));
        assert_eq!(selling("say('That one is on loan')", "That one is on loan"), None);
        assert_eq!(selling("", "Really sell it?; [Yes]"), None);
    }

    #[test]
    fn a_stepper_keeps_its_limit_unless_the_change_moves_or_drops_it() {
        let counting = |before, after| {
            let story = Story::reworded(before, after, "Guests: 2; [More]", "Guests: 2; [More]").parts(
                click("More"),
                "Guests: 3; [More]!",
                "Guests: 3; [More]",
            );
            PROPERTY.reason(&story.parts(click("More"), "Guests: 3; [More]!", "Guests: 4; [More]"))
        };
        assert!(counting("", "").unwrap().contains("past the limit"));
        assert_eq!(counting("most = 3;", "most = 5;"), None);
        assert_eq!(counting("more.disabled = isFull;", ""), None);
    }
}
