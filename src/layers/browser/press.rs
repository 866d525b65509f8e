//! The fast sweep: presses controls one after another and notes what is suspect.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::json;

use super::control::{Control, Kind, State};
use super::second_look::Quiet;
use super::suspect::Suspect;
use super::{Run, game};
use crate::driver::interpreter::{Fault, Game, Reaction, Stage, Stop};
use crate::driver::{DESKTOP, Patience};
use crate::record::script::{Expectation, Step, Target};

static ADDS_TO_CART: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)add.{0,30}(cart|bag|basket|order)|thêm vào giỏ").expect("valid pattern")
});
static CART: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\b(cart|basket|bag)\b|giỏ").expect("valid pattern"));

static CHECKOUT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)check ?out|thanh toán").expect("valid pattern"));

const LATE: u64 = 10_000;

#[derive(Default)]
pub(super) struct Swept {
    pub states: Vec<State>,
    pub suspects: Vec<Suspect>,
    /// Controls that did nothing, but may in another state.
    pub quiet: Vec<Quiet>,
    pub games: Vec<(State, Game)>,
}

/// What one press came to.
#[derive(Default)]
struct Pressed {
    swept: Swept,
    /// Whether it left the page changed, and whether so much that it must be loaded again.
    changed: bool,
    spoiled: bool,
}

#[derive(Deserialize)]
struct Total {
    target: Target,
    amount: Option<f64>,
    quantity: String,
}

impl Swept {
    pub fn absorb(&mut self, other: Self) {
        self.states.extend(other.states);
        self.suspects.extend(other.suspects);
        self.quiet.extend(other.quiet);
        self.games.extend(other.games);
    }
}

/// Loading is what costs, so the page is used on until a press spoils it. Whatever looks wrong on a
/// used page is pressed again on a fresh one, so that its script is short.
pub(super) async fn sweep(run: &Run<'_>, state: &State, controls: &[Control]) -> Swept {
    let (mut swept, mut used_page, mut next) = (Swept::default(), None, 0);
    let mut only_after_use = Vec::new();
    while let Some(first) = controls.get(next) {
        let Ok(page) = run.pages.exchange(used_page.take()).await else { break };
        let Ok(mut stage) = state.enter(&page, &first.steps()).await else {
            let what = state.steps.last().map(ToString::to_string).unwrap_or_default();
            run.tally(|tally| tally.leave_out("States that did not come about a second time", what));
            break;
        };
        stage.stay_on_page = true;
        let mut trail: Vec<Step> = Vec::new();
        while let Some(control) = controls.get(next) {
            if !trail.is_empty() && fills_cart(state, control) {
                break;
            }
            let pressed = press(run, &mut stage, &state.after(&trail, state.controls.clone()), control).await;
            let uneventful =
                |pressed: &Pressed| pressed.swept.states.is_empty() && pressed.swept.suspects.is_empty();
            if !trail.is_empty() && !pressed.as_ref().is_ok_and(uneventful) {
                let suspects = pressed.into_iter().flat_map(|pressed| pressed.swept.suspects);
                only_after_use = suspects.filter(Suspect::survives_use).collect();
                break;
            }
            next += 1;
            let mut pressed = pressed.unwrap_or_else(|reason| {
                run.tally(|tally| {
                    tally.leave_out("Could not be judged", format!("{} ({reason})", control.label()))
                });
                Pressed { spoiled: control.kind == Kind::Form, ..Pressed::default() }
            });
            run.tally(|tally| {
                *(if control.kind == Kind::Form { &mut tally.forms } else { &mut tally.pressed }) += 1
            });
            let earlier = std::mem::take(&mut only_after_use);
            if pressed.swept.suspects.is_empty() {
                pressed.swept.suspects = earlier;
            }
            pressed.swept.quiet.iter_mut().for_each(|quiet| quiet.state = state.clone());
            swept.absorb(pressed.swept);
            if pressed.changed {
                trail.extend(control.steps());
            }
            if pressed.spoiled {
                break;
            }
        }
        drop(stage);
        used_page = Some(page);
    }
    if let Some(page) = used_page {
        run.pages.give_back(page).await;
    }
    swept
}

/// An error is the reason why the control could not be judged.
async fn press(
    run: &Run<'_>,
    stage: &mut Stage<'_>,
    state: &State,
    control: &Control,
) -> Result<Pressed, String> {
    let total_before = total_for(stage, control).await;
    let steps = control.steps();
    let expecting = [Step::Expect(Expectation::NoBrokenValue), Step::Expect(Expectation::Sound)];
    let judged = (control.kind == Kind::Form).then_some(Step::Expect(Expectation::FormDelivers));
    let all: Vec<_> = [Step::Watch].into_iter().chain(steps.clone()).chain(judged).chain(expecting).collect();
    let before = stage.page.url();
    let mut pressed = Pressed { changed: true, spoiled: true, ..Pressed::default() };
    for index in 0..=steps.len() {
        match stage.step(&all[index], &all[index + 1..]).await {
            Ok(()) => {}
            Err(Stop::CouldNotRun(reason)) => return Err(reason),
            Err(stop) => {
                let covered = matches!(stop.fault(), Some(Fault::Covered));
                let expectation = if covered {
                    Expectation::Uncovered(control.target.clone())
                } else {
                    Expectation::NoError
                };
                let done = &steps[..if covered { index.saturating_sub(1) } else { steps.len() }];
                pressed
                    .swept
                    .suspects
                    .push(Suspect::of(state, control, done, expectation, stop).seen_on(stage).await);
                return Ok(pressed);
            }
        }
    }
    let mut reaction = stage.reaction(false).await.map_err(|stop| stop.seen().to_owned())?;
    let late = reaction.effects.is_empty() && control.is_wired();
    if late {
        let _ = stage.page.settle(Patience::LateEffect).await;
        reaction = stage.reaction(false).await.unwrap_or_default();
    }
    let navigated = stage.activity().navigated;
    let waited: Vec<_> = steps.iter().cloned().chain(late.then_some(Step::Advance(LATE))).collect();
    for expectation in checks(control, &reaction, navigated) {
        let stop = match stage.step(&Step::Expect(expectation.clone()), &[]).await {
            Ok(()) => continue,
            Err(Stop::CouldNotRun(reason)) => return Err(reason),
            Err(stop) => stop,
        };
        match stop.fault() {
            // What a form sends can be read though no server answers it.
            Some(_)
                if control.kind == Kind::Form
                    && matches!(stop, Stop::Doubtful(..))
                    && expectation == Expectation::NoError => {}
            Some(Fault::Threw(error)) if state.load_errors.contains(&error.message) => {}
            // The page that it led to has a check of its own.
            Some(Fault::Threw(_)) if navigated && control.kind != Kind::Form => {}
            // Sound may be off until it is switched on, which play tries.
            Some(Fault::Silent(_)) if game::worth_playing(stage, state).await.is_some() => {}
            Some(Fault::Silent(silence)) if silence.why.is_none() => {}
            _ => {
                pressed
                    .swept
                    .suspects
                    .push(Suspect::of(state, control, &waited, expectation, stop).seen_on(stage).await);
                return Ok(pressed);
            }
        }
    }
    if let Some(then) = total_before
        && let Some(now) = total_for(stage, control).await
        && then.quantity != now.quantity
        && then.amount == now.amount
    {
        let stop = Stop::Failed(Fault::Unmet, String::new());
        let suspect = Suspect::of(state, control, &steps, Expectation::NumberChanges(then.target), stop);
        pressed.swept.suspects.push(suspect.seen_on(stage).await);
    }
    if reaction.effects.is_empty() && control.kind != Kind::Form {
        if !control.may_rest
            && control.kind != Kind::Quantity
            && (control.kind != Kind::Choice || steps.len() == 1)
        {
            pressed.swept.quiet.push(Quiet::new(state, control, stage, reaction).await);
        }
        return Ok(Pressed { changed: false, spoiled: navigated, ..pressed });
    }
    let moved = navigated || stage.page.url().path() != before.path();
    let rearranged = moved
        || reaction.revealed + reaction.concealed > 0
        || state.controls.iter().any(|other| other.disabled);
    pressed.changed = reaction.effects != ["followed the link"];
    pressed.spoiled = moved || control.kind == Kind::Form || control.sets_mode || stage.is_sealed();
    let checks_out = state.depth() > 0 && CHECKOUT.is_match(&control.name);
    if rearranged && pressed.changed && (!(moved && control.kind == Kind::Link) || checks_out) {
        look_for_states(run, stage, state, control, &reaction, &mut pressed).await;
    }
    if fills_cart(state, control) {
        visit_cart(run, stage, state, control, &mut pressed).await;
    } else if control.kind == Kind::Link && checks_out && !moved {
        follow(run, stage, state, control, &mut pressed).await;
    }
    Ok(pressed)
}

async fn total_for(stage: &Stage<'_>, control: &Control) -> Option<Total> {
    if control.kind == Kind::Link {
        return None;
    }
    stage.page.ask("totalFor", json!([control.target])).await.ok().flatten()
}

/// The expectations that a press can be held to, the most telling first.
fn checks(control: &Control, reaction: &Reaction, navigated: bool) -> Vec<Expectation> {
    let sounded = reaction.effects.iter().any(|effect| effect == "started a sound");
    [
        (true, Expectation::NoError),
        (control.kind == Kind::Form, Expectation::FormDelivers),
        (!navigated && !reaction.effects.is_empty(), Expectation::NoBrokenValue),
        (sounded && !navigated, Expectation::Sound),
        (
            control.kind != Kind::Form && !reaction.effects.is_empty() && !reaction.reaches_outside(),
            Expectation::DoesAsLabelled,
        ),
    ]
    .into_iter()
    .filter_map(|(applies, expectation)| applies.then_some(expectation))
    .collect()
}

async fn look_for_states(
    run: &Run<'_>,
    stage: &Stage<'_>,
    state: &State,
    control: &Control,
    reaction: &Reaction,
    pressed: &mut Pressed,
) {
    let Ok(now) = run.controls(stage.page, false).await else { return };
    let usable = |controls: &[Control]| -> std::collections::HashSet<String> {
        controls.iter().filter(|control| control.is_usable()).map(Control::key).collect()
    };
    let (before, after) = (usable(&state.controls), usable(&now));
    let grew = !after.is_subset(&before);
    if grew || reaction.revealed > reaction.concealed + 1 {
        let revealed = state.after(&control.steps(), now);
        if state.depth() == 0 {
            pressed.swept.games.extend(game::worth_playing(stage, &revealed).await);
        }
        pressed.swept.states.push(revealed);
    }
    pressed.spoiled |= before != after;
}

fn fills_cart(state: &State, control: &Control) -> bool {
    state.depth() == 0 && ADDS_TO_CART.is_match(&control.name)
}

/// A cart shows its quantities only once it has items.
async fn visit_cart(
    run: &Run<'_>,
    stage: &mut Stage<'_>,
    state: &State,
    adder: &Control,
    pressed: &mut Pressed,
) {
    let opens_cart = |other: &&Control| {
        !ADDS_TO_CART.is_match(&other.name)
            && CART.is_match(&format!("{} {} {}", other.name, other.words, other.href))
    };
    if let Some(cart) = state.controls.iter().find(opens_cart) {
        follow(run, stage, &state.after(&adder.steps(), Vec::new()), cart, pressed).await;
    }
}

/// Goes on to a page that shows more now than it does to a new visitor.
async fn follow(run: &Run<'_>, stage: &mut Stage<'_>, state: &State, link: &Control, pressed: &mut Pressed) {
    (stage.stay_on_page, pressed.spoiled) = (false, true);
    if stage.continue_with(&link.steps()).await.is_ok()
        && stage.page.settle(Patience::Load).await.is_ok()
        && let Ok(controls) = run.controls(stage.page, false).await
    {
        pressed.swept.states.push(state.after(&link.steps(), controls));
    }
}

/// Controls that were free at desktop width are not pressed again at phone width, only checked for a cover.
pub(super) async fn covered_only_here(stage: &mut Stage<'_>, phone: &State, desktop: &State) -> Vec<Suspect> {
    let targets: Vec<_> = phone.controls.iter().map(|control| &control.target).collect();
    let covered: Vec<usize> = stage.page.ask("wronglyCovered", json!([targets])).await.unwrap_or_default();
    let mut suspects = Vec::new();
    for control in covered.into_iter().filter_map(|index| phone.controls.get(index)).take(5) {
        let uncovered = Expectation::Uncovered(control.target.clone());
        if desktop.controls.iter().any(|wide| wide.key() == control.key())
            && let Err(stop @ (Stop::Failed(..) | Stop::Doubtful(..))) =
                stage.step(&Step::Expect(uncovered.clone()), &[]).await
        {
            suspects.push(Suspect::of(phone, control, &[], uncovered, stop).seen_on(stage).await);
        }
    }
    // What is covered at any width is the sweep's to report.
    if !suspects.is_empty() && stage.page.resize(DESKTOP).await.is_ok() {
        let targets: Vec<_> =
            suspects.iter().flat_map(|suspect| &suspect.control).map(|one| &one.target).collect();
        let always: Vec<usize> = stage.page.ask("wronglyCovered", json!([targets])).await.unwrap_or_default();
        let numbered = suspects.into_iter().enumerate();
        return numbered.filter(|(index, _)| !always.contains(index)).map(|(_, suspect)| suspect).collect();
    }
    suspects
}
