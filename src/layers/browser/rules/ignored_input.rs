use super::games::games;
use crate::driver::observation::{Moment, Trace};
use crate::layers::Rule;
use crate::layers::browser::rule::{BrowserRule, Cause, Certainty, Fault, Inquiry};
use crate::layers::syntax::pattern;
use crate::record::script::{Expectation, Play};
use crate::record::{Layer, Script, Severity};

const ABOUT: Rule = Rule {
    id: "ignored-input",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "Input does not change a game",
    explanation: "The game was run twice under the same clock and random numbers, once with its keys and once \
        with none, and every picture was the same. Where its words tell the player to use keys, a \
        working pointer does not make up for them. It is undecided if the key handler waits for a \
        state that was not reached.\n\n\
        Connect the keys to the state of the game.",
};

pub const RULE: BrowserRule = BrowserRule { experiments, ..BrowserRule::new(ABOUT, check) };

fn experiments(traces: &[Trace]) -> Vec<Script> {
    let scripts = games(traces).into_iter().filter_map(|game| {
        // Where the page tells the player to use keys, a pointer that works does not make up for them.
        let instructs =
            pattern!(r"(?i)arrow keys|\bwasd\b|space ?bar|press space|[←→]\W{0,5}[←→]|phím mũi tên")
                .is_match(&game.signs.text);
        let named = game.signs.steering_keys();
        let keys = match (instructs, named.is_empty()) {
            (true, true) => ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Space", "w", "a", "s", "d"]
                .map(str::to_owned)
                .into(),
            (true, false) => named,
            (false, false) if game.signs.has_stage() => Vec::new(),
            (false, _) => return None,
        };
        Some(game.script(Some(Play { keys, ..Play::default() }), Expectation::InputMatters))
    });
    scripts.collect()
}

fn check(moment: Moment) -> Vec<Fault> {
    let now = moment.now();
    let is_ignored =
        now.was_asked(&Expectation::InputMatters) && now.measured.differs_without_input == Some(false);
    let fault = || Fault {
        cause: Cause::OnPage(String::new()),
        certainty: Certainty::Unreached,
        inquiry: Some(Inquiry::Keys),
        ..Fault::new(Expectation::InputMatters, "the game goes exactly the same with input as with none")
    };
    Vec::from_iter(is_ignored.then(fault))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::browser::rules::testing::*;

    #[test]
    fn any_difference_from_an_untouched_game_clears_it() {
        let comparing = |differs| {
            let measured = Measurements { differs_without_input: Some(differs), ..Measurements::default() };
            seen(&RULE, vec![played(Expectation::InputMatters, measured)])
        };
        assert_eq!(comparing(false).len(), 1);
        assert_eq!(comparing(true), NOTHING);
    }
}
