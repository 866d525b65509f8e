use super::{LinkAudit, Rule, noindex};
use crate::record::{Finding, Layer, Severity};
use crate::site::html::{Head, Meta};

pub const RULE: Rule = Rule {
    id: "missing-metadata",
    layer: Layer::Links,
    severity: Severity::Warning,
    summary: "A page has no title or no description.",
    explanation: "Search results and shared links then show the URL, or a random piece of the page. One that a \
        script sets counts. A page marked `noindex` needs no description.\n\n\
        Add `<title>` and `<meta name=\"description\">`.",
};

pub(super) async fn check(audit: LinkAudit<'_>) -> Vec<Finding> {
    let undescribed = audit.pages().filter(|(_, page)| page.head.meta("description").is_none());
    audit.prepare_to_trace(undescribed.map(|(id, _)| id)).await;
    let mut findings = Vec::new();
    for (id, page) in audit.pages() {
        for (field, meta) in missing_fields(&page.head) {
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

/// Each needed field that is absent, or is there but empty.
fn missing_fields(head: &Head) -> Vec<(&'static str, Option<&Meta>)> {
    let is_searchable = noindex::directive(head).is_none();
    let description = is_searchable.then(|| ("description", head.meta("description")));
    let needed = [("title", head.title.as_ref())].into_iter().chain(description);
    needed.filter(|(_, meta)| meta.is_none_or(|meta| meta.value.is_empty())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::html::Document;

    fn missing(html: &str) -> Vec<&'static str> {
        missing_fields(&Document::read(html).head).into_iter().map(|(field, _)| field).collect()
    }

    #[test]
    fn fires_on_an_empty_title_and_an_absent_description() {
        assert_eq!(missing("<title> </title>"), ["title", "description"]);
    }

    #[test]
    fn is_quiet_on_an_undescribed_page_that_is_kept_out_of_search() {
        assert!(missing("<title>Thanks</title><meta name=robots content=noindex>").is_empty());
    }
}
