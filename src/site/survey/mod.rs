//! What several layers read, gathered once: pages, links and scripts.

mod crawl;
mod fetch;
mod frontier;
pub mod graph;
mod judge;
mod production;
mod render;
mod sample;
mod seeds;
mod sitemap;
mod view;

use std::collections::{BTreeMap, BTreeSet};

use futures_util::future::BoxFuture;
use url::Url;

use self::crawl::Crawl;
use self::graph::{Answer, Graph, Id};
use self::render::Rendering;
use super::html::LinkKind;
use super::http::Failure;
use super::{PageReach, Site, Thrown, Tracer, address};
use crate::config::Settings;
use crate::driver::{Browser, Page};
use crate::process::Deadline;
use crate::repo::Change;
use crate::text;

/// How many pages that answer 500 are asked for again, to learn what threw.
const MOST_PROVOKED: usize = 10;

/// Called with each distinct, real page once it has loaded and settled and its links were read.
pub type PageVisitor<'a> = dyn for<'p> Fn(&'p Page, &'p Url) -> BoxFuture<'p, ()> + Sync + 'a;

/// What was gathered once for all layers.
#[derive(Debug, Default)]
pub struct Survey {
    /// Distinct real pages that the browser rendered, changed pages first, then home, then as found.
    pub rendered: Vec<SurveyedPage>,
    /// Real pages that were checked over HTTP only.
    pub unrendered: Vec<SurveyedPage>,
    /// Pages that are made from none of the files in focus.
    pub out_of_focus: Vec<Url>,
    /// Pages that lead to a sign-in that we did not pass.
    pub behind_sign_in: Vec<SurveyedPage>,
    /// The site's own scripts, linked or loaded by any page.
    pub scripts: BTreeSet<Url>,
    /// What the survey left out, for every site layer's coverage.
    pub not_covered: Vec<String>,
    /// Why it could not finish; this leaves every site layer incomplete.
    pub incomplete: Option<String>,
    /// Those of `unrendered` that another shard renders.
    pub left_to_other_shards: Vec<SurveyedPage>,
    /// Whether the site stopped answering, so that failed requests say nothing about its links.
    pub went_down: bool,
    /// What the server printed for each address that answers 500.
    pub thrown: BTreeMap<Url, Thrown>,
    pub graph: Graph,
    /// The page on which a visitor arrives.
    pub home: Id,
}

#[derive(Debug, Clone)]
pub struct SurveyedPage {
    pub url: Url,
    pub title: String,
    /// Whether the change touches this page's source.
    pub changed: bool,
    /// False if the run keeps to some files, and this page is made from none of them.
    pub is_in_focus: bool,
    /// Whether it was rendered with so little text that it may be blank, an error screen or a spinner.
    pub says_little: bool,
}

pub struct SurveyPlan<'a> {
    pub site: &'a Site,
    pub settings: &'a Settings,
    pub tracer: &'a Tracer,
    pub change: Option<&'a Change>,
    /// Without one, only served HTML is crawled.
    pub browser: Option<&'a Browser>,
    /// With a visitor every page is rendered, up to the limit; without, only those whose scripts may add links.
    pub visitor: Option<&'a PageVisitor<'a>>,
    /// The pages that are made from the files in focus.
    pub focus: Option<PageReach<'a>>,
    /// Whether no layer needs the other pages rendered.
    pub keeps_to_focus: bool,
    pub deadline: Deadline,
}

impl SurveyPlan<'_> {
    fn changes(&self, page: &Url) -> bool {
        self.settings.given.first_pages.contains(super::address::page_key(page.path()))
            || self
                .change
                .is_some_and(|change| self.tracer.may_be_behind(page).iter().any(|file| change.touches(file)))
    }
}

impl Survey {
    pub async fn take(plan: SurveyPlan<'_>) -> Self {
        if let Some(cookies) = plan.browser.and_then(|browser| browser.cookie_header(&plan.site.home)) {
            plan.site.client.add_cookies(&cookies);
        }
        let mut crawl = Crawl::new(plan.site, plan.settings, plan.tracer);
        let (mut rendering, mut thrown) = (Rendering::new(&plan), BTreeMap::new());
        let work = async {
            crawl.cover().await;
            if let Some(browser) = plan.browser {
                rendering.run(&mut crawl, &plan, browser).await;
            }
            let failing =
                crawl.graph.targets.iter().filter(|target| matches!(target.answer, Answer::Status(500)));
            for url in failing.map(|target| &target.url).take(MOST_PROVOKED) {
                thrown.insert(url.clone(), plan.site.provoke(url, plan.tracer.tree()).await);
            }
            let has_lost = crawl.graph.targets.iter().any(|target| target.answer.may_mean_the_site_is_down());
            if crawl.stopped.is_none() && (has_lost || !rendering.failures.is_empty()) {
                crawl.check_pulse().await;
            }
        };
        let overrun = plan.deadline.race(Box::pin(work)).await.is_none().then(|| plan.deadline.reason());
        let went_down = crawl.stopped.is_some();
        let incomplete = crawl.stopped.take().or(overrun).or_else(|| trouble(&plan, &crawl, &rendering));
        let mut survey =
            Self { incomplete, went_down, thrown, home: crawl.graph.end(crawl.home), ..Self::default() };
        survey.not_covered = crawl.not_covered.into_iter().chain(crawl.frontier.not_covered()).collect();
        survey.graph = crawl.graph;
        survey.sort_pages(&plan, &rendering);
        survey.note_gaps(&plan, &rendering, crawl.signed_out);
        let graph = &survey.graph;
        let linked = graph.references.iter().filter(|reference| reference.link.kind == LinkKind::Script);
        let linked = linked.map(|reference| &graph.targets[graph.end(reference.to)]);
        let linked =
            linked.filter(|target| matches!(target.answer, Answer::File)).map(|target| target.url.clone());
        survey.scripts = linked.chain(rendering.scripts).collect();
        survey
    }

    pub fn covers_every_page(&self) -> bool {
        self.out_of_focus.is_empty()
    }

    /// Each page of the site that a gateway answered for, and how.
    pub fn outages(&self) -> Vec<(String, String)> {
        let graph = &self.graph;
        let linked = graph.references.iter().filter(|reference| reference.link.kind == LinkKind::Link);
        let pages = linked
            .map(|reference| graph.end(reference.to))
            .chain([self.home])
            .filter_map(|id| graph.targets.get(id));
        let failing = pages.filter_map(|target| match target.answer {
            Answer::Status(status @ 502..=504) => {
                Some((target.url.path().to_owned(), format!("answers {status}")))
            }
            _ => None,
        });
        failing.collect()
    }

    fn sort_pages(&mut self, plan: &SurveyPlan, rendering: &Rendering) {
        let graph = &self.graph;
        let visited = rendering.visited.iter().map(|id| &graph.targets[*id].url);
        let focus = plan.focus.as_ref().filter(|focus| focus.is_shown_by(visited));
        let surveyed = |id: Id| {
            let url = graph.targets[id].url.clone();
            let title = graph.page(id).and_then(|page| page.head.title.clone()).unwrap_or_default().value;
            SurveyedPage {
                changed: plan.changes(&url),
                is_in_focus: focus.is_none_or(|focus| focus.includes(&url)),
                says_little: rendering.terse.contains(&id),
                url,
                title,
            }
        };
        let visited: BTreeSet<Id> = rendering.visited.iter().copied().collect();
        let mut rendered: Vec<_> = visited.iter().map(|id| (*id, surveyed(*id))).collect();
        rendered.sort_by_key(|(id, page)| (!page.changed, *id != self.home));
        self.rendered = rendered.into_iter().map(|(_, page)| page).collect();
        let others: Vec<Id> = graph
            .pages()
            .filter(|(id, page)| !page.in_doubt && !visited.contains(id))
            .map(|(id, _)| id)
            .collect();
        if plan.settings.given.shard.is_some() {
            let chosen = others.iter().copied().filter(|id| rendering.sample.has_chosen(*id));
            self.left_to_other_shards = chosen.map(surveyed).collect();
        }
        self.unrendered = others.into_iter().map(surveyed).collect();
        let locked =
            (0..graph.targets.len()).filter(|id| matches!(graph.targets[*id].answer, Answer::SignIn));
        self.behind_sign_in = locked.map(surveyed).collect();
    }

    fn note_gaps(&mut self, plan: &SurveyPlan, rendering: &Rendering, signed_out: bool) {
        let graph = &self.graph;
        let shown = |id: Id| text::clip(&address::shown(&graph.targets[id].url), 80);
        let left_out: Vec<_> = graph
            .pages()
            .filter(|(id, _)| !rendering.sample.has_chosen(*id))
            .map(|(id, _)| shown(id))
            .collect();
        let aside = self.rendered.iter().filter(|page| !page.is_in_focus).map(|page| page.url.clone());
        let passed_over = rendering.sample.passed_over.iter().map(|id| graph.targets[*id].url.clone());
        self.out_of_focus = aside.chain(passed_over).collect();
        let aside = Vec::from_iter(self.out_of_focus.iter().map(address::shown));
        if !aside.is_empty() {
            self.not_covered.push(format!(
                "{} that no changed file is part of, and that the browser did not use: {}",
                text::count(aside.len(), "page"),
                text::list(&aside, 20)
            ));
        }
        if rendering.sample.is_full() && !left_out.is_empty() {
            self.not_covered.push(format!(
                "{} past `max-pages` ({}), checked over HTTP but not rendered: {}",
                text::count(left_out.len(), "page"),
                plan.settings.max_pages,
                text::list(&left_out, 20)
            ));
        }
        let locked: Vec<_> = self.behind_sign_in.iter().map(|page| address::shown(&page.url)).collect();
        let remedy =
            if plan.settings.sign_in.is_some() { "" } else { "; name a `sign-in` journey to check them" };
        if !locked.is_empty() {
            let count = text::count(locked.len(), "page");
            self.not_covered.push(format!("{count} behind a sign-in: {}{remedy}", text::list(&locked, 5)));
        } else if signed_out {
            self.not_covered
                .push(format!("The pages behind the sign-in that the home page leads to{remedy}"));
        }
    }
}

/// Why a survey that ran to its end still did not see what it should have.
fn trouble(plan: &SurveyPlan, crawl: &Crawl, rendering: &Rendering) -> Option<String> {
    let graph = &crawl.graph;
    let shown = |id: Id| address::shown(&graph.targets[id].url);
    if let Some((id, error)) = rendering.failures.first() {
        return Some(format!("{} could not be rendered: {error}.", shown(*id)));
    }
    if plan.browser.is_some_and(Browser::is_gone) {
        return Some("The browser ended before every page was rendered.".to_owned());
    }
    let home = graph.end(crawl.home);
    match &graph.targets[home].answer {
        Answer::Page(_) => {}
        Answer::SignIn => {
            return Some(
                "The home page asks for a sign-in that was not passed. Name or fix the `sign-in` journey."
                    .to_owned(),
            );
        }
        Answer::Failed(failure) => return Some(format!("The home page {failure}, so no page was checked.")),
        Answer::Outside => {
            return Some("The home page sends visitors to another site, so no page was checked.".to_owned());
        }
        _ => return Some("The home page could not be read, so no page was checked.".to_owned()),
    }
    let is_cut_short = |id: &Id| {
        matches!(
            graph.targets[*id].answer,
            Answer::Failed(Failure::TimedOut | Failure::TooLarge(_) | Failure::Connection(_))
        )
    };
    let linked = graph
        .references
        .iter()
        .filter(|reference| reference.link.kind == LinkKind::Link)
        .map(|reference| graph.end(reference.to));
    if let Some((id, Answer::Failed(failure))) =
        linked.filter(is_cut_short).min().map(|id| (id, &graph.targets[id].answer))
    {
        return Some(format!("{} {failure}, so it could not be checked.", shown(id)));
    }
    let unseen =
        graph.pages().find(|(_, page)| plan.browser.is_none() && (page.is_shell || page.in_doubt))?;
    Some(format!("Scripts make what {} shows, and there is no browser to run them.", shown(unseen.0)))
}
