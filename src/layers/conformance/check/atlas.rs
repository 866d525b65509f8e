//! The site's pages with the names that they go by, and what each shows on arrival.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::json;
use tokio::sync::OnceCell;
use url::Url;

use crate::driver::observation::GameSigns;
use crate::driver::{self, Browser, Outline};
use crate::layers::Live;
use crate::layers::conformance::language::{Name, Trait};
use crate::site::survey::graph::{Id, Reference};
use crate::site::{address, html};

const MOST_LABELS: usize = 20;

pub struct SitePage {
    pub id: Id,
    pub url: Url,
    /// What a script's `go` takes.
    pub path: String,
    /// The path below the site's base, the same for each of its spellings.
    pub route: String,
    pub title: String,
    /// From its address and title.
    pub own_names: Vec<Name>,
    /// What links call it.
    pub labels: Vec<Name>,
    view: OnceCell<Result<PageContents, String>>,
}

pub struct PageContents {
    pub outline: Outline,
    pub look: Look,
    pub is_game: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Look {
    pub shown: String,
    /// All its words, hidden ones and those of attributes included.
    pub held: String,
    /// Its inline scripts.
    pub code: String,
    pub regions: Vec<Region>,
    pub hidden_forms: usize,
    pub outside_frames: usize,
    /// Controls in its navigation that are no links, and may switch views.
    pub menu_buttons: usize,
    pub has_canvas: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Region {
    pub heading: String,
    pub id: String,
    /// The words of its markup; the last is its tag.
    pub names: Vec<String>,
    pub is_title: bool,
    pub is_major: bool,
}

impl Region {
    pub fn all_names(&self) -> Vec<Name> {
        self.names.iter().chain([&self.heading]).map(|name| Name::new(name)).collect()
    }
}

/// The site's distinct pages, home first.
pub fn sheets(live: Live<'_>, browser: &Browser) -> Vec<SitePage> {
    let (graph, home) = (&live.survey.graph, live.survey.home);
    let mut labels: HashMap<Id, HashSet<&str>> = HashMap::new();
    // A placeholder such as `#` leads to the page that it is on, and does not name that.
    let names_a_page = |it: &&Reference| {
        it.link.kind == html::LinkKind::Link
            && it.fragment().is_none()
            && graph.end(it.to) != graph.end(it.from)
    };
    for reference in graph.references.iter().filter(names_a_page) {
        let known = labels.entry(graph.end(reference.to)).or_default();
        if known.len() < MOST_LABELS {
            known.insert(&reference.link.label);
        }
    }
    let mut pages: Vec<_> = graph.pages().filter(|(id, page)| !page.in_doubt || *id == home).collect();
    pages.sort_by_key(|(id, _)| *id != home);
    let mut sheets: Vec<SitePage> = Vec::new();
    let mut seen = HashSet::new();
    for (id, page) in pages {
        let url = graph.targets[id].url.clone();
        let route = address::page_key(&live.site.route_of(&url)).to_lowercase();
        let title = page.head.title.clone().unwrap_or_default().value;
        // `/?page=about` is a page of its own; `/shop?sort=price` is not.
        let query = url
            .query_pairs()
            .find(|(key, _)| matches!(&**key, "page" | "p" | "view"))
            .map(|(_, name)| name.into_owned());
        let query = query.filter(|name| name.parse::<u32>().is_err());
        if !seen.insert((route.clone(), query.clone())) {
            continue;
        }
        let parts = title.split(['|', '–', '—', '·', ':', '•']).flat_map(|part| part.split(" - "));
        let mut own_names: Vec<_> = parts.map(Name::new).collect();
        // What the home page's title says too is the site's name.
        own_names.retain(|name| sheets.first().is_none_or(|home| !home.own_names.contains(name)));
        own_names.push(slug(query.as_ref().unwrap_or(&route)));
        let labels = labels.get(&id).into_iter().flatten().map(|label| Name::new(label)).collect();
        let path = browser.path_of(&url);
        sheets.push(SitePage { id, url, path, route, title, own_names, labels, view: OnceCell::new() });
    }
    sheets
}

pub fn slug(route: &str) -> Name {
    Name::new(address::page_key(route).rsplit('/').next().unwrap_or_default().trim_end_matches(".php"))
}

impl SitePage {
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.own_names.iter().chain(&self.labels)
    }

    /// Whether its address or title says that it is something else.
    pub fn cannot_be(&self, name: &Name) -> bool {
        self.own_names.iter().any(|own| own.excludes(name))
    }

    pub fn is_incidental(&self) -> bool {
        slug(&self.route).known() == Some(Trait::Incidental)
    }

    /// Whether a plan that lists the site's pages would list this one: no article, and not the small print.
    pub fn is_main(&self) -> bool {
        let is_top_level = !self.route.trim_start_matches("/pages/").trim_start_matches('/').contains('/');
        is_top_level && !self.is_incidental() && !self.own_names.iter().any(Name::is_legal)
    }

    pub async fn view(&self, browser: &Browser) -> Result<&PageContents, String> {
        let look = async || -> driver::Result<PageContents> {
            let page = browser.open().await?;
            page.goto(&self.url).await?;
            page.dismiss_consent(&[]).await?;
            let game: GameSigns = page.ask("gameSigns", json!([[]])).await?;
            Ok(PageContents {
                outline: page.outline().await?,
                look: page.ask("holdings", json!([])).await?,
                is_game: game.is_game(),
            })
        };
        let view = self.view.get_or_init(async || {
            look().await.map_err(|error| format!("{} could not be read: {error}", self.path))
        });
        view.await.as_ref().map_err(String::clone)
    }
}
