//! Plain data for the rules' tests.

use std::sync::Arc;

pub use crate::driver::observation::*;
use crate::layers::browser::rule::BrowserRule;
pub use crate::layers::browser::rule::{Certainty, Fault};
pub use crate::record::script::{Expectation, Play, Step, Target};

pub const HOME: &str = "http://site.test/";

pub fn button(name: &str) -> Control {
    Control { name: name.to_owned(), target: Target::role("button", name), wiring: 1, ..Control::default() }
}

pub fn showing(text: &[&str]) -> Snapshot {
    Snapshot {
        address: HOME.to_owned(),
        text: text.iter().map(|block| (*block).to_owned()).collect(),
        ..Snapshot::default()
    }
}

pub fn step(step: Step, before: Snapshot, after: Snapshot) -> Transition {
    Transition {
        after: Arc::new(after),
        shortcut: Some(Vec::new()),
        ..Transition::new(step, Arc::new(before))
    }
}

pub fn load(page: Snapshot) -> Transition {
    step(Step::Go("/".to_owned()), Snapshot::default(), page)
}

/// A click that has these effects on a page whose text stays the same.
pub fn click(control: Control, effects: Vec<Effect>) -> Transition {
    let clicked = step(Step::Click(control.target.clone()), showing(&["A page"]), showing(&["A page"]));
    Transition { control: Some(control), effects, ..clicked }
}

pub fn redrawn() -> Vec<Effect> {
    vec![Effect::Page(PageChange::Document)]
}

pub fn request(method: &str, path: &str, status: u16, body: &str) -> Effect {
    let request = Request::new(method, format!("http://site.test{path}").parse().unwrap(), "Fetch");
    Effect::Request(Box::new(Request {
        own: true,
        caused: true,
        status: Some(status),
        body: body.to_owned(),
        ..request
    }))
}

pub fn signal(kind: SignalKind, detail: &str) -> Effect {
    Effect::Signal(Signal { kind, detail: detail.to_owned(), caused: true })
}

pub fn error(message: &str, logged: bool) -> Effect {
    Effect::Error(PageError { message: message.to_owned(), logged, ..PageError::default() })
}

/// A form with a name and an address, filled in and submitted, after which the page also shows `says`.
pub fn submit(effects: Vec<Effect>, says: &[&str]) -> Vec<Transition> {
    let entry = |label: &str, kind: &str, value: &str| FieldEntry {
        label: label.to_owned(),
        kind: kind.to_owned(),
        value: value.to_owned(),
        ..FieldEntry::default()
    };
    let submission = Submission {
        plan: FormPlan { sure: true, action: Some(String::new()), ..FormPlan::default() },
        entries: vec![entry("Name", "text", "Test Person"), entry("Mail", "email", "tb@example.com")],
        ..Submission::default()
    };
    let control = Control { kind: ControlKind::Form, ..button("Send") };
    let submitted = step(Step::Submit(control.target.clone()), showing(&[]), showing(says));
    let filled = step(Step::Fill(control.target.clone()), showing(&[]), showing(&[]));
    vec![filled, Transition { control: Some(control), effects, submission: Some(submission), ..submitted }]
}

/// A game that was played for the sake of an expectation.
pub fn played(expectation: Expectation, measured: Measurements) -> Transition {
    let measured = Measurements { asked: vec![expectation], ..measured };
    Transition { measured, ..step(Step::Play(Play::default()), showing(&[]), showing(&[])) }
}

pub fn score(value: f64, moved: bool) -> Measurements {
    Measurements {
        score: Some(Score { shown: true, certain: true, value, moved, ..Score::default() }),
        ..Measurements::default()
    }
}

/// What a rule finds in one trace, once sifted.
pub fn faults(rule: &BrowserRule, transitions: Vec<Transition>) -> Vec<Fault> {
    let traces = [Trace { transitions, ..Trace::default() }];
    let at = |moment| {
        Vec::from_iter(
            rule.faults(moment).into_iter().filter_map(|fault| (rule.sift)(fault, moment, &traces)),
        )
    };
    traces[0].moments().flat_map(at).collect()
}

/// What a rule is sure enough of to try again.
pub fn seen(rule: &BrowserRule, transitions: Vec<Transition>) -> Vec<String> {
    let is_tried = |fault: &Fault| matches!(fault.certainty, Certainty::Sure | Certainty::Unreached);
    faults(rule, transitions).into_iter().filter(is_tried).map(|fault| fault.seen).collect()
}

pub const NOTHING: [&str; 0] = [];
