//! Properties where the base cannot tell, since it lacks the feature or there is none. The head is its own witness.

mod arranging;
mod keeping;
mod passwords;
mod report;
mod rows;

use crate::compare::Side;
use crate::layers::Rule;
use crate::record::script::Step;

/// One site's inputs since the page was opened, and all that the walk gave that site.
#[derive(Clone, Copy)]
struct Course<'a> {
    sides: &'a [&'a Side],
    walked: &'a [&'a Side],
}

struct Lapse {
    rule: &'static Rule,
    /// What it is about, whatever the values.
    subject: String,
    /// A clause that follows the occasion.
    failure: String,
    /// The steps that stand for the last input in its script.
    ending: Vec<Step>,
    /// Whether no app could want it.
    is_certain: bool,
}

const CHECKS: &[fn(Course) -> Option<Lapse>] = &[
    passwords::takes_another,
    rows::removes_another,
    rows::alters_another,
    rows::opens_another,
    keeping::stores_in_vain,
    arranging::sorts_by_spelling,
    arranging::hides_a_match,
];

impl<'a> Course<'a> {
    fn now(self) -> &'a Side {
        self.sides[self.sides.len() - 1]
    }

    fn earlier(self) -> &'a [&'a Side] {
        &self.sides[..self.sides.len() - 1]
    }

    fn lapse(self) -> Option<Lapse> {
        self.sides.last().filter(|now| !now.missed)?;
        CHECKS.iter().find_map(|check| check(self))
    }
}

impl Lapse {
    /// The last input of `now`, and then an expectation.
    fn ending(now: &Side, expectation: crate::record::script::Expectation) -> Vec<Step> {
        [&[Step::Watch], &now.steps[..], &[Step::Expect(expectation)]].concat()
    }
}

/// The rule and the certainty of what the story's last input shows.
#[cfg(test)]
fn outcome(story: &crate::compare::testing::Story) -> Option<(&'static str, bool)> {
    let sides = Vec::from_iter(story.turns.iter().map(|turn| &turn.head));
    Course { sides: &sides, walked: &sides }.lapse().map(|lapse| (lapse.rule.id, lapse.is_certain))
}
