//! What a visitor could do next.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fastrand::Rng;

use super::clues::Clues;
use super::forms::{Manner, a_value_for};
use crate::compare::{Aspect, Input, Row, Turn, View, words_in};
use crate::driver::observation::{Control, ControlKind, FieldContent};
use crate::explore::input::Usage;
use crate::record::script::{Play, Step, Target};
use crate::text;

/// More controls than this that are made alike are one move, as the days of a month are.
const LARGEST_MENU: usize = 8;
/// The many ways to submit a form must leave room for the way out of it.
const SHARE_OF_A_MANNER: f64 = 0.7;

#[derive(Debug, Clone)]
pub(super) struct Move {
    /// The same for the same use of alike controls.
    pub key: String,
    pub weight: f64,
    pub act: Act,
    pub in_row: bool,
    /// Whether it may take the app to another state, as typing into a form does not.
    pub is_deed: bool,
}

#[derive(Debug, Clone)]
pub(super) enum Act {
    Give(Input),
    /// Its values are chosen once the move is.
    Submit(Target, Manner),
}

impl Move {
    pub fn new(key: impl Into<String>, weight: f64, steps: Vec<Step>) -> Self {
        Self { key: key.into(), weight, act: Act::Give(Input::new(steps)), in_row: false, is_deed: true }
    }

    /// One that is owed, and not chosen.
    pub fn aside(key: &str, steps: Vec<Step>) -> Self {
        Self { is_deed: false, ..Self::new(key, 1.0, steps) }
    }

    /// Whether it sets a field that may search or filter a list.
    pub fn narrows(&self) -> bool {
        let sets = matches!(&self.act, Act::Give(input) if matches!(input.steps[..], [Step::Type { .. } | Step::Select { .. }]));
        sets && self.is_deed && !self.in_row
    }

    /// The same for a form however it is filled in.
    pub fn deed(&self) -> &str {
        match self.act {
            Act::Submit(..) => self.key.rsplit_once('\n').map_or(&self.key, |(form, _)| form),
            Act::Give(_) => &self.key,
        }
    }
}

pub(super) fn moves(turn: &Turn, clues: &Clues, dice: &mut Rng) -> Vec<Move> {
    let view = &turn.head.view;
    let mut families: BTreeMap<String, Vec<(Move, Option<&Row>)>> = BTreeMap::new();
    for (one, row) in
        of_controls(view).into_iter().chain(of_fields(view, clues, dice)).chain(drags(view, dice))
    {
        families.entry(one.key.clone()).or_default().push((Move { in_row: row.is_some(), ..one }, row));
    }
    let member = |mut family: Vec<(Move, Option<&Row>)>| {
        let is_recent =
            |(_, row): &(Move, Option<&Row>)| row.is_some_and(|row| clues.recent.contains(&row.key));
        let recent = family.iter().position(is_recent).filter(|_| dice.u8(..5) < 2);
        let last = (dice.u8(..5) == 0).then(|| family.len() - 1);
        family.swap_remove(recent.or(last).unwrap_or_else(|| dice.usize(..family.len()))).0
    };
    let mut all: Vec<_> = families.into_values().map(member).collect();
    all.extend(of_the_page(view, clues).into_iter().chain(every_switch(view)).chain(of_the_base_alone(turn)));
    all
}

fn of_controls(view: &View) -> Vec<(Move, Option<&Row>)> {
    let mut sizes: HashMap<_, usize> = HashMap::new();
    view.snapshot
        .controls
        .iter()
        .for_each(|control| *sizes.entry((&control.shape, control.wiring)).or_default() += 1);
    let mut all = Vec::new();
    for (control, fact) in view.snapshot.controls.iter().zip(&view.controls) {
        let row = fact.row.map(|row| &view.rows[row]);
        let field = view.snapshot.content.fields.iter().find(|field| field.target == control.target);
        if !control.is_usable()
            || control.captcha
            || (field.is_some() && control.kind != ControlKind::Form)
            || leaves_site(control, view)
        {
            continue;
        }
        let mut words = words_in(&control.name);
        words.retain(|word| !row.is_some_and(|row| words_in(&row.text()).contains(word)));
        let name = match (row, words.is_empty()) {
            (None, _) if sizes[&(&control.shape, control.wiring)] > LARGEST_MENU => String::new(),
            (_, true) if control.name.chars().count() < 3 => text::without_digits(&control.name),
            _ => words.join(" "),
        };
        let key = format!("{} {name}", control.shape);
        let fields = if control.kind == ControlKind::Form { fields_of(control, view) } else { Vec::new() };
        if is_toolbar(&fields) && field.is_none() {
            all.push((Move::new(key, 1.3, vec![Step::Click(control.target.clone())]), row));
            continue;
        }
        if control.kind == ControlKind::Form {
            // One button may submit each step of a wizard.
            let (key, manners) = (
                format!("{key} {}", fields.first().filter(|_| row.is_none()).map_or("", |field| &field.name)),
                Manner::for_form(&fields),
            );
            let submitting = |(manner, weight)| {
                let act = Act::Submit(control.target.clone(), manner);
                (
                    Move {
                        act,
                        ..Move::new(format!("{key}\n{manner:?}"), weight * SHARE_OF_A_MANNER, Vec::new())
                    },
                    row,
                )
            };
            all.extend(manners.into_iter().map(submitting));
            continue;
        }
        let weight = match control.kind {
            _ if control.current => 0.3,
            ControlKind::Pointer => 0.3,
            ControlKind::Link if !control.routes && !control.is_wired() => 0.4,
            _ => 1.3,
        };
        all.push((Move::new(key, weight, Usage::Plain.steps(control)), row));
    }
    all
}

/// A search beside lists, boxes and buttons makes no form.
fn is_toolbar(fields: &[&FieldContent]) -> bool {
    fields.iter().any(|field| field.kind == "search")
        && fields.iter().all(|field| field.is_box() || matches!(field.kind.as_str(), "search" | "select"))
}

fn leaves_site(control: &Control, view: &View) -> bool {
    let origin = |address: &str| address.parse::<url::Url>().ok().map(|url| url.origin());
    control.kind == ControlKind::Link && origin(&control.href) != origin(&view.snapshot.address)
}

pub(super) fn fields_of<'v>(submitter: &Control, view: &'v View) -> Vec<&'v FieldContent> {
    let fields = || view.snapshot.content.fields.iter().filter(|field| field.open);
    let own = fields().find(|field| field.target == submitter.target);
    let form = fields().filter_map(|field| field.form).filter(|form| submitter.path.0.contains(form)).max();
    own.map_or_else(
        || {
            fields()
                .filter(|field| {
                    form.is_some()
                        && field.form >= form
                        && field.form.is_some_and(|one| submitter.path.0.contains(&one) || Some(one) == form)
                })
                .collect()
        },
        |own| vec![own],
    )
}

fn of_fields<'v>(view: &'v View, clues: &Clues, dice: &mut Rng) -> Vec<(Move, Option<&'v Row>)> {
    let submitters = view.snapshot.controls.iter().filter(|control| control.kind == ControlKind::Form);
    let forms = submitters.map(|submitter| (submitter, fields_of(submitter, view)));
    let forms: Vec<_> = forms.filter(|(_, fields)| !is_toolbar(fields)).collect();
    let mut all = Vec::new();
    for (field, fact) in view.snapshot.content.fields.iter().zip(&view.fields).filter(|(field, _)| field.open)
    {
        let row = fact.row.map(|row| &view.rows[row]);
        let row =
            row.filter(|row| field.is_box() || !(field.kind == "search" || view.is_labelled_field(row)));
        let form = forms.iter().find(|(submitter, fields)| {
            submitter.target != field.target && fields.iter().any(|one| one.target == field.target)
        });
        // The fields of a form share one move's weight.
        let weight = form.map_or(1.4, |(_, fields)| 1.4 / fields.len() as f64);
        let is_listed = row.is_some_and(|row| form.is_none() && view.rows_of(row.kind()).len() > 1);
        let key = format!(
            "{} {}",
            field.kind,
            if is_listed {
                row.map_or("", Row::kind)
            } else if field.kind == "radio" {
                &field.key
            } else {
                &field.name
            }
        );
        let mut add = |usage: &str, weight, steps| {
            let one = Move {
                is_deed: form.is_none() || usage == "word",
                ..Move::new(format!("{key} {usage}"), weight, steps)
            };
            all.push((one, row.filter(|_| is_listed)))
        };
        let typing = |text: String| vec![Step::typing(&field.target, text)];
        if field.is_box() {
            if field.kind == "checkbox" || field.value != "true" {
                add("", weight, vec![Step::Click(field.target.clone())]);
            }
        } else if let Some(option) = dice.choice(Vec::from_iter(
            field.options.iter().filter(|one| !one.is_empty() && **one != field.value),
        )) {
            add("", weight * 1.3, vec![Step::Select { from: field.target.clone(), option: option.clone() }]);
        } else if form.is_none() && field.is_text() && row.is_none() {
            if let Some(word) = word_of_a_row(view, dice) {
                add("word", weight * 1.3, typing(word));
            }
            if !field.value.is_empty() {
                add("clear", weight * if view.rows.len() < 2 { 6.0 } else { 0.5 }, typing(String::new()));
            }
            if let Some(code) = dice.choice(&clues.codes) {
                add("code", 0.3, typing(code.clone()));
            }
        } else if let Some(value) = a_value_for(field, dice) {
            add("", weight, [typing(value), vec![Step::key("Tab")]].concat());
            // The only text of a form may be a search too.
            let is_alone =
                form.is_some_and(|(_, fields)| fields.iter().filter(|one| one.is_text()).count() == 1);
            if let Some(word) =
                word_of_a_row(view, dice).filter(|_| is_alone && field.kind == "text" && !field.required)
            {
                add("word", 1.0, typing(word));
            }
        }
    }
    all
}

/// Mostly from a row that is not the first, so that a place in the short list is another in the long.
fn word_of_a_row(view: &View, dice: &mut Rng) -> Option<String> {
    let longest = view.rows.iter().map(Row::kind).max_by_key(|kind| view.rows_of(kind).len())?;
    let rows = view.rows_of(longest);
    let row = dice.choice(&rows[usize::from(rows.len() > 1)..])?;
    let text = if dice.u8(..3) > 0 { row.title.clone() } else { row.text() };
    let words = |text: &str| {
        Vec::from_iter(
            text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 2).map(str::to_owned),
        )
    };
    // Accents are where searches go wrong.
    let accented =
        BTreeSet::from_iter(rows.iter().flat_map(|row| words(&row.text())).filter(|word| !word.is_ascii()));
    let word = dice.choice(accented).filter(|_| dice.bool()).or_else(|| dice.choice(words(&text)))?;
    let word: String = word.chars().take(if dice.u8(..4) == 0 { 2 } else { 20 }).collect();
    Some(if dice.bool() { word.to_lowercase() } else { word })
}

fn drags<'v>(view: &'v View, dice: &mut Rng) -> Vec<(Move, Option<&'v Row>)> {
    let rows: Vec<_> = view.rows.iter().filter(|row| row.place.drags).collect();
    let zones = &view.snapshot.content.drop_zones;
    let drag = |row: &&'v Row| {
        let other =
            dice.choice(&rows).map(|other| &other.place.place).filter(|place| **place != row.place.place);
        let to = dice.choice(zones).filter(|_| dice.bool()).or(other)?.clone();
        let step = Step::Drag { from: row.place.place.clone(), to: Some(to), dx: 0, dy: 0 };
        Some((Move::new(format!("drag {}", row.kind()), 2.0, vec![step]), Some(*row)))
    };
    rows.iter().filter_map(drag).collect()
}

fn of_the_page(view: &View, clues: &Clues) -> Vec<Move> {
    let snapshot = &view.snapshot;
    let mut all = vec![Move::new("reload", 0.25, vec![Step::Reload])];
    if !snapshot.dialogs.is_empty() || snapshot.editing {
        all.push(Move::new(
            "escape",
            if snapshot.dialogs.is_empty() { 0.2 } else { 0.6 },
            vec![Step::key("Escape")],
        ));
    }
    if snapshot.editing && snapshot.dialogs.is_empty() {
        all.push(Move::new("click away", 0.3, vec![Step::Click(Target::css("body"))]));
    }
    if snapshot.content.loops {
        all.push(Move::new("wait", 1.0, vec![Step::Advance(3000)]));
        all.push(Move::new("wait long", 0.3, vec![Step::Advance(40_000)]));
    }
    let keys = clues.keys.iter().filter(|_| !snapshot.editing);
    all.extend(keys.clone().map(|key| Move::new(format!("key {key}"), 0.7, vec![Step::key(key)])));
    all.extend(
        keys.take(2)
            .map(|key| Move::new(format!("chord {key}"), 0.15, vec![Step::key(&format!("Control+{key}"))])),
    );
    if snapshot.content.has_canvas || clues.keys.iter().any(|key| key.starts_with("Arrow")) {
        all.push(Move::new("play", 0.6, vec![Step::Play(Play { turns: Some(16), ..Play::default() })]));
    }
    all
}

/// Turns them all at once, since a setting may be lost only when it is off, or only when it is on.
fn every_switch(view: &View) -> Option<Move> {
    let is_switch =
        |control: &&Control| matches!(control.role(), "switch" | "checkbox") && control.is_usable();
    let switches: Vec<_> = view.snapshot.controls.iter().filter(is_switch).collect();
    let steps = switches.iter().map(|control| Step::Click(control.target.clone())).collect();
    (2..=LARGEST_MENU)
        .contains(&switches.len())
        .then(|| Move::new(format!("every {}", switches[0].shape), 1.2, steps))
}

/// What the head has lost or disabled may be the way to something.
pub(super) fn of_the_base_alone(turn: &Turn) -> Vec<Move> {
    let lost = turn.differences.iter().filter(|one| match one.aspect {
        Aspect::Enabled => one.fact().shown == "false",
        aspect => aspect == Aspect::Control && one.head.is_none(),
    });
    let pressing = |one: &crate::compare::Difference| {
        let target = one.base.as_ref()?.target.clone()?;
        turn.base
            .view
            .snapshot
            .controls
            .iter()
            .find(|control| control.target == target && control.kind == ControlKind::Button)?;
        let act = Act::Give(Input { steps: vec![Step::Click(target)], base_only: true, is_ordinary: false });
        Some(Move { act, ..Move::new(format!("base {}", one.subject), 0.3, Vec::new()) })
    };
    lost.take(3).filter_map(pressing).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::testing::Story;

    #[test]
    fn a_field_that_is_laid_out_like_its_neighbours_still_searches_the_list() {
        let story = Story::opening("- Find | Find =; - Saw blade; - Axe handle; - Hoe");
        let all = moves(&story.turns[0], &Clues::default(), &mut Rng::with_seed(1));
        assert!(all.iter().any(|one| one.narrows() && one.key.ends_with(" word")), "{all:?}");
    }
}
