//! Puts verified patches on the branch, one commit each.

use super::earlier::{CAUSE, TRAILER};
use super::examine::HarmlessPatch;
use super::harm::Difference;
use super::patch::Patch;
use super::proposal::{AttemptLabel, Candidate, Proposal};
use super::target::TargetStatus;
use super::{Repairer, VerifiedState};
use crate::layers::syntax::pattern;
use crate::record::{Attempt, AttemptOutcome};
use crate::{redact, text};

/// A target's index, and the proof that it is mended.
type Mended = (usize, String);

impl Repairer<'_> {
    pub(super) async fn accept(&mut self, label: AttemptLabel, batch: Vec<Candidate>, result: HarmlessPatch) {
        let credits = self.credit(&batch, &result);
        let also = what_else_held(&result.snapshot);
        let (mut all, mut steps) = (Patch::default(), Vec::new());
        for (candidate, mended) in batch.iter().zip(&credits) {
            all = all.join(&candidate.patch).unwrap_or(all);
            steps.push((all.in_files_of(&candidate.patch), self.message(&candidate.proposal, mended, &also)));
        }
        let commits = match self.branch.commit(&steps).await {
            Ok(commits) => commits,
            Err(error) => {
                let reason = format!("The fix could not be committed: {error:#}.");
                return batch.iter().for_each(|it| self.fail(label, it, AttemptOutcome::Error, &reason));
            }
        };
        self.accepted.push((label, batch.iter().map(|it| it.proposal.clone()).collect()));
        for ((Candidate { proposal, patch }, mended), commit) in batch.into_iter().zip(credits).zip(commits) {
            let proof = mended.first().map_or("", |(_, proof)| proof);
            self.attempts.push(Attempt {
                kind: label.kind,
                number: label.number,
                targets: mended.iter().map(|(index, _)| self.targets[*index].id().to_owned()).collect(),
                outcome: AttemptOutcome::Fixed,
                reason: format!("{}. {proof} {also}", subject(&proposal.summary)),
                diff: patch.diff(),
                commit: Some(commit),
            });
            mended
                .into_iter()
                .for_each(|(index, proof)| self.targets[index].status = TargetStatus::Fixed(proof));
        }
        let difference = Difference::new(&self.best.record, &result.snapshot.record, &all);
        for target in &mut self.targets {
            target.shown = target.shown.as_ref().and_then(|shown| difference.successor(shown)).cloned();
        }
        self.uncovered.extend(result.uncovered);
        self.best = result.snapshot;
    }

    /// What each patch mended: its aims, and whatever else went with them.
    fn credit(&self, batch: &[Candidate], result: &HarmlessPatch) -> Vec<Vec<Mended>> {
        let mut credits: Vec<Vec<Mended>> = vec![Vec::new(); batch.len()];
        for (&index, check) in &result.checks {
            let Some(proof) = check.proof() else { continue };
            let aimed = batch.iter().position(|it| it.proposal.aims.contains(&index));
            let near = || batch.iter().position(|it| it.patch.touches(&self.targets[index].finding().file));
            credits[aimed.or_else(near).unwrap_or(batch.len() - 1)].push((index, proof.to_owned()));
        }
        for (credit, candidate) in credits.iter_mut().zip(batch) {
            credit.sort_by_key(|(index, _)| !candidate.proposal.aims.contains(index));
        }
        credits
    }

    fn message(&self, proposal: &Proposal, mended: &[Mended], also: &str) -> String {
        let mut parts = vec![subject(&proposal.summary)];
        let mut trailers = Vec::new();
        for (index, proof) in mended {
            let finding = &self.targets[*index].original;
            parts.push(format!("Failure: {} ({})\n{proof}", finding.failure, finding.location()));
            trailers.push(format!("{TRAILER}{}", finding.id));
        }
        let cause = text::clip(&text::one_line(&proposal.cause), 600);
        parts.extend((!cause.is_empty()).then(|| format!("{CAUSE}{cause}")));
        parts.extend([also.to_owned(), trailers.join("\n")]);
        inert(&redact::text(&parts.join("\n\n")))
    }
}

fn subject(summary: &str) -> String {
    text::clip(text::one_line(summary).trim_end_matches('.'), 72)
}

fn what_else_held(snapshot: &VerifiedState) -> String {
    let built = if snapshot.has_site { "The site builds, and the" } else { "No site was built. The" };
    let tests = if matches!(snapshot.tests, Some(Ok(()))) { " The project's tests pass." } else { "" };
    format!("{built} layers show nothing new.{tests}")
}

/// The message quotes pages and a model, and GitHub obeys some words in it: they would close an issue,
/// notify a person or skip CI.
fn inert(message: &str) -> String {
    let commands = pattern!(r"(?i)(\B[#@]|\[)(\w+\b(?: (?:ci|skip|actions)\])?)");
    let defuse = |found: &regex::Captures| {
        let is_command = match &found[1] {
            "#" => found[2].bytes().all(|byte| byte.is_ascii_digit()),
            "@" => true,
            _ => found[2].ends_with(']'),
        };
        format!("{}{}{}", &found[1], if is_command { " " } else { "" }, &found[2])
    };
    commands.replace_all(message, defuse).replace('\0', "")
}
