//! A fresh conversation that sees a claim and the code, and nothing of how either came about.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::pieces::Piece;
use crate::config::Role;
use crate::layers::Context;
use crate::model::{Conversation, Model, ModelError, numbered};
use crate::process::Deadline;
use crate::record::Finding;
use crate::repo::Tree;
use crate::text;

/// How many lines around the claim are shown unasked.
const REACH: usize = 120;

#[derive(Deserialize, JsonSchema)]
pub struct JudgeAnswer {
    #[serde(default)]
    reasoning: String,
    pub verdict: JudgeVerdict,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum JudgeVerdict {
    Upheld,
    Refuted,
    Unsure,
}

impl JudgeAnswer {
    pub fn summary(&self) -> String {
        text::clip(&text::one_line(&self.reasoning), 400)
    }
}

pub async fn rule_on(
    context: &Context,
    model: &Model,
    finding: &Finding,
    piece: &Piece,
) -> Result<JudgeAnswer, ModelError> {
    let mut chat = hearing(model, &context.tree, finding, context.deadline);
    if context.change.as_ref().is_some_and(|change| !change.touches(&finding.file)) {
        chat.say("That file is not in the change below. Refute the claim unless the change causes it.");
        piece.show(&mut chat);
    }
    chat.ask().await
}

/// Whether a finding without a script no longer holds in `patched`. Doubt counts as not gone.
pub async fn is_gone(
    model: &Model,
    patched: &Arc<Tree>,
    finding: &Finding,
    deadline: Deadline,
) -> Result<bool, ModelError> {
    let mut chat = hearing(model, patched, finding, deadline);
    chat.say(
        "The claim was made about an earlier version, so its line may have moved. Judge the code as it is now. \
         Uphold the claim if the trigger still gives a wrong result, or if the feature was removed or hidden.",
    );
    Ok(chat.ask::<JudgeAnswer>().await?.verdict == JudgeVerdict::Refuted)
}

fn hearing(model: &Model, tree: &Arc<Tree>, finding: &Finding, deadline: Deadline) -> Conversation {
    let mut chat = model.conversation(Role::Judge, deadline).reading(tree.clone());
    let trigger = finding.evidence.observed.first().map_or("", String::as_str);
    chat.data(
        "the claim",
        format!("Place: {}\n{trigger}\nWrong result: {}", finding.location(), finding.failure),
    );
    match tree.read(&finding.file) {
        Ok(source) if !crate::model::is_withheld(&finding.file) => {
            let first = (finding.line.unwrap_or(1) as usize).saturating_sub(REACH);
            let lines = numbered(source.text());
            chat.data(&finding.file, lines.lines().skip(first).take(2 * REACH).collect::<Vec<_>>().join("\n"))
        }
        _ => chat.say("The claim's file cannot be shown."),
    };
    chat
}
