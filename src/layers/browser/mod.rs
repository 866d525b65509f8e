//! The browser layer: press every control, submit every form, play the game and listen.

mod confirm;
mod control;
mod explain;
mod explore;
mod game;
mod journeys;
mod press;
mod rules;
mod second_look;
mod suspect;
mod tally;

use std::sync::Mutex;

use futures_util::future::BoxFuture;
use futures_util::{StreamExt, stream};
use url::Url;

pub use rules::RULES;

use self::tally::Tally;
use super::{Context, Live, Outcome};
use crate::driver::{Browser, Page, Pool, lock};
use crate::record::script::Step;
use crate::record::{Finding, Script, ScriptRun};
use crate::text;

/// Pages spend much of their time waiting, so a few more than there are cores keeps the machine busy.
fn workers() -> usize {
    std::thread::available_parallelism().map_or(3, |cores| (cores.get() + 1).min(6))
}

/// Called with each state that use reveals, and the steps that lead to it.
pub type StateVisitor<'a> = dyn for<'p> Fn(&'p Page, &'p Url, &'p [Step]) -> BoxFuture<'p, ()> + Sync + 'a;

/// What the browser layer is given besides the site.
pub struct Briefing<'a> {
    pub visitor: Option<&'a StateVisitor<'a>>,
    /// How the user's sign-in journey ended.
    pub sign_in: Option<&'a ScriptRun>,
    /// Scripts that may reach what blind play cannot, once they are known.
    pub hints: BoxFuture<'a, Vec<Script>>,
}

/// What every part of the layer shares. Findings are kept as they come, so the deadline loses none.
struct Run<'a> {
    context: &'a Context,
    live: Live<'a>,
    browser: &'a Browser,
    visitor: Option<&'a StateVisitor<'a>>,
    /// Each with the shape of its control, by which the items of one list are known.
    findings: Mutex<Vec<(Finding, Option<String>)>>,
    tally: Mutex<Tally>,
    pages: Pool<'a>,
    parsed: explain::Parsed,
}

pub async fn run(context: &Context, live: Live<'_>, briefing: Briefing<'_>) -> Outcome {
    let browser = match live.browser {
        Ok(browser) => browser,
        Err(reason) => return Outcome::incomplete(reason),
    };
    let (findings, tally, parsed) = Default::default();
    let pages = Pool::new(browser);
    let run = Run { context, live, browser, visitor: briefing.visitor, findings, tally, pages, parsed };
    let work = async {
        journeys::check(&run, briefing.sign_in).await;
        let games = explore::explore(&run).await;
        run.pages.drain();
        if !games.is_empty() {
            game::check_all(&run, games, &briefing.hints.await).await;
        }
    };
    let finished = context.deadline.race(Box::pin(work)).await.is_some();

    let mut outcome = std::mem::take(&mut *lock(&run.tally)).into_outcome(browser);
    outcome.findings = suspect::merge_by_line(std::mem::take(&mut *lock(&run.findings)));
    outcome.not_covered.extend(live.survey.not_covered.iter().cloned());
    let walled = &live.survey.behind_sign_in;
    let paths = |changed_only: bool| -> Vec<String> {
        walled
            .iter()
            .filter(|page| page.changed || !changed_only)
            .map(|page| browser.path_of(&page.url))
            .collect()
    };
    let remedy = "Name a journey that signs in as `sign-in`";
    if !walled.is_empty() {
        outcome.notes.push(format!(
            "Not checked, being behind a sign-in: {}. {remedy}.",
            text::list(&paths(false), 6)
        ));
    }
    let changed = paths(true);
    let unchecked = (!changed.is_empty())
        .then(|| format!("The change touches {}, behind a sign-in. {remedy}.", text::list(&changed, 3)));
    let overrun = (!finished).then(|| context.deadline.reason());
    outcome.incomplete = live.survey.incomplete.clone().or(overrun).or(outcome.incomplete).or(unchecked);
    outcome
}

impl Run<'_> {
    fn report(&self, finding: Finding) {
        lock(&self.findings).push((finding, None));
    }

    fn tally(&self, note: impl FnOnce(&mut Tally)) {
        note(&mut lock(&self.tally));
    }
}

/// The results of a few at a time, in the order given.
async fn in_parallel<F: Future>(work: impl IntoIterator<Item = F>) -> Vec<F::Output> {
    let numbered: Vec<_> = work
        .into_iter()
        .enumerate()
        .map(|(index, one)| async move { (index, Box::pin(one).await) })
        .collect();
    let mut results: Vec<_> = stream::iter(numbered).buffer_unordered(workers()).collect().await;
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
