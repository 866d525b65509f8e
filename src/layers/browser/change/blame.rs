//! The changed lines that a difference most likely comes from.

use super::Comparison;
use super::silenced::silenced;
use crate::compare::Turn;
use crate::layers::browser::explain::clue;
use crate::record::Location;
use crate::record::script::Step;
use crate::site::address;

impl Comparison<'_> {
    /// First those that the script's inputs ran, and of these the ones that ran least where nothing differed.
    pub(super) async fn suspected_lines(&self, turns: &[Turn]) -> Vec<Location> {
        let is_opening = |turn: &Turn| matches!(turn.input.steps[..], [Step::Go(_) | Step::Revisit(_)]);
        let quiet_runs = |line: &Location| {
            self.walked.iter().filter(|turn| turn.ran.contains(line) && turn.fresh().next().is_none()).count()
        };
        let mut lines: Vec<_> = turns.iter().flat_map(|turn| &turn.ran).cloned().collect();
        lines.sort();
        lines.dedup();
        // A control that no longer answers was wired as the page loaded.
        let is_unwired = turns.last().is_some_and(|last| silenced(last).is_some() && last.ran.is_empty());
        lines.sort_by_cached_key(|line| {
            let is_only_loaded = turns.iter().all(|turn| is_opening(turn) || !turn.ran.contains(line));
            (
                is_only_loaded != is_unwired,
                quiet_runs(line),
                !turns.last().is_some_and(|last| last.ran.contains(line)),
                only_opens_a_function(&clue(self.run, line, "").code),
            )
        });
        if lines.is_empty() {
            lines.push(self.changed_place(turns, &["html", "css"]).await);
        }
        lines
    }

    /// The first changed line of a file behind the last request or page, or of one of these kinds, or the page's file.
    pub(super) async fn changed_place(&self, turns: &[Turn], kinds: &[&str]) -> Location {
        let tracer = self.run.live.tracer;
        let page = turns
            .last()
            .and_then(|turn| turn.head.view.snapshot.address.parse().ok())
            .unwrap_or_else(|| self.run.browser.home().clone());
        let requests = turns
            .iter()
            .rev()
            .flat_map(|turn| turn.head.requests())
            .filter(|request| request.own && request.caused);
        let behind: Vec<_> = requests
            .map(|request| &request.url)
            .chain([&page])
            .flat_map(|url| tracer.may_be_behind(url))
            .collect();
        let files =
            self.run.context.change.iter().flat_map(|change| &change.files).filter(|file| !file.deleted);
        let rank = |file: &&crate::repo::ChangedFile| {
            let (kind, place) =
                (address::extension(&file.path), behind.iter().position(|one| *one == file.path));
            let by_kind = kinds.iter().position(|wanted| *wanted == kind);
            (
                if kinds.first() == Some(&"css") && by_kind == Some(0) {
                    0
                } else {
                    place.map_or(usize::MAX, |place| place + 1)
                },
                by_kind.is_none(),
                kind == "md",
            )
        };
        match files.min_by_key(rank) {
            Some(file) => Location {
                file: file.path.clone(),
                line: file.added_lines.union(&file.after_removals).next().copied(),
            },
            None => tracer.page(&page).await,
        }
    }
}

fn only_opens_a_function(code: &str) -> bool {
    code.ends_with("=> {") || (code.ends_with(") {") && code.contains("function"))
}
