//! A model reads the change; the program checks each claim, and a second conversation tries to refute it.

mod judge;
mod pieces;
mod rehearsal;
mod reviewed_fault;
mod rewrite;
mod surroundings;

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use futures_util::{StreamExt, future, stream};

pub use judge::{is_gone, upheld};
pub use rehearsal::Stage;
pub use reviewed_fault::{RULE, ReviewClaim};
pub use rewrite::rewrite_script;

use crate::config::Role;
use crate::layers::{Context, Outcome};
use crate::model::{Conversation, Model, ModelError};
use crate::record::{Finding, SiteChange};
use crate::text;
use judge::JudgeVerdict;
use pieces::Piece;
use rehearsal::Rehearsal;
use reviewed_fault::ReviewClaims;

const LISTED_PATHS: usize = 200;

struct Review<'a> {
    context: &'a Context,
    model: &'a Model,
    changes: &'a [SiteChange],
    /// Or why no script can be run.
    stage: Result<Stage<'a>, &'a str>,
    /// The lines that already have a finding or a claim.
    taken: Mutex<HashSet<(String, Option<u32>)>>,
    /// A failure that every further request would meet too.
    stopped: Mutex<Option<ModelError>>,
}

/// `proven` holds what analysis found, which the model need not find again.
pub async fn read<'a>(
    context: &'a Context,
    model: &'a Model,
    proven: &[Finding],
    changes: &'a [SiteChange],
    stage: Result<Stage<'a>, &'a str>,
) -> Outcome {
    let cutting = context.clone();
    let Ok((pieces, left_out)) = tokio::task::spawn_blocking(move || pieces::cut(&cutting)).await else {
        return Outcome::incomplete("The change could not be prepared for review. Please report this.");
    };
    let taken =
        proven.iter().filter(|finding| finding.blocks()).map(|finding| (finding.file.clone(), finding.line));
    let review = Review {
        context,
        model,
        changes,
        stage,
        taken: Mutex::new(taken.collect()),
        stopped: Mutex::default(),
    };
    let readings: Vec<_> = pieces.iter().map(|piece| review.read(piece)).collect();
    let readings: Vec<_> =
        stream::iter(readings).buffered(context.settings.model_options.concurrency).collect().await;

    let mut outcome = Outcome { not_covered: left_out, ..Outcome::default() };
    outcome.skipped = pieces.is_empty().then(|| "No file can be shown to the model.".to_owned());
    let (mut read, mut unread) = (Vec::new(), Vec::new());
    for (piece, reading) in pieces.iter().zip(readings) {
        let paths = if reading.is_ok() { &mut read } else { &mut unread };
        paths.extend(piece.parts.iter().map(|part| part.path.as_str()));
        outcome.absorb(reading.unwrap_or_else(|error| Outcome::incomplete(error.to_string())));
    }
    unread.dedup();
    read.dedup();
    read.retain(|path| !unread.contains(path));
    let noun = if context.change.is_some() { "changed file" } else { "file" };
    outcome.covered.push(format!("{} read by the model", text::count(read.len(), noun)));
    if !unread.is_empty() {
        outcome.not_covered.push(format!("Not read by the model: {}", text::list(&unread, LISTED_PATHS)));
    }
    outcome
}

impl Review<'_> {
    async fn read(&self, piece: &Piece) -> Result<Outcome, ModelError> {
        let stopped = || self.stopped.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(error) = stopped().clone() {
            return Err(error);
        }
        let Context { tree, change, deadline, .. } = self.context;
        let mut chat = self.model.conversation(Role::Reviewer, *deadline).reading(tree.clone());
        chat.say(if change.is_some() { "Review this change." } else { "Review these files of the project." });
        chat.data("the project's files", text::list(tree.files(), LISTED_PATHS));
        piece.show(&mut chat);
        if change.is_some() {
            surroundings::show_files(&mut chat, tree, piece, pieces::room(self.context) / 2);
            surroundings::show_behaviour(&mut chat, self.changes);
        }
        let claims: ReviewClaims = chat.ask().await.inspect_err(|error| {
            if error.is_lasting() {
                *stopped() = Some(error.clone());
            }
        })?;
        let mut outcome = Outcome::default();
        let mut survivors = Vec::new();
        for claim in claims.findings {
            match claim.check(tree) {
                Ok(finding) if self.is_first(&finding) => survivors.push(finding),
                Ok(_) => outcome.dropped.push("It repeats another finding.".to_owned()),
                Err(reason) => outcome.dropped.push(reason.to_owned()),
            }
        }
        let trials = survivors.into_iter().map(|finding| self.try_claim(finding, piece));
        future::join_all(trials).await.into_iter().for_each(|trial| outcome.absorb(trial));
        for finding in std::mem::take(&mut outcome.findings) {
            self.try_script(finding, piece, &mut chat, &mut outcome).await;
        }
        Ok(outcome)
    }

    /// A script that cannot be tested leaves its claim as the judge did.
    async fn try_script(
        &self,
        mut finding: Finding,
        piece: &Piece,
        author: &mut Conversation,
        outcome: &mut Outcome,
    ) {
        let Self { context, model, .. } = *self;
        let settled = match (finding.evidence.script.take(), self.stage) {
            (None, _) => Some(finding),
            (Some(_), Err(why)) => {
                outcome.notes.push(format!("The review ran none of the model's scripts. {why}"));
                Some(finding)
            }
            (Some(script), Ok(stage)) => {
                let rehearsal = Rehearsal { context, model, piece, stage };
                let settling = Box::pin(rehearsal.settle(finding.clone(), script, author));
                context.deadline.race(settling).await.unwrap_or_else(|| {
                    outcome.incomplete = Some(context.deadline.reason());
                    Some(finding)
                })
            }
        };
        match settled {
            Some(finding) => outcome.findings.push(finding),
            None => {
                outcome.dropped.push("Its script ran the line and held, and the judge agreed.".to_owned())
            }
        }
    }

    fn is_first(&self, finding: &Finding) -> bool {
        self.taken.lock().unwrap_or_else(PoisonError::into_inner).insert((finding.file.clone(), finding.line))
    }

    async fn try_claim(&self, finding: Finding, piece: &Piece) -> Outcome {
        let mut outcome = Outcome::default();
        let finding = match judge::rule_on(self.context, self.model, &finding, piece).await {
            Ok(ruling) => match ruling.verdict {
                JudgeVerdict::Upheld => {
                    finding.observed(format!("A second reading upheld it: {}", ruling.summary()))
                }
                JudgeVerdict::Unsure => {
                    finding.undecided(format!("A second reading could not tell: {}", ruling.summary()))
                }
                JudgeVerdict::Refuted => {
                    outcome.dropped.push("The judge refuted it.".to_owned());
                    return outcome;
                }
            },
            Err(error) => {
                outcome.incomplete = Some(error.to_string());
                finding.undecided("The model failed before a second reading could judge it.")
            }
        };
        outcome.findings.push(finding);
        outcome
    }
}
