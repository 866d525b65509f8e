//! Screens that took some work to reach. Later traces go straight there, and spend their inputs beyond.

use std::collections::BTreeMap;

use super::chooser::{Chooser, Screen, did_anything};
use super::visitors::Visit;
use super::walker::{PairedTrace, is_resize};
use crate::compare::{Turn, View};

const LONGEST_WAY: usize = 12;

/// How often each has been started from.
#[derive(Default)]
pub(super) struct Footholds(BTreeMap<Screen, usize>);

impl Footholds {
    /// A visit to the one with the most left to do, above all of the change, and then `length` further inputs.
    pub fn best(&mut self, traces: &[PairedTrace], chooser: &Chooser, length: usize) -> Option<Visit> {
        let mut ways: BTreeMap<&Screen, Vec<&Turn>> = BTreeMap::new();
        for trace in traces {
            let mut way = Vec::new();
            let is_in_step =
                |turn: &&Turn| !(turn.has_drifted(&trace.turns[0]) || turn.base.missed || turn.head.missed);
            for turn in trace.turns.iter().take_while(is_in_step) {
                extend(&mut way, turn);
                // What a link leads to is a page, and is started from as one.
                let is_earned = way.iter().any(|turn| turn.head.writes() || turn.head.submits());
                let known = ways.get(&turn.head.view.screen).map_or(LONGEST_WAY + 1, Vec::len);
                if is_earned && way.len() < known {
                    ways.insert(&turn.head.view.screen, way.clone());
                }
            }
        }
        let worth = |(screen, way): &(&Screen, Vec<&Turn>)| {
            let visits = self.0.get(*screen).copied().unwrap_or(0);
            chooser.left_to_do(screen) * (1.0 + way.len() as f64 / LONGEST_WAY as f64) / (1 + visits) as f64
        };
        let (screen, way) = ways.into_iter().max_by(|a, b| worth(a).total_cmp(&worth(b)))?;
        *self.0.entry(screen.clone()).or_default() += 1;
        Some(Visit {
            length: way.len() + length,
            inputs: way.iter().map(|turn| turn.input.clone()).collect(),
        })
    }
}

/// Leaves out what did nothing, and detours that came back to where they began.
fn extend<'t>(way: &mut Vec<&'t Turn>, turn: &'t Turn) {
    let is_same = |one: &View, other: &View| {
        (one.data, &one.screen, &one.snapshot.storage) == (other.data, &other.screen, &other.snapshot.storage)
    };
    let back_at = way.iter().rposition(|earlier| is_same(&earlier.head.view, &turn.head.view));
    match back_at {
        _ if is_resize(turn) => {}
        // A server may have kept what was sent on the detour.
        Some(index) if !turn.head.writes() && way[index + 1..].iter().all(|one| !one.head.writes()) => {
            way.truncate(index + 1)
        }
        _ if way.is_empty() || did_anything(&turn.head) => way.push(turn),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::testing::{Story, click};

    #[test]
    fn a_way_keeps_only_what_led_somewhere() {
        let story = Story::opening("[Help]; [Join]")
            .then(click("Help"), "# Help; [Close]")
            .then(click("Close"), "[Help]; [Join]")
            .then(click("Join"), "# Inside; [Leave]; +stores");
        let traces = [PairedTrace { turns: story.turns, ..PairedTrace::default() }];
        let visit = Footholds::default().best(&traces, &Chooser::default(), 5).unwrap();
        assert_eq!((visit.inputs.len(), &visit.inputs[1].steps, visit.length), (2, &click("Join"), 7));
    }
}
