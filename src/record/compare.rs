use std::collections::HashSet;

use super::Finding;

/// How the findings of a later run differ from those of an earlier one.
#[derive(Debug, Default)]
pub struct Comparison<'a> {
    pub new: Vec<&'a Finding>,
    /// In both runs, as the later run has them.
    pub kept: Vec<&'a Finding>,
    pub gone: Vec<&'a Finding>,
}

pub fn compare<'a>(before: &'a [Finding], after: &'a [Finding]) -> Comparison<'a> {
    let ids = |findings: &'a [Finding]| findings.iter().map(|finding| finding.id.as_str()).collect();
    let (earlier, later): (HashSet<_>, HashSet<_>) = (ids(before), ids(after));
    let (kept, new) = after.iter().partition(|finding| earlier.contains(finding.id.as_str()));
    let gone = before.iter().filter(|finding| !later.contains(finding.id.as_str())).collect();
    Comparison { new, kept, gone }
}
