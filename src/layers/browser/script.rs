//! Runs a whole script: the interpreter takes its steps, and the rules decide its expectations.

use std::mem::discriminant;
use std::sync::Arc;

use serde_json::json;

use super::doubt::Doubt;
use super::rule::{Certainty, Fault};
use super::rules::RULES;
use crate::driver::observation::{Halt, Moment, Snapshot, Trace};
use crate::driver::{Browser, CodePosition, Element, Interpreter, Licence, Page, PageOptions, Subject};
use crate::record::script::{Expectation, Persona, Step};
use crate::record::{Script, ScriptOutcome, ScriptRun};
use crate::{redact, text};

const MOST_STEPS: usize = 500;
const LONGEST_LOG: usize = 1500;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InputRoute {
    /// Input through DevTools, and timers hurried.
    Fast,
    /// Input through chromedriver, and timers in real time: for confirming.
    Faithful,
}

/// Why a script did not hold. Each has what was seen, as a clause.
#[derive(Debug, Clone)]
pub enum Shortfall {
    Failed(String),
    /// It failed, but something that we held back or kept out may be the cause; the second text says what.
    Doubtful(String, String),
    /// Blind play did not get there, which it may never.
    Unreached(String),
    CouldNotRun(String),
}

/// How a script ended, with its page still open.
pub struct ScriptResult {
    /// What is in doubt, or what blind play may merely not have reached, is `could-not-run` here.
    pub run: ScriptRun,
    pub shortfall: Option<Shortfall>,
    /// Absent if the browser could not open one.
    pub page: Option<Page>,
    pub trace: Trace,
    subject: Option<Subject>,
}

impl Browser {
    /// Runs a script in a clean context.
    pub async fn run(&self, script: &Script) -> ScriptRun {
        self.perform(script, InputRoute::Fast).await.run
    }

    /// A journey may sign out, and the user is then signed in anew: run none beside another script.
    pub async fn perform(&self, script: &Script, route: InputRoute) -> ScriptResult {
        let policy = self.policy();
        let licence = if policy.journeys.contains(script) { Licence::SigningOut } else { Licence::None };
        let result = self.perform_under(licence, script, route).await;
        let has_signed_out = licence == Licence::SigningOut && result.signs_out();
        if let Some(sign_in) = policy.sign_in.as_ref().filter(|_| has_signed_out) {
            let (run, _) = self.acting_as(Persona::FirstUser).sign_in(sign_in).await;
            if run.outcome != ScriptOutcome::Held {
                let _ = policy.accounts.lost.set(run.reason);
            }
        }
        result
    }

    pub(super) async fn perform_under(
        &self,
        licence: Licence,
        script: &Script,
        route: InputRoute,
    ) -> ScriptResult {
        let faithful = route == InputRoute::Faithful;
        self.perform_with(script, PageOptions { faithful, licence, ..options_for(script) }).await
    }

    /// Runs the sign-in, whose writes are sent. If it holds, every later page starts signed in.
    /// Returns the page on which it ended too.
    pub async fn sign_in(&self, script: &Script) -> (ScriptRun, Option<Arc<Snapshot>>) {
        let options = PageOptions { signing_in: true, ..options_for(script) };
        let ScriptResult { run, page, trace, .. } = self.perform_with(script, options).await;
        let Some(page) = page.filter(|_| run.outcome == ScriptOutcome::Held) else { return (run, None) };
        match page.share_session().await {
            Ok(()) => (run, trace.transitions.last().map(|last| last.after.clone())),
            Err(error) => (Shortfall::CouldNotRun(error.to_string()).run(None, run.observed), None),
        }
    }

    async fn perform_with(&self, script: &Script, options: PageOptions) -> ScriptResult {
        let page = match self.acting_as(script.user.unwrap_or(self.user())).open_with(options).await {
            Ok(page) => page,
            Err(error) => {
                let shortfall = Shortfall::CouldNotRun(error.to_string());
                let (run, trace) = (shortfall.run(None, Vec::new()), Trace::default());
                return ScriptResult { run, shortfall: Some(shortfall), page: None, trace, subject: None };
            }
        };
        let mut interpreter = Interpreter::new(&page);
        let ending = Box::pin(follow(&mut interpreter, &script.steps, 0..script.steps.len())).await;
        let (mut observed, subject, trace) = interpreter.finish();
        let printed = trace.transitions.last().filter(|_| ending.is_err()).map(|last| last.server_log.trim());
        observed.extend(printed.filter(|log| !log.is_empty()).map(|log| {
            format!(
                "The server printed: {}",
                text::clip(&redact::text(&anstream::adapter::strip_str(log).to_string()), LONGEST_LOG)
            )
        }));
        let (run, shortfall) = match ending {
            Ok(()) => {
                let reason = "Every expectation held.".to_owned();
                (
                    ScriptRun {
                        outcome: ScriptOutcome::Held,
                        step: None,
                        reason,
                        observed,
                        account: String::new(),
                    },
                    None,
                )
            }
            Err((step, shortfall)) => (shortfall.run(Some(step), observed), Some(shortfall)),
        };
        ScriptResult { run, shortfall, page: Some(page), trace, subject }
    }
}

/// A game is played under a stepped clock, so that it goes the same way each time.
pub(super) fn options_for(script: &Script) -> PageOptions {
    let plays = |step: &Step| matches!(step, Step::Play(_) | Step::Expect(Expectation::PurchaseHelps(_)));
    let is_timed = script.steps.iter().any(|step| matches!(step, Step::Advance(_)))
        && script.expectations().any(|one| {
            matches!(one, Expectation::Same(_) | Expectation::NoSound | Expectation::Number { .. })
        });
    PageOptions { frozen: is_timed || script.steps.iter().any(plays), ..PageOptions::default() }
}

/// Takes a part of a script, from the home page unless it opens another. An error holds the step's index.
pub(super) async fn follow(
    interpreter: &mut Interpreter<'_>,
    steps: &[Step],
    part: std::ops::Range<usize>,
) -> Result<(), (usize, Shortfall)> {
    if steps.len() > MOST_STEPS {
        return Err((
            0,
            Shortfall::CouldNotRun(format!("a script may have {MOST_STEPS} steps at most; split it")),
        ));
    }
    let opens_page =
        matches!(steps.iter().find(|step| !matches!(step, Step::Resize { .. })), Some(Step::Go(_)));
    if !opens_page && interpreter.last().is_none() {
        let opened = interpreter.perform(&Step::Go(String::new()), steps).await;
        opened.map_err(|halt| (0, halted(interpreter, &halt)))?;
    }
    for index in part {
        let taken = async {
            if let Step::Expect(expectation) = &steps[index] {
                return decide(interpreter, expectation).await;
            }
            if index > 0 && matches!(steps[index - 1], Step::Expect(_)) {
                interpreter.watch(&steps[index..]).await?;
            }
            interpreter.perform(&steps[index], &steps[index + 1..]).await?;
            match &steps[index] {
                Step::Repeat { until, .. } => decide(interpreter, until).await,
                _ => Ok(None),
            }
        };
        match taken.await {
            Ok(None) => {}
            Ok(Some(shortfall)) => return Err((index, shortfall)),
            Err(halt) => return Err((index, halted(interpreter, &halt))),
        }
    }
    Ok(())
}

/// A step that could not be completed is a failure only where a rule says so.
fn halted(interpreter: &Interpreter, halt: &Halt) -> Shortfall {
    let last = interpreter.trace.moments().next_back().filter(|moment| moment.now().halt.is_some());
    let fault =
        last.and_then(|moment| Some((RULES.iter().flat_map(|rule| rule.faults(moment)).next()?, moment)));
    match fault {
        Some((fault, moment)) => Shortfall::of(&fault, moment),
        None if halt.is_freeze() => Shortfall::Failed(halt.reason()),
        None => Shortfall::CouldNotRun(halt.reason()),
    }
}

async fn decide(
    interpreter: &mut Interpreter<'_>,
    expectation: &Expectation,
) -> Result<Option<Shortfall>, Halt> {
    let unmet = |interpreter: &Interpreter, seen: String| {
        Some(Shortfall::of(&Fault::new(expectation.clone(), seen), interpreter.trace.moments().next_back()?))
    };
    if !Interpreter::measures(expectation) {
        let seen = interpreter.unmet(expectation).await?;
        return Ok(seen.and_then(|seen| unmet(interpreter, format!("expected {expectation}, but {seen}"))));
    }
    interpreter.measure(expectation).await?;
    let last = interpreter.trace.transitions.len().saturating_sub(1);
    let first = match expectation {
        Expectation::NoError => interpreter.watched_from(),
        Expectation::NoBrokenValue
            if interpreter.last().is_some_and(|last| !last.after.broken.is_empty()) =>
        {
            interpreter.watched_from()
        }
        _ => last,
    };
    let shortfalls = interpreter.trace.moments().skip(first).flat_map(|moment| {
        let faults = RULES.iter().flat_map(move |rule| rule.faults(moment));
        faults
            .filter(|fault| {
                discriminant(&fault.expectation) == discriminant(expectation)
                    && fault.certainty != Certainty::Aside
            })
            .map(move |fault| Shortfall::of(&fault, moment))
    });
    let gravest = shortfalls.min_by_key(|shortfall| !matches!(shortfall, Shortfall::Failed(_)));
    if gravest.is_none() && *expectation == Expectation::PageLoads {
        let path = interpreter.shows_not_found().await?;
        return Ok(
            path.and_then(|path| unmet(interpreter, format!("{path} shows the site's not-found page")))
        );
    }
    Ok(gravest)
}

impl Shortfall {
    fn of(fault: &Fault, moment: Moment) -> Self {
        let seen = fault.seen.clone();
        match (&fault.certainty, Doubt::of(moment, &fault.dependence)) {
            (Certainty::Unjudged, _) => Self::CouldNotRun(seen),
            (Certainty::Unreached, _) => Self::Unreached(seen),
            (_, Some(doubt)) => Self::Doubtful(seen, doubt.clause().to_owned()),
            (Certainty::Unsure(doubt), None) => Self::Doubtful(seen, doubt.clone()),
            (Certainty::Sure | Certainty::Aside, None) => Self::Failed(seen),
        }
    }

    pub fn seen(&self) -> &str {
        let (Self::Failed(seen) | Self::Doubtful(seen, _) | Self::Unreached(seen) | Self::CouldNotRun(seen)) =
            self;
        seen
    }

    fn run(&self, step: Option<usize>, observed: Vec<String>) -> ScriptRun {
        let outcome =
            if matches!(self, Self::Failed(_)) { ScriptOutcome::Failed } else { ScriptOutcome::CouldNotRun };
        let reason = match self {
            Self::Doubtful(seen, doubt) => format!("{seen}, but {doubt}"),
            _ => self.seen().to_owned(),
        };
        ScriptRun {
            outcome,
            step,
            reason: text::sentence(&redact::text(&reason)),
            observed,
            account: String::new(),
        }
    }
}

impl ScriptResult {
    /// For a finding's own script: a score or sound that play did not reach is a failure, as it was when found.
    pub fn strictly(self) -> ScriptRun {
        match self.shortfall {
            Some(Shortfall::Unreached(_)) => ScriptRun { outcome: ScriptOutcome::Failed, ..self.run },
            _ => self.run,
        }
    }

    pub(super) fn signs_out(&self) -> bool {
        self.page.as_ref().is_some_and(Page::signs_out)
    }

    /// Makes an element that the probe has numbered the one to name and to mark.
    pub(super) fn point_out(&mut self, reference: usize) {
        self.subject = self.page.as_ref().map(|page| Subject {
            reference,
            target: None,
            element: None,
            since: page.mark(),
        });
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
