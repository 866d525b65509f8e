//! Judges the change: head and base are walked in step, and what differs is a broken property or is listed.

mod alone;
mod blame;
mod breaches;
mod describe;
mod expecting;
mod follow_up;
mod intent;
mod listing;
mod looks;
mod properties;
mod property;
mod shrink;
mod silenced;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Instant;

use url::Url;

use super::BrowserRun;
use crate::compare::{Turn, View};
use crate::driver::observation::{Control, Trace};
use crate::explore::in_step::{self, ChangedCode, PairedTrace, Sites};
use crate::layers::Rule;
use crate::process::lock;
use crate::record::script::Step;
use crate::text::count;

/// Of the walk's time, on top of it.
const SHARE_OF_FOLLOW_UP: f64 = 0.25;

struct Comparison<'a> {
    run: &'a BrowserRun<'a>,
    sites: &'a Sites<'a>,
    walked: Vec<&'a Turn>,
}

impl<'a> Comparison<'a> {
    fn new(run: &'a BrowserRun<'a>, sites: &'a Sites<'a>, traces: &'a [PairedTrace]) -> Self {
        Self { run, sites, walked: traces.iter().flat_map(|trace| &trace.turns).collect() }
    }
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    properties::PROPERTIES.iter().map(|property| &property.rule).chain([&intent::RULE])
}

#[derive(Default)]
pub(super) struct Compared {
    /// The head's side of each trace.
    pub traces: Vec<Trace>,
    /// The identities of the controls that were used, and never ran a changed line, differed or led anywhere new.
    pub unaffected: HashSet<String>,
    /// By a control's identity: steps that end in a press of it which only the base answers.
    pub silenced: HashMap<String, Vec<Step>>,
}

/// No input is begun after `until`.
pub(super) async fn compare(
    run: &BrowserRun<'_>,
    sites: &Sites<'_>,
    pages: &[Url],
    until: Instant,
) -> Compared {
    let pages: Vec<_> = pages.iter().map(|page| run.browser.path_of(page)).collect();
    let follow_up_ends = until + until.saturating_duration_since(Instant::now()).mul_f64(SHARE_OF_FOLLOW_UP);
    let mut traces = in_step::walk(sites, &pages, until).await;
    let (first_look, walked) = (Comparison::new(run, sites, &traces), traces.len());
    let mut explained = first_look.report_breaches(&traces).await;
    if explained.is_empty() {
        let further = Box::pin(first_look.follow_up(&traces, follow_up_ends)).await;
        traces.extend(further);
    }
    let comparison = Comparison::new(run, sites, &traces);
    explained.extend(comparison.report_breaches(&traces[walked..]).await);
    let inputs = comparison.walked.len();
    match traces.iter().all(|trace| trace.turns.is_empty()) {
        true => run.not_compared("none of its pages could be opened"),
        false => lock(&run.covered).push(format!("Gave head and base the same {}.", count(inputs, "input"))),
    }
    comparison.report_lapses(&traces).await;
    tokio::join!(comparison.list_behaviour(&traces, explained), comparison.list_looks(&traces));
    intent::judge(run).await;
    let unaffected =
        if run.context.settings.given.only_changed { unaffected(&comparison.walked) } else { HashSet::new() };
    let silenced = comparison.ways_to_silenced(&traces).await;
    Compared { unaffected, silenced, traces: traces.into_iter().map(|trace| trace.head).collect() }
}

fn unaffected(turns: &[&Turn]) -> HashSet<String> {
    let identities =
        |view: &View| HashSet::<_>::from_iter(view.snapshot.controls.iter().map(Control::identity));
    let (mut quiet, mut telling) = (HashSet::new(), HashSet::new());
    for turn in turns {
        let Some(control) = turn.head.control() else {
            continue;
        };
        let is_quiet = turn.ran.is_empty()
            && turn.fresh().next().is_none()
            && !turn.base.missed
            && identities(&turn.head.view).is_subset(&identities(&turn.head.before));
        if is_quiet { &mut quiet } else { &mut telling }.insert(control.identity());
    }
    &quiet - &telling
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
    let comparison = Comparison::new(run, sites, &traces);
    lock(&run.covered).push(format!("Gave {} in longer sequences.", count(comparison.walked.len(), "input")));
    comparison.report_lapses(&traces).await;
}
