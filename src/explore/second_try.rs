//! What to do before a silent control is tried again.

use std::collections::HashSet;

use super::input::Usage;
use crate::driver::observation::{Control, ControlKind, Snapshot};
use crate::record::script::Step;

const MOST_NEIGHBOURS: usize = 10;
/// Longer than any cool-down that a visitor would sit through unwarned.
const COOL_DOWN: u64 = 30_000;

#[derive(Default)]
pub(super) struct Primers {
    used: HashSet<String>,
    /// What showed before any of them.
    at_first: Option<HashSet<String>>,
    typed: bool,
    waited: bool,
}

impl Primers {
    /// The next control to use and its steps: fields beside it, then its neighbours, then keys and time.
    pub fn next(&mut self, silent: &Control, here: &Snapshot) -> Option<(Control, Vec<Step>)> {
        let at_first =
            self.at_first.get_or_insert_with(|| here.controls.iter().map(Control::identity).collect());
        if silent.near_fields && !std::mem::replace(&mut self.typed, true) {
            return Some((silent.clone(), vec![Step::Fill(silent.target.clone())]));
        }
        let place = here.controls.iter().position(|other| other.identity() == silent.identity()).unwrap_or(0);
        let primes = |(_, other): &(usize, &Control)| {
            let takes_value =
                matches!(other.kind, ControlKind::Form | ControlKind::Choice | ControlKind::Quantity);
            (other.is_wired() || other.delegated || takes_value)
                && other.identity() != silent.identity()
                && other.is_usable()
                && !other.captcha
                && (other.kind != ControlKind::Link || other.shape == silent.shape)
                && !self.used.contains(&other.identity())
        };
        // What a primer adds may be the next: an item must be ticked before it can be cleared.
        let rank = |(at, other): &(usize, &Control)| {
            let is_added_choice = other.kind == ControlKind::Choice && !at_first.contains(&other.identity());
            (!is_added_choice, other.kind != ControlKind::Form, at.abs_diff(place))
        };
        match here.controls.iter().enumerate().filter(primes).min_by_key(rank) {
            Some((_, neighbour)) if self.used.len() < MOST_NEIGHBOURS => {
                self.used.insert(neighbour.identity());
                Some((neighbour.clone(), Usage::Plain.steps(neighbour)))
            }
            _ if std::mem::replace(&mut self.waited, true) => None,
            _ => {
                let keys = ["ArrowLeft", "ArrowDown"].map(|key| Step::Press(key.to_owned()));
                Some((silent.clone(), keys.into_iter().chain([Step::Advance(COOL_DOWN)]).collect()))
            }
        }
    }
}
