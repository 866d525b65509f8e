//! For the unit tests of this layer's rules.

use crate::layers::Rule;
use crate::layers::syntax::Project;
use crate::record::Location;

/// Each `file:line` at which a rule fires in a project of these paths and texts.
pub fn reported(rule: &Rule, files: &[(&str, &str)]) -> Vec<String> {
    let findings = super::audit(&Project::in_memory(files)).findings;
    let own = findings.into_iter().filter(|finding| finding.rule == rule.id);
    let places = own.flat_map(|finding| finding.occurrences);
    places.map(|at| Location { file: at.file, line: at.line }.to_string()).collect()
}

/// Shaped like a Stripe key. It is put together here so that no secret scanner finds it in our source.
pub fn stripe_key(prefix: &str) -> String {
    format!("{prefix}_live_{}{}", "Qm7Zt2Kx9Wb4Hn6R", "v3Jc8Lp5Td2Gf7Ys")
}
