//! A fault that was seen once, the scripts that should show it again, and the words for it.

use std::collections::HashMap;

use url::Url;

use super::doubt::Doubt;
use super::rule::{BrowserRule, Cause, Fault};
use crate::driver::Element;
use crate::driver::observation::{Control, ControlKind, Halt, Moment};
use crate::record::Script;
use crate::record::script::{Expectation, Step};
use crate::text;

#[derive(Clone)]
pub(super) struct Suspect {
    pub rule: &'static BrowserRule,
    pub fault: Fault,
    pub doubt: Option<Doubt>,
    pub page: Url,
    pub script: Script,
    /// Every step that was taken, if `script` leaves some out.
    pub history: Option<Script>,
    /// Absent for a fault of the page as it loads or is played.
    pub control: Option<Control>,
    pub element: Option<Element>,
}

impl Suspect {
    pub fn new(rule: &'static BrowserRule, fault: Fault, moment: Moment) -> Option<Self> {
        let now = moment.now();
        let looks_back = matches!(
            fault.expectation,
            Expectation::NoError
                | Expectation::NoBrokenValue
                | Expectation::Sound
                | Expectation::NumberChanges(_)
        );
        let watches = looks_back && !now.is_load();
        let own = now.steps().filter(|_| !matches!(now.halt, Some(Halt::Covered(_)))).cloned();
        let ending: Vec<_> = own.chain([Step::Expect(fault.expectation.clone())]).collect();
        let script = |mut steps: Vec<Step>| {
            if watches {
                steps.insert(
                    steps.len().saturating_sub(moment.index - moment.input_began().index),
                    Step::Watch,
                );
            }
            Script::new([steps, ending.clone()].concat())
        };
        let history = script(moment.trace.steps_before(moment.index));
        let short = now.shortcut.clone().map(script).filter(|short| *short != history);
        let is_input = !now.is_load() && !matches!(now.step, Step::Resize { .. });
        Some(Self {
            rule,
            doubt: Doubt::of(moment, &fault.dependence),
            page: now.page()?,
            history: short.is_some().then(|| history.clone()),
            script: short.unwrap_or(history),
            control: fault.control.clone().or_else(|| now.control.clone().filter(|_| is_input)),
            element: now.element.clone().filter(|_| fault.control.is_none()),
            fault,
        })
    }

    /// `ways` end in a press that only the base answers, by the control's identity.
    pub fn learn_way(&mut self, ways: &HashMap<String, Vec<Step>>) {
        let is_silent = self.fault.expectation == Expectation::SomethingHappens;
        if let Some(way) = self.control.as_ref().filter(|_| is_silent).and_then(|it| ways.get(&it.identity()))
        {
            self.script.steps = [&way[..], &[Step::Expect(Expectation::SomethingHappens)]].concat();
        }
    }

    /// Such a handler stands in the markup. The browser gives a wrong place for it if a script wrote that.
    pub fn has_inline_handler(&self) -> bool {
        self.element.iter().flat_map(|element| &element.attributes).any(|(name, _)| name.starts_with("on"))
    }

    pub fn is_at_phone_width(&self) -> bool {
        self.script.steps.iter().any(|step| matches!(step, Step::Resize { .. }))
    }

    /// `path` and `file` say where its page and its control stand.
    pub fn cause(&self, path: &str, file: &str) -> String {
        match (&self.fault.cause, &self.control) {
            (Cause::Anywhere(cause), _) => cause.clone(),
            (Cause::InFile(cause), _) => format!("{file} {cause}"),
            (Cause::OnPage(cause), _) => format!("{path} {cause}"),
            (Cause::Page, _) | (Cause::Subject, None) => path.to_owned(),
            (Cause::Subject, Some(control)) => {
                let unnamed = self.element.as_ref().filter(|_| control.name.is_empty());
                let name = unnamed.map_or_else(|| text::fold(&control.name), Element::brief);
                format!("{} {name}", if control.shared { "" } else { file })
            }
        }
    }

    pub fn failure(&self, path: &str) -> String {
        let (seen, width) = (&self.fault.seen, if self.is_at_phone_width() { " at phone width" } else { "" });
        if let Some(sentence) = &self.fault.sentence {
            return text::sentence(&sentence.replace("{path}", path).replace("{width}", width));
        }
        let mut inputs = self
            .script
            .steps
            .iter()
            .rev()
            .filter(|step| !matches!(step, Step::Expect(_) | Step::Watch | Step::Advance(_)));
        let (last, is_filled) = (inputs.next(), matches!(inputs.next(), Some(Step::Fill(_))));
        let label = self.control.as_ref().map(Control::label);
        let takes_value = self
            .control
            .as_ref()
            .is_some_and(|control| matches!(control.kind, ControlKind::Choice | ControlKind::Quantity));
        let occasion = match (last, label) {
            (Some(Step::Play(_)), _) => format!("the game at {path} is played"),
            (Some(Step::Press(key)), Some(label)) if key != "Tab" => {
                format!("{key} is pressed after {label}")
            }
            (Some(Step::Submit(_)), Some(label)) if is_filled => {
                format!("{label} is filled in and submitted")
            }
            (Some(Step::Submit(_)), Some(label)) => format!("{label} is submitted with a field left empty"),
            (Some(Step::Fill(_)), Some(label)) => format!("{label} is filled in"),
            (Some(Step::DoubleClick(_)), Some(label)) => format!("{label} is double-clicked"),
            (Some(Step::Click(target)), _) if target.css.as_deref() == Some("body") => {
                "the visitor clicks away from a field".to_owned()
            }
            (_, Some(label)) if takes_value => format!("{label} is changed"),
            (_, Some(label)) => format!("{label} is clicked"),
            (_, None) => format!("{path} is opened"),
        };
        text::sentence(&format!("when {occasion}{width}, {seen}"))
    }
}
