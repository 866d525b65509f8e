//! The sentences and groupings that all reports share.

use crate::record::{
    Attempt, AttemptKind, AttemptOutcome, Finding, LayerRecord, LayerStatus, Occurrence, Record, Severity,
    State, Verdict,
};
use crate::text::{self, count};

/// What a reader should do about a finding, most urgent first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Error,
    Fixed,
    Undecided,
    Warning,
    Preexisting,
    Dismissed,
}

impl Group {
    pub const ALL: [Self; 6] =
        [Self::Error, Self::Fixed, Self::Undecided, Self::Warning, Self::Preexisting, Self::Dismissed];

    pub fn of(finding: &Finding) -> Self {
        match (finding.state, finding.severity) {
            (State::Open, Severity::Error) => Self::Error,
            (State::Open, Severity::Warning) => Self::Warning,
            (State::Fixed, _) => Self::Fixed,
            (State::Undecided, _) => Self::Undecided,
            (State::Preexisting, _) => Self::Preexisting,
            (State::Dismissed, _) => Self::Dismissed,
        }
    }

    pub fn findings(self, record: &Record) -> Vec<&Finding> {
        record.findings.iter().filter(|finding| Self::of(finding) == self).collect()
    }

    pub fn heading(self) -> &'static str {
        match self {
            Self::Error => "Found",
            Self::Fixed => "Fixed",
            Self::Undecided => "Left for you to judge",
            Self::Warning => "Warnings",
            Self::Preexisting => "Already there before this change",
            Self::Dismissed => "Dismissed",
        }
    }

    fn counted(self, number: usize) -> String {
        match self {
            Self::Error => count(number, "error"),
            Self::Fixed => format!("{number} fixed"),
            Self::Undecided => format!("{number} to judge"),
            Self::Warning => count(number, "warning"),
            Self::Preexisting => format!("{number} already there"),
            Self::Dismissed => format!("{number} dismissed"),
        }
    }
}

/// As in "2 errors, 1 to judge". Empty where there is nothing.
pub fn tally<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> String {
    let mut groups: Vec<_> = findings.into_iter().map(Group::of).collect();
    groups.sort();
    groups.chunk_by(|a, b| a == b).map(|same| same[0].counted(same.len())).collect::<Vec<_>>().join(", ")
}

pub fn layer_tally(record: &Record, layer: &LayerRecord) -> String {
    tally(record.findings.iter().filter(|finding| finding.layer == layer.name))
}

/// The verdict in one line.
pub fn headline(record: &Record) -> String {
    let with = |status| record.layers.iter().filter(move |layer| layer.status == status);
    let errors = record.findings.iter().filter(|finding| finding.blocks()).count();
    let fixed =
        record.findings.iter().filter(|finding| finding.blocks() && finding.state == State::Fixed).count();
    let unfinished: Vec<_> = with(LayerStatus::Incomplete).map(|layer| layer.name.as_str()).collect();
    let has_old = record.findings.iter().any(|finding| finding.state == State::Preexisting);
    let error = if has_old { "new error" } else { "error" };
    match record.verdict {
        Verdict::Fail if fixed == 0 => format!("Failed: {}", count(errors, error)),
        Verdict::Fail => format!("Failed: {}, {fixed} with a fix ready", count(errors, error)),
        Verdict::Incomplete if unfinished.is_empty() => "Incomplete: nothing was checked".to_owned(),
        Verdict::Incomplete => format!("Incomplete: {} could not finish", text::list(&unfinished, 6)),
        Verdict::Pass => {
            format!("Passed: no {error}s in {}", count(with(LayerStatus::Passed).count(), "layer"))
        }
    }
}

/// What a layer covered, or why it did not run to its end.
pub fn layer_summary(layer: &LayerRecord) -> String {
    layer.reason.clone().unwrap_or_else(|| sentences(&layer.covered))
}

fn sentences(parts: &[String]) -> String {
    parts.iter().map(|part| part.trim_end_matches('.')).collect::<Vec<_>>().join("; ")
}

/// Everything that was not checked, each once, with the layers that say so.
pub fn gaps(record: &Record) -> Vec<(String, &str)> {
    let mut gaps: Vec<(String, &str)> = Vec::new();
    for layer in &record.layers {
        let reason = layer.reason.iter().filter(|_| layer.status == LayerStatus::Incomplete);
        for gap in reason.chain(&layer.not_covered) {
            match gaps.iter_mut().find(|(_, other)| other == gap) {
                Some((layers, _)) => layers.push_str(&format!(", {}", layer.name)),
                None => gaps.push((layer.name.to_string(), gap)),
            }
        }
    }
    gaps
}

/// As in "Round 1: fixed".
pub fn attempt_title(attempt: &Attempt) -> String {
    let kind = match attempt.kind {
        AttemptKind::Round => "Round",
        AttemptKind::Escalation => "Escalation",
    };
    let outcome = match attempt.outcome {
        AttemptOutcome::Fixed => "fixed",
        AttemptOutcome::Unchanged => "changed nothing",
        AttemptOutcome::Regressed => "broke something else",
        AttemptOutcome::Rejected => "rejected",
        AttemptOutcome::Error => "could not finish",
    };
    format!("{kind} {}: {outcome}", attempt.number)
}

/// A page's address without the origin, which the record names once.
pub fn page(address: &str) -> String {
    url::Url::parse(address).map_or(address.to_owned(), |url| url[url::Position::BeforePath..].to_owned())
}

pub fn occurrence(occurrence: &Occurrence) -> String {
    let line = occurrence.line.map(|line| format!(":{line}")).unwrap_or_default();
    let on = occurrence.url.as_deref().map(|url| format!(" on {}", page(url))).unwrap_or_default();
    let detail = occurrence.detail.as_deref().map(|detail| format!(": {}", text::clip(detail, 100)));
    format!("{}{line}{on}{}", occurrence.file, detail.unwrap_or_default())
}

/// The finding's script as sentences.
pub fn steps(finding: &Finding) -> Vec<String> {
    finding.evidence.script.iter().flat_map(|script| &script.steps).map(ToString::to_string).collect()
}
