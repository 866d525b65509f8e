//! Controls that answer on the base and not on the head, each with the fewest steps that show it.
//!
//! A control may rightly rest as a page opens, as "Empty the basket" does. A script that only presses it there
//! would fail on the base too, and could prove no fix.

use std::collections::HashMap;

use super::Comparison;
use crate::compare::{Side, Turn};
use crate::driver::observation::Control;
use crate::explore::in_step::PairedTrace;
use crate::record::script::Step;

const MOST_CONTROLS: usize = 3;
const SHRINKING_INPUTS: usize = 15;

/// The head's control, if the turn's press did something on the base alone.
pub(super) fn silenced(turn: &Turn) -> Option<&Control> {
    let answers = |side: &Side| side.effects.iter().any(|effect| effect.response().is_some());
    let is_press = matches!(turn.head.steps[..], [Step::Click(_) | Step::Select { .. }]) && !turn.head.missed;
    turn.head.control().filter(|_| is_press && answers(&turn.base) && !answers(&turn.head))
}

impl Comparison<'_> {
    /// By each control's identity.
    pub(super) async fn ways_to_silenced(&self, traces: &[PairedTrace]) -> HashMap<String, Vec<Step>> {
        let identity = |turns: &[Turn]| Some(silenced(turns.last()?)?.identity());
        let mut seen = Vec::from_iter(
            PairedTrace::beginnings(traces).filter_map(|turns| Some((identity(turns)?, turns))),
        );
        seen.sort_by_key(|(control, turns)| (control.clone(), turns.len()));
        seen.dedup_by(|a, b| a.0 == b.0);
        let mut ways = HashMap::new();
        for (control, turns) in seen.into_iter().take(MOST_CONTROLS) {
            let shortest = self
                .shrink(turns, SHRINKING_INPUTS, |turns| identity(turns).as_ref() == Some(&control))
                .await;
            ways.extend(
                shortest.map(|turns| (control, turns.into_iter().flat_map(|turn| turn.head.steps).collect())),
            );
        }
        ways
    }
}
