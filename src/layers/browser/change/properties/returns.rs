//! An input after which the base is as it once was, for the properties about coming back.

use crate::compare::{Aspect, Difference, Turn};
use crate::driver::observation::FieldContent;
use crate::layers::browser::change::property::{DATA, Scene};

/// The latest turn that the base has come back to, and how the head has not.
pub fn failed_return<'a>(scene: Scene<'a>) -> Option<(usize, &'a Difference)> {
    let now = scene.now();
    let saves_unchanged = now.base.submits() && now.base.entries.iter().all(|entry| !entry.typed);
    if now.base.is_load() || scene.is_meant() || !(now.base.changed_data() || saves_unchanged) {
        return None;
    }
    let is_same = |turn: &Turn| {
        turn.base.view.data == now.base.view.data && turn.base.view.is_same_screen(&now.base.view)
    };
    let then = scene.earlier().iter().rposition(is_same)?;
    let between = &scene.earlier()[then + 1..];
    // A control that goes round its states may have been given one more.
    let goes_round = !between.is_empty() && between.iter().all(|turn| is_same_control(turn, now));
    let is_astray = |index: usize| {
        let turn = &scene.turns[index];
        // An answer to another question may rightly leave something else behind.
        let shows_another =
            |one: &Difference| one.aspect == Aspect::Text && one.base.is_some() && one.head.is_some();
        (turn.head.writes() && scene.turns[index - 1].differences.iter().any(shows_another))
            || turn.base.missed
            || turn.head.missed
            || turn.base.is_load()
            || scene.at(index).is_meant()
            || turn.base.changed_screen != turn.head.changed_screen
    };
    if goes_round
        || scene.turns[then].has_drifted(&scene.turns[0])
        || (then + 1..scene.turns.len()).any(is_astray)
    {
        return None;
    }
    let is_lost = |one: &&Difference| {
        scene.has_lost_since(&scene.turns[then], one) && !is_remembered_choice(scene, one)
    };
    let is_stuck = |one: &&Difference| one.aspect != Aspect::Enabled || one.fact().shown == "false";
    Some((then, scene.standing(&[DATA, &[Aspect::Enabled]].concat()).filter(is_stuck).find(is_lost)?))
}

fn is_same_control(one: &Turn, other: &Turn) -> bool {
    let place = |turn: &Turn| {
        let control = turn.head.control()?;
        Some((control.wiring, control.path.0.len(), control.path.0.last().copied()))
    };
    one.input == other.input || (place(one).is_some() && place(one) == place(other))
}

/// A form that opens with the choices that were made last is a common feature. One with old words in it is not.
fn is_remembered_choice(scene: Scene, difference: &Difference) -> bool {
    let head = &scene.now().head;
    let field = head
        .view
        .snapshot
        .content
        .fields
        .iter()
        .find(|field| Some(&field.target) == difference.fact().target.as_ref());
    let comes_into_view = head.before.read(difference.aspect, &difference.fact().key).is_none();
    let was_chosen = |field: &FieldContent| {
        let mut entries = scene.turns.iter().flat_map(|turn| &turn.head.entries);
        entries.any(|entry| entry.typed && entry.field.name == field.name && entry.value == field.value)
    };
    field.is_some_and(|field| {
        (comes_into_view || head.submits()) && !field.is_text() && (was_chosen(field) || field.is_box())
    })
}
