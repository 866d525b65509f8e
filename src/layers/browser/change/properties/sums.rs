use std::collections::{BTreeSet, HashSet};

use super::arithmetic::{Relation, Term, explaining, is_close, read};
use crate::compare::{Aspect, Difference, Fact, Turn, View};
use crate::layers::browser::change::property::{Breach, Ending, Property, Scene, about};
use crate::record::script::{Expectation, Step};

pub const PROPERTY: Property = Property {
    rule: about(
        "broken-sum",
        "A total or a count no longer follows from what the page shows",
        "On the base a number was always the sum, difference, product or count of others on screen. On the head it \
        is not, or it stays behind when they change. Or it falls below zero, which it never did, \
        or is not the amount that the form showed as it was sent. \
        A new rate or price stays quiet, since the sum still holds, and \
        so does a total with a new line or a new label.\n\n\
        Work the number out from the same data as the lines beside it.",
    ),
    check,
};

fn check(scene: Scene) -> Option<Breach> {
    // What a new control has stored may be data of a kind from which nothing was learned.
    let now = Some(scene.now()).filter(|_| !scene.has_parted_on_purpose())?;
    let is_new_line = |fact: &&Fact| {
        let is_written = scene.wording.adds(&fact.label) || scene.wording.adds(&fact.shown);
        is_written
            && now.base.view.read(Aspect::Number, &fact.key).is_none()
            && now.head.view.numbers.len() > now.base.view.numbers.len()
    };
    let new_figures: Vec<f64> =
        now.head.view.numbers.iter().filter(is_new_line).flat_map(|fact| fact.numbers.clone()).collect();
    let differences = scene
        .fresh(&[Aspect::Number])
        .filter(|one| one.base_fact().key == one.fact().key && !scene.is_meant());
    differences.take(4).find_map(|difference| {
        let (was, is) = (difference.base.as_ref()?, difference.head.as_ref()?);
        let index = was.numbers.iter().zip(&is.numbers).position(|(old, new)| old != new)?;
        if falls_below_zero(scene, was, is, index) {
            return Some(Breach::new(difference, "it never falls below zero on the base"));
        }
        let (due, why) = due(scene, was, is, index)
            .or_else(|| left_behind(scene, was, is, index))
            .or_else(|| agreed(scene, was, index))?;
        let gap = due.abs() - is.numbers[index].abs();
        // A new line may account for it, by itself, with another or as a rate.
        let accounts = |figure: &f64| is_close(*figure, gap) || is_close(due * figure / 100.0, gap);
        if new_figures.len() > 2
            || new_figures.iter().any(accounts)
            || (new_figures.len() == 2 && accounts(&new_figures.iter().sum()))
        {
            return None;
        }
        let due = (due.abs() * 100.0).round() / 100.0;
        Some(Breach {
            ending: ending(scene, difference, due),
            ..Breach::new(difference, format!("{why} {due}"))
        })
    })
}

/// The base's different views of a number.
fn sightings<'a>(scene: Scene<'a>, term: &Term) -> Vec<(&'a View, f64)> {
    let mut seen = HashSet::new();
    let views = scene
        .walked
        .iter()
        .copied()
        .chain(scene.turns)
        .map(|turn| &*turn.base.view)
        .filter(|view| seen.insert(view.data));
    views.filter_map(|view| Some((view, read(view, term)?))).collect()
}

/// Few small numbers may agree by chance.
fn is_telling(values: impl Iterator<Item = f64>) -> bool {
    let values: BTreeSet<_> =
        values.map(|value| (value.abs() * 100.0).round() as i64).filter(|value| *value != 0).collect();
    values.len() >= 3 || (values.len() == 2 && values.iter().all(|value| value % 100 != 0 || *value > 2000))
}

fn due(scene: Scene, was: &Fact, is: &Fact, index: usize) -> Option<(f64, &'static str)> {
    let (now, sightings) = (scene.now(), sightings(scene, &(was.key.clone(), index)));
    let always_held = |relation: &Relation| {
        let tried: Vec<_> = sightings
            .iter()
            .filter(|(view, _)| !matches!(relation, Relation::OverRows { kind, .. } if view.rows_of(kind).is_empty()))
            .filter_map(|(view, value)| Some((*value, is_close(relation.value(view)?, *value))))
            .collect();
        let held = || tried.iter().filter(|(_, held)| *held).map(|(value, _)| *value);
        10 * held().count() >= 9 * tried.len() && is_telling(held())
    };
    let learned: Vec<_> = explaining(&now.base.view, was, index).into_iter().filter(always_held).collect();
    let dues: Vec<_> = learned
        .iter()
        .filter_map(|relation| Some((relation.value(&now.head.view)?, relation.describe())))
        .collect();
    let has_rows = |relation: &Relation| match relation {
        Relation::OverRows { kind, .. } => {
            now.base.view.rows_of(kind).len()
                <= now.head.view.rows_of(kind).len() + now.pairing.rows_lost.len()
        }
        _ => true,
    };
    // Two figures that move together, as a total and its copy on a button do, vouch for nothing.
    let telling = |(relation, _): &(&Relation, &(f64, &str))| !matches!(relation, Relation::Signed(terms) if terms.len() == 1 && learned.len() > 1);
    let mut dues = learned
        .iter()
        .zip(&dues)
        .filter(telling)
        .map(|(_, due)| *due)
        .filter(|_| learned.len() == dues.len() && learned.iter().all(has_rows));
    let first = dues.next()?;
    let is_off = |due: &(f64, &str)| !is_close(due.0, is.numbers[index]);
    let is_listed_in_full = learned.iter().any(|relation| matches!(relation, Relation::OverRows { .. }));
    (is_off(&first) && (is_listed_in_full || dues.all(|due| is_off(&due)))).then_some(first)
}

/// A figure that is written with a minus whenever it shows has only been given a sign.
fn falls_below_zero(scene: Scene, was: &Fact, is: &Fact, index: usize) -> bool {
    let term = (was.key.clone(), index);
    let values = || sightings(scene, &term).into_iter().map(|(_, value)| value);
    let is_alike = |turn: &&Turn| {
        read(&turn.head.view, &term)
            .is_some_and(|value| value > 0.0 && read(&turn.base.view, &term) == Some(value))
    };
    is.numbers[index] < 0.0
        && !is_close(was.numbers[index], is.numbers[index])
        && scene.was_in_step()
        && values().all(|value| value >= 0.0)
        && scene.walked.iter().any(is_alike)
}

/// A share of another number, which was right until that number changed.
fn left_behind(scene: Scene, was: &Fact, is: &Fact, index: usize) -> Option<(f64, &'static str)> {
    let (now, term) = (scene.now(), (was.key.clone(), index));
    let stayed = read(&now.head.before, &term) == Some(is.numbers[index])
        && read(&now.base.before, &term) == Some(is.numbers[index]);
    let sightings = sightings(scene, &term);
    let is_share_of = |whole: &&Fact| {
        let other = (whole.key.clone(), 0);
        let share = was.numbers[index] / whole.numbers[0];
        let held = sightings
            .iter()
            .filter(|(view, value)| read(view, &other).is_some_and(|whole| is_close(whole * share, *value)));
        let held_before =
            read(&now.base.before, &other).is_some_and(|whole| is_close(whole * share, is.numbers[index]));
        whole.key != was.key
            && held_before
            && read(&now.head.view, &other) == Some(whole.numbers[0])
            && is_telling(held.map(|(_, value)| *value))
    };
    now.base.view.numbers.iter().filter(|_| stayed && scene.was_in_step()).find(is_share_of)?;
    Some((was.numbers[index], "it has stayed behind, and its share now comes to"))
}

/// An amount that both sides showed on a form as it was sent, and that the base then shows on another screen.
fn agreed(scene: Scene, was: &Fact, index: usize) -> Option<(f64, &'static str)> {
    let amount = was.numbers[index];
    let at = scene.turns.iter().rposition(|turn| turn.base.writes())?;
    let (sending, now) = (&scene.turns[at], scene.now());
    let shows_it = |view: &View| view.numbers.iter().any(|fact| fact.numbers.contains(&amount));
    let is_recorded = sending.base.row().is_none()
        && sending.base.changed_screen
        && !sending.base.before.is_same_screen(&now.base.view)
        && scene.turns[..at]
            .iter()
            .all(|turn| read(&turn.base.view, &(was.key.clone(), index)) != Some(amount));
    let is_shown_otherwise =
        scene.turns[..at].iter().flat_map(|turn| &turn.differences).any(|one| one.aspect.is_data());
    let is_telling = amount.fract() != 0.0 || amount > 20.0;
    (is_recorded && is_telling && shows_it(&sending.base.before) && shows_it(&sending.head.before))
        .then_some((amount, "the form that was sent said"))
        .filter(|_| !is_shown_otherwise && !shows_it(&now.head.view) && !scene.wording.alters_a_figure_of(""))
}

/// Where the head's own figures call for another value than the base's.
fn ending(scene: Scene, difference: &Difference, due: f64) -> Option<Ending> {
    let (was, is) = (difference.base_fact(), difference.fact());
    let expecting =
        |fact: &Fact, is| Some(vec![Step::Expect(Expectation::Number { of: fact.target.clone()?, is })]);
    let [old] = was.numbers[..] else { return None };
    (!is_close(old, due)).then_some(())?;
    Some(Ending { after: scene.turns.len(), base: expecting(was, old)?, head: expecting(is, due)? })
}

#[cfg(test)]
mod tests {
    use super::PROPERTY;
    use crate::compare::testing::*;

    fn bill(net: &str, tax: &str, total: &str) -> String {
        format!("[More]; Goods {net}; Taxes {tax}; Total {total}")
    }

    #[test]
    fn a_total_must_add_up_at_any_rate() {
        let third = |head: String| {
            let story = Story::opening(&bill("10,00", "0,70", "10,70"))
                .then(click("More"), &bill("20,00", "1,40", "21,40"));
            PROPERTY.reason(&story.parts(click("More"), &bill("30,00", "2,10", "32,10"), &head))
        };
        assert_eq!(third(bill("30,00", "2,10", "30,00")).unwrap(), "the figures beside it come to 32.1");
        assert!(third(bill("30,00", "1,40", "31,40")).unwrap().contains("stayed behind"));
        assert_eq!(third(bill("30,00", "5,70", "35,70")), None);
    }

    #[test]
    fn an_order_records_the_amount_that_its_form_showed() {
        let ordering = |shown: &str, recorded: &str| {
            let form = |total: &str| format!("# Check; To pay {total}; [Order]");
            let orders = |total: &str| format!("# Orders; Paid {total}; +stores");
            let story = Story::opening("[Pay]").parts(click("Pay"), &form("31,50"), &form(shown));
            PROPERTY.reason(&story.parts(submit(&[], "Order"), &orders("31,50"), &orders(recorded)))
        };
        assert_eq!(ordering("31,50", "28,00").unwrap(), "the form that was sent said 31.5");
        assert_eq!(ordering("28,00", "28,00"), None);
    }

    #[test]
    fn a_sum_is_not_held_to_what_only_a_new_control_has_stored() {
        let third = |is_new: bool| {
            let second = format!("{}; +stores", bill("20,00", "1,40", "21,40"));
            let mut story = Story::opening(&bill("10,00", "0,70", "10,70")).parts(
                click("More"),
                &bill("20,00", "1,40", "21,40"),
                &second,
            );
            story.turns[1].base.missed = is_new;
            let (base, head) = (bill("30,00", "2,10", "32,10"), bill("30,00", "2,10", "30,00"));
            PROPERTY.reason(&story.parts(click("More"), &base, &head))
        };
        assert!(third(false).is_some() && third(true).is_none());
    }

    #[test]
    fn a_count_follows_its_rows() {
        let story =
            Story::opening("[More]; 1 on loan; - Saw").then(click("More"), "[More]; 2 on loan; - Saw; - Axe");
        let story = story.parts(
            click("More"),
            "[More]; 3 on loan; - Saw; - Axe; - Hoe",
            "[More]; 2 on loan; - Saw; - Axe; - Hoe",
        );
        assert_eq!(PROPERTY.reason(&story).unwrap(), "the rows that it counts come to 3");
    }

    #[test]
    fn a_count_that_stopped_at_zero_still_does() {
        let waiting = |head| {
            let story = Story::opening("Seconds left: 9; [Wait]");
            PROPERTY.reason(&story.parts(click("Wait"), "Seconds left: 0; [Wait]", head))
        };
        assert!(waiting("Seconds left: -4; [Wait]").unwrap().contains("below zero"));
        assert_eq!(waiting("Seconds left: 4; [Wait]"), None);
    }
}
