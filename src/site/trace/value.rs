//! From an address or a piece of metadata in a served page to where it is written.

use std::sync::Arc;

use url::Url;

use super::{Tracer, search};
use crate::driver::{CodePosition, Element};
use crate::record::Location;
use crate::site::address;
use crate::site::html::{Link, LinkContext};

impl Tracer {
    /// Where a link, or any other address that `holder` refers to, is written.
    pub async fn reference(&self, holder: &Url, link: &Link) -> Location {
        match link.context.as_deref() {
            Some(LinkContext::Rendered(element)) => {
                self.value(holder, &link.written, None, Some(element)).await
            }
            Some(LinkContext::Requested(stack)) => self.request(holder, &link.written, stack).await,
            _ if link.label.is_empty() => self.value(holder, &link.written, link.line, None).await,
            _ => self.link(holder, &link.written, link.line, &link.label).await,
        }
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
        let mut narrow = |keep: &dyn Fn(&Location) -> bool| {
            if places.iter().any(keep) {
                places.retain(keep);
            }
        };
        // A router's table names the address too, but is not where the link is.
        narrow(&|place| !self.line_text(place).contains("path"));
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
        search::agreed(&places).or(markup).or(served).or(file).unwrap_or(page)
    }

    /// As [`Tracer::value`], for a link in served HTML, whose text tells it from others to the same address.
    pub async fn link(&self, holder: &Url, href: &str, line: Option<u32>, label: &str) -> Location {
        let attributes = vec![("href".to_owned(), href.to_owned())];
        let element =
            Element { tag: "a".to_owned(), attributes, text: label.to_owned(), ..Element::default() };
        self.value(holder, href, line, Some(&element)).await
    }

    /// Where the address of a file that a script asked for is written; failing that, the code that asked.
    pub async fn request(&self, page: &Url, path: &str, stack: &[CodePosition]) -> Location {
        let name = path.split('?').next().and_then(|path| path.rsplit('/').next()).unwrap_or(path);
        for spelling in [path, name, &format!("./{name}")] {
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
