//! Promised words on a page.

use super::{Checker, ClaimVerdict, script};
use crate::layers::conformance::claim::Part;
use crate::layers::conformance::language::{Terms, find_words, words};
use crate::record::script::{Expectation, Step};

static TITLE: Terms = Terms::new("title, titled, called, tiêu đề");

impl Checker<'_> {
    pub(super) async fn text(&self, part: &Part, sentence: &str) -> ClaimVerdict {
        let search = self.search(part, |view| find_words(&view.look.shown, &part.name).is_some()).await;
        for (sheet, view) in &search.views {
            if let Some(shown) = find_words(&view.look.shown, &part.name) {
                return self.prove(script(sheet, [Step::Expect(Expectation::Text(shown))])).await;
            }
        }
        let titled =
            search.views.iter().find(|(_, view)| find_words(&view.outline.title, &part.name).is_some());
        if let Some((sheet, _)) = titled.filter(|_| TITLE.any(&words(sentence))) {
            return ClaimVerdict::Kept {
                script: None,
                remark: Some(format!("It is the title of {}.", sheet.path)),
            };
        }
        let drawn = search
            .views
            .iter()
            .any(|(_, view)| view.look.has_canvas)
            .then(|| "a canvas may draw it later".to_owned());
        let doubt = self.may_appear(&search, &part.name).await.or(drawn);
        self.absent(&search, part, Expectation::Text(part.name.clone()), doubt).await
    }
}
