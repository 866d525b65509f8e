//! Where an amount, a date or a time that was entered ends up, for the property about entries.

use chrono::{Datelike, NaiveDate};

use super::answers::took;
use super::arithmetic::{is_close, read};
use crate::compare::{Aspect, Difference, Entry, Side, Turn, numbers_in};
use crate::layers::browser::change::property::{Breach, Scene};
use crate::record::script::Step;

/// What was entered as numbers, a date or a time, and taken, with the turn of each.
fn entered_figures<'a>(scene: Scene<'a>) -> impl Iterator<Item = (usize, &'a Entry, Vec<f64>)> {
    let is_taken =
        |(_, turn): &(usize, &Turn)| turn.head.submits() && turn.input.is_ordinary && took(&turn.base);
    let entries = scene.turns.iter().enumerate().filter(is_taken);
    let entries = entries.flat_map(|(index, turn)| turn.head.entries.iter().map(move |entry| (index, entry)));
    let figures = entries.map(|(index, entry)| (index, entry, numbers_in(&entry.value)));
    figures.filter(|(_, entry, figures)| entry.typed && entry.field.options.is_empty() && !figures.is_empty())
}

/// The base shows a number or a date just as it was entered, and the head another in its place.
pub fn altered_number(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let differs_anyway = scene.turns[0].differences.iter().any(|old| old.aspect == Aspect::Number);
    scene.fresh(&[Aspect::Number, Aspect::Cell, Aspect::Text]).find_map(|one| {
        let (was, is) = (one.base.as_ref()?, one.head.as_ref()?);
        let row = is.row.map(|row| &now.head.view.rows[row]);
        let (old, new) = (now.base.view.figures_in(&was.shown), now.head.view.figures_in(&is.shown));
        let all = row.map_or(new.clone(), |row| now.head.view.figures_in(&row.text()));
        let is_new_row = row.is_some_and(|row| !now.head.before.has_row(&row.key));
        let is_altered = |(index, entry, figures): &(usize, &Entry, Vec<f64>)| {
            // A year is often left out, and a small whole number may stand anywhere by chance.
            let figures = &figures[usize::from(entry.field.kind.starts_with("date"))..];
            let times = |among: &[f64], figure: f64| among.iter().filter(|one| one.abs() == figure).count();
            let holds = |shown: &[f64]| {
                figures.iter().all(|figure| times(shown, *figure) >= times(figures, *figure).max(1))
            };
            let is_in_its_row = scene
                .marked_values()
                .any(|(at, value)| at == *index && row.is_some_and(|row| row.holds(value)));
            let is_summed_up =
                now.base.changed_screen && scene.earlier()[*index..].iter().all(|turn| !turn.base.writes());
            let is_of_the_entry = index + 1 == scene.turns.len() || is_in_its_row || is_summed_up;
            let is_telling = (figures.len() > 1 && is_of_the_entry)
                || figures.first().is_some_and(|first| first.fract() != 0.0);
            let is_just_made = is_new_row && index + 1 == scene.turns.len();
            let is_by_half_days = entry.field.kind == "time" && new.contains(&(figures[0] - 12.0));
            (is_telling || is_just_made)
                && holds(&old)
                && !holds(&all)
                && old.len() == new.len()
                && !is_by_half_days
                && (!differs_anyway || is_a_day_off(&entry.value, &new))
        };
        let (_, entry, _) = entered_figures(scene).find(is_altered)?;
        Some(Breach::new(one, format!("{} was entered as \"{}\"", entry.value, entry.field.name)))
    })
}

/// No other way of writing a date gives the day next to it, as a time zone does.
fn is_a_day_off(entered: &str, shown: &[f64]) -> bool {
    let Ok(day) = entered.parse::<NaiveDate>() else { return false };
    let is_shown =
        |day: NaiveDate| [day.day(), day.month()].iter().all(|part| shown.contains(&f64::from(*part)));
    [day.pred_opt(), day.succ_opt()].into_iter().flatten().any(is_shown)
}

/// A like press in another row moves a count on the base as the one before did, and no longer on the head.
pub fn takes_the_place_of_the_last(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let at = scene.earlier().iter().rposition(|turn| turn.base.writes() || turn.head.writes())?;
    let first = &scene.turns[at];
    let press = |turn: &Turn| {
        let is_press =
            matches!(turn.head.steps[..], [Step::Click(_)]) && turn.base.writes() && turn.head.writes();
        Some((turn.head.control().filter(|_| is_press)?.shape.clone(), turn.head.row()?.key.clone()))
    };
    let ((shape, row), (first_shape, first_row)) = (press(now)?, press(first)?);
    let is_alike = shape == first_shape && row != first_row && !scene.wording.alters_a_figure_of("");
    let has_stuck = |one: &&Difference| {
        let term = (one.base_fact().key.clone(), 0);
        let moved = |side: &Side| Some(read(&side.view, &term)? - read(&side.before, &term)?);
        let stood = read(&now.head.before, &term).is_some_and(|count| count > 0.0);
        one.fact().row.is_none()
            && stood
            && [&first.base, &now.base].iter().all(|side| moved(side) == Some(1.0))
            && moved(&now.head).is_some_and(|by| by <= 0.0)
    };
    let difference = scene.fresh(&[Aspect::Number]).find(has_stuck).filter(|_| is_alike)?;
    Some(Breach::new(difference, "it does not add to what the press before it added"))
}

/// A total moves by just the amount that was entered on the base, and by another on the head.
pub fn moves_by_another_amount(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let numbers = |side: &Side| side.view.numbers.len();
    scene.fresh(&[Aspect::Number]).filter(|_| numbers(&now.base) == numbers(&now.head)).find_map(|one| {
        let term = (one.base_fact().key.clone(), 0);
        let moved = |side: &Side| Some(read(&side.view, &term)? - read(&side.before, &term)?);
        let (was, is) = (moved(&now.base)?, moved(&now.head)?);
        let is_amount = |(index, _, figures): &(usize, &Entry, Vec<f64>)| {
            index + 1 == scene.turns.len()
                && matches!(figures[..], [amount] if amount > 2.0 && is_close(amount, was))
        };
        let (_, entry, _) = entered_figures(scene).find(is_amount).filter(|_| !is_close(was, is))?;
        let because =
            format!("it should move by the {} that was entered as \"{}\"", entry.value, entry.field.name);
        (!scene.wording.alters_a_figure_of("")).then(|| Breach::new(one, because))
    })
}
