//! Where the crawl starts: the home page, the sitemaps, the router's table and the folder's files.

use std::collections::VecDeque;

use url::Url;

use super::crawl::Crawl;
use super::graph::{Answer, Id, Reference, Robots};
use super::sitemap;
use crate::driver::not_found::{self, Appearance, MADE_UP};
use crate::site::address;
use crate::site::html::{Document, Link, LinkKind};
use crate::site::http::{Reply, Want};
use crate::site::routes::Routes;
use crate::site::trace::project;

const SITEMAP_LIMIT: usize = 200;

impl Crawl<'_> {
    /// Crawls all that is served.
    pub(super) async fn cover(&mut self) {
        let (home, made_up, robots) =
            tokio::join!(self.document(self.site.home.as_str()), self.document(MADE_UP), self.robots());
        // The page that comes with a real 404 may be served as a success elsewhere.
        let made_up = made_up.filter(|(is_success, page)| {
            *is_success || (!page.has_scripts && not_found::admits(&page.appearance))
        });
        self.made_up = made_up.map(|(_, page)| Appearance { path: format!("/{MADE_UP}"), ..page.appearance });
        self.find_production(&home.unwrap_or_default().1).await;
        let entries = self.read_sitemaps(robots).await;
        self.enter(self.graph.targets[self.home].url.clone(), Want::Page, None);
        self.run().await;
        for (sitemap, entries) in entries {
            self.refer(sitemap, None, entries);
        }
        self.run().await;
        self.seed_routes(self.tracer.routes());
        for url in self.unlinked_files() {
            self.enter(url, Want::Page, None);
        }
        for icon in ["favicon.ico", "/favicon.ico"].iter().filter_map(|name| self.site.base.join(name).ok()) {
            self.enter(icon, Want::Asset, None);
        }
        self.run().await;
        self.set_frames_aside();
    }

    /// Whether it was served as a success, and what it holds.
    async fn document(&self, address: &str) -> Option<(bool, Document)> {
        let reply = self.site.client.get(&self.site.base.join(address).ok()?, Want::Page).await.ok()?;
        reply.is_html().then(|| (reply.is_success(), Document::read(&reply.text())))
    }

    /// Crawlers read it at the root; a site below a base path carries its own for when it has a domain.
    async fn robots(&self) -> Option<Reply> {
        let url = self
            .site
            .base
            .join(if self.site.folder().is_some() { "robots.txt" } else { "/robots.txt" })
            .ok()?;
        self.site
            .client
            .get(&url, Want::Body)
            .await
            .ok()
            .filter(|reply| reply.is_success() && !is_page(reply))
    }

    /// Returns the entries of each sitemap.
    async fn read_sitemaps(&mut self, robots: Option<Reply>) -> Vec<(Id, Vec<Link>)> {
        let mut waiting: VecDeque<Id> = VecDeque::new();
        if let Some(reply) = robots {
            let (id, text) = (self.graph.intern(reply.url.clone()), reply.text());
            self.answer(id, Answer::File);
            waiting.extend(self.name_sitemaps(id, sitemap::named_in_robots(&text)).await);
            self.graph.robots = Some(Robots { id, text });
        }
        let usual = ["sitemap.xml", "sitemap.xml.gz", "sitemap-index.xml", "sitemap_index.xml"];
        let named = waiting.len();
        waiting.extend(
            usual
                .iter()
                .filter_map(|name| self.site.base.join(name).ok())
                .map(|url| self.graph.intern(url))
                .collect::<Vec<_>>(),
        );
        let guessed: Vec<Id> = waiting
            .iter()
            .skip(named)
            .copied()
            .filter(|id| !waiting.iter().take(named).any(|it| it == id))
            .collect();
        let mut entries = Vec::new();
        while let Some(id) = waiting.pop_front() {
            if entries.len() >= SITEMAP_LIMIT {
                self.not_covered.push(format!("Sitemaps past the first {SITEMAP_LIMIT}"));
                break;
            }
            if !matches!(self.graph.targets[id].answer, Answer::NotAsked) {
                continue;
            }
            let (links, answer) = match self.site.client.get(&self.graph.targets[id].url, Want::Body).await {
                Ok(reply) if !reply.is_success() => (Vec::new(), Answer::Status(reply.status)),
                // A server may answer every address with something.
                Ok(reply)
                    if guessed.contains(&id)
                        && self.site.folder().is_none()
                        && !sitemap::may_be_one(&reply) =>
                {
                    (Vec::new(), Answer::Status(404))
                }
                Ok(reply) if is_page(&reply) => (Vec::new(), Answer::PageInstead),
                Ok(reply) => {
                    let (links, problem) = sitemap::read(&reply);
                    (links, problem.map_or(Answer::File, Answer::Unreadable))
                }
                Err(failure @ crate::site::http::Failure::TooLarge(_)) => {
                    (Vec::new(), Answer::Unreadable(failure.to_string()))
                }
                Err(_) if guessed.contains(&id) => (Vec::new(), Answer::Status(404)),
                Err(failure) => (Vec::new(), Answer::Failed(failure)),
            };
            self.answer(id, answer);
            let (sitemaps, pages): (Vec<_>, Vec<_>) =
                links.into_iter().partition(|link| link.kind == LinkKind::Sitemap);
            waiting.extend(self.name_sitemaps(id, sitemaps).await);
            self.learn_production(&pages).await;
            entries.push((id, pages));
        }
        entries
    }

    async fn name_sitemaps(&mut self, from: Id, links: Vec<Link>) -> Vec<Id> {
        self.learn_production(&links).await;
        let mut named = Vec::new();
        for link in links {
            let Ok(url) = self.graph.targets[from].url.join(&link.written) else { continue };
            let to = self.graph.intern(self.onto_preview(url));
            if !self.site.client.owns(&self.graph.targets[to].url) {
                self.answer(to, Answer::Outside);
            }
            self.graph.references.push(Reference { from, to, link });
            named.push(to);
        }
        named
    }

    pub(super) fn seed_routes(&mut self, routes: &Routes) {
        let routes_by_hash = self.graph.targets.iter().any(|target| target.url.fragment().is_some());
        for route in routes.0.iter().filter(|route| route.is_fixed()) {
            let address = match route.in_hash || routes_by_hash {
                true => self.site.home.join(&format!("#{}", route.pattern)),
                false => self.site.base.join(&format!(".{}", route.pattern)),
            };
            if let Ok(url) = address {
                self.enter(url, Want::Page, None);
            }
        }
    }

    /// A page that is only ever framed is checked as a part of its parent.
    fn set_frames_aside(&mut self) {
        let mut only_framed = std::collections::HashMap::new();
        for reference in &self.graph.references {
            *only_framed.entry(self.graph.end(reference.to)).or_insert(true) &=
                reference.link.kind == LinkKind::Frame;
        }
        only_framed.remove(&self.graph.end(self.home));
        for (id, _) in only_framed.into_iter().filter(|(_, only_framed)| *only_framed) {
            self.graph.page_mut(id).into_iter().for_each(|page| page.is_aside = true);
        }
    }

    /// Whole pages of the folder that nothing links to. Templates, tests and other people's pages are no pages of the site.
    fn unlinked_files(&self) -> Vec<Url> {
        const ASIDE: [&str; 12] = [
            "src",
            "lib",
            "libs",
            "templates",
            "partials",
            "includes",
            "layouts",
            "components",
            "emails",
            "dist",
            "build",
            "assets",
        ];
        let Some(folder) = self.site.folder() else { return Vec::new() };
        let is_aside = |file: &str| {
            let mut folders = file.rsplit('/').skip(1);
            project::is_test(file)
                || project::is_foreign(file)
                || file.starts_with('_')
                || folders.any(|name| ASIDE.contains(&name))
        };
        let is_whole = |file: &str| {
            let html = folder.text(file).unwrap_or_default();
            !html.starts_with("---")
                && !html.contains("{%")
                && !html.contains("<%")
                && Document::read(&html).head.title.is_some()
        };
        let url_of = |file: &str| {
            let mut url = self.site.base.clone();
            let path = file
                .strip_suffix("index.html")
                .filter(|rest| rest.is_empty() || rest.ends_with('/'))
                .unwrap_or(file);
            url.path_segments_mut().ok()?.pop_if_empty().extend(path.split('/'));
            Some(url)
        };
        let known: std::collections::HashSet<&str> =
            self.graph.targets.iter().map(|target| address::page_key(target.url.path())).collect();
        let pages = folder.files().iter().filter(|file| {
            address::extension(file).starts_with("htm") && *file != "200.html" && !is_aside(file)
        });
        let unknown = pages.filter_map(|file| {
            Some((file, url_of(file).filter(|url| !known.contains(address::page_key(url.path())))?))
        });
        unknown.filter(|(file, _)| is_whole(file)).map(|(_, url)| url).collect()
    }
}

/// Whether a host's fallback page was served in place of a file.
fn is_page(reply: &Reply) -> bool {
    let start = String::from_utf8_lossy(&reply.body[..reply.body.len().min(500)]).to_ascii_lowercase();
    reply.is_html()
        && ["<!doctype html", "<html", "<head", "<body", "<title", "<h1"]
            .iter()
            .any(|mark| start.contains(mark))
}
