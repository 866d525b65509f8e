//! The part of verifying that needs the site.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Scope, Timed};
use crate::config::UsageError;
use crate::layers::{Live, Outcome, links, review, security};
use crate::record::{Layer, ScriptRun};
use crate::repo::Tree;
use crate::site::{Site, SiteError, Survey, SurveyPlan, Tracer};

#[derive(Default)]
pub(super) struct OnSite {
    pub target: Option<String>,
    pub notes: Vec<String>,
    pub held_writes: usize,
    results: Vec<(Layer, Timed)>,
}

pub(super) async fn open(
    tree: &Arc<Tree>,
    site: impl Future<Output = Result<Arc<Site>, SiteError>>,
    scope: &Scope,
) -> Result<OnSite, UsageError> {
    let mut on_site = OnSite::default();
    let selected: Vec<_> = scope.settings.layers.iter().copied().filter(|layer| layer.needs_site()).collect();
    let mut end_all = |outcome: &dyn Fn() -> Outcome| {
        on_site.results.extend(selected.iter().map(|layer| (*layer, outcome().into())));
    };
    let given = scope.settings.url.is_some() || scope.settings.site.is_some();
    if selected.is_empty() && !given {
        return Ok(on_site);
    }
    if scope.touches_only_ignored_paths() {
        end_all(&|| Outcome::skipped("The change touches only `ignore-paths`."));
        return Ok(on_site);
    }
    match site.await {
        Err(SiteError::Usage(error)) => return Err(error),
        Err(SiteError::Absent(reason)) => end_all(&|| Outcome::skipped(&reason)),
        Err(SiteError::Unavailable(reason)) => end_all(&|| Outcome::incomplete(&reason)),
        Err(SiteError::Build(failure)) => {
            end_all(&|| Outcome::incomplete("The build failed, so there is no site to check."));
            let outcome =
                Outcome { findings: vec![review::failed_build::finding(&failure)], ..Outcome::default() };
            on_site.results.push((Layer::Review, outcome.into()));
        }
        Ok(site) => {
            let context = scope.context(tree);
            let tracer = Tracer::new(tree.clone(), site.clone());
            let survey = Survey::take(SurveyPlan {
                site: &site,
                settings: &scope.settings,
                tracer: &tracer,
                change: scope.change.as_deref(),
                browser: None,
                visitor: None,
                deadline: context.deadline,
            })
            .await;
            let live = Live { site: &site, survey: &survey, tracer: &tracer, browser: Err("No browser.") };
            let links = scope.run(Layer::Links, context.deadline, links::run(&context, live)).await;
            let served =
                scope.run(Layer::Security, context.deadline, security::run_served(&context, live)).await;
            on_site.results.extend(links.map(|timed| (Layer::Links, timed)));
            on_site.results.extend(served.map(|timed| (Layer::Security, timed)));
            on_site.target = Some(site.target.clone());
            on_site.notes.clone_from(&site.notes);
        }
    }
    Ok(on_site)
}

impl OnSite {
    pub async fn finish(
        &mut self,
        _scope: &Scope,
        results: &mut BTreeMap<Layer, Timed>,
    ) -> BTreeMap<String, ScriptRun> {
        for (layer, timed) in self.results.drain(..) {
            let result = results.entry(layer).or_default();
            result.outcome.absorb(timed.outcome);
            result.time += timed.time;
        }
        BTreeMap::new()
    }
}
