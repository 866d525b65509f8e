//! The ways in which a control is used.

use std::sync::Arc;

use crate::driver::Interpreter;
use crate::driver::observation::{Control, ControlKind, Halt, PageChange, Snapshot};
use crate::record::script::{Expectation, Step, Target};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Usage {
    /// As it is meant to be.
    Plain,
    EmptySubmit,
    /// A form with all but this field filled in.
    Omitting(Target),
    DoubleClick,
    ThenEscape,
    ThenClickAway,
    /// Then the page of the site that it opened in a window of its own.
    ThenOpen(String),
}

impl Usage {
    pub fn steps(&self, control: &Control) -> Vec<Step> {
        let target = control.target.clone();
        let own = match (self, control.kind, control.value.clone()) {
            (Self::EmptySubmit, ..) => vec![Step::Submit(target)],
            (Self::Omitting(field), ..) => {
                let emptying = Step::Type { into: field.clone(), text: String::new(), env: None };
                vec![Step::Fill(target.clone()), emptying, Step::Submit(target)]
            }
            (Self::DoubleClick, ..) => vec![Step::DoubleClick(target)],
            (_, ControlKind::Form, _) => vec![Step::Fill(target.clone()), Step::Submit(target)],
            (_, ControlKind::Listener, _) if control.double_clicks => vec![Step::DoubleClick(target)],
            (_, _, Some(option)) if control.option_text.is_some() => {
                vec![Step::Select { from: target, option }]
            }
            (_, _, Some(text)) => {
                vec![Step::Type { into: target, text, env: None }, Step::Press("Tab".to_owned())]
            }
            (_, _, None) => vec![Step::Click(target)],
        };
        let then = match self {
            Self::ThenEscape => Some(Step::Press("Escape".to_owned())),
            Self::ThenClickAway => Some(Step::Click(Target::css("body"))),
            Self::ThenOpen(path) => Some(Step::Go(path.clone())),
            _ => None,
        };
        control.hover.clone().map(Step::Hover).into_iter().chain(own).chain(then).collect()
    }
}

pub(super) fn here(interpreter: &Interpreter) -> Arc<Snapshot> {
    interpreter.last().map(|last| last.after.clone()).unwrap_or_default()
}

/// Gives one input, which may take several steps, and returns whether the page is fit to go on with.
pub(super) async fn give(
    interpreter: &mut Interpreter<'_>,
    control: &Control,
    steps: &[Step],
    mut route: Option<Vec<Step>>,
) -> bool {
    let listening = [Step::Expect(Expectation::Sound)];
    for step in steps {
        let given = async {
            interpreter.watch(&listening).await?;
            interpreter.perform(step, &[]).await?;
            let Some(last) = interpreter.last() else { return Ok(()) };
            let awaits_send =
                matches!(step, Step::Submit(_)) && !last.requests().any(|request| request.caused);
            let (sounded, is_quiet) =
                (last.changed(PageChange::SoundStarted), !last.has_response() && control.is_wired());
            if awaits_send || (is_quiet && matches!(step, Step::Click(_))) {
                interpreter.await_late_effects().await?;
            }
            let is_first = interpreter
                .trace
                .transitions
                .iter()
                .all(|earlier| earlier.step != *step || earlier.measured.sound.is_none());
            if sounded && (is_first || interpreter.last().is_some_and(|last| last.after.sounding)) {
                interpreter.measure(&Expectation::Sound).await?;
            }
            Ok::<(), Halt>(())
        };
        let given = given.await;
        let is_sealed = interpreter.is_sealed();
        let Some(last) =
            interpreter.trace.transitions.last_mut().filter(|last| last.steps().any(|one| one == step))
        else {
            return false;
        };
        if last.step == *step {
            last.shortcut.clone_from(&route);
        }
        if !last.is_load() && !matches!(step, Step::Click(target) if *target != control.target) {
            last.control.get_or_insert_with(|| control.clone());
        }
        route.iter_mut().for_each(|route| route.push(step.clone()));
        let is_last = steps.last() == Some(step);
        if given.is_err() || (is_last && (is_sealed || last.was_hindered() || last.errors().next().is_some()))
        {
            return false;
        }
    }
    true
}
