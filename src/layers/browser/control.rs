//! A control, and a state of a page in which it shows.

use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::Run;
use crate::driver::Page;
use crate::driver::interpreter::{Stage, Stop};
use crate::record::script::{Step, Target};
use crate::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Kind {
    Button,
    /// It leads somewhere by its address alone.
    Link,
    /// The button that submits some fields, or a field that Enter submits.
    Form,
    /// A checkbox, a radio button, a list or a slider.
    Choice,
    Quantity,
    /// Any other element that has a click handler.
    Listener,
    /// It has nothing but a pointing cursor.
    Pointer,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Control {
    pub target: Target,
    /// What must be hovered over for it to show.
    pub hover: Option<Target>,
    pub kind: Kind,
    pub name: String,
    /// The words of its id and classes.
    pub words: String,
    /// Its tag and classes and its parent's, which the items of a list share.
    pub shape: String,
    pub href: String,
    /// A hash of its handlers' source; zero if it has none that does anything.
    pub wiring: u32,
    /// Whether its attributes ask for behaviour that a library or the browser gives.
    pub declared: bool,
    /// Whether a listener on the whole page may pick it out in a way that we cannot see.
    pub delegated: bool,
    /// Whether it stands in a header, a footer or a menu.
    pub shared: bool,
    /// Whether it may rightly do nothing, as the open tab and a drag handle do.
    pub may_rest: bool,
    /// Whether it is the very control whose press led to this state, as a turned card is.
    pub repeated: bool,
    /// Whether it may change what other controls do.
    pub sets_mode: bool,
    /// A calculator's operator shows nothing until the next digit.
    pub on_keypad: bool,
    pub near_fields: bool,
    pub disabled: bool,
    /// Whether a dialog or a panel has to be put away first.
    pub behind: bool,
    pub captcha: bool,
    /// For a list, a slider or a quantity: another value to give it.
    pub value: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
pub(super) struct Listing {
    pub list: Vec<Control>,
    pub avoided: Vec<String>,
    /// How many there were beyond the limit.
    pub more: usize,
}

#[derive(Debug, Clone)]
pub(super) struct State {
    pub page: Url,
    /// The steps that lead here from a clean context.
    pub steps: Vec<Step>,
    pub controls: Vec<Control>,
    /// The errors that the page throws with no input at all.
    pub load_errors: Vec<String>,
    /// The site's own scripts that the page loads.
    pub scripts: Vec<Url>,
}

impl Control {
    pub fn steps(&self) -> Vec<Step> {
        let target = self.target.clone();
        let own = match (self.kind, self.value.clone()) {
            (Kind::Form, _) => vec![Step::Fill(target.clone()), Step::Submit(target)],
            (_, Some(option)) if target.role.as_deref() == Some("combobox") => {
                vec![Step::Select { from: target, option }]
            }
            (_, Some(text)) => {
                vec![Step::Type { into: target, text, env: None }, Step::Press("Tab".to_owned())]
            }
            (_, None) => vec![Step::Click(target)],
        };
        self.hover.clone().map(Step::Hover).into_iter().chain(own).collect()
    }

    /// A form's button may wait for its fields.
    pub fn is_usable(&self) -> bool {
        !self.behind && (!self.disabled || self.kind == Kind::Form)
    }

    pub fn is_wired(&self) -> bool {
        self.wiring != 0 || self.declared
    }

    /// The same for controls that may be expected to behave alike.
    pub fn key(&self) -> String {
        let Self { kind, shape, wiring, .. } = self;
        let name = if *kind == Kind::Link && *wiring == 0 { &self.href } else { &self.name };
        // A count in a label changes with use; on a keypad it is the label.
        let name: String = name.chars().filter(|c| !c.is_ascii_digit() || name.len() < 3).collect();
        let id = self.target.css.as_deref().filter(|css| css.starts_with('#')).unwrap_or_default();
        format!("{kind:?} {name} {id} {shape} {wiring}")
    }

    /// Such as `the "Add to cart" button`.
    pub fn label(&self) -> String {
        let role = match self.target.role.as_deref() {
            Some("combobox") => "list",
            Some("textbox" | "searchbox" | "spinbutton") => "field",
            Some(role @ ("button" | "link" | "tab" | "checkbox" | "switch" | "slider")) => role,
            _ => "control",
        };
        let name = match (self.name.is_empty(), &self.target.css) {
            (true, Some(css)) => format!("`{css}`"),
            _ => format!("\"{}\"", text::clip(&self.name, 50)),
        };
        if self.kind == Kind::Form && role != "field" {
            format!("the form with the {name} {role}")
        } else {
            format!("the {name} {role}")
        }
    }
}

impl Run<'_> {
    pub async fn controls(&self, page: &Page, in_banner: bool) -> Result<Vec<Control>, Stop> {
        let listing: Listing = page.ask("controls", json!([self.context.settings.avoid, in_banner])).await?;
        self.tally(|tally| {
            listing
                .avoided
                .iter()
                .for_each(|name| tally.leave_out("Avoided, as the config asks", format!("\"{name}\"")));
            if listing.more > 0 {
                tally.leave_out("Controls past the first 400", self.browser.path_of(&page.url()));
            }
        });
        Ok(listing.list)
    }
}

impl State {
    /// `next` is the step to come, for whose sake a consent banner may be left standing.
    pub async fn enter<'p>(&self, page: &'p Page, next: &[Step]) -> Result<Stage<'p>, Stop> {
        let mut stage = Stage::new(page);
        let all = [&self.steps, next].concat();
        for (index, step) in self.steps.iter().enumerate() {
            stage.step(step, &all[index + 1..]).await?;
        }
        Ok(stage)
    }

    pub fn after(&self, steps: &[Step], controls: Vec<Control>) -> Self {
        Self { steps: [&self.steps, steps].concat(), controls, ..self.clone() }
    }

    /// How many inputs lie behind it.
    pub fn depth(&self) -> usize {
        self.steps.iter().filter(|step| !matches!(step, Step::Go(_) | Step::Resize { .. })).count()
    }
}
