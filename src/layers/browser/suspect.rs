//! Something that looked wrong once, and the words for it.

use std::collections::HashMap;

use url::Url;

use super::control::{Control, Kind, State};
use super::rules;
use crate::driver::Element;
use crate::driver::interpreter::{Fault, Stage, Stop};
use crate::layers::Rule;
use crate::record::script::{Expectation, Step};
use crate::record::{Finding, Script};
use crate::text;

#[derive(Debug, Clone)]
pub(super) struct Suspect {
    pub page: Url,
    pub script: Script,
    pub stop: Stop,
    /// Absent for a fault of the page as it loads.
    pub control: Option<Control>,
    pub element: Option<Element>,
    /// From how many other states it was tried.
    pub other_states: usize,
}

impl Suspect {
    pub fn on_load(state: &State, expectation: Expectation, stop: Stop) -> Self {
        let script = Script::new([&state.steps[..], &[Step::Expect(expectation)]].concat());
        Self { page: state.page.clone(), script, stop, control: None, element: None, other_states: 0 }
    }

    pub fn of(
        state: &State,
        control: &Control,
        steps: &[Step],
        expectation: Expectation,
        stop: Stop,
    ) -> Self {
        let looks_back = !matches!(
            expectation,
            Expectation::SomethingHappens
                | Expectation::DoesAsLabelled
                | Expectation::FormDelivers
                | Expectation::Uncovered(_)
        );
        let steps: Vec<_> =
            looks_back.then_some(Step::Watch).into_iter().chain(steps.iter().cloned()).collect();
        Self {
            control: Some(control.clone()),
            ..Self::on_load(&state.after(&steps, Vec::new()), expectation, stop)
        }
    }

    pub async fn seen_on(self, stage: &Stage<'_>) -> Self {
        Self { element: stage.subject_element().await, ..self }
    }

    /// Whether it is a fault even if it takes earlier presses to show. Two totals may rightly agree by chance.
    pub fn survives_use(&self) -> bool {
        matches!(self.stop.fault(), Some(Fault::Threw(_) | Fault::BrokenValue(_) | Fault::Frozen))
    }

    pub fn rule(&self) -> &'static Rule {
        match self.stop.fault() {
            Some(Fault::Frozen) => &rules::frozen_page::RULE,
            Some(Fault::Blank) => &rules::blank_page::RULE,
            Some(Fault::Covered) => &rules::covered_control::RULE,
            Some(Fault::WrongEffect) => &rules::wrong_effect::RULE,
            Some(Fault::Threw(_)) => &rules::uncaught_error::RULE,
            Some(Fault::RequestFailed(_)) => &rules::failed_request::RULE,
            Some(Fault::BrokenValue(_)) => &rules::broken_value::RULE,
            Some(Fault::FormReloads) => &rules::form_only_reloads::RULE,
            Some(Fault::FalseThanks) => &rules::false_thanks::RULE,
            Some(Fault::DroppedField) => &rules::dropped_field::RULE,
            Some(Fault::Silent(_)) => &rules::no_sound::RULE,
            Some(Fault::StuckScore(_)) => &rules::stuck_score::RULE,
            Some(Fault::IgnoredInput) => &rules::ignored_input::RULE,
            Some(Fault::UselessPurchase) => &rules::useless_upgrade::RULE,
            Some(Fault::Unmet) if self.total().is_some() => &rules::stale_total::RULE,
            Some(Fault::Unmet) => &rules::blank_page::RULE,
            Some(Fault::Dead(_)) | None => &rules::dead_control::RULE,
        }
    }

    pub fn is_at_phone_width(&self) -> bool {
        matches!(self.script.steps.first(), Some(Step::Resize { .. }))
    }

    fn total(&self) -> Option<String> {
        self.script.expectations().find_map(|expectation| match expectation {
            Expectation::NumberChanges(total) => {
                Some(total.name.clone().or(total.css.clone()).unwrap_or_default())
            }
            _ => None,
        })
    }

    /// The same for suspects with one cause. `path` and `file` say where a control of the page's own stands.
    pub fn cause(&self, path: &str, file: &str) -> String {
        let without_numbers = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
        match (self.stop.fault(), &self.control) {
            (Some(Fault::Threw(error)), _) => without_numbers(&error.message),
            (Some(Fault::RequestFailed(request)), _) => {
                format!("{} {}", request.method, without_numbers(request.url.path()))
            }
            (Some(Fault::BrokenValue(broken)), _) => format!("{} {}", broken.value, broken.place),
            (Some(Fault::Covered), _) => self.stop.seen().to_owned(),
            (Some(Fault::Silent(silence)), _) if let Some(why) = &silence.why => why.clone(),
            (Some(Fault::Unmet), Some(_)) => format!("{file} {}", self.total().unwrap_or_default()),
            (_, Some(control)) => {
                let name =
                    if control.name.is_empty() { self.element.as_ref().map(Element::brief) } else { None };
                let name = name.unwrap_or_else(|| text::fold(&control.name));
                format!("{} {name}", if control.shared { "" } else { file })
            }
            (_, None) => path.to_owned(),
        }
    }

    pub fn failure(&self, path: &str) -> String {
        let seen = self.stop.seen();
        let narrow = if self.is_at_phone_width() { " at phone width" } else { "" };
        let played = self.script.steps.iter().any(|step| matches!(step, Step::Play(_)));
        let Some(control) = &self.control else {
            return text::sentence(&match played {
                true => format!("when the game at {path} is played, {seen}"),
                false => format!("when {path} is opened, {seen}"),
            });
        };
        let label = control.label();
        text::sentence(&match (self.stop.fault(), control.kind) {
            (Some(Fault::Covered), _) => format!("{label} cannot be clicked{narrow}: {seen}"),
            (Some(Fault::Unmet), _) => {
                let amount = seen
                    .rsplit_once("but it ")
                    .map_or("stays as it was".to_owned(), |(_, rest)| rest.replace("stayed", "stays"));
                match control.kind {
                    _ if control.target.role.as_deref() == Some("slider") => {
                        format!("{label} moves, but the value beside it {amount}")
                    }
                    Kind::Choice => format!("{label} changes the price, but the total {amount}"),
                    Kind::Form => format!("{label} adds an amount, but the total {amount}"),
                    _ => format!("{label} changes the quantity, but the total {amount}"),
                }
            }
            (_, Kind::Form) => format!("when {label} is filled in and submitted{narrow}, {seen}"),
            (Some(Fault::Dead(_)), Kind::Choice) => {
                format!("{label} does nothing when it is changed{narrow}")
            }
            (Some(Fault::Dead(_)), _) => format!("{label} does nothing when it is clicked{narrow}"),
            (_, Kind::Choice | Kind::Quantity) => format!("when {label} is changed{narrow}, {seen}"),
            _ => format!("when {label} is clicked{narrow}, {seen}"),
        })
    }
}

/// Controls of different names that one line of a component or one handler serves have one cause.
pub(super) fn merge_by_line(mut findings: Vec<(Finding, Option<String>)>) -> Vec<Finding> {
    findings.sort_by(|(a, _), (b, _)| (a.state, &a.id).cmp(&(b.state, &b.id)));
    let mut first_at = HashMap::new();
    let mut ids = HashMap::new();
    for (finding, kind) in findings.iter().filter(|(finding, kind)| finding.line.is_some() && kind.is_some())
    {
        let first = first_at
            .entry((finding.rule.clone(), finding.state, finding.location(), kind))
            .or_insert(&finding.id);
        ids.entry(finding.id.clone()).or_insert_with(|| (*first).clone());
    }
    let merged = |(finding, _): (Finding, _)| Finding {
        id: ids.get(&finding.id).unwrap_or(&finding.id).clone(),
        ..finding
    };
    findings.into_iter().map(merged).collect()
}
