//! Code review: provable wiring faults, and a fresh reading by a model.

pub mod failed_build;
pub mod failed_migration;
mod reading;
#[cfg(test)]
mod testing;
mod wiring;

pub use reading::{RULE as MODEL_RULE, ReviewClaim, Stage, is_gone, read, rewrite_script, upheld};

use super::syntax::analyse;
use super::{Context, Outcome, Rule};

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [&failed_build::RULE, &failed_migration::RULE].into_iter().chain(wiring::rules()).chain([&MODEL_RULE])
}

/// The part that needs no model. [`read`] is the rest.
pub async fn run(context: &Context) -> Outcome {
    let mut outcome = analyse(context, wiring::check).await;
    if context.model.is_none() {
        outcome.not_covered.push("The model's review did not run, because no `model` is set.".to_owned());
    }
    outcome
}

/// The rules that only a build can show.
pub const RULES_OF_THE_BUILD: [&str; 2] = [failed_build::RULE.id, failed_migration::RULE.id];
