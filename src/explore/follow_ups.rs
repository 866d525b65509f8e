//! What a page's walk does once nothing on it is new: other pages, second tries, its game, and what was left.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::agenda::Tier;
use super::input::{Usage, give, here};
use super::second_try::Primers;
use super::walk::{Errand, PageWalk};
use crate::driver::observation::{Control, ControlKind};
use crate::driver::{Interpreter, Page, PageOptions};
use crate::record::script::{Play, Step};
use crate::record::{Gap, GapKind};
use crate::text;

const MOST_SECOND_TRIES: usize = 16;
const STEPS_OF_SECOND_TRIES: usize = 200;
const TIME_OF_SECOND_TRIES: Duration = Duration::from_secs(5);
const MOST_TOURED_LINKS: usize = 6;
/// Long enough for an untended game to end.
const UNTIL_GAME_OVER: u64 = 60_000;

impl PageWalk<'_> {
    /// Ways to the site's other pages once something is kept, as a cart shows its lines only once it has items.
    pub fn tours(&self) -> Vec<Vec<Step>> {
        let Some(load) = self.opening.trace.transitions.first() else { return Vec::new() };
        let mut links: Vec<_> =
            load.after.controls.iter().filter(|link| link.is_usable() && self.is_page(&link.href)).collect();
        let mut seen = HashSet::new();
        links.retain(|link| seen.insert(&link.href));
        // A link with a count or a picture for a name is the likeliest to lead to what was kept.
        links.sort_by_key(|link| {
            link.name.chars().all(|c| c.is_alphabetic() || c == ' ') && !link.name.is_empty()
        });
        let ways = self.stocked.iter().flat_map(|(_, route)| {
            links
                .iter()
                .take(MOST_TOURED_LINKS)
                .map(|link| [route.clone(), Usage::Plain.steps(link)].concat())
        });
        ways.collect()
    }

    /// They have steps and time of their own, since a control that gets no second try cannot be judged.
    pub async fn try_silent_ones_again(&mut self) {
        self.budget.first += STEPS_OF_SECOND_TRIES;
        self.budget.until = self.budget.until.max(Instant::now()) + TIME_OF_SECOND_TRIES;
        for index in self.silent_tasks() {
            let mut next = Some(Errand::SecondTry(index, Primers::default()));
            while let Some(errand) = next.take_if(|_| self.last_tier().is_some()) {
                next = self.run_errand(errand).await;
            }
            if next.is_some() {
                self.leave_unjudged(index, "no time was left to try it again");
            }
        }
    }

    /// The rules judge only the uses that the walk vouches for with a route.
    fn leave_unjudged(&mut self, index: usize, why: &str) {
        let control = &self.agenda.tasks[index].control;
        let uses = self.found.traces.iter_mut().flat_map(|trace| &mut trace.transitions);
        for one in
            uses.filter(|one| one.control.as_ref().is_some_and(|used| used.identity() == control.identity()))
        {
            one.shortcut = None;
        }
        self.found.gaps.push(Gap::new(GapKind::NotJudged, format!("{} ({why})", control.label())));
    }

    /// Those that code listens to and that never answered. Each may have been in its target state already.
    fn silent_tasks(&self) -> Vec<usize> {
        let tasks = &self.agenda.tasks;
        // The rules do not take one control's answer for another's if their markup differs.
        let key = |control: &Control| (control.identity(), control.make);
        let mut settled = HashSet::<_>::from_iter(
            tasks.iter().filter(|task| task.responded).map(|task| key(&task.control)),
        );
        let is_silent = |index: &usize| {
            let (task, control) = (&tasks[*index], &tasks[*index].control);
            let may_act = control.is_wired() || (control.delegated && control.kind != ControlKind::Pointer);
            may_act && task.uses > 0 && !task.given_up && !control.handle && settled.insert(key(control))
        };
        (0..tasks.len()).filter(is_silent).take(MOST_SECOND_TRIES).collect()
    }

    /// Uses its neighbours in turn, and it after each, until it answers or is put out of reach.
    pub async fn try_again(
        &mut self,
        interpreter: &mut Interpreter<'_>,
        index: usize,
        mut primers: Primers,
    ) -> Option<Errand> {
        let task = self.agenda.tasks[index].clone();
        if !self.enter(interpreter, &task.way.route, &Usage::Plain.steps(&task.control)).await {
            self.leave_unjudged(index, "the way to it could not be taken again");
            return None;
        }
        while let Some((primer, steps)) = primers.next(&task.control, &here(interpreter)) {
            let is_fit = give(interpreter, &primer, &steps, None).await;
            let snapshot = here(interpreter);
            let Some(control) = self.agenda.locate(index, &snapshot).filter(|_| is_fit) else {
                return Some(Errand::SecondTry(index, primers));
            };
            if !give(interpreter, control, &Usage::Plain.steps(control), None).await
                || interpreter.last()?.has_response()
            {
                break;
            }
        }
        None
    }

    /// Plays the page's game to its end, leaves it untended, and starts it again.
    pub async fn play(&mut self) -> Option<()> {
        let route = self.game.take_if(|_| Instant::now() < self.budget.until)?;
        let page: Page = self.browser.open_with(PageOptions::STEPPED).await.ok()?;
        let mut interpreter = Interpreter::new(&page);
        let signs = self.opening.trace.transitions.first()?.measured.game.as_ref();
        // A game that waits for each key takes many to end.
        let is_turn_based = signs.is_some_and(|signs| !signs.loops && !signs.steering_keys().is_empty());
        let playing = [
            Step::Play(Play {
                turns: Some(if is_turn_based { 900 } else { 120 }),
                to_end: true,
                ..Play::default()
            }),
            Step::Advance(UNTIL_GAME_OVER),
            Step::Play(Play { turns: Some(24), ..Play::default() }),
        ];
        for step in route.iter().chain(&playing) {
            if interpreter.perform(step, &[]).await.is_err() {
                break;
            }
        }
        self.found.traces.push(interpreter.trace);
        Some(())
    }

    pub fn note_gaps(&mut self) {
        let path = self.browser.path_of(&self.opening.page);
        let untried = |tiers: &[Tier]| {
            let tasks = self.agenda.tasks.iter();
            tasks.filter(|task| task.is_pending() && tiers.contains(&task.tier)).count()
        };
        let mut gaps = Vec::new();
        if let left @ 1.. = untried(&[Tier::First, Tier::Link]) {
            gaps.push(Gap::new(GapKind::Depth, format!("{path} ({} left)", text::count(left, "control"))));
        } else if self.game.is_some() {
            gaps.push(Gap::new(GapKind::Depth, format!("the game at {path}")));
        }
        if let copies @ 1.. = untried(&[Tier::Copy]) + self.unlisted {
            gaps.push(Gap::new(GapKind::Copies, format!("{copies} alike on {path}")));
        }
        let tasks = &self.agenda.tasks;
        let used: HashSet<_> = tasks
            .iter()
            .filter(|task| task.uses > 0 && !task.given_up)
            .map(|task| task.control.identity())
            .collect();
        let unreached = tasks.iter().filter(|task| {
            task.tier == Tier::Blocked || (task.tier == Tier::First && task.given_up && task.uses == 0)
        });
        let unreached = unreached.filter(|task| {
            task.control.kind != ControlKind::Link && !used.contains(&task.control.identity())
        });
        gaps.extend(unreached.map(|task| Gap::new(GapKind::Blocked, task.control.label())));
        let unused = tasks.iter().filter_map(|task| Some((task.control.label(), task.obstacle.as_ref()?)));
        gaps.extend(
            unused.map(|(label, reason)| Gap::new(GapKind::NotJudged, format!("{label} ({reason})"))),
        );
        self.found.gaps.extend(gaps);
    }
}
