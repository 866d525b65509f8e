//! The crawl over HTTP. Replies are taken in the order of asking, so that every run finds the same.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use futures_util::StreamExt;
use futures_util::stream::FuturesOrdered;
use url::Url;

use super::fetch::{Content, Fetched, fetch};
use super::frontier::Frontier;
use super::graph::{Answer, Graph, Id, MAY_LEAD_HOME, PageFacts, Reference};
use crate::config::Settings;
use crate::driver::not_found::{self, Appearance};
use crate::driver::{Act, Lead, trackers};
use crate::site::address::{self, Production};

use crate::site::html::{self, Document, Link, LinkKind};
use crate::site::http::{Failure, Want};
use crate::site::{Folder, Served, Site, Tracer, login_wall};

const AT_ONCE: usize = 8;
/// After this many requests in a row fail, the home page is asked whether the site still lives.
const FAILURES_IN_A_ROW: usize = 8;

pub(super) struct Crawl<'a> {
    pub site: &'a Site,
    pub settings: &'a Settings,
    pub tracer: &'a Tracer,
    pub graph: Graph,
    pub frontier: Frontier,
    pub productions: Vec<Production>,
    /// What is served, as a success, for an address that does not exist.
    pub made_up: Option<Appearance>,
    pub home: Id,
    pub not_covered: Vec<String>,
    /// Why the crawl gave up.
    pub stopped: Option<String>,
    /// Whether the home page sends visitors to a sign-in.
    pub signed_out: bool,
    /// The first address under which each page was served, by its key and content.
    spellings: HashMap<(String, u64), Id>,
}

impl<'a> Crawl<'a> {
    pub fn new(site: &'a Site, settings: &'a Settings, tracer: &'a Tracer) -> Self {
        let mut graph = Graph::default();
        let mut home = site.home.clone();
        home.set_fragment(None);
        let home = graph.intern(home);
        let (frontier, productions, spellings) = Default::default();
        Self {
            site,
            settings,
            tracer,
            graph,
            frontier,
            productions,
            made_up: None,
            home,
            not_covered: Vec::new(),
            stopped: None,
            signed_out: false,
            spellings,
        }
    }

    /// Asks for all that is waiting, and for all that it leads to.
    pub async fn run(&mut self) {
        let site = self.site;
        let mut asking = FuturesOrdered::new();
        let mut failures = 0;
        while self.stopped.is_none() {
            while let Some((id, want)) = (asking.len() < AT_ONCE).then(|| self.frontier.next()).flatten() {
                let url = self.graph.targets[id].url.clone();
                asking.push_back(async move { (id, want, fetch(site, &url, want).await) });
            }
            let Some((id, want, fetched)) = asking.next().await else { break };
            let is_lost = matches!(
                fetched,
                Err(Failure::Connection(_) | Failure::TimedOut) | Ok(Fetched { status: 500.., .. })
            );
            failures = if is_lost { failures + 1 } else { 0 };
            self.take(id, want, fetched);
            if failures >= FAILURES_IN_A_ROW {
                failures = 0;
                self.check_pulse().await;
            }
        }
    }

    /// Stops the crawl if the home page no longer answers: then no failure says anything about a link.
    pub async fn check_pulse(&mut self) {
        let problem = match self.site.client.get(&self.site.home, Want::Page).await {
            Ok(reply) if reply.status < 400 || self.settings.sign_in.is_some() && reply.status < 500 => {
                return;
            }
            Ok(reply) => format!("answers with status {}", reply.status),
            Err(failure) => failure.to_string(),
        };
        self.stopped = Some(format!("The site stopped answering during the run: its home page {problem}."));
    }

    fn take(&mut self, asked: Id, want: Want, fetched: Result<Fetched, Failure>) {
        if !matches!(self.graph.targets[asked].answer, Answer::NotAsked) {
            return;
        }
        let url = self.graph.targets[asked].url.clone();
        let Fetched { url: mut arrived, status, content } = match fetched {
            Ok(fetched) => fetched,
            Err(Failure::Leaves(to)) if login_wall::is_sign_in_address(&to) => {
                return self.answer(asked, Answer::SignIn);
            }
            Err(Failure::Leaves(to)) => {
                let to = self.enter(*to, want, Some(asked));
                return self.answer(asked, if to == asked { Answer::File } else { Answer::Moved(to) });
            }
            Err(failure) => return self.answer(asked, Answer::Failed(failure)),
        };
        let is_moved = address::page_key(arrived.path()) != address::page_key(url.path());
        let is_sign_in = login_wall::is_sign_in_address;
        let turned_away = is_moved && is_sign_in(&arrived) && !is_sign_in(&url);
        let id = match (status, &content) {
            (401 | 403, _) if want == Want::Page => return self.answer(asked, Answer::SignIn),
            (300.., _) => return self.answer(asked, Answer::Status(status)),
            (_, Content::Html(..)) if turned_away => {
                arrived.set_query(None);
                self.enter(arrived, Want::Page, None);
                return self.answer(asked, Answer::SignIn);
            }
            (_, Content::Html(..)) if want == Want::Asset && !is_meant_as_page(&url) => {
                return self.answer(asked, Answer::PageInstead);
            }
            (_, Content::Html(page, _)) if is_moved && self.is_lost_at(asked, &url, page) => {
                return self.answer(
                    asked,
                    Answer::NotFoundPage {
                        doubt: (!not_found::admits(&page.appearance)).then_some(MAY_LEAD_HOME),
                    },
                );
            }
            _ => {
                arrived.set_fragment(url.fragment());
                self.graph.intern(arrived)
            }
        };
        if id != asked {
            self.frontier.arrive(id, asked);
            self.answer(asked, Answer::Moved(id));
        }
        match content {
            _ if !matches!(self.graph.targets[id].answer, Answer::NotAsked) => {}
            Content::Html(document, hash) => self.take_page(id, *document, hash),
            Content::Css(sheet) => {
                self.answer(id, Answer::File);
                self.graph.font_uses.extend(sheet.font_uses);
                self.refer(id, None, sheet.links);
            }
            Content::Other => self.answer(id, Answer::File),
        }
    }

    pub fn answer(&mut self, id: Id, answer: Answer) {
        self.graph.targets[id].answer = answer;
    }

    /// Whether the server sent us where it sends a made-up address. Old addresses may lead home on purpose.
    fn is_lost_at(&self, id: Id, url: &Url, page: &Document) -> bool {
        let look = Appearance { path: url.path().to_owned(), ..page.appearance.clone() };
        id != self.home
            && !page.is_shell()
            && self.made_up.as_ref().is_some_and(|made_up| not_found::is_not_found(&look, made_up))
    }

    fn take_page(&mut self, id: Id, mut document: Document, hash: u64) {
        let url = self.graph.targets[id].url.clone();
        let key = address::page_key(url.path());
        let is_home = key == address::page_key(self.graph.targets[self.graph.end(self.home)].url.path());
        let in_scope =
            url.origin() == self.site.base.origin() && format!("{key}/").starts_with(self.site.base.path());
        if !in_scope && !is_home {
            return self.answer(id, Answer::File);
        }
        // Scripts may read the query and the hash, so only rendering tells such addresses apart.
        let varies = document.has_scripts && (url.query().is_some() || url.fragment().is_some());
        let first = *self.spellings.entry((key.to_owned(), hash)).or_insert(id);
        if first != id && !varies {
            return self.answer(id, Answer::Moved(first));
        }
        document.appearance.path = url.path().to_owned();
        let is_a_file =
            self.site.folder().is_some_and(|folder| matches!(folder.find(url.path(), true), Served::File(_)));
        let made_up = self
            .made_up
            .as_ref()
            .filter(|_| !is_a_file && !is_home && key != address::page_key(self.site.base.path()));
        let in_doubt = made_up.is_some_and(|made_up| not_found::is_not_found(&document.appearance, made_up));
        let is_plain = in_doubt && (!document.has_scripts || not_found::admits(&document.appearance));
        if is_plain || (!is_home && !document.has_scripts && not_found::says_so(&document.appearance)) {
            return self.answer(id, Answer::NotFoundPage { doubt: None });
        }
        let mut behaviour = DefaultHasher::new();
        let scripts = document.links.iter().filter(|link| link.kind == LinkKind::Script);
        scripts.for_each(|link| link.written.rsplit('/').next().hash(&mut behaviour));
        document.mounts.hash(&mut behaviour);
        let facts = PageFacts {
            is_shell: document.is_shell(),
            is_aside: !is_home && (document.head.refreshes || not_found::names_an_error_page(url.path())),
            in_doubt: in_doubt || url.fragment().is_some(),
            head: document.head,
            anchors: document.anchors,
            has_scripts: document.has_scripts,
            is_rendered: false,
            template: document.template,
            behaviour: behaviour.finish(),
            served: self
                .graph
                .page(if in_doubt { self.graph.end(self.home) } else { first })
                .map_or(0..0, |page| page.served.clone()),
        };
        self.answer(id, Answer::Page(Box::new(facts)));
        self.graph.classes.extend(document.classes);
        self.graph.font_uses.extend(document.font_uses);
        // What a stand-in holds was read where it really lives.
        if first == id && !in_doubt {
            let is_filled_in_later = |link: &Link| {
                document.has_scripts && ["{{", "${", "<%"].iter().any(|mark| link.written.contains(mark))
            };
            document.links.retain(|link| !is_filled_in_later(link));
            let start = self.graph.references.len();
            self.refer(id, document.base.as_deref(), document.links);
            let served = start..self.graph.references.len();
            self.graph.page_mut(id).into_iter().for_each(|page| page.served = served.clone());
        }
    }

    /// Records the links of `from`, and queues what they lead to.
    pub fn refer(&mut self, from: Id, base: Option<&str>, links: Vec<Link>) {
        let holder = &self.graph.targets[from].url;
        let base = base.and_then(|base| holder.join(base).ok()).unwrap_or_else(|| holder.clone());
        for mut link in links {
            if let Some(original) = address::before_resizing(&link.written) {
                link.written = original.into();
            }
            let is_inline = link.written.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"));
            let url = (!is_inline)
                .then(|| base.join(&link.written).or_else(|_| Url::parse(address::INVALID)).ok())
                .flatten();
            let is_checked = |url: &Url| {
                matches!(url.scheme(), "http" | "https" | "file") || url.as_str() == address::INVALID
            };
            let Some(url) = url.filter(is_checked) else { continue };
            if !html::is_toolbar_address(url.as_str())
                && (link.kind == LinkKind::Link || !trackers::is_tracker(&url))
            {
                let is_page =
                    link.kind.navigates() || (link.kind == LinkKind::Social && is_meant_as_page(&url));
                let parent = Some(from).filter(|_| link.kind != LinkKind::SitemapEntry);
                let lead = Lead { label: link.label.to_string(), asks_first: link.asks_first };
                let to = self.enter_by(&lead, url, if is_page { Want::Page } else { Want::Asset }, parent);
                self.graph.references.push(Reference { from, to, link });
            }
        }
    }

    /// The preview's address for one that may be production's.
    pub fn onto_preview(&self, url: Url) -> Url {
        self.productions.iter().find_map(|production| production.onto_preview(&url)).unwrap_or(url)
    }

    /// Gives an address its id, and queues it if it is the site's own.
    pub fn enter(&mut self, url: Url, want: Want, parent: Option<Id>) -> Id {
        self.enter_by(&Lead::default(), url, want, parent)
    }

    fn enter_by(&mut self, lead: &Lead, url: Url, want: Want, parent: Option<Id>) -> Id {
        let mut url = self.onto_preview(url);
        if address::hash_route(&url).is_none_or(|route| route == "/") {
            url.set_fragment(None);
        }
        if url.query() == Some("") {
            url.set_query(None);
        }
        if let Some(id) =
            self.graph.id(&url).filter(|id| !matches!(self.graph.targets[*id].answer, Answer::NotAsked))
        {
            return id;
        }
        if url.fragment().is_some() {
            let mut document = url.clone();
            document.set_fragment(None);
            self.enter_by(lead, document, want, parent);
        }
        let id = self.graph.intern(url.clone());
        if !self.site.client.owns(&url) {
            self.answer(id, Answer::Outside);
        } else if self.site.policy.spares(&url, lead)
            && (want == Want::Page || self.site.policy.act(&url, lead) > Some(Act::Unknown))
        {
            self.graph.spared.insert(id);
        } else {
            // Without a fallback page, a folder answers only so many addresses.
            let has_an_end = |folder: &Folder| {
                url.query().is_none()
                    && matches!(folder.find(url.path(), true), Served::File(_) | Served::Nothing)
            };
            let is_finite = || self.site.folder().is_some_and(has_an_end);
            self.frontier.offer(id, &url, want, parent, is_finite);
        }
        id
    }
}

fn is_meant_as_page(url: &Url) -> bool {
    matches!(address::extension(url.path()).as_str(), "" | "html" | "htm")
}
