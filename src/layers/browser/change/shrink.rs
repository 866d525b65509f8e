//! The fewest inputs that show a difference again, and whether the base shows it against itself.

use super::Comparison;
use crate::compare::{Difference, Input, Turn};
use crate::driver::observation::ControlKind;
use crate::record::script::Step;

impl Comparison<'_> {
    /// The turns of a fresh run, up to the first at which `shows` holds. `budget` counts the inputs that may be spent.
    pub(super) async fn shrink(
        &self,
        turns: &[Turn],
        mut budget: usize,
        shows: impl Fn(&[Turn]) -> bool,
    ) -> Option<Vec<Turn>> {
        let attempt = async |inputs: &[Input]| {
            let mut again = self.sites.replay(inputs).await;
            let length = (1..=again.len()).find(|length| shows(&again[..*length]));
            let spent = again.len() + 1;
            again.truncate(length.unwrap_or(0));
            (length.map(|_| again), spent)
        };
        let inputs_of = |turns: &[Turn]| Vec::from_iter(turns.iter().map(|turn| turn.input.clone()));
        let lively = turns
            .iter()
            .enumerate()
            .filter(|(index, turn)| *index == 0 || index + 1 == turns.len() || mattered(turn));
        let lively: Vec<_> = lively.map(|(_, turn)| turn.input.clone()).collect();
        // The last few inputs are cheap to try, and are often all that it takes.
        let endings = [1, 2, 4, 8].into_iter().filter(|length| length + 1 < lively.len());
        let mut tries: Vec<_> =
            endings.map(|length| [&lively[..1], &lively[lively.len() - length..]].concat()).collect();
        tries.extend([lively.clone(), inputs_of(turns)]);
        tries.dedup();
        let mut best = None;
        for inputs in tries {
            best = attempt(&inputs).await.0;
            if best.is_some() {
                break;
            }
        }
        let mut best = best?;
        // Links that only led to the page are no part of it.
        let is_link =
            |turn: &&Turn| turn.head.control().is_some_and(|control| control.kind == ControlKind::Link);
        let links = best.iter().skip(1).take(best.len().saturating_sub(2)).take_while(is_link).count();
        if let Some(page) = best[links].head.view.snapshot.address.parse().ok().filter(|_| links > 0) {
            let opening = Input::new(vec![Step::Go(self.run.browser.path_of(&page))]);
            best = attempt(&[vec![opening], inputs_of(&best[links + 1..])].concat()).await.0.unwrap_or(best);
        }
        let (mut size, mut start) = (best.len().saturating_sub(2).div_ceil(2).max(1), 1);
        while budget > 0 && best.len() > 2 {
            if start + 1 >= best.len() {
                if size == 1 {
                    break;
                }
                (size, start) = (size.div_ceil(2), 1);
            }
            let inputs = inputs_of(&best);
            let (shorter, spent) =
                attempt(&[&inputs[..start], &inputs[(start + size).min(inputs.len() - 1)..]].concat()).await;
            budget = budget.saturating_sub(spent);
            match shorter {
                Some(shorter) => best = shorter,
                None => start += size,
            }
        }
        Some(best)
    }

    /// Clocks, random ids and live data make the base differ from itself.
    pub(super) async fn is_noise(&self, turns: &[Turn], difference: &Difference) -> bool {
        let again = self.sites.replay_on_base(turns).await;
        let is_complete = again.len() == turns.iter().filter(|turn| !turn.base.steps.is_empty()).count();
        !is_complete
            || again
                .last()
                .is_some_and(|last| last.differences.iter().any(|one| one.aspect == difference.aspect))
    }
}

fn mattered(turn: &Turn) -> bool {
    let acted = |side: &crate::compare::Side| {
        side.changed_data()
            || side.changed_screen
            || side.writes()
            || side.is_load()
            || side.view.snapshot.playable
    };
    !matches!(turn.input.steps[..], [Step::Resize { .. }]) && (acted(&turn.base) || acted(&turn.head))
}
