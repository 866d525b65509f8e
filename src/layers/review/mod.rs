//! Code review: provable wiring faults, and a fresh reading by a model.

pub mod failed_build;
mod reading;
mod wiring;

pub use reading::{RULE as MODEL_RULE, is_gone};

use super::syntax::analyse;
use super::{Context, Outcome, Rule};

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [&failed_build::RULE].into_iter().chain(wiring::rules()).chain([&MODEL_RULE])
}

pub async fn run(context: &Context) -> Outcome {
    if context.tree.files().is_empty() {
        return Outcome::skipped("The project has no files to read.");
    }
    let mut outcome = analyse(context, wiring::check).await;
    match &context.model {
        Some(model) => outcome.absorb(reading::review(context, model, &outcome.findings).await),
        None => {
            outcome.not_covered.push("The model's review did not run, because no `model` is set.".to_owned())
        }
    }
    outcome
}
