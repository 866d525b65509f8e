//! The positive evidence: what the traces show was used, and which pages could not be.

use std::collections::HashSet;

use super::BrowserRun;
use crate::driver::DriverError;
use crate::driver::observation::{Halt, Snapshot, Trace};
use crate::process::lock;
use crate::record::script::{Expectation, Step};
use crate::record::{Gap, GapKind, Script};
use crate::site::SurveyedPage;
use crate::text::count;

impl BrowserRun<'_> {
    /// The first traces are those of `pages` as they load. `checked` counts them with the pages that need no opening.
    pub fn note_openings(&self, pages: &[SurveyedPage], traces: &[Trace], checked: usize) {
        let loads: Vec<_> = pages
            .iter()
            .zip(traces)
            .filter_map(|(page, trace)| Some((page, trace.transitions.first()?, breakdown(trace))))
            .collect();
        let shown = |snapshot: &Snapshot| !snapshot.only_asks_to_sign_in() && !snapshot.is_sparse();
        let got_inside =
            traces.iter().flat_map(|trace| &trace.transitions).any(|transition| shown(&transition.after));
        let is_all_sign_in = loads.iter().all(|(_, load, _)| load.after.only_asks_to_sign_in());
        let mut gaps = Vec::new();
        for (page, load, breakdown) in &loads {
            let path = self.browser.path_of(&page.url);
            let has_twin = loads
                .iter()
                .any(|(other, same, _)| other.url != page.url && same.after.text == load.after.text);
            let asks = load.after.only_asks_to_sign_in();
            let gap = match (breakdown, &load.after.busy) {
                (Some(reason), _) => Gap::new(GapKind::PageDropped, format!("{path} ({reason})")),
                (None, Some(sign)) if load.halt.is_none() && load.after.is_sparse() => {
                    Gap::new(GapKind::StillLoading, format!("{path} (`{sign}` still shows)"))
                }
                _ if asks && is_all_sign_in && !got_inside => Gap::new(GapKind::OnlySignIn, path),
                _ if asks && (has_twin || !got_inside) => Gap::new(GapKind::BehindSignIn, path),
                _ => continue,
            };
            gaps.push(gap.changed(page.changed));
        }
        if gaps.len() == checked {
            // With nothing used, no gap is excused for being old.
            gaps.iter_mut().for_each(|gap| gap.changed = true);
        }
        lock(&self.gaps).extend(gaps);
    }

    /// A rule that asked for a trace and got none has not judged its page.
    pub fn note_experiment(&self, script: &Script, trace: &Trace) {
        let never_began = trace.transitions.is_empty().then(|| "no tab could be opened".to_owned());
        if let (Some(reason), Some(Step::Go(path))) = (breakdown(trace).or(never_began), script.steps.first())
        {
            self.leave_out(GapKind::PageDropped, format!("{path} ({reason})"));
        }
    }

    pub fn note_use(&self, pages: usize, states: usize, traces: &[Trace]) {
        let used = |is_wanted: fn(&Step) -> bool| {
            let transitions =
                traces.iter().flat_map(|trace| &trace.transitions).filter(|one| is_wanted(&one.step));
            let controls = transitions
                .filter_map(|one| Some((one.page()?.path().to_owned(), &one.control.as_ref()?.target)));
            controls.collect::<HashSet<_>>().len()
        };
        let pressed = used(|step| {
            matches!(step, Step::Click(_) | Step::DoubleClick(_) | Step::Select { .. } | Step::Type { .. })
        });
        let further =
            if states > 0 { format!(" and in {}", count(states, "further state")) } else { String::new() };
        let summary = format!(
            "Pressed {} and submitted {} on {}{further}, at desktop and phone width.",
            count(pressed, "control"),
            count(used(|step| matches!(step, Step::Submit(_))), "form"),
            count(pages, "page"),
        );
        lock(&self.covered).insert(0, summary);
        traces.iter().for_each(|trace| self.note_play(trace));
    }

    /// What a game was seen to do.
    pub fn note_play(&self, trace: &Trace) {
        let Some((last, page)) = trace.transitions.last().and_then(|last| Some((last, last.page()?))) else {
            return;
        };
        let (measured, has_played) =
            (&last.measured, trace.transitions.iter().any(|one| matches!(one.step, Step::Play(_))));
        let scored = last.was_asked(&Expectation::ScoreChanges)
            && (last.loaded_document() || measured.score.as_ref().is_some_and(|score| score.moved));
        let shown = match &last.step {
            Step::Play(_) if measured.differs_without_input == Some(true) => "input changes the game",
            Step::Click(_) if scored && has_played => "restart restarts",
            _ if scored => "the score moves",
            _ if measured.sound.as_ref().is_some_and(|sound| sound.heard)
                && (has_played || last.shortcut.is_none()) =>
            {
                "sound is heard"
            }
            Step::Play(_)
                if trace
                    .transitions
                    .iter()
                    .any(|one| matches!(&one.step, Step::Play(play) if play.to_end)) =>
            {
                "with every key, and on past its end"
            }
            _ => return,
        };
        let line = format!("Played {}: {shown}.", self.browser.path_of(&page));
        let mut covered = lock(&self.covered);
        if !covered.contains(&line) {
            covered.push(line);
        }
    }

    /// What the browser could not do, or was not let.
    pub fn note_limits(&self) {
        for page in &self.live.survey.behind_sign_in {
            lock(&self.gaps)
                .push(Gap::new(GapKind::BehindSignIn, self.browser.path_of(&page.url)).changed(page.changed));
        }
        let site = self.live.site;
        let realtime =
            site.supabase.as_ref().is_some_and(|one| one.lacks_realtime()).then(|| "Realtime".to_owned());
        for lacked in self.browser.lacking().into_iter().chain(realtime).chain(site.schema.absent.clone()) {
            self.leave_out(GapKind::StandIn, lacked);
        }
        match site.policy.accounts.enrolled.get() {
            Some(Some(Ok(told))) => lock(&self.covered).push(told.clone()),
            Some(Some(Err(why))) => self.leave_out(GapKind::NoAccount, why.clone()),
            _ => {}
        }
        if let held @ 1.. = self.browser.held_writes() {
            let writes = count(held, "write");
            self.leave_out(
                GapKind::Limit,
                format!("The answers to {writes} that were blocked; `allow-writes` sends them."),
            );
        }
        if let Some(why) = self.browser.webdriver_trouble() {
            self.leave_out(GapKind::Limit, format!("Suspects were tried again without chromedriver. {why}"));
        }
    }
}

/// Why the browser could not go on, where that is no fault for a rule to report.
fn breakdown(trace: &Trace) -> Option<String> {
    let halts =
        trace.transitions.iter().filter_map(|transition| Some((transition, transition.halt.as_ref()?)));
    let mut breakdowns = halts.filter(|(transition, halt)| {
        !halt.is_freeze()
            && (transition.is_load()
                || matches!(halt, Halt::Driver(error) if *error != DriverError::Navigated))
    });
    breakdowns.next().map(|(_, halt)| halt.reason())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::driver::observation::Transition;

    #[test]
    fn a_breakdown_after_the_load_counts_and_a_freeze_is_left_to_its_rule() {
        let narrowed = |error: DriverError| {
            let step = |step| Transition::new(step, Default::default());
            let halted =
                Transition { halt: Some(error.into()), ..step(Step::Resize { width: 390, height: 844 }) };
            breakdown(&Trace {
                transitions: vec![step(Step::Go("/".to_owned())), halted],
                ..Trace::default()
            })
        };
        assert_eq!(narrowed(DriverError::BrowserGone).as_deref(), Some("the browser ended unexpectedly"));
        assert_eq!(narrowed(DriverError::Hung), None);
    }
}
