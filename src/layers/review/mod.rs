//! Code review: provable wiring faults, and a fresh reading by a model.

pub mod failed_build;
pub mod failed_migration;
mod reading;
#[cfg(test)]
mod testing;
mod wiring;

pub use reading::{RULE as MODEL_RULE, is_gone};

use super::syntax::analyse;
use super::{Context, Outcome, Rule};

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [&failed_build::RULE, &failed_migration::RULE].into_iter().chain(wiring::rules()).chain([&MODEL_RULE])
}

pub async fn run(context: &Context) -> Outcome {
    let mut outcome = analyse(context, wiring::check).await;
    match &context.model {
        Some(model) => {
            let reading = reading::review(context, model, &outcome.findings).await;
            // The model also reads languages that analysis does not, so the layer is skipped only if both are.
            let skipped = outcome.skipped.take().filter(|_| reading.skipped.is_some());
            outcome.absorb(Outcome { skipped, ..reading });
        }
        None => {
            outcome.not_covered.push("The model's review did not run, because no `model` is set.".to_owned())
        }
    }
    outcome
}
