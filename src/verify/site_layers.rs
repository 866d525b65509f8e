//! The part of verifying that needs the site.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use futures_util::FutureExt;
use tokio::sync::oneshot;

use super::{Scope, Timed, beside, films, site_gaps};
use crate::config::UsageError;
use crate::driver::Browser;
use crate::layers::accessibility::{self, Auditor};
use crate::layers::browser::{self, Briefing, Camera, StateVisitor};
use crate::layers::conformance::{self, Plans};
use crate::layers::{Context, Live, Outcome, links, review, security};
use crate::process::lock;
use crate::record::script::Persona;
use crate::record::{Event, GapKind, Layer, ScriptRun};
use crate::repo::Tree;
use crate::site::{PageVisitor, Site, SiteError, Survey, SurveyPlan, Tracer};

#[derive(Default)]
pub(super) struct OnSite {
    pub notes: Vec<String>,
    pub results: Vec<(Layer, Timed)>,
    /// Absent if there was no site to check.
    pub venue: Option<Venue>,
}

/// The running site, and the browser on it.
pub(super) struct Venue {
    pub site: Arc<Site>,
    pub context: Context,
    pub out_of_focus: Vec<url::Url>,
    /// Started when it is first needed.
    browser: Option<Result<Browser, String>>,
    sign_in: Option<ScriptRun>,
}

pub(super) async fn check(
    tree: &Arc<Tree>,
    site: impl Future<Output = Result<Arc<Site>, SiteError>>,
    scope: &Scope,
) -> Result<OnSite, UsageError> {
    let mut on_site = OnSite::default();
    let mut selected: Vec<_> =
        Layer::ALL.into_iter().filter(|layer| layer.needs_site() && scope.selects(*layer)).collect();
    let plans = match scope.selects(Layer::Conformance).then(|| conformance::plans(&scope.context(tree))) {
        Some(Err(outcome)) => {
            selected.retain(|layer| *layer != Layer::Conformance);
            on_site.results.push((Layer::Conformance, (*outcome).into()));
            None
        }
        other => other.and_then(Result::ok),
    };
    let mut end_all = |outcome: &dyn Fn() -> Outcome| {
        on_site.results.extend(selected.iter().map(|layer| (*layer, outcome().into())));
    };
    let given = scope.settings.url.is_some() || scope.settings.site.is_some();
    // A migration is proven on a running database.
    let touches_sql = scope
        .change
        .iter()
        .flat_map(|change| &change.files)
        .any(|file| file.path.contains("supabase/migrations/"));
    if selected.is_empty() && !given && !touches_sql && scope.replays.is_empty() {
        return Ok(on_site);
    }
    if scope.touches_only_ignored_paths() && scope.replays.is_empty() {
        end_all(&|| Outcome::skipped("The change touches only `ignore-paths`."));
        return Ok(on_site);
    }
    match site.await {
        Err(SiteError::Usage(error)) => return Err(error),
        Err(SiteError::Absent(reason)) => end_all(&|| Outcome::skipped(&reason)),
        Err(SiteError::Unavailable(reason)) => end_all(&|| Outcome::incomplete(&reason)),
        Err(SiteError::Walled(wall)) => end_all(&|| Outcome::incomplete(wall.to_string())),
        Err(SiteError::Build(failure)) => {
            end_all(&|| Outcome::incomplete("The build failed, so there is no site to check."));
            let outcome =
                Outcome { findings: vec![review::failed_build::finding(&failure)], ..Outcome::default() };
            on_site.results.push((Layer::Review, outcome.into()));
        }
        Ok(site) => {
            on_site.notes.clone_from(&site.notes);
            if !site.schema.faults.is_empty() {
                on_site.results.push((Layer::Review, review::failed_migration::check(&site.schema).into()));
            }
            let mut venue = Venue {
                site,
                context: scope.context(tree),
                out_of_focus: Vec::new(),
                browser: None,
                sign_in: None,
            };
            if !selected.is_empty() {
                let _ = venue.browser().await;
            }
            if !selected.is_empty() || scope.selects(Layer::Security) {
                on_site.results.extend(Box::pin(venue.run_layers(scope, plans)).await);
            }
            on_site.venue = Some(venue);
        }
    }
    Ok(on_site)
}

impl Venue {
    /// The browser, signed in if the user has said how.
    pub async fn browser(&mut self) -> Result<Browser, String> {
        if let Some(browser) = &self.browser {
            return browser.clone();
        }
        let launched = Browser::launch(&self.site.home, &self.site.policy, false)
            .await
            .map_err(|error| error.to_string());
        if let Ok(browser) = &launched {
            let Context { tree, settings, deadline, .. } = &self.context;
            self.sign_in =
                deadline.race(Box::pin(super::sign_in(browser, &self.site, tree, settings))).await.flatten();
        }
        self.browser.insert(launched).clone()
    }

    /// Ends the browser, and says how many writes it held back.
    pub async fn close(self) -> usize {
        let Some(Ok(browser)) = self.browser else { return 0 };
        let held = browser.held_writes();
        browser.close().await;
        held
    }

    async fn run_layers(&mut self, scope: &Scope, plans: Option<Plans>) -> Vec<(Layer, Timed)> {
        let (context, deadline) = (&self.context, self.context.deadline);
        let tracer = Tracer::new(context.tree.clone(), self.site.clone());
        let browser = self
            .browser
            .as_ref()
            .map_or(Err("No browser was needed."), |started| started.as_ref().map_err(String::as_str));
        let auditor = Auditor::default();
        let audits = scope.selects(Layer::Accessibility);
        let on_page: &PageVisitor = &|page, url| {
            let auditor = auditor.clone();
            async move {
                if audits {
                    auditor.visit(page, url).await
                }
            }
            .boxed()
        };
        let on_state: &StateVisitor = &|page, url, steps| {
            let auditor = auditor.clone();
            async move { auditor.visit_state(page, url, steps).await }.boxed()
        };

        let surveyors =
            [Layer::Links, Layer::Accessibility].into_iter().filter(|layer| scope.selects(*layer));
        surveyors.clone().for_each(|layer| scope.progress.send(Event::Started(layer)));
        let started = Instant::now();
        let survey = Survey::take(SurveyPlan {
            site: &self.site,
            settings: &scope.settings,
            tracer: &tracer,
            change: scope.change.as_deref(),
            browser: browser.ok(),
            visitor: (audits || scope.selects(Layer::Browser) || plans.is_some()).then_some(on_page),
            focus: scope.settings.given.focus.as_ref().and_then(|files| tracer.reach_of(files)),
            keeps_to_focus: (scope.settings.given.only_changed || scope.only_compares) && plans.is_none(),
            deadline,
        })
        .await;
        let surveying = started.elapsed();
        self.out_of_focus.clone_from(&survey.out_of_focus);

        if let Some(browser) = browser.ok().filter(|browser| audits && browser.is_signed_in()) {
            deadline.race(Box::pin(visit_doors(browser, on_page))).await;
        }
        let base_site = scope.base.as_ref().and_then(|base| base.site.get()?.as_ref().ok());
        let live = Live {
            site: &self.site,
            base: base_site.map(|(site, _)| &**site),
            survey: &survey,
            tracer: &tracer,
            browser,
        };
        let (hand_over, hints) = oneshot::channel();
        let promises = async move {
            let timed = scope
                .run(Layer::Conformance, deadline, conformance::run(context, live, &plans?, &scope.compiled))
                .await?;
            let _ = hand_over.send(timed.outcome.scripts.clone());
            Some(timed)
        };
        let hints = hints.map(Result::unwrap_or_default).boxed();
        let base = match &scope.base {
            Some(base) if browser.is_ok() && scope.selects(Layer::Browser) => base.browser(context).await,
            _ => None,
        };
        let sites = match (browser, &base) {
            (Ok(head), Some(Ok(base))) => {
                let sites = beside::sites(context, &tracer, head, base).await;
                Some(Ok(if scope.only_compares || scope.settings.given.only_changed {
                    sites.brief()
                } else {
                    sites
                }))
            }
            (_, Some(Err(reason))) => Some(Err(reason.as_str())),
            _ => None,
        };
        let both = sites.as_ref().map(|sites| sites.as_ref().map_err(|reason| *reason));
        let briefing = Briefing {
            visitor: audits.then_some(on_state),
            sign_in: self.sign_in.as_ref(),
            sites: both,
            hints,
            only_compares: scope.only_compares,
        };
        let (links, served, promises, explored) = tokio::join!(
            scope.run(Layer::Links, deadline, links::run(context, live)),
            scope.run(Layer::Security, deadline, security::run_served(context, live)),
            promises,
            scope.run(Layer::Browser, deadline, browser::run(context, live, briefing)),
        );
        if let Ok(browser) = browser {
            deadline
                .race(Box::pin(browser::show_states(
                    browser,
                    &scope.states,
                    on_state,
                    Instant::now() + deadline.remaining(),
                )))
                .await;
        }
        if let (Some(base), Some(Ok(sites))) = (&scope.base, both) {
            deadline.race(Box::pin(base.note_states(sites, &auditor))).await;
        }
        let audited = scope.run(Layer::Accessibility, deadline, accessibility::run(live, &auditor)).await;

        let layers =
            [Layer::Links, Layer::Security, Layer::Conformance, Layer::Browser, Layer::Accessibility];
        let results = layers.into_iter().zip([links, served, promises, explored, audited]);
        let mut results: Vec<_> = results.filter_map(|(layer, timed)| Some((layer, timed?))).collect();
        if let Some(head) = browser.ok().filter(|_| context.out.is_some()) {
            let camera = Camera { context, live, head, sites: both.and_then(Result::ok) };
            Box::pin(films::add(camera, &mut results)).await;
        }
        drop(sites);
        if let Some(Ok(base)) = base {
            base.close().await;
        }
        // Without the browser layer, the first site layer answers for pages that show nothing.
        if !scope.selects(Layer::Browser)
            && let Some((layer, timed)) = results.iter_mut().find(|(layer, _)| layer.needs_site())
        {
            let sparse = deadline.race(Box::pin(browser::check_sparse_pages(context, live))).await;
            let mut sparse = sparse.unwrap_or_else(|| Outcome::incomplete(deadline.reason()));
            sparse.findings.iter_mut().for_each(|finding| finding.layer = *layer);
            timed.outcome.absorb(sparse);
        }
        let gaps = site_gaps::of(context, live, self.sign_in.as_ref());
        for (layer, timed) in results.iter_mut().filter(|(layer, _)| layer.needs_site()) {
            let renders = matches!(layer, Layer::Browser | Layer::Accessibility);
            timed
                .outcome
                .gaps
                .extend(gaps.iter().filter(|gap| renders || gap.kind != GapKind::NotRendered).cloned());
            if surveyors.clone().any(|surveyor| surveyor == *layer) {
                timed.time += surveying;
            }
            if browser.is_ok_and(Browser::is_gone) {
                timed.outcome.incomplete = Some(
                    "The browser ended in mid-run. Run again, with more memory if it recurs.".to_owned(),
                );
            }
        }
        results
    }
}

/// A user who is signed in is often sent away from the sign-in page.
async fn visit_doors(browser: &Browser, visit: &PageVisitor<'_>) {
    let (visitor, doors) = (
        browser.acting_as(Persona::Visitor),
        BTreeSet::from_iter(lock(&browser.policy().accounts.doors).clone()),
    );
    for url in doors.iter().filter_map(|path| browser.address_of(path)) {
        if let Ok(page) = visitor.open().await
            && page.goto(&url).await.is_ok()
        {
            visit(&page, &url).await;
        }
    }
}
