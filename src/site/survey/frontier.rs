//! Which addresses are asked for, and where a site without end is cut off.

use std::collections::{HashMap, VecDeque};
use std::sync::LazyLock;

use regex::Regex;
use url::Url;

use super::graph::Id;
use crate::site::http::Want;
use crate::text;

const ADDRESS_LIMIT: usize = 100_000;
/// Pages whose addresses differ only in numbers and in the values of their query.
const SERIES_LIMIT: usize = 2000;
/// Steps from one such page to the next, as through a calendar.
const CHAIN_LIMIT: u32 = 200;
const DEPTH_LIMIT: u32 = 1000;

#[derive(Default)]
pub(super) struct Frontier {
    waiting: VecDeque<(Id, Want)>,
    asked: HashMap<Id, Way>,
    series: HashMap<String, usize>,
    /// The series that were cut off, by the first address that was left out.
    cut: HashMap<String, String>,
}

/// How an address was come to.
#[derive(Clone, Default)]
struct Way {
    series: String,
    chain: u32,
    depth: u32,
}

impl Frontier {
    /// Queues an address unless it was asked for. With a `parent`, and unless it `is_finite`, it is subject to the limits on series.
    pub fn offer(&mut self, id: Id, url: &Url, want: Want, parent: Option<Id>, is_finite: impl Fn() -> bool) {
        if self.asked.contains_key(&id) {
            return;
        }
        let series = series(url);
        let before = parent.and_then(|parent| self.asked.get(&parent)).cloned().unwrap_or_default();
        let chain = if before.series == series { before.chain + 1 } else { 0 };
        let mut way = Way { chain, depth: before.depth + 1, series };
        let count = self.series.entry(way.series.clone()).or_default();
        let mut endless =
            *count >= SERIES_LIMIT || way.chain > CHAIN_LIMIT || way.depth > DEPTH_LIMIT || repeats(url);
        if endless && (parent.is_none() || want != Want::Page || is_finite()) {
            (endless, way.chain, way.depth) = (false, 0, 0);
        }
        if endless || self.asked.len() >= ADDRESS_LIMIT {
            self.cut.entry(way.series).or_insert_with(|| crate::site::address::shown(url));
            return;
        }
        *count += 1;
        self.asked.insert(id, way);
        self.waiting.push_back((id, want));
    }

    /// Notes that `id` has been answered through a redirect from `from`.
    pub fn arrive(&mut self, id: Id, from: Id) {
        let way = self.asked.get(&from).cloned().unwrap_or_default();
        self.asked.entry(id).or_insert(way);
    }

    pub fn next(&mut self) -> Option<(Id, Want)> {
        self.waiting.pop_front()
    }

    pub fn not_covered(&self) -> Option<String> {
        let mut examples: Vec<_> = self.cut.values().map(|address| text::clip(address, 80)).collect();
        examples.sort();
        (!examples.is_empty()).then(|| {
            format!(
                "Pages past the crawl's limit on series that seem to have no end, from {} on",
                text::list(&examples, 3)
            )
        })
    }
}

/// The same for addresses that differ only in numbers and in the values of their query.
pub(super) fn series(url: &Url) -> String {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"-?[0-9a-f]*\d[0-9a-f]*").expect("valid pattern"));
    let keys: Vec<_> = url.query_pairs().map(|(key, _)| key).collect();
    format!("{}?{}", NUMBER.replace_all(url.path(), "0"), keys.join("&"))
}

/// A relative link on a page that is served at every address leads one folder deeper each time.
fn repeats(url: &Url) -> bool {
    let segments: Vec<_> = url.path().split('/').filter(|segment| !segment.is_empty()).collect();
    url.as_str().len() > 2000
        || segments.last().is_some_and(|last| segments.iter().filter(|it| *it == last).count() > 4)
}
