use super::{LinkAudit, Rule};
use crate::record::{Finding, Layer, Severity};
use crate::site::survey::graph::{Answer, Graph, Id};

pub const RULE: Rule = Rule {
    id: "unreadable-sitemap",
    layer: Layer::Links,
    severity: Severity::Warning,
    summary: "A sitemap is damaged or too large, so search engines ignore it.",
    explanation: "A sitemap must be XML or a list of URLs, with at most 50,000 entries and 50 MiB once unpacked. \
        Entities that it declares itself are never expanded. Entries before the damage are still checked.\n\n\
        Generate it again, or split it with a sitemap index.",
};

pub(super) async fn check(audit: LinkAudit<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (id, why) in unreadable(audit.graph) {
        let (name, url) = (audit.shown(id), audit.url(id));
        let failure =
            format!("The sitemap {name} {why}, so not all of its entries could be read or checked.");
        findings.push(RULE.finding(&name, audit.live.tracer.file(url).await, failure).on_page(url.as_str()));
    }
    findings
}

fn unreadable(graph: &Graph) -> Vec<(Id, &str)> {
    let targets = graph.targets.iter().enumerate();
    let unreadable = targets.filter_map(|(id, target)| match &target.answer {
        Answer::Unreadable(why) => Some((id, why.as_str())),
        _ => None,
    });
    unreadable.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layers::links::testing::referring;
    use crate::site::html::LinkKind;

    #[test]
    fn fires_on_a_damaged_sitemap() {
        let graph = referring(LinkKind::Sitemap, Answer::Unreadable("is not XML".to_owned()));
        assert_eq!(unreadable(&graph), [(graph.references[0].to, "is not XML")]);
    }

    #[test]
    fn is_quiet_on_a_sitemap_that_is_not_there() {
        assert!(unreadable(&referring(LinkKind::Sitemap, Answer::Status(404))).is_empty());
    }
}
