//! One page's walk: it uses what is new where it stands, and goes back for the rest.

use std::collections::HashSet;
use std::time::Instant;

use url::Url;

use super::agenda::{Agenda, Directions, Tier};
use super::exploration::{Exploration, RevealedState};
use super::input::{Usage, give, here};
use super::opening::Opening;
use super::second_try::Primers;
use crate::driver::observation::{Control, ControlKind, Halt, SignalKind, Snapshot, Transition};
use crate::driver::{Browser, Interpreter, Pool};
use crate::record::script::Step;
use crate::record::{Gap, GapKind};

/// A longer trace would be slow to take again.
const LONGEST_TRACE: usize = 120;

#[derive(Clone, Copy)]
pub(super) struct StepBudget {
    pub first: usize,
    pub further: usize,
    pub until: Instant,
}

pub(super) struct PageWalk<'a> {
    pub pool: &'a Pool<'a>,
    pub browser: &'a Browser,
    pub opening: &'a Opening,
    pub pages: &'a [Url],
    pub left_to_others: HashSet<String>,
    pub budget: StepBudget,
    pub agenda: Agenda,
    pub found: Exploration,
    /// Ways to states in which the page keeps something for its other pages, by the shape of the control.
    pub stocked: Vec<(String, Vec<Step>)>,
    /// The way to the page's game.
    pub game: Option<Vec<Step>>,
    pub unlisted: usize,
}

/// What a trace is begun for.
pub(super) enum Errand {
    Task(usize),
    SecondTry(usize, Primers),
    /// To see what a way leads to.
    Look(Vec<Step>),
}

impl<'a> PageWalk<'a> {
    pub fn new(
        pool: &'a Pool<'a>,
        browser: &'a Browser,
        opening: &'a Opening,
        pages: &'a [Url],
        left_to_others: HashSet<String>,
        budget: StepBudget,
    ) -> Self {
        let (agenda, found, stocked, game) = Default::default();
        Self {
            pool,
            browser,
            opening,
            pages,
            left_to_others,
            budget,
            agenda,
            found,
            stocked,
            game,
            unlisted: 0,
        }
    }

    pub async fn run(mut self) -> Exploration {
        let mut route = Vec::new();
        for transition in self.opening.trace.transitions.iter().filter(|transition| transition.halt.is_none())
        {
            route.push(transition.step.clone());
            let way = Directions { route: route.clone(), history: route.clone(), opener: None };
            self.agenda.discover(self.ours(&transition.banner), &way);
            self.take_in(transition, &way);
        }
        self.work().await;
        for tour in self.tours() {
            self.run_errand(Errand::Look(tour)).await;
            self.work().await;
        }
        self.try_silent_ones_again().await;
        self.play().await;
        self.note_gaps();
        self.found
    }

    pub fn last_tier(&self) -> Option<Tier> {
        let has_time = Instant::now() < self.budget.until && !self.browser.is_gone();
        (has_time && self.budget.first > 0).then_some(if self.budget.further > 0 {
            Tier::Copy
        } else {
            Tier::Blocked
        })
    }

    async fn work(&mut self) {
        let mut next = None;
        while let Some(tier) = self.last_tier()
            && let Some(errand) = next.or_else(|| self.agenda.next(None, tier).map(Errand::Task))
        {
            next = self.run_errand(errand).await;
        }
    }

    /// Makes one trace, and returns the errand that needs another.
    pub async fn run_errand(&mut self, errand: Errand) -> Option<Errand> {
        self.last_tier()?;
        let page = match self.pool.take().await {
            Ok(page) => page,
            Err(error) => {
                let path = self.browser.path_of(&self.opening.page);
                self.found.gaps.push(Gap::new(GapKind::PageDropped, format!("{path} ({error})")));
                self.budget.first = 0;
                return None;
            }
        };
        let mut interpreter = Interpreter::new(&page);
        self.agenda.start_trace();
        let next = match errand {
            Errand::Task(index) => self.return_to(&mut interpreter, index).await,
            Errand::SecondTry(index, primers) => self.try_again(&mut interpreter, index, primers).await,
            Errand::Look(route) => {
                if self.enter(&mut interpreter, &route, &[]).await
                    && let Some(last) = interpreter.last()
                {
                    self.take_in(last, &Directions { history: route.clone(), route, opener: None });
                }
                None
            }
        };
        let (.., trace) = interpreter.finish();
        let is_sound = !trace.transitions.iter().any(|one| matches!(one.halt, Some(Halt::Driver(_))));
        self.found.traces.push(trace);
        if is_sound {
            self.pool.give_back(page).await;
        }
        next
    }

    /// `then` is what comes next, for whose sake a consent banner may be left standing.
    pub async fn enter(&mut self, interpreter: &mut Interpreter<'_>, route: &[Step], then: &[Step]) -> bool {
        let all = [route, then].concat();
        for (index, step) in route.iter().enumerate() {
            self.budget.first = self.budget.first.saturating_sub(1);
            if interpreter.perform(step, &all[index + 1..]).await.is_err() {
                return false;
            }
            if index == 0
                && (interpreter.await_content().await.is_err() || interpreter.listen_idle().await.is_err())
            {
                return false;
            }
        }
        true
    }

    /// Goes to a task by its short route, or if that has failed by all the steps that once led there.
    async fn return_to(&mut self, interpreter: &mut Interpreter<'_>, index: usize) -> Option<Errand> {
        let task = &mut self.agenda.tasks[index];
        task.returns = task.returns.max(1) + 1;
        if task.returns > 2 {
            task.way.route.clone_from(&task.way.history);
        }
        let (route, own) = (task.way.route.clone(), task.usage.steps(&task.control));
        if task.tier > Tier::Blocked {
            self.budget.further = self.budget.further.saturating_sub(route.len());
        }
        let is_last_try = route == task.way.history;
        let arrived = self.enter(interpreter, &route, &own).await;
        if !arrived || self.agenda.locate(index, &here(interpreter)).is_none() {
            self.agenda.tasks[index].given_up = is_last_try;
            return None;
        }
        let mut next = index;
        while self.use_task(interpreter, next).await {
            next = self.agenda.next(Some(&here(interpreter)), self.last_tier()?)?;
            if !self.reopen(interpreter, next).await {
                return Some(Errand::Task(next));
            }
        }
        None
    }

    /// Whether a task's control shows, once the control that revealed it has been used again if need be.
    async fn reopen(&mut self, interpreter: &mut Interpreter<'_>, index: usize) -> bool {
        let (snapshot, task) = (here(interpreter), &self.agenda.tasks[index]);
        if task.tier != Tier::Blocked && self.agenda.locate(index, &snapshot).is_some() {
            return true;
        }
        let opener = task.way.opener.filter(|_| task.returns == 0 && task.tier != Tier::Blocked);
        let Some((opener, control)) =
            opener.and_then(|opener| Some((opener, self.agenda.locate(opener, &snapshot)?)))
        else {
            return false;
        };
        self.agenda.tasks[index].returns = 1;
        let route = self.agenda.tasks[opener].way.route.clone();
        self.budget.first = self.budget.first.saturating_sub(1);
        give(interpreter, control, &Usage::Plain.steps(control), Some(route)).await
            && self.agenda.locate(index, &here(interpreter)).is_some()
    }

    /// Returns whether the page is fit to go on with.
    async fn use_task(&mut self, interpreter: &mut Interpreter<'_>, index: usize) -> bool {
        let (before, task) = (here(interpreter), self.agenda.tasks[index].clone());
        let control = self.agenda.locate(index, &before).unwrap_or(&task.control);
        let steps = task.usage.steps(control);
        let purse = if task.uses < 2 && task.tier <= Tier::Blocked {
            &mut self.budget.first
        } else {
            &mut self.budget.further
        };
        *purse = purse.saturating_sub(steps.len());
        let earlier_uses = std::iter::repeat_n(task.usage.steps(&task.control), task.uses_in_trace).flatten();
        let route: Vec<_> = task.way.route.iter().cloned().chain(earlier_uses).collect();
        let began = interpreter.trace.transitions.len();
        let is_fit = give(interpreter, control, &steps, Some(route.clone())).await;
        let became_playable = !before.playable && here(interpreter).playable;
        let may_be_game = task.way.opener.is_none()
            && task.uses == 0
            && here(interpreter).numbers.len() > before.numbers.len();
        if is_fit && self.game.is_none() && (became_playable || may_be_game) {
            let _ = interpreter.look_for_game().await;
        }
        let Some(last) = interpreter.last() else { return false };
        let made = &interpreter.trace.transitions[began.min(interpreter.trace.transitions.len())..];
        let way = Directions {
            route: [route, steps].concat(),
            history: interpreter.trace.steps(),
            opener: Some(index),
        };
        let revealed = last.halt.is_none() && self.take_in(last, &way);
        self.agenda.note_use(
            index,
            &before,
            &last.after,
            made.iter().any(|one| one.has_response() && !matches!(one.step, Step::Hover(_) | Step::Fill(_))),
            revealed,
        );
        if last.halt.is_some() || made.iter().any(|one| one.errors().next().is_some()) {
            self.agenda.tasks[index].given_up = true;
        } else if task.usage == Usage::Plain && task.uses == 0 && task.tier != Tier::Copy {
            self.plan_more(index, last, &way.route);
        }
        if let Some(Halt::Impossible(reason)) =
            last.halt.as_ref().filter(|_| task.uses == 0 && task.tier <= Tier::Link)
        {
            self.agenda.tasks[index].obstacle = Some(reason.clone());
        }
        is_fit && interpreter.trace.transitions.len() < LONGEST_TRACE
    }

    /// What a first use suggests: careless ones, the window that it opened, and pages that may now show more.
    fn plan_more(&mut self, index: usize, used: &Transition, route: &[Step]) {
        let control = self.agenda.tasks[index].control.clone();
        let opened = used.after.dialogs.len() > used.before.dialogs.len();
        let edits = used.after.editing && used.after.fields.len() > used.before.fields.len();
        let is_pressed =
            matches!(control.kind, ControlKind::Button | ControlKind::Listener) && control.wiring != 0;
        for (applies, usage) in [
            (control.kind == ControlKind::Form, Usage::EmptySubmit),
            (is_pressed && used.has_response() && !used.loaded_document(), Usage::DoubleClick),
            (opened || edits, Usage::ThenEscape),
            (edits, Usage::ThenClickAway),
        ] {
            if applies {
                self.agenda.add_usage(index, usage);
            }
        }
        for field in control.optional_fields.iter().filter(|_| control.optional_fields.len() > 1) {
            self.agenda.add_usage(index, Usage::Omitting(field.clone()));
        }
        let popups = used.signals(SignalKind::Popup).filter_map(|address| address.parse::<Url>().ok());
        let policy = self.browser.policy();
        let is_page = |url: &Url| policy.owns(url) && !policy.spares(url, &Default::default());
        for popup in popups.filter(|url| is_page(url) && !self.pages.contains(url)).take(1) {
            self.agenda.add_usage(index, Usage::ThenOpen(self.browser.path_of(&popup)));
        }
        let badges = |snapshot: &Snapshot| {
            Vec::from_iter(snapshot.numbers.iter().filter(|one| one.shared).map(|one| one.value))
        };
        let keeps = used.after.storage != used.before.storage || badges(&used.after) != badges(&used.before);
        let stays = used.after.address == used.before.address;
        if keeps
            && stays
            && !control.shared
            && self.stocked.len() < 2
            && self.stocked.iter().all(|(shape, _)| *shape != control.shape)
        {
            self.stocked.push((control.shape, route.to_vec()));
        }
    }

    /// Adds what a state shows to the agenda, and says whether any control in it is new.
    fn take_in(&mut self, transition: &Transition, way: &Directions) -> bool {
        let snapshot = &transition.after;
        let path = self.browser.path_of(&self.opening.page);
        self.found
            .gaps
            .extend(snapshot.avoided.iter().map(|name| Gap::new(GapKind::Avoided, format!("\"{name}\""))));
        if snapshot.controls.iter().any(|control| control.captcha) {
            self.found.gaps.push(Gap::new(GapKind::Captcha, path));
        }
        self.unlisted = self.unlisted.max(snapshot.unlisted);
        if transition.measured.game.as_ref().is_some_and(|signs| signs.is_game()) {
            self.game.get_or_insert_with(|| way.route.clone());
        }
        let mut shapes = self.agenda.discover(self.ours(&snapshot.controls), way);
        shapes.sort();
        shapes.dedup();
        let is_themed_anew = !transition.is_load() && snapshot.backdrop != transition.before.backdrop;
        let shows_more = is_themed_anew || transition.reaction.revealed > transition.reaction.concealed + 1;
        // A careless double click may leave a menu half closed, which is no state to judge a page by.
        let is_careless = matches!(transition.step, Step::DoubleClick(_))
            && transition.control.as_ref().is_some_and(|control| !control.double_clicks);
        if way.opener.is_some() && !is_careless && (shows_more || !shapes.is_empty()) {
            let opener =
                transition.control.as_ref().filter(|_| shapes.is_empty()).map(|control| &control.shape);
            let (page, route) = (self.opening.page.clone(), way.route.clone());
            self.found.states.push(RevealedState {
                page,
                route,
                kind: format!("{shapes:?} {opener:?} {}", snapshot.backdrop),
            });
        }
        !shapes.is_empty()
    }

    /// Links that simply lead somewhere are the crawler's, but for those that only use reveals.
    fn ours<'c>(&self, controls: &'c [Control]) -> Vec<&'c Control> {
        let openings =
            self.opening.trace.transitions.iter().flat_map(|transition| &transition.after.controls);
        let at_first: HashSet<_> = openings.map(|control| control.href.as_str()).collect();
        let is_ours = |control: &&Control| {
            let is_plain_link = control.kind == ControlKind::Link && !control.is_wired();
            let is_followed = || {
                control.routes || (!at_first.contains(control.href.as_str()) && self.is_page(&control.href))
            };
            !control.captcha
                && !self.left_to_others.contains(&control.identity())
                && (!is_plain_link || is_followed())
        };
        controls.iter().filter(is_ours).collect()
    }

    pub fn is_page(&self, address: &str) -> bool {
        self.pages.iter().any(|page| page.as_str() == address && *page != self.opening.page)
    }
}
