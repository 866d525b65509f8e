//! A sort that follows the spelling of numbers, and a search that loses what it is given.

use super::{Course, Lapse};
use crate::compare::{Row, Side, numbers_in};
use crate::layers::browser::change::properties::lists::{PROPERTY, is_sorted, plain_letters};
use crate::record::script::Expectation;
use crate::text;

/// Fewer are in some order by chance too often.
const FEWEST_SORTED: usize = 4;

fn only_arranges(side: &Side) -> bool {
    !(side.is_load() || side.submits() || side.changed_screen) && side.row().is_none()
}

fn lapse(now: &Side, failure: String, expectation: Expectation) -> Option<Lapse> {
    let (subject, ending) = (now.target()?.to_string(), Lapse::ending(now, expectation));
    Some(Lapse { rule: &PROPERTY.rule, subject, failure, ending, is_certain: false })
}

pub fn sorts_by_spelling(course: Course) -> Option<Lapse> {
    let now = Some(course.now()).filter(|now| only_arranges(now))?;
    let kind = now.view.rows.iter().map(Row::kind).max_by_key(|kind| now.view.rows_of(kind).len())?;
    let (before, rows) = (now.before.rows_of(kind), now.view.rows_of(kind));
    let places =
        Vec::from_iter(rows.iter().filter_map(|row| before.iter().position(|old| old.key == row.key)));
    let width = rows.iter().map(|row| row.cells.len()).min().filter(|_| rows.len() >= FEWEST_SORTED)?;
    let columns = Vec::from_iter(
        (0..width).map(|column| Vec::from_iter(rows.iter().map(|row| row.cells[column].clone()))),
    );
    let is_number = |cell: &String| numbers_in(cell).len() == 1;
    let is_in_order = |cells: &&Vec<String>| match cells.iter().all(|cell| !numbers_in(cell).is_empty()) {
        true => is_sorted(cells, numbers_in) || !cells.iter().all(is_number),
        false => is_sorted(cells, plain_letters),
    };
    if places.is_sorted() || columns.iter().filter(is_in_order).any(|cells| cells.first() != cells.last()) {
        return None;
    }
    let spelling = |cell: &str| numbers_in(cell).first().map(f64::to_string);
    let is_by_spelling = |cells: &&Vec<String>| {
        cells.iter().all(is_number) && is_sorted(cells, spelling) && !is_sorted(cells, numbers_in)
    };
    let cells = columns.iter().find(is_by_spelling)?;
    let mut due =
        Vec::from_iter(cells.iter().zip(&rows).map(|(cell, row)| (numbers_in(cell)[0], &row.title)));
    let sign = if spelling(&cells[0]) > spelling(&cells[cells.len() - 1]) { -1.0 } else { 1.0 };
    due.sort_by(|a, b| (sign * a.0).total_cmp(&(sign * b.0)));
    let failure = format!("the rows run {}, by spelling and not by value", text::list(cells, 5));
    lapse(now, failure, Expectation::Order(due.into_iter().map(|(_, title)| title.clone()).collect()))
}

pub fn hides_a_match(course: Course) -> Option<Lapse> {
    let now = Some(course.now()).filter(|now| only_arranges(now))?;
    let [entry] = &now.entries[..] else { return None };
    let matches = |row: &&Row| row.title.to_lowercase().contains(&entry.value.to_lowercase());
    // A field that finds rows by their titles at other times is a search of titles.
    let finds_titles = |other: &&Side| {
        let [typed] = &other.entries[..] else { return false };
        typed.field.name == entry.field.name
            && other.view.rows.len() < other.before.rows.len()
            && other.view.rows.iter().any(|row| row.title.contains(&typed.value))
    };
    let is_search =
        entry.field.is_text() && entry.value.chars().count() > 2 && course.walked.iter().any(finds_titles);
    let lost = now.before.rows.iter().filter(matches).find(|row| now.view.rows_of(row.kind()).is_empty())?;
    let failure = format!("nothing is found, though \"{}\" holds it", lost.title);
    is_search.then(|| lapse(now, failure, Expectation::Text(lost.title.clone())))?
}

#[cfg(test)]
mod tests {
    use super::super::outcome;
    use crate::compare::testing::{Story, click, typing};

    fn list(rows: &str) -> String {
        rows.split(',').map(|row| format!("- {}; ", row.replace(' ', " | "))).collect::<String>()
            + "[Sort]; Find ="
    }

    #[test]
    fn numbers_sort_by_value_unless_another_column_gives_the_order() {
        let after = |rows: &str| {
            outcome(
                &Story::opening(&list("Spade 31,Axe 120,Rake 9,Mallet 18")).then(click("Sort"), &list(rows)),
            )
        };
        assert_eq!(after("Axe 120,Rake 18,Mallet 31,Spade 9"), Some(("broken-list", false)));
        assert_eq!(after("Rake 9,Mallet 18,Spade 31,Axe 120"), None);
        assert_eq!(after("Axe 120,Mallet 18,Rake 31,Spade 9"), None);
    }

    #[test]
    fn a_search_of_titles_finds_them_in_any_case() {
        let after = |page: &str| {
            let story = Story::opening(&list("Axe,Mallet,Rake"))
                .then(typing("Find", "Rake"), &list("Rake"))
                .then(typing("Find", ""), &list("Axe,Mallet,Rake"));
            outcome(&story.then(typing("Find", "mallet"), page))
        };
        assert_eq!(after("[Sort]; Find ="), Some(("broken-list", false)));
        assert_eq!(after(&list("Mallet")), None);
    }
}
