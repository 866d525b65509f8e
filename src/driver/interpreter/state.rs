//! The state of one script on one page.

use std::collections::HashMap;
use std::sync::Mutex;

use serde_json::json;

use crate::driver::element::Element;
use crate::driver::error::DriverError;
use crate::driver::event_log::LogPosition;
use crate::driver::observation::{Halt, HostKind, Submission, Trace, Transition};
use crate::driver::page::{Page, Patience};
use crate::driver::policy::InputPhase;
use crate::driver::server_data::DataTurn;
use crate::process::lock;
use crate::record::script::{Expectation, Step, Target};

pub struct Interpreter<'a> {
    pub page: &'a Page,
    pub trace: Trace,
    /// What was done and seen along the way, a sentence each.
    pub notes: Vec<String>,
    pub subject: Option<Subject>,
    /// Whether snapshots hold the page's content too, for comparing.
    pub reads_content: bool,
    /// Whether the step that is being taken is followed at once by another, with no look between.
    pub(super) hurried: bool,
    /// Where the log stood when the last step began.
    pub(super) step_began: LogPosition,
    /// How much the servers had printed by then.
    pub(super) printed_before: Vec<[usize; 2]>,
    pub(super) turn: Mutex<Option<DataTurn<'a>>>,
    /// Whether that step gave an input, so that the probe's record is about it.
    pub(super) gave_input: bool,
    pub(super) watching: Watching,
    pub(super) filled: Option<Submission>,
    pub(super) variation: Option<Variation>,
    /// The picture after each turn of play, where a second run will be compared with it.
    pub(super) pictures: Vec<u32>,
}

/// The element that the last step concerned.
#[derive(Debug, Clone)]
pub struct Subject {
    pub reference: usize,
    pub target: Option<Target>,
    pub element: Option<Element>,
    pub since: LogPosition,
}

/// What expectations of change look back to.
#[derive(Default)]
pub(super) struct Watching {
    pub since: LogPosition,
    pub first_transition: usize,
    pub numbers: HashMap<Target, f64>,
    pub picture: Option<u32>,
    pub contents: HashMap<Target, Option<(String, i64)>>,
}

/// How a second run of the same steps differs from the first.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Variation {
    /// `play` starts the game and then only watches.
    HandsOff,
    /// `fill` gives the field of this label its other value.
    OtherChoice(String),
}

impl<'a> Interpreter<'a> {
    pub fn new(page: &'a Page) -> Self {
        let policy = page.browser().policy();
        let host = match (policy.absent_backend, policy.static_host) {
            (true, is_static) => HostKind::WithoutBackend { is_static },
            (false, true) => HostKind::Static,
            (false, false) => HostKind::Real,
        };
        Self {
            page,
            trace: Trace { transitions: Vec::new(), host },
            notes: Vec::new(),
            subject: None,
            reads_content: false,
            hurried: false,
            step_began: page.mark(),
            printed_before: Vec::new(),
            turn: Mutex::default(),
            gave_input: false,
            watching: Watching { since: page.mark(), ..Watching::default() },
            filled: None,
            variation: None,
            pictures: Vec::new(),
        }
    }

    /// Waits until the servers' data is clean, and keeps it to itself from then on.
    pub async fn claim_data(&self) -> Result<(), Halt> {
        let is_wanted = lock(&self.turn).is_none() && !self.page.is_renewing();
        let Some(data) = self.page.browser().policy().data.as_ref().filter(|_| is_wanted) else {
            return Ok(());
        };
        let turn = data.take_turn().await.map_err(DriverError::Unreachable)?;
        *lock(&self.turn) = Some(turn);
        Ok(())
    }

    pub(super) fn mark_server_logs(&mut self) {
        let data = self.page.browser().policy().data.as_ref();
        self.printed_before = data.map(|data| data.keeper.printed()).unwrap_or_default();
    }

    pub(super) fn printed_since_mark(&self) -> String {
        let data = self.page.browser().policy().data.as_ref();
        data.map(|data| data.keeper.log_since(&self.printed_before)).unwrap_or_default()
    }

    /// Gives up its turn at the servers' data.
    pub fn finish(self) -> (Vec<String>, Option<Subject>, Trace) {
        (self.notes, self.subject, self.trace)
    }

    pub fn last(&self) -> Option<&Transition> {
        self.trace.transitions.last()
    }

    /// The first transition that expectations of change look back to.
    pub fn watched_from(&self) -> usize {
        self.watching.first_transition
    }

    /// Whether we pressed something after which the page may send nothing more.
    pub fn is_sealed(&self) -> bool {
        self.page.log().sender.phase == InputPhase::Sealed
    }

    /// Starts a new stretch for expectations of change to look back over.
    pub async fn watch(&mut self, rest: &[Step]) -> Result<(), Halt> {
        let first_transition = self.trace.transitions.len();
        self.watching = Watching { since: self.page.mark(), first_transition, ..Watching::default() };
        if next_expectations(rest)
            .any(|expectation| matches!(expectation, Expectation::Sound | Expectation::NoSound))
        {
            self.page.ask::<()>("forgetSound", json!([])).await?;
        }
        self.take_first_readings(rest).await
    }

    pub(super) async fn take_first_readings(&mut self, rest: &[Step]) -> Result<(), Halt> {
        for expectation in next_expectations(rest) {
            match expectation {
                Expectation::ScoreChanges => self.page.ask("forgetScore", json!([])).await?,
                Expectation::PictureChanges => {
                    self.watching.picture = Some(self.page.ask("pictureHash", json!([])).await?);
                }
                Expectation::Same(target) => {
                    let content = self.page.ask("contentOf", json!([target])).await?;
                    self.watching.contents.insert(target.clone(), content);
                }
                _ => {}
            }
        }
        self.note_numbers(rest).await
    }

    /// A number may come on screen only after some steps, so it is looked for before each.
    pub(super) async fn note_numbers(&mut self, rest: &[Step]) -> Result<(), Halt> {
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

    /// Gives the page the time that a patient visitor would.
    pub(super) async fn wait_longer(&self, round: usize) -> Result<(), Halt> {
        if round > 0 {
            self.advance(4000, false).await?;
        }
        Ok(self.page.settle(Patience::LateEffect).await?)
    }

    pub(super) async fn advance(&self, ms: u64, paced: bool) -> Result<(), Halt> {
        const MOST_ROUNDS: usize = 40;
        let mut left = ms;
        for _ in 0..MOST_ROUNDS {
            left = match self.page.ask::<i64>("advance", json!([left, paced])).await {
                Ok(left @ 1..) => left.unsigned_abs(),
                Ok(_) | Err(DriverError::Navigated) => return Ok(()),
                Err(error) => return Err(error.into()),
            };
        }
        Err(Halt::Impossible(format!("the page is too slow to run on for {ms} ms")))
    }

    /// Changes the transition of the step that is being taken, or was taken last.
    pub(super) fn amend(&mut self, change: impl FnOnce(&mut Transition)) {
        if let Some(transition) = self.trace.transitions.last_mut() {
            change(transition);
        }
    }

    pub(super) fn avoid(&self) -> &[String] {
        &self.page.browser().policy().avoid
    }

    pub fn note(&mut self, observation: impl Into<String>) {
        self.notes.push(crate::redact::text(&observation.into()));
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
