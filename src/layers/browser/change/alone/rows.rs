//! A control that acts on its own row at other times acts on another.

use super::{Course, Lapse};
use crate::compare::{Row, Side, View, words_in};
use crate::layers::browser::change::properties::one_row::PROPERTY;
use crate::record::script::Expectation;

/// The same for one control in each row of a list.
fn role(side: &Side) -> Option<(&str, Vec<String>)> {
    let (control, row) = (side.control()?, side.row()?);
    let mut words = words_in(&control.name);
    words.retain(|word| !row.words.contains(word));
    (side.steps.len() == 1 && !side.missed).then_some((&control.shape, words))
}

fn twin<'v>(view: &'v View, row: &Row) -> Option<&'v Row> {
    view.rows.iter().find(|other| other.kind() == row.kind() && other.key == row.key)
}

fn has_title(view: &View, row: &Row) -> bool {
    view.rows.iter().any(|other| other.kind() == row.kind() && other.title == row.title)
}

fn is_unchanged(view: &View, row: &Row) -> bool {
    twin(view, row).is_some_and(|now| {
        (&now.cells, &now.numbers, now.on, now.struck) == (&row.cells, &row.numbers, row.on, row.struck)
    })
}

fn stores(view: &View, row: &Row) -> bool {
    view.snapshot.storage.values().any(|stored| stored.contains(&row.title))
}

/// The input in a row that has just taken effect: this one, or the one whose question this one answers.
fn press<'a>(course: Course<'a>) -> Option<&'a Side> {
    let now = course.now();
    let asked = course.earlier().last().copied().filter(|asked| !asked.writes() && now.entries.is_empty());
    let press = if now.row().is_some() && !now.changed_screen { now } else { asked? };
    (now.writes() && role(press).is_some() && press.before.is_same_screen(&now.view)).then_some(press)
}

/// Whether the same control has been seen to do this to its own row.
fn does_elsewhere(course: Course, press: &Side, did: impl Fn(&Row, &Side, &View) -> bool) -> bool {
    let own_role = role(press);
    (0..course.walked.len()).any(|index| {
        let (other, next) = (course.walked[index], course.walked.get(index + 1));
        let answer = next.filter(|next| !other.writes() && std::sync::Arc::ptr_eq(&next.before, &other.view));
        let after = &answer.filter(|answer| answer.writes()).unwrap_or(&other).view;
        role(other) == own_role && other.row().is_some_and(|row| did(row, other, after))
    })
}

fn lapse(course: Course, press: &Side, what: String, expectation: Expectation) -> Option<Lapse> {
    Some(Lapse {
        rule: &PROPERTY.rule,
        subject: format!("{:?}", role(press)?),
        failure: format!("{what}. The input was for \"{}\"", press.row()?.title),
        ending: Lapse::ending(course.now(), expectation),
        is_certain: true,
    })
}

pub fn removes_another(course: Course) -> Option<Lapse> {
    let (now, press) = (course.now(), press(course)?);
    let own = press.row().filter(|own| is_unchanged(&now.view, own))?;
    let removes = |row: &Row, side: &Side, after: &View| {
        side.before.is_same_screen(after) && !has_title(after, row) && (!stores(after, row) || side.writes())
    };
    let mut gone = press.before.rows_of(own.kind());
    gone.retain(|row| !has_title(&now.view, row));
    // A filter may hide the row that went, which then shows only in storage.
    let mut seen = course.earlier().iter().flat_map(|side| side.view.rows_of(own.kind()));
    let is_first_write = !stores(&press.before, own) && stores(&now.view, own);
    let hidden = seen.find(|row| (is_first_write || stores(&press.before, row)) && !stores(&now.view, row));
    let (lost, expectation) = match gone[..] {
        [lost] => (lost, Expectation::Text(lost.title.clone())),
        [] => hidden.map(|lost| (lost, Expectation::Storage(lost.title.clone())))?,
        _ => return None,
    };
    does_elsewhere(course, press, removes)
        .then(|| lapse(course, press, format!("\"{}\" is removed", lost.title), expectation))?
}

pub fn alters_another(course: Course) -> Option<Lapse> {
    let (now, press) = (course.now(), press(course)?);
    let own = press.row().filter(|own| is_unchanged(&now.view, own))?;
    let altered = |before: &View, after: &View| {
        let rows = before.rows_of(own.kind());
        let stays =
            rows.len() == after.rows_of(own.kind()).len() && rows.iter().all(|row| has_title(after, row));
        Vec::from_iter(rows.into_iter().filter(|row| stays && !is_unchanged(after, row)).cloned())
    };
    let [other] = &altered(&press.before, &now.view)[..] else { return None };
    let alters_it = |row: &Row, side: &Side, after: &View| matches!(&altered(&side.before, after)[..], [one] if one.key == row.key);
    let expectation = Expectation::Same(other.place.place.clone());
    (other.title != own.title && std::ptr::eq(press, now) && does_elsewhere(course, press, alters_it))
        .then(|| lapse(course, press, format!("\"{}\" changes", other.title), expectation))?
}

pub fn opens_another(course: Course) -> Option<Lapse> {
    let now = course.now();
    let own = now.row().filter(|_| role(now).is_some())?;
    let filled_with = |side: &Side, row: &Row| {
        let holds = |view: &View| view.fields.iter().find(|field| field.shown == row.title).cloned();
        holds(&side.view).filter(|_| holds(&side.before).is_none() && row.title.len() > 2)
    };
    let mut seen = course.earlier().iter().flat_map(|side| side.view.rows_of(own.kind()));
    let field = seen.find_map(|row| filled_with(now, row))?;
    let shows_own = now.view.fields.iter().any(|field| field.shown.contains(&own.title));
    let expectation = Expectation::Value { of: field.target?, is: own.title.clone() };
    let opens_it =
        |row: &Row, side: &Side, _: &View| filled_with(side, row).is_some_and(|one| one.label == field.label);
    (!shows_own && does_elsewhere(course, now, opens_it))
        .then(|| lapse(course, now, format!("\"{}\" holds \"{}\"", field.label, field.shown), expectation))?
}

#[cfg(test)]
mod tests {
    use super::super::outcome;
    use crate::compare::testing::{Story, click};

    fn list(names: &str) -> String {
        names.split(' ').map(|name| format!("- {name} | [Sell {name}] | [Edit {name}]; ")).collect::<String>()
            + "[Sort]"
    }

    #[test]
    fn a_control_that_removes_its_row_must_not_remove_another() {
        let after = |left: &str| {
            let story = Story::opening(&list("Axe Mallet Rake Spade"))
                .then(click("Sell Axe"), &(list("Mallet Rake Spade") + "; +stores"))
                .then(click("Sort"), &list("Spade Rake Mallet"));
            outcome(&story.then(click("Sell Spade"), &(list(left) + "; +stores")))
        };
        assert_eq!(after("Spade Rake"), Some(("wrong-row", true)));
        assert_eq!(after("Rake Mallet"), None);
    }

    #[test]
    fn a_control_that_never_removes_its_row_may_remove_another() {
        let story = Story::opening(&list("Axe Mallet Rake"));
        assert_eq!(outcome(&story.then(click("Sell Axe"), &(list("Axe Rake") + "; +stores"))), None);
    }

    #[test]
    fn a_counter_must_move_in_its_own_row() {
        let page = |axes: u8, rakes: u8| {
            format!("- Axe | {axes} | [More Axe]; - Rake | {rakes} | [More Rake]; +stores")
        };
        let after = |axes, rakes| {
            let story = Story::opening(&page(1, 1)).then(click("More Axe"), &page(2, 1));
            outcome(&story.then(click("More Rake"), &page(axes, rakes)))
        };
        assert_eq!((after(3, 1), after(2, 2)), (Some(("wrong-row", true)), None));
    }

    #[test]
    fn an_editor_must_open_with_its_own_row() {
        let after = |name: &str| {
            let story = Story::opening(&list("Axe Mallet Rake"))
                .then(click("Edit Axe"), &(list("Axe Mallet Rake") + "; Name = Axe"))
                .then(click("Sort"), &list("Rake Mallet Axe"));
            outcome(&story.then(click("Edit Rake"), &format!("{}; Name = {name}", list("Rake Mallet Axe"))))
        };
        assert_eq!((after("Axe"), after("Rake")), (Some(("wrong-row", true)), None));
    }
}
