//! Code review: provable wiring faults, and a fresh reading by a model.

pub mod failed_build;

use super::{Context, Outcome, Rule};

pub const RULES: &[&Rule] = &[&failed_build::RULE];

pub async fn run(_context: &Context) -> Outcome {
    Outcome::incomplete("This layer is not built yet.")
}
