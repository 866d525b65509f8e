use super::{Audit, Rule, noindex};
use crate::record::{Finding, Layer, Severity};

pub const RULE: Rule = Rule {
    id: "missing-metadata",
    layer: Layer::Links,
    severity: Severity::Warning,
    summary: "A page has no title or no description.",
    explanation: "Search results and shared links then show the address, or a random piece of the page. One that a \
        script sets counts. A page marked `noindex` needs no description.\n\n\
        Add `<title>` and `<meta name=\"description\">`.",
};

pub(super) async fn check(audit: Audit<'_>) -> Vec<Finding> {
    let undescribed = audit.pages().filter(|(_, page)| page.head.meta("description").is_none());
    audit.prepare_to_trace(undescribed.map(|(id, _)| id)).await;
    let mut findings = Vec::new();
    for (id, page) in audit.pages() {
        let is_searchable = noindex::directive(&page.head).is_none();
        let fields = [
            ("title", page.head.title.as_ref(), true),
            ("description", page.head.meta("description"), is_searchable),
        ];
        for (field, meta, _) in fields
            .into_iter()
            .filter(|(_, meta, is_needed)| *is_needed && meta.is_none_or(|meta| meta.value.is_empty()))
        {
            let at = match meta {
                Some(empty) => audit.place_of(id, empty).await,
                None => audit.live.tracer.file(audit.url(id)).await,
            };
            let failure =
                format!("{} has no {field} for search results and shared links to show.", audit.shown(id));
            findings.push(RULE.finding(field, at, failure).on_page(audit.url(id).as_str()));
        }
    }
    findings
}
