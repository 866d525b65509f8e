//! Links and SEO.

use super::{Context, Live, Outcome, Rule};

pub const RULES: &[&Rule] = &[];

pub async fn run(_context: &Context, _live: Live<'_>) -> Outcome {
    Outcome::incomplete("This layer is not built yet.")
}
