//! A second look at differences that broke no property: each by its fewest inputs, and then a step further.
//!
//! A long trace holds so much else that a property seldom dares to judge it.

use std::collections::HashSet;
use std::time::Instant;

use super::Comparison;
use crate::compare::{Aspect, Turn};
use crate::explore::in_step::{PairedTrace, aftermath};
use crate::record::script::Step;

const MOST_SIGNS: usize = 3;
const SHRINKING_INPUTS: usize = 30;

/// What the last input made differ, whatever the values. It may lie only in storage.
fn sign(turns: &[Turn]) -> Option<(Aspect, String)> {
    let [.., before, last] = turns else { return None };
    let is_consequence = before.has_drifted(&turns[0]) || before.base.missed || last.base.missed;
    if is_consequence || last.head.missed || matches!(last.input.steps[..], [Step::Resize { .. }]) {
        return None;
    }
    let is_of_opening = |subject: &String| turns[0].differences.iter().any(|old| old.subject == *subject);
    let is_telling = |aspect: Aspect| {
        aspect.is_data()
            || matches!(aspect, Aspect::Text | Aspect::Enabled | Aspect::Storage | Aspect::Request)
    };
    let shown =
        last.fresh().find(|one| is_telling(one.aspect) && !one.is_written && !is_of_opening(&one.subject));
    let stored = (last.stores_otherwise() && !before.stores_otherwise() && last.head.stores())
        .then(|| (Aspect::Storage, last.head.control().map(|one| one.shape.clone()).unwrap_or_default()));
    shown.map(|one| (one.aspect, one.subject.clone())).or(stored)
}

impl Comparison<'_> {
    /// No input is begun after `until`.
    pub(super) async fn follow_up(&self, traces: &[PairedTrace], until: Instant) -> Vec<PairedTrace> {
        let mut signs =
            Vec::from_iter(PairedTrace::beginnings(traces).filter_map(|turns| Some((sign(turns)?, turns))));
        signs.sort_by_key(|(_, turns)| turns.len());
        // One of each aspect first, since those of one aspect mostly have one cause.
        let (mut known, mut aspects) = (HashSet::new(), HashSet::new());
        signs.retain(|(sign, _)| known.insert(sign.clone()));
        signs.sort_by_cached_key(|((aspect, _), _)| !aspects.insert(*aspect));
        let (mut further, mut ways) = (Vec::new(), Vec::new());
        for (wanted, turns) in signs.into_iter().take(MOST_SIGNS).take_while(|_| Instant::now() < until) {
            let shows = |turns: &[Turn]| sign(turns).as_ref() == Some(&wanted);
            let Some(way) = self.shrink(turns, SHRINKING_INPUTS, shows).await else { continue };
            let inputs = Vec::from_iter(way.iter().map(|turn| turn.input.clone()));
            if !ways.contains(&inputs) {
                ways.push(inputs);
                further.extend(aftermath(self.sites, &way, until).await);
            }
        }
        further
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::testing::{Story, click};

    #[test]
    fn a_sign_is_where_the_sides_part_and_not_what_follows() {
        let parted = Story::opening("[Add]; Due 1").parts(click("Add"), "[Add]; Due 2", "[Add]; Due 3");
        assert_eq!(sign(&parted.turns).unwrap().0, Aspect::Number);
        assert_eq!(sign(&parted.parts(click("Add"), "[Add]; Due 3", "[Add]; Due 5").turns), None);
    }
}
