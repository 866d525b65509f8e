use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{
    Dropped, Finding, Frame, Gap, GapKind, Layer, LayerRecord, LayerStatus, ModelUsage, Promise, Reach,
    Repair, SiteChange,
};

/// The version of `record.json`. Fields may be added under it, never changed or removed.
pub const SCHEMA: u32 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    pub schema: u32,
    pub verdict: Verdict,
    pub commit: Option<String>,
    /// The address or folder of the site that was checked.
    pub target: Option<String>,
    /// What a reader must know to trust the verdict; reports show these beside it.
    #[serde(default)]
    pub notes: Vec<String>,
    pub layers: Vec<LayerRecord>,
    pub findings: Vec<Finding>,
    #[serde(default)]
    pub changes: Vec<SiteChange>,
    /// Absent with no base commit.
    #[serde(default)]
    pub reach: Option<Reach>,
    #[serde(default)]
    pub promises: Vec<Promise>,
    /// Suggested findings that the evidence rule refused.
    #[serde(default)]
    pub dropped: Vec<Dropped>,
    /// Writes that our input caused and that were not sent.
    #[serde(default)]
    pub held_writes: usize,
    #[serde(default)]
    pub model: Option<ModelUsage>,
    pub repair: Option<Repair>,
    /// The commit or address with which the findings were compared.
    #[serde(default)]
    pub base: Option<String>,
    /// What separated the project's commands and the browser from our rights.
    #[serde(default)]
    pub isolation: Option<String>,
    /// Whether the verdict was kept from failing the run.
    #[serde(default)]
    pub report_only: bool,
    /// This run's share of the pages, as in `2/4`.
    #[serde(default)]
    pub shard: Option<String>,
    #[serde(default)]
    pub links: Option<Links>,
    /// Absent where the action made the record.
    #[serde(default)]
    pub checked: Option<Checked>,
}

/// How `check` was called, so that `replay` can open the same site from any folder.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Checked {
    pub folder: PathBuf,
    pub config: Option<PathBuf>,
    pub site: Option<PathBuf>,
    pub plan: Option<PathBuf>,
    pub offline: bool,
}

/// Where the checked project lives on GitHub, so that reports can point there.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Links {
    pub repository: String,
    /// The project's folder in the repository: empty, or ending in a slash.
    pub folder: String,
    /// The project's name, where the repository may hold several.
    pub project: Option<String>,
    /// The check run's name.
    pub check: String,
    /// The pull request's branch.
    pub branch: Option<String>,
    pub run: Option<String>,
    /// The pull request that offers the fixes.
    pub fixes: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    Fail,
    Incomplete,
}

impl Verdict {
    pub fn of(layers: &[LayerRecord], findings: &[Finding]) -> Self {
        let any = |status| layers.iter().any(|layer| layer.status == status);
        if findings.iter().any(Finding::blocks) {
            Self::Fail
        } else if any(LayerStatus::Incomplete) || !any(LayerStatus::Passed) {
            Self::Incomplete
        } else {
            Self::Pass
        }
    }

    pub fn exit_status(self) -> u8 {
        match self {
            Self::Pass => 0,
            Self::Fail => 1,
            Self::Incomplete => 3,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Incomplete => "incomplete",
        }
    }
}

impl Record {
    /// The record of a run that could not start.
    pub fn not_run(reason: &str) -> Self {
        let layer = |name| LayerRecord {
            name,
            status: LayerStatus::Incomplete,
            reason: Some(reason.to_owned()),
            seconds: 0.0,
            covered: Vec::new(),
            not_covered: Vec::new(),
            gaps: vec![Gap::new(GapKind::Unfinished, reason)],
        };
        Self { layers: Layer::ALL.map(layer).to_vec(), ..Self::default() }
    }

    /// The paths of its screenshots, those of blocking findings first.
    pub fn pictures(&self) -> impl Iterator<Item = &String> {
        let (blocking, others): (Vec<_>, Vec<_>) = self.findings.iter().partition(|finding| finding.blocks());
        let screenshots =
            blocking.into_iter().chain(others).filter_map(|finding| finding.evidence.screenshot.as_ref());
        let films =
            self.findings.iter().map(|it| &it.evidence.film).chain(self.changes.iter().map(|it| &it.film));
        screenshots
            .chain(self.changes.iter().flat_map(|change| &change.pictures))
            .chain(films.flatten().flat_map(Frame::pictures))
    }

    pub fn is_complete(&self) -> bool {
        self.layers.iter().all(|layer| layer.status != LayerStatus::Incomplete)
    }

    pub fn exit_status(&self) -> u8 {
        if self.report_only { 0 } else { self.verdict.exit_status() }
    }

    /// Each is kept once.
    pub fn add_notes(&mut self, notes: Vec<String>) {
        for note in notes {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
    }

    /// Works out each layer's status and the verdict again, after findings changed state.
    pub fn settle(&mut self) {
        for layer in &mut self.layers {
            layer.settle(&self.findings);
        }
        for change in &mut self.changes {
            change
                .finding
                .take_if(|id| !self.findings.iter().any(|finding| finding.id == *id && finding.blocks()));
        }
        self.verdict = Verdict::of(&self.layers, &self.findings);
    }
}

impl Default for Record {
    /// Nothing has been checked yet, so it is incomplete.
    fn default() -> Self {
        Self {
            schema: SCHEMA,
            verdict: Verdict::Incomplete,
            commit: None,
            target: None,
            notes: Vec::new(),
            layers: Vec::new(),
            findings: Vec::new(),
            changes: Vec::new(),
            reach: None,
            promises: Vec::new(),
            dropped: Vec::new(),
            held_writes: 0,
            model: None,
            repair: None,
            base: None,
            isolation: None,
            report_only: false,
            shard: None,
            links: None,
            checked: None,
        }
    }
}
