//! Inputs in order, each with what came of it.

use std::collections::HashSet;
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use url::Url;

use super::control::{Control, Cover};
use super::effect::{Effect, PageChange, PageError, Reaction, Request, SignalKind};
use super::measurement::Measurements;
use super::snapshot::Snapshot;
use super::submission::Submission;
use crate::driver::element::Element;
use crate::driver::error::DriverError;
use crate::driver::policy::Disposition;
use crate::record::script::{Expectation, Step};

/// What happened in one clean context. Head and base each give one for the same steps.
#[derive(Debug, Clone, Default)]
pub struct Trace {
    pub transitions: Vec<Transition>,
    pub host: HostKind,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum HostKind {
    /// A server that answers as the real one would.
    #[default]
    Real,
    /// Our own server of files, which refuses writes that a real host may handle.
    Static,
    /// The project has a backend that is not running.
    WithoutBackend { is_static: bool },
}

#[derive(Debug, Clone)]
pub struct Transition {
    pub step: Step,
    /// The steps after it that only let time pass.
    pub waits: Vec<Step>,
    /// Fewer steps that should lead to a state in which this one can be taken.
    pub shortcut: Option<Vec<Step>>,
    /// What it acted on, as that stood beforehand.
    pub control: Option<Control>,
    pub element: Option<Element>,
    /// The attributes of that and its nearest ancestors, which tell whether a library may own it.
    pub markup: String,
    pub before: Arc<Snapshot>,
    pub effects: Vec<Effect>,
    pub reaction: Reaction,
    pub after: Arc<Snapshot>,
    /// The controls of a consent banner that was put away after loading.
    pub banner: Vec<Control>,
    pub submission: Option<Submission>,
    pub measured: Measurements,
    /// What the servers that we started printed meanwhile.
    pub server_log: String,
    pub halt: Option<Halt>,
}

/// Why a step could not be completed.
#[derive(Debug, Clone)]
pub enum Halt {
    Driver(DriverError),
    Covered(Box<Cover>),
    /// Such as a target that is missing or disabled.
    Impossible(String),
}

/// One transition, with those that led to it.
#[derive(Debug, Clone, Copy)]
pub struct Moment<'t> {
    pub trace: &'t Trace,
    pub index: usize,
}

impl From<DriverError> for Halt {
    fn from(error: DriverError) -> Self {
        Self::Driver(error)
    }
}

impl Halt {
    pub fn is_freeze(&self) -> bool {
        matches!(self, Self::Driver(DriverError::Hung | DriverError::Crashed))
    }

    pub fn reason(&self) -> String {
        match self {
            Self::Driver(error) => error.to_string(),
            Self::Covered(cover) => cover.describe(),
            Self::Impossible(reason) => reason.clone(),
        }
    }
}

impl HostKind {
    pub fn is_static(self) -> bool {
        matches!(self, Self::Static | Self::WithoutBackend { is_static: true })
    }

    pub fn lacks_backend(self) -> bool {
        matches!(self, Self::WithoutBackend { .. })
    }
}

impl Trace {
    pub fn moments(&self) -> impl DoubleEndedIterator<Item = Moment<'_>> {
        (0..self.transitions.len()).map(|index| Moment { trace: self, index })
    }

    pub fn steps(&self) -> Vec<Step> {
        self.steps_before(self.transitions.len())
    }

    pub fn steps_before(&self, index: usize) -> Vec<Step> {
        self.transitions.iter().take(index).flat_map(Transition::steps).cloned().collect()
    }
}

impl<'t> Moment<'t> {
    pub fn now(self) -> &'t Transition {
        &self.trace.transitions[self.index]
    }

    pub fn previous(self) -> Option<&'t Transition> {
        self.trace.transitions.get(self.index.checked_sub(1)?)
    }

    /// Where the input that ends here began: a form is filled before it is submitted, and a field is left after typing.
    pub fn input_began(self) -> Self {
        let continues = match (self.previous().map(|previous| &previous.step), &self.now().step) {
            (Some(Step::Type { .. }), Step::Press(key)) => key == "Tab",
            (Some(Step::Fill(_)), Step::Submit(_)) => true,
            _ => false,
        };
        Self { index: self.index - usize::from(continues), ..self }
    }

    /// The fewest steps that are known to lead here, this one included.
    pub fn shortest_steps(self) -> Vec<Step> {
        let route = self.now().shortcut.clone().unwrap_or_else(|| self.trace.steps_before(self.index));
        route.into_iter().chain(self.now().steps().cloned()).collect()
    }

    /// This transition and all before it.
    pub fn so_far(self) -> &'t [Transition] {
        &self.trace.transitions[..=self.index]
    }
}

impl Transition {
    pub fn new(step: Step, before: Arc<Snapshot>) -> Self {
        Self {
            step,
            waits: Vec::new(),
            shortcut: None,
            control: None,
            element: None,
            markup: String::new(),
            after: before.clone(),
            before,
            effects: Vec::new(),
            reaction: Reaction::default(),
            banner: Vec::new(),
            submission: None,
            measured: Measurements::default(),
            server_log: String::new(),
            halt: None,
        }
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        std::iter::once(&self.step).chain(&self.waits)
    }

    /// Whether it opens a page, rather than giving one an input.
    pub fn is_load(&self) -> bool {
        self.step.is_load()
    }

    /// The page on which it began; for a load, the page that it opened.
    pub fn page(&self) -> Option<Url> {
        let asked =
            self.requests().find(|request| self.is_load() && request.top_level && self.halt.is_some());
        let shown = if self.is_load() { &self.after } else { &self.before };
        asked.map(|request| request.url.clone()).or_else(|| shown.address.parse().ok())
    }

    /// The controls that can be used now and could not before.
    pub fn new_controls(&self) -> impl Iterator<Item = &Control> {
        let usable = |control: &&Control| control.is_usable();
        let known: HashSet<_> = self.before.controls.iter().filter(usable).map(Control::identity).collect();
        self.after.controls.iter().filter(usable).filter(move |control| !known.contains(&control.identity()))
    }

    pub fn was_asked(&self, expectation: &Expectation) -> bool {
        self.measured.asked.contains(expectation)
    }

    pub fn has_response(&self) -> bool {
        self.effects.iter().any(|effect| effect.response().is_some())
    }

    /// Whether all that it brought about, if anything, is among these.
    pub fn changed_at_most(&self, allowed: &[PageChange]) -> bool {
        let is_allowed = |effect: &Effect| matches!(effect, Effect::Page(change) if allowed.contains(change));
        self.effects.iter().all(|effect| effect.response().is_none() || is_allowed(effect))
    }

    pub fn changed(&self, change: PageChange) -> bool {
        self.effects.iter().any(|effect| matches!(effect, Effect::Page(one) if *one == change))
    }

    pub fn loaded_document(&self) -> bool {
        self.effects.iter().any(|effect| matches!(effect, Effect::Loaded))
    }

    pub fn requests(&self) -> impl DoubleEndedIterator<Item = &Request> + Clone {
        self.effects.iter().filter_map(|effect| match effect {
            Effect::Request(request) => Some(&**request),
            _ => None,
        })
    }

    /// The status of the last document that it loaded.
    pub fn status(&self) -> Option<u16> {
        self.requests().rfind(|request| request.top_level && request.status != Some(204))?.status
    }

    pub fn errors(&self) -> impl Iterator<Item = &PageError> {
        self.effects.iter().filter_map(|effect| match effect {
            Effect::Error(error) => Some(error),
            _ => None,
        })
    }

    pub fn signals(&self, kind: SignalKind) -> impl Iterator<Item = &str> {
        self.effects.iter().filter_map(move |effect| match effect {
            Effect::Signal(signal) if signal.kind == kind => Some(signal.detail.as_str()),
            _ => None,
        })
    }

    pub fn has_signal(&self, kind: SignalKind) -> bool {
        self.signals(kind).next().is_some()
    }

    /// Whether it stored anything, or sent anything that was not held back.
    pub fn writes(&self) -> bool {
        let is_sent = |request: &Request| request.is_write() && request.disposition == Disposition::Sent;
        self.has_signal(SignalKind::Storage)
            || self.requests().any(|one| one.caused && is_sent(one) && !one.failed())
    }

    /// Whether something that it asked for was held back, kept out or went unanswered.
    pub fn was_hindered(&self) -> bool {
        let is_hindered = |request: &Request| {
            matches!(request.disposition, Disposition::Held | Disposition::Refused) || request.failed()
        };
        self.requests().any(|request| request.caused && is_hindered(request))
            || self.has_signal(SignalKind::HeldSocket)
    }

    /// All that it sent or stored, decoded and in lower case.
    pub fn output(&self) -> String {
        use SignalKind::{Clipboard, HeldSocket, Navigation, Popup, Socket, Storage, Worker};
        let requests = self.requests().filter(|request| request.caused).map(Request::contents);
        let signals = [Socket, HeldSocket, Worker, Popup, Clipboard, Storage, Navigation];
        requests.chain(signals.into_iter().flat_map(|kind| self.signals(kind)).map(decoded)).collect()
    }
}

impl Request {
    /// Its address and body, decoded and in lower case.
    pub fn contents(&self) -> String {
        let boundary = self.body.lines().next().filter(|first| first.starts_with("--"));
        let body = boundary.map_or_else(|| self.body.clone(), |boundary| self.body.replace(boundary, ""));
        decoded(&format!("{} {body} ", &self.url[url::Position::BeforePath..]))
    }
}

pub fn decoded(text: &str) -> String {
    percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().replace("\\/", "/").to_lowercase()
}
