//! Compares what the layers show before and after a patch.

use std::collections::{HashMap, HashSet};

use super::patch::Patch;
use crate::record::{Finding, Layer, LayerStatus, PromiseStatus, Record, Severity, State, compare};
use crate::text;

pub struct Difference<'a> {
    before: &'a Record,
    after: &'a Record,
    patch: &'a Patch,
    /// Each earlier finding's later self, by its earlier id.
    successors: HashMap<&'a str, &'a Finding>,
    new: Vec<&'a Finding>,
}

impl<'a> Difference<'a> {
    /// An id may change when its line is edited, so a finding of the same rule in the same place is the same.
    pub fn new(before: &'a Record, after: &'a Record, patch: &'a Patch) -> Self {
        let comparison = compare(&before.findings, &after.findings);
        let mut successors: HashMap<_, _> =
            comparison.kept.iter().map(|kept| (kept.id.as_str(), *kept)).collect();
        let mut new = comparison.new;
        for gone in comparison.gone {
            let line = gone.line.map(|line| patch.moved_line(&gone.file, line));
            let same =
                new.iter().position(|it| (&it.rule, &it.file, it.line) == (&gone.rule, &gone.file, line));
            successors.extend(same.map(|index| (gone.id.as_str(), new.remove(index))));
        }
        Self { before, after, patch, successors, new }
    }

    pub fn successor(&self, earlier: &Finding) -> Option<&'a Finding> {
        self.successors.get(earlier.id.as_str()).copied()
    }

    /// Errors that are new or have spread, and new warnings about the patched files.
    pub fn new_failures(&self) -> Vec<&'a Finding> {
        let counts = |finding: &&Finding| {
            finding.blocks() || (finding.state == State::Open && self.patch.touches(&finding.file))
        };
        let worsened = self.before.findings.iter().filter_map(|earlier| {
            let later = self.successor(earlier).filter(|later| later.blocks())?;
            let has_spread = !earlier.blocks() || places(later) > places(earlier);
            (has_spread && !is_doubt(earlier)).then_some(later)
        });
        self.new.iter().copied().filter(counts).chain(worsened).collect()
    }

    pub fn new_doubts(&self) -> impl Iterator<Item = &'a Finding> {
        self.new.iter().copied().filter(|finding| is_doubt(finding))
    }

    /// Their scripts failed before too. The patch only took away the excuse, such as a script that did not load.
    pub fn settled_doubts(&self) -> impl Iterator<Item = &'a Finding> {
        let doubts = self.before.findings.iter().filter(|finding| is_doubt(finding));
        doubts.filter_map(|doubt| self.successor(doubt)).filter(|later| later.blocks())
    }

    /// A layer that finished before and does not now, with its reason.
    pub fn unfinished_layer(&self) -> Option<String> {
        let lost = |layer: &Layer| finished(self.before, *layer) && !finished(self.after, *layer);
        let layer = self.after.layers.iter().find(|layer| lost(&layer.name))?;
        Some(format!(
            "The {} layer no longer finishes. {}",
            layer.name,
            layer.reason.as_deref().unwrap_or_default()
        ))
    }

    /// A promise that was kept or broken, and now cannot be checked at all.
    pub fn lost_promise(&self) -> Option<String> {
        let checked =
            |record: &'a Record| record.promises.iter().filter(|it| it.status != PromiseStatus::NotChecked);
        let still: HashSet<_> = checked(self.after).map(|promise| &promise.claim).collect();
        let lost = checked(self.before).find(|promise| !still.contains(&promise.claim))?;
        Some(format!("The promise \"{}\" can no longer be checked.", text::clip(&lost.quote, 120)))
    }
}

pub fn finished(record: &Record, layer: Layer) -> bool {
    record.layers.iter().filter(|it| it.name == layer).any(|it| match it.status {
        LayerStatus::Passed | LayerStatus::Failed => true,
        // Review reports a failed build even with no source to read, and is skipped once that is mended.
        LayerStatus::Skipped => layer == Layer::Review,
        LayerStatus::Incomplete => false,
    })
}

/// A suspicion whose script failed.
fn is_doubt(finding: &Finding) -> bool {
    finding.state == State::Undecided
        && finding.severity == Severity::Error
        && finding.evidence.script.is_some()
}

/// Counts places in the source, so a page that is added with the shared header spreads nothing.
fn places(finding: &Finding) -> usize {
    finding.occurrences.iter().map(|it| (&it.file, it.line)).collect::<HashSet<_>>().len()
}

pub fn describe(findings: &[&Finding]) -> String {
    let each: Vec<_> = findings
        .iter()
        .map(|it| format!("{} ({})", it.failure.trim_end_matches('.'), it.location()))
        .collect();
    text::list(&each, 3)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::LayerRecord;

    #[test]
    fn a_skipped_review_can_prove_a_mended_build_and_no_other_skipped_layer_proves_anything() {
        let skipped = |name| LayerRecord {
            name,
            status: LayerStatus::Skipped,
            reason: None,
            seconds: 0.0,
            covered: Vec::new(),
            not_covered: Vec::new(),
            gaps: Vec::new(),
        };
        let record = Record { layers: Layer::ALL.map(skipped).into(), ..Record::default() };
        let proving: Vec<_> = Layer::ALL.into_iter().filter(|layer| finished(&record, *layer)).collect();
        assert_eq!(proving, [Layer::Review]);
    }
}
