use std::collections::BTreeSet;

use crate::compare::{Aspect, Difference, Fact, Row, Side, Turn, View, numbers_in};
use crate::layers::browser::change::property::{Breach, Ending, Property, Scene, about};
use crate::record::script::{Expectation, Step, Target};
use crate::text;

pub const PROPERTY: Property = Property {
    rule: about(
        "broken-list",
        "A list's pages, filters or order no longer hold",
        "The base's pages hold each row once, and the head's repeat one or never show it. Or a filter hides a row \
        that holds the word searched for, or lets back rows that another filter had taken out. Or a sort no longer \
        follows the values, or a filter or a sort leaves the rows as they were. Another page size, a wider search, another direction and an order by surname stay quiet.\n\n\
        Work out the rows from all filters and the order together, and round the number of pages up.",
    ),
    check,
};

/// So many rows are seldom in order by chance.
const WHOLE_PAGE: usize = 5;

fn check(scene: Scene) -> Option<Breach> {
    let narrows_or_sorts = || {
        (scene.was_in_step()
            && scene.earlier().last()?.has_same_rows()
            && !scene.is_meant()
            && !scene.now().base.is_load())
        .then_some(())?;
        hides_a_match(scene)
            .or_else(|| lets_rows_back(scene))
            .or_else(|| sorts_by_spelling(scene))
            .or_else(|| stays_as_it_was(scene))
    };
    repeats_a_row(scene)
        .or_else(|| never_shows_a_row(scene))
        .or_else(|| new_pages_lack_a_row(scene))
        .or_else(narrows_or_sorts)
}

fn repeats_a_row(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let kind = now.base.turns_page()?;
    let repeats = |side: &Side| side.view.rows_of(kind).iter().any(|row| side.before.has_row(&row.key));
    let again = now
        .fresh()
        .filter(|one| one.aspect == Aspect::Row && scene.turns[0].has_same_rows())
        .find(|one| one.head.as_ref().is_some_and(|fact| now.head.before.has_row(&fact.key)))?;
    (!repeats(&now.base) && now.head.turns_page().is_some())
        .then(|| Breach::new(again, "it stood on the page before too"))
}

/// The head has come to its last page, or to a page that it cannot leave.
fn never_shows_a_row(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let kind = now.base.turns_page()?;
    let is_same_press = |turn: &&Turn| turn.base.steps == now.base.steps;
    let began = scene.turns.len() - scene.turns.iter().rev().take_while(is_same_press).count();
    let first = &scene.turns[began.checked_sub(1)?];
    let goes_on = now
        .head
        .view
        .snapshot
        .controls
        .iter()
        .any(|control| Some(&control.target) == now.head.target() && control.is_usable());
    let starts_alike = first
        .base
        .view
        .rows_of(kind)
        .iter()
        .zip(first.head.view.rows_of(kind))
        .take(2)
        .filter(|(old, new)| old.key == new.key)
        .count()
        == 2;
    let is_numbered = now.base.target()?.name.as_ref().is_some_and(|name| name.parse::<u32>().is_ok());
    let has_paged = is_numbered
        || scene.walked.iter().any(|turn| turn.head.turns_page() == Some(kind))
        || first.differences.iter().any(|one| one.aspect == Aspect::Number);
    if (goes_on && now.head.changed_data()) || !starts_alike || !has_paged || scene.is_meant() {
        return None;
    }
    let on_head = |row: &Row| scene.turns[began - 1..].iter().any(|turn| turn.head.view.shows(&row.title));
    let shown = scene.turns[began..].iter().flat_map(|turn| turn.base.view.rows_of(kind));
    let lost = shown.into_iter().find(|row| !on_head(row))?;
    let until = Expectation::Text(lost.title.clone());
    let paging =
        |target: &Target| vec![Step::Repeat { click: target.clone(), until: until.clone(), at_most: None }];
    let own = scene.turns[began].head.target().or(now.base.target())?;
    Some(lacking(lost, Ending { after: began, base: paging(now.base.target()?), head: paging(own) }))
}

/// The base lists all on one page, and the head has been paged from its start to its end.
fn new_pages_lack_a_row(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let (kind, next) = (now.head.turns_page()?, now.head.target()?);
    let presses = scene.turns.iter().rev().take_while(|turn| turn.input == now.input && turn.base.missed);
    let began = scene.turns.len() - presses.count();
    let first =
        scene.turns[..began].last().filter(|first| first.head.is_load() && began < scene.turns.len())?;
    let is_at_end = now.head.view.control(next).is_some_and(|control| control.disabled);
    let is_numbered = next.name.as_ref().is_some_and(|name| name.parse::<u32>().is_ok());
    let (all, start) = (first.base.view.rows_of(kind), first.head.view.rows_of(kind));
    let shown = |row: &&Row| scene.turns[began - 1..].iter().any(|turn| turn.head.view.shows(&row.title));
    let starts_alike = all.iter().zip(&start).all(|(old, new)| old.key == new.key);
    let lost = all.iter().find(|row| !shown(row)).filter(|_| is_at_end && !is_numbered && starts_alike)?;
    let until = Expectation::Text(lost.title.clone());
    let head = vec![Step::Repeat { click: next.clone(), until: until.clone(), at_most: None }];
    Some(lacking(lost, Ending { after: began, base: vec![Step::Expect(until)], head }))
}

fn lacking(lost: &Row, ending: Ending) -> Breach {
    let fact =
        Fact { key: lost.key.clone(), label: lost.title.clone(), shown: lost.text(), ..Fact::default() };
    let difference = Difference::new(Aspect::Row, "", Some(fact), None);
    Breach { ending: Some(ending), ..Breach::new(&difference, "none of the list's pages holds it") }
}

fn hides_a_match(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let [entry] = &now.head.entries[..] else { return None };
    let matches = |row: &Row| {
        if entry.field.is_text() {
            // A search may now leave some cells out, but not just the words with accents.
            text::fold(&row.title).contains(&text::fold(&entry.value))
                || (!entry.value.is_ascii()
                    && row.holds(&entry.value)
                    && finds_plain_words_beyond_titles(scene))
        } else {
            row.holds(&entry.value)
        }
    };
    let is_hidden = |one: &&Difference| {
        let Some(row) = one.base.as_ref().and_then(|fact| fact.row).map(|index| &now.base.view.rows[index])
        else {
            return false;
        };
        let rows = now.base.view.rows_of(row.kind());
        let is_filter = rows.iter().all(|row| row.holds(&entry.value)) || entry.field.is_text();
        let has_room = now.head.view.rows_of(row.kind()).len() < rows.len()
            || now.head.view.rows_of(row.kind()).iter().all(|row| !row.holds(&entry.value));
        is_filter && has_room && matches(row)
    };
    let lost = scene
        .fresh(&[Aspect::Row])
        .find(is_hidden)
        .filter(|_| entry.value.chars().count() > 2 && !now.base.writes() || !entry.field.is_text())?;
    Some(Breach::new(lost, format!("it matches \"{}\"", entry.value)))
}

fn finds_plain_words_beyond_titles(scene: Scene) -> bool {
    scene.walked.iter().any(|Turn { head, .. }| {
        let [entry] = &head.entries[..] else { return false };
        let is_found = |row: &Row| {
            row.holds(&entry.value) && !text::fold(&row.title).contains(&text::fold(&entry.value))
        };
        let has_narrowed = head.view.rows.len() < head.before.rows.len();
        entry.field.is_text() && entry.value.len() > 2 && has_narrowed && head.view.rows.iter().any(is_found)
    })
}

fn lets_rows_back(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    if scene.fresh(&[Aspect::Field, Aspect::On]).next().is_some() || now.base.changed_screen {
        return None;
    }
    scene.fresh(&[Aspect::Row]).find_map(|one| {
        let row = &now.head.view.rows[one.head.as_ref()?.row?];
        let all_hold = |rows: Vec<&Row>, value: &str| rows.iter().all(|row| row.holds(value));
        let is_untouched = |field: &&Fact| {
            field.row.is_none() && !now.head.entries.iter().any(|entry| entry.field.name == field.label)
        };
        let mut filters =
            now.head.view.fields.iter().filter(is_untouched).filter(|field| field.shown.chars().count() > 1);
        let filter = filters.find(|field| {
            let before = now.head.before.rows_of(row.kind());
            !before.is_empty()
                && all_hold(before, &field.shown)
                && all_hold(now.base.view.rows_of(row.kind()), &field.shown)
                && !row.holds(&field.shown)
        });
        if let Some(filter) = filter.filter(|_| {
            scene.earlier().iter().any(|turn| turn.head.view.has_row(&row.key)) || !now.head.submits()
        }) {
            return Some(Breach::new(
                one,
                format!("it does not match \"{}\", which \"{}\" still holds", filter.shown, filter.label),
            ));
        }
        // A filter that the rows do not spell out shows by the rows that it took away.
        let keys =
            |view: &View| BTreeSet::from_iter(view.rows_of(row.kind()).iter().map(|row| row.key.clone()));
        let took_it_out = |turn: &&Turn| {
            turn.base.before.has_row(&row.key)
                && !turn.base.view.has_row(&row.key)
                && turn.head.row().is_none()
                && turn.base.turns_page().is_none()
                && !turn.base.changed_screen
        };
        let filtering = scene.earlier().iter().rfind(took_it_out)?;
        let is_another = filtering.head.target() != now.head.target()
            && keys(&filtering.base.view).len() < keys(&filtering.base.before).len();
        let stays_narrow =
            keys(&now.base.view).is_subset(&keys(&now.base.before)) && !now.head.before.has_row(&row.key);
        let is_wider_search = now.head.entries.iter().any(|entry| entry.field.is_text())
            && !row.holds(&now.head.entries[0].value);
        (is_another && stays_narrow && !is_wider_search)
            .then(|| Breach::new(one, "another filter, which still holds, had taken it out"))
    })
}

fn sorts_by_spelling(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let of_rows = now.fresh().filter(|one| matches!(one.aspect, Aspect::Order | Aspect::Row));
    let difference = of_rows.min_by_key(|one| one.aspect != Aspect::Order)?;
    let kind = match difference.aspect {
        Aspect::Order => difference.fact().key.as_str(),
        _ => if difference.head.is_some() { &now.head.view } else { &now.base.view }.rows
            [difference.fact().row?]
            .kind(),
    };
    let (old, new, before) =
        (now.base.view.rows_of(kind), now.head.view.rows_of(kind), now.base.before.rows_of(kind));
    let columns = old
        .iter()
        .chain(&new)
        .map(|row| row.cells.len())
        .min()
        .filter(|_| old.len() >= 3 && old.len() == new.len() && !now.base.submits())?;
    // A few rows are often in some order by chance, so the input must be seen to sort: it rearranges the rows that
    // stay, or it fills a whole page anew. A filter does neither.
    let places =
        Vec::from_iter(old.iter().filter_map(|row| before.iter().position(|was| was.key == row.key)));
    if places.is_sorted() && (old.len() < WHOLE_PAGE || old.len() != before.len()) {
        return None;
    }
    let is_broken = |column: &usize| {
        let cells =
            |rows: &[&Row]| Vec::from_iter(rows.iter().filter_map(|row| row.cells.get(*column).cloned()));
        let (old, new, before) = (cells(&old), cells(&new), cells(&before));
        let is_varied = BTreeSet::from_iter(&old).len() >= 3;
        let is_by_spelling = is_sorted(&new, |cell| cell.to_owned())
            || is_sorted(&new, |cell| numbers_in(cell).first().map(f64::to_string));
        let follows_value = |cells: &[String]| {
            let has_numbers = cells.iter().all(|cell| !numbers_in(cell).is_empty());
            let backwards = |cell: &str| Vec::from_iter(numbers_in(cell).into_iter().rev());
            has_numbers
                && (is_sorted(cells, numbers_in)
                    && cells.iter().all(|cell| numbers_in(cell).len() != 3 || numbers_in(cell)[0] > 31.0)
                    || is_sorted(cells, backwards))
        };
        let follows_alphabet = |cells: &[String]| is_sorted(cells, plain_letters);
        let was_sorted_now = before != old && (old.len() >= WHOLE_PAGE || is_by_spelling);
        is_varied
            && was_sorted_now
            && ((follows_value(&old) && !follows_value(&new) && (is_by_spelling || !follows_value(&before)))
                || (is_by_spelling
                    && follows_alphabet(&old)
                    && !follows_alphabet(&new)
                    && !follows_last_word(&new)
                    && !follows_value(&new)))
    };
    // A list that opens in another order has been given another default.
    let opens_otherwise = !scene.turns[0].has_same_rows();
    let is_in_order = |column: usize| {
        let cells = Vec::from_iter(new.iter().map(|row| row.cells[column].clone()));
        let has_numbers = cells.iter().all(|cell| !numbers_in(cell).is_empty());
        cells.first() != cells.last()
            && if has_numbers {
                is_sorted(&cells, numbers_in)
            } else {
                is_sorted(&cells, plain_letters) || follows_last_word(&cells)
            }
    };
    let column =
        (0..columns).find(is_broken).filter(|_| !opens_otherwise || !(0..columns).any(is_in_order))?;
    let values: Vec<_> = new.iter().map(|row| row.cells[column].as_str()).collect();
    Some(Breach::new(
        difference,
        format!("the order no longer follows the values ({})", text::list(&values, 5)),
    ))
}

/// A filter or a sort that rearranges the rows on the base leaves them alone on the head.
fn stays_as_it_was(scene: Scene) -> Option<Breach> {
    let now = scene.now();
    let [entry] = &now.head.entries[..] else { return None };
    let keys = |view: &View| Vec::from_iter(view.rows.iter().map(|row| row.key.clone()));
    let difference = now.fresh().find(|one| matches!(one.aspect, Aspect::Row | Aspect::Order))?;
    // It may now wait for a button, or for more letters, or search more widely.
    let has_new_control = now
        .differences
        .iter()
        .any(|one| one.aspect == Aspect::Control && one.base.is_none() && one.fact().row.is_none());
    let holds_it = || now.head.view.rows.iter().all(|row| row.holds(&entry.value));
    let may_wait = has_new_control
        || (entry.field.is_text()
            && ((1..3).contains(&entry.value.chars().count()) || (!entry.value.is_empty() && holds_it())));
    let is_still =
        keys(&now.head.view) == keys(&now.head.before) && keys(&now.base.view) != keys(&now.base.before);
    (is_still
        && !may_wait
        && !now.head.submits()
        && now.head.row().is_none()
        && now.head.before.rows.len() > 3)
        .then(|| Breach::new(difference, format!("the rows no longer follow \"{}\"", entry.field.name)))
}

/// As people are listed by surname.
fn follows_last_word(cells: &[String]) -> bool {
    is_sorted(cells, |cell| cell.rsplit(' ').next().map(plain_letters))
}

pub fn plain_letters(cell: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    cell.to_lowercase().nfd().filter(|c| c.is_alphanumeric() || *c == ' ').collect()
}

/// In either direction.
pub fn is_sorted<K: PartialOrd>(cells: &[String], key: impl Fn(&str) -> K) -> bool {
    let keys: Vec<_> = cells.iter().map(|cell| key(cell)).collect();
    keys.is_sorted() || keys.iter().rev().is_sorted()
}

#[cfg(test)]
mod tests {
    use super::PROPERTY;
    use crate::compare::testing::*;

    const FIRST: &str = "- Awl; - Axe; - Bit; [Next]";

    #[test]
    fn the_pages_hold_each_row_once_whatever_their_size() {
        let second = |head| Story::opening(FIRST).parts(click("Next"), "- File; - Hoe; - Saw; [Next]!", head);
        assert!(PROPERTY.reason(&second("- Bit; - File; - Hoe; [Next]")).unwrap().contains("page before"));
        assert!(
            PROPERTY.reason(&second("- Hoe; - Saw; [Next]!")).unwrap().contains("none of the list's pages")
        );
        let longer = Story::reworded("", "", FIRST, "- Awl; - Axe; - Bit; - File; [Next]");
        assert_eq!(
            PROPERTY.reason(&longer.parts(
                click("Next"),
                "- File; - Hoe; - Saw; [Next]!",
                "- Hoe; - Saw; [Next]!"
            )),
            None
        );
    }

    #[test]
    fn pages_that_the_change_brings_hold_each_row_of_the_base() {
        let all = "- Awl; - Axe; - Bit; - File; - Hoe";
        let paged = |last_page| {
            let mut story = Story::reworded("", "", all, FIRST).parts(click("Next"), all, last_page);
            story.turns[1].base.missed = true;
            PROPERTY.reason(&story)
        };
        assert!(paged("- File; [Next]!").unwrap().contains("none of the list's pages"));
        assert_eq!((paged("- File; - Hoe; [Next]!"), paged("- File; [Next]")), (None, None));
    }

    #[test]
    fn a_search_may_widen_and_may_not_hide_a_match() {
        let searching = |head| {
            Story::opening("Find =; - Saw | wood; - Axe | sawn logs").parts(
                typing("Find", "saw"),
                "Find = saw; - Saw | wood",
                head,
            )
        };
        assert!(PROPERTY.reason(&searching("Find = saw")).unwrap().contains("matches \"saw\""));
        assert_eq!(PROPERTY.reason(&searching("Find = saw; - Saw | wood; - Axe | sawn logs")), None);
    }

    #[test]
    fn names_may_be_sorted_by_their_last_word() {
        let sorted = |head: &str| {
            let story = Story::opening("[Sort]; - Eve Cole; - Ann Dunn; - Dan Ames; - Bob Eddy; - Cy Birt");
            let base = "[Sort]; - Ann Dunn; - Bob Eddy; - Cy Birt; - Dan Ames; - Eve Cole";
            PROPERTY.reason(&story.parts(click("Sort"), base, &format!("[Sort]; {head}")))
        };
        assert!(sorted("- Bob Eddy; - Cy Birt; - Eve Cole; - Ann Dunn; - Dan Ames").is_some());
        assert_eq!(sorted("- Dan Ames; - Cy Birt; - Eve Cole; - Ann Dunn; - Bob Eddy"), None);
    }

    #[test]
    fn a_sort_keeps_the_filter_and_follows_the_values() {
        let all = "Find =; [Sort]; - Oak saw | 30; - Oak axe | 100; - Oak bit | 9; - Hoe | 5";
        let found = || {
            Story::opening(all).then(
                typing("Find", "oak"),
                "Find = oak; [Sort]; - Oak saw | 30; - Oak axe | 100; - Oak bit | 9",
            )
        };
        let sorted = |head: &str| {
            let base = "Find = oak; [Sort]; - Oak bit | 9; - Oak saw | 30; - Oak axe | 100";
            PROPERTY.reason(&found().parts(click("Sort"), base, &format!("Find = oak; [Sort]; {head}")))
        };
        assert!(
            sorted("- Hoe | 5; - Oak bit | 9; - Oak saw | 30; - Oak axe | 100")
                .unwrap()
                .contains("does not match")
        );
        assert!(sorted("- Oak axe | 100; - Oak saw | 30; - Oak bit | 9").is_none());
        let by_spelling = Story::opening("[Sort]; - Saw | 40; - Axe | 100; - Bit | 9; - Hoe | 25").parts(
            click("Sort"),
            "[Sort]; - Bit | 9; - Hoe | 25; - Saw | 40; - Axe | 100",
            "[Sort]; - Axe | 100; - Hoe | 25; - Saw | 40; - Bit | 9",
        );
        assert!(PROPERTY.reason(&by_spelling).unwrap().contains("100, 25, 40, 9"));
    }

    #[test]
    fn rows_that_a_filter_leaves_in_order_were_not_sorted() {
        let filtered = Story::opening("[Mine]; - Sand; - Varnish; - nail; - Drill").parts(
            click("Mine"),
            "[Mine]; - Sand; - nail; - Drill",
            "[Mine]; - nail; - Sand; - Drill",
        );
        assert_eq!(PROPERTY.reason(&filtered), None);
        let sorted = Story::opening("[Sort]; - Drill; - Sand; - nail").parts(
            click("Sort"),
            "[Sort]; - Sand; - nail; - Drill",
            "[Sort]; - nail; - Sand; - Drill",
        );
        assert!(PROPERTY.reason(&sorted).unwrap().contains("nail, Sand, Drill"));
    }

    #[test]
    fn a_filter_acts_at_once_or_by_a_new_button() {
        let all = "- Saw; - Axe; - Bit; - Hoe";
        let searching = |button: &str| {
            let story = Story::reworded("", "", &format!("Find =; {all}"), &format!("Find =; {all}{button}"));
            PROPERTY.reason(&story.parts(
                typing("Find", "saw"),
                "Find = saw; - Saw",
                &format!("Find = saw; {all}{button}"),
            ))
        };
        assert!(searching("").unwrap().contains("no longer follow"));
        assert_eq!(searching("; [Search]"), None);
    }
}
