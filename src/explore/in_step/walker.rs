//! One trace: a page is opened on both sides, and given one input after another.

use std::collections::{HashSet, VecDeque};
use std::time::Instant;

use fastrand::Rng;

use super::chooser::{Bearings, Chooser, Screen, did_anything};
use super::clues::Clues;
use super::forms::{Filling, Manner, Typist};
use super::lockstep::{Lockstep, Sites};
use super::moves::{Act, Move, fields_of, moves};
use super::sequels::Sequels;
use super::visitors::{Keepsake, Visit};
use crate::compare::{Input, Turn};
use crate::driver::observation::Trace;
use crate::driver::{DESKTOP, PHONE};
use crate::record::script::Step;

/// How many inputs go on after the two sides' data has parted.
const MOST_DRIFT: usize = 5;
/// After so many inputs in a row that do nothing, a trace is at a dead end, and leaves its inputs to the next.
const MOST_IDLE: usize = 5;
/// How many screens are compared by their look, and at phone width.
const MOST_SCREENS_LOOKED_AT: usize = 10;
const MOST_LOOKS_OF_A_TRACE: usize = 3;

#[derive(Default)]
pub struct PairedTrace {
    /// Empty if a side could not open the page.
    pub turns: Vec<Turn>,
    /// The head's side, for the rules about faults.
    pub head: Trace,
    /// The turns after which a screen was first seen, and looks otherwise.
    pub restyled: Vec<usize>,
    /// From the last reload at which both sides showed the same.
    pub(super) keepsake: Option<Keepsake>,
}

/// What one trace hands on to those of later rounds.
#[derive(Clone, Default)]
pub(super) struct Knowledge {
    pub chooser: Chooser,
    sequels: Sequels,
    looked_at: HashSet<Screen>,
    skips_looks: bool,
}

pub(super) struct Walker<'a> {
    sites: &'a Sites<'a>,
    known: Knowledge,
    dice: Rng,
    until: Instant,
    bearings: Bearings,
    clues: Clues,
    typist: Typist,
}

impl PairedTrace {
    /// Each turn of each trace, with those that led to it.
    pub fn beginnings(traces: &[Self]) -> impl Iterator<Item = &[Turn]> {
        traces.iter().flat_map(|trace| (1..=trace.turns.len()).map(|length| &trace.turns[..length]))
    }
}

impl Knowledge {
    /// For traces over screens whose look has been compared already.
    pub fn without_looks() -> Self {
        Self { skips_looks: true, ..Self::default() }
    }

    /// Adds what another walker has learned since both were as `origin`.
    pub fn absorb(&mut self, other: Self, origin: &Self) {
        self.chooser.absorb(other.chooser, &origin.chooser);
        self.sequels.absorb(other.sequels);
        self.looked_at.extend(other.looked_at);
    }
}

impl<'a> Walker<'a> {
    pub fn new(sites: &'a Sites<'a>, known: Knowledge, seed: u64, until: Instant) -> Self {
        let (mut bearings, clues, typist): (Bearings, _, _) = Default::default();
        bearings.presses_on = seed % 3 == 1;
        Self { sites, known, dice: Rng::with_seed(seed + 1), until, bearings, clues, typist }
    }

    /// What is owed to the last input is still made once the trace has its length.
    pub async fn walk(mut self, visit: Visit) -> (PairedTrace, Knowledge) {
        let trace = self.sites.with_pages(async |pages| self.trace(pages, visit).await).await;
        (trace.unwrap_or_default(), self.known)
    }

    async fn trace(&mut self, pages: &mut Lockstep<'_>, Visit { inputs, length }: Visit) -> PairedTrace {
        let (mut restyled, mut drift, mut looks, mut keepsake) = (Vec::new(), 0, 0, None);
        let given = |input| Move { act: Act::Give(input), ..Move::aside("open", Vec::new()) };
        let mut queue = VecDeque::from_iter(inputs.into_iter().map(given));
        while drift <= MOST_DRIFT && Instant::now() < self.until && inputs_in(&pages.turns) < length + 14 {
            let last =
                pages.turns.last().filter(|_| inputs_in(&pages.turns) < length && !is_stuck(&pages.turns));
            let Some(made) = queue.pop_front().or_else(|| self.choose(last?)) else { break };
            let Some(input) = self.input_for(&made, pages).await else { break };
            let Some(turn) = pages.take(&input).await else { break };
            self.note(&made, turn);
            let (turns, last) = (&pages.turns, pages.turns.len() - 1);
            drift = if turns[last].has_drifted(&turns[0]) { drift + 1 } else { 0 };
            if pages.is_hindered() || input.base_only {
                break;
            }
            if drift == 0 && input.steps == [Step::Reload] && turns.iter().any(|turn| turn.base.stores()) {
                let storage = pages.stored_by_base_alone().await;
                keepsake = storage.map(|storage| Keepsake { turn: last, storage }).or(keepsake);
            }
            let has_time = !self.bearings.presses_on
                || input.steps == [Step::Reload]
                || turns[last].head.turns_page().is_some()
                || turns[last].head.submits() && turns[last].head.writes();
            if queue.is_empty() && length > 0 {
                queue.extend(self.known.sequels.after_saving(turns));
            }
            if queue.is_empty() && length > 0 && has_time {
                queue.extend(self.known.sequels.owed_to(&made, turns, &self.known.chooser, &mut self.dice));
            }
            let screen = &turns[last].head.view.screen;
            if drift > 0
                || matches!(input.steps[..], [Step::Resize { .. }])
                || !self.bearings.seen.insert(screen.clone())
            {
                continue;
            }
            self.clues.read(pages).await;
            let has_room = last == 0
                || (self.known.looked_at.len() < MOST_SCREENS_LOOKED_AT && looks < MOST_LOOKS_OF_A_TRACE);
            let compares_looks = self.sites.has_base && !self.known.skips_looks;
            if has_room && compares_looks && self.known.looked_at.insert(screen.clone()) {
                looks += 1;
                restyled.extend(pages.looks_differ().await.then_some(last));
                for (width, height) in [DESKTOP, PHONE].into_iter().filter(|_| self.sites.code.may_restyle())
                {
                    queue.push_front(Move::aside("resize", vec![Step::Resize { width, height }]));
                }
            }
        }
        PairedTrace { turns: std::mem::take(&mut pages.turns), head: pages.head_trace(), restyled, keepsake }
    }

    fn choose(&mut self, last: &Turn) -> Option<Move> {
        let moves = moves(last, &self.clues, &mut self.dice);
        self.known.chooser.choose(moves, &last.head.view, &mut self.bearings, &mut self.dice)
    }

    fn note(&mut self, made: &Move, turn: &Turn) {
        let side = &turn.head;
        self.known.chooser.note(made, turn, &mut self.bearings);
        if matches!(made.act, Act::Give(_)) && side.submits() && side.writes() {
            self.typist.remember(&side.entries);
        }
        self.clues.note(side);
        if let Act::Submit(_, manner) = made.act {
            let is_taken =
                side.changed_screen || side.writes() || side.before.rows.len() != side.view.rows.len();
            self.typist.note_answer(manner, is_taken);
        }
    }

    async fn input_for(&mut self, made: &Move, pages: &Lockstep<'_>) -> Option<Input> {
        let (submitter, manner) = match &made.act {
            Act::Give(input) => return Some(input.clone()),
            Act::Submit(submitter, manner) => (submitter, *manner),
        };
        let view = &pages.turns.last()?.head.view;
        let plan = pages.head.plan_form(submitter).await.unwrap_or_default();
        let fields = fields_of(view.control(submitter)?, view);
        let texts: Vec<_> = fields.iter().filter(|field| field.is_text()).collect();
        let signs_in = texts.len() == 2 && texts.iter().any(|field| field.kind == "password");
        // New values would only be refused there.
        let manner =
            if signs_in && manner == Manner::Fresh && self.typist.has_password() && self.dice.u8(..3) > 0 {
                Manner::Again
            } else {
                manner
            };
        let is_ordinary = match manner {
            Manner::Fresh | Manner::Mentioned => true,
            Manner::Again => signs_in,
            Manner::AsItStands | Manner::OneField => texts.iter().any(|field| !field.value.is_empty()),
            _ => false,
        };
        let form = Filling { submitter, plan: &plan, fields: &fields, view, codes: &self.clues.codes };
        Some(Input { is_ordinary, ..Input::new(self.typist.steps(form, manner, &mut self.dice)) })
    }
}

pub(super) fn is_resize(turn: &Turn) -> bool {
    matches!(turn.input.steps[..], [Step::Resize { .. }])
}

/// A look at phone width is not counted, since it takes a trace no further.
pub(super) fn inputs_in(turns: &[Turn]) -> usize {
    turns.iter().filter(|turn| !is_resize(turn)).count()
}

fn is_stuck(turns: &[Turn]) -> bool {
    let is_idle = |turn: &&Turn| !did_anything(&turn.head) && !did_anything(&turn.base);
    let inputs = turns.iter().rev().filter(|turn| !is_resize(turn));
    inputs.take_while(is_idle).count() >= MOST_IDLE
}
