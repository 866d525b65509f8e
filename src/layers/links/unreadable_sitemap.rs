use super::{Audit, Rule};
use crate::record::{Finding, Layer, Severity};
use crate::site::survey::graph::Answer;

pub const RULE: Rule = Rule {
    id: "unreadable-sitemap",
    layer: Layer::Links,
    severity: Severity::Warning,
    summary: "A sitemap is damaged or too large, so search engines ignore it.",
    explanation: "A sitemap must be XML or a list of addresses, with at most 50,000 entries and 50 MiB once unpacked. \
        Entities that it declares itself are never expanded. Entries before the damage are still checked.\n\n\
        Generate it again, or split it with a sitemap index.",
};

pub(super) async fn check(audit: Audit<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (id, target) in audit.graph.targets.iter().enumerate() {
        if let Answer::Unreadable(why) = &target.answer {
            let (name, at) = (audit.shown(id), audit.live.tracer.file(&target.url).await);
            let failure =
                format!("The sitemap {name} {why}, so not all of its entries could be read or checked.");
            findings.push(RULE.finding(&name, at, failure).on_page(target.url.as_str()));
        }
    }
    findings
}
