//! Gaps of the site as a whole, which no layer that reads it may pass over.

use url::Url;

use crate::layers::{Context, Live};
use crate::record::{Gap, GapKind, ScriptOutcome, ScriptRun};
use crate::site::address;

pub(super) fn of(context: &Context, live: Live, sign_in: Option<&ScriptRun>) -> Vec<Gap> {
    let changed_files = |url: &Url| {
        let mut files = live.tracer.may_be_behind(url);
        files.retain(|file| context.change.as_ref().is_some_and(|change| change.touches(file)));
        files
    };
    let refused = sign_in.filter(|run| run.outcome != ScriptOutcome::Held);
    let mut gaps = Vec::from_iter(refused.map(|run| Gap::new(GapKind::SignInFailed, &run.reason)));
    let lost = live.site.policy.accounts.lost.get();
    gaps.extend(
        lost.map(|why| Gap::new(GapKind::SignInFailed, format!("after a journey had signed out. {why}"))),
    );
    let unrestored = live.site.policy.data.as_ref().and_then(|data| data.failure.get());
    gaps.extend(unrestored.map(|why| Gap::new(GapKind::Unfinished, crate::text::sentence(why))));

    let mut outages = live.survey.outages();
    outages.extend(live.browser.map(|browser| browser.outages()).unwrap_or_default());
    for (path, how) in outages {
        let is_changed = live.site.home.join(&path).is_ok_and(|url| !changed_files(&url).is_empty());
        gaps.push(Gap::new(GapKind::SiteFailing, format!("{path} {how}")).changed(is_changed));
    }
    // One page speaks for all that are made from the same source.
    let rendered = live.survey.rendered.iter().chain(&live.survey.left_to_other_shards);
    let rendered: Vec<_> =
        rendered.filter(|page| page.changed).flat_map(|page| changed_files(&page.url)).collect();
    let unseen =
        live.survey.unrendered.iter().filter(|page| {
            page.changed && changed_files(&page.url).iter().any(|file| !rendered.contains(file))
        });
    gaps.extend(unseen.map(|page| Gap::new(GapKind::NotRendered, address::shown(&page.url)).changed(true)));
    gaps
}
