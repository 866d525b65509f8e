//! Where the site lives in production, so that its absolute addresses can be checked on the preview.

use std::collections::BTreeMap;

use url::Url;

use super::crawl::Crawl;
use crate::site::address::{self, Production};
use crate::site::html::{Document, Link};
use crate::site::http::Want;

/// Hosts that templates name in their metadata, and that are never the user's site.
const BUILDERS: &[&str] =
    &["lovable.dev", "v0.dev", "v0.app", "bolt.new", "github.com", "vitejs.dev", "vite.dev", "nextjs.org"];

impl Crawl<'_> {
    /// Takes it from the settings, else from what the home page and the project call the site.
    pub(super) async fn find_production(&mut self, home: &Document) {
        if let Some(given) =
            self.settings.production_url.as_deref().and_then(|url| Url::parse(url.trim()).ok())
        {
            let folder = given.join(&format!("{}/", given.path().trim_end_matches('/'))).unwrap_or(given);
            let preview = if folder.path() == "/" { self.root() } else { self.site.base.clone() };
            self.productions.push(Production { folder, preview });
        }
        let domain = self
            .site
            .folder()
            .and_then(|folder| folder.text("CNAME"))
            .map(|name| format!("https://{}/", name.trim()));
        let named = home.head.canonical.as_ref().or(home.head.meta("og:url")).map(|meta| meta.value.clone());
        for address in [domain, named].into_iter().flatten() {
            if let Ok(url) = Url::parse(&address) {
                self.adopt(url).await;
            }
        }
    }

    /// A sitemap lists its own site, so its most frequent host is production.
    pub(super) async fn learn_production(&mut self, entries: &[Link]) {
        let mut by_host: BTreeMap<String, Vec<Url>> = BTreeMap::new();
        for url in entries.iter().filter_map(|entry| Url::parse(&entry.written).ok()) {
            by_host.entry(url.origin().ascii_serialization()).or_default().push(url);
        }
        let Some(urls) = by_host.into_values().max_by_key(Vec::len) else { return };
        let is_sitemap = entries[0].kind == crate::site::html::LinkKind::Sitemap;
        let Some(shortest) = urls.iter().min_by_key(|url| url.path().len()) else { return };
        let top = if is_sitemap { address::folder_of(shortest) } else { shortest.clone() };
        let is_above_all = urls.iter().all(|url| url.path().starts_with(address::page_key(top.path())));
        let is_a_project_page = top.host_str().is_some_and(is_project_host);
        match (is_above_all && (urls.len() > 1 || is_sitemap)) || is_a_project_page {
            true => self.adopt(top).await,
            false => self.adopt(top.join("/").unwrap_or(top)).await,
        }
    }

    /// `home` is the production address of the home page, or of some page below the root.
    async fn adopt(&mut self, home: Url) {
        let host = home.host_str().unwrap_or_default().trim_start_matches("www.");
        let is_known = self.site.client.owns(&home)
            || self.productions.iter().any(|it| address::same_host(&it.folder, &home));
        if is_known || BUILDERS.contains(&host) || !matches!(home.scheme(), "http" | "https") {
            return;
        }
        let path = match is_project_host(host) {
            true => home
                .path()
                .split('/')
                .nth(1)
                .filter(|name| !name.contains(".htm"))
                .unwrap_or_default()
                .to_owned(),
            false if home.path().ends_with('/') || home.path().ends_with("/index.html") => {
                address::page_key(home.path()).to_owned()
            }
            false => String::new(),
        };
        let (Ok(folder), Ok(root)) = (home.join(&crate::site::serve::base_path(&path)), home.join("/"))
        else {
            return;
        };
        let base = self.site.base.clone();
        let production = if folder.path() == "/"
            && base.path() != "/"
            && home.path().starts_with(base.path().trim_end_matches('/'))
        {
            Production { folder: root.join(base.path()).unwrap_or(root), preview: base }
        } else if folder.path() == "/"
            || !self.has_folder(folder.path()).await
            || folder.path() == base.path()
        {
            Production { folder, preview: base }
        } else {
            Production { folder: root, preview: self.root() }
        };
        self.productions.push(production);
    }

    /// Whether the preview has pages at this path too, so that it is no prefix of production's alone.
    async fn has_folder(&self, path: &str) -> bool {
        if let Some(folder) = self.site.folder() {
            let name = address::decoded(path.trim_matches('/'));
            let is_route = self
                .tracer
                .routes()
                .0
                .iter()
                .any(|route| route.pattern.starts_with(path.trim_end_matches('/')));
            return is_route
                || folder
                    .files()
                    .iter()
                    .any(|file| file.starts_with(&format!("{name}/")) || *file == format!("{name}.html"));
        }
        let Ok(url) = self.site.base.join(path) else { return false };
        let reply = self.site.client.get(&url, Want::Page).await.ok().filter(|reply| reply.is_success());
        let look = reply.map(|reply| Document::read(&reply.text()).appearance.text);
        look.is_some_and(|look| self.made_up.as_ref().is_none_or(|made_up| made_up.text != look))
    }

    fn root(&self) -> Url {
        self.site.base.join("/").unwrap_or_else(|_| self.site.base.clone())
    }
}

/// Hosts that give each project a folder of one domain.
fn is_project_host(host: &str) -> bool {
    host.ends_with(".github.io") || host.ends_with(".gitlab.io")
}
