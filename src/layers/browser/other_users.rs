//! The site as a visitor who is signed out sees it, and as the second test user does.

use std::time::Instant;

use url::Url;

use super::{BrowserRun, change, confirm, judge};
use crate::explore::{self, Effort, Exploration};
use crate::process::lock;
use crate::record::Script;
use crate::record::script::Persona;
use crate::text;

/// Every page is opened, and those where these two begin are used. `until` gives the end of a share of the time.
pub(super) async fn check(run: &BrowserRun<'_>, until: impl Fn(f64) -> Instant) {
    let accounts = &run.browser.policy().accounts;
    let others = [Persona::Visitor, Persona::SecondUser];
    for user in others
        .into_iter()
        .filter(|user| run.browser.is_signed_in() && (*user == Persona::Visitor || accounts.has(*user)))
    {
        let (browser, base) =
            (run.browser.acting_as(user), run.sites.map(|sites| sites.base.browser().acting_as(user)));
        let sites = run.sites.zip(base.as_ref()).map(|(sites, base)| sites.on(&browser, base));
        let (reported, changes, covered, gaps, parsed) = Default::default();
        let hints = run.hints.clone();
        let own = BrowserRun {
            browser: &browser,
            sites: sites.as_ref(),
            hints,
            reported,
            changes,
            covered,
            gaps,
            parsed,
            ..*run
        };
        let mut used = Vec::from_iter(
            lock(&accounts.doors)
                .iter()
                .filter(|_| user == Persona::Visitor)
                .filter_map(|path| browser.address_of(path)),
        );
        used.push(browser.home().clone());
        used.sort();
        used.dedup();
        let inputs = Box::pin(walk(&own, &used, &until)).await;
        lock(&run.covered).push(format!("{}: gave {}.", user.occasion(), text::count(inputs, "input")));
        hand_over(own, run, user);
    }
}

async fn walk(run: &BrowserRun<'_>, used: &[Url], until: impl Fn(f64) -> Instant) -> usize {
    if let Some(sites) = run.sites.filter(|_| run.browser.user() == Persona::Visitor) {
        Box::pin(change::compare(run, sites, used, until(0.3))).await;
    }
    let Exploration { mut traces, .. } = explore::explore(run.browser, used, Effort::Light, until(0.3)).await;
    let rest = run.live.survey.rendered.iter().map(|page| page.url.clone()).filter(|url| !used.contains(url));
    traces.extend(explore::open_pages(run.browser, &Vec::from_iter(rest)).await);
    confirm::confirm_all(run, judge::suspects(&traces, &Default::default())).await;
    traces.iter().flat_map(|trace| &trace.transitions).filter(|one| one.control.is_some()).count()
}

/// What the first user met too is not told again.
fn hand_over(own: BrowserRun, run: &BrowserRun, user: Persona) {
    let mark = |script: &mut Script, sentence: &mut String| {
        script.user = Some(user);
        *sentence = format!("{}: {sentence}", user.occasion());
    };
    let known = Vec::from_iter(lock(&run.reported).iter().map(|one| one.finding.id.clone()));
    for mut one in lock(&own.reported).drain(..).filter(|one| !known.contains(&one.finding.id)) {
        if let Some(script) = &mut one.finding.evidence.script {
            mark(script, &mut one.finding.failure);
        }
        lock(&run.reported).push(one);
    }
    let mut changes = lock(&run.changes);
    for mut change in lock(&own.changes).drain(..) {
        if changes.iter().all(|other| other.id != change.id) {
            mark(&mut change.script, &mut change.summary);
            changes.push(change);
        }
    }
    lock(&run.gaps).append(&mut lock(&own.gaps));
}
