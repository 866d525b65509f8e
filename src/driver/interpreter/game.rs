//! What is expected of a game: a score that moves, sound, input that matters and upgrades that help.

use serde::Deserialize;
use serde_json::json;

use super::stage::Subject;
use super::steps::Aim;
use super::{Fault, Silence, Stage, Stop};
use crate::driver::{PageOptions, Patience};
use crate::record::script::{Expectation, Step, Target};

const MOST_EARNING_ROUNDS: usize = 6;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Game {
    pub is_game: bool,
    pub keys: Vec<String>,
    /// Whether the page tells the player to use keys.
    pub instructs: bool,
    pub purchases: Vec<Target>,
    pub canvas: Option<usize>,
    pub restart: Option<Target>,
    /// How many controls look as if they switch sound on.
    pub switches: usize,
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Score {
    pub shown: bool,
    /// Whether it is called a score, rather than being some number that may be one.
    pub certain: bool,
    /// The words beside it and in its markup.
    pub label: String,
    pub moved: bool,
    pub value: f64,
    /// Whether more than one score shows, as a tally of wins does.
    pub several: bool,
    pub reference: Option<usize>,
}

#[derive(Debug, Deserialize)]
struct Income {
    clicking: f64,
    waiting: f64,
    balances: Vec<f64>,
}

impl Stage<'_> {
    pub async fn recognise_game(&self) -> Result<Game, Stop> {
        Ok(self.page.ask("recogniseGame", json!([self.avoid()])).await?)
    }

    pub(super) async fn input_matters(&mut self) -> Result<(), Stop> {
        if self.pictures.is_empty() {
            return Err(Stop::CouldNotRun("`input-matters` needs a `play` step before it".to_owned()));
        }
        let page =
            self.page.browser().open_with(PageOptions { frozen: true, ..PageOptions::default() }).await?;
        let mut idle = Stage::new(&page);
        idle.hands_off = true;
        let expecting = [Step::Expect(Expectation::InputMatters)];
        for step in &self.history {
            Box::pin(idle.step(step, &expecting)).await?;
        }
        if idle.pictures != self.pictures {
            self.note("The game went otherwise with input than without.");
            return Ok(());
        }
        let seen = "the game goes exactly the same with input as with none".to_owned();
        Err(Stop::Unreached(Fault::IgnoredInput, seen))
    }

    pub(super) async fn purchase_helps(&mut self, upgrade: &Target) -> Result<(), Stop> {
        self.begin_input(None, false).await?;
        let starts_disabled = self.reach(Aim::At(upgrade)).await.is_ok_and(|reached| reached.disabled);
        for _ in 0..MOST_EARNING_ROUNDS {
            self.page.ask::<()>("earn", json!([self.avoid()])).await?;
            let before: Income = self.page.ask("income", json!([])).await?;
            if self.click(Aim::At(upgrade), 1, false).await.is_err() {
                continue;
            }
            self.page.settle(Patience::Glance).await?;
            let reaction = self.reaction(false).await?;
            // A button that earning has enabled can be afforded, and a chime is no purchase.
            let mut is_unmoved = starts_disabled && reaction.is_sound_at_most();
            if is_unmoved {
                self.advance(1100, false).await?;
                let now: Vec<f64> = self.page.ask("balances", json!([])).await?;
                is_unmoved = now == before.balances && self.reaction(false).await?.is_sound_at_most();
            }
            if is_unmoved || (reaction.effects.is_empty() && !reaction.wired) {
                return Err(Stop::Failed(Fault::Dead(Box::new(reaction)), "nothing happens".to_owned()));
            }
            let balances: Vec<f64> = self.page.ask("balances", json!([])).await?;
            let Some(price) =
                before.balances.iter().zip(balances).map(|(then, now)| then - now).find(|paid| *paid > 0.0)
            else {
                continue;
            };
            let after: Income = self.page.ask("income", json!([])).await?;
            self.note(format!(
                "Ten clicks earned {} before the purchase and {} after; thirty idle seconds earned {} and {}.",
                before.clicking, after.clicking, before.waiting, after.waiting
            ));
            if after.clicking > before.clicking || after.waiting > before.waiting {
                return Ok(());
            }
            let seen = format!("it takes {price}, and neither clicking nor waiting earns more after");
            return Err(Stop::Failed(Fault::UselessPurchase, seen));
        }
        Err(Stop::CouldNotRun(format!("{upgrade} never took payment")))
    }

    pub(super) async fn score_moved(&mut self) -> Result<(), Stop> {
        let score: Score = self.page.ask("scoreReport", json!([])).await?;
        let since = self.page.mark();
        let subject =
            |reference| Subject { reference, target: None, element: None, markup: String::new(), since };
        self.subject = score.reference.map(subject);
        if score.moved || (self.last_input.is_some() && self.activity().navigated) {
            self.note("The score on screen moved.");
            return Ok(());
        }
        Err(match score.shown {
            true => {
                let seen = format!("the score on screen stays at {}", score.value);
                Stop::Unreached(Fault::StuckScore(score), seen)
            }
            false => Stop::CouldNotRun("no score could be read on screen".to_owned()),
        })
    }

    pub(super) async fn sound_is_heard(&mut self) -> Result<(), Stop> {
        let mut report: Silence = self.page.ask("soundReport", json!([true])).await?;
        if !report.heard && report.attempts == 0 {
            self.wait_longer(0).await?;
            report = self.page.ask("soundReport", json!([true])).await?;
        }
        if report.heard {
            self.note("Measured sound at the output.");
            return Ok(());
        }
        self.note(format!(
            "Measured no signal at the output; the page tried to start {}.",
            crate::text::count(report.attempts, "sound")
        ));
        let seen = match (&report.why, report.attempts) {
            (Some(why), _) => format!("no sound is heard: {why}"),
            (None, 0) => "no sound is heard".to_owned(),
            (None, _) => "no sound is heard: the signal that reaches the output is zero".to_owned(),
        };
        let played_blind = self.page.options.frozen && report.attempts == 0;
        let unreached = played_blind
            && !self.page.ask::<Score>("scoreReport", json!([])).await?.moved
            && self.page.ask("hasAudioCode", json!([])).await?;
        Err(if unreached {
            Stop::Unreached(Fault::Silent(Box::new(report)), seen)
        } else {
            Stop::Failed(Fault::Silent(Box::new(report)), seen)
        })
    }
}
