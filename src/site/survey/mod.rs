//! What several layers read, gathered once: pages, links and scripts.

mod crawl;
mod frontier;
pub mod graph;
mod production;
mod seeds;
mod sitemap;

use std::collections::BTreeSet;

use futures_util::future::BoxFuture;
use url::Url;

use self::crawl::Crawl;
use self::graph::{Answer, Graph, Id};
use super::html::Kind;
use super::http::Failure;
use super::{Site, Tracer};
use crate::config::Settings;
use crate::driver::{Browser, Page};
use crate::process::Deadline;
use crate::repo::Change;

/// Called with each distinct, real page once it has loaded and settled and its links were read.
pub type PageVisitor<'a> = dyn for<'p> Fn(&'p Page, &'p Url) -> BoxFuture<'p, ()> + Sync + 'a;

/// What was gathered once for all layers.
#[derive(Debug, Default)]
pub struct Survey {
    /// Distinct real pages that the browser rendered, changed pages first, then home, then as found.
    pub rendered: Vec<SurveyedPage>,
    /// Real pages that were checked over HTTP only.
    pub unrendered: Vec<SurveyedPage>,
    /// Pages that lead to a sign-in that we did not pass.
    pub behind_sign_in: Vec<SurveyedPage>,
    /// The site's own scripts, linked or loaded by any page.
    pub scripts: BTreeSet<Url>,
    /// What the survey left out, for every site layer's coverage.
    pub not_covered: Vec<String>,
    /// Why it could not finish; this leaves every site layer incomplete.
    pub incomplete: Option<String>,
    pub graph: Graph,
    pub home: Id,
}

#[derive(Debug, Clone)]
pub struct SurveyedPage {
    pub url: Url,
    pub title: String,
    /// Whether the change touches this page's source.
    pub changed: bool,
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
    pub deadline: Deadline,
}

impl Survey {
    pub async fn take(plan: SurveyPlan<'_>) -> Self {
        let mut crawl = Crawl::new(plan.site, plan.settings, plan.tracer);
        let finished = plan.deadline.race(crawl.cover()).await;
        let is_lost = |answer: &Answer| {
            matches!(
                answer,
                Answer::Failed(Failure::Connection(_) | Failure::TimedOut) | Answer::Status(500..)
            )
        };
        if finished.is_some() && crawl.graph.targets.iter().any(|target| is_lost(&target.answer)) {
            plan.deadline.race(crawl.check_pulse()).await;
        }
        let mut survey =
            Self { incomplete: crawl.stopped.clone(), home: crawl.graph.end(crawl.home), ..Self::default() };
        survey.incomplete = survey.incomplete.or(finished.is_none().then(|| plan.deadline.reason()));
        survey.not_covered.extend(crawl.frontier.not_covered());
        let graph = crawl.graph;
        for (id, facts) in graph.pages().filter(|(_, facts)| !facts.in_doubt) {
            let title = facts.head.title.clone().unwrap_or_default().value;
            survey.unrendered.push(SurveyedPage {
                url: graph.targets[id].url.clone(),
                title,
                changed: false,
            });
        }
        let scripts = graph.references.iter().filter(|reference| reference.link.kind == Kind::Script);
        let scripts = scripts.map(|reference| &graph.targets[graph.end(reference.to)]);
        survey.scripts = scripts
            .filter(|target| matches!(target.answer, Answer::File))
            .map(|target| target.url.clone())
            .collect();
        Self { graph, ..survey }
    }
}
