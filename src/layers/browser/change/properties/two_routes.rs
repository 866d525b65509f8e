use super::returns::failed_return;
use super::visitors::differs_for_this_visitor;
use crate::compare::{Aspect, Difference, Side, Turn, words_in};
use crate::layers::browser::change::property::{Breach, DATA, Property, Scene, about};
use crate::record::script::Step;

pub const PROPERTY: Property = Property {
    rule: about(
        "stale-state",
        "The same state looks different depending on how it was reached",
        "Two ways lead to the very same page on the base. On the head one of them leaves an old number, an empty \
        list or a leftover value, or the time zone now decides what shows. \
        Or a control that has its effect after these steps on the base does \
        nothing after them on the head.\n\n\
        Draw everything from the current data after each change, and reset what belongs to the state that was left.",
    ),
    check,
};

fn check(scene: Scene) -> Option<Breach> {
    let returned = failed_return(scene)
        .map(|(_, difference)| Breach::new(difference, "the same state showed otherwise a moment ago"));
    in_another_time_zone(scene)
        .or(returned)
        .or_else(|| shown_otherwise_elsewhere(scene))
        .or_else(|| works_only_at_times(scene))
}

fn in_another_time_zone(scene: Scene) -> Option<Breach> {
    let zone = scene.now().visitor.as_ref()?.time_zone.as_ref()?;
    Some(Breach::new(
        differs_for_this_visitor(scene)?,
        format!("that is so in {zone}, and not in every time zone"),
    ))
}

fn shown_otherwise_elsewhere(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let is_emptied = |one: &Difference| {
        one.aspect == Aspect::Row
            && one.head.is_none()
            && one
                .fact()
                .row
                .is_some_and(|row| now.head.view.rows_of(now.base.view.rows[row].kind()).is_empty())
    };
    // With another page size, the same rows on the base need not be the same place in the head's list.
    let pages_alike = scene.turns[0].has_same_rows();
    let is_stale = |one: &&Difference| {
        let key = &one.fact().key;
        (one.aspect != Aspect::Row || pages_alike)
            && (one.aspect == Aspect::Number && now.has_same_rows()
                || one.aspect != Aspect::Number && now.head.writes())
            && now.head.before.read(one.aspect, key) == now.head.view.read(one.aspect, key)
    };
    let is_elsewhere = scene.fresh(&[Aspect::Field, Aspect::On]).next().is_some()
        || now.base.changed_screen != now.head.changed_screen;
    let difference = scene.fresh(DATA).find(|one| is_emptied(one) || is_stale(one))?;
    let is_same_state = |other: &&&Turn| {
        let (then, view) = (&other.base.view, &now.base.view);

        (then.data == view.data || (now.head.writes() && then.is_same_screen(view) && then.has_rows_of(view)))
            && other.base.view.snapshot.storage == now.base.view.snapshot.storage
            && other.head.view.snapshot.storage == now.head.view.snapshot.storage
            && scene.has_lost_since(other, difference)
    };
    scene
        .walked
        .iter()
        .filter(|_| scene.was_in_step() && !scene.is_meant() && !is_elsewhere && !now.base.is_load())
        .find(is_same_state)?;
    Some(Breach::new(difference, "the same data shows rightly when it is reached another way"))
}

fn works_only_at_times(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let acts = |side: &Side| side.changed_data() || side.changed_screen;
    let does_nothing = !acts(&now.head)
        && !now.head.writes()
        && now.head.messages.is_empty()
        && now.head.before.snapshot.text == now.head.view.snapshot.text;
    if matches!(now.input.steps[..], [Step::Drag { .. }])
        && does_nothing
        && now.base.writes()
        && scene.was_in_step()
    {
        return Some(Breach::new(now.fresh().next()?, "the drop no longer does anything"));
    }
    let control = |side: &'_ Side| {
        let control = side.control()?;
        Some((control.shape.clone(), control.wiring != 0, words_in(&control.name).first().cloned()))
    };
    // Another default leaves nothing to do where the base had something.
    if now.head.entries.iter().any(|entry| entry.typed && entry.value == entry.field.value) {
        return None;
    }
    let own = control(&now.head)
        .filter(|_| does_nothing && acts(&now.base) && scene.was_in_step() && !now.head.submits())?;
    // A stepper may have been given a limit.
    let only_counts = now.fresh().all(|one| {
        matches!(one.aspect, Aspect::Number | Aspect::Field | Aspect::Storage | Aspect::Enabled)
            && (one.aspect != Aspect::Field || !one.fact().numbers.is_empty())
    });
    let has_just_worked = scene.earlier().iter().rev().take(2).any(|turn| turn.input == now.input);
    let is_at_limit = only_counts || (own.2.is_none() && now.head.row().is_some());
    let lost_its_handler = !own.1 && control(&now.base).is_some_and(|old| old.1);
    let works_elsewhere = scene.walked.iter().any(|turn| {
        control(&turn.head).is_some_and(|other| (&other.0, &other.2) == (&own.0, &own.2)) && acts(&turn.head)
    });
    let goes_round = has_just_worked
        && scene.earlier().iter().any(|turn| turn.base.view.data == now.base.view.data)
        && now.base.turns_page().is_some();
    let because = match works_elsewhere {
        true if lost_its_handler || !(is_at_limit || goes_round) => {
            "the control does nothing here, though it works at other times"
        }
        false if now.base.writes() => "the control no longer does anything",
        _ => return None,
    };
    Some(Breach::new(now.fresh().next()?, because))
}

#[cfg(test)]
mod tests {
    use super::PROPERTY;
    use crate::compare::testing::*;

    #[test]
    fn a_control_works_every_time_unless_it_only_counts() {
        let twice = Story::opening("[Add]").then(click("Add"), "[Add]; - Saw").parts(
            click("Add"),
            "[Add]; - Saw; - Axe",
            "[Add]; - Saw",
        );
        assert!(PROPERTY.reason(&twice).unwrap().contains("works at other times"));
        let limited = Story::opening("[Add]; Guests: 1").then(click("Add"), "[Add]; Guests: 2");
        assert_eq!(
            PROPERTY.reason(&limited.parts(click("Add"), "[Add]; Guests: 3", "[Add]; Guests: 2")),
            None
        );
    }

    #[test]
    fn a_row_that_stays_is_stale_unless_the_pages_are_longer() {
        let saving = |first_page: &str| {
            let story = Story::reworded("", "", "[Save]; [Next]; - Awl", first_page)
                .then(click("Next"), "[Save]; [Next]; - Saw");
            let head = format!("{first_page}; - Saw; +stores");
            PROPERTY.reason(&story.parts(click("Save"), "[Save]; [Next]; - Awl; +stores", &head))
        };
        assert!(saving("[Save]; [Next]; - Awl").unwrap().contains("another way"));
        assert_eq!(saving("[Save]; [Next]; - Awl; - Bit"), None);
    }

    #[test]
    fn a_time_zone_may_stop_mattering_but_not_begin_to() {
        let abroad = |base, head| {
            PROPERTY.reason(&Story::opening("Due on day 12").parts(
                revisit(Some("Asia/Tokyo"), &[]),
                base,
                head,
            ))
        };
        assert!(abroad("Due on day 12", "Due on day 11").unwrap().contains("Asia/Tokyo"));
        assert_eq!(abroad("Due on day 11", "Due on day 12"), None);
    }
}
