use serde::{Deserialize, Serialize};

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
}

/// A position in a served resource. Both numbers count from zero, and columns in UTF-16 units.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CodePosition {
    pub url: String,
    pub line: u32,
    pub column: u32,
}
