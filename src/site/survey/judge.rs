//! Whether a rendered address is a page of its own.

use std::sync::OnceLock;

use url::Url;

use super::graph::Id;
use super::view::View;
use crate::driver::not_found::{self, Appearance, MADE_UP};
use crate::driver::{self, Browser};
use crate::site::memo::Memo;
use crate::site::routes::Routes;
use crate::site::{Site, Tracer, address};

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Standing {
    Real,
    /// It shows what this page shows, and is meant to.
    SameAs(Id),
    /// Its scripts send the visitor on.
    Moved(Url),
    NotFound,
    /// It says that nothing is there, but the data that it asked for never came.
    Starved,
    /// It shows what a made-up address shows, which is the home page: a dead route or a filter.
    Ineffective,
    SignIn,
}

/// What is known of an address before it is rendered.
pub(super) struct Case {
    pub id: Id,
    pub url: Url,
    pub is_home: bool,
    pub in_doubt: bool,
    pub is_linked: bool,
    /// Whether following its redirect would lead back to it.
    pub is_last_stop: bool,
    /// The addresses in its served HTML.
    pub served: Vec<Box<str>>,
    /// How other spellings of its path looked.
    pub twins: Vec<(Id, Appearance)>,
}

pub(super) struct Judge<'a> {
    pub site: &'a Site,
    pub tracer: &'a Tracer,
    pub browser: &'a Browser,
    /// The page on which a visitor arrives, and its looks.
    pub home: OnceLock<(Id, Appearance)>,
    /// The router's table in the served scripts, for when the project's source has none.
    pub bundled: OnceLock<Routes>,
    made_up: Memo<Url, Option<Appearance>>,
}

impl<'a> Judge<'a> {
    pub fn new(site: &'a Site, tracer: &'a Tracer, browser: &'a Browser) -> Self {
        Self {
            site,
            tracer,
            browser,
            home: OnceLock::new(),
            bundled: OnceLock::new(),
            made_up: Memo::default(),
        }
    }

    /// How an address like `url` looks when it does not exist.
    pub async fn made_up(&self, url: &Url) -> Option<Appearance> {
        let address = match url.fragment() {
            Some(fragment) => {
                url.join(&format!("#{}/{MADE_UP}", if fragment.starts_with('!') { "!" } else { "" }))
            }
            None => self.site.base.join(MADE_UP),
        };
        let address = address.ok()?;

        let load =
            async || -> driver::Result<View> { View::load(&self.browser.open().await?, &address, &[]).await };
        self.made_up.get(&address, async || load().await.ok().map(|view| view.appearance)).await
    }

    fn routes(&self) -> Option<&Routes> {
        Some(self.tracer.routes()).filter(|routes| !routes.0.is_empty()).or(self.bundled.get())
    }

    /// `None` if the site's not-found page could not be had to compare with.
    pub async fn standing(&self, case: &Case, view: &View) -> Option<Standing> {
        if view.turns_away(&case.url) && !case.is_last_stop {
            return Some(Standing::SignIn);
        }
        if let Some((twin, _)) = case
            .twins
            .iter()
            .find(|(_, look)| look.text == view.appearance.text && look.objects == view.appearance.objects)
        {
            return Some(Standing::SameAs(*twin));
        }
        if !case.is_home && not_found::says_so(&view.appearance) {
            let may_exist = self.routes().is_none_or(|routes| {
                routes.0.is_empty() || routes.find(&self.site.route_of(&case.url)).is_some()
            });
            let is_the_usual_page =
                case.in_doubt && self.made_up(&case.url).await?.text == view.appearance.text;
            let is_starved = may_exist && !is_the_usual_page && view.lacks_data(&self.site.policy);
            return Some(if is_starved { Standing::Starved } else { Standing::NotFound });
        }
        let Some((home, home_look)) = self.home.get().filter(|_| case.in_doubt) else {
            return Some(moved_or_real(case, view));
        };
        let made_up = self.made_up(&case.url).await?;
        if !view.looks_like(&made_up) {
            return Some(moved_or_real(case, view));
        }
        let route = self.site.route_of(&case.url);
        let routes = self.routes();
        let is_declared = routes.is_some_and(|routes| routes.find(&route).is_some());
        let name = route.trim_matches('/');
        let is_section = matches!(name, "" | "home") || view.anchors.iter().any(|anchor| **anchor == *name);
        let has_table = routes.is_some_and(|routes| routes.0.iter().any(|route| !route.takes_everything()));
        // An app whose one route takes every address reads the address by itself.
        let may_be_a_filter =
            address::hash_route(&case.url).is_some() || routes.is_some_and(|routes| !routes.0.is_empty());
        Some(match view.looks_like(home_look) {
            // An app may show its sign-in form at every address.
            true if view.asks_for_password() && (is_declared || !has_table) => Standing::SignIn,
            true if is_declared || is_section => Standing::SameAs(*home),
            true if !has_table && may_be_a_filter => Standing::Ineffective,
            // A declared route that shows nothing is a broken page, which is for the browser layer to explain.
            false
                if is_declared
                    && (case.is_linked || view.has_crashed)
                    && !not_found::admits(&view.appearance) =>
            {
                Standing::Real
            }
            _ => Standing::NotFound,
        })
    }
}

fn moved_or_real(case: &Case, view: &View) -> Standing {
    match &view.moved_to {
        Some(to) if not_found::names_an_error_page(&address::shown(to)) && case.in_doubt => {
            Standing::NotFound
        }
        Some(to) if matches!(to.scheme(), "http" | "https") && !case.is_last_stop => {
            Standing::Moved(to.clone())
        }
        _ => Standing::Real,
    }
}
