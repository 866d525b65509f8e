//! A page's metadata.

use super::{Tag, link};
use crate::text;

/// A value of the page's head, and its line in the served text.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Meta {
    pub value: String,
    /// Absent if a script set it.
    pub line: Option<u32>,
}

#[derive(Debug, Clone, Default)]
pub struct Head {
    pub title: Option<Meta>,
    /// Every `<meta>` that has a `name` or `property`, which is in lower case.
    pub metas: Vec<(String, Meta)>,
    pub canonical: Option<Meta>,
    pub has_icon: bool,
    /// Whether it sends the visitor on to another page.
    pub refreshes: bool,
}

impl Head {
    /// The last of its name, since scripts add theirs after the served one.
    pub fn meta(&self, name: &str) -> Option<&Meta> {
        self.metas.iter().rfind(|(key, _)| key == name).map(|(_, meta)| meta)
    }

    /// Takes in a `<meta>` or a `<link>`.
    pub fn note(&mut self, tag: &Tag) {
        let meta = |name: &str| {
            let line = tag.attribute(name).map_or(tag.line, |attribute| attribute.line);
            Meta { value: text::one_line(tag.value(name)), line: Some(line) }
        };
        match tag.name.as_str() {
            "meta" if tag.value("http-equiv").eq_ignore_ascii_case("refresh") => {
                self.refreshes = link::refresh_target(tag.value("content")).is_some();
            }
            "meta" if self.metas.len() < 100 => {
                let names =
                    [tag.value("name"), tag.value("property")].into_iter().filter(|name| !name.is_empty());
                self.metas.extend(names.map(|name| (name.to_ascii_lowercase(), meta("content"))));
            }
            "link" if tag.value("rel").eq_ignore_ascii_case("canonical") => {
                self.canonical = Some(meta("href"))
            }
            "link" => self.has_icon |= tag.value("rel").to_ascii_lowercase().contains("icon"),
            _ => {}
        }
    }
}
