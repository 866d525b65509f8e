//! The model's review, which comes last so that it can be told what the browser saw.

use std::collections::BTreeMap;

use super::site_layers::Venue;
use super::{Scope, Timed, beside};
use crate::layers::review::{self, Stage};
use crate::layers::{Context, Outcome};
use crate::record::Layer;
use crate::site::Tracer;

/// Adds to the review layer's result. `context` has a budget of its own, as the site may have used up the first.
pub(super) async fn add(
    scope: &Scope,
    context: &Context,
    mut venue: Option<&mut Venue>,
    results: &mut BTreeMap<Layer, Timed>,
) {
    let Some(model) = context.model.as_ref().filter(|_| scope.selects(Layer::Review)) else { return };
    let changes = results.get(&Layer::Browser).map(|timed| timed.outcome.changes.clone()).unwrap_or_default();
    let Some(so_far) = results.get_mut(&Layer::Review) else { return };
    let proven = &so_far.outcome.findings;
    let work = async {
        let head = match &mut venue {
            Some(venue) => {
                venue.context.deadline = context.deadline;
                venue
                    .browser()
                    .await
                    .map(|head| (head, Tracer::new(context.tree.clone(), venue.site.clone())))
            }
            None => {
                Err("No site was opened. Select a layer that needs one, or give `--site` or `--url`."
                    .to_owned())
            }
        };
        let (head, tracer) = match &head {
            Ok(ready) => ready,
            Err(why) => return review::read(context, model, proven, &changes, Err(why)).await,
        };
        let base = async { scope.base.as_ref()?.browser(context).await?.ok() }.await;
        let sites = async { Some(beside::sites(context, tracer, head, base.as_ref()?).await) }.await;
        let stage = Stage { head, tracer, sites: sites.as_ref() };
        let outcome = review::read(context, model, proven, &changes, Ok(stage)).await;
        drop(sites);
        if let Some(base) = base {
            base.close().await;
        }
        outcome
    };
    let Some(Timed { outcome, time }) = scope.run(Layer::Review, context.deadline, work).await else {
        return;
    };
    // The model also reads languages that analysis does not, so the layer is skipped only if both are.
    let skipped = so_far.outcome.skipped.take().filter(|_| outcome.skipped.is_some());
    so_far.outcome.absorb(Outcome { skipped, ..outcome });
    so_far.time += time;
}
