//! Joins a broken promise with what another layer saw of the same fault, wherever each places it.

use crate::record::script::{Expectation, Step};
use crate::record::{Finding, Layer, PromiseStatus, Record, State};

/// What another layer proved also settles a promise that was in doubt, and may know its line.
pub fn corroborate(record: &mut Record) {
    for index in 0..record.findings.len() {
        let ours = &record.findings[index];
        let is_witness = |other: &Finding| {
            other.layer != Layer::Conformance && other.blocks() && is_same_fault(ours, other)
        };
        let witness =
            (ours.layer == Layer::Conformance).then(|| record.findings.iter().position(is_witness)).flatten();
        let Some(Ok([ours, witness])) =
            witness.map(|witness| record.findings.get_disjoint_mut([index, witness]))
        else {
            continue;
        };
        ours.related.push(witness.id.clone());
        witness.related.push(ours.id.clone());
        if ours.line.is_none() {
            (ours.file, ours.line) = (witness.file.clone(), witness.line);
            ours.evidence.snippet.clone_from(&witness.evidence.snippet);
        }
        if ours.state == State::Undecided {
            (ours.state, ours.reason) = (State::Open, None);
            for promise in
                record.promises.iter_mut().filter(|promise| promise.finding.as_ref() == Some(&ours.id))
            {
                (promise.status, promise.reason) = (PromiseStatus::Broken, Some(witness.failure.clone()));
            }
        }
    }
}

fn is_same_fault(ours: &Finding, other: &Finding) -> bool {
    let Some(script) = &ours.evidence.script else { return false };
    let theirs = other.evidence.script.as_ref().map_or(&[][..], |script| &script.steps);
    match script.steps.as_slice() {
        [Step::Go(path), Step::Expect(Expectation::PageLoads)] if other.layer == Layer::Links => {
            other.failure.contains(path.as_str())
                && other.occurrences.iter().any(|at| at.file == ours.file && at.line == ours.line)
        }
        [.., last @ Step::Expect(Expectation::Sound | Expectation::ScoreChanges)] => {
            ours.url == other.url && theirs.last() == Some(last)
        }
        steps => steps == theirs,
    }
}
