//! Looks for a finding that has no script by running its layer again.

use std::sync::Arc;

use anyhow::Result;
use url::Url;

use super::Ending;
use crate::cli::console;
use crate::config::Settings;
use crate::explore::RevealedState;
use crate::layers::review;
use crate::record::{Finding, Layer, LayerStatus, PromiseStatus, Record};
use crate::repo::{Change, Tree};
use crate::site::{Site, address};
use crate::verify::{Scope, verify};

pub(super) async fn run(
    tree: Arc<Tree>,
    mut settings: Settings,
    record: &Record,
    finding: &Finding,
) -> Result<Ending> {
    let page = finding.url.as_deref().and_then(|url| Url::parse(url).ok());
    let route = &finding.evidence.route;
    (settings.layers, settings.ignore_paths) = (layers_for(finding), Vec::new());
    settings.given.first_pages.extend(page.iter().map(|page| address::page_key(page.path()).to_owned()));
    // Only a migration that the change adds is held to apply.
    if let Some(base) = &record.base
        && let Ok(change) = Change::since(&tree, base).await
    {
        settings.given.added_files = change.added_paths();
    }
    let state = page.filter(|_| route.len() > 1).map(|page| RevealedState {
        page,
        route: route.clone(),
        kind: String::new(),
    });
    let scope = Scope {
        settings: Arc::new(settings),
        states: Vec::from_iter(state),
        progress: console::progress(),
        ..Scope::default()
    };
    let now =
        Box::pin(verify(&tree, Site::open(&tree, &scope.settings, &scope.progress), &scope)).await?.record;
    Ok(ending(record, &now, finding))
}

fn layers_for(finding: &Finding) -> Vec<Layer> {
    // Source layers alone build nothing.
    let needs_build = finding.url.is_some() || review::RULES_OF_THE_BUILD.contains(&finding.rule.as_str());
    match finding.layer {
        // An older record does not say in which state it showed, so the states are found again.
        Layer::Accessibility if finding.evidence.route.is_empty() => {
            vec![Layer::Accessibility, Layer::Browser]
        }
        layer if !layer.needs_site() && needs_build => vec![layer, Layer::Links],
        layer => vec![layer],
    }
}

fn ending(then: &Record, now: &Record, finding: &Finding) -> Ending {
    // An id may change when its line is edited.
    let is_same = |it: &&Finding| {
        it.id == finding.id
            || (&it.rule, it.location()) == (&finding.rule, finding.location()) && it.line.is_some()
    };
    if let Some(again) = now.findings.iter().find(is_same) {
        return Ending::Fails(format!("{}: {}", again.location(), again.failure));
    }
    let is_idle = |it: &&crate::record::LayerRecord| {
        it.status == LayerStatus::Incomplete
            || (it.status == LayerStatus::Skipped && it.name == finding.layer && it.name != Layer::Review)
    };
    if let Some(layer) = now.layers.iter().find(is_idle) {
        return Ending::CouldNotRun(layer.reason.clone().unwrap_or_default());
    }
    let was_checked = |claim: &String| {
        now.promises.iter().any(|it| it.claim == *claim && it.status != PromiseStatus::NotChecked)
    };
    match then.promises.iter().find(|it| it.finding.as_ref() == Some(&finding.id) && !was_checked(&it.claim))
    {
        Some(promise) => {
            Ending::CouldNotRun(format!("Its promise, from {}, cannot be checked here.", promise.source))
        }
        None => Ending::Holds,
    }
}
