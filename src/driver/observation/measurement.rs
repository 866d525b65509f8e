//! What is measured only when an expectation or a game calls for it.

use serde::Deserialize;

use super::control::Control;
use crate::driver::element::CodePosition;
use crate::record::script::{Expectation, Target};

#[derive(Debug, Clone, Default)]
pub struct Measurements {
    /// The expectations for whose sake they were taken.
    pub asked: Vec<Expectation>,
    /// Whether a second run goes otherwise with this input than without it.
    pub differs_without_input: Option<bool>,
    /// Whether the page's text changed in the seconds after the input, with no further one.
    pub moves_on: Option<bool>,
    /// Whether anything but the control changed once it had been pressed twice more.
    pub changes_on_repeat: Option<bool>,
    pub game: Option<GameSigns>,
    pub score: Option<Score>,
    pub sound: Option<SoundReport>,
    pub purchase: Option<Purchase>,
    /// The control that `uncovered` names, after time for a cover to go.
    pub approached: Option<Box<Control>>,
}

/// What may mark a page as a game.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GameSigns {
    /// The keys that its code names.
    pub keys: Vec<String>,
    pub has_audio: bool,
    /// Whether it listens for any key outside its fields.
    pub listens: bool,
    pub canvas: bool,
    pub canvas_listens: bool,
    /// Whether timers or frames keep running.
    pub loops: bool,
    pub score: Score,
    pub buttons: usize,
    pub links: usize,
    pub text: String,
    /// Buttons whose label names a number, as an upgrade's does.
    pub priced: Vec<Target>,
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Score {
    pub shown: bool,
    /// Whether it is drawn or named as a score, rather than being some number that started at zero.
    pub certain: bool,
    /// Its id and the words beside it.
    pub label: String,
    pub moved: bool,
    pub value: f64,
    /// Whether more than one score shows, as a tally of wins does.
    pub several: bool,
    pub reference: Option<usize>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SoundReport {
    pub heard: bool,
    /// How many sounds the page tried to start.
    pub attempts: usize,
    pub why: Option<String>,
    /// Whether what it tried to play could not be loaded.
    pub unplayable: bool,
    /// The code that set a gain or volume to zero, innermost first.
    pub silenced_at: Vec<CodePosition>,
    pub started_at: Vec<CodePosition>,
    /// Whether the page's scripts hold code that plays sound.
    #[serde(default)]
    pub has_audio: bool,
}

/// What came of earning and then pressing an upgrade.
#[derive(Debug, Clone, PartialEq)]
pub enum Purchase {
    NeverPaid,
    /// It could be afforded, and no number moved.
    Unmoved,
    Paid {
        price: f64,
        before: Income,
        after: Income,
    },
}

/// What ten clicks earn, and what thirty idle seconds do.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Income {
    pub clicking: f64,
    pub waiting: f64,
    pub balances: Vec<f64>,
}

pub fn is_steering_key(key: &str) -> bool {
    key.starts_with("Arrow") || matches!(key, "Space" | "w" | "a" | "s" | "d")
}

impl GameSigns {
    pub fn steering_keys(&self) -> Vec<String> {
        self.keys.iter().filter(|key| is_steering_key(key)).cloned().collect()
    }

    /// Whether it is built as games are: a small page around a canvas, a count from zero, or the four arrow keys.
    pub fn is_game(&self) -> bool {
        let steers = !self.steering_keys().is_empty();
        let is_compact = self.text.len() < 3000 && self.links < 25;
        let counts = self.score.shown && self.score.value == 0.0;
        if self.canvas {
            let is_scored =
                self.score.shown && self.score.certain && (steers || self.canvas_listens || self.buttons > 0);
            let takes_input =
                steers || (self.canvas_listens && self.loops) || (self.listens && counts && self.links < 5);
            return is_scored || (is_compact && takes_input);
        }
        let has_arrows =
            self.keys.iter().filter(|key| key.starts_with("Arrow")).count() == 4 && self.links < 10;
        let sells =
            !self.priced.is_empty() && self.buttons > 0 && (self.loops || self.has_audio || self.links == 0);
        let is_scored =
            counts && (has_arrows || sells || (self.score.certain && (steers || self.buttons > 0)));
        // A dashboard has figures and buttons too, but stands beside a menu.
        is_compact && ((is_scored && (steers || self.links < 10)) || (has_arrows && self.buttons <= 6))
    }

    /// Whether more than its keys marks it as a game, so that standing still is a fault.
    pub fn has_stage(&self) -> bool {
        self.canvas || self.score.shown
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_beside_a_menu_makes_no_game() {
        let score = || Score { shown: true, certain: true, ..Score::default() };
        let is_game =
            |links| GameSigns { score: score(), buttons: 4, links, ..GameSigns::default() }.is_game();
        assert!(is_game(2) && !is_game(13));
    }
}
