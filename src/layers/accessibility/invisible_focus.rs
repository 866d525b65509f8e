use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use serde_json::json;

use super::sighting::{Grouping, Sighting};
use crate::driver::{Page, Result, lock};
use crate::layers::Rule;
use crate::record::{Layer, Severity};

pub const RULE: Rule = Rule {
    id: "invisible-focus",
    layer: Layer::Accessibility,
    severity: Severity::Error,
    summary: "Nothing on screen shows where the keyboard's focus is",
    explanation: "Tab stops on an element, and the screen is the same, pixel for pixel, as without the focus \
        (WCAG 2.4.7): its outline was removed, or the element is out of sight, as in a closed drawer. Any visible \
        change counts as an indicator, and so does a text field's caret.\n\n\
        Give `:focus-visible` an outline, and hide what is closed with `hidden`, `inert` or `visibility`.",
};

const MOST_SHAPES: usize = 25;

/// Whether the focus is invisible, by an element's markup and how it looks with the focus.
pub(super) type Verdicts = Arc<Mutex<HashMap<(String, u32), bool>>>;

#[derive(Deserialize)]
struct FocusLook {
    looks: u32,
    shown: bool,
    outlined: bool,
    /// Whether the focus went where we put it.
    held: bool,
}

pub(super) async fn find(page: &Page, verdicts: &Verdicts) -> Result<Vec<Sighting>> {
    let mut sightings = Vec::new();
    for same in page.ask::<Vec<Vec<usize>>>("unmarkedShapes", json!([])).await?.into_iter().take(MOST_SHAPES)
    {
        let Some(&first) = same.first() else { continue };
        let Some(shown) = hides_focus(page, first, verdicts).await? else { continue };
        for reference in same {
            let element = page.element(reference).await?;
            let (cause, failure) = match shown {
                true => {
                    ("unmarked", format!("Nothing on screen changes when Tab reaches `{}`.", element.brief()))
                }
                false => ("unseen", format!("Tab stops on `{}`, which cannot be seen.", element.brief())),
            };
            sightings.push(Sighting {
                visual: true,
                ..Sighting::of(&RULE, Grouping::Shared(cause.to_owned()), element, failure)
            });
        }
    }
    Ok(sightings)
}

/// If the focus cannot be seen on this element: whether the element itself can.
async fn hides_focus(page: &Page, reference: usize, verdicts: &Verdicts) -> Result<Option<bool>> {
    let focused: FocusLook = page.ask("showFocus", json!([reference, true])).await?;
    if !focused.held || (focused.shown && focused.outlined) {
        return Ok(None);
    }
    let key =
        (page.ask::<crate::driver::Element>("element", json!([reference])).await?.brief(), focused.looks);
    let known = lock(verdicts).get(&key).copied();
    let invisible = match known {
        Some(invisible) => invisible,
        None => {
            let blurred: FocusLook = page.ask("showFocus", json!([reference, false])).await?;
            let restyled = focused.shown && blurred.looks != focused.looks;
            blurred.held && !restyled && same_picture(page, reference).await?
        }
    };
    lock(verdicts).insert(key, invisible);
    Ok(invisible.then_some(focused.shown))
}

async fn same_picture(page: &Page, reference: usize) -> Result<bool> {
    let without = page.screenshot().await?;
    page.ask::<FocusLook>("showFocus", json!([reference, true])).await?;
    Ok(page.screenshot().await? == without)
}
