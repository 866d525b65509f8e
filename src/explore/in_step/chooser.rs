//! Which move to make next: by chance, weighted towards what is new and what runs the change.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use fastrand::Rng;

use super::forms::Manner;
use super::moves::{Act, Move};
use crate::compare::{Aspect, Side, Turn, View};
use crate::record::Location;

pub(super) type Screen = BTreeSet<String>;

/// What it is worth that a move has never followed the last deed, the last two, and the last three.
const WORTH_OF_NEW_SEQUEL: [f64; 3] = [2.5, 1.5, 1.0];

/// A form whose submission runs the change is tried with each odd value of each field.
const WORTH_OF_A_SWEEP: f64 = 5.0;

#[derive(Clone, Default)]
struct Tally {
    uses: usize,
    /// How many uses did nothing, and how many stored or sent something.
    idle: usize,
    writes: usize,
    /// Whether it has filtered, sorted or paged a list.
    arranges: bool,
    lines: BTreeSet<Location>,
    /// The screen to which it last changed.
    led_to: Option<Screen>,
}

/// What the walk has learned of a site. The same site gives the same choices.
#[derive(Clone, Default)]
pub(super) struct Chooser {
    tallies: HashMap<String, Tally>,
    /// The runs of two to four deeds that have been made.
    sequences: HashSet<Vec<String>>,
    /// For each screen, its moves and the screen to which each last led.
    screens: BTreeMap<Screen, BTreeMap<String, Option<Screen>>>,
    /// How many inputs ran each changed line.
    runs: HashMap<Location, usize>,
    /// The presses that did nothing, each with the data that the page showed. They would do nothing there again.
    in_vain: HashSet<(u64, String)>,
}

/// Where one trace stands.
#[derive(Default)]
pub(super) struct Bearings {
    /// Whether it heads for the end of things, and does not turn back while it can go on.
    pub presses_on: bool,
    /// The screens that it has shown.
    pub seen: HashSet<Screen>,
    /// The moves that did something.
    deeds: Vec<String>,
    offered_before: HashSet<String>,
    /// Whether a list is filtered, sorted or paged just now.
    is_arranged: bool,
    /// Whether the last input turned a list's page.
    is_paged: bool,
    /// Whether something was set and is not stored yet.
    is_unsaved: bool,
}

impl Tally {
    fn is_useless(&self) -> bool {
        self.uses >= 2 && self.idle == self.uses
    }
}

impl Chooser {
    pub fn uses(&self, key: &str) -> usize {
        self.tallies.get(key).map_or(0, |tally| tally.uses)
    }

    /// Whether every move that it has met has been made a few times.
    pub fn is_sated(&self) -> bool {
        let is_done = |key| self.tallies.get(key).is_some_and(|tally| tally.uses >= 12 || tally.is_useless());
        self.screens.values().flat_map(BTreeMap::keys).all(is_done)
    }

    /// How many screens it has met, and how many changed lines it has run.
    pub fn discoveries(&self) -> usize {
        self.screens.len() + self.runs.len()
    }

    pub fn choose(
        &mut self,
        mut moves: Vec<Move>,
        view: &View,
        at: &mut Bearings,
        dice: &mut Rng,
    ) -> Option<Move> {
        let known = self.screens.entry(view.screen.clone()).or_default();
        moves.iter().for_each(|one| _ = known.entry(one.key.clone()).or_default());
        let promise = self.promise();
        let weights: Vec<_> = moves.iter().map(|one| self.weight(one, view, at, &promise)).collect();
        at.offered_before = moves.iter().map(|one| one.key.clone()).collect();
        let mut left = dice.f64() * weights.iter().sum::<f64>();
        let index = weights.iter().position(|weight| (left -= weight, left <= 0.0).1)?;
        Some(moves.swap_remove(index))
    }

    fn weight(&self, one: &Move, view: &View, at: &Bearings, promise: &HashMap<&Screen, f64>) -> f64 {
        let (screen, tally) = (&view.screen, self.tallies.get(&one.key));
        let is_new = |sequence: &Vec<String>| !self.sequences.contains(sequence);
        let sequels =
            at.sequences_with(one).zip(WORTH_OF_NEW_SEQUEL).filter(|(sequence, _)| is_new(sequence));
        let leads_to = self.screens[screen][&one.key].as_ref().filter(|next| *next != screen);
        let ahead = leads_to.and_then(|next| promise.get(next)).copied().unwrap_or(0.0);
        let is_odd = matches!(one.act, Act::Submit(_, Manner::Odd(..)));
        let turns_back =
            tally.and_then(|tally| tally.led_to.as_ref()).is_some_and(|next| at.seen.contains(next));
        let factors = [
            (true, self.interest(&one.key)),
            (is_odd && (tally.is_some() || at.presses_on), 0.05),
            (is_odd && tally.is_none(), 1.0 + WORTH_OF_A_SWEEP * self.share_of_change(one.deed()).powi(2)),
            (tally.is_some_and(Tally::is_useless), 0.15),
            (self.in_vain.contains(&(view.data, one.key.clone())), 0.05),
            (one.is_deed, 1.0 + sequels.map(|(_, worth)| worth).sum::<f64>()),
            (tally.is_some() && one.is_deed && !is_odd && self.screens[screen][&one.key].is_none(), 1.5),
            (!at.offered_before.contains(&one.key), 3.0),
            (at.presses_on && (turns_back || !one.is_deed || one.key == "reload"), 0.05),
            (at.is_arranged && (one.in_row || tally.is_some_and(|tally| tally.arranges)), 3.0),
            (at.is_paged && one.narrows(), 8.0),
            (at.is_unsaved && tally.is_some_and(|tally| 2 * tally.writes > tally.uses), 3.0),
            (true, 1.0 + 2.5 * (ahead - promise[screen] * 0.5).max(0.0)),
        ];
        one.weight * factors.iter().filter(|(applies, _)| *applies).map(|(_, factor)| factor).product::<f64>()
    }

    /// Unused moves first, and then those that run changed lines which few others do.
    fn interest(&self, key: &str) -> f64 {
        let Some(tally) = self.tallies.get(key) else { return 4.0 };
        let change = if tally.lines.is_empty() { 0.0 } else { 1.0 + 2.5 * self.share_of_change(key) };
        (1.0 + change) / (tally.uses as f64).sqrt()
    }

    /// Its greatest share in the runs of a changed line. A form's is that of all the ways to submit it.
    fn share_of_change(&self, key: &str) -> f64 {
        let Some(tally) = self.tallies.get(key.split('\n').next().unwrap_or(key)) else { return 0.0 };
        let share =
            |line| tally.uses as f64 / self.runs.get(line).map_or(1, |runs| tally.uses.max(*runs)) as f64;
        tally.lines.iter().map(share).fold(0.0, f64::max)
    }

    /// For each screen, how much there is to do on it or beyond it.
    pub fn promise(&self) -> HashMap<&Screen, f64> {
        let interest = |key: &String| match key.contains("\nOdd") {
            true => self.interest(key) * self.share_of_change(key).max(0.2),
            false => self.interest(key),
        };
        let own = |moves: &BTreeMap<String, _>| moves.keys().map(interest).fold(0.0, f64::max);
        let mut promise: HashMap<_, _> =
            self.screens.iter().map(|(screen, moves)| (screen, own(moves))).collect();
        for _ in 0..6 {
            let beyond = |moves: &BTreeMap<String, Option<Screen>>| {
                let next = moves.values().flatten().filter_map(|next| promise.get(next));
                next.fold(0.0, |most, next| f64::max(most, 0.9 * next))
            };
            let further =
                self.screens.iter().map(|(screen, moves)| (screen, promise[screen].max(beyond(moves))));
            promise = further.collect();
        }
        promise
    }

    /// How much there is to do on this screen itself.
    pub fn left_to_do(&self, screen: &Screen) -> f64 {
        let Some(moves) = self.screens.get(screen) else { return 8.0 };
        let plain = moves.iter().filter(|(key, _)| !key.contains("\nOdd"));
        let mut worths = Vec::from_iter(
            plain.map(|(key, led_to)| self.interest(key) * if led_to.is_none() { 2.0 } else { 1.0 }),
        );
        worths.sort_by(|a, b| b.total_cmp(a));
        worths.iter().take(3).sum::<f64>() / 3.0
    }

    pub fn note(&mut self, made: &Move, turn: &Turn, at: &mut Bearings) {
        let side = &turn.head;
        let ran = turn.ran.iter().filter(|_| !side.is_load());
        for key in BTreeSet::from([made.key.as_str(), made.deed()]) {
            let tally = self.tallies.entry(key.to_owned()).or_default();
            tally.uses += 1;
            tally.idle += usize::from(!did_anything(side));
            tally.writes += usize::from(side.writes());
            tally.arranges |= arranges(made, side);
            tally.lines.extend(ran.clone().cloned());
            tally.led_to = side.changed_screen.then(|| side.view.screen.clone());
        }
        ran.for_each(|line| *self.runs.entry(line.clone()).or_default() += 1);
        if let Some(next) =
            self.screens.get_mut(&side.before.screen).and_then(|moves| moves.get_mut(&made.key))
        {
            *next = Some(side.view.screen.clone());
        }
        if side.steps.len() == 1 && !made.in_row && !did_anything(side) && !side.view.snapshot.playable {
            self.in_vain.insert((side.view.data, made.key.clone()));
        }
        let is_refused = matches!(made.act, Act::Submit(..)) && !side.writes() && !side.changed_screen;
        if made.is_deed && !is_refused {
            self.sequences.extend(at.sequences_with(made));
            at.deeds.extend(did_anything(side).then(|| made.deed().to_owned()));
        }
        at.note(made, side);
    }

    /// Adds what another walker has learned since both were as `origin`.
    pub fn absorb(&mut self, other: Self, origin: &Self) {
        for (key, theirs) in other.tallies {
            let old = origin.tallies.get(&key).cloned().unwrap_or_default();
            let own = self.tallies.entry(key).or_default();
            own.uses += theirs.uses - old.uses;
            own.idle += theirs.idle - old.idle;
            own.writes += theirs.writes - old.writes;
            own.arranges |= theirs.arranges;
            own.lines.extend(theirs.lines);
            own.led_to = theirs.led_to.or(own.led_to.take());
        }
        for (line, runs) in other.runs {
            let added = runs - origin.runs.get(&line).unwrap_or(&0);
            *self.runs.entry(line).or_default() += added;
        }
        for (screen, moves) in other.screens {
            let own = self.screens.entry(screen).or_default();
            for (key, next) in moves {
                let known = own.entry(key).or_default();
                *known = next.or(known.take());
            }
        }
        self.sequences.extend(other.sequences);
        self.in_vain.extend(other.in_vain);
    }
}

impl Bearings {
    /// The runs that a move would end, the shortest first.
    fn sequences_with(&self, next: &Move) -> impl Iterator<Item = Vec<String>> {
        let starts = (0..self.deeds.len()).rev().take(WORTH_OF_NEW_SEQUEL.len());
        starts.map(|start| [&self.deeds[start..], &[next.deed().to_owned()]].concat())
    }

    fn note(&mut self, made: &Move, side: &Side) {
        let sets = side.changed_data() && !is_reordered(side) && !side.changed_screen;
        self.is_arranged = !side.is_load() && (self.is_arranged || arranges(made, side));
        self.is_paged = side.turns_page().is_some();
        self.is_unsaved =
            !side.is_load() && !side.writes() && !side.changed_screen && (self.is_unsaved || sets);
        if side.is_load() {
            self.deeds.clear();
        }
    }
}

fn is_reordered(side: &Side) -> bool {
    let moved = |kind| side.before.read(Aspect::Order, kind) != side.view.read(Aspect::Order, kind);
    side.before.rows.iter().any(|row| moved(row.kind()))
}

fn arranges(made: &Move, side: &Side) -> bool {
    is_reordered(side) && !made.in_row && !side.submits() && !side.changed_screen && !side.is_load()
}

pub(super) fn did_anything(side: &Side) -> bool {
    side.changed_data()
        || side.changed_screen
        || side.writes()
        || !side.messages.is_empty()
        || side.before.snapshot.canvas != side.view.snapshot.canvas
}
