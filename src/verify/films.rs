//! Film strips for what a reader will look at first, and the changed line behind a new fault.

use std::collections::BTreeSet;

use super::Timed;
use crate::layers::Context;
use crate::layers::browser::{Camera, Film};
use crate::process::in_parallel;
use crate::record::{ChangeKind, Clue, Finding, Layer, Location, Script};

/// Of findings, and of changes.
const MOST_FILMS: usize = 4;

pub(super) async fn add(camera: Camera<'_>, results: &mut [(Layer, Timed)]) {
    let outcomes = || results.iter().map(|(_, timed)| &timed.outcome);
    let blocking = outcomes().flat_map(|outcome| &outcome.findings).filter(|finding| finding.blocks());
    let changes = outcomes().flat_map(|outcome| &outcome.changes);
    let changes = changes.filter(|change| change.kind == ChangeKind::Behaviour && change.finding.is_none());
    let mut seen = BTreeSet::new();
    // A journey is run once, as it may write or sign out.
    let mut is_wanted = |(id, script): &(&String, &Script)| {
        !camera.head.policy().journeys.contains(script) && seen.insert((*id).clone())
    };
    let scripts = blocking.filter_map(|finding| Some((&finding.id, finding.evidence.script.as_ref()?)));
    let mut scripts = Vec::from_iter(scripts.filter(&mut is_wanted).take(MOST_FILMS));
    scripts
        .extend(changes.map(|change| (&change.id, &change.script)).filter(&mut is_wanted).take(MOST_FILMS));
    let film = async |(id, script): (&String, &Script)| {
        Some((
            id.clone(),
            script.clone(),
            camera.context.deadline.race(Box::pin(camera.film(id, script))).await?,
        ))
    };
    for (id, script, film) in in_parallel(scripts.into_iter().map(film)).await.into_iter().flatten() {
        for outcome in results.iter_mut().map(|(_, timed)| &mut timed.outcome) {
            let is_filmed = |it: &&mut Finding| it.id == id && it.evidence.script.as_ref() == Some(&script);
            for finding in outcome.findings.iter_mut().filter(is_filmed) {
                finding.evidence.changed_line = changed_line(camera.context, finding, &film);
                finding.evidence.film.clone_from(&film.frames);
            }
            outcome
                .changes
                .iter_mut()
                .filter(|it| it.id == id)
                .for_each(|it| it.film.clone_from(&film.frames));
        }
    }
}

/// Nothing, if the finding stands at a changed line already or too many could be meant.
fn changed_line(context: &Context, finding: &Finding, film: &Film) -> Option<Clue> {
    let files = context.change.as_ref().filter(|_| film.shows_regression)?.files.iter();
    let lines = files.filter(|file| !file.path.ends_with(".md")).flat_map(|file| {
        file.added_lines.union(&file.after_removals).map(|line| Location::line(&file.path, *line))
    });
    let changed = BTreeSet::from_iter(lines);
    if changed.contains(&finding.location()) {
        return None;
    }
    let mut traced =
        finding.evidence.trace.iter().map(|clue| Location { file: clue.file.clone(), line: clue.line });
    let traced = traced.find(|at| changed.contains(at));
    let (at, says) = match (&traced, start_of_only_edit(&film.ran_last)) {
        (Some(at), _) => (at, "The steps hold on the base, and the failure leads back to this edit."),
        (_, Some(at)) => (at, "The steps hold on the base, and their last input runs this edit."),
        _ => (start_of_only_edit(&changed)?, "The steps hold on the base, and this is the only edit."),
    };
    let source = context.tree.read(&at.file).ok()?;
    let code = crate::text::clip(source.line(at.line?)?.trim(), 200);
    Some(Clue { file: at.file.clone(), line: at.line, says: says.to_owned(), code })
}

/// Lines that lie close together are one edit.
fn start_of_only_edit(lines: &BTreeSet<Location>) -> Option<&Location> {
    const NEAR: u32 = 3;
    let is_near = |(one, next): (&Location, &Location)| {
        one.file == next.file && next.line <= one.line.map(|it| it + NEAR)
    };
    lines.first().filter(|_| lines.iter().zip(lines.iter().skip(1)).all(is_near))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_far_apart_or_in_two_files_blame_none() {
        let start = |lines: &[(&str, u32)]| {
            start_of_only_edit(&lines.iter().map(|(file, line)| Location::line(*file, *line)).collect())
                .cloned()
        };
        assert_eq!(start(&[("a.js", 7), ("a.js", 5)]), Some(Location::line("a.js", 5)));
        assert_eq!((start(&[("a.js", 5), ("a.js", 40)]), start(&[("a.js", 5), ("b.js", 6)])), (None, None));
    }
}
