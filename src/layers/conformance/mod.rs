//! Conformance: the running site against what was promised.

mod audit;
mod broken_promise;
mod check;
pub mod claim;
mod corroborate;
mod language;
mod plan;
mod planner;
mod player;
pub mod reader;
mod table;
mod vet;

use self::audit::Audit;
use self::check::Checker;
pub use self::corroborate::corroborate;
pub use self::plan::{Plans, plans};
use super::{Context, Live, Outcome, Rule};
use crate::record::Promise;

pub const RULES: &[&Rule] = &[&broken_promise::RULE];

/// Promises in `compiled`, from an earlier run on the same plans, keep their scripts and need no model.
pub async fn run(context: &Context, live: Live<'_>, plans: &Plans, compiled: &[Promise]) -> Outcome {
    let mut outcome =
        Outcome { incomplete: plans.unreadable.clone(), notes: plans.notes.clone(), ..Outcome::default() };
    let checker = live.browser.and_then(|browser| {
        Checker::new(context, live, browser, plans)
            .ok_or(live.survey.incomplete.as_deref().unwrap_or("No page of the site was reached."))
    });
    let checker = match checker {
        Ok(checker) => checker,
        Err(reason) => {
            plans.all.iter().for_each(|plan| table::add_unchecked(&mut outcome, context, plan));
            return Outcome { incomplete: Some(reason.to_owned()), ..outcome };
        }
    };
    let model = context.model.as_deref().filter(|_| compiled.is_empty());
    if let Some(model) = model {
        match context
            .deadline
            .race(Box::pin(player::scripts(&checker, model, plans, &mut outcome.dropped)))
            .await
        {
            Some(Ok(scripts)) => outcome.scripts = scripts,
            Some(Err(error)) => outcome.incomplete = Some(error.to_string()),
            None => {}
        }
    }
    let moves = outcome.scripts.clone();
    for plan in &plans.all {
        let (outcome_so_far, quoted) = Default::default();
        let audit = Audit {
            checker: &checker,
            plan,
            model,
            earlier: compiled,
            moves: &moves,
            outcome: outcome_so_far,
            quoted,
        };
        outcome.absorb(Box::pin(audit.run()).await);
    }
    if outcome.promises.is_empty() {
        outcome.absorb(plan::unchecked(context, plan::nothing_to_check(plans)));
    } else if outcome.covered.is_empty() {
        let reason = format!(
            "0 of {} checked; the table of promises says why. Name a `model`, or write scripts in the plan.",
            crate::text::count(outcome.promises.len(), "promise")
        );
        outcome.notes.extend(context.settings.plan.is_none().then(|| reason.clone()));
        outcome.absorb(plan::unchecked(context, reason));
    }
    let lost =
        checker.browser.is_gone().then(|| "The browser ended before every promise was checked.".to_owned());
    outcome.incomplete =
        outcome.incomplete.or(lost).or(context.deadline.passed().then(|| context.deadline.reason()));
    outcome
}
