//! Conformance: the running site against what was promised.

pub mod claim;
mod language;
mod plan;
pub mod reader;

use super::{Context, Live, Outcome, Rule};

pub use plan::{Plans, plans};

pub const RULES: &[&Rule] = &[];

/// Promises in `compiled`, from an earlier run on the same plans, keep their scripts and need no model.
pub async fn run(
    _context: &Context,
    _live: Live<'_>,
    _plans: &Plans,
    _compiled: &[crate::record::Promise],
) -> Outcome {
    Outcome::incomplete("This layer is not built yet.")
}
