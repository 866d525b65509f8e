//! The one interpreter of scripts.

mod delivery;
mod doubt;
mod expect;
mod form;
mod game;
mod outcome;
mod play;
mod reaction;
mod stage;
mod steps;

use serde_json::json;

pub use game::{Game, Score};
pub use outcome::{BrokenValue, Fault, Silence, Stop};
pub use reaction::Reaction;
pub use stage::Stage;

use super::session::Session;
use super::{Browser, CodePosition, Element, Page, PageOptions};
use crate::record::script::{Expectation, Step};
use crate::record::{Script, ScriptOutcome, ScriptRun};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InputRoute {
    /// Input through DevTools, and timers hurried.
    Fast,
    /// Input through chromedriver, and timers in real time: for confirming.
    Faithful,
}

/// How a script ended, with its page still open.
pub struct ScriptResult {
    /// What is in doubt, or what blind play may merely not have reached, is `could-not-run` here.
    pub run: ScriptRun,
    pub stop: Option<Stop>,
    /// Absent if the browser could not open one.
    pub page: Option<Page>,
    subject: Option<stage::Subject>,
}

impl Browser {
    /// Runs a script in a clean context.
    pub async fn run(&self, script: &Script) -> ScriptRun {
        self.perform(script, InputRoute::Fast).await.run
    }

    pub async fn perform(&self, script: &Script, manner: InputRoute) -> ScriptResult {
        self.perform_with(script, manner, false).await
    }

    /// Runs the sign-in, whose writes are sent. If it holds, every later page starts signed in.
    pub async fn sign_in(&self, script: &Script) -> ScriptRun {
        let ScriptResult { run, page, .. } = self.perform_with(script, InputRoute::Fast, true).await;
        let Some(page) = page.filter(|_| run.outcome == ScriptOutcome::Held) else { return run };
        match Session::capture(&page).await {
            Ok(session) => {
                let _ = self.0.session.set(session);
                run
            }
            Err(error) => Stop::from(error).run(None, run.observed),
        }
    }

    async fn perform_with(&self, script: &Script, manner: InputRoute, signing_in: bool) -> ScriptResult {
        let options = PageOptions {
            faithful: manner == InputRoute::Faithful,
            signing_in,
            ..PageOptions::for_script(script)
        };
        let page = match self.open_with(options).await {
            Ok(page) => page,
            Err(error) => {
                let stop = Stop::from(error);
                return ScriptResult {
                    run: stop.run(None, Vec::new()),
                    stop: Some(stop),
                    page: None,
                    subject: None,
                };
            }
        };
        let mut stage = Stage::new(&page);
        let ending = Box::pin(stage.play_through(&script.steps)).await;
        let Stage { observed, subject, .. } = stage;
        let (run, stop) = match ending {
            Ok(()) => {
                let reason = "Every expectation held.".to_owned();
                (ScriptRun { outcome: ScriptOutcome::Held, step: None, reason, observed }, None)
            }
            Err((step, stop)) => (stop.run(Some(step), observed), Some(stop)),
        };
        ScriptResult { run, stop, page: Some(page), subject }
    }
}

impl ScriptResult {
    /// For a finding's own script: a score or sound that play did not reach is a failure, as it was when found.
    pub fn strictly(self) -> ScriptRun {
        match self.stop {
            Some(Stop::Unreached(..)) => ScriptRun { outcome: ScriptOutcome::Failed, ..self.run },
            _ => self.run,
        }
    }

    /// The element that the last step concerned.
    pub async fn subject(&self) -> Option<Element> {
        let live = async { self.page.as_ref()?.element(self.subject_now().await?).await.ok() };
        live.await.or_else(|| self.subject.as_ref()?.element.clone())
    }

    /// Where the functions that listen to the subject are written.
    pub async fn handlers(&self) -> Vec<CodePosition> {
        let found = async { self.page.as_ref()?.handlers(self.subject_now().await?).await.ok() };
        found.await.unwrap_or_default()
    }

    /// A JPEG of the page as the script left it, with the subject marked.
    pub async fn picture(&self) -> Option<Vec<u8>> {
        let page = self.page.as_ref()?;
        if let Some(reference) = self.subject_now().await {
            let _ = page.ask::<()>("mark", json!([reference])).await;
        }
        page.screenshot().await.ok()
    }

    /// After a reload, the subject must be found again.
    async fn subject_now(&self) -> Option<usize> {
        let (page, subject) = (self.page.as_ref()?, self.subject.as_ref()?);
        if !page.since(subject.since).navigated {
            return Some(subject.reference);
        }
        page.ask("find", json!([subject.target.as_ref()?])).await.ok()?
    }
}

impl PageOptions {
    /// A game is played under a stepped clock, so that it goes the same way each time.
    pub fn for_script(script: &Script) -> Self {
        let plays = |step: &Step| matches!(step, Step::Play(_) | Step::Expect(Expectation::PurchaseHelps(_)));
        Self { frozen: script.steps.iter().any(plays), ..Self::default() }
    }
}
