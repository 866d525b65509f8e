//! The browser layer: rules judge the traces of a walk, and what they suspect is confirmed.

mod age;
mod change;
mod confirm;
mod coverage;
mod doubt;
mod evidence;
mod explain;
mod film;
mod journeys;
mod judge;
mod merge;
mod other_users;
mod records;
mod rule;
mod rules;
mod script;
mod script_evidence;
mod suspect;

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::time::Instant;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use url::Url;

pub use self::age::{outcome_on_base, translate};
pub use self::doubt::missing_styles;
pub use self::film::{Camera, Film};
pub use self::rules::rules;
pub use self::script::{InputRoute, ScriptResult, Shortfall};
use super::{Context, Live, Outcome};
use crate::driver::observation::{Control, Trace};
use crate::driver::{Browser, Interpreter, Page, Pool};
use crate::explore::in_step::Sites;
use crate::explore::{self, Effort, Exploration, RevealedState};
use crate::process::{in_parallel, lock};
use crate::record::script::{Persona, Step};
use crate::record::{Finding, Gap, GapKind, Script, ScriptRun, SiteChange};

/// The share of the time after which the walk begins nothing new, so that what it saw can be confirmed.
const WALKING_SHARE: f64 = 0.55;
const MOST_AUDITED_STATES: usize = 24;
/// One experiment may build on another's trace, as a restart does on a game that has scored.
const ROUNDS_OF_EXPERIMENTS: usize = 2;

/// Called with each state that use reveals, and the steps that lead to it.
pub type StateVisitor<'a> = dyn for<'p> Fn(&'p Page, &'p Url, &'p [Step]) -> BoxFuture<'p, ()> + Sync + 'a;

/// What the browser layer is given besides the site.
pub struct Briefing<'a> {
    pub visitor: Option<&'a StateVisitor<'a>>,
    /// How the user's sign-in journey ended.
    pub sign_in: Option<&'a ScriptRun>,
    /// The head beside its base, or why the base could not be run. Absent with no base.
    pub sites: Option<Result<&'a Sites<'a>, &'a str>>,
    /// Scripts that may reach what blind play cannot, once they are known.
    pub hints: BoxFuture<'static, Vec<Script>>,
    /// Whether only the differences from the base are wanted.
    pub only_compares: bool,
}

/// What every part of the layer shares. Results are kept as they come, so the deadline loses none.
struct BrowserRun<'a> {
    context: &'a Context,
    live: Live<'a>,
    browser: &'a Browser,
    hints: Shared<BoxFuture<'static, Vec<Script>>>,
    sites: Option<&'a Sites<'a>>,
    reported: Mutex<Vec<Reported>>,
    changes: Mutex<Vec<SiteChange>>,
    covered: Mutex<Vec<String>>,
    gaps: Mutex<Vec<Gap>>,
    parsed: explain::Parsed,
}

struct Reported {
    finding: Finding,
    control: Option<Control>,
}

pub async fn run<'a>(context: &'a Context, live: Live<'a>, briefing: Briefing<'a>) -> Outcome {
    let run = match BrowserRun::new(context, live, briefing.hints) {
        Ok(run) => BrowserRun { sites: briefing.sites.and_then(Result::ok), ..run },
        Err(reason) => return Outcome::incomplete(reason),
    };
    if let Some(Err(reason)) = briefing.sites {
        run.not_compared(reason);
    }
    let walking_ends =
        |share: f64| Instant::now() + context.deadline.remaining().mul_f64(share * WALKING_SHARE);
    let work = async {
        if !briefing.only_compares {
            journeys::check(&run, briefing.sign_in).await;
        }
        let is_whole = !context.settings.given.only_changed;
        let pages = &Vec::from_iter(live.survey.rendered.iter().filter(|page| page.is_in_focus).cloned());
        let urls: Vec<_> = pages.iter().map(|page| page.url.clone()).collect();
        let mut compared = change::Compared::default();
        if let Some(sites) = run.sites {
            compared = Box::pin(change::compare(&run, sites, &urls, walking_ends(0.55))).await;
        }
        if briefing.only_compares {
            return;
        }
        // Other users take their share after the first.
        let until = walking_ends(
            match (run.browser.is_signed_in(), run.browser.policy().accounts.has(Persona::Admin)) {
                (_, true) => 0.55,
                (true, _) => 0.7,
                _ => 1.0,
            },
        );
        let effort = if is_whole || run.sites.is_none() {
            Effort::Full
        } else {
            Effort::Sparing(&compared.unaffected)
        };
        let Exploration { mut traces, states, gaps } =
            explore::explore(run.browser, &urls, effort, until).await;
        run.note_openings(pages, &traces, pages.len());
        lock(&run.gaps).extend(gaps);
        let scripts = run.experiment(&mut traces).await;
        run.note_use(pages.len(), states.len(), &traces);
        let mut suspects = judge::suspects(&traces, &scripts);
        suspects.extend(judge::crashes(&compared.traces, &suspects));
        suspects.iter_mut().for_each(|suspect| suspect.learn_way(&compared.silenced));
        confirm::confirm_all(&run, suspects).await;
        let makes_records = is_whole && run.browser.policy().is_disposable();
        let mut record = if makes_records { records::see_one_last(&run, &traces).await } else { None };
        if is_whole && run.sites.is_none() {
            Box::pin(change::walk_alone(&run, &traces, walking_ends(0.3))).await;
        }
        // A change that belongs to no page in particular may be to who may see what.
        if is_whole || live.survey.covers_every_page() {
            other_users::check(&run, &mut record, walking_ends).await;
        } else if run.browser.is_signed_in() {
            run.leave_out(
                GapKind::Limit,
                "The site as a visitor who is signed out, and as a second user.".to_owned(),
            );
        }
        if makes_records {
            records::note(&run, record);
        }
        if let Some(visitor) = briefing.visitor {
            show_states(run.browser, &states, visitor, walking_ends(1.4)).await;
        }
    };
    let overrun = context.deadline.race(Box::pin(work)).await.is_none().then(|| context.deadline.reason());
    run.note_limits();
    let incomplete = live.survey.incomplete.clone().or(overrun);
    Outcome { incomplete, not_covered: live.survey.not_covered.clone(), ..run.into_outcome() }
}

/// For a run without this layer: a page that shows nothing, or only an error, must not pass the others.
pub async fn check_sparse_pages(context: &Context, live: Live<'_>) -> Outcome {
    let Ok(run) = BrowserRun::new(context, live, async { Vec::new() }.boxed()) else {
        return Outcome::default();
    };
    let pages: Vec<_> = live.survey.rendered.iter().filter(|page| page.says_little).cloned().collect();
    let urls: Vec<_> = pages.iter().map(|page| page.url.clone()).collect();
    let traces = explore::open_pages(run.browser, &urls).await;
    let mut suspects = judge::suspects(&traces, &HashMap::new());
    suspects.retain(|suspect| suspect.rule.rule.id == rules::blank_page::RULE.rule.id);
    confirm::confirm_all(&run, suspects).await;
    run.note_openings(&pages, &traces, live.survey.rendered.len() + live.survey.unrendered.len());
    lock(&run.gaps).retain(|gap| matches!(gap.kind, GapKind::StillLoading | GapKind::PageDropped));
    run.into_outcome()
}

/// States that differ only in which item of a list was opened are shown once. None is begun after `until`.
pub async fn show_states(
    browser: &Browser,
    states: &[RevealedState],
    visitor: &StateVisitor<'_>,
    until: Instant,
) {
    let (pool, mut kinds) = (Pool::new(browser), HashSet::new());
    let mut distinct: Vec<_> = states.iter().filter(|state| kinds.insert(&state.kind)).collect();
    distinct.sort_by_key(|state| state.route.len());
    let show = async |state: &RevealedState| {
        if Instant::now() > until {
            return;
        }
        let Ok(page) = pool.take().await else { return };
        if script::follow(&mut Interpreter::new(&page), &state.route, 0..state.route.len()).await.is_ok() {
            let own = Some(state.page.clone()).filter(|url| browser.policy().owns(url));
            visitor(&page, &own.unwrap_or_else(|| page.url()), &state.route).await;
        }
        pool.give_back(page).await;
    };
    in_parallel(distinct.into_iter().take(MOST_AUDITED_STATES).map(|state| show(state))).await;
}

impl<'a> BrowserRun<'a> {
    fn new(
        context: &'a Context,
        live: Live<'a>,
        hints: BoxFuture<'static, Vec<Script>>,
    ) -> Result<Self, &'a str> {
        let (reported, changes, covered, gaps, parsed) = Default::default();
        Ok(Self {
            context,
            live,
            browser: live.browser?,
            hints: hints.shared(),
            sites: None,
            reported,
            changes,
            covered,
            gaps,
            parsed,
        })
    }

    /// Adds the traces that the rules ask for, and returns the script of each by its index.
    async fn experiment(&self, traces: &mut Vec<Trace>) -> HashMap<usize, Script> {
        let mut done: HashMap<usize, Script> = HashMap::new();
        for _ in 0..ROUNDS_OF_EXPERIMENTS {
            let wanted = rules::RULES.iter().flat_map(|rule| (rule.experiments)(traces));
            let scripts: Vec<_> =
                wanted.filter(|script| !done.values().any(|other| other == script)).collect();
            let made = in_parallel(
                scripts.iter().map(async |script| self.browser.perform(script, InputRoute::Fast).await.trace),
            )
            .await;
            scripts.iter().zip(&made).for_each(|(script, trace)| self.note_experiment(script, trace));
            done.extend((traces.len()..).zip(scripts));
            traces.extend(made);
        }
        done
    }

    async fn age_of(&self, suspect: &suspect::Suspect) -> age::Age {
        match self.sites {
            Some(sites) => Box::pin(age::age_of(sites, suspect)).await,
            None => age::Age::Unknown,
        }
    }

    fn report(&self, finding: Finding) {
        lock(&self.reported).push(Reported { finding, control: None });
    }

    fn has_reported(&self, rule: &str) -> bool {
        lock(&self.reported).iter().any(|one| one.finding.rule == rule)
    }

    fn leave_out(&self, kind: GapKind, what: String) {
        lock(&self.gaps).push(Gap::new(kind, what));
    }

    fn not_compared(&self, reason: &str) {
        match self.context.settings.given.same_behaviour {
            true => self.leave_out(
                GapKind::Unfinished,
                format!("`same-behaviour` needs the base, which could not be run: {reason}"),
            ),
            false => self.leave_out(GapKind::NotCompared, reason.to_owned()),
        }
    }

    fn into_outcome(self) -> Outcome {
        let mut changes = lock(&self.changes).clone();
        let findings = merge::merged(std::mem::take(&mut *lock(&self.reported)), &mut changes);
        let (covered, gaps) = (lock(&self.covered).clone(), lock(&self.gaps).clone());
        let reach = self.sites.filter(|_| self.context.change.is_some()).map(|sites| sites.code.reach());
        Outcome { findings, covered, gaps, changes, reach, ..Outcome::default() }
    }
}
