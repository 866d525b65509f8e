//! A game's promised sound and score.

use super::{Checker, ClaimVerdict, SitePage, script};
use crate::layers::conformance::claim::Part;
use crate::record::script::{Expectation, Play, Step};

impl Checker<'_> {
    /// The first page that holds a game.
    pub async fn game(&self) -> Option<&SitePage> {
        let part = Part { name: "game".to_owned(), ..Part::default() };
        let views = self.search(&part, |view| view.is_game).await.views;
        views.into_iter().find(|(_, view)| view.is_game).map(|(sheet, _)| sheet)
    }

    pub(super) async fn play_for(&self, goal: Expectation) -> ClaimVerdict {
        let Some(sheet) = self.game().await else {
            return ClaimVerdict::Unchecked("No page was recognised as a game.".to_owned());
        };
        self.prove(script(sheet, [Step::Play(Play::default()), Step::Expect(goal)])).await
    }
}
