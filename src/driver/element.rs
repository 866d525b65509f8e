use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::text;

static BUILD_HASH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[-.](?:[\w-]{0,7}[A-Z\d][\w-]{4,7}[A-Za-z][\w-]?|[0-9a-f]{8,})(\.\w+)$|\?.*$")
        .expect("valid pattern")
});
static STATE_CLASS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(css|sc|jsx|svelte|astro)-|^(is-)?(active|open|selected|current|show)$")
        .expect("valid pattern")
});

/// What the probe tells about an element, enough to find its markup in the source.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Element {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    /// Its visible text, on one line and cut short.
    pub text: String,
    /// Its place among the document's elements of the same tag, and how many there are.
    pub index: usize,
    pub same_tag: usize,
    /// Its ancestors, nearest first, each with its tag and attributes only.
    pub ancestors: Vec<Element>,
    /// The nearest text before or around it, for an element that has none.
    pub nearby_text: String,
    /// The address of its frame, if that is not the page itself.
    pub frame: Option<String>,
    /// The functions of the framework components that rendered it, nearest first.
    pub components: Vec<CodePosition>,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Short markup by which a person would know it, with nothing that a rebuild or a click changes.
    pub fn brief(&self) -> String {
        let generated = |word: &str| {
            word.contains([':', '[', '_', '«']) || word.chars().filter(char::is_ascii_digit).count() > 2
        };
        let mut brief = format!("<{}", self.tag);
        for name in ["id", "name", "type", "role", "href", "src", "placeholder", "aria-label"] {
            let value =
                self.attribute(name).filter(|value| !value.is_empty() && (name != "id" || !generated(value)));
            // A bundler appends a hash to a file's name, and a relative path differs from page to page.
            let value = value.map(|value| match name {
                "src" | "href" => BUILD_HASH.replace(value.trim_start_matches(['.', '/']), "$1"),
                _ => value.into(),
            });
            brief.extend(value.map(|value| format!(" {name}=\"{}\"", text::clip(&value, 60))));
        }
        let classes = self.attribute("class").unwrap_or_default().split_whitespace();
        let lasting = classes.filter(|class| !generated(class) && !STATE_CLASS.is_match(class));
        let classes = lasting.take(2).collect::<Vec<_>>().join(" ");
        if !classes.is_empty() && brief.len() == self.tag.len() + 1 {
            brief += &format!(" class=\"{classes}\"");
        }
        format!("{brief}>{}", text::clip(&self.text, 40))
    }
}

/// A position in a served resource. Both numbers count from zero, and columns in UTF-16 units.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CodePosition {
    pub url: String,
    pub line: u32,
    pub column: u32,
}
