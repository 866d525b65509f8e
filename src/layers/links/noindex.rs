use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::{Audit, Rule};
use crate::record::{Finding, Layer, Severity};
use crate::site::html::{Head, Kind, Meta};

pub const RULE: Rule = Rule {
    id: "noindex",
    layer: Layer::Links,
    severity: Severity::Error,
    summary: "A page's own HTML tells search engines to leave it out.",
    explanation: "`<meta name=\"robots\" content=\"noindex\">` on the home page is an error, and on other pages a warning. \
        The `X-Robots-Tag` header that hosts add to previews stays quiet, as do pages that are usually kept out of \
        search, such as a sign-in or a thank-you page, unless the sitemap lists them.\n\nRemove the tag.",
};

pub(super) async fn check(audit: Audit<'_>) -> Vec<Finding> {
    static PRIVATE: LazyLock<Regex> = LazyLock::new(|| {
        let names = "log.?in|sign.?(in|up)|register|admin|account|dashboard|settings|cart|checkout|thank|success|search|private|draft|preview";
        Regex::new(&format!("(?i){names}")).expect("valid pattern")
    });
    let graph = audit.graph;
    let entries = graph.references.iter().filter(|reference| reference.link.kind == Kind::SitemapEntry);
    let listed: HashSet<_> = entries.map(|reference| graph.end(reference.to)).collect();
    let on_home = graph.page(audit.live.survey.home).and_then(|home| directive(&home.head)).is_some();
    let mut findings = Vec::new();
    for (id, page) in audit.pages() {
        let (Some(meta), name) = (directive(&page.head), audit.shown(id)) else { continue };
        let (severity, failure) = match id == audit.live.survey.home {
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
        let finding = RULE.finding(
            if on_home { "home" } else { "other pages" },
            audit.place_of(id, meta).await,
            failure,
        );
        findings.push(finding.severity(severity).on_page(audit.url(id).as_str()));
    }
    findings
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
