//! Links and SEO: what the survey's graph of addresses shows to be dead, and what the pages' heads say.

mod broken;
mod closed_to_crawlers;
mod dead_asset;
mod dead_fragment;
mod dead_link;
mod dead_metadata_target;
mod dead_outside_link;
mod dead_sitemap_entry;
mod duplicate_metadata;
mod fragment_trial;
mod missing_favicon;
mod missing_metadata;
mod near_match;
mod noindex;
mod outside;
mod placeholder_metadata;
mod redirect_loop;
#[cfg(test)]
mod testing;
mod unreadable_sitemap;

use std::collections::BTreeSet;

use futures_util::future::{self, LocalBoxFuture};
use futures_util::{FutureExt, StreamExt, stream};
use url::Url;

use super::{Context, Live, Outcome, Rule};
use crate::record::{Finding, Location};
use crate::site::address;
use crate::site::html::{LinkKind, Meta};
use crate::site::survey::graph::{Answer, Graph, Id, PageFacts};
use crate::text;
use broken::{Breakage, BrokenReference};

/// A rule's check, by what it reads.
enum LinkCheck {
    /// Which broken references are the rule's, and its finding for one.
    Broken(fn(Breakage) -> bool, fn(LinkAudit, &BrokenReference) -> Finding),
    /// Reads what the survey gathered.
    Surveyed(for<'a> fn(LinkAudit<'a>) -> LocalBoxFuture<'a, Vec<Finding>>),
    /// Waits for the browser or for other hosts, so it runs beside the rest.
    Visited(for<'a> fn(LinkAudit<'a>) -> LocalBoxFuture<'a, Outcome>),
}
use LinkCheck::{Broken, Surveyed, Visited};

const CHECKS: &[(&Rule, &[LinkCheck])] = &[
    (&dead_link::RULE, &[Broken(dead_link::covers, dead_link::finding)]),
    (&dead_fragment::RULE, &[Visited(|audit| dead_fragment::check(audit).boxed_local())]),
    (&dead_asset::RULE, &[Broken(dead_asset::covers, dead_asset::finding)]),
    (&redirect_loop::RULE, &[Broken(redirect_loop::covers, redirect_loop::finding)]),
    (&dead_sitemap_entry::RULE, &[Broken(dead_sitemap_entry::covers, dead_sitemap_entry::finding)]),
    (&unreadable_sitemap::RULE, &[Surveyed(|audit| unreadable_sitemap::check(audit).boxed_local())]),
    (&closed_to_crawlers::RULE, &[Surveyed(|audit| closed_to_crawlers::check(audit).boxed_local())]),
    (&noindex::RULE, &[Surveyed(|audit| noindex::check(audit).boxed_local())]),
    (&placeholder_metadata::RULE, &[Surveyed(|audit| placeholder_metadata::check(audit).boxed_local())]),
    (&missing_metadata::RULE, &[Surveyed(|audit| missing_metadata::check(audit).boxed_local())]),
    (&duplicate_metadata::RULE, &[Surveyed(|audit| duplicate_metadata::check(audit).boxed_local())]),
    (
        &dead_metadata_target::RULE,
        &[
            Broken(dead_metadata_target::covers, dead_metadata_target::finding),
            Surveyed(|audit| dead_metadata_target::check(audit).boxed_local()),
        ],
    ),
    (
        &missing_favicon::RULE,
        &[
            Broken(missing_favicon::covers, missing_favicon::finding),
            Surveyed(|audit| missing_favicon::check(audit).boxed_local()),
        ],
    ),
    (&dead_outside_link::RULE, &[Visited(|audit| dead_outside_link::check(audit).boxed_local())]),
];

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    CHECKS.iter().map(|(rule, _)| *rule)
}

fn checks() -> impl Iterator<Item = &'static LinkCheck> {
    CHECKS.iter().flat_map(|(_, checks)| *checks)
}

/// What every rule of this layer reads.
#[derive(Clone, Copy)]
struct LinkAudit<'a> {
    context: &'a Context,
    live: Live<'a>,
    graph: &'a Graph,
}

pub async fn run(context: &Context, live: Live<'_>) -> Outcome {
    let audit = LinkAudit { context, live, graph: &live.survey.graph };
    let mut outcome = audit.coverage();
    let visits = checks().filter_map(|check| match check {
        Visited(check) => Some(check(audit)),
        Broken(..) | Surveyed(_) => None,
    });
    let (own, visited) = tokio::join!(audit.own_findings(), future::join_all(visits));
    outcome.findings = own;
    visited.into_iter().for_each(|part| outcome.absorb(part));
    outcome
}

impl<'a> LinkAudit<'a> {
    async fn own_findings(self) -> Vec<Finding> {
        let references = broken::all(self).await;
        let mut findings = Vec::new();
        for check in checks() {
            match check {
                Broken(covers, finding) => {
                    let covered =
                        references.iter().filter(|broken| covers(Breakage::of(broken.reference, broken.end)));
                    findings.extend(covered.map(|broken| finding(self, broken)));
                }
                Surveyed(check) => findings.extend(check(self).await),
                Visited(_) => {}
            }
        }
        findings
    }

    fn coverage(self) -> Outcome {
        let (graph, survey) = (self.graph, self.live.survey);
        let own = || {
            graph.references.iter().filter(|reference| {
                !matches!(graph.targets[reference.to].answer, Answer::Outside | Answer::NotAsked)
            })
        };
        let count =
            |kinds: &[LinkKind]| own().filter(|reference| kinds.contains(&reference.link.kind)).count();
        let files: BTreeSet<Id> = own()
            .filter(|it| !it.link.kind.navigates() && it.link.kind != LinkKind::Sitemap)
            .map(|it| it.to)
            .collect();
        let mut covered = vec![format!(
            "{}, {} and {}",
            text::count(self.pages().count(), "page"),
            text::count(count(&[LinkKind::Link, LinkKind::Frame]), "link"),
            text::count(files.len(), "file")
        )];
        match count(&[LinkKind::SitemapEntry]) {
            0 => {}
            entries => covered.push(text::count(entries, "sitemap entry")),
        }
        let mut not_covered = survey.not_covered.clone();
        let unrendered = graph.pages().filter(|(_, page)| page.has_scripts && !page.is_rendered).count();
        if unrendered > survey.left_to_other_shards.len() {
            let pages = text::count(unrendered - survey.left_to_other_shards.len(), "page");
            not_covered
                .push(format!("Links that scripts may add on {pages} that the browser did not render"));
        }
        let spared = graph.spared.iter().map(|id| &graph.targets[*id]);
        let spared = spared.filter(|target| matches!(target.answer, Answer::NotAsked));
        // A query may hold the token itself.
        let spared =
            Vec::from_iter(spared.map(|target| address::decoded(target.url.path())).collect::<BTreeSet<_>>());
        if !spared.is_empty() {
            not_covered.push(format!(
                "Links that were left alone, as they may change data or sign out: {}",
                text::list(&spared, 8)
            ));
        }
        Outcome { covered, not_covered, incomplete: survey.incomplete.clone(), ..Outcome::default() }
    }

    fn pages(self) -> impl Iterator<Item = (Id, &'a PageFacts)> {
        real_pages(self.graph)
    }

    fn url(self, id: Id) -> &'a Url {
        &self.graph.targets[id].url
    }

    fn shown(self, id: Id) -> String {
        shown(self.graph, id)
    }

    /// The same on every host, however the address is spelled and whatever its query.
    fn identity(self, id: Id) -> String {
        let url = self.url(id);
        format!("{}#{}", address::page_key(url.path()), url.fragment().unwrap_or_default())
    }

    /// Finds the files behind many pages at once, which on a hosted preview takes a request each.
    async fn prepare_to_trace(self, pages: impl Iterator<Item = Id>) {
        let pages: BTreeSet<Id> = pages.collect();
        stream::iter(pages)
            .for_each_concurrent(8, async |id| drop(self.live.tracer.file(self.url(id)).await))
            .await;
    }

    /// Where a value of a page's head is written.
    async fn place_of(self, page: Id, meta: &Meta) -> Location {
        self.live.tracer.value(self.url(page), &meta.value, meta.line, None).await
    }
}

fn real_pages(graph: &Graph) -> impl Iterator<Item = (Id, &PageFacts)> {
    graph.pages().filter(|(_, page)| !page.in_doubt)
}

fn shown(graph: &Graph, id: Id) -> String {
    text::clip(&address::shown(&graph.targets[id].url), 150)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_breakage_belongs_to_exactly_one_rule() {
        use LinkKind::*;
        let kinds = [
            Link,
            Frame,
            Image,
            Script,
            Style,
            Font,
            Media,
            Icon,
            Hint,
            Canonical,
            Social,
            SitemapEntry,
            Sitemap,
        ];
        for breakage in kinds.map(Breakage::Dead).into_iter().chain([Breakage::Loop]) {
            let owners = checks().filter(|check| matches!(check, Broken(covers, _) if covers(breakage)));
            assert_eq!(owners.count(), 1, "{breakage:?}");
        }
    }
}
