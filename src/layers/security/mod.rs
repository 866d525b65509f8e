//! Security: a narrow, exact hunt for what generated code gets wrong.

use super::{Context, Live, Outcome, Rule};

pub const RULES: &[&Rule] = &[];

/// The part that reads the project's files.
pub async fn run(_context: &Context) -> Outcome {
    Outcome::incomplete("This layer is not built yet.")
}

/// The part that reads what the site serves. It runs whenever there is a site.
pub async fn run_served(_context: &Context, _live: Live<'_>) -> Outcome {
    Outcome::default()
}
