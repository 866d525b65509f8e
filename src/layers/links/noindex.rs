use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::{LinkAudit, Rule, real_pages, shown};
use crate::record::{Finding, Layer, Severity};
use crate::site::html::{Head, LinkKind, Meta};
use crate::site::survey::graph::{Graph, Id};

pub const RULE: Rule = Rule {
    id: "noindex",
    layer: Layer::Links,
    severity: Severity::Error,
    summary: "A page's own HTML tells search engines to leave it out.",
    explanation: "`<meta name=\"robots\" content=\"noindex\">` on the home page is an error, and on other pages a warning. \
        The `X-Robots-Tag` header that hosts add to previews stays quiet, as do pages that are usually kept out of \
        search, such as a sign-in or a thank-you page, unless the sitemap lists them.\n\nRemove the tag.",
};

pub(super) async fn check(audit: LinkAudit<'_>) -> Vec<Finding> {
    let (graph, home) = (audit.graph, audit.live.survey.home);
    let on_home = graph.page(home).and_then(|home| directive(&home.head)).is_some();
    let cause = if on_home { "home" } else { "other pages" };
    let mut findings = Vec::new();
    for (id, meta, severity, failure) in hidden_pages(graph, home) {
        let finding = RULE.finding(cause, audit.place_of(id, meta).await, failure);
        findings.push(finding.severity(severity).on_page(audit.url(id).as_str()));
    }
    findings
}

/// Each page that is kept out of search and should not be, with its tag, the severity and the failure.
fn hidden_pages(graph: &Graph, home: Id) -> Vec<(Id, &Meta, Severity, String)> {
    static PRIVATE: LazyLock<Regex> = LazyLock::new(|| {
        let names = "log.?in|sign.?(in|up)|register|admin|account|dashboard|settings|cart|checkout|thank|success|search|private|draft|preview";
        Regex::new(&format!("(?i){names}")).expect("valid pattern")
    });
    let entries = graph.references.iter().filter(|reference| reference.link.kind == LinkKind::SitemapEntry);
    let listed: HashSet<_> = entries.map(|reference| graph.end(reference.to)).collect();
    let mut hidden = Vec::new();
    for (id, page) in real_pages(graph) {
        let (Some(meta), name) = (directive(&page.head), shown(graph, id)) else { continue };
        let (severity, failure) = match id == home {
            true => (
                Severity::Error,
                "The home page is marked `noindex`, so search engines leave it out.".to_owned(),
            ),
            false if listed.contains(&id) => (
                Severity::Warning,
                format!("{name} is in the sitemap but marked `noindex`, so search engines leave it out."),
            ),
            false if PRIVATE.is_match(&name) => continue,
            false => {
                (Severity::Warning, format!("{name} is marked `noindex`, so search engines leave it out."))
            }
        };
        hidden.push((id, meta, severity, failure));
    }
    hidden
}

pub(super) fn directive(head: &Head) -> Option<&Meta> {
    let forbids = |meta: &Meta| {
        meta.value.to_ascii_lowercase().split([',', ' ', ';']).any(|word| matches!(word, "noindex" | "none"))
    };
    head.metas
        .iter()
        .find(|(name, meta)| matches!(name.as_str(), "robots" | "googlebot") && forbids(meta))
        .map(|(_, meta)| meta)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layers::links::testing::{HOME, site};

    const TAG: &str = "<meta name=robots content='noindex, follow'>";

    fn severities(pages: &[(&str, &str)]) -> Vec<Severity> {
        hidden_pages(&site(pages), HOME).into_iter().map(|(_, _, severity, _)| severity).collect()
    }

    #[test]
    fn fires_as_an_error_on_the_home_page_and_as_a_warning_elsewhere() {
        assert_eq!(severities(&[("/", TAG), ("/menu", TAG)]), [Severity::Error, Severity::Warning]);
    }

    #[test]
    fn is_quiet_on_nofollow_and_on_a_sign_in_page() {
        assert!(severities(&[("/", "<meta name=robots content=nofollow>"), ("/login", TAG)]).is_empty());
    }
}
