//! What is owed to an input: a reload after it stored, Back after it went elsewhere, the next page after this one.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;

use super::chooser::Chooser;
use super::forms::Manner;
use super::moves::{Act, Move, of_the_base_alone};
use crate::compare::{Aspect, Difference, Input, Row, Side, Turn, words_in};
use crate::driver::observation::Control;
use crate::record::script::{Step, Target};

const MOST_PAGES_TURNED: usize = 12;
const MOST_STEPS: usize = 6;
const MOST_ROWS_SWEPT: usize = 4;

#[derive(Clone, Default)]
pub(super) struct Sequels {
    /// Each by its own name and the key of the move before.
    made: HashSet<(&'static str, String)>,
    /// The controls, outside any row, whose press has run the change.
    runners: Vec<Target>,
    /// By a move's key, the titles of the rows in which it has run the change.
    swept: HashMap<String, HashSet<String>>,
}

impl Sequels {
    pub fn absorb(&mut self, other: Self) {
        self.made.extend(other.made);
        other.swept.into_iter().for_each(|(key, rows)| self.swept.entry(key).or_default().extend(rows));
        other.runners.iter().for_each(|runner| self.note_runner(runner));
    }

    fn note_runner(&mut self, target: &Target) {
        if !self.runners.contains(target) {
            self.runners.push(target.clone());
        }
    }

    /// A difference may be only a sign, and do its harm when the change next runs.
    fn run_on_difference(&mut self, turn: &Turn) -> Option<Move> {
        let difference = turn.fresh().next().filter(|_| !turn.head.writes() && !turn.base.writes())?;
        let is_offered = |target: &&Target| turn.head.view.control(target).is_some_and(Control::is_usable);
        let mut offered =
            self.runners.iter().filter(is_offered).filter(|target| turn.head.target() != Some(target));
        let untried = offered
            .find(|target| self.made.insert(("runs on", format!("{target} {}", difference.subject))))?;
        Some(Move::aside("runs on", vec![Step::Click(untried.clone())]))
    }

    /// A row's press that runs the change, and shows no difference, may show one with another row's data.
    fn sweep_rows(&mut self, made: &Move, turn: &Turn) -> Option<Move> {
        let is_press = made.in_row && matches!(turn.input.steps[..], [Step::Click(_)]);
        let is_quiet = turn.fresh().next().is_none() && !turn.stores_otherwise() && !turn.head.changed_screen;
        let own = turn.head.row().filter(|_| is_press && is_quiet && !turn.ran.is_empty())?;
        let swept = self.swept.entry(made.key.clone()).or_default();
        swept.insert(own.title.clone());
        let mut others = same_in_other_rows(&turn.head).into_iter().filter(|_| swept.len() < MOST_ROWS_SWEPT);
        let (_, next) = others.find(|(row, _)| !swept.contains(&row.title))?;
        Some(Move { act: Act::Give(Input::new(vec![Step::Click(next.target.clone())])), ..made.clone() })
    }

    /// Each setting that a later press saves is looked for once after a reload, since only some values may be lost.
    pub fn after_saving(&mut self, turns: &[Turn]) -> Option<Move> {
        let [.., Turn { head: set, .. }, save] = turns else { return None };
        let [Step::Click(setting), ..] = &set.steps[..] else { return None };
        let is_saved = set.changed_data() && !(set.changed_screen || set.submits() || set.writes());
        (is_saved && save.base.writes() && self.made.insert(("saved", setting.to_string())))
            .then(|| Move::aside("reload", vec![Step::Reload]))
    }

    /// `made` led to the last of the turns.
    pub fn owed_to(
        &mut self,
        made: &Move,
        turns: &[Turn],
        chooser: &Chooser,
        dice: &mut Rng,
    ) -> Option<Move> {
        let Turn { input, base, head, ran, .. } = turns.last()?;
        match input.steps[..] {
            [Step::Reload] => return way_back_to_the_write(turns),
            [Step::Go(_) | Step::Revisit(_) | Step::Back | Step::Resize { .. }] => return None,
            _ => {}
        }
        let is_press = matches!(input.steps[..], [Step::Click(_)]) && !made.in_row;
        if let Some(target) = head.target().filter(|_| is_press && !ran.is_empty()) {
            self.note_runner(target);
        }
        let pressed = head.target().and_then(|target| head.view.control(target));
        let again =
            is_press && head.changed_data() && pressed.is_some_and(|one| one.is_usable() && !one.current);
        let repeats = turns.iter().rev().take_while(|earlier| earlier.input == *input).count();
        let is_first_use = chooser.uses(&made.key) == repeats;
        if again && is_first_use && head.turns_page().is_some() && repeats < MOST_PAGES_TURNED {
            return Some(made.clone());
        }
        // A stepper that runs the change is taken to its limit, and one press past the base's.
        let steps_on = head.counts() && pressed.is_some_and(Control::is_usable) && !ran.is_empty();
        if steps_on && (is_first_use || repeats > 1 || dice.u8(..4) == 0) && repeats < MOST_STEPS {
            return Some(made.clone());
        }
        let is_freed = |one: &&Difference| one.aspect == Aspect::Enabled && one.fact().shown == "true";
        if let Some(freed) = turns.last()?.fresh().find(is_freed).and_then(|one| one.fact().target.clone())
            && self.made.insert(("freed", freed.to_string()))
        {
            return Some(Move::aside("freed", vec![Step::Click(freed)]));
        }
        let is_locked = |one: &Difference| {
            one.aspect == Aspect::Enabled
                && one.fact().shown == "false"
                && one.fact().target.as_ref() == head.target()
        };
        if let [.., Step::Submit(form)] = &input.steps[..]
            && turns.last()?.fresh().any(is_locked)
        {
            return Some(Move { act: Act::Submit(form.clone(), Manner::Fresh), ..made.clone() });
        }
        // The head has come to an end where the base goes on.
        let is_same = |one: &Move| matches!(&one.act, Act::Give(other) if other.steps == base.steps);
        if let Some(further) = of_the_base_alone(turns.last()?).into_iter().find(is_same) {
            return Some(further);
        }
        if let Some(next) = self.run_on_difference(turns.last()?) {
            return Some(next);
        }
        if let Some(neighbour) = editor_of_another_row(head, dice).filter(|_| made.in_row)
            && (self.made.insert(("neighbour", made.key.clone())) || dice.u8(..4) == 0)
        {
            return Some(neighbour);
        }
        if let Some(next) = self.sweep_rows(made, turns.last()?) {
            return Some(next);
        }
        let (moved, writes) = (base.before.address() != base.view.address(), base.writes() || head.writes());
        let differs = writes
            && turns
                .last()
                .is_some_and(|last| last.stores_otherwise() || last.fresh().any(|one| one.aspect.is_data()));
        let earlier = turns.len().checked_sub(2).map(|index| &turns[index].head);
        let saves_what_was_set =
            writes && earlier.is_some_and(|side| side.steps.len() > 1 && !side.submits());
        let owed = [
            ("again", again && repeats == 1, made.clone(), 12),
            ("back", moved, Move::aside("back", vec![Step::Back]), 5),
            ("check", differs || saves_what_was_set, Move::aside("reload", vec![Step::Reload]), 2),
            ("reload", moved || writes, Move::aside("reload", vec![Step::Reload]), 7),
        ];
        // A page that was only opened goes back and reloads as it did the first time.
        let may_repeat = writes || again || turns.iter().rev().take(3).any(|turn| turn.head.writes());
        let is_due = |(name, applies, _, odds): &(&'static str, bool, Move, u8)| {
            *applies
                && ((dice.u8(..3) > 0 && self.made.insert((name, made.key.clone())))
                    || (may_repeat && dice.u8(..*odds) == 0))
        };
        owed.into_iter().find(is_due).map(|(_, _, one, _)| one)
    }
}

/// A press that filled an editor beside the list is made for another row, whose values must then replace them.
fn editor_of_another_row(side: &Side, dice: &mut Rng) -> Option<Move> {
    let own = side.row()?;
    side.view
        .fields
        .iter()
        .find(|field| field.shown.len() > 2 && own.holds(&field.shown) && !side.writes())?;
    let (_, other) = dice.choice(same_in_other_rows(side))?;
    Some(Move::aside("neighbour", vec![Step::Click(other.target.clone())]))
}

fn same_in_other_rows(side: &Side) -> Vec<(&Row, &Control)> {
    let (Some(pressed), Some(own), view) = (side.control(), side.row(), &side.view) else {
        return Vec::new();
    };
    let purpose = |control: &Control, row: &Row| {
        let words = words_in(&control.name).into_iter().filter(|word| !words_in(&row.text()).contains(word));
        (control.shape.clone(), Vec::from_iter(words))
    };
    let usable = view.snapshot.controls.iter().filter(|control| control.is_usable());
    let in_rows = usable.filter_map(|control| Some((&view.rows[view.row_at(&control.target)?], control)));
    in_rows
        .filter(|(row, control)| row.key != own.key && purpose(control, row) == purpose(pressed, own))
        .collect()
}

/// After a reload, the press that had opened the screen on which something was just stored.
fn way_back_to_the_write(turns: &[Turn]) -> Option<Move> {
    let [earlier @ .., write, reload] = turns else { return None };
    let (wanted, now) = (&write.head.before, &reload.head.view);
    let shows_it = now.is_same_screen(wanted) && wanted.rows.iter().take(1).all(|row| now.has_row(&row.key));
    let leads_there = |turn: &&Turn| {
        let side = &turn.head;
        matches!(side.steps[..], [Step::Click(_)])
            && side.view.screen == wanted.screen
            && (side.changed_screen
                || side.before.rows.first().map(|row| &row.key) != side.view.rows.first().map(|row| &row.key))
    };
    let way = earlier.iter().rfind(leads_there).filter(|_| write.base.writes() && !shows_it)?;
    now.control(way.head.target()?).filter(|control| control.is_usable())?;
    Some(Move::aside("way back", way.input.steps.clone()))
}
