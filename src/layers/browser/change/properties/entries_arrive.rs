use super::answers::took;
use super::figures::{altered_number, moves_by_another_amount, takes_the_place_of_the_last};
use crate::compare::{Aspect, Difference, Entry, Fact, Side, View};
use crate::layers::browser::change::property::{Breach, Property, Scene, about};

pub const PROPERTY: Property = Property {
    rule: about(
        "lost-entry",
        "What is typed no longer arrives whole, or takes something else away",
        "The base shows a value that was entered, at once, on a later screen or in a total, and the head shows none, \
        a part or another. Or a new entry takes the place of a row, a date moves by a day, a field drops \
        keystrokes, or an export leaves records out. A field that the change stops showing for every row, or cuts short with an \
        ellipsis, stays quiet.\n\n\
        Follow the field from the form to the store and to the screen.",
    ),
    check,
};

fn check(scene: Scene) -> Option<Breach> {
    (scene.was_in_step() && scene.earlier().last()?.has_same_rows() && !scene.is_meant()).then_some(())?;
    [
        drops_letters,
        displaced,
        missing,
        leaves_no_trace,
        forgotten,
        altered_number,
        moves_by_another_amount,
        takes_the_place_of_the_last,
        left_out_of_a_file,
    ]
    .iter()
    .find_map(|check| check(scene))
}

fn displaced(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let entered =
        || scene.marked_values().filter(|(index, _)| index + 1 == scene.turns.len()).map(|(_, value)| value);
    let is_other = |one: &&Difference| {
        let Some(row) = one.base.as_ref().and_then(|fact| fact.row).map(|index| &now.base.view.rows[index])
        else {
            return false;
        };
        let had_it = scene.earlier().iter().any(|turn| turn.head.view.has_row(&row.key));
        had_it
            && !entered().any(|value| row.holds(value))
            && now.head.view.rows.len() < now.base.view.rows.len()
    };
    let lost = scene.fresh(&[Aspect::Row]).find(is_other)?;
    entered()
        .any(|value| now.head.view.shows(value))
        .then(|| Breach::new(lost, "the new entry has taken its place"))
}

fn missing(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let is_left_out = scene.turns[0].differences.iter().any(|one| one.aspect == Aspect::Cell)
        || now.base.messages.iter().any(|text| {
            scene.wording.removes(text) && scene.marked_values().all(|(_, value)| !text.contains(value))
        });
    let is_stored =
        |value: &str| now.head.view.snapshot.storage.values().any(|stored| stored.contains(value));
    let is_gone = |one: &Difference, index: usize, value: &str| {
        let is_cut = |fact: &Fact| {
            let keeps_start = fact.shown.contains(&String::from_iter(value.chars().take(3)));
            ["•••", "***"].iter().any(|mask| fact.shown.contains(mask))
                || (keeps_start && ["…", "...", "•", "*"].iter().any(|mark| fact.shown.contains(mark)))
        };
        let is_shortened =
            now.head.view.texts.iter().filter(|fact| !now.base.view.shows(&fact.shown)).any(is_cut);
        // It may stand on another page of a list that is ordered anew.
        let is_paged_away = one.aspect == Aspect::Row
            && now.head.view.rows.len() >= now.base.view.rows.len()
            && is_stored(value);
        let was_taken = took(&scene.turns[index].base)
            && (one.aspect == Aspect::Choice || !now.base.before.shows(value))
            || index + 1 == scene.turns.len();
        let is_kept_for_later = one.aspect == Aspect::Field && index + 1 == scene.turns.len();
        let is_shown = if matches!(one.aspect, Aspect::Field | Aspect::Choice) {
            one.fact().shown.to_lowercase().contains(&value.to_lowercase())
        } else {
            now.head
                .view
                .snapshot
                .content
                .blocks
                .iter()
                .any(|block| crate::text::fold(&block.text).contains(&crate::text::fold(value)))
        };
        one.base.as_ref().is_some_and(|fact| fact.shown.contains(value))
            && was_taken
            && !(is_shown
                || is_shortened
                || is_paged_away
                || is_kept_for_later
                || (is_left_out && one.aspect != Aspect::Row))
    };
    let is_refused = now.head.submits()
        && !took(&now.head)
        && (!now.head.messages.is_empty()
            || !now.input.is_ordinary
            || now.head.entries.iter().any(|entry| entry.field.required && entry.value.is_empty()));
    let is_searched = !now.head.submits() && !now.head.changed_screen && !now.head.writes();
    let mut differences = scene
        .fresh(&[Aspect::Row, Aspect::Cell, Aspect::Field, Aspect::Choice, Aspect::Text])
        .filter(|one| !(is_refused || (is_searched && one.aspect == Aspect::Row)));
    differences.find_map(|one| {
        let (_, value) = scene.marked_values().rfind(|(index, value)| is_gone(one, *index, value))?;
        Some(Breach::new(one, format!("\"{value}\" was entered and does not arrive")))
    })
}

/// Both sides store a form of choices. The base then shows one of them once more, and the head's rows stay as they were.
fn leaves_no_trace(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let (base, head) = (&now.base, &now.head);
    let cells = |view: &View| Vec::from_iter(view.rows.iter().map(|row| row.cells.clone()));
    let is_taken = base.submits() && base.writes() && head.writes() && took(head) && !head.changed_screen;
    // With the list's length unchanged, the entry may have gone to another of its pages.
    let text_length = |view: &View| view.snapshot.text.len();
    if !is_taken
        || cells(&head.before) != cells(&head.view)
        || text_length(&base.view) <= text_length(&head.view)
    {
        return None;
    }
    let holders = |view: &View, value: &str| view.rows.iter().filter(|row| row.holds(value)).count();
    let mut chosen = base.entries.iter().filter(|entry| !entry.field.is_box() && entry.value.len() > 3);
    let entry =
        chosen.find(|entry| holders(&base.view, &entry.value) > holders(&base.before, &entry.value))?;
    let shows_it =
        |one: &&Difference| one.base.as_ref().is_some_and(|fact| fact.shown.contains(&entry.value));
    let difference = scene.fresh(&[Aspect::Row, Aspect::Cell]).find(shows_it)?;
    Some(Breach::new(difference, format!("\"{}\" was chosen and does not arrive", entry.value)))
}

/// A field that comes into view again holds what was entered on the base, and not on the head.
fn forgotten(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let since = scene.turns.iter().rposition(|turn| turn.base.is_load())?;
    scene.fresh(&[Aspect::Field, Aspect::On]).filter(|_| since + 1 < scene.turns.len()).find_map(|one| {
        let (was, is) = (one.base.as_ref()?, one.head.as_ref()?);
        let is_entry =
            |entry: &&Entry| entry.typed && entry.field.name == was.label && entry.field.form.is_some();
        let entered = scene.earlier()[since..].iter().enumerate().rev();
        let (at, entry) =
            entered.filter_map(|(at, turn)| Some((at, turn.base.entries.iter().find(is_entry)?))).next()?;
        // A draft that was abandoned may now be thrown away.
        let was_submitted =
            scene.earlier()[since + at..].iter().any(|turn| turn.base.submits() && took(&turn.base));
        let has_ended =
            scene.earlier()[since + at..].iter().any(|turn| turn.base.writes()) && now.base.row().is_none();
        let is_back = now.head.before.read(one.aspect, &is.key).is_none() && now.base.changed_screen;
        (is_back && was_submitted && !has_ended && entry.value == was.shown)
            .then(|| Breach::new(one, "that is what was entered a few steps before"))
    })
}

/// A field that is drawn anew with each key takes only the first, and one that trims itself takes no space.
fn drops_letters(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let entry = now.head.dropped_typing().filter(|_| now.base.dropped_typing().is_none())?;
    let is_it = |one: &&Difference| {
        one.fact().target.as_ref() == Some(&entry.field.target) && one.base_fact().shown == entry.value
    };
    let difference = scene.fresh(&[Aspect::Field]).find(is_it)?;
    // A field may have been given a greatest length, or a mask.
    let is_cut = entry.value.starts_with(&difference.fact().shown) && scene.wording.alters_a_figure_of("");
    let is_words = entry.value.chars().all(|c| c.is_alphabetic() || " '-".contains(c));
    let keeps_one = difference.fact().shown.chars().count() == 1;
    let has_letters = difference.fact().shown.contains(char::is_alphabetic);
    ((keeps_one || !is_cut)
        && (is_words && has_letters || keeps_one && entry.value.starts_with(&difference.fact().shown)))
    .then(|| Breach::new(difference, "not all that is typed key by key arrives"))
}

/// An export lacks records that it held, though it still holds others in the same form.
fn left_out_of_a_file(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let lines = |side: &'_ Side| Vec::from_iter(side.output().flat_map(str::lines).map(str::to_owned));
    let (old, new) = (lines(&now.base), lines(&now.head));
    let difference = scene.fresh(&[Aspect::Output]).find(|one| one.head.is_none())?;
    // It may now follow the filter.
    let is_unfiltered =
        scene.earlier().iter().all(|turn| turn.base.entries.is_empty() || turn.base.submits());
    let is_as_opened =
        scene.earlier().iter().any(|turn| turn.base.is_load() && turn.base.view.data == now.base.view.data);
    (new.len() > 1 && new.len() < old.len() && is_unfiltered && is_as_opened)
        .then(|| Breach::new(difference, format!("it has {} lines, and had {}", new.len(), old.len())))
}

#[cfg(test)]
mod tests {
    use super::PROPERTY;
    use crate::compare::testing::*;

    fn adding(head: &str) -> Option<String> {
        let story = Story::opening("Tool =; [Add]; - Saw");
        let base = "Tool =; [Add]; - Saw; - Bakomu tesi; +stores";
        PROPERTY.reason(&story.parts(
            submit(&[("Tool", "Bakomu tesi")], "Add"),
            base,
            &format!("Tool =; [Add]; {head}; +stores"),
        ))
    }

    #[test]
    fn an_entry_arrives_whole_and_beside_the_rest() {
        assert!(adding("- Saw; - Bakomu").unwrap().contains("does not arrive"));
        assert!(adding("- Bakomu tesi").unwrap().contains("taken its place"));
        assert_eq!(adding("- Bakomu tesi; - Saw"), None);
        assert_eq!((adding("- Saw; - Bakomu…"), adding("- Saw; - ••••si")), (None, None));
        assert!(adding("- Saw; - Bakomu; Fields with * are required").is_some());
    }

    #[test]
    fn a_press_in_another_row_adds_to_the_count() {
        let picking = |after, second| {
            let page = |count| format!("Picked ({count}); - Saw | [Pick saw]; - Axe | [Pick axe]; +stores");
            let story = Story::reworded("", after, &page(0), &page(0)).then(click("Pick saw"), &page(1));
            PROPERTY.reason(&story.parts(click(second), &page(2), &page(1)))
        };
        assert!(picking("", "Pick axe").unwrap().contains("does not add"));
        assert_eq!((picking("", "Pick saw"), picking("most = 12", "Pick axe")), (None, None));
    }

    #[test]
    fn a_date_may_stand_for_another_day_but_not_for_the_one_before() {
        let dating = |old: &str, new: &str| {
            let page = |rows: String| format!("Due =; [Add]; {rows}; +stores");
            let (base, head) = ("- Saw | 05/03/2024", format!("- Saw | {old}"));
            let mut story = Story::reworded("", "", &page(base.to_owned()), &page(head.clone())).parts(
                submit(&[("Due", "2027-02-06")], "Add"),
                &page(format!("{base}; - Axe | 06/02/2027")),
                &page(format!("{head}; - Axe | {new}")),
            );
            story.turns[1].head.entries[0].field.kind = "date".to_owned();
            PROPERTY.reason(&story)
        };
        assert!(dating("04/03/2024", "05/02/2027").unwrap().contains("2027-02-06 was entered"));
        assert_eq!((dating("03/05/2024", "02/06/2027"), dating("19/03/2024", "20/02/2027")), (None, None));
    }

    #[test]
    fn an_amount_arrives_as_it_was_entered_however_it_is_written() {
        let spending = |head: &str| {
            let page = |rest: &str| format!("Cost =; [Add]; {rest}; +stores");
            let story = Story::opening("Cost =; [Add]; Spent so far 10");
            PROPERTY.reason(&story.parts(
                submit(&[("Cost", "4.75")], "Add"),
                &page("Spent so far 14.75; - Nails | 4.75"),
                &page(head),
            ))
        };
        assert!(spending("Spent so far 14; - Nails | 4").unwrap().contains("4.75 was entered"));
        assert!(spending("Spent so far 19.50; - Nails | 4.75").unwrap().contains("should move by the 4.75"));
        assert_eq!(spending("Spent so far 14,75; - Nails | 4,75 €"), None);
    }

    #[test]
    fn a_choice_arrives_though_nothing_was_typed() {
        let booking = |head: &str| {
            let page = |rows: &str| format!("Who = Carmen; [Book]; - Monday | Carmen; {rows}");
            let base = page("- Sunday; - Carmen | Early; +stores");
            let story = Story::opening(&page("- Sunday"));
            PROPERTY.reason(&story.parts(submit(&[], "Book"), &base, &page(head)))
        };
        assert!(booking("- Sunday; +stores").unwrap().contains("was chosen"));
        assert_eq!(booking("- Carmen | Early; - Sunday; +stores"), None);
    }

    #[test]
    fn a_step_keeps_what_was_entered_in_it() {
        let returning = |head| {
            let story =
                Story::opening("Town =; [Next]").then(submit(&[("Town", "Ys")], "Next"), "Card =; [Back]");
            PROPERTY.reason(&story.parts(click("Back"), "Town = Ys; [Next]", head))
        };
        assert!(returning("Town =; [Next]").unwrap().contains("a few steps before"));
        assert_eq!(returning("Town = Ys; [Next]; Step one"), None);
    }

    #[test]
    fn every_keystroke_arrives_unless_the_field_got_a_limit() {
        let typed = |after, head| {
            let story = Story::reworded("", after, "Tool =", "Tool =");
            PROPERTY.reason(&story.parts(typing("Tool", "Bakomu tesi"), "Tool = Bakomu tesi", head))
        };
        assert!(typed("", "Tool = B").unwrap().contains("key by key"));
        assert!(typed("", "Tool = Bakomutesi").is_some());
        assert_eq!(typed("", "Tool = BAKOMU TESI"), None);
        assert_eq!(typed("field.maxLength = 8;", "Tool = Bakomu t"), None);
    }

    #[test]
    fn an_entry_that_a_new_rule_refused_is_not_lost() {
        let form = "Tool =; [Add]; [List]";
        let story = Story::reworded("", "'Agree first'", form, form).parts(
            submit(&[("Tool", "Bakomu tesi")], "Add"),
            "Tool =; [Add]; [List]; +stores",
            "Tool =; [Add]; [List]; Agree first",
        );
        assert_eq!(PROPERTY.reason(&story.parts(click("List"), "- Saw; - Bakomu tesi", "- Saw")), None);
    }

    #[test]
    fn a_new_refusal_counts_for_as_long_as_it_stands() {
        let form = "Tool =; [Add]";
        let again = |head: &str| {
            let story = Story::reworded("", "'Closed today'", form, form).parts(
                submit(&[("Tool", "x")], "Add"),
                "Tool =; [Add]; Too short",
                "Tool =; [Add]; Closed today",
            );
            let base = "Tool =; [Add]; Thanks for Bakomu tesi; +stores";
            PROPERTY.reason(&story.parts(submit(&[("Tool", "Bakomu tesi")], "Add"), base, head))
        };
        assert_eq!(again("Tool =; [Add]; Closed today"), None);
        assert!(again(form).unwrap().contains("does not arrive"));
    }

    #[test]
    fn a_refusal_that_was_only_reworded_excuses_nothing_later() {
        let (form, refused) = ("Tool =; [Add]", "Tool =; [Add]; Needs more letters");
        let story = Story::reworded("'Too short'", "'Needs more letters'", form, form)
            .parts(submit(&[("Tool", "x")], "Add"), "Tool =; [Add]; Too short", refused)
            .parts(
                submit(&[("Tool", "Bakomu tesi")], "Add"),
                "Tool =; [Add]; Thanks for Bakomu tesi; +stores",
                refused,
            );
        assert!(PROPERTY.reason(&story).unwrap().contains("does not arrive"));
    }

    #[test]
    fn a_new_filter_may_hide_an_entry() {
        let (form, filtered) = ("Tool =; [Add]", "Tool =; [Add]; [Only saws]");
        let mut story = Story::reworded("", "", form, filtered).parts(click("Only saws"), form, filtered);
        story.turns[1].base.missed = true;
        let story = story.parts(typing("Tool", ""), form, filtered).parts(
            submit(&[("Tool", "Bakomu tesi")], "Add"),
            "Tool =; [Add]; - Bakomu tesi; +stores",
            "Tool =; [Add]; [Only saws]; +stores",
        );
        assert_eq!(PROPERTY.reason(&story), None);
    }
}
