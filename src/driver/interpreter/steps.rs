//! The steps that act.

use std::time::Duration;

use serde_json::json;

use super::aim::{Aim, Reached};
use super::state::{Interpreter, Watching, next_expectations};
use crate::driver::gesture::{Point, key_gestures};
use crate::driver::observation::{Halt, SignalKind, Transition};
use crate::driver::page::Patience;
use crate::process::lock;
use crate::record::script::{Expectation, Step, Target};
use crate::{redact, text};

const MOST_REPEATS: u32 = 500;
const LONGEST_WAIT: u64 = 60_000;

impl Interpreter<'_> {
    /// Takes a step that is no expectation, and adds it to the trace. `rest` tells it what to prepare for.
    pub async fn perform(&mut self, step: &Step, rest: &[Step]) -> Result<(), Halt> {
        if *step == Step::Watch {
            return self.watch(rest).await;
        }
        // What came late belongs to the step before, and so does what comes while we wait.
        self.read_log();
        if matches!(step, Step::Wait(_) | Step::Advance(_)) && self.last().is_some() {
            self.amend(|last| last.waits.push(step.clone()));
        } else {
            let before = self.last().filter(|_| !step.is_load());
            let before = before.map(|last| last.after.clone()).unwrap_or_default();
            self.trace.transitions.push(Transition::new(step.clone(), before));
            (self.step_began, self.gave_input) = (self.page.mark(), false);
            self.mark_server_logs();
        }
        let mut ended = Box::pin(self.act(step, rest)).await;
        let looks = !self.hurried || ended.is_err();
        if looks
            && !matches!(ended, Err(Halt::Driver(_)))
            && self.trace.transitions.iter().any(Transition::is_load)
        {
            ended = ended.and(self.observe(false).await);
        }
        if let Err(halt) = &ended {
            self.read_log();
            self.amend(|transition| transition.halt = Some(halt.clone()));
        }
        ended
    }

    /// Enters a value on the way to another step, and does not stop to look at the page.
    pub async fn perform_in_passing(&mut self, step: &Step) -> Result<(), Halt> {
        self.hurried = true;
        let ended = self.perform(step, &[]).await;
        self.hurried = false;
        ended
    }

    async fn act(&mut self, step: &Step, rest: &[Step]) -> Result<(), Halt> {
        if !matches!(step, Step::Go(_)) && self.trace.transitions.iter().any(Transition::is_load) {
            self.note_numbers(rest).await?;
        }
        let judged = matches!(rest.first(), Some(Step::Expect(_)))
            && next_expectations(rest)
                .any(|e| matches!(e, Expectation::SomethingHappens | Expectation::FormDelivers));
        match step {
            Step::Go(path) => return self.go(path, rest).await,
            Step::Reload => return Ok(self.page.reload().await?),
            Step::Revisit(visitor) => return Ok(self.page.revisit(visitor).await?),
            Step::Back => self.go_back().await?,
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
                if self.page.options.signing_in && text.contains('@') {
                    lock(&self.page.browser().policy().accounts.addresses).push(text.clone());
                }
                let reached = self.reach(Aim::At(into)).await?;
                self.begin_input(Some(&reached), judged).await?;
                if reached.control.role() == "slider" && reached.element.tag != "input" {
                    self.slide(&reached, &text).await?;
                } else {
                    self.enter_text(reached.reference, &text).await?;
                    self.remember_typed(&reached, into, &text);
                }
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
            Step::Repeat { click, until, at_most } => {
                self.repeat(click, until, at_most.unwrap_or(50).min(MOST_REPEATS)).await?
            }
            Step::Watch | Step::Expect(_) => {}
        }
        if self.hurried {
            return Ok(());
        }
        self.page.settle(Patience::Input).await?;
        self.answer_file_chooser().await
    }

    async fn go(&mut self, path: &str, rest: &[Step]) -> Result<(), Halt> {
        let url = self.page.browser().address_of(path).ok_or_else(|| {
            Halt::Impossible(format!(
                "{} is not on the site; give a path such as /cart",
                text::clip(path, 100)
            ))
        })?;
        let first_transition = self.trace.transitions.len() - 1;
        self.watching = Watching { since: self.step_began, first_transition, ..Watching::default() };
        (self.subject, self.filled) = (None, None);
        if first_transition == 0 {
            self.claim_data().await?;
            self.mark_server_logs();
        }
        self.page.goto(&url).await?;
        let spared: Vec<_> = rest.iter().filter_map(Step::target).take(3).collect();
        if self.page.has_consent_banner(&spared).await {
            let mut banner = self.snapshot(false).await?.controls;
            banner.retain(|control| control.in_banner);
            self.amend(|transition| transition.banner = banner);
            self.page.dismiss_consent(&spared).await?;
            self.note("Dismissed the consent banner.");
        }
        self.take_first_readings(rest).await
    }

    async fn repeat(&mut self, click: &Target, until: &Expectation, at_most: u32) -> Result<(), Halt> {
        if Self::measures(until) {
            return Err(Halt::Impossible(format!(
                "`repeat` cannot wait for {until}; name something on the page"
            )));
        }
        self.take_first_readings(&[Step::Expect(until.clone())]).await?;
        for _ in 0..at_most {
            let is_offered = self.page.ask::<Option<bool>>("isEnabled", json!([click])).await? == Some(true);
            if !is_offered || self.shortfall(until).await?.is_none() {
                break;
            }
            self.click(Aim::At(click), 1, false).await?;
            self.page.settle(Patience::Input).await?;
        }
        Ok(())
    }

    async fn go_back(&mut self) -> Result<(), Halt> {
        self.begin_input(None, false).await?;
        match self.page.back().await? {
            true => Ok(()),
            false => Err(Halt::Impossible("there is no earlier page to go back to".to_owned())),
        }
    }

    async fn answer_file_chooser(&self) -> Result<(), Halt> {
        if self.page.since(self.step_began).has(SignalKind::FileChooser)
            && let Some(name) = self.page.ask::<Option<String>>("answerChooser", json!([])).await?
        {
            self.page.log().signal(SignalKind::FileGiven, &name.into());
            self.page.settle(Patience::Input).await?;
        }
        Ok(())
    }

    pub(super) async fn enter_text(&self, reference: usize, text: &str) -> Result<(), Halt> {
        match self.page.ask::<Option<usize>>("prepareTyping", json!([reference])).await? {
            Some(field) => drop(self.page.ask::<bool>("setValue", json!([field, text])).await?),
            None => self.page.type_text(text).await?,
        }
        Ok(())
    }

    /// Moves a slider that is made of plain elements with the arrow keys, as near to a value as it goes.
    async fn slide(&self, slider: &Reached, to: &str) -> Result<(), Halt> {
        let wanted: f64 = to
            .trim()
            .parse()
            .map_err(|_| Halt::Impossible(format!("a slider takes a number, not \"{to}\"")))?;
        let value = async || self.page.ask::<f64>("sliderValue", json!([slider.reference])).await;
        self.page.ask::<()>("focus", json!([slider.reference])).await?;
        let mut now = value().await?;
        let rises = wanted > now;
        for _ in 0..200 {
            if now == wanted || rises != (wanted > now) {
                break;
            }
            self.page.press(if rises { "ArrowRight" } else { "ArrowLeft" }).await?;
            self.page.settle(Patience::Glance).await?;
            if std::mem::replace(&mut now, value().await?) == now {
                break;
            }
        }
        Ok(())
    }

    async fn select(&mut self, from: &Target, option: &str, judged: bool) -> Result<(), Halt> {
        let reached = self.reach(Aim::At(from)).await?;
        let lacks_it = || Halt::Impossible(format!("{from} has no option \"{option}\""));
        if reached.element.tag == "select" {
            self.begin_input(Some(&reached), judged).await?;
            let is_set: bool = self.page.ask("setValue", json!([reached.reference, option])).await?;
            return if is_set { Ok(()) } else { Err(lacks_it()) };
        }
        if !matches!(reached.control.role(), "listbox" | "radiogroup") {
            self.open_list(reached.reference).await?;
        }
        let wanted = Target::role("option", option);
        if reached.element.tag == "input" && self.count(&wanted).await? == 0 {
            self.enter_text(reached.reference, option).await?;
            self.page.settle(Patience::Input).await?;
        }
        self.wait_longer(0).await?;
        match self.count(&wanted).await? {
            0 => Err(lacks_it()),
            _ => self.click(Aim::At(&wanted), 1, judged).await,
        }
    }

    async fn drag(
        &mut self,
        from: &Target,
        to: Option<&Target>,
        by: (i32, i32),
        judged: bool,
    ) -> Result<(), Halt> {
        if let Some(to) = to {
            self.reach(Aim::At(to)).await?;
        }
        let start = self.reach(Aim::At(from)).await?;
        let end = match to {
            Some(to) => self.page.ask::<Option<Point>>("centreOf", json!([to])).await?,
            None => start.point,
        };
        let (Some(origin), Some(end)) = (start.point, end) else {
            return Err(Halt::Impossible(format!("{from} and where it should go are not in view together")));
        };
        self.begin_input(Some(&start), judged).await?;
        Ok(self.page.drag(origin, Point { x: end.x + f64::from(by.0), y: end.y + f64::from(by.1) }).await?)
    }

    async fn wait(&self, ms: u64) -> Result<(), Halt> {
        if ms > LONGEST_WAIT {
            return Err(Halt::Impossible(format!(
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

/// The run's own credentials are not for typing into a page.
fn secret_from(variable: &str) -> Result<String, Halt> {
    let reserved = ["GITHUB_", "GH_", "INPUT_", "ACTIONS_", "RUNNER_", "THIRDBUTTON_API"];
    if reserved.iter().any(|prefix| variable.to_uppercase().starts_with(prefix)) {
        return Err(Halt::Impossible(format!(
            "a script may not read {variable}; use a variable of your own"
        )));
    }
    let value = std::env::var(variable).ok().filter(|value| !value.is_empty());
    let value =
        value.ok_or_else(|| Halt::Impossible(format!("the environment variable {variable} is not set")))?;
    redact::register(&value);
    Ok(value)
}
