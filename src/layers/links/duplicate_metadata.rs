use std::collections::BTreeMap;

use super::placeholder_metadata::is_placeholder;
use super::{LinkAudit, Rule, noindex, real_pages};
use crate::record::{Finding, Layer, Severity};
use crate::site::address;
use crate::site::html::{LinkKind, Meta};
use crate::site::survey::graph::{Graph, Id};
use crate::text;

pub const RULE: Rule = Rule {
    id: "duplicate-metadata",
    layer: Layer::Links,
    severity: Severity::Warning,
    summary: "Several pages have the same title or description.",
    explanation: "Tabs, bookmarks and search results cannot tell them apart. Spellings of one URL, and pages that \
        are marked `noindex` or name another as canonical, stay quiet.\n\nGive each page its own.",
};

type PageValue<'a> = (Id, &'a Meta);

pub(super) async fn check(audit: LinkAudit<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for ((field, value), pages) in shared_values(audit.graph) {
        let failure =
            format!("{} share the {field} \"{}\".", text::count(pages.len(), "page"), text::clip(value, 80));
        for (id, meta) in pages {
            let finding = RULE.finding(&format!("{field} {value}"), audit.place_of(id, meta).await, &failure);
            findings.push(finding.on_page(audit.url(id).as_str()));
        }
    }
    findings
}

/// The pages that have each field and value, where there are several.
fn shared_values(graph: &Graph) -> Vec<((&str, &str), Vec<PageValue<'_>>)> {
    let canonicals = graph.references.iter().filter(|reference| reference.link.kind == LinkKind::Canonical);
    let copies: std::collections::HashSet<Id> = canonicals
        .filter(|it| graph.end(it.to) != it.from && graph.page(graph.end(it.to)).is_some())
        .map(|it| it.from)
        .collect();
    let mut sharing: BTreeMap<(&str, &str), BTreeMap<_, PageValue>> = BTreeMap::new();
    for (id, page) in real_pages(graph)
        .filter(|(id, page)| !copies.contains(id) && noindex::directive(&page.head).is_none())
    {
        let url = &graph.targets[id].url;
        for (field, meta) in
            [("title", page.head.title.as_ref()), ("description", page.head.meta("description"))]
        {
            if let Some(meta) = meta.filter(|meta| !meta.value.is_empty() && !is_placeholder(&meta.value, ""))
            {
                let place = (address::page_key(url.path()), url.fragment());
                sharing.entry((field, &meta.value)).or_default().entry(place).or_insert((id, meta));
            }
        }
    }
    let shared = sharing.into_iter().filter(|(_, pages)| pages.len() > 1);
    shared.map(|(value, pages)| (value, pages.into_values().collect())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layers::links::testing::site;

    fn shared_with_home(head: &str) -> Vec<String> {
        let graph = site(&[("/", "<title>Bikes</title>"), ("/sale", head)]);
        shared_values(&graph).iter().map(|((field, value), _)| format!("{field} {value}")).collect()
    }

    #[test]
    fn fires_on_two_pages_with_one_title() {
        assert_eq!(shared_with_home("<title>Bikes</title>"), ["title Bikes"]);
    }

    #[test]
    fn is_quiet_when_one_names_the_other_as_canonical() {
        assert!(shared_with_home("<title>Bikes</title><link rel=canonical href='/'>").is_empty());
    }
}
