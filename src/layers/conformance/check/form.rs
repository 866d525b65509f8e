//! A promised form: which one it is, whether it has its fields, and whether it delivers.

use std::cmp::Reverse;

use super::atlas::SitePage;
use super::{Breach, Checker, ClaimVerdict, Search, script};
use crate::driver::{self, Form};
use crate::layers::browser::InputRoute;
use crate::layers::conformance::claim::Part;
use crate::layers::conformance::language::{FieldMeaning, Likeness, Name};
use crate::record::script::{Expectation, Step, Target};
use crate::text;

const MOST_OPENERS: usize = 3;
/// A fit that no form on another page need be compared with.
const CERTAIN: usize = 4;

pub(super) fn delivery(form: &Target) -> Vec<Step> {
    vec![Step::Fill(form.clone()), Step::Submit(form.clone()), Step::Expect(Expectation::FormDelivers)]
}

impl Checker<'_> {
    pub(super) async fn form(&self, part: &Part, fields: &[String]) -> ClaimVerdict {
        let name = Name::new(&part.name);
        let search = self
            .search(part, |view| view.outline.forms.iter().any(|form| fit(form, &name, false) >= CERTAIN))
            .await;
        let forms: Vec<_> = search
            .views
            .iter()
            .flat_map(|(sheet, view)| view.outline.forms.iter().map(move |form| (*sheet, form)))
            .collect();
        let fitness = |(sheet, form): &(&SitePage, &Form)| match part.name.is_empty() {
            true if shape(form).is_some_and(|shape| shape.meaning() == Some("search")) => 0,
            true => form.fields.len(),
            false => fit(form, &name, name.likest(sheet.names()) > Likeness::Unlike),
        };
        if let Some((sheet, form)) =
            forms.iter().filter(|found| fitness(found) > 0).min_by_key(|found| Reverse(fitness(found)))
        {
            return self.try_form(sheet, None, form, fields).await;
        }
        if let Some((sheet, opener, form)) = self.behind_a_control(&search, &name).await {
            return self.try_form(sheet, Some(opener), &form, fields).await;
        }
        if let [(sheet, form)] = forms[..]
            && part.page.is_some()
            && could_be(sheet, form, &name)
        {
            return self.try_form(sheet, None, form, fields).await;
        }
        if !part.name.is_empty() && name.known().is_none() && !part.literal && !forms.is_empty() {
            return ClaimVerdict::Unchecked(
                "No form could be told to be this one. Quote its heading or its button.".to_owned(),
            );
        }
        let doubt = match forms
            .iter()
            .find(|(sheet, form)| !part.name.is_empty() && could_be(sheet, form, &name))
        {
            Some((sheet, _)) => Some(format!("{} has a form that may be it under another name", sheet.path)),
            None => self.unseen_form(&search, forms.len()).await,
        };
        let target = if part.name.is_empty() {
            Target::css("textarea, [type=email]")
        } else {
            Target::role("form", &part.name)
        };
        match self.absent(&search, part, Expectation::Visible(target), doubt).await {
            ClaimVerdict::Kept { .. } => {
                ClaimVerdict::Unchecked("The form has no fields and button that could be tried.".to_owned())
            }
            verdict => verdict,
        }
    }

    async fn try_form(
        &self,
        sheet: &SitePage,
        opener: Option<Step>,
        form: &Form,
        fields: &[String],
    ) -> ClaimVerdict {
        let verdict = self.prove(script(sheet, opener.into_iter().chain(delivery(&form.target)))).await;
        let present: Vec<_> = form.fields.iter().map(kind).collect();
        let missing: Vec<_> =
            fields.iter().filter(|field| !present.contains(&FieldMeaning::of(field))).collect();
        match verdict {
            ClaimVerdict::Broken(breach) => {
                Breach { seen: format!("when it is submitted, {}", breach.seen), ..*breach }.into()
            }
            _ if missing.is_empty() => verdict,
            _ => {
                let doubt = (present.len() >= fields.len())
                    .then(|| "one of its fields may be that under another name".to_owned());
                let seen = format!("the form on {} has no field for {}", sheet.path, text::list(&missing, 5));
                Breach { doubt, ..self.breach(sheet, seen).await }.into()
            }
        }
    }

    /// Presses the controls that bear the form's name, in case one opens it.
    async fn behind_a_control<'s>(
        &self,
        search: &Search<'s>,
        name: &Name,
    ) -> Option<(&'s SitePage, Step, Form)> {
        let openers = search.views.iter().flat_map(|(sheet, view)| {
            let links = view
                .outline
                .links
                .iter()
                .filter(|link| link.href.starts_with('#'))
                .map(|link| Target::role("link", &link.name));
            view.outline.controls.iter().cloned().chain(links).map(move |control| (*sheet, control))
        });
        let is_named = |control: &Target| {
            control.name.as_ref().is_some_and(|label| name.likeness(&Name::new(label)) > Likeness::Unlike)
        };
        for (sheet, control) in
            openers.filter(|(_, control)| is_named(control)).take(MOST_OPENERS).collect::<Vec<_>>()
        {
            let click = Step::Click(control);
            let opened = self.browser.perform(&script(sheet, [click.clone()]), InputRoute::Fast).await;
            let forms = opened.page?.outline().await.ok()?.forms;
            if let Some(form) = forms
                .into_iter()
                .filter(|form| fit(form, name, false) > 0)
                .max_by_key(|form| fit(form, name, false))
            {
                return Some((sheet, click, form));
            }
        }
        None
    }

    /// Why there may be a form besides the `seen` ones.
    async fn unseen_form(&self, search: &Search<'_>, seen: usize) -> Option<String> {
        let mut views = search.views.iter();
        if let Some((sheet, view)) =
            views.find(|(_, view)| view.look.hidden_forms + view.look.outside_frames > 0)
        {
            let place = if view.look.hidden_forms > 0 {
                "a form that is hidden on arrival"
            } else {
                "another site's frame, which may hold it"
            };
            return Some(format!("{} has {place}", sheet.path));
        }
        let inline = search.views.iter().map(|(_, view)| view.look.code.as_str());
        let made = |code: &str| {
            ["<form ", "<form>", "(\"form\",", "element('form'", "element(\"form\""]
                .iter()
                .map(|mark| code.to_lowercase().matches(mark).count())
                .sum::<usize>()
        };
        let written: usize = inline.chain([self.code().await]).map(made).sum();
        let is_app = self.live.survey.graph.pages().any(|(_, page)| page.is_shell);
        (written > if is_app { seen } else { 0 })
            .then(|| "the site's code makes a form that was not reached".to_owned())
    }
}

fn kind(field: &driver::Field) -> Option<FieldMeaning> {
    FieldMeaning::of(&field.label)
        .or_else(|| FieldMeaning::of(&field.words))
        .or_else(|| FieldMeaning::of(&field.kind))
}

fn labels(form: &Form) -> [Name; 3] {
    [&form.words, &form.submit, &form.heading].map(|label| Name::new(label))
}

/// What a form's fields say that it is for.
fn shape(form: &Form) -> Option<Name> {
    let has = |wanted: FieldMeaning| {
        form.fields
            .iter()
            .any(|field| kind(field) == Some(wanted) || FieldMeaning::of(&field.kind) == Some(wanted))
    };
    let searches = |field: &driver::Field| {
        Name::new("search").likeness(&Name::new(&format!("{} {}", field.kind, field.label)))
            > Likeness::Unlike
    };
    let name = match form.fields.len() {
        ..=2 if form.fields.iter().any(searches) => "search",
        ..=3 if has(FieldMeaning::PASSWORD) => "login",
        1 if has(FieldMeaning::EMAIL) => "newsletter",
        count if count > 1 && has(FieldMeaning::MESSAGE) && !has(FieldMeaning::DATE) => "contact",
        _ => return None,
    };
    Some(Name::new(name))
}

/// How well a form answers to a name; zero if it does not.
fn fit(form: &Form, name: &Name, on_its_page: bool) -> usize {
    let [words, submit, heading] = labels(form);
    let is_called = name.likest([&words, &submit]) > Likeness::Unlike;
    let shape = shape(form);
    let is_shaped = shape.as_ref().is_some_and(|shape| name.likeness(shape) > Likeness::Unlike);
    // Many kinds of form take a message, so that shape rules nothing out.
    let is_other = shape.is_some_and(|shape| shape.meaning() != Some("contact") && shape.excludes(name))
        || [&words, &submit].iter().any(|label| label.is_page() && label.excludes(name));
    if is_other && !is_called {
        return 0;
    }
    let is_headed = name.likeness(&heading) > Likeness::Unlike;
    3 * usize::from(is_called)
        + 2 * usize::from(is_shaped)
        + 2 * usize::from(is_headed)
        + usize::from(on_its_page)
}

/// Whether nothing shows the form to be another than the one named.
fn could_be(sheet: &SitePage, form: &Form, name: &Name) -> bool {
    let takes_no_message = matches!(name.meaning(), Some("newsletter" | "login" | "search"));
    let is_telling = |shape: &Name| {
        shape.meaning() != Some("contact")
            || takes_no_message
            || shape.likest(sheet.names()) > Likeness::Unlike
    };
    !labels(form)
        .iter()
        .chain(&shape(form).filter(is_telling))
        .any(|label| label.is_page() && label.excludes(name))
}
