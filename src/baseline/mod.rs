//! New, or already there: compares the head's findings with the base's.

mod matching;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::config::Settings;
use crate::record::{Finding, Gap, Layer, LayerStatus, Record, Script, ScriptOutcome, Severity, State};
use crate::repo::{Scratch, Tree};
use crate::site::address::page_key;
use crate::site::{Site, SiteError};
use crate::verify::{Scope, Verified, verify};
use crate::{process, text};

/// How often a script must fail on the head before the base's word counts.
const REPEATS: usize = 2;

/// What the head is compared with. With neither a commit nor an address, everything is new.
#[derive(Debug, Clone, Default)]
pub struct Base {
    pub commit: Option<String>,
    /// A running site of the base, in place of a build of it.
    pub url: Option<String>,
    /// Whether `url` was found rather than given, so that a build may stand in if it does not answer.
    pub url_is_optional: bool,
}

/// Marks what the base has too as `preexisting`, and turns doubt that the base settles into errors.
/// Whatever goes wrong with the base leaves findings new, with a note that says so.
pub async fn compare(
    base: &Base,
    tree: &Arc<Tree>,
    head_site: impl AsyncFn() -> Result<Arc<Site>, SiteError>,
    scope: &Scope,
    record: &mut Record,
) {
    let needs = Needs::of(record, base);
    if (base.commit.is_none() && base.url.is_none()) || needs.is_nothing() || process::interrupted() {
        return;
    }
    scope.progress.activity("Checking the base, to tell new faults from old ones");
    match Earlier::verify(base, tree, scope, record, &needs).await {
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
        Err(error) => record.notes.push(not_compared("the base", &format!("{error:#}."))),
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
         Mend the base, or give a running copy of it as `base-url`."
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
        let open = record.findings.iter().filter(|finding| finding.state == State::Open);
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
    _copy: Option<Scratch>,
}

impl Earlier {
    async fn verify(
        base: &Base,
        head: &Arc<Tree>,
        scope: &Scope,
        record: &Record,
        needs: &Needs,
    ) -> Result<Self> {
        let (copy, tree) = match (&base.commit, head.git()) {
            (Some(commit), Some(git)) => {
                let copy = Scratch::checkout(git, commit).await?;
                let tree = Tree::open(&copy.project()).await.context("the project is not in it")?;
                (Some(copy), Arc::new(tree))
            }
            _ => (None, head.clone()),
        };
        let mut built = settings_for_base(&scope.settings, head, &tree);
        built.given.first_pages = pages_at_fault(record, built.max_pages);
        let scope_of = |layers: &BTreeSet<Layer>| Scope {
            settings: Arc::new(Settings { layers: layers.iter().copied().collect(), ..built.clone() }),
            ..Scope::default()
        };
        let source_scope = scope_of(&needs.source);
        let site_scope = Scope {
            compiled: record.promises.clone(),
            replays: needs.doubts.clone(),
            ..scope_of(&needs.on_site)
        };
        let no_site = async { Err(SiteError::Absent(String::new())) };
        let site = async {
            if needs.on_site.is_empty() && needs.doubts.is_empty() {
                return Err(SiteError::Absent(String::new()));
            }
            open_site(base, &tree, &built, scope).await
        };
        let (source, on_site) = tokio::join!(
            Box::pin(verify(&tree, no_site, &source_scope)),
            Box::pin(verify(&tree, site, &site_scope))
        );
        let (Verified { record: source, .. }, Verified { record: on_site, replays }) = (source?, on_site?);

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
            _copy: copy,
        })
    }
}

async fn open_site(
    base: &Base,
    tree: &Tree,
    built: &Settings,
    scope: &Scope,
) -> Result<Arc<Site>, SiteError> {
    let mut site = Err(SiteError::Absent(String::new()));
    if base.url.is_some() {
        let running = Settings { url: base.url.clone(), site: None, ..built.clone() };
        site = Site::open(tree, &running, &scope.progress).await;
    }
    if base.url.is_none() || (site.is_err() && base.url_is_optional) {
        site = Site::open(tree, built, &scope.progress).await;
    }
    // The head has a site, so a base without one is a gap, and never the user's mistake.
    site.map_err(|error| match error {
        SiteError::Absent(reason) => SiteError::Unavailable(reason),
        SiteError::Usage(error) => SiteError::Unavailable(error.0),
        other => other,
    })
}

/// Keeps nothing that leads to the head's own site or plans: the base must never be the head in disguise.
fn settings_for_base(settings: &Settings, head: &Tree, base: &Tree) -> Settings {
    let at_base = |path: &Option<PathBuf>| {
        let inside = head.relative(&head.root().join(path.as_ref()?))?;
        let path = base.root().join(inside);
        base.relative(&path).map(|_| path)
    };
    let mut settings = Settings {
        url: None,
        ignore_paths: Vec::new(),
        site: if settings.may_build() { settings.site.clone() } else { at_base(&settings.site) },
        plan: at_base(&settings.plan).filter(|plan| Path::is_file(plan)),
        ..settings.clone()
    };
    settings.given.plans.clear();
    settings.given.preview_headers.clear();
    settings.given.shard = None;
    settings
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
