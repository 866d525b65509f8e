//! What a page's HTML says: its links, anchors and metadata.

pub mod css;
mod head;
mod link;
pub mod tokens;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

pub use head::{Head, Meta};
pub use link::{Link, LinkContext, LinkKind, links_of};
use tokens::HtmlToken;
pub use tokens::Tag;

use crate::driver::not_found::Appearance;
use crate::text;

/// Enough of a page's text to tell it from a not-found page.
const TEXT_LIMIT: usize = 20_000;
const LABEL_LIMIT: usize = 60;

#[derive(Debug, Default)]
pub struct Document {
    pub links: Vec<Link>,
    pub base: Option<String>,
    pub anchors: HashSet<Box<str>>,
    pub classes: HashSet<Box<str>>,
    pub font_uses: Vec<(String, String)>,
    pub head: Head,
    pub appearance: Appearance,
    pub has_scripts: bool,
    pub has_password: bool,
    /// The ids of its empty containers, which scripts may fill.
    pub mounts: Vec<String>,
    /// The same for pages that are made from one template.
    pub template: u64,
}

impl Document {
    pub fn read(html: &str) -> Self {
        let mut reader = DocumentReader::default();
        tokens::scan(html, |token| match token {
            HtmlToken::Open(tag) => reader.open(tag),
            HtmlToken::Close(name) => reader.close(name),
            HtmlToken::Text { text, line } => reader.text(text, line),
        });
        reader.finish()
    }

    /// Whether scripts make what the visitor sees.
    pub fn is_shell(&self) -> bool {
        let is_root =
            |id: &String| matches!(id.as_str(), "root" | "app" | "__next" | "__nuxt" | "view" | "outlet");
        let words = self.appearance.text.len();
        self.has_scripts
            && ((words < 40 && self.appearance.heading.is_empty())
                || (words < 600 && self.mounts.iter().any(is_root)))
    }

    /// Whether it asks for a password and shows little else.
    pub fn is_sign_in_form(&self) -> bool {
        self.has_password && self.appearance.text.len() < 1000
    }
}

#[derive(Default)]
struct DocumentReader {
    document: Document,
    /// The element whose text is not page text, such as `script`.
    raw: Option<(String, u32)>,
    /// How deep we are in elements that are not part of the page as it stands.
    inert: usize,
    svg: usize,
    /// The open link, and its text so far.
    label: Option<(usize, String)>,
    in_heading: bool,
    players: u32,
    /// The id of the container that was just opened.
    mount: Option<String>,
    /// Which kinds of element it holds, as bits.
    kinds: u64,
}

impl DocumentReader {
    fn open(&mut self, tag: &Tag) {
        let name = tag.name.as_str();
        self.mount = None;
        match name {
            "template" if tag.attribute("shadowrootmode").is_none() || self.inert > 0 => self.inert += 1,
            "script" | "style" | "title" | "noscript" | "textarea" | "iframe" => {
                self.raw = Some((tag.name.clone(), tag.line))
            }
            "svg" if !tag.self_closing => self.svg += 1,
            _ => {}
        }
        if self.inert > 0 || is_toolbar(tag) {
            return;
        }
        self.note_names(tag);
        self.note_head(tag);
        let first_link = self.document.links.len();
        if !tag.attributes.is_empty() {
            self.document.links.extend(links_of(tag));
        }
        let document = &mut self.document;
        if matches!(name, "video" | "audio") {
            self.players += 1;
        }
        let formats = document.links[first_link..]
            .iter_mut()
            .filter(|link| name == "source" && link.kind == LinkKind::Media);
        formats.for_each(|link| link.context = Some(Box::new(LinkContext::Format(self.players))));
        match name {
            "a" if document.links.len() > first_link => self.label = Some((first_link, String::new())),
            "h1" => self.in_heading = document.appearance.heading.is_empty(),
            "script" => document.has_scripts |= is_code(tag.value("type")),
            "img" | "canvas" | "video" | "iframe" | "input" | "select" | "textarea" => {
                document.appearance.objects += 1;
                document.has_password |= tag.value("type").eq_ignore_ascii_case("password");
            }
            "div" | "main" | "section" | "nav" | "ul" | "header" | "footer" => {
                self.mount = tag.attribute("id").map(|id| id.value.clone());
            }
            _ => {}
        }
        let landmarks = [
            "form", "canvas", "video", "audio", "table", "iframe", "dialog", "select", "button", "aside",
            "article",
        ];
        self.kinds |= landmarks.iter().position(|kind| *kind == name).map_or(0, |bit| 1 << bit);
    }

    fn note_names(&mut self, tag: &Tag) {
        for attribute in &tag.attributes {
            match attribute.name.as_str() {
                "id" => {
                    self.document.anchors.insert(attribute.value.as_str().into());
                }
                "name" if tag.name == "a" => {
                    self.document.anchors.insert(attribute.value.as_str().into());
                }
                "class" => {
                    for class in attribute.value.split_ascii_whitespace() {
                        if !self.document.classes.contains(class) {
                            self.document.classes.insert(class.into());
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn note_head(&mut self, tag: &Tag) {
        let document = &mut self.document;
        match tag.name.as_str() {
            "base" if document.base.is_none() => {
                document.base = tag.attribute("href").map(|href| href.value.trim().to_owned())
            }
            "title" if self.svg == 0 && document.head.title.is_none() => {
                document.head.title = Some(Meta { value: String::new(), line: Some(tag.line) });
            }
            _ => document.head.note(tag),
        }
    }

    fn close(&mut self, name: &str) {
        self.raw = None;
        self.document.mounts.extend(self.mount.take());
        match name {
            "template" => self.inert = self.inert.saturating_sub(1),
            "svg" => self.svg = self.svg.saturating_sub(1),
            "h1" => self.in_heading = false,
            "a" => {
                if let Some((index, label)) = self.label.take() {
                    self.document.links[index].label =
                        text::clip(&text::one_line(&label), LABEL_LIMIT).into();
                }
            }
            _ => {}
        }
    }

    fn text(&mut self, text: &str, line: u32) {
        let document = &mut self.document;
        match self.raw.as_ref().map(|(name, line)| (name.as_str(), *line)) {
            _ if self.inert > 0 => {}
            Some(("style", _)) => {
                let sheet = css::Sheet::read(text, line);
                document.links.extend(sheet.links);
                document.font_uses.extend(sheet.font_uses);
            }
            Some(("title", opened)) if self.svg == 0 => {
                if let Some(title) = document
                    .head
                    .title
                    .as_mut()
                    .filter(|title| title.line == Some(opened) && title.value.is_empty())
                {
                    title.value = text::one_line(text);
                }
            }
            Some(_) => {}
            None => {
                if let Some((_, label)) = self.label.as_mut().filter(|(_, label)| label.len() < 1000) {
                    label.push_str(text);
                }
                if self.in_heading {
                    document.appearance.heading.push_str(text);
                }
                let shown = &mut document.appearance.text;
                for word in text.split_whitespace() {
                    if shown.len() >= TEXT_LIMIT {
                        break;
                    }
                    shown.extend([word, " "]);
                }
            }
        }
    }

    fn finish(mut self) -> Document {
        let document = &mut self.document;
        let mut template = DefaultHasher::new();
        let code =
            document.links.iter().filter(|link| matches!(link.kind, LinkKind::Script | LinkKind::Style));
        code.for_each(|link| link.written.rsplit('/').next().hash(&mut template));
        (document.has_scripts, self.kinds).hash(&mut template);
        document.template = template.finish();

        document.appearance.heading = text::one_line(&document.appearance.heading);
        self.document
    }
}

fn is_code(script_type: &str) -> bool {
    let script_type = script_type.to_ascii_lowercase();
    script_type.is_empty()
        || ["module", "javascript", "babel", "ecmascript"].iter().any(|name| script_type.contains(name))
}

/// Whether a preview host injected this tag.
fn is_toolbar(tag: &Tag) -> bool {
    matches!(tag.name.as_str(), "script" | "iframe" | "link")
        && (tag.attribute("data-netlify-deploy-id").is_some()
            || is_toolbar_address(tag.value("src"))
            || is_toolbar_address(tag.value("href")))
}

/// Whether an address belongs to a preview host's toolbar or measurements, not to the site.
pub fn is_toolbar_address(address: &str) -> bool {
    const MARKS: [&str; 7] = [
        "//vercel.live/",
        "/_next-live/",
        "/_vercel/",
        "/.netlify/scripts/",
        "netlify-cdp-loader",
        "//app.netlify.com/cdp",
        "/cdn-cgi/",
    ];
    MARKS.iter().any(|mark| address.contains(mark))
}
