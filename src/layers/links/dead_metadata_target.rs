use url::Url;

use super::broken::{self, Breakage, BrokenReference};
use super::{LinkAudit, Rule};
use crate::record::{Finding, Layer, Severity};
use crate::site::html::LinkKind;

pub const RULE: Rule = Rule {
    id: "dead-metadata-target",
    layer: Layer::Links,
    severity: Severity::Error,
    summary: "A canonical URL or an Open Graph target does not exist.",
    explanation: "Search engines are told to prefer a dead page, or shared links show no picture. The production \
        URL is mapped onto the preview first; set `production-url` if it is not found by itself. A canonical \
        that is a `file:` or `localhost` URL is a warning.\n\nCorrect the URL, or add the file.",
};

pub(super) fn covers(breakage: Breakage) -> bool {
    matches!(breakage, Breakage::Dead(LinkKind::Canonical | LinkKind::Social))
}

pub(super) fn finding(audit: LinkAudit, broken: &BrokenReference) -> Finding {
    let subject = if broken.reference.link.kind == LinkKind::Canonical {
        "The canonical address"
    } else {
        "The Open Graph target"
    };
    broken.finding_with_remedy(audit, &RULE, format!("{subject} {} {}", broken.address, broken.what))
}

/// Canonicals that name the machine on which the site was built.
pub(super) async fn check(audit: LinkAudit<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for reference in
        audit.graph.references.iter().filter(|reference| reference.link.kind == LinkKind::Canonical)
    {
        let Some(kind) = local_prefix(&reference.link.written, &audit.live.site.home) else { continue };
        let failure = format!(
            "The canonical address is {}, which no search engine can reach.",
            crate::text::clip(&reference.link.written, 120)
        );
        let finding = RULE.finding(kind, broken::place_of(audit, reference).await, failure);
        findings.push(finding.severity(Severity::Warning).on_page(audit.url(reference.from).as_str()));
    }
    findings
}

fn local_prefix(canonical: &str, home: &Url) -> Option<&'static str> {
    let written = canonical.to_ascii_lowercase();
    // A server that we started may name itself, and will name its real host in production.
    let is_own = written.starts_with(&home.origin().ascii_serialization());
    ["file:", "http://localhost"].into_iter().find(|start| written.starts_with(start) && !is_own)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layers::links::testing::{fires, referring};
    use crate::site::survey::graph::Answer;

    #[test]
    fn fires_on_a_missing_share_picture_and_not_on_one_that_loads() {
        assert!(fires(covers, &referring(LinkKind::Social, Answer::Status(404))));
        assert!(!fires(covers, &referring(LinkKind::Social, Answer::File)));
    }

    #[test]
    fn fires_on_a_localhost_canonical_unless_it_is_the_server_under_test() {
        let home = Url::parse("http://localhost:4000/").unwrap();
        assert_eq!(local_prefix("http://localhost:3000/about", &home), Some("http://localhost"));
        assert_eq!(local_prefix("http://localhost:4000/about", &home), None);
    }
}
