//! The games that a walk came upon, for the rules that play them.

use std::collections::HashSet;

use crate::driver::observation::{GameSigns, Trace};
use crate::record::Script;
use crate::record::script::{Expectation, Play, Step};

pub struct Game<'t> {
    route: Vec<Step>,
    pub signs: &'t GameSigns,
}

/// A page is played from its first state that is a game.
pub fn games(traces: &[Trace]) -> Vec<Game<'_>> {
    let mut pages = HashSet::new();
    let found = traces.iter().flat_map(Trace::moments).filter_map(|moment| {
        let now = moment.now();
        let signs = now.measured.game.as_ref().filter(|signs| signs.is_game() && pages.insert(now.page()))?;
        let before = now.shortcut.clone().unwrap_or_else(|| moment.trace.steps_before(moment.index));
        Some(Game { route: before.into_iter().chain(now.steps().cloned()).collect(), signs })
    });
    found.collect()
}

impl Game<'_> {
    pub fn script(&self, play: Option<Play>, expectation: Expectation) -> Script {
        Script::new(
            self.route
                .iter()
                .cloned()
                .chain(play.map(Step::Play))
                .chain([Step::Expect(expectation)])
                .collect(),
        )
    }
}
