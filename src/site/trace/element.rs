//! From a rendered element to its markup.

use std::collections::BTreeSet;
use std::sync::Arc;

use url::Url;

use super::markup::{self, WrittenTag, squeezed};
use super::project::{CODE, TEMPLATES};
use super::{Tracer, likeness, search};
use crate::driver::Element;
use crate::record::Location;
use crate::repo::Source;
use crate::site::address;
use crate::site::html::Tag;
use crate::site::html::tokens::{self, HtmlToken};

/// The score from which a tag is taken for the element, and the lead that it needs over the next.
const CONVINCING: i32 = 8;
const LEAD: i32 = 2;

/// What is known of where an element comes from, besides its own looks.
#[derive(Default)]
struct Hints {
    /// The page's HTML, and the file of its route.
    pages: Vec<String>,
    imported: Arc<BTreeSet<String>>,
    /// Nearest first.
    components: Vec<String>,
}

impl Tracer {
    /// The markup of an element; failing that, its page's file.
    pub async fn element(&self, page: &Url, element: &Element) -> Location {
        let frame = element.frame.as_deref().and_then(|frame| Url::parse(frame).ok());
        let page = frame.as_ref().filter(|frame| self.site.client.owns(frame)).unwrap_or(page);
        let origin = self.origin(page).await;
        let as_written = origin.as_ref().filter(|origin| origin.exact);
        if let Some(origin) =
            origin.as_ref().filter(|origin| origin.exact || self.is_plain_html(&origin.file))
            && let Some(line) = self.by_position(&origin.file, element).await
        {
            return Location::line(&origin.file, line);
        }
        let fallback = self.page(page).await;
        let mut hints = Hints { pages: vec![fallback.file.clone()], ..Hints::default() };
        hints.imported = self.imported_by(&fallback.file).await;
        hints.pages.extend(origin.iter().map(|origin| origin.file.clone()));
        for component in element.components.iter().take(8) {
            hints.components.extend(self.code(component).await.map(|at| at.file));
        }
        let document =
            origin.as_ref().filter(|_| matches!(&*element.tag, "html" | "head" | "body" | "meta" | "title"));
        let found = self.by_likeness(element, &hints, as_written.is_some()).await;
        // A shared control is drawn by one component and used by another, which is the one to edit.
        let component = hints.components.iter().find(|file| !file.contains("/ui/")).map(Location::file);
        found
            .or_else(|| self.by_values(element, as_written.is_some()))
            .or_else(|| document.map(|origin| Location::file(&origin.file)))
            .or(component)
            .unwrap_or(fallback)
    }

    /// A build or a host adds scripts to such a page, and leaves its other elements as they are.
    fn is_plain_html(&self, file: &str) -> bool {
        file.ends_with(".html") && self.tree.read(file).is_ok_and(|source| !super::is_template(source.text()))
    }

    /// Where scripts have added no such element, its place among its kind finds it in the HTML.
    async fn by_position(&self, file: &str, element: &Element) -> Option<u32> {
        let read = async || Some(Arc::new(tags_of(self.tree.read(file).ok()?.text())));
        let tags = self.documents.get(&file.to_owned(), read).await?;
        let same: Vec<&Tag> = tags.iter().filter(|tag| tag.name == element.tag).collect();
        let agrees = |tag: &Tag| {
            let same = |name: &&str| {
                tag.attribute(name).is_none_or(|written| Some(&*written.value) == element.attribute(name))
            };
            ["id", "name", "href", "for"].iter().all(same)
        };
        let by_id = |id: &str| {
            let mut named = same.iter().filter(|tag| tag.value("id") == id);
            named.next().filter(|_| !id.is_empty() && named.next().is_none())
        };
        let by_index = same.get(element.index).filter(|tag| same.len() == element.same_tag && agrees(tag));
        element.attribute("id").and_then(by_id).or(by_index).map(|tag| tag.line)
    }

    async fn by_likeness(&self, element: &Element, hints: &Hints, without_pages: bool) -> Option<Location> {
        let is_markup = |file: &str| {
            [TEMPLATES, CODE].iter().any(|kind| kind.contains(&address::extension(file).as_str()))
        };
        let mut files: Vec<(&str, Arc<Source>)> =
            self.texts(without_pages).filter(|(file, _)| is_markup(file)).collect();
        for page in &hints.pages {
            if !files.iter().any(|(file, _)| file == page) {
                files.extend(self.tree.read(page).ok().map(|source| (page.as_str(), source)));
            }
        }
        let nearby = squeezed(&element.nearby_text.chars().take(40).collect::<String>());
        let sought = likeness::SoughtElement::new(element);
        let mut ranked: Vec<(i32, Location, Option<u32>)> = Vec::new();
        for (file, source) in files {
            let read = async || Arc::new(markup::tags(&source, &address::extension(file)));
            let tags: Arc<Vec<WrittenTag>> = self.markup.get(&file.to_owned(), read).await;
            let favour = hints.favour(file) + 3 * i32::from(self.is_in_use(file));
            for (index, tag) in tags.iter().enumerate() {
                let Some(score) = sought.score(&tags, index).filter(|score| *score > 0) else {
                    continue;
                };
                let parent = tag.parent.map(|parent| &tags[parent]);
                let around = [parent, parent.and_then(|parent| Some(&tags[parent.parent?]))];
                let is_near =
                    nearby.len() > 2 && around.iter().flatten().any(|outer| outer.text.contains(&nearby));
                let score = score + favour + 2 * i32::from(is_near);
                ranked.push((score, Location::line(file, tag.line), parent.map(|parent| parent.line)));
            }
        }
        ranked.sort_by_key(|(score, ..)| -score);
        let best = ranked.first()?.0;
        // A page has one of these, so a project's only one needs no other likeness.
        let is_single = matches!(&*element.tag, "html" | "body" | "title")
            || (ranked.len() == 1 && best >= CONVINCING - 2);
        let rivals: Vec<_> = ranked.iter().take_while(|(score, ..)| *score > best - LEAD).collect();
        // Of two tags that fit alike, one inside the other, the inner one draws the element.
        let wraps = |outer: &Location| {
            rivals.iter().any(|(_, at, parent)| at.file == outer.file && *parent == outer.line && at != outer)
        };
        let mut places: Vec<Location> =
            rivals.iter().map(|(_, at, _)| at.clone()).filter(|at| !wraps(at)).collect();
        places.sort();
        places.dedup();
        let likeliest = || {
            Some(Location::file(&ranked[0].1.file))
                .filter(|_| ranked.get(1).is_none_or(|next| next.0 < best) || best >= CONVINCING + 5)
        };
        search::agreed(&places).or_else(likeliest).filter(|_| best >= CONVINCING || is_single)
    }

    /// For an element that is made by code or from data: the one place that holds its id, text or address.
    fn by_values(&self, element: &Element, without_pages: bool) -> Option<Location> {
        let attributes = ["id", "aria-label", "placeholder", "alt", "href", "src", "class"]
            .map(|name| element.attribute(name));
        let values = [Some(element.text.as_str())]
            .into_iter()
            .chain(attributes)
            .flatten()
            .filter(|value| value.len() > 2);
        let is_style =
            |place: &Location| super::project::STYLES.contains(&address::extension(&place.file).as_str());
        let found = values.filter_map(|value| {
            search::agreed(
                &self
                    .places_of(value, without_pages)
                    .into_iter()
                    .filter(|place| !is_style(place))
                    .collect::<Vec<_>>(),
            )
        });
        found.min_by_key(|place| place.line.is_none())
    }
}

impl Hints {
    fn favour(&self, file: &str) -> i32 {
        let drew_it = self
            .components
            .iter()
            .position(|component| component == file)
            .map_or(0, |nearness| if nearness < 2 { 3 } else { 1 });
        let on_page = if self.pages.iter().any(|page| page == file) {
            2
        } else {
            2 * i32::from(self.imported.contains(file))
        };
        drew_it + on_page
    }
}

/// The tags that become elements of the document when it is parsed.
fn tags_of(html: &str) -> Vec<Tag> {
    let (mut tags, mut inert) = (Vec::new(), 0_usize);
    tokens::scan(html, |token| match token {
        HtmlToken::Open(tag) if tag.name == "template" => inert += 1,
        HtmlToken::Close("template") => inert = inert.saturating_sub(1),
        HtmlToken::Open(tag) if inert == 0 => {
            let kept = tag.attributes.iter().filter(|it| matches!(&*it.name, "id" | "name" | "href" | "for"));
            tags.push(Tag { name: tag.name.clone(), attributes: kept.cloned().collect(), ..*tag });
        }
        _ => {}
    });
    tags
}
