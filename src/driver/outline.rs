//! What a page offers, in brief.

use serde::Deserialize;
use serde_json::json;

use super::error::Result;
use super::not_found::Appearance;
use super::page::Page;
use crate::record::script::Target;

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Outline {
    pub title: String,
    pub headings: Vec<String>,
    pub links: Vec<OutlineLink>,
    /// Buttons, and whatever acts like one.
    pub controls: Vec<Target>,
    pub forms: Vec<Form>,
    /// Roles and names, a line each and indented, for a model to read.
    pub tree: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct OutlineLink {
    pub name: String,
    pub href: String,
}

/// Fields and the button that submits them, with or without a form element.
#[derive(Debug, Clone, Deserialize)]
pub struct Form {
    /// What `fill` and `submit` take.
    pub target: Target,
    /// The name of its button.
    pub submit: String,
    /// The nearest heading.
    pub heading: String,
    /// The words of its id, classes, name and label.
    pub words: String,
    pub fields: Vec<Field>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Field {
    pub label: String,
    /// Such as email, text or textarea.
    pub kind: String,
    pub words: String,
}

impl Page {
    pub async fn outline(&self) -> Result<Outline> {
        self.ask("outline", json!([])).await
    }

    pub async fn appearance(&self) -> Result<Appearance> {
        self.ask("appearance", json!([])).await
    }
}
