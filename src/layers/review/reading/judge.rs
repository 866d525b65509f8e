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
    hearing_of_change(context, model, finding, piece).ask().await
}

/// `account` tells of a script that was meant to show the fault, and held.
pub async fn rule_on_run(
    context: &Context,
    model: &Model,
    finding: &Finding,
    piece: &Piece,
    account: &str,
) -> Result<JudgeAnswer, ModelError> {
    let mut chat = hearing_of_change(context, model, finding, piece);
    chat.say(
        "A browser ran the script below, the claim's line ran, and every expectation held. Refute the claim only if \
         the script performs its trigger and the page shows the right result. A script that tries other values, or \
         expects too little, refutes nothing.",
    );
    chat.data("the script, and what the page did", account).ask().await
}

/// For a claim about the project as it stands, whatever the change did.
pub async fn upheld(context: &Context, model: &Model, finding: &Finding) -> Result<bool, ModelError> {
    let mut chat = hearing(model, &context.tree, finding, context.deadline);
    chat.say("The trigger quotes the project's plan. Here a promised feature that is missing is a failure.");
    Ok(chat.ask::<JudgeAnswer>().await?.verdict == JudgeVerdict::Upheld)
}

fn hearing_of_change(context: &Context, model: &Model, finding: &Finding, piece: &Piece) -> Conversation {
    let mut chat = hearing(model, &context.tree, finding, context.deadline);
    if context.change.is_some() {
        chat.say(
            "The change under review follows; `+` marks a line that it adds and `-` one that it removes. Refute the \
             claim if the same went wrong before the change.",
        );
        piece.show(&mut chat);
    }
    chat
}

/// Whether a finding without a script no longer holds in `patched`. Doubt counts as not gone.
pub async fn is_gone(
    model: &Model,
    patched: &Arc<Tree>,
    finding: &Finding,
    patch: &str,
    deadline: Deadline,
) -> Result<bool, ModelError> {
    let mut chat = hearing(model, patched, finding, deadline);
    if !patch.is_empty() {
        chat.data("what was edited since the claim", patch);
    }
    chat.say(
        "The claim was made about an earlier version, so its line may have moved. Judge the code as it is now. \
         Uphold the claim if the trigger still gives a wrong result. Uphold it too if the feature was removed or \
         hidden, although the trigger then cannot happen.",
    );
    Ok(chat.ask::<JudgeAnswer>().await?.verdict == JudgeVerdict::Refuted)
}

fn hearing(model: &Model, tree: &Arc<Tree>, finding: &Finding, deadline: Deadline) -> Conversation {
    let mut chat = model.conversation(Role::Judge, deadline).reading(tree.clone());
    show_claim(&mut chat, tree, finding);
    chat
}

pub(super) fn show_claim(chat: &mut Conversation, tree: &Tree, finding: &Finding) {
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
}
