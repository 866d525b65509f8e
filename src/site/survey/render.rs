//! The crawl in the browser: pages are rendered in waves, and what they add is crawled in between.

use std::collections::{BTreeSet, HashMap, HashSet};

use futures_util::{StreamExt, stream};
use url::Url;

use super::SurveyPlan;
use super::crawl::Crawl;
use super::graph::{Answer, Id, MAY_LEAD_HOME};
use super::judge::{Case, Judge, Standing};
use super::sample::Sample;
use super::view::{self, View};
use crate::driver::not_found::Appearance;
use crate::driver::{Browser, Disposition, DriverError, Pool};
use crate::site::html::{Link, LinkContext, LinkKind};
use crate::site::http::Want;
use crate::site::routes::Routes;
use crate::site::{address, html};

const AT_ONCE: usize = 3;
const LITTLE_TEXT: usize = 600;

pub(super) struct Rendering {
    pub sample: Sample,
    /// The real pages that fell to this shard.
    pub visited: Vec<Id>,
    /// Those that scripts left with little text.
    pub terse: HashSet<Id>,
    /// The site's own scripts that pages loaded.
    pub scripts: BTreeSet<Url>,
    pub failures: Vec<(Id, DriverError)>,
    /// The looks of rendered pages, by their place.
    looks: HashMap<String, Vec<(Id, Appearance)>>,
    ineffective: Vec<Id>,
    /// Where scripts sent a visitor.
    destinations: HashSet<Id>,
}

impl Rendering {
    pub fn new(plan: &SurveyPlan) -> Self {
        let sample = Sample::new(plan.settings.max_pages, plan.settings.given.shard, plan.visitor.is_some());
        let (visited, terse, scripts, failures, looks, ineffective, destinations) = Default::default();
        Self { sample, visited, terse, scripts, failures, looks, ineffective, destinations }
    }

    pub async fn run(&mut self, crawl: &mut Crawl<'_>, plan: &SurveyPlan<'_>, browser: &Browser) {
        let judge = Judge::new(plan.site, plan.tracer, browser);
        let pool = &Pool::new(browser);
        let mut focus = plan.focus.as_ref().filter(|_| plan.keeps_to_focus);
        while crawl.stopped.is_none() && !browser.is_gone() && self.failures.len() < AT_ONCE {
            let graph = &crawl.graph;
            let home = graph.end(crawl.home);
            // Addresses in doubt are compared with the home page, so that goes first, and alone.
            let has_routes = graph.pages().any(|(_, page)| page.is_shell || page.in_doubt);
            let first = Some(home)
                .filter(|home| has_routes && graph.page(*home).is_some() && !self.sample.has_chosen(*home));
            let urgency =
                |id: Id| if plan.changes(&graph.targets[id].url) { 0 } else { 1 + u8::from(id != home) };
            let is_aside =
                |id: &Id| *id != home && focus.is_some_and(|it| !it.includes(&graph.targets[*id].url));
            self.sample.passed_over = graph
                .pages()
                .map(|(id, _)| id)
                .filter(|id| is_aside(id) && !self.sample.has_chosen(*id))
                .collect();
            let wave = self.sample.next_wave(graph, first, urgency);
            if wave.is_empty() {
                // Only another page may link to one that shows a changed file, such as a product's.
                let visited = self.visited.iter().map(|id| &graph.targets[*id].url);
                match focus.take() {
                    Some(focus) if !focus.is_shown_by(visited) => continue,
                    _ => break,
                }
            }
            let linked: HashSet<Id> =
                graph.references.iter().map(|reference| graph.end(reference.to)).collect();
            let cases: Vec<_> =
                wave.iter().map(|choice| (self.case(crawl, choice.id, &linked), choice.is_ours)).collect();
            let judge = &judge;
            let attempts = cases.into_iter().map(|(case, is_ours)| async move {
                let result = match render(judge, pool, plan, &case, is_ours).await {
                    Err(_) if !browser.is_gone() => {
                        pool.drain();
                        render(judge, pool, plan, &case, is_ours).await
                    }
                    result => result,
                };
                (case.id, is_ours, result)
            });
            let mut results = stream::iter(attempts).buffered(AT_ONCE);
            while let Some((id, is_ours, result)) = results.next().await {
                match result {
                    Ok((view, standing)) => self.take(crawl, judge, id, is_ours, view, standing),
                    Err(error) => self.failures.push((id, error)),
                }
                if self.failures.len() >= AT_ONCE {
                    break;
                }
            }
            drop(results);
            if has_routes && plan.tracer.routes().0.is_empty() && judge.bundled.get().is_none() {
                let routes = self.bundled_routes(plan).await;
                crawl.seed_routes(&routes);
                judge.bundled.get_or_init(|| routes);
            }
            crawl.run().await;
        }
        self.settle_ineffective(crawl);
    }

    fn case(&self, crawl: &Crawl, id: Id, linked: &HashSet<Id>) -> Case {
        let url = crawl.graph.targets[id].url.clone();
        let page = crawl.graph.page(id);
        let served = page.map_or(0..0, |page| page.served.clone());
        Case {
            id,
            in_doubt: page.is_some_and(|page| page.in_doubt),
            is_home: id == crawl.graph.end(crawl.home),
            is_linked: linked.contains(&id),
            is_last_stop: self.destinations.contains(&id),
            served: crawl.graph.references[served]
                .iter()
                .map(|reference| reference.link.written.clone())
                .collect(),
            twins: self.looks.get(&place(&url)).cloned().unwrap_or_default(),
            url,
        }
    }

    fn take(
        &mut self,
        crawl: &mut Crawl,
        judge: &Judge,
        id: Id,
        is_ours: bool,
        view: View,
        standing: Standing,
    ) {
        let is_home = id == crawl.graph.end(crawl.home);
        let answer = match standing {
            Standing::Real => {
                if is_home {
                    judge.home.get_or_init(|| (id, view.appearance.clone()));
                }
                self.visited.extend(is_ours.then_some(id));
                let has_scripts = crawl.graph.page(id).is_some_and(|page| page.has_scripts);
                let length = view.appearance.text.trim().len();
                self.terse.extend((length == 0 || (has_scripts && length < LITTLE_TEXT)).then_some(id));
                return self.take_page(crawl, id, view);
            }
            Standing::SameAs(other) => Answer::Moved(other),
            Standing::NotFound => Answer::NotFoundPage { doubt: None },
            Standing::Starved => Answer::NotFoundPage {
                doubt: Some("The data that the page asked for could not be had here."),
            },
            Standing::Ineffective => {
                self.ineffective.push(id);
                Answer::NotFoundPage { doubt: Some(MAY_LEAD_HOME) }
            }
            Standing::Moved(_) | Standing::SignIn => {
                let to = view
                    .moved_to
                    .map(|to| crawl.enter(to, Want::Page, Some(id)))
                    .filter(|to| crawl.graph.end(*to) != id);
                self.destinations.extend(to);
                crawl.signed_out |= is_home && standing == Standing::SignIn;
                to.filter(|_| is_home || standing != Standing::SignIn).map_or(Answer::SignIn, Answer::Moved)
            }
        };
        self.sample.refund();
        crawl.answer(id, answer);
    }

    fn take_page(&mut self, crawl: &mut Crawl, id: Id, view: View) {
        let first_new = crawl.graph.references.len();
        let known_targets = crawl.graph.targets.len();
        crawl.refer(id, Some(&view.base), view.links());
        for request in view.requests.iter().filter(|request| {
            crawl.site.client.owns(&request.url) && request.disposition == Disposition::Sent
        }) {
            let Some(kind) = view::kind_of(request).filter(|_| {
                !html::is_toolbar_address(request.url.as_str())
                    && address::before_resizing(request.url.as_str()).is_none()
            }) else {
                continue;
            };
            let is_known = crawl
                .graph
                .id(&request.url)
                .is_some_and(|known| !crawl.graph.requested_only.contains(&known));
            let target = crawl.enter(request.url.clone(), Want::Asset, None);
            crawl.graph.requested.insert(target);
            if !is_known {
                crawl.graph.requested_only.insert(target);
                let link = Link::new(&address::shown(&request.url), kind, None);
                crawl.refer(id, None, vec![link.within(LinkContext::Requested(request.initiator.clone()))]);
            }
            if kind == LinkKind::Script && !request.failed() {
                self.scripts.insert(request.url.clone());
            }
        }
        let added = &crawl.graph.references[first_new..];
        let adds_links = added
            .iter()
            .any(|reference| reference.link.kind == LinkKind::Link && reference.to >= known_targets);
        let url = crawl.graph.targets[id].url.clone();
        let Some(page) = crawl.graph.page_mut(id) else { return };
        self.sample.productive.extend(adds_links.then_some(page.behaviour));
        page.head = view.head(&page.head);
        page.anchors.extend(view.anchors);
        (page.is_rendered, page.in_doubt) = (true, false);
        crawl.graph.classes.extend(view.classes);
        self.looks.entry(place(&url)).or_default().push((id, view.appearance));
    }

    async fn bundled_routes(&self, plan: &SurveyPlan<'_>) -> Routes {
        let mut routes = Routes::default();
        for script in self.scripts.iter().take(20) {
            if let Some(code) = plan.tracer.served(script).await {
                routes.0.extend(Routes::of_bundle(code.text()).0);
            }
        }
        routes
    }

    /// Where no hash route changes what is shown, they are filters with nothing to filter yet.
    fn settle_ineffective(&mut self, crawl: &mut Crawl) {
        let graph = &crawl.graph;
        if graph.pages().any(|(id, page)| page.is_rendered && graph.targets[id].url.fragment().is_some()) {
            return;
        }
        let home = graph.end(crawl.home);
        self.ineffective.drain(..).for_each(|id| crawl.answer(id, Answer::Moved(home)));
    }
}

async fn render(
    judge: &Judge<'_>,
    pool: &Pool<'_>,
    plan: &SurveyPlan<'_>,
    case: &Case,
    is_ours: bool,
) -> Result<(View, Standing), DriverError> {
    let page = pool.take().await?;
    let view = View::load(&page, &case.url, &case.served).await?;
    let unjudged =
        || DriverError::Unreachable("a made-up address, to compare it with, did not load".to_owned());
    let standing = judge.standing(case, &view).await.ok_or_else(unjudged)?;
    if let Some(visit) = plan.visitor.filter(|_| is_ours && standing == Standing::Real) {
        visit(&page, &case.url).await;
    }
    pool.give_back(page).await;
    Ok((view, standing))
}

/// The same for addresses that differ only in spelling or query.
fn place(url: &Url) -> String {
    format!(
        "{}#{}",
        address::page_key(url.path()),
        url.fragment().and_then(|route| route.split('?').next()).unwrap_or_default()
    )
}
