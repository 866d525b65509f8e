//! A promised name that no page of the site answers to. It may be a section or a view, or go by another name.

use url::Url;

use super::atlas::{PageContents, SitePage, slug};
use super::page::{anchor, loads};
use super::{Breach, Checker, ClaimVerdict, script};
use crate::layers::browser::InputRoute;
use crate::layers::conformance::language::{Likeness, Name, Trait, words};
use crate::record::script::{Expectation, Step, Target};
use crate::record::{Location, ScriptOutcome};
use crate::site::address;
use crate::site::html::LinkKind;
use crate::site::http::Want;
use crate::site::survey::graph::{Answer, Reference};
use crate::text;

const ONE_OF_MANY: [&str; 12] = [
    "product", "item", "post", "article", "recipe", "project", "detail", "details", "listing", "course",
    "event", "category",
];

/// A verdict, or else what doubt is left.
type PageSearch = Result<ClaimVerdict, Option<String>>;

impl Checker<'_> {
    pub(super) async fn missing_page(&self, written: &str, literal: bool) -> ClaimVerdict {
        let name = Name::new(written);
        let is_named = |label: &str, url: &Url| {
            name.likest([&Name::new(label), &slug(&self.live.site.route_of(url))]) > Likeness::Within
        };
        if let Some(link) = self.dead_link(is_named) {
            let mut verdict =
                self.prove(loads(&self.browser.path_of(&self.live.survey.graph.targets[link.to].url))).await;
            if let ClaimVerdict::Broken(breach) = &mut verdict {
                breach.at = self.nearest_to_a_missing_page(is_named).await;
            }
            return verdict;
        }
        let view = match self.home().view(self.browser).await {
            Ok(view) => view,
            Err(error) => return ClaimVerdict::Unchecked(text::sentence(&error)),
        };
        let doubt = match self.within_home(view, &name).await {
            Ok(verdict) => return verdict,
            Err(doubt) => {
                doubt.or_else(|| self.out_of_sight(view, written, literal)).or_else(|| self.stand_in(written))
            }
        };
        let doubt = match doubt.or_else(|| self.gap()) {
            Some(doubt) => Some(doubt),
            None => self.unlinked(written).await,
        };
        let seen = format!("the site has no such page, only {}", self.page_list());
        Breach { doubt, ..self.breach(self.home(), seen).await }.into()
    }

    pub(super) fn page_list(&self) -> String {
        text::list(&self.sheets.iter().map(|sheet| sheet.path.as_str()).collect::<Vec<_>>(), 8)
    }

    fn dead_link(&self, fits: impl Fn(&str, &Url) -> bool) -> Option<&Reference> {
        let graph = &self.live.survey.graph;
        let is_dead = |link: &&Reference| {
            link.link.kind == LinkKind::Link
                && matches!(
                    graph.targets[graph.end(link.to)].answer,
                    Answer::Status(_) | Answer::NotFoundPage { .. }
                )
        };
        graph
            .references
            .iter()
            .filter(is_dead)
            .find(|link| fits(&link.link.label, &graph.targets[link.to].url))
    }

    /// The link that leads to it, or else the home page.
    pub(super) async fn nearest_to_a_missing_page(&self, fits: impl Fn(&str, &Url) -> bool) -> Location {
        match self.dead_link(fits) {
            Some(link) => {
                self.live.tracer.reference(&self.live.survey.graph.targets[link.from].url, &link.link).await
            }
            None => self.live.tracer.page(&self.home().url).await,
        }
    }

    /// Whether no promised page has an address of its own.
    pub(super) fn is_one_page(&self) -> bool {
        self.promised.values().all(|sheet| sheet.is_none_or(|sheet| sheet == 0))
    }

    /// Follows the home page's link or button of that name.
    async fn within_home(&self, view: &PageContents, name: &Name) -> PageSearch {
        let (home, graph) = (self.home(), &self.live.survey.graph);
        let is_named = |label: &str| name.likeness(&Name::new(label)) > Likeness::Within;
        let Some(link) = view.outline.links.iter().find(|link| is_named(&link.name)) else {
            let control =
                view.outline.controls.iter().find(|control| control.name.as_deref().is_some_and(is_named));
            return self.press(view, name, control.ok_or(None)?.clone()).await;
        };
        let control = Target::role("link", &link.name);
        let Some(target) = home.url.join(&link.href).ok().filter(Url::has_host) else {
            return self.press(view, name, control).await;
        };
        let is_unread = |id| matches!(graph.targets[graph.end(id)].answer, Answer::File | Answer::NotAsked);
        if !self.live.site.client.owns(&target) || graph.id(&target).is_some_and(is_unread) {
            return Err(Some(format!("a link of that name leads to {}", text::clip(&link.href, 80))));
        }
        let fragment = target.fragment().map(address::decoded);
        match view
            .look
            .regions
            .iter()
            .find(|region| !region.id.is_empty() && Some(&region.id) == fragment.as_ref())
        {
            Some(section) if self.is_one_page() => {
                let verdict = self.prove(script(home, [Step::Click(control), anchor(&section.id)])).await;
                Ok(verdict.remarking("It is a section of the one page.".to_owned()))
            }
            Some(_) => Err(Some(format!("{} has a section of that name", home.path))),
            None if fragment.is_some() || link.href.is_empty() => self.press(view, name, control).await,
            // It leads to a page that was looked at, and is another.
            None => Err(None),
        }
    }

    /// A control that brings a new heading on screen leads to a view, which is as good as a page.
    async fn press(&self, view: &PageContents, name: &Name, control: Target) -> PageSearch {
        let click = Step::Click(control);
        let trial = script(self.home(), [click.clone(), Step::Expect(Expectation::SomethingHappens)]);
        let pressed = self.browser.perform(&trial, InputRoute::Fast).await;
        let Some(page) = pressed.page.as_ref().filter(|_| pressed.shortfall.is_none()) else {
            return Err((pressed.run.outcome != ScriptOutcome::Failed)
                .then(|| "a control of that name could not be judged".to_owned()));
        };
        let headings = page.outline().await.map(|outline| outline.headings).unwrap_or_default();
        let is_named = |heading: &&String| name.likeness(&Name::new(heading)) > Likeness::Unlike;
        let is_new = |heading: &&String| !view.outline.headings.contains(heading);
        let is_apology = |heading: &&String| {
            Name::new("404").likeness(&Name::new(heading)) > Likeness::Unlike
                || heading.to_lowercase().contains("soon")
        };
        let new = headings.iter().filter(is_new).find(|heading| !is_apology(heading));
        let heading = new.or_else(|| headings.iter().filter(|_| self.is_one_page()).find(is_named));
        let heading = heading.ok_or(Some("a control of that name does something".to_owned()))?;
        let shown = Step::Expect(Expectation::Visible(Target::role("heading", heading)));
        Ok(self
            .prove(script(self.home(), [click, shown]))
            .await
            .remarking("A control of the home page leads to it.".to_owned()))
    }

    /// Why the page may be there without an address that was reached.
    fn out_of_sight(&self, view: &PageContents, written: &str, literal: bool) -> Option<String> {
        let name = Name::new(written);
        let has_scripts = self.live.survey.graph.pages().any(|(_, page)| page.has_scripts);
        let doubt = if name.known() == Some(Trait::Incidental)
            || (name.known() == Some(Trait::Earned) && has_scripts)
        {
            "such a page may show only after a visitor has done something"
        } else if self.is_one_page()
            && view.look.regions.iter().any(|region| name.likest(&region.all_names()) > Likeness::Unlike)
        {
            "the home page has a section of that name"
        } else if self.is_one_page() && view.look.menu_buttons > 1 {
            "the home page's menu may switch between views"
        } else if name.known().is_none()
            && !literal
            && (self.sheets.len() == 1 || text::fold(&view.look.held).contains(&text::fold(written)))
        {
            "that may describe a page rather than name it"
        } else {
            return None;
        };
        Some(doubt.to_owned())
    }

    /// Another page that may be the promised one.
    fn stand_in(&self, written: &str) -> Option<String> {
        let name = Name::new(written);
        let is_free =
            |(at, _): &(usize, &SitePage)| *at > 0 && self.promised.values().all(|taken| *taken != Some(*at));
        let free: Vec<_> = self.sheets.iter().enumerate().filter(is_free).map(|(_, sheet)| sheet).collect();
        let is_related = |sheet: &&&SitePage| {
            sheet.names().any(|other| other.is_akin_to(&name) || name.likeness(other) > Likeness::Unlike)
        };
        let is_spoken_for = |sheet: &SitePage| {
            let mut found = self.promised.iter().filter(|(_, taken)| taken.is_some_and(|at| at > 0));
            found.any(|(key, _)| Name::new(key).likest(&sheet.own_names) > Likeness::Unlike)
        };
        let strangers: Vec<_> = free
            .iter()
            .filter(|sheet| sheet.is_main() && !sheet.cannot_be(&name) && !is_spoken_for(sheet))
            .collect();
        let missing = self.promised.values().filter(|sheet| sheet.is_none()).count();
        // A plan that lists the site's pages, or names them in another language, may simply call one otherwise.
        let lists_the_site = self.promised.len() > 2 || self.promised.contains_key("home");
        let is_foreign = !written.is_ascii() && name.known().is_none();
        let may_be_renamed = strangers.len() >= missing && (lists_the_site || is_foreign);
        // "A product page" is any of the pages that are each named after their product.
        let is_one_of_many =
            words(written).last().is_some_and(|word| ONE_OF_MANY.contains(&word.text.as_str()));
        let instance = free.iter().find(|sheet| is_one_of_many && !sheet.cannot_be(&name));
        let other = free
            .iter()
            .find(is_related)
            .or(instance)
            .or(strangers.first().copied().filter(|_| may_be_renamed))?;
        Some(format!("{} may be that page under another name", other.path))
    }

    async fn unlinked(&self, written: &str) -> Option<String> {
        let slug = words(written).into_iter().map(|word| word.text).collect::<Vec<_>>().join("-");
        for path in [format!("/{slug}"), format!("/{slug}.html")] {
            if self.is_served(&path).await && self.prove(loads(&path)).await.is_kept() {
                return Some(format!("{path} loads, though nothing links to it"));
            }
        }
        None
    }

    pub(super) async fn is_served(&self, path: &str) -> bool {
        let Some(url) = self.browser.address_of(path) else { return false };
        self.live.site.client.get(&url, Want::Page).await.is_ok_and(|reply| reply.is_success())
    }
}
