//! A claim's script is tested before it is trusted: on the head, on the base, and for the line that it is about.

use schemars::JsonSchema;
use serde::Deserialize;

use super::judge::{self, JudgeVerdict};
use super::pieces::Piece;
use super::reviewed_fault::is_usable;
use crate::driver::Browser;
use crate::explore::in_step::Sites;
use crate::layers::Context;
use crate::layers::browser::{self, InputRoute, ScriptResult, Shortfall};
use crate::model::{Conversation, Model};
use crate::record::{Finding, Script, ScriptOutcome, State};
use crate::site::Tracer;

/// Where scripts are run.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub head: &'a Browser,
    pub tracer: &'a Tracer,
    /// Absent if no base runs beside the head.
    pub sites: Option<&'a Sites<'a>>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Rewritten {
    pub script: Option<Script>,
}

pub(super) struct Rehearsal<'a> {
    pub context: &'a Context,
    pub model: &'a Model,
    pub piece: &'a Piece,
    pub stage: Stage<'a>,
}

impl Rehearsal<'_> {
    /// The finding as its script leaves it, or nothing if the script clears it. `author` wrote the script.
    pub async fn settle(
        &self,
        mut finding: Finding,
        script: Script,
        author: &mut Conversation,
    ) -> Option<Finding> {
        let (script, result) = self.run_or_revise(script, author).await;
        let worthless = match result.run.outcome {
            ScriptOutcome::CouldNotRun => format!("could not run. {}", result.run.reason),
            ScriptOutcome::Held => self.doubt_of_clearance(&finding, &script, &result).await?,
            ScriptOutcome::Failed => match self.on_base(&script).await {
                Some(ScriptOutcome::Failed) => {
                    "fails on the base too, so it says nothing about this change.".to_owned()
                }
                on_base => {
                    let picture = result.picture().await;
                    finding.evidence.screenshot =
                        picture.and_then(|jpeg| self.context.save_screenshot(&finding.id, &jpeg));
                    if on_base == Some(ScriptOutcome::Held) {
                        (finding.state, finding.reason, finding.is_known_new) = (State::Open, None, true);
                        finding = finding.observed("Its script holds on the base.");
                    }
                    return Some(finding.observed(&result.run.reason).script(script));
                }
            },
        };
        Some(finding.observed(format!("Its script was set aside, as it {worthless}")))
    }

    async fn run_or_revise(&self, script: Script, author: &mut Conversation) -> (Script, ScriptResult) {
        let result = self.run(&script).await;
        if !matches!(result.shortfall, Some(Shortfall::CouldNotRun(_))) {
            return (script, result);
        }
        author.say("One of your scripts could not run. Give it again, corrected, or give none.");
        author.data("the script", Script::to_yaml(&script)).data("what happened", result.account().await);
        match author.ask::<Rewritten>().await.ok().and_then(|answer| answer.script).filter(is_usable) {
            Some(revised) => {
                let result = self.run(&revised).await;
                (revised, result)
            }
            None => (script, result),
        }
    }

    /// A failure counts only if it comes again with a visitor's input.
    async fn run(&self, script: &Script) -> ScriptResult {
        let first = Box::pin(self.stage.head.perform(script, InputRoute::Fast)).await;
        match first.run.outcome {
            ScriptOutcome::Failed => Box::pin(self.stage.head.perform(script, InputRoute::Faithful)).await,
            _ => first,
        }
    }

    async fn on_base(&self, script: &Script) -> Option<ScriptOutcome> {
        Box::pin(browser::outcome_on_base(self.stage.sites?, script)).await
    }

    /// Why a script that holds does not clear the claim, as words that follow "it".
    async fn doubt_of_clearance(
        &self,
        finding: &Finding,
        script: &Script,
        result: &ScriptResult,
    ) -> Option<String> {
        let Stage { head, tracer, .. } = self.stage;
        if !Box::pin(head.runs_line(script, finding.location(), tracer)).await {
            return Some(format!("holds, but was not seen to run {}.", finding.location()));
        }
        let account = format!("{}\n{}", Script::to_yaml(script), result.account().await);
        match judge::rule_on_run(self.context, self.model, finding, self.piece, &account).await {
            Ok(ruling) if ruling.verdict == JudgeVerdict::Refuted => None,
            Ok(ruling) => Some(format!("holds, but does not refute the claim: {}", ruling.summary())),
            Err(error) => Some(format!("holds, but could not be judged. {error}")),
        }
    }
}
