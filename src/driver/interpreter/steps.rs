//! The steps that act.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::stage::{Subject, next_expectations};
use super::{Fault, Stage, Stop};
use crate::driver::input::key_gestures;
use crate::driver::{Element, InputPhase, Patience, Point};
use crate::record::script::{Expectation, Step, Target};
use crate::redact;

const LONGEST_WAIT: u64 = 60_000;

/// An element that has been found and scrolled to.
#[derive(Debug, Clone, Deserialize)]
pub(super) struct Reached {
    pub reference: usize,
    pub point: Option<Point>,
    pub cover: Option<Cover>,
    pub disabled: bool,
    irreversible: bool,
    markup: String,
    around: usize,
    element: Element,
}

#[derive(Debug, Clone, Deserialize)]
pub(super) struct Cover {
    pub how: String,
    /// Whether it is a dialog, or anything else that a visitor can put away.
    pub rightly: bool,
}

/// An element by a script's words, or by the probe's number for it.
#[derive(Clone, Copy, serde::Serialize)]
#[serde(untagged)]
pub(super) enum Aim<'t> {
    At(&'t Target),
    Known(usize),
}

impl Stage<'_> {
    pub(super) async fn act(&mut self, step: &Step, rest: &[Step]) -> Result<(), Stop> {
        if !matches!(step, Step::Go(_) | Step::Watch) {
            self.note_numbers(rest).await?;
        }
        // What changes by itself must be known before the input whose effect is in question.
        let judged = matches!(rest.first(), Some(Step::Expect(_)))
            && next_expectations(rest)
                .any(|e| matches!(e, Expectation::SomethingHappens | Expectation::FormDelivers));
        match step {
            Step::Go(path) => return self.go(path, rest).await,
            Step::Watch => return self.watch(rest).await,
            Step::Click(target) => self.click(Aim::At(target), 1, judged).await?,
            Step::DoubleClick(target) => self.click(Aim::At(target), 2, judged).await?,
            Step::Hover(target) => {
                let reached = self.reach(Aim::At(target)).await?;
                self.begin_input(Some(&reached), judged).await?;
                self.page.point_at(reached.point.unwrap_or_default()).await?;
                return Ok(self.page.settle(Patience::Load).await?);
            }
            Step::Scroll(target) => drop(self.reach(Aim::At(target)).await?),
            Step::Type { into, text, env } => {
                let text = env.as_deref().map_or(Ok(text.clone()), secret_from)?;
                let reached = self.reach(Aim::At(into)).await?;
                self.begin_input(Some(&reached), judged).await?;
                self.enter_text(reached.reference, &text).await?;
                self.remember_typed(into, &text);
            }
            Step::Select { from, option } => self.select(from, option, judged).await?,
            Step::Fill(target) => self.fill(target).await?,
            Step::Submit(target) => self.submit(target, judged).await?,
            Step::Press(key) => {
                self.begin_input(None, judged).await?;
                self.page.press(key).await?;
            }
            Step::Hold { key, ms } => {
                self.begin_input(None, judged).await?;
                self.page.perform(&key_gestures(key, true)?).await?;
                self.wait(*ms).await?;
                self.page.perform(&key_gestures(key, false)?).await?;
            }
            Step::Drag { from, to, dx, dy } => self.drag(from, to.as_ref(), (*dx, *dy), judged).await?,
            Step::Resize { width, height } => self.page.resize((*width, *height)).await?,
            Step::Wait(ms) => self.wait(*ms).await?,
            Step::Advance(ms) => self.advance(*ms, false).await?,
            Step::Play(play) => return self.play(play, rest).await,
            Step::Expect(_) => {}
        }
        Ok(self.page.settle(Patience::Input).await?)
    }

    /// Finds an element, waiting for it as a visitor would, and makes it the subject.
    pub(super) async fn reach(&mut self, aim: Aim<'_>) -> Result<Reached, Stop> {
        let mut found = self.look(aim).await?;
        for round in 0..2 {
            if found.is_none() {
                self.wait_longer(round).await?;
                found = self.look(aim).await?;
            }
        }
        found.ok_or_else(|| Stop::CouldNotRun(format!("{} is not on the page", aim.name())))
    }

    async fn look(&mut self, aim: Aim<'_>) -> Result<Option<Reached>, Stop> {
        let found: Option<Reached> = self.page.ask("reach", json!([aim])).await?;
        if let Some(Reached { reference, element, markup, .. }) = found.clone() {
            let target = match aim {
                Aim::At(target) => Some(target.clone()),
                Aim::Known(_) => self.filled.as_ref().map(|filled| filled.target.clone()),
            };
            self.subject =
                Some(Subject { reference, target, element: Some(element), markup, since: self.page.mark() });
        }
        Ok(found)
    }

    /// Reaches an element once the pointer is over it and any cool-down or splash screen has passed.
    pub(super) async fn reach_freely(&mut self, aim: Aim<'_>) -> Result<Reached, Stop> {
        let mut reached = self.reach(aim).await?;
        // What a hover opened may close when the pointer leaves, and move everything below it.
        let mut hovering = self.history.iter().any(|step| matches!(step, Step::Hover(_)));
        for round in 0..3 {
            match (round, reached.point) {
                _ if !std::mem::take(&mut hovering) && reached.cover.is_none() && !reached.disabled => break,
                (0, Some(point)) => {
                    self.page.point_at(point).await?;
                    self.page.settle(Patience::Glance).await?;
                }
                _ => self.wait_longer(round).await?,
            }
            reached = self.look(aim).await?.unwrap_or(reached);
        }
        Ok(reached)
    }

    pub(super) async fn click(&mut self, aim: Aim<'_>, times: usize, judged: bool) -> Result<(), Stop> {
        if judged {
            self.reach(aim).await?;
            self.page.ask::<()>("listenIdle", json!([])).await?;
        }
        let reached = self.reach_freely(aim).await?;
        let point = match (&reached.cover, reached.point) {
            _ if reached.disabled => return Err(Stop::CouldNotRun(format!("{} is disabled", aim.name()))),
            (Some(Cover { how, rightly: false }), _) => {
                return Err(Stop::Failed(Fault::Covered, how.clone()));
            }
            (None, Some(point)) => point,
            (cover, _) => {
                let how = cover.as_ref().map_or("it is out of view", |cover| &cover.how);
                return Err(Stop::CouldNotRun(format!("{} cannot be reached: {how}", aim.name())));
            }
        };
        self.begin_input(Some(&reached), false).await?;
        Ok(self.page.click_at(point, times).await?)
    }

    pub(super) async fn begin_input(&mut self, on: Option<&Reached>, judged: bool) -> Result<(), Stop> {
        if judged {
            self.page.ask::<()>("listenIdle", json!([])).await?;
        }
        let seal = on.is_some_and(|reached| reached.irreversible) && !self.page.options.signing_in;
        self.page.set_phase(if seal { InputPhase::Sealed } else { InputPhase::Touched });
        let manner =
            json!({ "seal": seal, "stay": self.stay_on_page, "around": on.map(|reached| reached.around) });
        self.page.ask::<()>("beginInput", json!([on.map(|reached| reached.reference), manner])).await?;
        let mark = self.page.mark();
        self.last_input = Some(mark);
        self.watching.first_input.get_or_insert(mark);
        Ok(())
    }

    pub(super) async fn enter_text(&self, reference: usize, text: &str) -> Result<(), Stop> {
        if self.page.ask("prepareTyping", json!([reference])).await? {
            return Ok(self.page.type_text(text).await?);
        }
        self.page.ask::<bool>("setValue", json!([reference, text])).await?;
        Ok(())
    }

    async fn select(&mut self, from: &Target, option: &str, judged: bool) -> Result<(), Stop> {
        let reached = self.reach(Aim::At(from)).await?;
        if reached.element.tag != "select" {
            self.click(Aim::At(from), 1, false).await?;
            self.page.settle(Patience::Input).await?;
            return self.click(Aim::At(&Target::role("option", option)), 1, judged).await;
        }
        self.begin_input(Some(&reached), judged).await?;
        match self.page.ask("setValue", json!([reached.reference, option])).await? {
            true => Ok(()),
            false => Err(Stop::CouldNotRun(format!("{from} has no option \"{option}\""))),
        }
    }

    async fn drag(
        &mut self,
        from: &Target,
        to: Option<&Target>,
        by: (i32, i32),
        judged: bool,
    ) -> Result<(), Stop> {
        if let Some(to) = to {
            self.reach(Aim::At(to)).await?;
        }
        let start = self.reach(Aim::At(from)).await?;
        let end = match to {
            Some(to) => self.page.ask::<Option<Point>>("centreOf", json!([to])).await?,
            None => start.point,
        };
        let (Some(origin), Some(end)) = (start.point, end) else {
            return Err(Stop::CouldNotRun(format!("{from} and where it should go are not in view together")));
        };
        self.begin_input(Some(&start), judged).await?;
        Ok(self.page.drag(origin, Point { x: end.x + f64::from(by.0), y: end.y + f64::from(by.1) }).await?)
    }

    async fn wait(&self, ms: u64) -> Result<(), Stop> {
        if ms > LONGEST_WAIT {
            return Err(Stop::CouldNotRun(format!(
                "a wait may last {LONGEST_WAIT} ms at most; use `advance`"
            )));
        }
        if self.page.options.frozen {
            return self.advance(ms, true).await;
        }
        tokio::time::sleep(Duration::from_millis(ms)).await;
        Ok(())
    }
}

impl Aim<'_> {
    fn name(self) -> String {
        match self {
            Self::At(target) => target.to_string(),
            Self::Known(_) => "the form's button".to_owned(),
        }
    }
}

/// The run's own credentials are not for typing into a page.
fn secret_from(variable: &str) -> Result<String, Stop> {
    let reserved = ["GITHUB_", "GH_", "INPUT_", "ACTIONS_", "RUNNER_", "THIRDBUTTON_API"];
    if reserved.iter().any(|prefix| variable.to_uppercase().starts_with(prefix)) {
        return Err(Stop::CouldNotRun(format!(
            "a script may not read {variable}; use a variable of your own"
        )));
    }
    let value = std::env::var(variable).ok().filter(|value| !value.is_empty());
    let value =
        value.ok_or_else(|| Stop::CouldNotRun(format!("the environment variable {variable} is not set")))?;
    redact::register(&value);
    Ok(value)
}
