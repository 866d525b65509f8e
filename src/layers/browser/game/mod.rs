//! Games get more: they are played, and their input, score, sound, restart and upgrades are judged.

mod progress;
mod sound;

use futures_util::FutureExt;

use super::control::State;
use super::explain::{self, Judgement};
use super::suspect::Suspect;
use super::{Run, confirm, in_parallel};
use crate::driver::interpreter::{Fault, Game, Stage, Stop};
use crate::driver::{InputRoute, ScriptResult};
use crate::record::script::{Expectation, Play, Step};
use crate::record::{Finding, Script, ScriptOutcome};

const MOST_GAMES: usize = 6;

/// One game, and what is known about it.
struct Table<'a> {
    run: &'a Run<'a>,
    state: State,
    game: Game,
    has_audio: bool,
    hints: &'a [Script],
}

/// The page as it stands, if it is a game or has a switch for sound.
pub(super) async fn worth_playing(stage: &Stage<'_>, state: &State) -> Option<(State, Game)> {
    let game = stage.recognise_game().await.ok().filter(|game| game.is_game || game.switches > 0)?;
    Some((state.clone(), game))
}

pub(super) async fn check_all(run: &Run<'_>, states: Vec<(State, Game)>, hints: &[Script]) {
    let tables = in_parallel(states.into_iter().map(|state| Table::set(run, state, hints))).await;
    let tables: Vec<_> = tables.into_iter().flatten().collect();
    for table in tables.iter().skip(MOST_GAMES) {
        run.tally(|tally| tally.leave_out(&format!("Games past the first {MOST_GAMES}"), table.path()));
    }
    let checks = tables.iter().take(MOST_GAMES).flat_map(|table| {
        let of_games =
            [table.score().boxed_local(), table.input().boxed_local(), table.upgrades().boxed_local()];
        of_games.into_iter().filter(|_| table.game.is_game).chain([table.sound().boxed_local()])
    });
    in_parallel(checks).await;
}

impl<'a> Table<'a> {
    async fn set(run: &'a Run<'a>, (state, game): (State, Game), hints: &'a [Script]) -> Option<Self> {
        let has_audio = explain::has_own_audio(run, &state.page, &state.scripts).await;
        (game.is_game || has_audio).then_some(Self { run, state, game, has_audio, hints })
    }

    fn path(&self) -> String {
        self.run.browser.path_of(&self.state.page)
    }

    fn script(&self, steps: &[Step]) -> Script {
        Script::new([&self.state.steps, steps].concat())
    }

    fn playing_for(&self, expectation: Expectation) -> Script {
        self.script(&[Step::Play(Play::default()), Step::Expect(expectation)])
    }

    fn held(&self, what: &str) {
        self.run.tally(|tally| _ = tally.games.insert(format!("Played {}: {what}.", self.path())));
    }

    /// Whether one of the scripts that a model wrote for the game gets where blind play did not.
    async fn reached_by_hint(&self, expectation: Expectation) -> bool {
        for hint in self.hints.iter().take(6) {
            let actions =
                hint.steps.iter().filter(|step| !matches!(step, Step::Expect(_) | Step::Watch)).cloned();
            let script = Script::new(actions.chain([Step::Expect(expectation.clone())]).collect());
            if self.run.browser.run(&script).await.outcome == ScriptOutcome::Held {
                return true;
            }
        }
        false
    }

    /// Runs the script again by the second route. If it stops in the same way, this is its finding.
    async fn confirmed(&self, script: &Script, first: &Stop, cause: &str) -> Option<Finding> {
        let performance = self.run.browser.perform(script, InputRoute::Faithful).await;
        let stop = performance.stop.clone()?;
        if stop.fault().map(std::mem::discriminant) != first.fault().map(std::mem::discriminant) {
            return None;
        }
        self.finding(script, stop, cause, &performance).await
    }

    async fn finding(
        &self,
        script: &Script,
        stop: Stop,
        cause: &str,
        performance: &ScriptResult,
    ) -> Option<Finding> {
        let doubt = match (&stop, &performance.page) {
            (Stop::Doubtful(.., doubt), _) => Some(doubt.clone()),
            (Stop::Unreached(fault, _), Some(page)) => Stage::new(page).doubt(fault),
            _ => None,
        };
        let suspect =
            Suspect { script: script.clone(), ..Suspect::on_load(&self.state, Expectation::NoError, stop) };
        let page = self.run.live.tracer.page(&self.state.page).await;
        let cause = suspect.cause(&format!("{} {cause}", self.path()), &page.file);
        let finding = confirm::evidenced(self.run, &suspect, &cause, page, performance).await?;
        Some(Judgement { doubt, ..Judgement::default() }.applied_to(finding))
    }

    async fn input(&self) {
        if self.game.keys.is_empty() && !self.game.instructs {
            return;
        }
        // Where the page tells the player to use keys, a pointer that works does not make up for them.
        let steers = |key: &&String| key.starts_with("Arrow") || *key == "Space";
        let keys: Vec<_> = self.game.keys.iter().filter(steers).cloned().collect();
        let by_keys = (self.game.instructs && !keys.is_empty()).then(|| Play { keys, ..Play::default() });
        for play in by_keys.into_iter().chain([Play::default()]) {
            let is_last_try = play.keys.is_empty();
            let script = self.script(&[Step::Play(play), Step::Expect(Expectation::InputMatters)]);
            let stop = match self.run.browser.perform(&script, InputRoute::Fast).await.stop {
                None => return self.held("input changes the game"),
                Some(stop @ Stop::Unreached(Fault::IgnoredInput, _)) => stop,
                Some(_) => return,
            };
            let judgement = explain::ignored_keys(self.run, &script).await;
            if (is_last_try || judgement.doubt.is_none())
                && let Some(finding) = self.confirmed(&script, &stop, "").await
            {
                return self.run.report(judgement.applied_to(finding));
            }
        }
    }
}
