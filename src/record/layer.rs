use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Finding, Gap, GapKind, GapWeight};
use crate::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Layer {
    Review,
    Security,
    Links,
    Accessibility,
    Conformance,
    Browser,
}

impl Layer {
    pub const ALL: [Self; 6] =
        [Self::Review, Self::Security, Self::Links, Self::Accessibility, Self::Conformance, Self::Browser];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Review => "review",
            Self::Security => "security",
            Self::Links => "links",
            Self::Accessibility => "accessibility",
            Self::Conformance => "conformance",
            Self::Browser => "browser",
        }
    }

    pub fn needs_site(self) -> bool {
        !matches!(self, Self::Review | Self::Security)
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Layer {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let name = name.trim();
        Self::ALL.into_iter().find(|layer| layer.as_str().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = Self::ALL.map(Self::as_str);
            let nearest = text::nearest(name, names).unwrap_or_default();
            format!(
                "there is no layer `{name}`; did you mean `{nearest}`? The layers are {}",
                names.join(", ")
            )
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LayerStatus {
    Passed,
    Failed,
    Incomplete,
    Skipped,
}

impl LayerStatus {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Incomplete => "incomplete",
            Self::Skipped => "skipped",
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LayerRecord {
    pub name: Layer,
    pub status: LayerStatus,
    /// Why the layer was skipped or could not finish.
    pub reason: Option<String>,
    pub seconds: f64,
    pub covered: Vec<String>,
    /// The gaps, in sentences.
    pub not_covered: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gaps: Vec<Gap>,
}

impl LayerRecord {
    /// Works out the status, its reason and `not_covered` from the gaps, for a layer that ran.
    pub fn weigh_gaps(&mut self) {
        let grave = self.gaps.iter().filter(|gap| gap.weight() == GapWeight::Incomplete);
        self.reason = Gap::sentences(grave).into_iter().next();
        self.not_covered = Gap::sentences(self.gaps.iter().filter(|gap| gap.kind != GapKind::Unfinished));
        self.status = if self.reason.is_some() { LayerStatus::Incomplete } else { LayerStatus::Passed };
    }

    /// What must be named beside the verdict.
    pub fn notes(&self) -> Vec<String> {
        Gap::sentences(self.gaps.iter().filter(|gap| gap.weight() == GapWeight::Named))
    }

    /// A layer that could not finish stays `incomplete`, whatever it found before it stopped.
    pub fn settle(&mut self, findings: &[Finding]) {
        if matches!(self.status, LayerStatus::Passed | LayerStatus::Failed) {
            let blocked = findings.iter().any(|finding| finding.layer == self.name && finding.blocks());
            self.status = if blocked { LayerStatus::Failed } else { LayerStatus::Passed };
        }
    }
}
