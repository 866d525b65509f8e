//! A promised button. A link that is styled as one will do.

use super::{Checker, ClaimVerdict, PageContents, script};
use crate::driver::PHONE;
use crate::layers::conformance::claim::Part;
use crate::layers::conformance::language::{Likeness, Name, find_words};
use crate::record::script::{Expectation, Step, Target};

impl Checker<'_> {
    pub(super) async fn button(&self, part: &Part, works: bool) -> ClaimVerdict {
        let name = Name::new(&part.name);
        let search = self.search(part, |view| find(view, part).is_some()).await;
        if let Some((sheet, view, target)) =
            search.views.iter().find_map(|(sheet, view)| Some((sheet, view, find(view, part)?)))
        {
            let form = view.outline.forms.iter().find(|form| Some(&form.submit) == target.name.as_ref());
            let steps = match form {
                _ if !works => vec![Step::Expect(Expectation::Visible(target))],
                Some(form) => super::form::delivery(&form.target),
                None => vec![Step::Click(target), Step::Expect(Expectation::SomethingHappens)],
            };
            let needs_a_state =
                matches!(name.meaning(), Some("reset" | "undo" | "restart" | "pause" | "save"));
            return self
                .prove(script(sheet, steps))
                .await
                .doubting(needs_a_state.then(|| "on arrival it may have nothing to do".to_owned()));
        }
        // A menu's button shows only in a narrow layout.
        if let Some((sheet, _)) = search.views.first().filter(|_| !works) {
            let mut narrow =
                script(sheet, [Step::Expect(Expectation::Visible(Target::role("button", &part.name)))]);
            narrow.steps.insert(0, Step::Resize { width: PHONE.0, height: PHONE.1 });
            let verdict = self.prove(narrow).await;
            if verdict.is_kept() {
                return verdict.remarking("It shows at phone width.".to_owned());
            }
        }
        if !part.literal && name.known().is_none() {
            return ClaimVerdict::Unchecked(
                "No button has this name, which may only describe it. Quote its label.".to_owned(),
            );
        }
        let has_no_words =
            |target: &Target| !target.name.as_ref().is_some_and(|name| name.contains(char::is_alphabetic));
        let is_akin =
            |target: &Target| target.name.as_ref().is_some_and(|label| Name::new(label).is_akin_to(&name));
        let mut controls = search.views.iter().flat_map(|(_, view)| controls(view));
        let doubt = match controls.find(|target| !part.literal && (has_no_words(target) || is_akin(target))) {
            Some(other) => Some(format!("{other} may be that button")),
            None => self.may_appear(&search, &part.name).await,
        };
        self.absent(&search, part, Expectation::Visible(Target::role("button", &part.name)), doubt).await
    }
}

fn controls(view: &PageContents) -> impl Iterator<Item = Target> {
    let submits = view
        .outline
        .forms
        .iter()
        .filter(|form| !form.submit.is_empty())
        .map(|form| Target::named(&form.submit));
    let links = view.outline.links.iter().map(|link| Target::role("link", &link.name));
    view.outline.controls.iter().cloned().chain(submits).chain(links)
}

fn find(view: &PageContents, part: &Part) -> Option<Target> {
    let name = Name::new(&part.name);
    let likeness = |target: &Target| {
        let label = target.name.as_deref().unwrap_or_default();
        match name.likeness(&Name::new(label)) {
            Likeness::Same => Likeness::Same,
            _ if part.literal => find_words(label, &part.name).map_or(Likeness::Unlike, |_| Likeness::Within),
            other => other,
        }
    };
    let found = controls(view)
        .map(|target| (likeness(&target), target))
        .filter(|(likeness, _)| *likeness > Likeness::Unlike);
    found.min_by_key(|(likeness, _)| std::cmp::Reverse(*likeness)).map(|(_, target)| target)
}
