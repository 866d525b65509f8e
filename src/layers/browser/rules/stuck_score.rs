use super::games::games;
use crate::driver::observation::{Moment, Trace, Transition};
use crate::layers::Rule;
use crate::layers::browser::rule::{Blame, BrowserRule, Cause, Certainty, Fault, Inquiry};
use crate::record::script::{Expectation, Play, Step};
use crate::record::{Layer, Script, Severity};

const ABOUT: Rule = Rule {
    id: "stuck-score",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A game's score never moves",
    explanation: "The game was played with the inputs that it listens for, and the score on screen stayed as \
        it was. It is an error with proof that the score is cut off: scoring code ran, or no code \
        can ever raise it. If play merely never scored, it is undecided.\n\n\
        Raise the score where points are won, and show it after.",
};

pub const RULE: BrowserRule = BrowserRule { sift, experiments, ..BrowserRule::new(ABOUT, check) };

fn experiments(traces: &[Trace]) -> Vec<Script> {
    games(traces)
        .iter()
        .filter(|game| game.signs.has_stage())
        .map(|game| game.script(Some(Play::default()), Expectation::ScoreChanges))
        .collect()
}

fn check(moment: Moment) -> Vec<Fault> {
    let now = moment.now();
    let has_restarted = now.loaded_document() && !now.is_load();
    let is_asked = now.was_asked(&Expectation::ScoreChanges) && !has_restarted;
    let Some(score) = now.measured.score.as_ref().filter(|score| is_asked && !score.moved) else {
        return Vec::new();
    };
    let fault = match score.shown {
        true => Fault {
            certainty: Certainty::Unreached,
            blame: score.reference.map_or(Blame::Markup, Blame::Element),
            ..Fault::new(Expectation::ScoreChanges, format!("the score on screen stays at {}", score.value))
        },
        // A score that is drawn as shapes can be judged by its code alone.
        false => Fault {
            sentence: Some("The score of the game at {path} never moves".to_owned()),
            ..Fault::unjudged(Expectation::ScoreChanges, "no score could be read on screen")
        },
    };
    let inquiry = Some(Inquiry::Score(score.shown.then(|| score.label.clone())));
    vec![Fault { cause: Cause::OnPage(String::new()), inquiry, ..fault }]
}

/// Other play of the same game may have scored.
fn sift(fault: Fault, moment: Moment, traces: &[Trace]) -> Option<Fault> {
    let now = moment.now();
    let has_scored = |other: &Transition| {
        other.measured.score.as_ref().is_some_and(|score| score.moved) && other.page() == now.page()
    };
    (matches!(now.step, Step::Play(_)) && !traces.iter().flat_map(|trace| &trace.transitions).any(has_scored))
        .then_some(fault)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::browser::rules::testing::*;

    #[test]
    fn a_score_is_stuck_only_if_no_play_moved_it() {
        let playing = |moved| played(Expectation::ScoreChanges, score(0.0, moved));
        assert_eq!(seen(&RULE, vec![playing(false)]), ["the score on screen stays at 0"]);
        assert_eq!(seen(&RULE, vec![playing(true), playing(false)]), NOTHING);
    }
}
