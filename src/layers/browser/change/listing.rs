//! Every other difference in behaviour, one entry a cause.

use std::collections::BTreeSet;

use super::{Comparison, describe, expecting};
use crate::compare::{Aspect, Difference, Fact, Turn, View};
use crate::explore::in_step::PairedTrace;
use crate::process::{in_parallel, lock};
use crate::record::script::Step;
use crate::record::{ChangeKind, GapKind, Location, Script, SiteChange, finding_id};
use crate::text;

const MOST_LISTED: usize = 8;

/// What a page only says or draws as it opens, and what a narrow window rearranges, is its look.
fn behaviour(turns: &[Turn]) -> Vec<&Difference> {
    let Some((last, earlier)) = turns.split_last() else { return Vec::new() };
    let is_consequence =
        earlier.last().is_some_and(|before| before.has_drifted(&turns[0]) || before.base.missed)
            || last.base.missed;
    let is_look = |one: &&Difference| match last.input.steps[..] {
        [Step::Resize { .. }] => true,
        [Step::Go(_) | Step::Revisit(_)] => matches!(
            one.aspect,
            Aspect::Text
                | Aspect::Cell
                | Aspect::Picture
                | Aspect::Covered
                | Aspect::Group
                | Aspect::Scrolling
                | Aspect::Struck
        ),
        _ => false,
    };
    // A page that opens otherwise does so again after each reload.
    let is_of_opening = |one: &&Difference| {
        !earlier.is_empty()
            && turns[0]
                .differences
                .iter()
                .any(|old| old.subject == one.subject && old.fact().key == one.fact().key)
    };
    let cells = |fact: &Option<Fact>, view: &View| Some(view.rows[fact.as_ref()?.row?].cells.len());
    let is_reworded = |one: &&Difference| {
        one.aspect == Aspect::Cell
            && one.is_written
            && cells(&one.base, &last.base.view) == cells(&one.head, &last.head.view)
    };
    last.fresh()
        .filter(|one| !is_consequence && !is_reworded(one) && !is_look(one) && !is_of_opening(one))
        .collect()
}

impl Comparison<'_> {
    /// `explained` are the subjects that have their entry already.
    pub(super) async fn list_behaviour(&self, traces: &[PairedTrace], mut explained: BTreeSet<String>) {
        let mut all: Vec<_> = PairedTrace::beginnings(traces)
            .map(|turns| (turns, behaviour(turns)))
            .filter(|(_, found)| !found.is_empty())
            .collect();
        all.sort_by_key(|(turns, found)| (found[0].aspect > Aspect::Control, turns.len()));
        let mut causes = Vec::new();
        for (turns, found) in all {
            // Rows come and go for many reasons, so they are told apart by the input.
            let input = turns.last().and_then(|last| {
                last.head.before.snapshot.controls.iter().find(|one| Some(&one.target) == last.head.target())
            });
            let input_field =
                turns.last().and_then(|last| last.head.entries.first()).map(|entry| &entry.field.name);
            let subject = |one: &Difference| match one.aspect {
                Aspect::Row if !explained.contains(&one.subject) => {
                    format!("{}{:?}", one.subject, input.map(|control| (&control.shape, control.wiring)))
                }
                // One cause gives other words with each value that is entered.
                Aspect::Text if !explained.contains(&one.subject) && input_field.is_some() => {
                    format!("Text {input_field:?}")
                }
                _ => one.subject.clone(),
            };
            let subjects: Vec<_> = found.iter().map(|one| subject(one)).collect();
            // A new button or notice that comes each time does not account for data that differs only now.
            let of_data = found.iter().take_while(|one| one.aspect <= Aspect::Struck).count();
            let telling = if of_data > 0 { &subjects[..of_data] } else { &subjects[..] };
            if !telling.iter().any(|one| explained.contains(one)) {
                causes.push((turns, found[0]));
            }
            explained.extend(subjects.into_iter().filter(|one| turns.len() > 1 || !one.starts_with("Row")));
            explained.extend(
                found
                    .iter()
                    .filter(|one| turns.len() == 1 && one.aspect == Aspect::Row)
                    .map(|one| one.subject.clone()),
            );
        }
        if let rest @ 1.. = causes.len().saturating_sub(MOST_LISTED) {
            self.run.leave_out(
                GapKind::Limit,
                format!(
                    "{} between head and base, past the first {MOST_LISTED}.",
                    text::count(rest, "further difference")
                ),
            );
        }
        let confirmed = in_parallel(causes.into_iter().take(MOST_LISTED).map(async |(turns, difference)| {
            let find = |turns: &[Turn]| {
                behaviour(turns).into_iter().find(|one| one.subject == difference.subject).cloned()
            };
            let turns = self.shrink(turns, 0, |turns| find(turns).is_some()).await?;
            let difference = find(&turns)?;
            (!self.is_noise(&turns, &difference).await).then_some((turns, difference))
        }));
        let mut told = Vec::new();
        for (turns, difference) in confirmed.await.into_iter().flatten() {
            let cause = (difference.aspect, self.suspected_lines(&turns).await.swap_remove(0));
            // Each entry of ours gives the same difference other words.
            let is_of_entry =
                self.scene(&turns).marked_values().any(|(_, value)| difference.fact().shown.contains(value));
            if is_of_entry && told.contains(&cause) {
                continue;
            }
            let script = expecting::scripts(&turns, &difference).into_iter().next().map(|pair| pair.head);
            self.list(&turns, &difference, cause.1.clone(), script, None);
            told.push(cause);
        }
    }

    pub(super) fn list(
        &self,
        turns: &[Turn],
        difference: &Difference,
        at: Location,
        script: Option<Script>,
        finding: Option<String>,
    ) {
        let Some(last) = turns.last() else { return };
        let ((before, after), id) = (
            describe::values(difference),
            finding_id("change", &format!("{} {}", at.file, difference.subject)),
        );
        let mut changes = lock(&self.run.changes);
        if changes.iter().all(|change| change.id != id) {
            changes.push(SiteChange {
                id,
                kind: ChangeKind::Behaviour,
                summary: describe::summary(last, difference),
                before,
                after,
                file: at.file,
                line: at.line,
                script: script.unwrap_or_else(|| {
                    Script::new(turns.iter().flat_map(|turn| turn.head.steps.clone()).collect())
                }),
                pictures: Vec::new(),
                film: Vec::new(),
                judged: None,
                finding,
            });
        }
    }
}
