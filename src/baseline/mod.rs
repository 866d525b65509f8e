//! New, or already there: compares the head's findings with the base's.

mod matching;
mod site;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Result, anyhow};

pub use self::site::{Base, BaseCopy};
use crate::config::Settings;
use crate::process::lock;
use crate::record::{Finding, Gap, Layer, LayerStatus, Record, Script, ScriptOutcome, Severity, State};
use crate::repo::Tree;
use crate::site::address::page_key;
use crate::site::{Site, SiteError};
use crate::verify::{Scope, Verified, verify};
use crate::{process, text};

/// How often a script must fail on the head before the base's word counts.
const REPEATS: usize = 2;

/// Marks what the base has too as `preexisting`, and turns doubt that the base settles into errors.
/// Whatever goes wrong with the base leaves findings new, with a note that says so.
pub async fn compare(
    copy: &BaseCopy<'_>,
    deployed: impl Future<Output = Option<String>>,
    tree: &Arc<Tree>,
    head_site: impl AsyncFn() -> Result<Arc<Site>, SiteError>,
    scope: &Scope,
    record: &mut Record,
) {
    let needs = Needs::of(record, copy.base);
    if !copy.base.is_given() || needs.is_nothing() || process::interrupted() {
        return;
    }
    scope.progress.activity("Checking the base, to tell new faults from old ones");
    match Earlier::verify(copy, deployed, scope, record, &needs).await {
        Ok(earlier) => {
            matching::mark_preexisting(
                record,
                &earlier.findings,
                &earlier.tree,
                tree,
                scope.change.as_deref(),
            );
            excuse_gaps(record, &earlier.gaps);
            let unsure = |(layer, _): &(&Layer, &String)| {
                record.findings.iter().any(|finding| finding.layer == **layer && finding.blocks())
            };
            let gaps: Vec<_> = earlier.unfinished.iter().filter(unsure).collect();
            if let Some((_, reason)) = gaps.first() {
                let layers: Vec<_> = gaps.iter().map(|(layer, _)| layer.as_str()).collect();
                record.notes.push(not_compared(&format!("the base's {}", text::list(&layers, 6)), reason));
            }
            settle_doubt(record, earlier.held, tree, head_site, scope).await;
        }
        Err(error) => record.notes.push(not_compared("the base", &error.to_string())),
    }
    record.settle();
}

/// Marks the gaps that the base has too, and weighs their layers again.
fn excuse_gaps(record: &mut Record, old: &[Gap]) {
    let mut notes = Vec::new();
    for layer in record.layers.iter_mut().filter(|layer| layer.gaps.iter().any(Gap::base_may_excuse)) {
        for gap in layer.gaps.iter_mut().filter(|gap| gap.base_may_excuse()) {
            gap.in_base = old.iter().any(|old| (old.kind, &old.what) == (gap.kind, &gap.what));
        }
        layer.weigh_gaps();
        notes.extend(layer.notes());
    }
    record.add_notes(notes);
}

fn not_compared(what: &str, reason: &str) -> String {
    format!(
        "Old faults may count as new, because {what} could not be checked: {reason} \
         Fix the base, or give a running copy of it as `base-url`."
    )
}

/// The part of the base that could change something about the head's findings.
struct Needs {
    source: BTreeSet<Layer>,
    on_site: BTreeSet<Layer>,
    doubts: BTreeMap<String, Script>,
}

impl Needs {
    fn of(record: &Record, base: &Base) -> Self {
        let open =
            record.findings.iter().filter(|finding| finding.state == State::Open && !finding.is_known_new);
        let (on_site, source): (Vec<_>, Vec<_>) =
            open.partition(|finding| finding.layer.needs_site() || finding.url.is_some());
        // Without the base's files, its source and its plan would be the head's own.
        let comparable =
            |layer: &Layer| base.commit.is_some() || (layer.needs_site() && *layer != Layer::Conformance);
        let layers = |findings: Vec<&Finding>| findings.iter().map(|f| f.layer).filter(comparable).collect();
        let undecided = record.findings.iter().filter(|finding| finding.state == State::Undecided);
        let doubts =
            undecided.filter_map(|finding| Some((finding.id.clone(), finding.evidence.script.clone()?)));
        let with_gaps = record.layers.iter().filter(|layer| layer.gaps.iter().any(Gap::base_may_excuse));
        let mut on_site: BTreeSet<_> = layers(on_site);
        on_site.extend(with_gaps.map(|layer| layer.name).filter(comparable));
        Self { source: layers(source), on_site, doubts: doubts.collect() }
    }

    fn is_nothing(&self) -> bool {
        self.source.is_empty() && self.on_site.is_empty() && self.doubts.is_empty()
    }
}

/// What verifying the base showed.
struct Earlier {
    tree: Arc<Tree>,
    findings: Vec<Finding>,
    /// The layers that did not finish, and why.
    unfinished: BTreeMap<Layer, String>,
    gaps: Vec<Gap>,
    /// The head's undecided findings whose scripts hold here.
    held: BTreeMap<String, Script>,
}

impl Earlier {
    async fn verify(
        copy: &BaseCopy<'_>,
        deployed: impl Future<Output = Option<String>>,
        scope: &Scope,
        record: &Record,
        needs: &Needs,
    ) -> Result<Self> {
        let files = copy.files().await.map_err(|reason| anyhow!(reason))?;
        let (tree, mut built) = (files.tree.clone(), files.settings.clone());
        built.given.first_pages = pages_at_fault(record, built.max_pages);
        let scope_of = |layers: &BTreeSet<Layer>| Scope {
            settings: Arc::new(Settings { layers: layers.iter().copied().collect(), ..built.clone() }),
            ..Scope::default()
        };
        let source_scope = scope_of(&needs.source);
        let site_scope = Scope {
            compiled: record.promises.clone(),
            replays: needs.doubts.clone(),
            states: scope.base.iter().flat_map(|base| lock(&base.states).clone()).collect(),
            ..scope_of(&needs.on_site)
        };
        let no_site = async { Err(SiteError::Absent(String::new())) };
        let site = async {
            if needs.on_site.is_empty() && needs.doubts.is_empty() {
                return Err(SiteError::Absent(String::new()));
            }
            copy.site(deployed).await
        };
        let (source, on_site) = tokio::join!(
            Box::pin(verify(&tree, no_site, &source_scope)),
            Box::pin(verify(&tree, site, &site_scope))
        );
        let (Verified { record: source, .. }, Verified { record: on_site, replays, .. }) =
            (source?, on_site?);

        let gaps = on_site.layers.iter().flat_map(|layer| layer.gaps.clone()).collect();
        let layers = source.layers.into_iter().chain(on_site.layers);
        let unfinished = layers.filter(|layer| layer.status == LayerStatus::Incomplete);
        let mut held = needs.doubts.clone();
        held.retain(|id, _| replays.get(id).is_some_and(|run| run.outcome == ScriptOutcome::Held));
        Ok(Self {
            tree,
            findings: source.findings.into_iter().chain(on_site.findings).collect(),
            gaps,
            unfinished: unfinished.map(|layer| (layer.name, layer.reason.unwrap_or_default())).collect(),
            held,
        })
    }
}

/// Where the head's findings show, so that a sample of a large base holds the same pages.
fn pages_at_fault(record: &Record, limit: usize) -> BTreeSet<String> {
    let mut findings: Vec<_> =
        record.findings.iter().filter(|finding| finding.state == State::Open).collect();
    // Most faults of links are found over HTTP, on every page.
    findings.sort_by_key(|finding| (finding.layer == Layer::Links, finding.severity));
    let addresses =
        findings.iter().flat_map(|finding| &finding.occurrences).filter_map(|at| at.url.as_deref());
    let mut pages = BTreeSet::new();
    for url in addresses.filter_map(|address| url::Url::parse(address).ok()) {
        if pages.len() < limit {
            pages.insert(page_key(url.path()).to_owned());
        }
    }
    pages
}

/// A script that holds on the base and fails again and again on the head shows a real fault.
async fn settle_doubt(
    record: &mut Record,
    held: BTreeMap<String, Script>,
    tree: &Arc<Tree>,
    site: impl AsyncFn() -> Result<Arc<Site>, SiteError>,
    scope: &Scope,
) {
    if held.is_empty() {
        return;
    }
    let keys = |id: &str| (0..REPEATS).map(|turn| format!("{id}/{turn}")).collect::<Vec<_>>();
    let replays = held.iter().flat_map(|(id, script)| keys(id).into_iter().map(|key| (key, script.clone())));
    let settings = Arc::new(Settings { layers: Vec::new(), ..Settings::clone(&scope.settings) });
    let again = Scope { settings, replays: replays.collect(), ..Scope::default() };
    let Ok(Verified { replays, .. }) = Box::pin(verify(tree, site(), &again)).await else { return };
    let failed = |key: &String| replays.get(key).is_some_and(|run| run.outcome == ScriptOutcome::Failed);
    for finding in record.findings.iter_mut().filter(|finding| keys(&finding.id).iter().all(failed)) {
        finding.state = State::Open;
        finding.severity = scope.settings.severity.get(&finding.rule).copied().unwrap_or(Severity::Error);
        finding.reason = None;
        let proof =
            format!("The same steps hold on the base, and failed {REPEATS} more times on this change.");
        finding.evidence.observed.push(proof);
    }
}
