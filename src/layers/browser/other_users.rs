//! The site as an admin sees it, a visitor who is signed out, and the second test user.

use std::collections::HashSet;
use std::time::Instant;

use url::Url;

use super::{BrowserRun, change, confirm, judge, records};
use crate::driver::observation::{Control, Trace};
use crate::explore::{self, Effort, Exploration};
use crate::process::lock;
use crate::record::script::Persona;
use crate::record::{GapKind, Script};
use crate::text;

const MOST_ROUTES: usize = 30;
const MOST_ADMIN_PAGES: usize = 4;
/// One more control is mostly the link to the admin's own pages.
const FEWEST_OWN_CONTROLS: usize = 3;

/// `record` tells of one that was created and seen again. `until` gives the end of a share of the time.
pub(super) async fn check(run: &BrowserRun<'_>, record: &mut Option<String>, until: impl Fn(f64) -> Instant) {
    let accounts = &run.browser.policy().accounts;
    let others = [Persona::Admin, Persona::Visitor, Persona::SecondUser];
    for user in others
        .into_iter()
        .filter(|user| run.browser.is_signed_in() && (*user == Persona::Visitor || accounts.has(*user)))
    {
        let (browser, base) =
            (run.browser.acting_as(user), run.sites.map(|sites| sites.base.browser().acting_as(user)));
        let base = base.filter(|base| user != Persona::Admin || base.is_signed_in());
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
        let traces = Box::pin(walk(&own, &until)).await;
        let inputs = traces.iter().flat_map(|trace| &trace.transitions).filter(|one| one.control.is_some());
        let done = match traces.is_empty() {
            true => "found no further page".to_owned(),
            false => format!("gave {}", text::count(inputs.count(), "input")),
        };
        lock(&run.covered).push(format!("{}: {done}.", user.occasion()));
        if user == Persona::Admin && record.is_none() {
            *record =
                records::see_one_last(&own, &traces).await.map(|seen| format!("{}: {seen}", user.occasion()));
        }
        hand_over(own, run, user);
    }
}

/// An admin's own pages are used in full. The other two use the pages where they begin, and open the rest.
async fn walk(run: &BrowserRun<'_>, until: impl Fn(f64) -> Instant) -> Vec<Trace> {
    let user = run.browser.user();
    let ((used, opened), effort, share) = match user {
        Persona::Admin => (admin_pages(run).await, Effort::Full, 0.6),
        _ => (first_pages(run).await, Effort::Light, 0.3),
    };
    if let Some(sites) = run.sites.filter(|_| user != Persona::SecondUser && !used.is_empty()) {
        Box::pin(change::compare(run, sites, &used, until(0.3))).await;
    }
    let Exploration { mut traces, .. } = explore::explore(run.browser, &used, effort, until(share)).await;
    traces.extend(opened);
    confirm::confirm_all(run, judge::suspects(&traces, &Default::default())).await;
    traces
}

/// The pages to use, and the openings of the rest.
type Pages = (Vec<Url>, Vec<Trace>);

async fn first_pages(run: &BrowserRun<'_>) -> Pages {
    let browser = run.browser;
    let doors = lock(&browser.policy().accounts.doors).clone();
    let doors = doors.iter().filter(|_| browser.user() == Persona::Visitor);
    let mut pages = Vec::from_iter(doors.filter_map(|path| browser.address_of(path)));
    pages.push(browser.home().clone());
    pages.sort();
    pages.dedup();
    let rest = run.live.survey.rendered.iter().map(|page| page.url.clone());
    let opened = explore::open_pages(browser, &Vec::from_iter(rest.filter(|url| !pages.contains(url)))).await;
    (pages, opened)
}

/// Used are those with controls that the first user finds on no page, the richest first.
async fn admin_pages(run: &BrowserRun<'_>) -> Pages {
    let admin = run.browser;
    let routes = lock(&admin.policy().accounts.routes).clone();
    let mut pages = Vec::from_iter(routes.iter().filter_map(|path| admin.address_of(path)));
    let crawled = run.live.survey.rendered.iter().map(|page| page.url.clone());
    pages.extend(Vec::from_iter(crawled.filter(|url| !pages.contains(url))));
    pages.sort_by_key(|url| !url.as_str().contains("admin"));
    let leave_out = |how: &str, pages: &[Url]| {
        let paths = Vec::from_iter(pages.iter().map(|page| admin.path_of(page)));
        if !paths.is_empty() {
            run.leave_out(
                GapKind::Limit,
                format!("{how} as an admin: {}.", text::clip(&paths.join(", "), 300)),
            );
        }
    };
    leave_out("Not opened", &pages.split_off(pages.len().min(MOST_ROUTES)));
    let controls = |trace: &Trace| {
        let shown = trace.transitions.iter().take(1).flat_map(|load| &load.after.controls);
        HashSet::<_>::from_iter(shown.map(Control::identity))
    };
    let common = explore::open_pages(&admin.acting_as(Persona::FirstUser), &pages).await;
    let mut known = HashSet::<_>::from_iter(common.iter().flat_map(controls));
    let opened = explore::open_pages(admin, &pages).await;
    let count_own = |trace| controls(trace).into_iter().filter(|one| known.insert(one.clone())).count();
    let mut own = Vec::from_iter(opened.iter().map(count_own).zip(&pages));
    own.retain(|(count, _)| *count >= FEWEST_OWN_CONTROLS);
    own.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    let mut used = Vec::from_iter(own.into_iter().map(|(_, page)| page.clone()));
    leave_out("Opened but not used", &used.split_off(used.len().min(MOST_ADMIN_PAGES)));
    let rest = opened.into_iter().zip(&pages).filter(|(_, page)| !used.contains(page));
    let rest = rest.map(|(trace, _)| trace).collect();
    (used, rest)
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
