//! Filling and submitting forms.

use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::steps::Aim;
use super::{Stage, Stop};
use crate::driver::Patience;
use crate::record::script::Target;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct FormPlan {
    pub fields: Vec<FieldPlan>,
    /// Lists and checkboxes that are made of buttons.
    pickers: Vec<usize>,
    submitter: usize,
    by_enter: bool,
    captcha: bool,
    pub reference: usize,
    /// The `action` attribute; absent where there is no form element.
    pub action: Option<String>,
    /// Whether it is marked for the host's own form handling.
    pub host_handles: bool,
    pub search: bool,
    /// Whether it is one field that acts as it is typed into.
    pub live: bool,
    pub has_file: bool,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct FieldPlan {
    reference: usize,
    pub label: String,
    how: Entry,
    pub value: String,
    /// The field's type, such as email or textarea.
    pub kind: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Entry {
    #[default]
    Type,
    Set,
    Tick,
}

/// What was typed, and how the page stood when it was submitted.
#[derive(Default)]
pub(super) struct Filled {
    pub target: Target,
    pub plan: FormPlan,
    pub typed: Vec<FieldPlan>,
    /// Whether the page reacted while it was being filled in.
    pub reacted: bool,
    pub text_before: Vec<String>,
    pub address: Option<Url>,
}

impl Stage<'_> {
    async fn plan_form(&self, target: &Target) -> Result<FormPlan, Stop> {
        let mut plan: Option<FormPlan> = self.page.ask("planForm", json!([target])).await?;
        if plan.is_none() {
            self.wait_longer(1).await?;
            plan = self.page.ask("planForm", json!([target])).await?;
        }
        match plan {
            Some(plan) if plan.captcha => {
                Err(Stop::CouldNotRun("the form has a CAPTCHA, which is never attempted".to_owned()))
            }
            Some(plan) => Ok(plan),
            None => Err(Stop::CouldNotRun("the page has no such form".to_owned())),
        }
    }

    pub(super) async fn fill(&mut self, target: &Target) -> Result<(), Stop> {
        let plan = self.plan_form(target).await?;
        self.filled = Some(Filled { target: target.clone(), ..Filled::default() });
        self.begin_input(None, false).await?;
        let text_before = self.page.ask("textBlocks", json!([])).await?;
        for FieldPlan { reference, how, value, .. } in &plan.fields {
            match how {
                Entry::Type => self.enter_text(*reference, value).await?,
                Entry::Set => drop(self.page.ask::<bool>("setValue", json!([reference, value])).await?),
                Entry::Tick => self.page.ask("tick", json!([reference])).await?,
            }
        }
        for picker in &plan.pickers {
            self.pick(*picker).await?;
        }
        self.page.settle(Patience::Input).await?;
        let text_now: Vec<String> = self.page.ask("textBlocks", json!([])).await?;
        let sent = Self::caused_requests(&self.activity()).next().is_some();
        let typed: Vec<_> = plan.fields.iter().filter(|field| field.how == Entry::Type).cloned().collect();
        let labels: Vec<_> = plan.fields.iter().map(|field| field.label.as_str()).collect();
        self.note(format!("Filled in {}.", crate::text::list(&labels, 8)));
        let reacted = sent || text_now != text_before;
        self.filled =
            Some(Filled { target: target.clone(), plan, typed, reacted, text_before, address: None });
        Ok(())
    }

    /// Opens a custom list and takes its first option, or ticks a custom checkbox.
    async fn pick(&mut self, picker: usize) -> Result<(), Stop> {
        if self.click(Aim::Known(picker), 1, false).await.is_ok() {
            self.page.settle(Patience::Input).await?;
            let option = Target {
                css: Some("[role=option]:not([aria-disabled=true])".to_owned()),
                ..Target::default()
            };
            if self.page.ask::<u32>("countOf", json!([option])).await? > 0 {
                self.click(Aim::At(&option), 1, false).await?;
                self.page.settle(Patience::Input).await?;
            }
        }
        Ok(())
    }

    pub(super) fn remember_typed(&mut self, into: &Target, text: &str) {
        let label = into.name.clone().unwrap_or_else(|| into.to_string());
        let kind = self.subject.as_ref().and_then(|subject| subject.element.as_ref()?.attribute("type"));
        let typed = FieldPlan {
            label,
            value: text.to_owned(),
            kind: kind.unwrap_or("text").to_owned(),
            ..FieldPlan::default()
        };
        let filled = self.filled.get_or_insert_default();
        filled.address = Some(self.page.url());
        filled.typed.push(typed);
    }

    pub(super) async fn submit(&mut self, target: &Target, judged: bool) -> Result<(), Stop> {
        let plan = self.plan_form(target).await?;
        let text_now: Vec<String> = self.page.ask("textBlocks", json!([])).await?;
        let (submitter, by_enter) = (plan.submitter, plan.by_enter);
        let filled = self.filled.get_or_insert_default();
        filled.text_before.extend(text_now);
        (filled.target, filled.plan, filled.address) = (target.clone(), plan, Some(self.page.url()));
        if !by_enter {
            return self.click(Aim::Known(submitter), 1, judged).await;
        }
        let field = self.reach(Aim::Known(submitter)).await?;
        self.page.ask::<()>("focus", json!([submitter])).await?;
        self.begin_input(Some(&field), judged).await?;
        Ok(self.page.press("Enter").await?)
    }
}
