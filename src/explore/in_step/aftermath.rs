//! What a visitor could do next where the two sides have just parted. A difference often does its harm a step later.

use std::time::Instant;

use fastrand::Rng;

use super::clues::Clues;
use super::forms::Manner;
use super::lockstep::Sites;
use super::moves::{Act, Move, moves};
use super::visitors::Visit;
use super::walker::{Knowledge, PairedTrace, Walker};
use crate::compare::{Input, Turn};
use crate::process::in_parallel;
use crate::record::script::Step;

const MOST_NEXT_STEPS: usize = 7;
const FREE_INPUTS: usize = 1;

/// A trace for each next step, after the inputs of `way`. No input is begun after `until`.
pub async fn aftermath(sites: &Sites<'_>, way: &[Turn], until: Instant) -> Vec<PairedTrace> {
    let visit = |(next, seed): (Input, u64)| {
        let inputs = Vec::from_iter(way.iter().map(|turn| turn.input.clone()).chain([next]));
        let visit = Visit { length: inputs.len() + FREE_INPUTS, inputs };
        Walker::new(sites, Knowledge::without_looks(), 3 * seed, until).walk(visit)
    };
    let steps = way.last().map(next_steps).unwrap_or_default();
    in_parallel(steps.into_iter().zip(0..).map(visit)).await.into_iter().map(|(trace, _)| trace).collect()
}

/// A reload, the same input again, and then the presses that lie nearest to it.
fn next_steps(last: &Turn) -> Vec<Input> {
    let (side, view) = (&last.head, &last.head.view);
    let plain = |one: Move| match one.act {
        Act::Give(input) if one.key.ends_with(" clear") => Some(input),
        Act::Give(input) if !one.in_row && one.is_deed => {
            Some(input).filter(|input| matches!(input.steps[..], [Step::Click(_)]) && !input.base_only)
        }
        Act::Submit(form, Manner::AsItStands) if !side.submits() => {
            Some(Input::new(vec![Step::Submit(form)]))
        }
        _ => None,
    };
    let distance = |input: &Input| {
        let next = match &input.steps[0] {
            Step::Submit(form) => view.control(form),
            step => view.control(step.target()?),
        }?;
        let field = side.entries.first().and_then(|entry| entry.field.form);
        let is_beside_it = field.is_some_and(|form| next.path.0.contains(&form));
        Some((
            next.current,
            !is_beside_it,
            !next.shared,
            side.control().map(|own| own.path.climb_to(&next.path)),
        ))
    };
    let mut others =
        Vec::from_iter(moves(last, &Clues::default(), &mut Rng::with_seed(1)).into_iter().filter_map(plain));
    others.retain(|input| input.steps != last.input.steps);
    others.sort_by_cached_key(distance);
    let is_offered = side.target().and_then(|target| view.control(target)).is_some_and(|one| one.is_usable());
    let again = (is_offered && side.writes()).then(|| last.input.clone());
    let reload = (!side.is_load()).then(|| Input::new(vec![Step::Reload]));
    reload.into_iter().chain(again).chain(others).take(MOST_NEXT_STEPS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::testing::{Story, click};

    #[test]
    fn a_write_is_followed_by_a_reload_itself_and_each_press_outside_the_rows() {
        let page = "[Sell]; [Stock]; [Closed]!; - Saw | [Edit saw]";
        let story = Story::opening(page).then(click("Sell"), &format!("{page}; +stores"));
        let steps = Vec::from_iter(next_steps(&story.turns[1]).into_iter().map(|input| input.steps));
        assert_eq!(steps, [vec![Step::Reload], click("Sell"), click("Stock")]);
    }
}
