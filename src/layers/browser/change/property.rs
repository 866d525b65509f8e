//! What a property is: a pure function that says whether the head has just broken what the base kept.

use super::properties::answers::took;
use crate::compare::{Aspect, Difference, Fact, Side, Turn, View, Wording, words_in};
use crate::layers::Rule;
use crate::record::script::Step;
use crate::record::{Layer, Severity};

pub struct Property {
    pub rule: Rule,
    pub check: fn(Scene) -> Option<Breach>,
}

/// One turn, with those that led to it and all that the walk has seen.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub turns: &'a [Turn],
    pub walked: &'a [&'a Turn],
    pub wording: &'a Wording,
}

#[derive(Debug, Clone)]
pub struct Breach {
    pub difference: Difference,
    /// A clause that says why it is wrong.
    pub because: String,
    /// How a script ends, where it cannot simply expect what the base showed.
    pub ending: Option<Ending>,
}

#[derive(Debug, Clone)]
pub struct Ending {
    /// How many turns stay before it.
    pub after: usize,
    pub base: Vec<Step>,
    pub head: Vec<Step>,
}

pub const fn about(id: &'static str, summary: &'static str, explanation: &'static str) -> Rule {
    Rule { id, layer: Layer::Browser, severity: Severity::Error, summary, explanation }
}

impl Breach {
    pub fn new(difference: &Difference, because: impl Into<String>) -> Self {
        Self { difference: difference.clone(), because: because.into(), ending: None }
    }
}

impl<'a> Scene<'a> {
    pub fn now(self) -> &'a Turn {
        &self.turns[self.turns.len() - 1]
    }

    pub fn earlier(self) -> &'a [Turn] {
        &self.turns[..self.turns.len() - 1]
    }

    /// What the last input made differ, as far as `standing` goes.
    pub fn fresh(self, aspects: &[Aspect]) -> impl Iterator<Item = &'a Difference> + Clone {
        self.standing(aspects).filter(|one| one.fresh)
    }

    /// What differs now, but for what differed as the page opened, what the change wrote and what another order explains.
    pub fn standing(self, aspects: &[Aspect]) -> impl Iterator<Item = &'a Difference> + Clone {
        let (now, opening) = (self.now(), &self.turns[0]);
        let is_windowed = now.shows_another_window();
        let is_reordered = |turn: &Turn| {
            turn.shows_another_window() || turn.differences.iter().any(|one| one.aspect == Aspect::Order)
        };
        let is_ordered_anew = self.earlier().iter().any(is_reordered);
        let is_explained = move |one: &Difference| match one.aspect {
            Aspect::Row if is_windowed => true,
            Aspect::Order if is_ordered_anew => true,
            // A field with another default falls back on it whenever its form is drawn anew.
            Aspect::Field
                if self.turns.len() > 1
                    && opening.differences.iter().any(|old| old.subject == one.subject) =>
            {
                true
            }
            _ => {
                one.is_written
                    || (self.turns.len() > 1 && opening.differences.iter().any(|old| old.is_like(one)))
            }
        };
        now.differences.iter().filter(move |one| aspects.contains(&one.aspect) && !is_explained(one))
    }

    /// The scene as it was after an earlier turn.
    pub fn at(self, index: usize) -> Self {
        Self { turns: &self.turns[..=index], ..self }
    }

    /// Whether the two sides held the same data, and took the same inputs, from that turn until this one began.
    pub fn was_in_step_since(self, first: usize) -> bool {
        let is_apart = |turn: &Turn| turn.has_drifted(&self.turns[0]) || turn.base.missed || turn.head.missed;
        let stretch = self.earlier().get(first..).unwrap_or_default();
        !stretch.is_empty()
            && !self.has_parted_on_purpose()
            && !stretch.iter().any(is_apart)
            && !self.now().base.missed
            && !self.now().head.missed
    }

    /// Whether one side alone has stored something or gone elsewhere, by a control or a rule that only one has.
    pub fn has_parted_on_purpose(self) -> bool {
        self.earlier().iter().enumerate().any(|(index, Turn { base, head, .. })| {
            let has_gone_elsewhere = base.missed && head.before.address() != head.view.address();
            has_gone_elsewhere
                || (base.writes() != head.writes()
                    && (base.missed || head.missed || self.at(index).is_meant()))
        })
    }

    /// Whether a form was sent with a value that the two sides have offered differently since the page opened.
    pub fn has_sent_another_default(self) -> bool {
        let defaults =
            self.turns[0].differences.iter().filter(|one| matches!(one.aspect, Aspect::Field | Aspect::On));
        let mut sent =
            self.turns.iter().filter(|turn| turn.head.submits()).flat_map(|turn| &turn.head.entries);
        sent.any(|entry| {
            !entry.typed
                && defaults
                    .clone()
                    .any(|one| one.fact().label == entry.field.name && one.fact().shown == entry.value)
        })
    }

    /// A control that only the head has, such as a new filter, may bear on all that follows until the page is loaded again.
    pub fn was_in_step(self) -> bool {
        let mut since_loading = self.turns.iter().rev().take_while(|turn| !turn.head.is_load());
        !since_loading.any(|turn| turn.base.missed)
            && self.was_in_step_since(self.turns.len().saturating_sub(2))
    }

    /// Whether the change wrote a message or a question for just this moment, which shows that it was meant.
    pub fn is_meant(self) -> bool {
        let Turn { base, head, .. } = self.now();
        let is_offered_anew = |control: &Fact| {
            self.wording.adds(&control.shown) && head.before.read(Aspect::Control, &control.key).is_none()
        };
        let is_held_up = !head.writes() && base.writes() && head.view.controls.iter().any(is_offered_anew);
        self.says_more(self.now())
            || is_held_up
            || self.is_refused_again()
            || head.view.snapshot.dialogs.len()
                > base.view.snapshot.dialogs.len().max(head.before.snapshot.dialogs.len())
    }

    /// Whether the head gave a message that the change wrote, and not in the place of one that it took out.
    fn says_more(self, Turn { base, head, .. }: &Turn) -> bool {
        let added = head.messages.iter().filter(|text| self.wording.adds(text));
        let removed = base.messages.iter().filter(|text| self.wording.removes(text));
        added.filter(|text| !self.is_mere_notice(text)).count() > removed.count()
    }

    /// A message that also comes where both sides write and stay alike announces no difference.
    fn is_mere_notice(self, message: &str) -> bool {
        let written =
            |text: &str| Vec::from_iter(words_in(text).into_iter().filter(|word| self.wording.touches(word)));
        let (words, is_alike) = (written(message), |turn: &&&Turn| {
            turn.base.writes()
                && turn.head.writes()
                && !turn.differences.iter().any(|one| one.aspect.is_data() && !one.is_written)
                && !turn.stores_otherwise()
        });
        let mut others = self.walked.iter().filter(is_alike).filter(|turn| !std::ptr::eq(**turn, self.now()));
        !words.is_empty() && others.any(|turn| turn.head.messages.iter().any(|text| written(text) == words))
    }

    /// A refusal that is repeated changes nothing on screen, so the one that still stands counts.
    fn is_refused_again(self) -> bool {
        let head = &self.now().head;
        let is_refused = |side: &Side| side.submits() && !took(side);
        let refusals = self.earlier().iter().filter(|turn| is_refused(&turn.head) && self.says_more(turn));
        is_refused(head)
            && refusals
                .flat_map(|turn| &turn.head.messages)
                .any(|text| self.wording.adds(text) && head.before.shows(text) && head.view.shows(text))
    }

    /// Whether the base, and whether the head, shows now what it showed in that turn.
    pub fn is_as_in(self, then: &Turn, difference: &Difference) -> (bool, bool) {
        let same = |then: &View, now: &View, fact: &Fact| {
            then.read(difference.aspect, &fact.key) == now.read(difference.aspect, &fact.key)
        };
        let now = self.now();
        (
            same(&then.base.view, &now.base.view, difference.base_fact()),
            same(&then.head.view, &now.head.view, difference.fact()),
        )
    }

    /// Whether the base is as it was in that turn, and the head is not.
    pub fn has_lost_since(self, then: &Turn, difference: &Difference) -> bool {
        let stood = then
            .differences
            .iter()
            .any(|old| old.aspect == difference.aspect && old.fact().key == difference.fact().key);
        !stood && self.is_as_in(then, difference) == (true, false)
    }

    /// The texts that were typed in this trace and that no page holds by chance, each with its turn.
    pub fn marked_values(self) -> impl DoubleEndedIterator<Item = (usize, &'a str)> {
        self.turns.iter().enumerate().filter(|(_, turn)| turn.head.submits()).flat_map(|(index, turn)| {
            let typed = turn
                .head
                .entries
                .iter()
                .filter(|entry| entry.typed && entry.field.is_text() && entry.field.kind != "password");
            typed
                .map(|entry| entry.value.trim())
                .filter(|value| value.len() >= 6)
                .map(move |value| (index, value))
        })
    }
}

/// The aspects of an app's data.
pub const DATA: &[Aspect] = &[
    Aspect::Row,
    Aspect::Cell,
    Aspect::Number,
    Aspect::Order,
    Aspect::Group,
    Aspect::Field,
    Aspect::On,
    Aspect::Struck,
];

#[cfg(test)]
impl Property {
    /// Why the story's last turn breaks it.
    pub fn reason(&self, story: &crate::compare::testing::Story) -> Option<String> {
        let walked: Vec<_> = story.turns.iter().collect();
        Some((self.check)(Scene { turns: &story.turns, walked: &walked, wording: &story.wording })?.because)
    }
}
