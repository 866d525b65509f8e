//! Judges the change: head and base are walked in step, and what differs is a broken property or is listed.

mod alone;
mod blame;
mod breaches;
mod describe;
mod expecting;
mod intent;
mod listing;
mod looks;
mod properties;
mod property;
mod shrink;

use std::collections::BTreeSet;
use std::time::Instant;

use url::Url;

use super::BrowserRun;
use crate::compare::Turn;
use crate::driver::observation::Trace;
use crate::explore::in_step::{self, ChangedCode, Sites};
use crate::layers::Rule;
use crate::process::lock;
use crate::text::count;

struct Comparison<'a> {
    run: &'a BrowserRun<'a>,
    sites: &'a Sites<'a>,
    walked: Vec<&'a Turn>,
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    properties::PROPERTIES.iter().map(|property| &property.rule).chain([&intent::RULE])
}

/// Returns the head's side of each trace. No input is begun after `until`.
pub(super) async fn compare(
    run: &BrowserRun<'_>,
    sites: &Sites<'_>,
    pages: &[Url],
    until: Instant,
) -> Vec<Trace> {
    let pages: Vec<_> = pages.iter().map(|page| run.browser.path_of(page)).collect();
    let traces = in_step::walk(sites, &pages, until).await;
    let comparison =
        Comparison { run, sites, walked: traces.iter().flat_map(|trace| &trace.turns).collect() };
    let inputs = comparison.walked.len();
    match traces.iter().all(|trace| trace.turns.is_empty()) {
        true => run.not_compared("none of its pages could be opened"),
        false => lock(&run.covered).push(format!("Gave head and base the same {}.", count(inputs, "input"))),
    }
    let explained = comparison.report_breaches(&traces).await;
    comparison.report_lapses(&traces).await;
    tokio::join!(comparison.list_behaviour(&traces, explained), comparison.list_looks(&traces));
    intent::judge(run).await;
    traces.into_iter().map(|trace| trace.head).collect()
}

/// With no base, the pages that keep anything are walked for the properties that need none.
pub(super) async fn walk_alone(run: &BrowserRun<'_>, explored: &[Trace], until: Instant) {
    let inputs = explored.iter().flat_map(|trace| &trace.transitions).filter(|one| !one.is_load());
    let keeping = inputs.filter(|one| one.writes()).filter_map(|one| Some(run.browser.path_of(&one.page()?)));
    let pages = Vec::from_iter(BTreeSet::from_iter(keeping));
    if pages.is_empty() {
        return;
    }
    let sites = &Sites::alone(run.browser, ChangedCode::new(None, &run.context.tree, run.live.tracer));
    let traces = in_step::walk(sites, &pages, until).await;
    let walked: Vec<_> = traces.iter().flat_map(|trace| &trace.turns).collect();
    lock(&run.covered).push(format!("Gave {} in longer sequences.", count(walked.len(), "input")));
    Comparison { run, sites, walked }.report_lapses(&traces).await;
}
