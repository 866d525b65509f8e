//! Links and SEO: what the survey's graph of addresses shows to be dead, and what the pages' heads say.

mod closed_to_crawlers;
mod dead_asset;
mod dead_fragment;
mod dead_link;
mod dead_metadata_target;
mod dead_outside_link;
mod dead_sitemap_entry;
mod duplicate_metadata;
mod fault;
mod fragment_trial;
mod missing_favicon;
mod missing_metadata;
mod near_match;
mod noindex;
mod outside;
mod placeholder_metadata;
mod redirect_loop;
mod unreadable_sitemap;

use std::collections::BTreeSet;

use futures_util::{StreamExt, stream};
use url::Url;

use super::{Context, Live, Outcome, Rule};
use crate::record::{Finding, Location};
use crate::site::address;
use crate::site::html::{Kind, Meta};
use crate::site::survey::graph::{Answer, Graph, Id, PageFacts};
use crate::text;

pub const RULES: &[&Rule] = &[
    &dead_link::RULE,
    &dead_fragment::RULE,
    &dead_asset::RULE,
    &redirect_loop::RULE,
    &dead_sitemap_entry::RULE,
    &unreadable_sitemap::RULE,
    &closed_to_crawlers::RULE,
    &noindex::RULE,
    &placeholder_metadata::RULE,
    &missing_metadata::RULE,
    &duplicate_metadata::RULE,
    &dead_metadata_target::RULE,
    &missing_favicon::RULE,
    &dead_outside_link::RULE,
];

/// What every rule of this layer reads.
#[derive(Clone, Copy)]
struct Audit<'a> {
    context: &'a Context,
    live: Live<'a>,
    graph: &'a Graph,
}

pub async fn run(context: &Context, live: Live<'_>) -> Outcome {
    let audit = Audit { context, live, graph: &live.survey.graph };
    let mut outcome = audit.coverage();
    let (own, fragments, outside) =
        tokio::join!(audit.own_findings(), dead_fragment::check(audit), dead_outside_link::check(audit));
    outcome.findings = own;
    outcome.absorb(fragments);
    outcome.absorb(outside);
    outcome
}

impl<'a> Audit<'a> {
    async fn own_findings(self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for fault in fault::all(self).await {
            findings.push(match fault.reference.link.kind {
                _ if fault.is_loop() => redirect_loop::finding(&fault),
                Kind::Link | Kind::Frame => dead_link::finding(self, &fault),
                Kind::SitemapEntry | Kind::Sitemap => dead_sitemap_entry::finding(self, &fault),
                Kind::Canonical | Kind::Social => dead_metadata_target::finding(self, &fault),
                Kind::Icon => missing_favicon::finding(self, &fault),
                Kind::Image | Kind::Script | Kind::Style | Kind::Font | Kind::Media | Kind::Hint => {
                    dead_asset::finding(self, &fault)
                }
            });
        }
        findings.extend(unreadable_sitemap::check(self).await);
        findings.extend(closed_to_crawlers::check(self).await);
        findings.extend(noindex::check(self).await);
        findings.extend(placeholder_metadata::check(self).await);
        findings.extend(missing_metadata::check(self).await);
        findings.extend(duplicate_metadata::check(self).await);
        findings.extend(dead_metadata_target::check_canonicals(self).await);
        findings.extend(missing_favicon::check(self).await);
        findings
    }

    fn coverage(self) -> Outcome {
        let (graph, survey) = (self.graph, self.live.survey);
        let own = || {
            graph.references.iter().filter(|reference| {
                !matches!(graph.targets[reference.to].answer, Answer::Outside | Answer::NotAsked)
            })
        };
        let count = |kinds: &[Kind]| own().filter(|reference| kinds.contains(&reference.link.kind)).count();
        let files: BTreeSet<Id> = own()
            .filter(|it| !it.link.kind.navigates() && it.link.kind != Kind::Sitemap)
            .map(|it| it.to)
            .collect();
        let mut covered = vec![format!(
            "{}, {} and {}",
            text::count(self.pages().count(), "page"),
            text::count(count(&[Kind::Link, Kind::Frame]), "link"),
            text::count(files.len(), "file")
        )];
        match count(&[Kind::SitemapEntry]) {
            0 => {}
            entries => covered.push(text::count(entries, "sitemap entry")),
        }
        let mut not_covered = survey.not_covered.clone();
        let unrendered = graph.pages().filter(|(_, page)| page.has_scripts && !page.is_rendered).count();
        if unrendered > survey.left_to_other_shards {
            let pages = text::count(unrendered - survey.left_to_other_shards, "page");
            not_covered
                .push(format!("Links that scripts may add on {pages} that the browser did not render"));
        }
        let is_spared = |url: &Url| crate::driver::RequestPolicy::is_irreversible(url);
        let spared = graph
            .targets
            .iter()
            .filter(|target| matches!(target.answer, Answer::NotAsked) && is_spared(&target.url));
        let spared: Vec<_> = spared.map(|target| address::shown(&target.url)).collect();
        if !spared.is_empty() {
            not_covered.push(format!("Links that may sign out or delete: {}", text::list(&spared, 3)));
        }
        Outcome { covered, not_covered, incomplete: survey.incomplete.clone(), ..Outcome::default() }
    }

    /// The pages that are known to be real.
    fn pages(self) -> impl Iterator<Item = (Id, &'a PageFacts)> {
        self.graph.pages().filter(|(_, page)| !page.in_doubt)
    }

    fn url(self, id: Id) -> &'a Url {
        &self.graph.targets[id].url
    }

    fn shown(self, id: Id) -> String {
        text::clip(&address::shown(self.url(id)), 150)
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
