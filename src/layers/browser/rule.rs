//! What a browser rule is: pure functions from traces to faults.

use crate::driver::CodePosition;
use crate::driver::observation::{Control, Moment, Request, Trace};
use crate::layers::Rule;
use crate::record::script::Expectation;
use crate::record::{Script, Severity};

pub struct BrowserRule {
    pub rule: Rule,
    /// What is wrong at one moment. It also decides each fault's expectation wherever a script has it.
    pub check: fn(Moment) -> Vec<Fault>,
    /// What is left of a fault in the light of everything else that was seen.
    pub sift: fn(Fault, Moment, &[Trace]) -> Option<Fault>,
    /// Scripts whose traces it needs besides the walk's.
    pub experiments: fn(&[Trace]) -> Vec<Script>,
    /// Whether it is also shown steps that could not be completed.
    pub reads_halts: bool,
}

impl BrowserRule {
    pub const fn new(rule: Rule, check: fn(Moment) -> Vec<Fault>) -> Self {
        Self { rule, check, sift: |fault, _, _| Some(fault), experiments: |_| Vec::new(), reads_halts: false }
    }

    pub fn faults(&self, moment: Moment) -> Vec<Fault> {
        if moment.now().halt.is_none() || self.reads_halts { (self.check)(moment) } else { Vec::new() }
    }
}

#[derive(Debug, Clone)]
pub struct Fault {
    /// What a script should expect, to fail in this way.
    pub expectation: Expectation,
    /// A clause that can follow "when the button is clicked,".
    pub seen: String,
    /// The whole sentence, where that form does not fit. `{path}` and `{width}` are filled in.
    pub sentence: Option<String>,
    pub cause: Cause,
    pub certainty: Certainty,
    pub dependence: Dependence,
    pub blame: Blame,
    pub inquiry: Option<Inquiry>,
    /// The control at fault, if it is not the one that was used.
    pub control: Option<Control>,
    /// Why it stays undecided even if it is confirmed.
    pub caveat: Option<String>,
    pub severity: Option<Severity>,
    pub observed: Option<String>,
}

/// Faults with one cause are one finding, and the cause decides its id.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Cause {
    /// The control that was used, or else the page.
    Subject,
    Page,
    OnPage(String),
    InFile(String),
    Anywhere(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Certainty {
    /// It stands if it happens again.
    Sure,
    /// Blind play may simply not have got there, so its code must convict it.
    Unreached,
    /// Trying again could not settle it.
    Unsure(String),
    /// No fault was seen, nor could one have been.
    Unjudged,
    /// It fails no script, and is only mentioned.
    Aside,
}

/// What, by being held back or kept out, could make a sound page look like this.
#[derive(Debug, Clone)]
pub enum Dependence {
    /// Only on what the database holds.
    Rows,
    Nothing,
    Answer(Box<Request>),
    Styles,
    /// A script that could own the control.
    Code,
    /// That, or data.
    Data,
    /// As `Data`, for this error message.
    Thrown(String),
    AnyScript,
}

#[derive(Debug, Clone)]
pub enum Blame {
    /// The control's handler, or else its markup.
    Handler,
    Markup,
    /// The first of these that is the project's own, or else the handler.
    Code(Vec<CodePosition>),
    Request(Box<Request>),
    /// An element by the probe's number.
    Element(usize),
    /// The code that wrote a broken value into this element.
    Writer(usize),
}

/// A question for the code that ran, which may explain a fault, leave it in doubt or clear it.
#[derive(Debug, Clone)]
pub enum Inquiry {
    /// `has_live_kin` says whether the same handler answers for other controls.
    Silence {
        has_live_kin: bool,
    },
    Refusal,
    Total,
    Keys,
    Score(Option<String>),
    Sound,
}

impl Fault {
    pub fn new(expectation: Expectation, seen: impl Into<String>) -> Self {
        Self {
            expectation,
            seen: seen.into(),
            sentence: None,
            cause: Cause::Subject,
            certainty: Certainty::Sure,
            dependence: Dependence::Data,
            blame: Blame::Handler,
            inquiry: None,
            control: None,
            caveat: None,
            severity: None,
            observed: None,
        }
    }

    pub fn unjudged(expectation: Expectation, reason: impl Into<String>) -> Self {
        Self { certainty: Certainty::Unjudged, ..Self::new(expectation, reason) }
    }
}
