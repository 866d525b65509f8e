//! Runs the real axe-core, in a world of its own that the page's scripts cannot disturb.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::sighting::{Grouping, Sighting};
use crate::driver::{Page, Result};
use crate::record::Severity;
use crate::text;

pub(super) const SOURCE: &str = include_str!(concat!(env!("OUT_DIR"), "/axe.min.js"));
const RUN: &str = include_str!("run_axe.js");
const LIMIT: Duration = Duration::from_secs(90);

/// Rules whose result depends on the page's style sheets.
const VISUAL: [&str; 4] =
    ["color-contrast", "link-in-text-block", "scrollable-region-focusable", "target-size"];

/// Rules that a page seems to break while a modal widget rightly hides it.
const OF_THE_BACKGROUND: [&str; 5] =
    ["aria-hidden-focus", "landmark-one-main", "page-has-heading-one", "region", "bypass"];

#[derive(Deserialize)]
struct AxeNode {
    rule: String,
    help: String,
    link: String,
    wcag: bool,
    certain: bool,
    path: Value,
    message: String,
    /// For contrast: the two colours.
    colours: Option<String>,
}

pub(super) fn version() -> &'static str {
    SOURCE.split_whitespace().find_map(|word| word.strip_prefix('v')).unwrap_or_default()
}

/// axe-core, loaded into a page and its own frames.
pub(super) struct Axe<'p> {
    page: &'p Page,
    top_world: Option<u64>,
}

impl<'p> Axe<'p> {
    pub async fn load(page: &'p Page) -> Result<Self> {
        let tree = page.call("Page.getFrameTree", json!({})).await?;
        let mut top_world = None;
        for frame in own_frames(&tree["frameTree"], &tree["frameTree"]["frame"]["securityOrigin"]) {
            let world = page
                .call("Page.createIsolatedWorld", json!({ "frameId": frame, "worldName": "axe" }))
                .await?;
            let world = world["executionContextId"].as_u64();
            page.eval_in::<Value>(world, &format!("{SOURCE};0"), LIMIT).await?;
            top_world = top_world.or(world);
        }
        Ok(Self { page, top_world })
    }

    pub async fn run(&self, names_only: bool) -> Result<Vec<Sighting>> {
        let nodes: Vec<AxeNode> =
            self.page.eval_in(self.top_world, &format!("{RUN}\nrunAxe({names_only})"), LIMIT).await?;
        let is_in_modal: bool = self.page.ask("isInModalWidget", json!([])).await?;
        let mut sightings = Vec::new();
        let is_behind = |node: &AxeNode| {
            OF_THE_BACKGROUND.contains(&node.rule.as_str())
                || (!node.certain && node.rule == "color-contrast")
        };
        for node in nodes.into_iter().filter(|node| !(is_in_modal && is_behind(node))) {
            let Some(reference) = self.page.ask("findByPath", json!([node.path])).await? else { continue };
            if !self.is_excused(&node, reference).await? {
                sightings.push(sighting(node, self.page.element(reference).await?));
            }
        }
        Ok(sightings)
    }

    async fn is_excused(&self, node: &AxeNode, reference: usize) -> Result<bool> {
        match node.rule.as_str() {
            "aria-hidden-focus" => self.page.ask("isFocusGuard", json!([reference])).await,
            // A framework that crashes takes these with it, and the blank page is the fault.
            "document-title" | "html-has-lang" => self.page.ask("isEmpty", json!([])).await,
            _ => Ok(false),
        }
    }
}

/// Another origin's frame is its owner's to mend.
fn own_frames<'t>(tree: &'t Value, origin: &Value) -> Vec<&'t Value> {
    let own = |child: &&Value| {
        child["frame"]["securityOrigin"] == *origin
            || child["frame"]["url"].as_str().is_some_and(|url| url.starts_with("about:"))
    };
    let children = tree["childFrames"].as_array().into_iter().flatten().filter(own);
    std::iter::once(&tree["frame"]["id"])
        .chain(children.flat_map(|child| own_frames(child, origin)))
        .take(12)
        .collect()
}

fn sighting(node: AxeNode, element: crate::driver::Element) -> Sighting {
    let about_page = matches!(element.tag.as_str(), "html" | "meta");
    let cause = match &node.colours {
        _ if !node.certain => Grouping::Shared("undecided".to_owned()),
        Some(colours) => Grouping::Shared(colours.clone()),
        None if about_page || !node.wcag => Grouping::Shared(String::new()),
        None => Grouping::Element,
    };
    let subject = if about_page { "the page".to_owned() } else { format!("`{}`", element.brief()) };
    let (help, message) = (node.help.trim_end_matches('.'), node.message.trim_end_matches('.'));
    let failure = match (node.certain, &node.colours) {
        (true, Some(colours)) => format!("The text of {subject} is hard to read: {colours} {message}."),
        (true, None) => format!("{help}, and {subject} does not meet that."),
        (false, _) => format!("{help}, and axe-core cannot tell whether {subject} meets that."),
    };
    Sighting {
        severity: if node.wcag { Severity::Error } else { Severity::Warning },
        visual: VISUAL.contains(&node.rule.as_str()),
        doubt: (!node.certain)
            .then(|| text::sentence(if message.is_empty() { "it needs a person's eye" } else { message })),
        observed: node
            .colours
            .is_none()
            .then(|| text::sentence(message))
            .filter(|_| node.certain && !message.is_empty()),
        suggestion: Some(format!("See {}", node.link.split('?').next().unwrap_or_default())),
        ..Sighting::new(node.rule, cause, element, failure)
    }
}
