use serde::Deserialize;
use serde_json::json;

use super::sighting::{Grouping, Sighting};
use crate::driver::{Page, Result};
use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "mouse-only-control",
    layer: Layer::Accessibility,
    severity: Severity::Error,
    summary: "A control works with a mouse but not with a keyboard",
    explanation: "An element has a click handler and looks pressable, but Tab skips it, or it takes the focus and \
        ignores Enter and Space (WCAG 2.1.1). Backdrops, the items of a widget that arrow keys move through, \
        and a card that holds a real link stay quiet.\n\n\
        Use a `<button>`, or add `tabindex=\"0\"`, a role and a key handler.",
};

#[derive(Deserialize)]
struct MouseOnly {
    reference: usize,
    focusable: bool,
    name: String,
    shape: String,
}

pub(super) async fn find(page: &Page) -> Result<Vec<Sighting>> {
    let mut sightings = Vec::new();
    for control in page.ask::<Vec<MouseOnly>>("mouseOnlyControls", json!([])).await? {
        let element = page.element(control.reference).await?;
        let name = if control.name.is_empty() {
            format!("`{}`", element.brief())
        } else {
            format!("\"{}\"", control.name)
        };
        let failure = match control.focusable {
            true => format!(
                "The control {name} takes the focus but ignores Enter and Space, so only a mouse works it."
            ),
            false => format!("Tab skips the control {name}, so only a mouse reaches it."),
        };
        // The cells of a board or the cards of a list are one cause.
        let cause = if control.shape.ends_with(&element.tag) {
            Grouping::Element
        } else {
            Grouping::Shared(control.shape)
        };
        sightings.push(Sighting::of(&RULE, cause, element, failure));
    }
    Ok(sightings)
}
