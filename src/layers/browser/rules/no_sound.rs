use super::games::games;
use crate::driver::observation::{GameSigns, Moment, Trace, Transition};
use crate::layers::Rule;
use crate::layers::browser::rule::{Blame, BrowserRule, Cause, Certainty, Fault, Inquiry};
use crate::record::script::{Expectation, Play, Step};
use crate::record::{Layer, Script, Severity};
use crate::text;

const ABOUT: Rule = Rule {
    id: "no-sound",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A game or a control that should make sound is silent",
    explanation: "Sound is measured as signal at the output, under the autoplay policy of a real visitor, \
        after any sound switch was pressed. It is expected only where the loaded code would play \
        some. The finding says why there is none, and traces a condition that stops the audio code \
        to where its value is set. If play merely never came to a sound, it is undecided.\n\n\
        Follow the trace to the flag, gain, context or file.",
};

pub const RULE: BrowserRule = BrowserRule { sift, experiments, ..BrowserRule::new(ABOUT, check) };

fn experiments(traces: &[Trace]) -> Vec<Script> {
    let with_audio = games(traces).into_iter().filter(|game| game.signs.has_audio);
    with_audio.map(|game| game.script(Some(Play::default()), Expectation::Sound)).collect()
}

fn check(moment: Moment) -> Vec<Fault> {
    let now = moment.now();
    let Some(report) = now.measured.sound.as_ref().filter(|report| !report.heard) else { return Vec::new() };
    let seen = match (&report.why, report.attempts) {
        (Some(why), _) => format!("no sound is heard: {why}"),
        (None, 0) => "no sound is heard".to_owned(),
        (None, _) => "no sound is heard: the signal that reaches the output is zero".to_owned(),
    };
    let is_played = matches!(now.step, Step::Play(_));
    let never_tried = is_played && report.attempts == 0;
    let has_scored = now.measured.score.as_ref().is_some_and(|score| score.moved);
    vec![Fault {
        cause: report
            .why
            .clone()
            .map_or(if is_played { Cause::OnPage(String::new()) } else { Cause::Subject }, Cause::Anywhere),
        certainty: if never_tried && !has_scored && report.has_audio {
            Certainty::Unreached
        } else {
            Certainty::Sure
        },
        blame: Blame::Code([&report.silenced_at[..], &report.started_at].concat()),
        inquiry: never_tried.then_some(Inquiry::Sound),
        observed: Some(format!(
            "Measured no signal at the output; the page tried to start {}.",
            text::count(report.attempts, "sound")
        )),
        ..Fault::new(Expectation::Sound, seen)
    }]
}

/// Sound may be off until it is switched on, so one silent press proves little.
fn sift(fault: Fault, moment: Moment, traces: &[Trace]) -> Option<Fault> {
    let now = moment.now();
    let has_reason = now.measured.sound.as_ref().is_some_and(|report| report.why.is_some());
    let was_turned_down = now.measured.sound.as_ref().is_some_and(|report| !report.silenced_at.is_empty());
    let is_judged_elsewhere = |other: &Transition| {
        let is_heard = other.measured.sound.as_ref().is_some_and(|report| report.heard)
            && (was_turned_down || other.step == now.step);
        (is_heard || other.measured.game.as_ref().is_some_and(GameSigns::is_game))
            && other.page() == now.page()
    };
    let stands = matches!(now.step, Step::Play(_))
        || (has_reason && !traces.iter().flat_map(|trace| &trace.transitions).any(is_judged_elsewhere));
    // A volume of zero may wait for any other control, as it does for a consent to sound.
    let mut others =
        traces.iter().flat_map(|trace| &trace.transitions).filter_map(|other| other.control.as_ref());
    let has_others = now.control.as_ref().is_some_and(|used| others.any(|other| other.wiring != used.wiring));
    let caveat =
        (was_turned_down && has_others).then(|| "another control may switch the sound on".to_owned());
    stands.then_some(Fault { caveat, ..fault })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::browser::rules::testing::*;

    #[test]
    fn play_that_starts_sounds_must_be_heard() {
        let hearing = |heard| {
            let sound = Some(SoundReport { heard, attempts: 3, ..SoundReport::default() });
            seen(&RULE, vec![played(Expectation::Sound, Measurements { sound, ..Measurements::default() })])
        };
        assert_eq!(hearing(false), ["no sound is heard: the signal that reaches the output is zero"]);
        assert_eq!(hearing(true), NOTHING);
    }

    #[test]
    fn a_volume_of_zero_is_undecided_where_another_control_could_raise_it() {
        let (why, silenced_at) = (Some("a gain of zero".to_owned()), vec![Default::default()]);
        let mut silent = click(button("Vorp"), redrawn());
        silent.measured.sound = Some(SoundReport { why, silenced_at, attempts: 1, ..SoundReport::default() });
        let other = click(Control { wiring: 2, ..button("Ulka") }, redrawn());
        assert!(faults(&RULE, vec![silent.clone()])[0].caveat.is_none());
        assert!(faults(&RULE, vec![silent, other])[0].caveat.is_some());
    }
}
