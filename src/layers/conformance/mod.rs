//! Conformance: the running site against what was promised.

use super::{Context, Live, Outcome, Rule};

pub const RULES: &[&Rule] = &[];

/// The plans of a run, read before the site is up.
pub struct Plans;

/// Finds and reads the plans. Without one that can be checked, the error is the layer's whole outcome.
pub fn plans(_context: &Context) -> Result<Plans, Box<Outcome>> {
    Err(Box::new(Outcome::skipped("No plan was given.")))
}

/// Promises in `compiled`, from an earlier run on the same plans, keep their scripts and need no model.
pub async fn run(
    _context: &Context,
    _live: Live<'_>,
    _plans: &Plans,
    _compiled: &[crate::record::Promise],
) -> Outcome {
    Outcome::incomplete("This layer is not built yet.")
}
