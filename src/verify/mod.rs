//! Layers in, evidenced findings out: for the head, the base, each patch and a replay.

mod accounts;
mod beside;
mod evidence_rule;
mod films;
mod reading;
mod scripts;
mod site_gaps;
mod site_layers;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::config::{Settings, UsageError, path_patterns};
use crate::explore::RevealedState;
use crate::layers::{Context, Outcome, conformance, review, security};
use crate::model::Model;
use crate::process::Deadline;
use crate::record::{
    Event, Finding, Layer, LayerRecord, LayerStatus, Progress, Promise, Record, Script, ScriptRun,
};
use crate::repo::{Change, Tree};
use crate::site::{Site, SiteError};

pub use accounts::sign_in;
pub use beside::Beside;
pub use evidence_rule::{group_by_cause, link_related};

/// How long past its deadline a layer may take to hand over what it has.
const GRACE: Duration = Duration::from_secs(3);

/// What to verify, and with what. `settings.layers` selects the layers.
#[derive(Clone, Default)]
pub struct Scope {
    pub settings: Arc<Settings>,
    pub change: Option<Arc<Change>>,
    pub model: Option<Arc<Model>>,
    /// The output folder, for screenshots.
    pub out: Option<PathBuf>,
    pub progress: Progress,
    /// Promises from an earlier run, whose scripts are used again.
    pub compiled: Vec<Promise>,
    /// Scripts to run besides the layers, each under a key such as its finding's id.
    pub replays: BTreeMap<String, Script>,
    pub base: Option<Arc<Beside>>,
    /// States to check for accessibility besides those that a walk reveals.
    pub states: Vec<RevealedState>,
    /// Whether the browser layer stops once it has compared the site with `base`.
    pub only_compares: bool,
}

pub struct Verified {
    /// Complete but for `commit`, `model` and `repair`.
    pub record: Record,
    /// How each of the scope's replays ended.
    pub replays: BTreeMap<String, ScriptRun>,
    /// The pages that the browser layer left out, since no file in focus is part of them.
    pub out_of_focus: Vec<url::Url>,
}

/// One layer's work, and the time that it took.
#[derive(Default)]
struct Timed {
    outcome: Outcome,
    time: Duration,
}

impl From<Outcome> for Timed {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, time: Duration::ZERO }
    }
}

/// Runs the selected layers. `site` is awaited, while the source layers run, only if it is needed.
pub async fn verify(
    tree: &Arc<Tree>,
    site: impl Future<Output = Result<Arc<Site>, SiteError>>,
    scope: &Scope,
) -> Result<Verified, UsageError> {
    let context = scope.context(tree);
    let (review, security, on_site) = tokio::join!(
        scope.run(Layer::Review, context.deadline, review::run(&context)),
        scope.run(Layer::Security, context.deadline, security::run(&context)),
        site_layers::check(tree, site, scope),
    );
    let mut results: BTreeMap<Layer, Timed> = [(Layer::Review, review), (Layer::Security, security)]
        .into_iter()
        .filter_map(|(l, r)| Some((l, r?)))
        .collect();
    let site_layers::OnSite { notes, results: on_site, mut venue } = on_site?;
    for (layer, timed) in on_site {
        let result = results.entry(layer).or_default();
        if !timed.outcome.covered.is_empty() {
            result.outcome.skipped = None;
        }
        result.outcome.absorb(timed.outcome);
        result.time += timed.time;
    }
    Box::pin(reading::add(scope, &scope.context(tree), venue.as_mut(), &mut results)).await;
    let replays = scripts::replay(&scope.replays, venue.as_mut()).await;

    let out_of_focus = venue.as_ref().map(|venue| venue.out_of_focus.clone()).unwrap_or_default();
    let mut record = Record { notes, ..Record::default() };
    if let Some(venue) = venue {
        record.target = Some(venue.site.target.clone());
        record.held_writes = venue.close().await;
    }
    for layer in Layer::ALL {
        let timed = results.remove(&layer).unwrap_or_else(|| Outcome::skipped("Not selected.").into());
        add_layer(&mut record, layer, timed, tree);
    }
    conformance::corroborate(&mut record);
    evidence_rule::link_related(&mut record.findings);
    record.settle();
    record.layers.iter().for_each(|layer| scope.progress.send(Event::Finished(layer.clone())));
    Ok(Verified { record, replays, out_of_focus })
}

fn add_layer(record: &mut Record, layer: Layer, Timed { mut outcome, time }: Timed, tree: &Tree) {
    let findings = evidence_rule::admit(std::mem::take(&mut outcome.findings), tree, &mut outcome.dropped);
    record.dropped.extend(outcome.count_dropped(layer));
    let summary = layer_record(layer, &outcome, &findings, time);
    outcome.notes.extend(summary.notes());
    record.layers.push(summary);
    record.findings.extend(findings);
    record.promises.extend(outcome.promises);
    record.changes.extend(outcome.changes);
    record.reach = record.reach.take().or(outcome.reach);
    record.add_notes(outcome.notes);
}

fn layer_record(name: Layer, outcome: &Outcome, findings: &[Finding], time: Duration) -> LayerRecord {
    let seconds = (time.as_secs_f64() * 100.0).round() / 100.0;
    let (covered, gaps) = (outcome.covered.clone(), outcome.all_gaps());
    let mut record = LayerRecord {
        name,
        status: LayerStatus::Passed,
        reason: None,
        seconds,
        covered,
        not_covered: Vec::new(),
        gaps,
    };
    record.weigh_gaps();
    if record.reason.is_none() && outcome.skipped.is_some() && findings.is_empty() {
        (record.status, record.reason) = (LayerStatus::Skipped, outcome.skipped.clone());
    }
    record.settle(findings);
    record
}

impl Scope {
    fn selects(&self, layer: Layer) -> bool {
        self.settings.layers.contains(&layer)
    }

    /// The budget starts now.
    fn context(&self, tree: &Arc<Tree>) -> Context {
        Context {
            settings: self.settings.clone(),
            tree: tree.clone(),
            change: self.change.clone(),
            model: self.model.clone(),
            deadline: Deadline::after(Duration::from_secs(self.settings.budget)),
            out: self.out.clone(),
        }
    }

    fn touches_only_ignored_paths(&self) -> bool {
        let (Some(change), Ok(ignored)) = (&self.change, path_patterns(&self.settings.ignore_paths)) else {
            return false;
        };
        let mut paths = change.files.iter().flat_map(|file| file.old_path.iter().chain([&file.path]));
        !change.files.is_empty() && paths.all(|path| ignored.is_match(path))
    }

    /// Does a layer's work if the layer is selected. A panic or an overrun costs that layer, not the run.
    async fn run(
        &self,
        layer: Layer,
        deadline: Deadline,
        work: impl Future<Output = Outcome>,
    ) -> Option<Timed> {
        use futures_util::FutureExt;

        if !self.selects(layer) {
            return None;
        }
        self.progress.send(Event::Started(layer));
        let started = Instant::now();
        let overrun = async {
            deadline.reached().await;
            tokio::time::sleep(GRACE).await;
        };
        let outcome = tokio::select! {
            outcome = std::panic::AssertUnwindSafe(Box::pin(work)).catch_unwind() => outcome.unwrap_or_else(|_| {
                Outcome::incomplete("This layer crashed, which is a fault in thirdbutton. Please report it.")
            }),
            () = overrun => Outcome::incomplete(deadline.reason()),
        };
        let time = started.elapsed();
        self.progress.send(Event::Finished(layer_record(layer, &outcome, &outcome.findings, time)));
        Some(Timed { outcome, time })
    }
}
