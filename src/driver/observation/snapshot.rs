//! A page as it stands.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::content::Content;
use super::control::{Control, TreePath};
use crate::record::script::Target;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Snapshot {
    pub address: String,
    /// The visible text, a block each.
    pub text: Vec<String>,
    /// Whether it has no text, picture, canvas or control.
    pub empty: bool,
    /// How many pictures, canvases and frames it shows outside its header and footer.
    pub pictures: usize,
    pub controls: Vec<Control>,
    /// The names of the controls that the config asks to avoid.
    pub avoided: Vec<String>,
    /// How many further copies of its controls there are.
    pub unlisted: usize,
    pub fields: Vec<FieldState>,
    pub numbers: Vec<ShownNumber>,
    pub collections: Vec<Collection>,
    pub dialogs: Vec<String>,
    pub alerts: Vec<String>,
    /// Whether the focus is in a field that takes typing.
    pub editing: bool,
    pub storage: BTreeMap<String, String>,
    /// A digest of what its canvases show.
    pub canvas: i64,
    /// Whether it has a canvas, or listens for keys outside its fields.
    pub playable: bool,
    pub sounding: bool,
    /// A selector for what shows that it is still loading.
    pub busy: Option<String>,
    /// On a page with little text: a block of it that its scripts write when they catch an error.
    pub apology: Option<String>,
    pub transparent: Vec<TransparentBlock>,
    pub broken: Vec<BrokenValue>,
    /// The colour behind everything, which a theme changes.
    pub backdrop: String,
    /// Empty unless the page is compared with another site's.
    pub content: Content,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct FieldState {
    pub name: String,
    /// Its type, such as email or textarea.
    pub kind: String,
    pub value: String,
}

/// A number on the page.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ShownNumber {
    pub value: f64,
    pub money: bool,
    /// The short text in which it stands.
    pub text: String,
    pub label: String,
    /// A selector, if it has a lasting id.
    pub id: Option<String>,
    pub shape: String,
    pub path: TreePath,
    /// The place of the row that holds it.
    pub row: Option<u32>,
    pub field: bool,
    pub in_control: bool,
    pub output: bool,
    pub shared: bool,
}

/// Alike siblings, as rows of cells.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Collection {
    pub shape: String,
    pub rows: Vec<Vec<String>>,
}

/// Text that holds its place in the page with an opacity of zero.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct TransparentBlock {
    pub target: Target,
    pub reference: usize,
    pub text: String,
    /// Whether it has an animation that keeps neither its first frame nor its last.
    pub animated: bool,
    pub headed: bool,
}

/// NaN, undefined or the like, on screen.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
pub struct BrokenValue {
    pub value: String,
    /// The text in which it stands.
    pub text: String,
    pub reference: usize,
    /// A selector for its element.
    pub place: String,
    /// Whether the site's own markup or scripts spell that text out.
    pub authored: bool,
}

impl Snapshot {
    /// Whether it holds so little beside its header and footer that it may stand in for the real page.
    pub fn is_sparse(&self) -> bool {
        let (shared, own): (Vec<_>, Vec<_>) = self.controls.iter().partition(|control| control.shared);
        let frame: usize = shared.iter().map(|control| control.name.len()).sum();
        let length: usize = self.text.iter().map(String::len).sum();
        length < frame + 300
            && own.len() <= 2
            && self.fields.is_empty()
            && self.pictures <= 1
            && !self.playable
    }

    pub fn asks_for_password(&self) -> bool {
        self.fields.iter().any(|field| field.kind == "password")
    }

    /// Whether it is a sign-in form and little else.
    pub fn only_asks_to_sign_in(&self) -> bool {
        let length: usize = self.text.iter().map(String::len).sum();
        self.asks_for_password() && self.controls.len() <= 12 && length < 800
    }
}
