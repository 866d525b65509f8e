//! The six layers. Each returns an [`Outcome`]; none calls another, prints or posts.

pub mod accessibility;
pub mod browser;
pub mod conformance;
pub mod links;
pub mod review;
pub mod security;
pub mod syntax;

use std::path::PathBuf;
use std::sync::Arc;

use crate::config::Settings;
use crate::driver::Browser;
use crate::model::Model;
use crate::process::Deadline;
use crate::record::{
    Dropped, Evidence, Finding, Gap, GapKind, Layer, Location, Occurrence, Promise, Reach, Script, Severity,
    SiteChange, State, finding_id,
};
use crate::repo::{Change, Tree};
use crate::site::{Site, Survey, Tracer};

/// A kind of failure. Each lives in its own file and is listed once, beside its check.
#[derive(Debug, Clone, Copy)]
pub struct Rule {
    pub id: &'static str,
    pub layer: Layer,
    pub severity: Severity,
    /// One line.
    pub summary: &'static str,
    /// Markdown: what goes wrong, what stays quiet, and how to mend it.
    pub explanation: &'static str,
}

impl Rule {
    /// One occurrence. Those with the same `cause` become one finding, and the cause decides its id:
    /// it must hold no line number, port, scratch path or generated name.
    pub fn finding(&self, cause: &str, at: Location, failure: impl Into<String>) -> Finding {
        Finding {
            id: finding_id(self.id, cause),
            layer: self.layer,
            rule: self.id.to_owned(),
            severity: self.severity,
            state: State::Open,
            reason: None,
            occurrences: vec![Occurrence { file: at.file.clone(), line: at.line, ..Occurrence::default() }],
            file: at.file,
            line: at.line,
            url: None,
            failure: failure.into(),
            evidence: Evidence::default(),
            related: Vec::new(),
            is_known_new: false,
        }
    }
}

/// Our own rules, layer by layer. axe-core's are in [`accessibility::axe_rules`].
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let listed = [accessibility::RULES, accessibility::MARKUP_RULES, conformance::RULES];
    review::rules()
        .chain(security::rules())
        .chain(links::rules())
        .chain(listed.into_iter().flatten().copied())
        .chain(browser::rules())
}

/// What every layer reads.
#[derive(Clone)]
pub struct Context {
    pub settings: Arc<Settings>,
    pub tree: Arc<Tree>,
    /// Absent when there is no base to compare with.
    pub change: Option<Arc<Change>>,
    pub model: Option<Arc<Model>>,
    /// A layer that reaches it returns at once with what it has, marked incomplete.
    pub deadline: Deadline,
    /// The output folder, below whose `evidence/` screenshots go. Absent when none are wanted.
    pub out: Option<PathBuf>,
}

impl Context {
    /// Keeps a finding's screenshot, and returns its path inside the output folder.
    pub fn save_screenshot(&self, finding_id: &str, jpeg: &[u8]) -> Option<String> {
        let (out, path) = (self.out.as_ref()?, format!("evidence/{finding_id}.jpg"));
        // The change may have put a link at that name.
        if out.join(&path).is_symlink() {
            return None;
        }
        std::fs::create_dir_all(out.join("evidence"))
            .and_then(|()| std::fs::write(out.join(&path), jpeg))
            .ok()?;
        Some(path)
    }
}

/// What the site layers read besides.
#[derive(Clone, Copy)]
pub struct Live<'a> {
    pub site: &'a Site,
    /// The base's, if it runs beside this one.
    pub base: Option<&'a Site>,
    pub survey: &'a Survey,
    pub tracer: &'a Tracer,
    /// Why there is none, if it could not start.
    pub browser: Result<&'a Browser, &'a str>,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub covered: Vec<String>,
    pub gaps: Vec<Gap>,
    /// Short for gaps of the kind [`GapKind::Limit`].
    pub not_covered: Vec<String>,
    /// Short for a gap of the kind [`GapKind::Unfinished`].
    pub incomplete: Option<String>,
    /// Why the layer had nothing to do.
    pub skipped: Option<String>,
    /// Shown beside the verdict.
    pub notes: Vec<String>,
    /// The reason for each suggested finding that the layer refused.
    pub dropped: Vec<String>,
    pub promises: Vec<Promise>,
    pub changes: Vec<SiteChange>,
    pub reach: Option<Reach>,
    /// Scripts for the browser layer that reach what blind play may not.
    pub scripts: Vec<Script>,
}

impl Outcome {
    pub fn incomplete(reason: impl Into<String>) -> Self {
        Self { incomplete: Some(reason.into()), ..Self::default() }
    }

    pub fn skipped(reason: impl Into<String>) -> Self {
        Self { skipped: Some(reason.into()), ..Self::default() }
    }

    /// Adds another part of the same layer's work.
    pub fn absorb(&mut self, part: Self) {
        self.findings.extend(part.findings);
        self.covered.extend(part.covered);
        self.gaps.extend(part.gaps);
        self.not_covered.extend(part.not_covered);
        self.incomplete = self.incomplete.take().or(part.incomplete);
        self.skipped = self.skipped.take().or(part.skipped);
        self.notes.extend(part.notes);
        self.dropped.extend(part.dropped);
        self.promises.extend(part.promises);
        self.changes.extend(part.changes);
        self.reach = self.reach.take().or(part.reach);
        self.scripts.extend(part.scripts);
    }

    /// Every gap, once.
    pub fn all_gaps(&self) -> Vec<Gap> {
        let unfinished = self.incomplete.iter().map(|reason| Gap::new(GapKind::Unfinished, reason));
        let limits = self.not_covered.iter().map(|limit| Gap::new(GapKind::Limit, limit));
        let mut seen = std::collections::BTreeSet::new();
        unfinished
            .chain(self.gaps.iter().cloned())
            .chain(limits)
            .filter(|gap| seen.insert(gap.clone()))
            .collect()
    }

    pub fn count_dropped(&self, layer: Layer) -> Vec<Dropped> {
        let mut reasons = self.dropped.clone();
        reasons.sort();
        let tally = |same: &[String]| Dropped { layer, reason: same[0].clone(), count: same.len() };
        reasons.chunk_by(|a, b| a == b).map(tally).collect()
    }
}
