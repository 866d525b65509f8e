//! The state of one script on one page.

use std::collections::HashMap;

use serde_json::json;

use super::form::Filled;
use super::{Fault, Stop};
use crate::driver::{Element, LogPosition, Page, Patience};
use crate::record::script::{Expectation, Step, Target};
use crate::text;

const MOST_STEPS: usize = 500;

pub struct Stage<'a> {
    pub page: &'a Page,
    /// Whether a link's own navigation is noted rather than followed.
    pub stay_on_page: bool,
    /// The steps so far, which a second run without input repeats.
    pub(super) history: Vec<Step>,
    /// Whether `play` starts the game and then only watches.
    pub(super) hands_off: bool,
    /// The picture after each of the first turns of play.
    pub(super) pictures: Vec<u32>,
    pub(super) observed: Vec<String>,
    pub(super) subject: Option<Subject>,
    pub(super) status: Option<u16>,
    /// Where expectations of change look back to.
    pub(super) watching: Watching,
    pub(super) last_input: Option<LogPosition>,
    pub(super) filled: Option<Filled>,
}

#[derive(Debug, Clone)]
pub(super) struct Subject {
    pub reference: usize,
    pub target: Option<Target>,
    pub element: Option<Element>,
    /// Its attributes and its nearest ancestors', which tell whether a library may own it.
    pub markup: String,
    pub since: LogPosition,
}

#[derive(Default)]
pub(super) struct Watching {
    pub since: LogPosition,
    pub first_input: Option<LogPosition>,
    pub numbers: HashMap<Target, f64>,
    pub picture: Option<u32>,
    pub broken_before: Vec<String>,
}

impl<'a> Stage<'a> {
    pub fn new(page: &'a Page) -> Self {
        Self {
            page,
            stay_on_page: false,
            history: Vec::new(),
            hands_off: false,
            pictures: Vec::new(),
            observed: Vec::new(),
            subject: None,
            status: None,
            watching: Watching { since: page.mark(), ..Watching::default() },
            last_input: None,
            filled: None,
        }
    }

    /// For judging a page after the fact: expectations look back to when it was opened.
    pub fn since_load(page: &'a Page) -> Self {
        Self { watching: Watching::default(), ..Self::new(page) }
    }

    /// Runs a whole script, from the home page unless it opens another. An error holds the step's index.
    pub async fn play_through(&mut self, steps: &[Step]) -> Result<(), (usize, Stop)> {
        if steps.len() > MOST_STEPS {
            return Err((
                0,
                Stop::CouldNotRun(format!("a script may have {MOST_STEPS} steps at most; split it")),
            ));
        }
        let opens_page =
            matches!(steps.iter().find(|step| !matches!(step, Step::Resize { .. })), Some(Step::Go(_)));
        if !opens_page {
            self.step(&Step::Go(String::new()), steps).await.map_err(|stop| (0, stop))?;
        }
        self.continue_with(steps).await
    }

    /// Runs steps on the page as it stands.
    pub async fn continue_with(&mut self, steps: &[Step]) -> Result<(), (usize, Stop)> {
        for (index, step) in steps.iter().enumerate() {
            let ends_group =
                index > 0 && matches!(steps[index - 1], Step::Expect(_)) && !matches!(step, Step::Expect(_));
            let work = async {
                if ends_group {
                    self.watch(&steps[index..]).await?;
                }
                self.step(step, &steps[index + 1..]).await
            };
            work.await.map_err(|stop| (index, stop))?;
        }
        Ok(())
    }

    /// Runs one step. `rest` tells it which expectations to prepare for.
    pub async fn step(&mut self, step: &Step, rest: &[Step]) -> Result<(), Stop> {
        let ended = match step {
            Step::Expect(expectation) => self.expect(expectation).await,
            _ => {
                self.history.push(step.clone());
                self.act(step, rest).await
            }
        };
        ended.map_err(|stop| match stop {
            Stop::Failed(fault, seen) => match self.doubt(&fault) {
                Some(doubt) => Stop::Doubtful(fault, seen, doubt),
                None => Stop::Failed(fault, seen),
            },
            other => other,
        })
    }

    /// Starts a new stretch for expectations of change to look back over.
    pub(super) async fn watch(&mut self, rest: &[Step]) -> Result<(), Stop> {
        self.watching = Watching { since: self.page.mark(), ..Watching::default() };
        for expectation in next_expectations(rest) {
            match expectation {
                Expectation::Sound => self.page.ask("forgetSound", json!([])).await?,
                Expectation::ScoreChanges => self.page.ask("forgetScore", json!([])).await?,
                Expectation::PictureChanges => {
                    self.watching.picture = Some(self.page.ask("pictureHash", json!([])).await?)
                }
                Expectation::NoBrokenValue => {
                    self.watching.broken_before =
                        self.broken_values().await?.into_iter().map(|found| found.text).collect();
                }
                _ => {}
            }
        }
        self.note_numbers(rest).await
    }

    /// A number may come on screen only after some steps, so it is looked for before each.
    pub(super) async fn note_numbers(&mut self, rest: &[Step]) -> Result<(), Stop> {
        for expectation in next_expectations(rest) {
            if let Expectation::NumberChanges(target)
            | Expectation::NumberRises(target)
            | Expectation::NumberFalls(target) = expectation
                && !self.watching.numbers.contains_key(target)
                && let Some(number) = self.page.ask("numberIn", json!([target])).await?
            {
                self.watching.numbers.insert(target.clone(), number);
            }
        }
        Ok(())
    }

    pub(super) async fn go(&mut self, path: &str, rest: &[Step]) -> Result<(), Stop> {
        let browser = self.page.browser();
        let url = browser.address_of(path).ok_or_else(|| {
            Stop::CouldNotRun(format!(
                "{} is not on the site; give a path such as /cart",
                text::clip(path, 100)
            ))
        })?;
        let before = self.page.mark();
        self.status = self.page.goto(&url).await?.status;
        (self.subject, self.last_input, self.filled) = (None, None, None);
        let spared: Vec<_> = rest.iter().filter_map(Step::target).take(3).collect();
        if self.page.dismiss_consent(&spared).await? {
            self.note("Dismissed the consent banner.");
        }
        self.watching = Watching { since: before, ..Watching::default() };
        if next_expectations(rest).any(|expectation| *expectation == Expectation::PictureChanges) {
            self.watching.picture = Some(self.page.ask("pictureHash", json!([])).await?);
        }
        if next_expectations(rest).any(|expectation| *expectation == Expectation::ScoreChanges) {
            self.page.ask::<()>("forgetScore", json!([])).await?;
        }
        self.note_numbers(rest).await
    }

    /// Gives the page the time that a patient visitor would.
    pub(super) async fn wait_longer(&self, round: usize) -> Result<(), Stop> {
        if round > 0 {
            self.advance(4000, false).await?;
        }
        Ok(self.page.settle(Patience::LateEffect).await?)
    }

    pub(super) async fn advance(&self, ms: u64, paced: bool) -> Result<(), Stop> {
        const MOST_ROUNDS: usize = 40;
        let mut left = ms;
        for _ in 0..MOST_ROUNDS {
            left = match self.page.ask::<i64>("advance", json!([left, paced])).await {
                Ok(left @ 1..) => left.unsigned_abs(),
                Ok(_) | Err(crate::driver::DriverError::Navigated) => return Ok(()),
                Err(error) => return Err(error.into()),
            };
        }
        Err(Stop::CouldNotRun(format!("the page is too slow to run on for {ms} ms")))
    }

    /// The element that the last step concerned.
    pub async fn subject_element(&self) -> Option<Element> {
        let subject = self.subject.as_ref()?;
        let live = match self.page.since(subject.since).navigated {
            true => None,
            false => self.page.element(subject.reference).await.ok(),
        };
        live.or_else(|| subject.element.clone())
    }

    /// Whether we pressed something after which the page may send nothing more.
    pub fn is_sealed(&self) -> bool {
        self.page.log().phase == crate::driver::InputPhase::Sealed
    }

    pub(super) fn avoid(&self) -> &[String] {
        &self.page.browser().policy().avoid
    }

    pub(super) fn note(&mut self, observation: impl Into<String>) {
        self.observed.push(crate::redact::text(&observation.into()));
    }

    pub(super) fn unmet(seen: String) -> Stop {
        Stop::Failed(Fault::Unmet, seen)
    }
}

/// The next group of expectations, unless the script starts watching anew before it.
pub(super) fn next_expectations(rest: &[Step]) -> impl Iterator<Item = &Expectation> {
    let stretch = rest.iter().take_while(|step| !matches!(step, Step::Go(_) | Step::Watch));
    stretch.skip_while(|step| !matches!(step, Step::Expect(_))).map_while(|step| match step {
        Step::Expect(expectation) => Some(expectation),
        _ => None,
    })
}

impl Page {
    /// Declines a consent banner, unless it holds one of `spared`. Says whether there was one.
    pub async fn dismiss_consent(&self, spared: &[&Target]) -> crate::driver::Result<bool> {
        let shown = self.ask("hasConsentBanner", json!([spared])).await.unwrap_or(false);
        if shown {
            // The banner may report the choice to a server.
            self.set_phase(crate::driver::InputPhase::Touched);
            self.ask::<()>("dismissConsent", json!([])).await?;
            self.settle(Patience::Load).await?;
            self.ask::<()>("hideConsent", json!([])).await?;
            self.forget_input();
        }
        Ok(shown)
    }
}
