//! The walk itself: rounds of a few traces at once, each starting from what the earlier rounds have learned.

use std::time::Instant;

use super::footholds::Footholds;
use super::lockstep::Sites;
use super::visitors::{self, Visit};
use super::walker::{Knowledge, PairedTrace, Walker, inputs_in};
use crate::process::in_parallel;

/// How many traces make a round.
const WALKERS: usize = 3;
const SHORTEST_TRACE: usize = 8;
const LONGEST_TRACE: usize = 31;
/// How many pages are used in the first round, and not only opened.
const MOST_PAGES_USED: usize = 8;
/// Past the budget, for changed lines that have not run.
const MOST_EXTRA_ROUNDS: usize = 2;

/// Of the time.
const SHARE_OF_OTHER_VISITORS: f64 = 0.2;

/// `paths` are the pages, the most important first. No input is begun after `until`.
pub async fn walk(sites: &Sites<'_>, paths: &[String], until: Instant) -> Vec<PairedTrace> {
    let (mut known, mut traces) = (Knowledge::default(), Vec::<PairedTrace>::new());
    let (mut left, mut extra_rounds) = (sites.inputs, MOST_EXTRA_ROUNDS);
    let first_length =
        (left / 2 / paths.len().clamp(1, MOST_PAGES_USED)).clamp(SHORTEST_TRACE, LONGEST_TRACE);
    let starts = paths.iter().cycle().take(paths.len().max(WALKERS)).enumerate();
    let mut round: Vec<_> = starts
        .map(|(index, path)| Visit::to(path, if index < MOST_PAGES_USED { first_length } else { 0 }))
        .collect();
    let mut footholds = Footholds::default();
    let rounds_end = until - until.saturating_duration_since(Instant::now()).mul_f64(SHARE_OF_OTHER_VISITORS);
    while !round.is_empty() && Instant::now() < rounds_end {
        let lengths = Vec::from_iter(round.iter().map(|visit| visit.length));
        let walks = round
            .drain(..)
            .zip(traces.len() as u64..)
            .map(|(visit, seed)| Walker::new(sites, known.clone(), seed, rounds_end).walk(visit));
        let origin = known.clone();
        for ((trace, learned), length) in in_parallel(walks).await.into_iter().zip(lengths) {
            known.absorb(learned, &origin);
            left = left.saturating_sub(if length == 0 { 0 } else { inputs_in(&trace.turns) + 2 });
            traces.push(trace);
        }
        let is_gaining = known.chooser.discoveries() > origin.chooser.discoveries();
        if left < WALKERS * SHORTEST_TRACE && extra_rounds > 0 && sites.code.calls_for_more(is_gaining) {
            (left, extra_rounds) = (WALKERS * LONGEST_TRACE, extra_rounds - 1);
        }
        if left >= WALKERS * SHORTEST_TRACE && !known.chooser.is_sated() {
            let length = (left / WALKERS).min(LONGEST_TRACE);
            round
                .extend((1..WALKERS).filter_map(|_| footholds.best(&traces, &known.chooser, length * 2 / 3)));
            let starts = best_starts(paths, &traces, &known).into_iter().take(WALKERS - round.len());
            round.extend(starts.map(|path| Visit::to(path, length)));
        }
    }
    // A sign-in lives in storage, which must neither be lost nor end up in a script.
    if sites.has_base && !sites.head.browser().is_signed_in() {
        let abroad = sites.code.handles_dates().then(|| visitors::from_abroad(&traces));
        let visits = visitors::returning(&traces).into_iter().chain(abroad.into_iter().flatten());
        let walks = visits
            .zip(traces.len() as u64..)
            .map(|(visit, seed)| Walker::new(sites, known.clone(), seed, until).walk(visit));
        traces.extend(in_parallel(walks).await.into_iter().map(|(trace, _)| trace));
    }
    traces
}

/// The pages with the most left to do, above all those that run or show the change. `traces` begin with one for each.
fn best_starts<'p>(paths: &'p [String], traces: &[PairedTrace], known: &Knowledge) -> Vec<&'p String> {
    let promise = known.chooser.promise();
    let worth = |trace: &PairedTrace| {
        let opening = trace.turns.first()?;
        let is_changed = trace.turns.iter().any(|turn| !turn.ran.is_empty() || !turn.differences.is_empty());
        Some(promise.get(&opening.head.view.screen).unwrap_or(&4.0) * if is_changed { 3.0 } else { 1.0 })
    };
    let mut pages: Vec<_> =
        paths.iter().zip(traces).filter_map(|(path, trace)| Some((path, worth(trace)?))).collect();
    let best = |_| {
        let (path, worth) = pages.iter_mut().rev().max_by(|a, b| a.1.total_cmp(&b.1))?;
        *worth /= 2.0;
        Some(*path)
    };
    (0..WALKERS).filter_map(best).collect()
}
