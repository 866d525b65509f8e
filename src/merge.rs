//! Joins the records of a run's shards into the record of one run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::config::{Shard, UsageError};
use crate::record::{Finding, Layer, LayerRecord, LayerStatus, Occurrence, PromiseStatus, Record, State};
use crate::report::{self, wording};
use crate::text;
use crate::verify::{group_by_cause, link_related};

pub struct Shards(Vec<ShardRecord>);

struct ShardRecord {
    record: Record,
    shard: Option<Shard>,
    folder: PathBuf,
}

impl Shards {
    /// Each path is a record, or a folder with records in or below it.
    pub fn read(paths: &[PathBuf]) -> Result<Self, UsageError> {
        let mut parts = Vec::new();
        for file in paths.iter().flat_map(|path| records_in(path)) {
            let record = report::read(&file)?;
            let refuse = |problem| UsageError(format!("{}: {problem}.", file.display()));
            let shard = record.shard.as_deref().map(str::parse).transpose().map_err(refuse)?;
            let folder = std::path::absolute(&file).ok().and_then(|file| Some(file.parent()?.to_owned()));
            parts.push(ShardRecord { record, shard, folder: folder.unwrap_or_default() });
        }
        parts.sort_by_key(|part| part.shard.map(|shard| shard.index));
        let run = |part: &ShardRecord| (part.record.commit.clone(), part.shard.map(|shard| shard.count));
        if parts.windows(2).any(|pair| run(&pair[0]) != run(&pair[1])) {
            let remedy = "Give the records of one commit, all split into the same number of shards";
            return Err(UsageError(format!("These records are not shards of one run. {remedy}.")));
        }
        Ok(Self(parts))
    }

    /// Copies the shards' screenshots into `out`. A shard that is missing leaves every layer that ran incomplete.
    pub fn merge(self, out: &Path) -> Record {
        self.0.iter().for_each(|part| part.copy_screenshots(out));
        if let [ShardRecord { record, shard: None, .. }] = self.0.as_slice() {
            return record.clone();
        }
        let missing = self.missing();
        let records: Vec<_> = self.0.into_iter().map(|part| part.record).collect();
        let mut merged = Record { shard: None, ..records.first().cloned().unwrap_or_default() };
        merged.layers = Layer::ALL.map(|layer| merge_layer(layer, &records, missing.as_deref())).to_vec();
        for record in records.into_iter().skip(1) {
            merged.notes.extend(record.notes);
            merged.findings.extend(record.findings);
            merged.changes.extend(record.changes);
            merged.reach.iter_mut().zip(&record.reach).for_each(|(ours, theirs)| ours.join(theirs));
            merged.promises.extend(record.promises);
            merged.dropped.extend(record.dropped);
            merged.held_writes += record.held_writes;
            merged.report_only &= record.report_only;
            if let (Some(sum), Some(usage)) = (&mut merged.model, record.model) {
                sum.requests += usage.requests;
                sum.input_tokens += usage.input_tokens;
                sum.cached_input_tokens += usage.cached_input_tokens;
                sum.output_tokens += usage.output_tokens;
            }
        }
        keep_first(&mut merged.notes, Clone::clone);
        keep_first(&mut merged.dropped, |dropped| (dropped.layer, dropped.reason.clone()));
        keep_first(&mut merged.changes, |change| change.id.clone());
        merge_promises(&mut merged);
        merged.findings = merge_findings(std::mem::take(&mut merged.findings));
        merged.settle();
        merged
    }

    fn missing(&self) -> Option<String> {
        let count = self.0.first()?.shard?.count;
        let absent =
            |index: &usize| !self.0.iter().any(|part| part.shard.is_some_and(|shard| shard.index == *index));
        let missing: Vec<_> =
            (1..=count).filter(absent).map(|index| Shard { index, count }.to_string()).collect();
        let names = text::list(&missing, 10);
        (!missing.is_empty())
            .then(|| format!("The record of shard {names} is missing. Run it, and merge again."))
    }
}

impl ShardRecord {
    fn copy_screenshots(&self, out: &Path) {
        for from in self.record.pictures().filter_map(|name| report::screenshot(&self.folder, name)) {
            let to = out.join("evidence").join(from.file_name().unwrap_or_default());
            // A report without one picture is still a report.
            if to.symlink_metadata().is_err() && std::fs::create_dir_all(out.join("evidence")).is_ok() {
                let _ = std::fs::copy(from, to);
            }
        }
    }
}

/// A path with no record below it stands for itself, so that reading it names the problem.
fn records_in(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() || path.join(report::RECORD).exists() {
        return vec![if path.is_dir() { path.join(report::RECORD) } else { path.to_owned() }];
    }
    let entries = ignore::WalkBuilder::new(path).standard_filters(false).max_depth(Some(4)).build().flatten();
    let found: Vec<_> =
        entries.filter(|entry| entry.file_name() == report::RECORD).map(|e| e.into_path()).collect();
    if found.is_empty() { vec![path.to_owned()] } else { found }
}

fn merge_layer(name: Layer, records: &[Record], missing: Option<&str>) -> LayerRecord {
    let parts: Vec<_> =
        records.iter().flat_map(|record| &record.layers).filter(|layer| layer.name == name).collect();
    let with = |status| parts.iter().find(|part| part.status == status);
    let ran = parts.iter().any(|part| part.status != LayerStatus::Skipped);
    let (status, reason) = match (with(LayerStatus::Incomplete), missing) {
        (Some(part), _) => (LayerStatus::Incomplete, part.reason.clone()),
        (None, Some(missing)) if ran => (LayerStatus::Incomplete, Some(missing.to_owned())),
        (None, _) if ran => (LayerStatus::Passed, None),
        (None, _) => (LayerStatus::Skipped, parts.first().and_then(|part| part.reason.clone())),
    };
    let gather = |field: fn(&LayerRecord) -> &Vec<String>| {
        let mut all: Vec<_> = parts.iter().flat_map(|part| field(part).iter().cloned()).collect();
        keep_first(&mut all, Clone::clone);
        all
    };
    let seconds = parts.iter().map(|part| part.seconds).fold(0.0, f64::max);
    let (covered, not_covered) = (gather(|part| &part.covered), gather(|part| &part.not_covered));
    let mut gaps: Vec<_> = parts.iter().flat_map(|part| part.gaps.iter().cloned()).collect();
    keep_first(&mut gaps, |gap| (gap.kind as u8, gap.what.clone()));
    LayerRecord { name, status, reason, seconds, covered, not_covered, gaps }
}

/// As in one run, a cause that is old wherever it was certain is old, whatever doubt there was elsewhere.
fn merge_findings(mut findings: Vec<Finding>) -> Vec<Finding> {
    let certain = findings.iter().filter(|finding| finding.state != State::Undecided);
    let certain: BTreeSet<_> = certain.map(|finding| finding.id.clone()).collect();
    findings.retain(|finding| finding.state != State::Undecided || !certain.contains(&finding.id));
    let mut findings = group_by_cause(findings);
    for finding in &mut findings {
        // Each shard served the site on a port of its own.
        keep_first(&mut finding.occurrences, |at| Occurrence {
            url: at.url.as_deref().map(wording::page),
            ..at.clone()
        });
    }
    findings.sort_by_key(|finding| finding.layer);
    link_related(&mut findings);
    findings
}

/// Of a promise that several shards looked at, the gravest result stands.
fn merge_promises(record: &mut Record) {
    let gravity = [PromiseStatus::Broken, PromiseStatus::Kept, PromiseStatus::NotChecked];
    record.promises.sort_by_key(|promise| gravity.iter().position(|status| *status == promise.status));
    keep_first(&mut record.promises, |promise| (promise.source.clone(), promise.line, promise.claim.clone()));
    record.promises.sort_by(|a, b| (&a.source, a.line).cmp(&(&b.source, b.line)));
}

fn keep_first<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let mut seen = BTreeSet::new();
    items.retain(|item| seen.insert(key(item)));
}
