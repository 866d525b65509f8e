//! Gets a new user past the screens that stand before the app.

use std::collections::HashSet;

use super::take;
use crate::driver::Interpreter;
use crate::driver::observation::{Control, ControlKind, Snapshot};
use crate::explore::input::{Usage, here};
use crate::record::script::{Step, Target};

const MOST_INPUTS: usize = 24;
/// A screen with so many ways to other pages is the app itself.
const WAYS_OUT: usize = 3;

pub(super) async fn pass(interpreter: &mut Interpreter<'_>) {
    let mut used = HashSet::new();
    for _ in 0..MOST_INPUTS {
        let shown = here(interpreter);
        let Some(step) = next_step(&shown, &mut used) else { return };
        let Some(after) = take(interpreter, &[step]).await else { continue };
        // A form that takes an entry and stays is the app's own.
        let is_kept =
            interpreter.last().is_some_and(|last| last.requests().any(|request| request.is_write()));
        if is_kept && !shown.fields.is_empty() && screen(&after) == screen(&shown) {
            return;
        }
    }
}

/// The steps of a wizard share their buttons, and differ in their fields or their question.
fn screen(shown: &Snapshot) -> String {
    let fields = shown.fields.iter().filter(|field| field.kind != "radio").map(|field| field.name.as_str());
    let words = shown.text.iter().filter(|block| block.len() > 12).take(4).map(String::as_str);
    match Vec::from_iter(fields) {
        fields if fields.is_empty() => words.chain([shown.address.as_str()]).collect(),
        fields => fields.concat() + &shown.address,
    }
}

/// The fields are filled in and the last button is pressed. While that does not lead on, a choice is made.
fn next_step(shown: &Snapshot, used: &mut HashSet<String>) -> Option<Step> {
    let offered = || shown.controls.iter().filter(|control| !control.shut_out && control.cover.is_none());
    let leads_out = |control: &&Control| control.shared || control.kind == ControlKind::Link;
    if offered().filter(leads_out).count() >= WAYS_OUT || shown.asks_for_password() {
        return None;
    }
    let own = || offered().filter(|control| !leads_out(control));
    if let Some(option) = own().find(|control| control.role() == "option") {
        return Some(Step::Click(option.target.clone()));
    }
    let mut is_new = |what: &str| used.insert(format!("{} {what}", screen(shown)));
    let last =
        own().rfind(|control| control.role() == "button" && control.name.chars().any(char::is_alphabetic))?;
    if shown.fields.iter().any(|field| field.value.is_empty()) && is_new("fill") {
        return Some(Step::Fill(Target::default()));
    }
    if !last.disabled && (is_new("press") || !last.pressed_last) {
        return Some(Step::Click(last.target.clone()));
    }
    let is_choice = |control: &&Control| {
        !control.disabled
            && !matches!(control.kind, ControlKind::Form | ControlKind::Quantity)
            && control.path != last.path
    };
    // The way back stands beside the way on.
    let mut choices = Vec::from_iter(own().filter(is_choice));
    choices.sort_by_key(|control| control.path.climb_to(&last.path) <= 1);
    let choice = choices.into_iter().find(|control| is_new(&format!("{:?}", control.path.0.last())))?;
    Usage::Plain.steps(choice).pop()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::testing::snapshot;

    #[test]
    fn a_wizard_is_led_forward_and_an_app_is_left_alone() {
        let next = |page: &str, shared: usize| {
            let mut shown = snapshot(page);
            for (index, control) in shown.controls.iter_mut().enumerate() {
                (control.target.role, control.shared) = (Some("button".to_owned()), index < shared);
                control.path.0.push(index as u32);
            }
            next_step(&shown, &mut HashSet::new()).and_then(|step| step.target()?.name.clone())
        };
        assert_eq!(next("[Cats]; [Dogs]; [Back]; [Next]", 0).unwrap(), "Next");
        assert_eq!(next("[Cats]; [Dogs]; [Next]!", 0).unwrap(), "Cats");
        assert_eq!(next("[Home]; [Pets]; [Vets]; [Add]", 3), None);
    }
}
