//! A game's score, its restart and its upgrades.

use serde_json::json;

use super::Table;
use crate::driver::interpreter::{Fault, Score, Stage, Stop};
use crate::driver::{InputRoute, Page, PageOptions, ScriptResult};
use crate::layers::browser::confirm;
use crate::layers::browser::explain::{self, Judgement};
use crate::layers::browser::rules::{broken_restart, dead_control, stuck_score};
use crate::layers::browser::suspect::Suspect;
use crate::layers::syntax::pattern;
use crate::record::script::{Expectation, Play, Step};
use crate::record::{Finding, Script, State, finding_id};

/// Long enough for an untended game to end.
const UNTIL_GAME_OVER: u64 = 60_000;
const SHORT_PLAY: u32 = 48;

impl Table<'_> {
    pub(super) async fn score(&self) {
        // Most games score within a few turns, and so does the scoring code of one whose display is cut off.
        for turns in [Some(SHORT_PLAY), None] {
            let script = self.script(&[
                Step::Play(Play { turns, ..Play::default() }),
                Step::Expect(Expectation::ScoreChanges),
            ]);
            let performance = self.run.browser.perform(&script, InputRoute::Fast).await;
            if let Some(page) = performance.page.as_ref().filter(|_| turns.is_some()) {
                self.mishaps(
                    page,
                    &[Step::Play(Play { turns, ..Play::default() })],
                    performance.stop.as_ref(),
                )
                .await;
            }
            let Some(stop) = &performance.stop else {
                self.held("the score moves");
                self.restart().await;
                return;
            };
            let Stop::Unreached(Fault::StuckScore(score), _) = stop else {
                return self.unread_score(&script, stop).await;
            };
            if turns.is_none() && self.reached_by_hint(Expectation::ScoreChanges).await {
                return self.held("the score moves");
            }
            let judgement = explain::stuck_score(self.run, &script, Some(&score.label)).await;
            let finding = match &judgement.doubt {
                None => self.confirmed(&script, stop, "").await,
                Some(_) if turns.is_none() && score.certain => {
                    self.finding(&script, stop.clone(), "", &performance).await
                }
                Some(_) => None,
            };
            if let Some(finding) = finding {
                return self.run.report(judgement.applied_to(finding));
            }
        }
    }

    /// A score that is drawn as shapes can be judged by its code alone.
    async fn unread_score(&self, script: &Script, stop: &Stop) {
        let judgement = explain::stuck_score(self.run, script, None).await;
        if judgement.doubt.is_some() {
            return self
                .run
                .tally(|tally| tally.leave_out("The score", format!("{} ({})", self.path(), stop.seen())));
        }
        let (page, failure) =
            (&self.state.page, format!("The score of the game at {} never moves.", self.path()));
        let finding = stuck_score::RULE.finding(
            &format!("{} ", self.path()),
            self.run.live.tracer.page(page).await,
            failure,
        );
        self.run.report(judgement.applied_to(finding.on_page(page.as_str())));
    }

    /// What went wrong along the way: an error, a broken value or a freeze.
    async fn mishaps(&self, page: &Page, played: &[Step], ending: Option<&Stop>) {
        let mut suspects = Vec::new();
        for expectation in [Expectation::NoError, Expectation::NoBrokenValue] {
            let Err(stop) = Stage::since_load(page).step(&Step::Expect(expectation.clone()), &[]).await
            else {
                continue;
            };
            let stop =
                ending.filter(|stop| matches!(stop.fault(), Some(Fault::Frozen))).cloned().unwrap_or(stop);
            if !matches!(stop.fault(), Some(Fault::Threw(error)) if self.state.load_errors.contains(&error.message))
            {
                let steps = [&[Step::Watch], played].concat();
                suspects.push(Suspect::on_load(&self.state.after(&steps, Vec::new()), expectation, stop));
            }
        }
        confirm::confirm_all(self.run, suspects).await;
    }

    async fn restart(&self) -> Option<()> {
        let mut script = self.playing_for(Expectation::ScoreChanges);
        let page = self.run.browser.open_with(PageOptions::for_script(&script)).await.ok()?;
        let mut stage = Stage::new(&page);
        stage.play_through(&script.steps).await.ok()?;
        let mut restart = stage.recognise_game().await.ok()?.restart;
        // An untended game ends by itself; a quiz has to be played through.
        let to_end = Step::Play(Play { turns: Some(2 * SHORT_PLAY), to_end: true, ..Play::default() });
        let is_endless = self.game.canvas.is_some() || !self.game.purchases.is_empty();
        for ending in [Step::Advance(UNTIL_GAME_OVER)].into_iter().chain((!is_endless).then_some(to_end)) {
            if restart.is_none() {
                stage.step(&ending, &[]).await.ok()?;
                script.steps.push(ending);
                restart = stage.recognise_game().await.ok()?.restart;
                self.mishaps(&page, &script.steps[self.state.steps.len()..], None).await;
            }
        }
        let score: Score = page.ask("scoreReport", json!([])).await.ok()?;
        let (restart, controls) =
            (restart.filter(|_| score.value > 0.0)?, self.run.controls(&page, false).await.ok()?);
        let pressing = [Step::Watch, Step::Click(restart.clone()), Step::Expect(Expectation::ScoreChanges)];
        let stop = match stage.continue_with(&pressing).await {
            Ok(()) => {
                self.held("restart restarts");
                self.run.settle_dead(restart.name.as_deref()?, false);
                return None;
            }
            Err((_, stop @ Stop::Unreached(..))) => stop,
            Err(_) => return None,
        };
        let now = self.run.controls(&page, false).await.ok()?;
        let asks_first = now.iter().any(|control| {
            !controls.iter().any(|before| before.key() == control.key())
                && pattern!(r"(?i)^(yes|ok|confirm|cancel|no)\b").is_match(&control.name)
        });
        let name = restart.name.clone().unwrap_or_default();
        // "Play again" may rightly keep a running tally, as it does between rounds of a board game.
        let means_anew = pattern!("(?i)restart|start over|new game|^\\W*reset( game)?\\W*$").is_match(&name)
            || !self.game.keys.is_empty();
        let did_nothing = stage.reaction(false).await.is_ok_and(|reaction| reaction.effects.is_empty());
        if asks_first || !(did_nothing || (means_anew && !score.several)) {
            return None;
        }
        let has_just_looked = matches!(script.steps.last(), Some(Step::Expect(_)));
        script.steps.extend(pressing.into_iter().skip(usize::from(has_just_looked)));
        let handlers = page
            .handlers(page.ask::<Option<usize>>("find", json!([restart])).await.ok()?.unwrap_or_default())
            .await;
        let finding = self.confirmed(&script, &stop, &name).await?;
        let failure = format!(
            "After play, \"{name}\" leaves the score at {} and does not restart the game.",
            score.value
        );
        let id = finding_id(broken_restart::RULE.id, &self.path());
        let finding = Finding { id, rule: broken_restart::RULE.id.to_owned(), failure, ..finding };
        let blames = self.run.first_own(&handlers.unwrap_or_default()).await;
        if !self.run.settle_dead(&name, did_nothing) {
            self.run.report(Judgement { blames, ..Judgement::default() }.applied_to(finding));
        }
        Some(())
    }

    pub(super) async fn upgrades(&self) {
        for upgrade in &self.game.purchases {
            let script = self.script(&[Step::Expect(Expectation::PurchaseHelps(upgrade.clone()))]);
            let name = upgrade.name.clone().unwrap_or_default();
            let ScriptResult { stop, .. } = self.run.browser.perform(&script, InputRoute::Fast).await;
            let dead = matches!(stop, Some(Stop::Failed(Fault::Dead(_), _)));
            if matches!(stop, Some(Stop::CouldNotRun(_))) || self.run.settle_dead(&name, dead) {
                continue;
            }
            let Some(stop @ Stop::Failed(Fault::UselessPurchase | Fault::Dead(_), _)) = stop else {
                continue;
            };
            let cause = name.replace(|c: char| c.is_ascii_digit(), "");
            let Some(finding) = self.confirmed(&script, &stop, &cause).await else { continue };
            let promises = pattern!(
                r"(?i)click|sec|/ ?s\b|auto|double|[x×] ?\d|\d ?[x×]|\+ ?\d|power|multipl|income|giây|nhấp"
            )
            .is_match(&name);
            let doubt = (!promises && !dead).then(|| "it may buy something other than earnings".to_owned());
            let failure = format!("When enough has been earned and \"{name}\" is clicked, {}.", stop.seen());
            self.run.report(
                Judgement { doubt, ..Judgement::default() }.applied_to(Finding { failure, ..finding }),
            );
        }
    }
}

impl crate::layers::browser::Run<'_> {
    /// Play has settled the doubt about a control that the sweep found dead, so that doubt is dropped.
    /// Says whether the sweep has already reported it as certain.
    fn settle_dead(&self, name: &str, still_dead: bool) -> bool {
        let about = |finding: &Finding| {
            finding.rule == dead_control::RULE.id
                && finding.failure.contains(&format!("\"{}\"", crate::text::clip(name, 50)))
        };
        let mut findings = crate::driver::lock(&self.findings);
        findings.retain(|(finding, _)| !about(finding) || (still_dead && finding.state == State::Open));
        findings.iter().any(|(finding, _)| about(finding))
    }
}
