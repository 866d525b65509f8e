//! The addresses that a tag refers to.

use super::Tag;
use crate::driver::{CodePosition, Element};

/// What an address is used for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LinkKind {
    Link,
    Frame,
    Image,
    Script,
    Style,
    Font,
    Media,
    Icon,
    /// A manifest, a feed, a preload: visitors do not see it fail.
    Hint,
    Canonical,
    /// An Open Graph or Twitter card target.
    Social,
    SitemapEntry,
    Sitemap,
}

/// An address as it is written in a page, a style sheet or a sitemap.
#[derive(Debug, Clone)]
pub struct Link {
    pub written: Box<str>,
    pub kind: LinkKind,
    /// In the served text; absent for what a script added.
    pub line: Option<u32>,
    /// A link's text.
    pub label: Box<str>,
    /// Whether it asks "Are you sure?" before it is followed.
    pub asks_first: bool,
    pub context: Option<Box<LinkContext>>,
}

#[derive(Debug, Clone)]
pub enum LinkContext {
    /// A script added this element.
    Rendered(Element),
    /// A script or a style sheet made the browser ask for it.
    Requested(Vec<CodePosition>),
    /// It matters only where this CSS selector matches.
    Selector(String),
    /// One of the sources of a `@font-face`, which are told from the next one's by `face`.
    FontFace { family: String, face: u32 },
    /// One of the `<source>` formats of a player, which are told from the next one's by this number.
    Format(u32),
    /// The attributes of the link say that a script handles its click.
    Handled,
}

impl Link {
    pub fn new(written: &str, kind: LinkKind, line: Option<u32>) -> Self {
        Self {
            written: written.trim().into(),
            kind,
            line,
            label: Box::default(),
            asks_first: false,
            context: None,
        }
    }

    pub fn within(mut self, context: LinkContext) -> Self {
        self.context = Some(Box::new(context));
        self
    }
}

impl LinkKind {
    /// Whether it leads to a page, rather than to a part of one.
    pub fn navigates(self) -> bool {
        matches!(self, Self::Link | Self::Frame | Self::Canonical | Self::SitemapEntry)
    }
}

pub fn links_of(tag: &Tag) -> Vec<Link> {
    let mut links = Vec::new();
    for attribute in &tag.attributes {
        let link = |written: &str, kind| Link::new(written, kind, Some(attribute.line));
        match (tag.name.as_str(), attribute.name.as_str()) {
            ("img" | "source", "srcset") | ("link", "imagesrcset") => {
                links.extend(
                    srcset(&attribute.value).into_iter().map(|written| link(written, LinkKind::Image)),
                );
            }
            ("meta", "content") if tag.value("http-equiv").eq_ignore_ascii_case("refresh") => {
                links.extend(refresh_target(&attribute.value).map(|written| link(written, LinkKind::Link)));
            }
            (_, "style") if attribute.value.contains('(') => {
                links.extend(super::css::inline(&attribute.value, attribute.line))
            }
            (_, name) => links.extend(kind_of(tag, name).map(|kind| link(&attribute.value, kind))),
        }
    }
    links.retain(|link| !link.written.is_empty());
    let cancels = ["return false", "preventDefault"].iter().any(|code| tag.value("onclick").contains(code));
    let asks_first = tag.value("onclick").contains("confirm(")
        || tag.attributes.iter().any(|it| it.name.ends_with("-confirm"));
    links.iter_mut().for_each(|link| link.asks_first = asks_first);
    let is_control = tag.attributes.iter().any(|it| it.name.ends_with("toggle") || it.name == "data-method");
    if tag.name == "a" && (cancels || is_control) {
        links = links.into_iter().map(|link| link.within(LinkContext::Handled)).collect();
    }
    links
}

fn kind_of(tag: &Tag, attribute: &str) -> Option<LinkKind> {
    Some(match (tag.name.as_str(), attribute) {
        ("a" | "area", "href") => LinkKind::Link,
        ("iframe" | "frame", "src") => LinkKind::Frame,
        ("img", "src") | ("video", "poster") | ("image" | "use", "href" | "xlink:href") => LinkKind::Image,
        ("input", "src") if tag.value("type").eq_ignore_ascii_case("image") => LinkKind::Image,
        ("script", "src") if tag.attribute("nomodule").is_some() => LinkKind::Hint,
        ("script", "src") => LinkKind::Script,
        ("video" | "audio" | "source" | "track" | "embed", "src") | ("object", "data") => LinkKind::Media,
        ("link", "href") => kind_of_relation(&tag.value("rel").to_ascii_lowercase())?,
        ("meta", "content") => {
            let name = tag.attribute("property").or(tag.attribute("name"))?.value.trim().to_ascii_lowercase();
            let targets = ["og:url", "og:image", "og:image:url", "og:image:secure_url", "twitter:image"];
            targets.contains(&name.as_str()).then_some(LinkKind::Social)?
        }
        _ => return None,
    })
}

fn kind_of_relation(relations: &str) -> Option<LinkKind> {
    let kind = |relation: &str| match relation {
        "stylesheet" => Some(LinkKind::Style),
        "modulepreload" => Some(LinkKind::Script),
        "canonical" => Some(LinkKind::Canonical),
        "sitemap" => Some(LinkKind::Sitemap),
        "manifest" | "preload" | "alternate" => Some(LinkKind::Hint),
        icon if icon.contains("icon") || icon.starts_with("apple-touch") => Some(LinkKind::Icon),
        _ => None,
    };
    relations.split_ascii_whitespace().filter_map(kind).min()
}

/// An address may hold commas, so only one at its end or after its descriptor separates candidates.
fn srcset(mut rest: &str) -> Vec<&str> {
    let mut addresses = Vec::new();
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == ',');
        let Some(address) = rest.split_ascii_whitespace().next() else { return addresses };
        rest = &rest[address.len()..];
        if !address.ends_with(',') {
            rest = rest.split_once(',').map_or("", |(_, next)| next);
        }
        addresses.push(address.trim_end_matches(','));
    }
}

pub(super) fn refresh_target(content: &str) -> Option<&str> {
    let target = content.split_once([';', ','])?.1.trim();
    let named = target.split_once('=').filter(|(key, _)| key.trim().eq_ignore_ascii_case("url"));
    Some(named.map_or(target, |(_, target)| target).trim().trim_matches(['"', '\'']))
}
