//! Leads from what is served back to the file and line that a person would edit.

mod element;
pub(super) mod imports;
mod likeness;
mod maps;
mod markup;

pub mod project;
mod reach;
mod search;
mod value;

use std::collections::{BTreeSet, HashMap};

use std::sync::{Arc, Mutex, OnceLock};

use url::Url;

use self::project::ProjectFiles;
pub use self::reach::PageReach;
use super::http::Want;
use super::memo::Memo;
use super::routes::Routes;
use super::{Served, Site, address, html};
use crate::driver::CodePosition;
use crate::record::Location;
use crate::repo::{Source, Tree};

type LinkKey = (Box<str>, Box<str>);

pub struct Tracer {
    tree: Arc<Tree>,
    site: Arc<Site>,
    project: ProjectFiles,
    routes: OnceLock<Routes>,
    /// By a link's address and text.
    shared: Mutex<HashMap<LinkKey, value::SharedLink>>,
    in_use: OnceLock<BTreeSet<String>>,
    searched: OnceLock<Vec<String>>,
    served: Memo<Url, Option<Arc<Source>>>,
    origins: Memo<Url, Option<OriginFile>>,
    maps: Memo<Url, Option<Arc<maps::ScriptMap>>>,
    documents: Memo<String, Option<Arc<Vec<html::Tag>>>>,
    markup: Memo<String, Arc<Vec<markup::WrittenTag>>>,
    closures: Memo<String, Arc<BTreeSet<String>>>,
    places: Memo<(String, bool), Arc<Vec<Location>>>,
}

/// The project's file behind an address.
#[derive(Debug, Clone)]
struct OriginFile {
    file: String,
    /// Whether it is served as it is written, line for line.
    exact: bool,
}

impl Tracer {
    pub fn new(tree: Arc<Tree>, site: Arc<Site>) -> Self {
        Self {
            project: ProjectFiles::new(&tree),
            tree,
            site,
            routes: OnceLock::new(),
            shared: Mutex::default(),
            in_use: OnceLock::new(),
            searched: OnceLock::new(),
            served: Memo::default(),
            origins: Memo::default(),
            maps: Memo::default(),
            documents: Memo::default(),
            markup: Memo::default(),
            closures: Memo::default(),
            places: Memo::default(),
        }
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The routes that the project's source declares.
    pub fn routes(&self) -> &Routes {
        self.routes.get_or_init(|| {
            Routes::of_project(&self.tree, &self.project.sources, |file| self.is_in_use(file))
        })
    }

    /// Generated projects often keep unused copies of their components, which look just like the real ones.
    pub fn is_in_use(&self, file: &str) -> bool {
        let is_module = matches!(
            address::extension(file).as_str(),
            "js" | "jsx" | "ts" | "tsx" | "vue" | "svelte" | "astro"
        );
        !is_module
            || self.in_use.get_or_init(|| imports::in_use(&self.tree, &self.project.sources)).contains(file)
    }

    /// A page's source file and all that it imports.
    async fn imported_by(&self, file: &String) -> Arc<BTreeSet<String>> {
        self.closures.get(file, async || Arc::new(imports::closure(&self.tree, vec![file.clone()]))).await
    }

    /// The source file of a page.
    pub async fn page(&self, page: &Url) -> Location {
        match self.routes().find(&self.site.route_of(page)).and_then(|route| route.file.as_ref()) {
            Some(file) => Location::file(file),
            None => self.file(page).await,
        }
    }

    /// The files that a page is most likely made from, judging by names alone.
    pub fn may_be_behind(&self, page: &Url) -> Vec<&str> {
        let route = self.site.route_of(page);
        let routed = self.routes().find(&route).and_then(|route| route.file.as_deref());
        let name = format!("{}/index.html", address::page_key(&route));
        self.project.behind(name.trim_start_matches('/')).into_iter().take(1).chain(routed).collect()
    }

    /// The file behind any address of the site; failing that, the served path.
    pub async fn file(&self, url: &Url) -> Location {
        Location::file(
            self.origin(url).await.map_or_else(|| address::decoded(url.path()), |origin| origin.file),
        )
    }

    /// A position in a served script or style sheet. `None` if it is a dependency's, or cannot be traced.
    pub async fn code(&self, position: &CodePosition) -> Option<Location> {
        let url = Url::parse(&position.url).ok().filter(|url| self.site.client.owns(url))?;
        if project::is_foreign(url.path()) {
            return None;
        }
        let served = self.served(&url).await?;
        let origin = self.origin(&url).await;
        let is_compiled = served.is_minified() || served.text().contains("# sourceMappingURL=");
        let as_written = origin.as_ref().filter(|origin| origin.exact);
        if (is_compiled || as_written.is_none_or(|origin| self.project.is_built(&origin.file)))
            && let Some(map) = self.map(&url).await
        {
            return self.through_map(&map, position.line, position.column);
        }
        let line = position.line.saturating_add(1);
        let same_line = origin.as_ref().and_then(|origin| self.same_line(origin, &served, line));
        match same_line.filter(|_| !served.is_minified()) {
            Some(found) => Some(found),
            None => self.by_nearby_strings(&served, position.line, position.column),
        }
    }

    /// The text of one of the site's own scripts, styles or pages, fetched once.
    pub async fn served(&self, url: &Url) -> Option<Arc<Source>> {
        self.served
            .get(&without_fragment(url), async || {
                self.fetch(url).await.map(|text| Arc::new(Source::new(text)))
            })
            .await
    }

    /// The project's files that a served script was made from: itself, or its source map's sources.
    pub async fn sources_of(&self, script: &Url) -> Vec<String> {
        let origin = self.origin(script).await.filter(|origin| !project::is_foreign(&origin.file));
        let mapped: BTreeSet<String> =
            self.map(script).await.iter().flat_map(|map| map.files.iter().flatten().cloned()).collect();
        if mapped.is_empty() {
            origin.map(|origin| origin.file).into_iter().collect()
        } else {
            Vec::from_iter(mapped)
        }
    }

    async fn fetch(&self, url: &Url) -> Option<String> {
        let is_page =
            |extension: &str| extension.starts_with("htm") || mime_guess::from_ext(extension).is_empty();
        let mut reply = self.site.client.get(url, Want::Body).await.ok()?;
        // A single-page app's routes are answered only to a browser that navigates.
        if !reply.is_success() && is_page(&address::extension(url.path())) {
            reply = self.site.client.get(url, Want::Page).await.ok()?;
        }
        reply.is_success().then(|| reply.text())
    }

    /// The line of `origin` that is served as `line`.
    fn same_line(&self, origin: &OriginFile, served: &Source, line: u32) -> Option<Location> {
        let line = match origin.exact {
            true => line,
            false => search::only_line(&*self.tree.read(&origin.file).ok()?, served.line(line)?.trim())?,
        };
        Some(Location::line(&origin.file, line))
    }

    async fn origin(&self, url: &Url) -> Option<OriginFile> {
        self.origins.get(&without_fragment(url), async || self.find_origin(url).await).await
    }

    async fn find_origin(&self, url: &Url) -> Option<OriginFile> {
        let on_disk = self.site.folder().and_then(|folder| match folder.find(url.path(), true) {
            Served::File(path) | Served::Fallback(path) => Some((folder.relative(&path)?.to_owned(), path)),
            _ => None,
        });
        let in_tree = on_disk
            .as_ref()
            .and_then(|(_, path)| self.tree.relative(path))
            .filter(|file| self.tree.contains(file));
        let as_is = in_tree.map(|file| OriginFile { file, exact: true });
        if as_is.as_ref().is_some_and(|origin| !self.project.is_built(&origin.file)) {
            return as_is;
        }
        let path = address::decoded(url.path());
        let path = path
            .strip_prefix(&address::decoded(self.site.base.path()))
            .unwrap_or(&path)
            .trim_start_matches('/');
        let is_page = matches!(address::extension(path).as_str(), "" | "html" | "htm");
        let name = match on_disk {
            Some((relative, _)) => relative,
            None if is_page && !path.contains(".htm") => {
                format!("{path}/index.html").trim_start_matches('/').replace("//", "/")
            }
            None => path.to_owned(),
        };
        let mut candidates = self.project.behind(&name);
        candidates.extend(if name == "index.html" { self.project.behind("home.html") } else { Vec::new() });
        candidates.truncate(20);
        let served = self.fetch(url).await?;
        // Any address of a single-page app is answered with its index.
        let indexes = if is_page { self.project.behind("index.html") } else { Vec::new() };
        let is_served = |file: &&&str| {
            self.tree
                .read(file)
                .is_ok_and(|source| source.text().trim_end().lines().eq(served.trim_end().lines()))
        };
        if let Some(file) = candidates.iter().chain(indexes.iter().take(20)).find(is_served) {
            return Some(OriginFile { file: (*file).to_owned(), exact: true });
        }
        let routed = self.routes().find(&self.site.route_of(url)).and_then(|route| route.file.as_deref());
        let akin =
            |file: &&&str| self.tree.read(file).is_ok_and(|source| shares_text(source.text(), &served));
        let likeliest = candidates
            .iter()
            .chain(indexes.iter().take(1).filter(|_| html::Document::read(&served).is_shell()))
            .find(akin);
        let built_copy = || {
            self.tree
                .files()
                .iter()
                .map(String::as_str)
                .filter(|file| file.ends_with(&name))
                .find(|file| is_served(&file))
        };
        let derived = likeliest
            .copied()
            .or(routed.filter(|_| is_page))
            .map(|file| OriginFile { file: file.to_owned(), exact: false });
        derived
            .or(as_is)
            .or_else(|| built_copy().map(|file| OriginFile { file: file.to_owned(), exact: true }))
    }
}

/// Whether enough of a source's words are served for it to be more than a namesake.
fn shares_text(source: &str, served: &str) -> bool {
    let words = source.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 3);
    let words: BTreeSet<&str> = words.take(300).collect();
    // Any two pages share the words of HTML itself.
    let is_whole = source.contains("<head") && !is_template(source);
    words.iter().filter(|word| served.contains(**word)).count() * if is_whole { 3 } else { 8 }
        >= 2 * words.len()
}

fn is_template(source: &str) -> bool {
    ["{%", "{{", "<%", "<?php"].iter().any(|mark| source.contains(mark))
}

fn without_fragment(url: &Url) -> Url {
    let mut url = url.clone();
    url.set_fragment(None);
    url
}
