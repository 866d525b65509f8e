//! What the layer did, and what it left out.

use std::collections::{BTreeMap, BTreeSet};

use crate::driver::Browser;
use crate::layers::Outcome;
use crate::text::{self, count};

#[derive(Default)]
pub(super) struct Tally {
    pub pages: usize,
    pub states: usize,
    pub pressed: usize,
    pub forms: usize,
    pub journeys: usize,
    pub games: BTreeSet<String>,
    /// What was left out, by the reason.
    left_out: BTreeMap<String, BTreeSet<String>>,
    pub incomplete: BTreeSet<String>,
}

impl Tally {
    pub fn leave_out(&mut self, reason: &str, what: impl Into<String>) {
        self.left_out.entry(reason.to_owned()).or_default().insert(what.into());
    }

    pub fn into_outcome(self, browser: &Browser) -> Outcome {
        let mut outcome = Outcome { incomplete: self.incomplete.into_iter().next(), ..Outcome::default() };
        outcome.covered.push(format!(
            "Pressed {} and submitted {} on {}{}, at desktop and phone width.",
            count(self.pressed, "control"),
            count(self.forms, "form"),
            count(self.pages, "page"),
            if self.states > 0 {
                format!(" and in {}", count(self.states, "further state"))
            } else {
                String::new()
            },
        ));
        outcome.covered.extend(self.games);
        outcome
            .covered
            .extend((self.journeys > 0).then(|| format!("Ran {}.", count(self.journeys, "journey"))));
        for (reason, what) in self.left_out {
            outcome.not_covered.push(format!("{reason}: {}.", text::list(&Vec::from_iter(what), 5)));
        }
        if let held @ 1.. = browser.held_writes() {
            let writes = count(held, "write");
            outcome
                .not_covered
                .push(format!("The answers to {writes} that were held back; `allow-writes` sends them."));
        }
        let trouble = browser.webdriver_trouble();
        outcome
            .not_covered
            .extend(trouble.map(|why| format!("Suspects were tried again without chromedriver. {why}")));
        outcome
    }
}
