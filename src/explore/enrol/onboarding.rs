//! Gets a new user past the screens that stand before the app.

use std::collections::HashSet;

use super::take;
use crate::driver::Interpreter;
use crate::driver::observation::{Control, ControlKind, Snapshot};
use crate::explore::input::{Usage, here};

const MOST_INPUTS: usize = 24;
/// A screen with so many ways to other pages is the app itself.
const WAYS_OUT: usize = 3;

pub(super) async fn pass(interpreter: &mut Interpreter<'_>) {
    let mut used = HashSet::new();
    for _ in 0..MOST_INPUTS {
        let shown = here(interpreter);
        let Some(control) = forward(&shown, &used) else { return };
        used.insert(key(&shown, control));
        let Some(after) = take(interpreter, &Usage::Plain.steps(control)).await else { continue };
        // A form that takes an entry and stays is the app's own.
        if interpreter.last().is_some_and(|last| last.writes()) && screen(&after) == screen(&shown) {
            return;
        }
    }
}

/// The steps of a wizard share their buttons, and differ in the rest.
fn screen(shown: &Snapshot) -> String {
    let fields = shown.fields.iter().map(|field| field.name.as_str());
    let controls = shown.controls.iter().filter(|control| !control.in_row && shown.fields.is_empty());
    fields.chain(controls.map(|control| control.name.as_str())).chain([shown.address.as_str()]).collect()
}

fn key(shown: &Snapshot, control: &Control) -> String {
    let words = shown.text.iter().filter(|block| block.len() > 12).take(3).map(String::as_str);
    [screen(shown), control.identity()].concat() + &words.collect::<String>()
}

/// The last button leads on. While it is disabled, something before it is waiting to be chosen.
fn forward<'s>(shown: &'s Snapshot, used: &HashSet<String>) -> Option<&'s Control> {
    let is_free = |control: &&Control| !control.shut_out && control.cover.is_none();
    let offered = || shown.controls.iter().filter(is_free);
    let ways_out = offered().filter(|control| control.shared || control.kind == ControlKind::Link);
    if ways_out.count() >= WAYS_OUT || shown.asks_for_password() {
        return None;
    }
    let own = || offered().filter(|control| !control.shared && control.kind != ControlKind::Link);
    let is_new = |control: &&Control| !used.contains(&key(shown, control));
    let last = own().rfind(|control| control.kind == ControlKind::Form).or_else(|| {
        own().rfind(|control| {
            control.kind == ControlKind::Button && control.name.chars().any(char::is_alphabetic)
        })
    })?;
    let is_ready = !last.disabled || last.kind == ControlKind::Form;
    Some(last).filter(|last| is_ready && is_new(last)).or_else(|| {
        let retry =
            Some(last).filter(|last| !last.disabled && last.kind == ControlKind::Form && !last.pressed_last);
        retry.or_else(|| own().filter(|control| last.disabled && !control.disabled).find(is_new))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::testing::snapshot;

    #[test]
    fn a_wizard_is_led_forward_and_an_app_is_left_alone() {
        let next = |shown: &Snapshot| forward(shown, &HashSet::new()).map(|control| control.name.clone());
        assert_eq!(next(&snapshot("[Cats]; [Dogs]; [Back]; [Next]")).unwrap(), "Next");
        assert_eq!(next(&snapshot("[Cats]; [Dogs]; [Next]!")).unwrap(), "Cats");
        let mut app = snapshot("[Home]; [Pets]; [Vets]; [Add]");
        app.controls.iter_mut().take(3).for_each(|control| control.shared = true);
        assert_eq!(next(&app), None);
    }
}
