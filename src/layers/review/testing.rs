//! For the unit tests of this layer's rules.

use crate::layers::Rule;
use crate::layers::syntax::Project;

/// Each `file:line` at which a wiring rule fires in a project of these paths and texts.
pub fn reported(rule: &Rule, files: &[(&str, &str)]) -> Vec<String> {
    let findings = super::wiring::check(&Project::in_memory(files)).findings;
    let places = findings.iter().filter(|finding| finding.rule == rule.id);
    places.map(|finding| finding.location().to_string()).collect()
}
