//! The fixer may say that a model's script is wrong. It is then rewritten once by another, or left to a person.

use std::collections::BTreeMap;

use anyhow::Result;

use super::Repairer;
use super::accounts::Accounts;
use super::patch::Patch;
use super::proposal::{AttemptLabel, DiscardedPatch, Proposal};
use crate::layers::review;
use crate::record::{AttemptOutcome, Script, ScriptOutcome, ScriptRun};
use crate::text;

impl Repairer<'_> {
    /// Says whether the targets are worth asking about again.
    pub(super) async fn hear_objection(
        &mut self,
        label: AttemptLabel,
        aims: &[usize],
        objection: &str,
    ) -> bool {
        let said = format!(
            "The model says that the check is wrong: {}",
            text::clip(&text::one_line(objection), 200)
        );
        let doubted = aims.iter().copied().find(|aim| self.targets[*aim].may_get_another_script());
        let rewritten = match doubted {
            Some(aim) => {
                self.bounded(self.rewritten(aim)).await.and_then(|result| result).map(|new| (aim, new))
            }
            None => Err("It cannot be rewritten.".to_owned()),
        };
        let (reason, is_rewritten) = match rewritten {
            Ok((aim, script)) => {
                self.replace_script(aim, script);
                (format!("{said} A fresh conversation rewrote it."), true)
            }
            Err(why) => (self.leave(aims, &format!("{said} {why}")), false),
        };
        let discarded = DiscardedPatch::new(AttemptOutcome::Unchanged, reason, &Patch::default());
        self.record_failure(label, &Proposal::for_targets(aims.to_vec()), discarded);
        if let Some(aim) = doubted.filter(|_| is_rewritten) {
            // What the wrong script refused may have been right, and objecting to it was no failure.
            self.targets[aim].failures.clear();
            self.tried.clear();
        }
        is_rewritten
    }

    /// The inner error says why there is no script that can be trusted.
    async fn rewritten(&self, aim: usize) -> Result<Result<(Script, Accounts), String>> {
        let (target, Some(model)) = (&self.targets[aim], &self.model) else {
            return Ok(Err("There is no model to rewrite it.".to_owned()));
        };
        let account = target.accounts.head.as_ref().map_or("", |run| &run.account);
        let written =
            review::rewrite_script(model, &self.branch.tree, target.finding(), account, self.deadline);
        let Some(script) = written.await?.filter(|script| Some(script) != target.script()) else {
            return Ok(Err("No other script was written.".to_owned()));
        };
        let scripts = BTreeMap::from([(target.id().to_owned(), script.clone())]);
        let accounts = self.accounts_of(scripts).await?.into_values().next().unwrap_or_default();
        let fails =
            |run: &Option<ScriptRun>| run.as_ref().is_some_and(|run| run.outcome == ScriptOutcome::Failed);
        Ok(if !fails(&accounts.head) {
            Err("The rewritten script does not show the failure.".to_owned())
        } else if fails(&accounts.base) && target.original.rule == review::MODEL_RULE.id {
            // A promise may be new, and so be broken on the base too.
            Err("The rewritten script fails on the base too.".to_owned())
        } else {
            Ok((script, accounts))
        })
    }

    fn replace_script(&mut self, aim: usize, (script, accounts): (Script, Accounts)) {
        let target = &mut self.targets[aim];
        for promise in &mut self.setup.promises {
            if promise.finding.as_deref() == Some(target.id()) {
                promise.script = Some(script.clone());
            }
        }
        let [old, new] =
            [&target.accounts, &accounts].map(|it| it.head.as_ref().map(|run| run.reason.clone()));
        for finding in std::iter::once(&mut target.original).chain(&mut target.shown) {
            finding.evidence.observed.retain(|seen| Some(seen) != old.as_ref());
            finding.evidence.observed.extend(new.clone());
            finding.evidence.script = Some(script.clone());
        }
        (target.accounts, target.was_rewritten) = (accounts, true);
    }
}
