//! Barriers that axe-core leaves to a person, where the markup alone shows them. The probe's barriers.js finds them.

use serde::Deserialize;
use serde_json::json;

use super::sighting::{Grouping, Sighting};
use crate::driver::{Page, Result};
use crate::layers::Rule;
use crate::record::{Layer, Severity};

/// Each has rare exceptions that the markup cannot show, so none blocks.
const fn warning(id: &'static str, summary: &'static str, explanation: &'static str) -> Rule {
    Rule { id, layer: Layer::Accessibility, severity: Severity::Warning, summary, explanation }
}

pub const RULES: &[&Rule] = &[
    &warning(
        "alt-is-file-name",
        "An image is described by its file name",
        "A screen reader says the file name, which tells nothing (WCAG 1.1.1). Describe the \
            image, or leave `alt` empty if it only decorates.",
    ),
    &warning(
        "contradictory-alt",
        "An image is both described and marked as decoration",
        "Screen readers skip it, so its description or title is lost (WCAG 1.1.1). Choose one of \
            the two.",
    ),
    &warning(
        "meaningless-name",
        "A link or image button has a name that says nothing",
        "In a list of links, a name such as `click here` does not say where it leads (WCAG \
            2.4.4). `Read more` stays quiet, unless the words meant to complete it are hidden from \
            screen readers too.",
    ),
    &warning(
        "ungrouped-choices",
        "Radio buttons or checkboxes are not tied to their question",
        "A screen reader announces each choice without what is being asked (WCAG 1.3.1). Put them \
            in a `fieldset` with a `legend`.",
    ),
    &warning(
        "unnamed-group",
        "A fieldset has no legend",
        "A screen reader announces a group with no name (WCAG 1.3.1). Give it a `legend`.",
    ),
    &warning(
        "duplicate-label",
        "Two fields of one form have the same label",
        "A screen reader cannot tell them apart (WCAG 2.4.6). Fields in different groups or rows \
            stay quiet.",
    ),
    &warning(
        "unannounced-hint",
        "A field's hint is not tied to it",
        "Someone who moves from field to field never hears the hint (WCAG 1.3.1). Point at it \
            with `aria-describedby`.",
    ),
    &warning(
        "table-without-headers",
        "A data table has no header cells",
        "A table with a caption or a head but no `th` leaves its values unexplained (WCAG 1.3.1). \
            A table for layout stays quiet.",
    ),
    &warning(
        "tangled-table",
        "A data table holds another, or its rows differ in width",
        "A screen reader announces values under the wrong headers (WCAG 1.3.1). Split the table, \
            or fill its rows.",
    ),
    &warning(
        "wrong-text-direction",
        "Text is laid out against the direction of its script",
        "Punctuation and numbers land on the wrong side (WCAG 1.3.2). Set `dir` on the element.",
    ),
    &warning(
        "list-in-looks-only",
        "A list is made of line breaks and asterisks",
        "A screen reader does not announce it as a list (WCAG 1.3.1). Use `ul` and `li`.",
    ),
    &warning(
        "heading-in-looks-only",
        "Text is styled and named as a heading without being one",
        "A screen reader cannot jump to it (WCAG 1.3.1). Use `h2` to `h6`.",
    ),
    &warning(
        "illegible-text",
        "A sentence is tiny, or its lines overlap",
        "Running text of nine pixels or less, or with lines closer than its letters are high, is \
            unreadable for many. Short labels stay quiet.",
    ),
    &warning(
        "button-ignores-space",
        "A link is announced as a button and ignores Space",
        "People who are told of a button press Space, and the page scrolls (WCAG 2.1.1). Drop the \
            role, or use a `button`.",
    ),
    &warning(
        "idle-tab-stop",
        "Plain text takes the keyboard's focus",
        "Tab stops on something that does nothing (WCAG 2.4.3). Remove its `tabindex`.",
    ),
    &warning(
        "backward-focus-order",
        "Tab goes backwards through a row of controls",
        "Floats or a reversed row put the controls in another order on screen than in the markup \
            (WCAG 2.4.3). Reorder the markup.",
    ),
    &warning(
        "hover-only-content",
        "A menu or tip opens on hover only",
        "A keyboard cannot bring it up (WCAG 2.1.1). Show it on `:focus-within` too.",
    ),
    &warning(
        "dialog-leaves-focus-behind",
        "A dialog opens without taking the focus",
        "The keyboard stays on the page behind it (WCAG 2.4.3). Use `showModal()`, or move the \
            focus in. It is checked in the states that the browser layer reaches.",
    ),
];

#[derive(Deserialize)]
struct Barrier {
    rule: String,
    reference: usize,
    failure: String,
}

pub(super) async fn find(page: &Page) -> Result<Vec<Sighting>> {
    let mut sightings = Vec::new();
    for Barrier { rule, reference, failure } in page.ask::<Vec<_>>("markupBarriers", json!([])).await? {
        let Some(rule) = RULES.iter().find(|known| known.id == rule) else { continue };
        let element = page.element(reference).await?;
        let failure = format!("`{}` {failure}.", element.brief());
        sightings.push(Sighting::of(rule, Grouping::Shared(String::new()), element, failure));
    }
    Ok(sightings)
}
