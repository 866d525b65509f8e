//! What is true of most apps. The base tells whether it is true of this one.

pub(super) mod accounts;
pub(super) mod answers;
mod arithmetic;
pub(super) mod data_lasts;
mod entries_arrive;
mod figures;
mod forms;
mod history;
mod limits;
pub(super) mod lists;
pub(super) mod one_row;
mod reach;
mod returns;
mod round_trips;
mod sums;
mod switches;
mod two_routes;
mod visitors;

use super::property::{Breach, Property, Scene};

/// The most telling first, since an input is blamed for one thing only.
pub const PROPERTIES: &[Property] = &[
    accounts::PROPERTY,
    forms::PROPERTY,
    switches::PROPERTY,
    history::PROPERTY,
    data_lasts::PROPERTY,
    one_row::PROPERTY,
    entries_arrive::PROPERTY,
    lists::PROPERTY,
    sums::PROPERTY,
    round_trips::PROPERTY,
    two_routes::PROPERTY,
    reach::PROPERTY,
];

pub fn breach_at(scene: Scene) -> Option<(&'static Property, Breach)> {
    scene.turns.last().filter(|now| !now.differences.is_empty() && !scene.has_sent_another_default())?;
    PROPERTIES.iter().find_map(|property| Some((property, (property.check)(scene)?)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::testing::*;

    #[test]
    fn a_form_that_opens_with_another_value_may_be_answered_otherwise() {
        let is_breach = |who: &str| {
            let (base, head) = ("Who = Ida; [Book]", format!("Who = {who}; [Book]"));
            let story = Story::reworded("", "", base, &head).parts(
                submit(&[], "Book"),
                "Thanks; +stores",
                &format!("{head}; Taken already"),
            );
            let walked: Vec<_> = story.turns.iter().collect();
            breach_at(Scene { turns: &story.turns, walked: &walked, wording: &story.wording }).is_some()
        };
        assert!(is_breach("Ida") && !is_breach("Ann"));
    }
}
