//! Why a script stopped.

use serde::Deserialize;

use super::{Reaction, Score};
use crate::driver::{CodePosition, DriverError, PageError, Request};
use crate::record::{ScriptOutcome, ScriptRun};
use crate::{redact, text};

/// Each holds what was seen, as a clause that can follow the name of the control.
#[derive(Debug, Clone)]
pub enum Stop {
    Failed(Fault, String),
    /// It failed, but something that we held back or kept out may be the cause; the second text says what.
    Doubtful(Fault, String, String),
    /// Blind play did not get there, which it may never.
    Unreached(Fault, String),
    CouldNotRun(String),
}

#[derive(Debug, Clone)]
pub enum Fault {
    /// A plain expectation was not met.
    Unmet,
    Frozen,
    Blank,
    Dead(Box<Reaction>),
    /// It responds, but not as its label says.
    WrongEffect,
    Covered,
    Threw(PageError),
    RequestFailed(Box<Request>),
    BrokenValue(Box<BrokenValue>),
    FormReloads,
    FalseThanks,
    DroppedField,
    Silent(Box<Silence>),
    StuckScore(Score),
    IgnoredInput,
    UselessPurchase,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct BrokenValue {
    pub value: String,
    /// The text in which it stands.
    pub text: String,
    pub reference: usize,
    /// A selector for its element.
    pub place: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Silence {
    pub heard: bool,
    /// How many sounds the page tried to start.
    pub attempts: usize,
    pub why: Option<String>,
    /// The code that set a gain or volume to zero, innermost first.
    pub silenced_at: Vec<CodePosition>,
    pub started_at: Vec<CodePosition>,
}

impl Stop {
    pub fn fault(&self) -> Option<&Fault> {
        match self {
            Self::Failed(fault, _) | Self::Doubtful(fault, ..) | Self::Unreached(fault, _) => Some(fault),
            Self::CouldNotRun(_) => None,
        }
    }

    pub fn seen(&self) -> &str {
        match self {
            Self::Failed(_, seen)
            | Self::Doubtful(_, seen, _)
            | Self::Unreached(_, seen)
            | Self::CouldNotRun(seen) => seen,
        }
    }

    pub(super) fn run(&self, step: Option<usize>, observed: Vec<String>) -> ScriptRun {
        let outcome =
            if matches!(self, Self::Failed(..)) { ScriptOutcome::Failed } else { ScriptOutcome::CouldNotRun };
        let reason = match self {
            Self::Doubtful(_, seen, doubt) => format!("{seen}, but {doubt}"),
            _ => self.seen().to_owned(),
        };
        ScriptRun { outcome, step, reason: text::sentence(&redact::text(&reason)), observed }
    }
}

impl From<DriverError> for Stop {
    fn from(error: DriverError) -> Self {
        match error {
            DriverError::Hung | DriverError::Crashed => Self::Failed(Fault::Frozen, error.to_string()),
            _ => Self::CouldNotRun(error.to_string()),
        }
    }
}
