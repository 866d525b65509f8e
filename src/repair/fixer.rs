//! Asks a model for a patch, in a conversation of its own.

use schemars::JsonSchema;
use serde::Deserialize;

use super::patch::{Draft, NewFile, Patch};
use super::proposal::{AttemptLabel, DiscardedPatch, Proposal};
use super::target::TargetStatus;
use super::{Repairer, briefing};
use crate::config::Role;
use crate::model::{Conversation, Model, ModelError};
use crate::record::{AttemptKind, AttemptOutcome, Edit};
use crate::text;

/// Source takes about this many bytes a token.
const BYTES_PER_TOKEN: usize = 3;
/// A shorter quote would be found anywhere.
const SHORTEST_QUOTE: usize = 6;

#[derive(Deserialize, JsonSchema)]
pub struct FixerAnswer {
    /// Why the failure happens.
    #[serde(default)]
    cause: String,
    /// A commit subject for the patch, in the imperative.
    #[serde(default)]
    summary: String,
    /// For a dead control: a line of the plan or the code, copied exactly, that says what it should do.
    basis: Option<String>,
    #[serde(default)]
    edits: Vec<Replacement>,
    #[serde(default)]
    new_files: Vec<NewFile>,
    /// In place of a patch: what a person has to decide or supply.
    needs_person: Option<String>,
    /// In place of a patch: why correct code would fail the finding's script too.
    wrong_check: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Replacement {
    file: String,
    /// The line on which `old` starts.
    #[serde(default)]
    line: u32,
    old: String,
    new: String,
}

impl FixerAnswer {
    fn draft(&self) -> Draft {
        let plain = |path: &str| path.trim().trim_start_matches("./").to_owned();
        let edit = |it: &Replacement| Edit {
            file: plain(&it.file),
            line: it.line,
            old: it.old.clone(),
            new: it.new.clone(),
        };
        let file = |it: &NewFile| NewFile { path: plain(&it.path), content: it.content.clone() };
        Draft {
            edits: self.edits.iter().map(edit).collect(),
            new_files: self.new_files.iter().map(file).collect(),
            mechanical: false,
        }
    }

    fn objection(&self) -> Option<String> {
        self.wrong_check.clone().filter(|why| !why.trim().is_empty())
    }

    fn is_patch(&self) -> bool {
        !self.edits.is_empty() || !self.new_files.is_empty()
    }
}

impl Repairer<'_> {
    /// An edit that misquotes its file may be corrected once, which is cheaper than another round.
    pub(super) async fn ask(
        &self,
        model: &Model,
        label: AttemptLabel,
        aims: &[usize],
    ) -> Result<FixerAnswer, ModelError> {
        let tree = &self.branch.tree;
        let mut chat = match label.kind {
            AttemptKind::Round => model.conversation(Role::Fixer, self.deadline).reading(tree.clone()),
            AttemptKind::Escalation => {
                model.conversation(Role::Escalation, self.deadline).reading_with_history(tree.clone())
            }
        };
        self.brief(&mut chat, aims);
        let answer: FixerAnswer = chat.ask().await?;
        let draft = answer.draft();
        if !answer.is_patch() || self.protected.refusal(&draft, tree).is_some() {
            return Ok(answer);
        }
        let Err(fault) = Patch::resolve(&draft, tree) else { return Ok(answer) };
        chat.say("That patch does not apply. Give all of it again, corrected.").data("why", fault);
        chat.ask().await
    }

    fn brief(&self, chat: &mut Conversation, aims: &[usize]) {
        let (findings, settings) = (self.findings_of(aims), &self.setup.scope.settings);
        chat.say(if aims.len() == 1 {
            "Mend this finding."
        } else {
            "These findings are one fault. Mend it."
        });
        findings.iter().for_each(|finding| briefing::show_finding(chat, finding));
        let screenshots =
            aims.iter().filter_map(|aim| self.targets[*aim].original.evidence.screenshot.as_ref());
        let mut screenshots =
            screenshots.filter_map(|path| std::fs::read(self.setup.scope.out.as_ref()?.join(path)).ok());
        if let Some(screenshot) = screenshots.next() {
            chat.image(&screenshot);
        }
        let room = settings.model_options.piece_tokens.saturating_mul(BYTES_PER_TOKEN);
        briefing::show_files(chat, &findings, &self.branch.tree, room);
        for aim in aims {
            briefing::show_accounts(chat, &self.targets[*aim].accounts);
        }
        if let Some(change) = &self.setup.scope.change {
            briefing::show_change(chat, change, &findings, self.setup.head, room / 2);
        }
        briefing::show_plan(chat, &self.setup.promises);
        let longest_history =
            aims.iter().map(|aim| &self.targets[*aim].failures).max_by_key(|failures| failures.len());
        briefing::show_failures(chat, longest_history.map_or(&[], Vec::as_slice));
        if self.needs_basis(aims) {
            chat.say("All that is known is that this control does nothing. Give a `basis`, or leave it to a person.");
        }
    }

    /// Turns an answer into a proposal, or records why it is none.
    pub(super) async fn receive(
        &mut self,
        model: &Model,
        label: AttemptLabel,
        aims: Vec<usize>,
        mut answer: Result<FixerAnswer, ModelError>,
    ) -> Option<Proposal> {
        // This ends, since no script is rewritten twice.
        while let Some(objection) = answer.as_ref().ok().and_then(FixerAnswer::objection) {
            if !self.hear_objection(label, &aims, &objection).await {
                return None;
            }
            answer = self.ask(model, label, &aims).await;
        }
        let summary =
            format!("Fix {} in {}", self.targets[aims[0]].original.rule, self.targets[aims[0]].original.file);
        let mut proposal = Proposal { summary, ..Proposal::for_targets(aims) };
        let (outcome, reason) = match answer {
            Err(error) => (AttemptOutcome::Error, self.model_failed(&error)),
            Ok(answer) if !answer.is_patch() => {
                match answer.needs_person.filter(|why| !why.trim().is_empty()) {
                    Some(why) => (
                        AttemptOutcome::Unchanged,
                        self.leave(&proposal.aims, &format!("The model says: {why}")),
                    ),
                    None => (AttemptOutcome::Unchanged, "The model gave no patch.".to_owned()),
                }
            }
            Ok(answer)
                if self.needs_basis(&proposal.aims)
                    && !self.is_basis(answer.basis.as_deref(), &proposal.aims) =>
            {
                let why = "The model could quote nothing in the plan or the code that says what this control should do.";
                (AttemptOutcome::Rejected, self.leave(&proposal.aims, why))
            }
            Ok(answer) => {
                proposal.draft = answer.draft();
                proposal.summary =
                    Some(answer.summary).filter(|it| !it.trim().is_empty()).unwrap_or(proposal.summary);
                return Some(Proposal { cause: answer.cause, ..proposal });
            }
        };
        self.record_failure(label, &proposal, DiscardedPatch::new(outcome, reason, &Patch::default()));
        None
    }

    fn model_failed(&mut self, error: &ModelError) -> String {
        let reason =
            if matches!(error, ModelError::Deadline(_)) { self.out_of_time() } else { error.to_string() };
        if error.is_lasting() {
            self.model_trouble = Some(reason.clone());
        }
        reason
    }

    pub(super) fn leave(&mut self, aims: &[usize], why: &str) -> String {
        let reason = format!("Left to a person. {}", text::clip(&text::one_line(why), 400));
        for aim in aims {
            (self.targets[*aim].status, self.targets[*aim].given_up) =
                (TargetStatus::Left(reason.clone()), true);
        }
        reason
    }

    /// Any response at all would pass for a fix, so something has to say which one is meant.
    fn needs_basis(&self, aims: &[usize]) -> bool {
        aims.iter().all(|aim| self.targets[*aim].expects_only_a_response())
    }

    /// The control's own markup is no basis, though a handler written into it is.
    fn is_basis(&self, quote: Option<&str>, aims: &[usize]) -> bool {
        let (quote, tree) = (text::one_line(quote.unwrap_or_default()), &self.branch.tree);
        let findings = self.findings_of(aims);
        let holds_it = |path: &String| {
            let Ok(source) = tree.read(path) else { return false };
            let is_own = |number: u32| findings.iter().any(|it| it.file == *path && it.line == Some(number));
            let lines = source
                .text()
                .lines()
                .zip(1..)
                .filter(|(_, number)| quote.contains(['(', '{']) || !is_own(*number));
            text::one_line(&lines.map(|(line, _)| line).collect::<Vec<_>>().join(" ")).contains(&quote)
        };
        let plans = self.setup.scope.settings.given.plans.iter();
        quote.len() >= SHORTEST_QUOTE
            && (plans.map(|plan| text::one_line(&plan.text)).any(|plan| plan.contains(&quote))
                || tree.files().iter().any(holds_it))
    }
}
