//! From an address or a piece of metadata in a served page to where it is written.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use url::Url;

use super::{Tracer, search};
use crate::driver::{CodePosition, Element, lock};
use crate::record::Location;
use crate::site::address;
use crate::site::html::{Link, LinkContext};

/// A link that led to one place from this many pages in a row is in a template that they share.
const SHARED_FROM: usize = 20;

#[derive(Default)]
pub(super) struct SharedLink {
    at: Location,
    holders: BTreeSet<Url>,
}

impl Tracer {
    /// Where a link, or any other address that `holder` refers to, is written.
    pub async fn reference(&self, holder: &Url, link: &Link) -> Location {
        let key = (link.written.clone(), link.label.clone());
        if let Some(shared) =
            lock(&self.shared).get(&key).filter(|shared| shared.holders.len() >= SHARED_FROM)
        {
            return shared.at.clone();
        }
        let at = match link.context.as_deref() {
            Some(LinkContext::Rendered(element)) => {
                self.value(holder, &link.written, None, Some(element)).await
            }
            Some(LinkContext::Requested(stack)) => self.request(holder, &link.written, stack).await,
            _ if link.label.is_empty() => self.value(holder, &link.written, link.line, None).await,
            _ => self.link(holder, &link.written, link.line, &link.label).await,
        };
        let mut shared = lock(&self.shared);
        let shared = shared.entry(key).or_default();
        if shared.at != at {
            *shared = SharedLink { at: at.clone(), holders: BTreeSet::new() };
        }
        shared.holders.insert(holder.clone());
        at
    }

    /// Every line that links to `path`, such as those of a menu that was closed when the page was read.
    pub async fn links_to(&self, path: &str) -> Vec<Location> {
        static LINKING: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?i)\b(href|to|path|link|url)["']?\s*[:=]|\b(navigate|push)\("#)
                .expect("valid pattern")
        });
        let mut places = if path.starts_with('/') || path.starts_with("#/") {
            self.places(path, true).await
        } else {
            Vec::new()
        };
        places.retain(|place| LINKING.is_match(&self.line_text(place)) && !self.declares_route(place));
        places
    }

    fn declares_route(&self, place: &Location) -> bool {
        let line = self.line_text(place);
        ["<Route ", "element:", "component:"].iter().any(|mark| line.contains(mark))
    }

    /// Where `value` is written. `line` is its line in the served text of `holder`, unless a script added it.
    pub async fn value(
        &self,
        holder: &Url,
        value: &str,
        line: Option<u32>,
        element: Option<&Element>,
    ) -> Location {
        let origin = self.origin(holder).await;
        let as_written = origin.as_ref().filter(|origin| origin.exact);
        let is_built = as_written.is_none_or(|origin| self.project.is_built(&origin.file));
        if let (Some(origin), Some(line), false) = (as_written, line, is_built) {
            return Location::line(&origin.file, line);
        }
        if let (Some(origin), Some(line)) = (origin.as_ref().filter(|origin| !origin.exact), line)
            && let Some(line) = self.by_order(holder, &origin.file, value, line).await
        {
            return Location::line(&origin.file, line);
        }
        let page = self.page(holder).await;
        let mut places = self.places(value, !is_built).await;
        if let [only] = places.as_slice() {
            return only.clone();
        }
        let mut narrow = |keep: &dyn Fn(&Location) -> bool| {
            if places.iter().any(keep) {
                places.retain(keep);
            }
        };
        // A router's table names the address too, but is not where the link is.
        narrow(&|place| !self.declares_route(place));
        let markup = match element {
            Some(element) => Some(self.element(holder, element).await),
            None => None,
        };
        if let Some(markup) = &markup {
            narrow(&|place| place.file == markup.file);
            narrow(&|place| {
                place.file == markup.file && markup.line.zip(place.line).is_some_and(|(tag, at)| at == tag)
            });
            narrow(&|place| {
                place.file == markup.file
                    && markup.line.zip(place.line).is_some_and(|(tag, at)| (tag..tag + 6).contains(&at))
            });
        }
        if let Some(label) = element.map(|element| element.text.as_str()).filter(|label| !label.is_empty()) {
            narrow(&|place| self.line_text(place).contains(label));
        }
        narrow(&|place| line.is_some() && origin.as_ref().is_some_and(|origin| origin.file == place.file));
        let imported = self.imported_by(&page.file).await;
        narrow(&|place| imported.contains(&place.file));
        let served = as_written.zip(line).map(|(origin, line)| Location::line(&origin.file, line));
        let file = origin.filter(|_| line.is_some()).map(|origin| Location::file(origin.file));
        // Each place that still fits holds this very address, so any of them is at fault.
        let any = places.first().filter(|_| value.starts_with('/') || value.starts_with("#/")).cloned();
        let markup = markup.filter(|markup| served.as_ref().is_none_or(|served| served.file != markup.file));
        any.or_else(|| search::agreed(&places)).or(markup).or(served).or(file).unwrap_or(page)
    }

    /// As [`Tracer::value`], for a link in served HTML, whose text tells it from others to the same address.
    async fn link(&self, holder: &Url, href: &str, line: Option<u32>, label: &str) -> Location {
        let attributes = vec![("href".to_owned(), href.to_owned())];
        let element =
            Element { tag: "a".to_owned(), attributes, text: label.to_owned(), ..Element::default() };
        self.value(holder, href, line, Some(&element)).await
    }

    /// Where the address of a file that a script asked for is written; failing that, the code that asked.
    pub async fn request(&self, page: &Url, path: &str, stack: &[CodePosition]) -> Location {
        let name = path.split('?').next().and_then(|path| path.rsplit('/').next()).unwrap_or(path);
        if let Some(place) = self.places(path, true).await.into_iter().next() {
            return place;
        }
        for spelling in [name, &format!("./{name}")] {
            if let Some(place) = search::agreed(&self.places(spelling, true).await) {
                return place;
            }
        }
        for position in stack.iter().take(8) {
            if let Some(place) = self.code(position).await {
                return place;
            }
        }
        self.page(page).await
    }

    /// Where a file holds a value as often as what it became, the two are in the same order.
    async fn by_order(&self, holder: &Url, file: &str, value: &str, line: u32) -> Option<u32> {
        let served = search::lines_with(&*self.served(holder).await?, value);
        let written = search::lines_with(&*self.tree.read(file).ok()?, value);
        written
            .get(served.binary_search(&line).ok()?)
            .copied()
            .filter(|_| written.len() == served.len() && written.len() > 1)
    }

    /// A build may put the base, or a hash router's `#`, before what was written.
    async fn places(&self, value: &str, without_pages: bool) -> Vec<Location> {
        let base = address::decoded(self.site.base.path());
        let below_base = value.strip_prefix(base.trim_end_matches('/')).filter(|rest| rest.starts_with('/'));
        let path = Url::parse(value).ok().map(|url| address::shown(&url));
        let spellings = [
            Some(value),
            value.strip_prefix('#').filter(|route| route.starts_with('/')),
            below_base,
            path.as_deref(),
        ];
        let relative = below_base.map(|path| &path[1..]).filter(|path| path.contains('.'));
        for spelling in
            spellings.into_iter().chain([relative]).flatten().filter(|spelling| spelling.len() > 1)
        {
            let key = (spelling.to_owned(), without_pages);
            let places =
                self.places.get(&key, async || Arc::new(self.places_of(spelling, without_pages))).await;
            if !places.is_empty() {
                return places.to_vec();
            }
        }
        Vec::new()
    }

    fn line_text(&self, place: &Location) -> String {
        let source = self.tree.read(&place.file).ok();
        source.as_ref().and_then(|source| source.line(place.line?)).unwrap_or_default().to_owned()
    }
}
