use serde_json::json;

use super::sighting::{Grouping, Sighting};
use super::tab_walk;
use crate::driver::{InputPhase, Page, Patience, Result};
use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "keyboard-trap",
    layer: Layer::Accessibility,
    severity: Severity::Error,
    summary: "The focus goes into a part of the page and no key brings it out",
    explanation: "Tab goes round the same few elements and never reaches the rest of the page, also after Escape \
        (WCAG 2.1.2). A dialog that Escape closes, or that holds a close button, is no trap.\n\n\
        Let Tab through, or close the part on Escape.",
};

pub(super) async fn confirm(page: &Page, inside: usize) -> Result<Option<Sighting>> {
    let element = page.element(inside).await?;
    page.ask::<()>("release", json!([])).await?;
    page.ask::<InputPhase>("beginInput", json!([null, {}])).await?;
    page.press("Escape").await?;
    page.settle(Patience::Input).await?;
    if tab_walk::walk(page).await?.trap.is_none() {
        return Ok(None);
    }
    let failure =
        format!("Tab cannot move the focus past `{}`, and Escape does not free it.", element.brief());
    Ok(Some(Sighting::of(&RULE, Grouping::Element, element, failure)))
}
