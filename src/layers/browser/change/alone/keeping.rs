//! What an input stored is not read back.

use super::{Course, Lapse};
use crate::compare::{Row, View};
use crate::layers::browser::change::properties::data_lasts::PROPERTY;
use crate::record::script::{Expectation, Step};

/// The only row of this title.
fn namesake<'v>(view: &'v View, row: &Row) -> Option<&'v Row> {
    let mut alike = view.rows.iter().filter(|other| other.kind() == row.kind() && other.title == row.title);
    alike.next().filter(|_| alike.next().is_none())
}

pub fn stores_in_vain(course: Course) -> Option<Lapse> {
    let now = course.now();
    let write = course.earlier().last().filter(|write| write.writes() && now.steps == [Step::Reload])?;
    let told = |row: &Row| (row.cells.clone(), row.on, row.struck);
    let is_undone = |row: &&Row| {
        let Some(reloaded) = namesake(&now.view, row).filter(|_| namesake(&write.view, row).is_some()) else {
            return false;
        };
        let is_as_before = namesake(&write.before, row).is_some_and(|old| told(old) == told(reloaded));
        let typed = write.entries.iter().filter(|entry| entry.typed && entry.value.len() >= 6);
        let lacks_entry = typed.clone().any(|entry| row.holds(&entry.value) && !now.view.shows(&entry.value));
        told(row) != told(reloaded) && (is_as_before || lacks_entry)
    };
    let row = write.view.rows.iter().find(is_undone)?;
    Some(Lapse {
        rule: &PROPERTY.rule,
        subject: write.control().map_or(row.kind(), |control| &control.shape).to_owned(),
        failure: format!("what was just saved for \"{}\" is gone again", row.title),
        ending: Lapse::ending(now, Expectation::Same(row.place.place.clone())),
        is_certain: false,
    })
}

#[cfg(test)]
mod tests {
    use super::super::outcome;
    use crate::compare::testing::{Story, click};
    use crate::record::script::Step;

    #[test]
    fn what_was_stored_for_a_row_is_read_back() {
        let page = |state: &str| format!("- Mallet | {state} | [Lend]; - Spade | here");
        let after = |stores: &str, reloaded: &str| {
            let story = Story::opening(&page("here")).then(click("Lend"), &(page("lent") + stores));
            outcome(&story.then(vec![Step::Reload], &page(reloaded)))
        };
        assert_eq!(after("; +stores", "here"), Some(("lost-on-reload", false)));
        assert_eq!((after("; +stores", "lent"), after("", "here")), (None, None));
    }
}
