//! Goes through pages and the states that use reveals, breadth first. Each level is planned in a fixed order,
//! so what is pressed does not depend on which page loads faster.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use url::Url;

use super::control::{Control, Kind, State};
use super::press::{self, Swept};
use super::rules::{failed_request, uncaught_error};
use super::suspect::Suspect;
use super::{Run, confirm, game, in_parallel, second_look};
use crate::driver::interpreter::{Game, Stage, Stop};
use crate::driver::{Activity, LogPosition, PHONE, Page, Patience};
use crate::record::Severity;
use crate::record::script::{Expectation, Step};
use crate::text;

const LEVELS: usize = 4;
const MOST_PRESSES: usize = 700;
const MOST_STATES: usize = 60;
const MOST_AUDITED_STATES: usize = 24;
/// Of controls that differ only in name, as the days of a calendar do, in one state.
const MOST_OF_A_SHAPE: usize = 24;
const BATCH: usize = 10;

/// What has been pressed so far.
#[derive(Default)]
struct Plan {
    times: HashMap<String, usize>,
    known: HashSet<String>,
    /// The labels of controls that lay behind something, by their keys.
    behind: BTreeMap<String, String>,
    presses: usize,
    states: usize,
    audited: HashSet<String>,
}

/// Returns the states in which a game, or something that should make sound, was found.
pub(super) async fn explore(run: &Run<'_>) -> Vec<(State, Game)> {
    let mut level = Swept::default();
    for opened in in_parallel(run.live.survey.rendered.iter().map(|page| open(run, &page.url))).await {
        level.absorb(opened);
    }
    let (mut plan, mut games) = (Plan::default(), Vec::new());
    for depth in 0..=LEVELS {
        let Swept { states, suspects, quiet, games: found } = std::mem::take(&mut level);
        games.extend(found);
        let mut suspects = suspects;
        suspects.extend(
            in_parallel(quiet.into_iter().map(|quiet| second_look::try_again(run, quiet)))
                .await
                .into_iter()
                .flatten(),
        );
        confirm::confirm_all(run, suspects).await;
        if depth == LEVELS {
            break;
        }
        let audited = states.iter().filter(|state| run.visitor.is_some() && plan.audits(state));
        in_parallel(audited.map(|state| audit(run, state)).collect::<Vec<_>>()).await;
        let chosen: Vec<_> = states.iter().map(|state| (state, plan.choose(run, state))).collect();
        let batches = chosen.iter().flat_map(|(state, controls)| {
            controls.chunks(BATCH).map(|batch| press::sweep(run, state, batch))
        });
        for swept in in_parallel(batches).await {
            level.absorb(swept);
        }
    }
    for (_, label) in plan.behind.iter().filter(|(key, _)| !plan.known.contains(*key)) {
        run.tally(|tally| tally.leave_out("Controls that stayed behind something else", label));
    }
    let mut seen = HashSet::new();
    // A page is played from its first state that is a game.
    games.sort_by_key(|(_, game): &(State, Game)| !game.is_game);
    games.retain(|(state, _)| seen.insert(state.page.clone()));
    games
}

impl Plan {
    fn choose(&mut self, run: &Run, state: &State) -> Vec<Control> {
        let revealed = state.steps.len() > 1;
        let path = run.browser.path_of(&state.page);
        // One header may work on one page and lack its script on another.
        let scripts = text::digest(&Vec::from_iter(state.scripts.iter().map(Url::path)));
        let (mut chosen, mut of_shape) = (Vec::new(), HashMap::new());
        let behind = state.controls.iter().filter(|control| control.behind && control.kind != Kind::Link);
        self.behind.extend(behind.map(|control| (control.key(), control.label())));
        let fresh = state.controls.iter().filter(|control| !revealed || !self.known.contains(&control.key()));
        for control in fresh.filter(|control| control.is_usable()).collect::<Vec<_>>() {
            self.known.insert(control.key());
            let times = self.times.entry(format!("{} {scripts}", control.key())).or_default();
            // Every copy of an unwired control is cheap to press, and is an occurrence to list.
            let wanted = match control {
                Control { kind: Kind::Link | Kind::Form, .. } | Control { shared: true, .. } => 1,
                _ if control.is_wired() => 3,
                _ => 12,
            };
            let alike: &mut usize = of_shape.entry((&control.shape, control.wiring)).or_default();
            if *times >= wanted {
                continue;
            } else if control.captcha {
                run.tally(|tally| tally.leave_out("Forms with a CAPTCHA, which is never attempted", &path));
            } else if *alike >= MOST_OF_A_SHAPE {
                run.tally(|tally| {
                    tally.leave_out(&format!("Controls past {MOST_OF_A_SHAPE} of one kind"), &path)
                });
            } else if self.presses >= MOST_PRESSES || (revealed && self.states >= MOST_STATES) {
                let limit =
                    format!("Controls past the limits of {MOST_PRESSES} presses and {MOST_STATES} states");
                run.tally(|tally| tally.leave_out(&limit, &path));
            } else {
                (*times, *alike, self.presses) = (*times + 1, *alike + 1, self.presses + 1);
                chosen.push(control.clone());
            }
        }
        if state.depth() > 0 && !chosen.is_empty() {
            self.states += 1;
            run.tally(|tally| tally.states += 1);
        }
        chosen
    }

    /// States that differ only in which item of a list was opened are audited once.
    fn audits(&mut self, state: &State) -> bool {
        let new: BTreeSet<_> = state
            .controls
            .iter()
            .filter(|control| !self.known.contains(&control.key()))
            .map(|control| &control.shape)
            .collect();
        let opener = if new.is_empty() { state.steps.last().map(ToString::to_string) } else { None };
        state.depth() > 0
            && self.audited.len() < MOST_AUDITED_STATES
            && self.audited.insert(format!("{new:?} {opener:?}"))
    }
}

async fn audit(run: &Run<'_>, state: &State) {
    let (Some(visitor), Ok(page)) = (run.visitor, run.pages.take().await) else { return };
    if state.enter(&page, &[]).await.is_ok() {
        visitor(&page, &state.page, &state.steps).await;
    }
    run.pages.give_back(page).await;
}

async fn open(run: &Run<'_>, url: &Url) -> Swept {
    let path = run.browser.path_of(url);
    let steps = vec![Step::Go(path.clone())];
    let state = State {
        page: url.clone(),
        steps,
        controls: Vec::new(),
        load_errors: Vec::new(),
        scripts: Vec::new(),
    };
    let mut swept = Swept::default();
    let opened = async {
        let page = run.pages.take().await?;
        look_around(run, &page, state.clone(), &mut swept).await?;
        run.pages.give_back(page).await;
        Ok::<(), Stop>(())
    };
    match opened.await {
        Ok(()) => run.tally(|tally| tally.pages += 1),
        Err(stop @ Stop::Failed(..)) => {
            swept.suspects.push(Suspect::on_load(&state, Expectation::PageLoads, stop))
        }
        Err(stop) => run
            .tally(|tally| _ = tally.incomplete.insert(format!("Could not check {path}: {}.", stop.seen()))),
    }
    swept
}

/// Checks the page as it loads, and lists its controls: in a consent banner, at desktop width and at phone width.
async fn look_around(run: &Run<'_>, page: &Page, mut state: State, swept: &mut Swept) -> Result<(), Stop> {
    let mut stage = Stage::new(page);
    page.goto(&state.page).await?;
    let loaded = page.since(LogPosition::default());
    state.load_errors = loaded.errors.iter().map(|error| error.message.clone()).collect();
    let scripts = loaded.requests.iter().filter(|request| request.kind == "Script" && !request.failed());
    let scripts = scripts.map(|request| request.url.clone()).filter(|url| run.site_owns(url));
    state.scripts = Vec::from_iter(scripts.collect::<BTreeSet<_>>());
    warn_of_loading(run, &state.page, &loaded).await;
    let blank = stage.is_blank().await?;
    let expectations = if blank {
        vec![Expectation::PageLoads]
    } else {
        vec![Expectation::NoError, Expectation::NoBrokenValue]
    };
    for expectation in expectations {
        if let Err(stop) = stage.step(&Step::Expect(expectation.clone()), &[]).await {
            swept.suspects.push(Suspect::on_load(&state, expectation, stop));
        }
    }

    let in_banner =
        run.controls(page, true).await?.into_iter().map(|control| Control { shared: true, ..control });
    let banner = state.after(&[], in_banner.collect());
    page.dismiss_consent(&[]).await?;
    state.controls = run.controls(page, false).await?;
    swept.games.extend(game::worth_playing(&stage, &state).await);
    page.resize(PHONE).await?;
    page.settle(Patience::Glance).await?;
    let resize = Step::Resize { width: PHONE.0, height: PHONE.1 };
    let phone = State {
        steps: [&[resize], &state.steps[..]].concat(),
        ..state.after(&[], run.controls(page, false).await?)
    };
    swept.suspects.extend(press::covered_only_here(&mut stage, &phone, &state).await);
    swept.states.extend([banner, state, phone]);
    Ok(())
}

/// Faults of loading that need not break the visitor's use.
async fn warn_of_loading(run: &Run<'_>, page: &Url, loaded: &Activity) {
    let foreign = |error: &&crate::driver::PageError| {
        !error.stack.is_empty()
            && error.stack.iter().all(|at| at.url.parse().is_ok_and(|url| !run.site_owns(&url)))
    };
    for error in loaded.errors.iter().filter(foreign) {
        let failure = format!("A script from another origin throws {}.", error.message);
        let finding = uncaught_error::RULE.finding(&error.message, run.live.tracer.page(page).await, failure);
        run.report(finding.severity(Severity::Warning).on_page(page.as_str()));
    }
    // Many pages ask for something optional as they load, so this only warns.
    let lost_data = loaded
        .requests
        .iter()
        .filter(|request| matches!(request.kind.as_str(), "XHR" | "Fetch") && !request.is_write());
    for request in lost_data.filter(|request| {
        matches!(request.status, Some(404 | 500..))
            && run.site_owns(&request.url)
            && !run.browser.policy().absent_backend
    }) {
        let (path, status) = (request.url.path(), request.status.unwrap_or_default());
        let at = run.live.tracer.request(page, path, &request.initiator).await;
        let finding = failed_request::RULE.finding(
            &format!("loading {path}"),
            at,
            format!("As the page loads, GET {path} answers {status}."),
        );
        run.report(finding.severity(Severity::Warning).on_page(page.as_str()));
    }
}

impl Run<'_> {
    fn site_owns(&self, url: &Url) -> bool {
        self.browser.policy().owns(url)
    }
}
