//! Code review: provable wiring faults, and a fresh reading by a model.

pub mod failed_build;
mod reading;
mod wiring;

pub use reading::{RULE as MODEL_RULE, is_gone};

use super::syntax::analyse;
use super::{Context, Outcome, Rule};

pub const RULES: &[&Rule] = &[
    &failed_build::RULE,
    &wiring::unconnected_function::RULE,
    &wiring::missed_update::RULE,
    &wiring::unread_choice::RULE,
    &wiring::frozen_state::RULE,
    &wiring::missing_handler::RULE,
    &wiring::missing_element::RULE,
    &wiring::unresolved_import::RULE,
    &wiring::unlisted_package::RULE,
    &wiring::missing_export::RULE,
    &wiring::called_handler::RULE,
    &wiring::uncalled_handler::RULE,
    &wiring::missing_await::RULE,
    &reading::RULE,
];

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
