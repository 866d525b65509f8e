//! Which pages the browser renders, and in which order.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use url::{Position, Url};

use super::frontier;
use super::graph::{Graph, Id};
use crate::config::Shard;
use crate::site::address;
use crate::text;

/// How many pages are taken at a time once they must be sampled, so that those found later get their turn.
const WAVE: usize = 6;
/// Without a visitor, a larger site has one page rendered for each set of scripts.
const SMALL_SITE: usize = 50;

pub(super) struct Sample {
    limit: usize,
    shard: Option<Shard>,
    has_visitor: bool,
    chosen: HashSet<Id>,
    /// Chosen pages that are not known to be dead or copies.
    spent: usize,
    per_template: HashMap<u64, usize>,
    tried_scripts: HashSet<u64>,
    /// Sets of scripts that were seen to add links.
    pub productive: HashSet<u64>,
    /// Pages that lie outside the run's focus.
    pub passed_over: BTreeSet<Id>,
}

pub(super) struct Choice {
    pub id: Id,
    /// Whether it falls to this shard.
    pub is_ours: bool,
}

impl Sample {
    pub fn new(limit: usize, shard: Option<Shard>, has_visitor: bool) -> Self {
        let (chosen, per_template, tried_scripts, productive, passed_over) = Default::default();
        Self {
            limit,
            shard,
            has_visitor,
            chosen,
            spent: 0,
            per_template,
            tried_scripts,
            productive,
            passed_over,
        }
    }

    /// A page that turned out not to be one does not count against the limit.
    pub fn refund(&mut self) {
        self.spent = self.spent.saturating_sub(1);
    }

    pub fn has_chosen(&self, id: Id) -> bool {
        self.chosen.contains(&id)
    }

    pub fn is_full(&self) -> bool {
        self.spent >= self.limit || self.chosen.len() >= self.limit.saturating_mul(2).saturating_add(20)
    }

    /// Whether a page must be rendered to know its links, whoever visits it.
    pub fn may_add_links(&self, graph: &Graph, id: Id, pages: usize) -> bool {
        graph.page(id).is_some_and(|page| {
            let is_untried =
                !self.tried_scripts.contains(&page.behaviour) || self.productive.contains(&page.behaviour);
            page.has_scripts && (page.is_shell || page.in_doubt || pages <= SMALL_SITE || is_untried)
        })
    }

    /// The next pages to render. `urgency` is lowest for changed pages, then the home page.
    pub fn next_wave(&mut self, graph: &Graph, only: Option<Id>, urgency: impl Fn(Id) -> u8) -> Vec<Choice> {
        let pages = graph.pages().count();
        let is_wanted = |sample: &Self, id| sample.has_visitor || sample.may_add_links(graph, id, pages);
        let open = graph.pages().filter(|(id, _)| {
            !self.has_chosen(*id)
                && !self.passed_over.contains(id)
                && only.is_none_or(|only| only == *id)
                && is_wanted(self, *id)
        });
        let mut open: Vec<(u8, u64, Id)> =
            open.map(|(id, page)| (urgency(id), template(graph, id, page.template), id)).collect();
        let must_sample = open.len() > self.limit.saturating_sub(self.spent);
        let mut wave = Vec::new();
        // Two spellings of one page are told apart by comparing with the first, so they never go together.
        let mut places = HashSet::new();
        while !(self.is_full() || (must_sample && wave.len() >= WAVE)) {
            let seen = |template| {
                if must_sample { self.per_template.get(&template).copied().unwrap_or(0) } else { 0 }
            };
            let rank = |(urgency, template, id): (u8, u64, Id)| (urgency, seen(template), id);
            let Some(next) = (0..open.len()).min_by_key(|index| rank(open[*index])) else { break };
            let (_, template, id) = open.swap_remove(next);
            let url = &graph.targets[id].url;
            if !is_wanted(self, id) || !places.insert((address::page_key(url.path()), url.fragment())) {
                continue;
            }
            let is_ours = self.shard.is_none_or(|shard| falls_to(shard, url));
            let needs_rendering = is_ours || self.may_add_links(graph, id, pages);
            self.tried_scripts.extend(graph.page(id).map(|page| page.behaviour));
            *self.per_template.entry(template).or_default() += 1;
            self.chosen.insert(id);
            self.spent += 1;
            wave.push((Choice { id, is_ours }, needs_rendering));
        }
        let went_to_others = !wave.is_empty() && wave.iter().all(|(_, needs_rendering)| !needs_rendering);
        match went_to_others {
            true => self.next_wave(graph, None, urgency),
            false => wave
                .into_iter()
                .filter(|(_, needs_rendering)| *needs_rendering)
                .map(|(choice, _)| choice)
                .collect(),
        }
    }
}

/// By the address alone, so that shards agree whatever order each met the pages in.
fn falls_to(shard: Shard, url: &Url) -> bool {
    let digest = text::digest(&[address::page_key(url.path()), &url[Position::AfterPath..]]);
    u64::from_str_radix(&digest, 16).unwrap_or(0) % shard.count.max(1) as u64 + 1 == shard.index as u64
}

/// Pages in one folder with the same styles, scripts and kinds of content are taken for one template.
fn template(graph: &Graph, id: Id, markup: u64) -> u64 {
    let url = &graph.targets[id].url;
    let series = address::hash_route(url).map_or_else(|| frontier::series(url), str::to_owned);
    let (path, query) = series.split_once('?').unwrap_or((&series, ""));
    let (folder, name) = address::page_key(path).rsplit_once('/').unwrap_or_default();
    // At the top, each name is a page of its own kind, unless names differ only in their numbers.
    let name = if folder.is_empty() { name } else { "" };
    let mut hash = DefaultHasher::new();
    (markup, folder.split('/').nth(1), folder.matches('/').count(), name, query).hash(&mut hash);
    hash.finish()
}
