//! A control that did nothing may have been in its target state already, so it is tried from others.

use std::collections::{HashSet, VecDeque};

use super::Run;
use super::control::{Control, Kind, State};
use super::suspect::Suspect;
use crate::driver::Element;
use crate::driver::interpreter::{Fault, Reaction, Stage, Stop};
use crate::record::script::{Expectation, Step};

const MOST_NEIGHBOURS: usize = 8;
/// Longer than any cool-down that a visitor would sit through unwarned.
const COOL_DOWN: u64 = 30_000;

pub(super) struct Quiet {
    pub state: State,
    control: Control,
    element: Option<Element>,
    stop: Stop,
}

impl Quiet {
    pub async fn new(state: &State, control: &Control, stage: &Stage<'_>, reaction: Reaction) -> Self {
        let (fault, seen) = (Fault::Dead(Box::new(reaction)), "nothing happens".to_owned());
        let stop = match stage.doubt(&fault) {
            Some(doubt) => Stop::Doubtful(fault, seen, doubt),
            None => Stop::Failed(fault, seen),
        };
        Self { state: state.clone(), control: control.clone(), element: stage.subject_element().await, stop }
    }
}

/// The suspect, unless some other state brings the control to life.
pub(super) async fn try_again(
    run: &Run<'_>,
    Quiet { state, control, element, stop }: Quiet,
) -> Option<Suspect> {
    // A listener that we cannot tie to it may still pick it out by its id or data.
    let may_be_delegated = control.delegated && control.kind != Kind::Pointer;
    let mut primers = Vec::new();
    if matches!(stop, Stop::Failed(..)) && (control.is_wired() || may_be_delegated) {
        primers = self::primers(&state, &control);
        if comes_alive(run, &state, &control, &primers).await {
            return None;
        }
    }
    let mut suspect = Suspect::of(&state, &control, &control.steps(), Expectation::SomethingHappens, stop);
    suspect.element = element;
    suspect.other_states = primers.len().saturating_sub(1);
    Some(suspect)
}

/// What to do before each further press, the nearest neighbours first.
fn primers(state: &State, control: &Control) -> Vec<Vec<Step>> {
    let place = state.controls.iter().position(|other| other.target == control.target).unwrap_or(0);
    let primes = |(_, other): &(usize, &Control)| {
        let acts = other.is_wired()
            || other.delegated
            || matches!(other.kind, Kind::Form | Kind::Choice | Kind::Quantity);
        other.target != control.target
            && acts
            && other.is_usable()
            && !other.captcha
            && (other.kind != Kind::Link || other.shape == control.shape)
    };
    let mut neighbours: Vec<_> = state.controls.iter().enumerate().filter(primes).collect();
    neighbours.sort_by_key(|(at, other)| (other.kind != Kind::Form, at.abs_diff(place)));
    let typing = control.near_fields.then(|| vec![Step::Fill(control.target.clone())]);
    let pressing = neighbours.into_iter().take(MOST_NEIGHBOURS).map(|(_, other)| other.steps());
    let waiting = vec![
        Step::Press("ArrowLeft".to_owned()),
        Step::Press("ArrowDown".to_owned()),
        Step::Advance(COOL_DOWN),
    ];
    [Vec::new()].into_iter().chain(typing).chain(pressing).chain([waiting]).collect()
}

async fn comes_alive(run: &Run<'_>, state: &State, control: &Control, primers: &[Vec<Step>]) -> bool {
    let own = [control.steps(), vec![Step::Expect(Expectation::SomethingHappens)]].concat();
    let (mut used_page, mut primers, mut alive) = (None, VecDeque::from(primers.to_vec()), false);
    let mut known: HashSet<_> = state.controls.iter().map(Control::key).collect();
    let limit = known.len() + MOST_NEIGHBOURS / 2;
    while !alive && !primers.is_empty() {
        let Ok(page) = run.pages.exchange(used_page.take()).await else { break };
        let Ok(mut stage) = state.enter(&page, &own).await else { break };
        stage.stay_on_page = true;
        // Primers add up, until one of them puts the control out of reach.
        while let Some(primer) = primers.pop_front() {
            let _ = stage.continue_with(&primer).await;
            // What a primer adds may be the next: an item must be ticked before it can be cleared.
            for added in run.controls(&page, false).await.unwrap_or_default() {
                if added.kind == Kind::Choice
                    && added.is_usable()
                    && known.len() < limit
                    && known.insert(added.key())
                {
                    primers.push_front(added.steps());
                }
            }
            match stage.continue_with(&own).await {
                Ok(()) => alive = true,
                Err((_, stop)) if matches!(stop.fault(), Some(Fault::Dead(_))) => continue,
                Err(_) => {}
            }
            break;
        }
        drop(stage);
        used_page = Some(page);
    }
    if let Some(page) = used_page {
        run.pages.give_back(page).await;
    }
    alive
}
