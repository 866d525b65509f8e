//! Scripts: steps and expectations as plain data, which one interpreter runs in a browser.

mod expansion;
mod expectation;
mod step;
mod target;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use expectation::*;
pub use step::*;
pub use target::*;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Script {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Who takes the steps. The default is the user who is signed in.
    #[serde(default, rename = "as", skip_serializing_if = "Option::is_none")]
    pub user: Option<Persona>,
    /// Runs in a clean browser context, from the home page unless it starts with `go`.
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Persona {
    #[default]
    FirstUser,
    SecondUser,
    Admin,
    Visitor,
}

impl Persona {
    /// How a sentence about this one starts.
    pub fn occasion(self) -> &'static str {
        match self {
            Self::FirstUser => "Signed in",
            Self::SecondUser => "As the second user",
            Self::Admin => "As an admin",
            Self::Visitor => "Signed out",
        }
    }
}

impl Script {
    pub fn new(steps: Vec<Step>) -> Self {
        Self { steps, ..Self::default() }
    }

    pub fn expectations(&self) -> impl Iterator<Item = &Expectation> {
        self.steps.iter().filter_map(|step| match step {
            Step::Expect(expectation) | Step::Repeat { until: expectation, .. } => Some(expectation),
            _ => None,
        })
    }

    /// Reads a script, or anything that holds scripts, from YAML in which `- click: Save` is a step.
    pub fn from_yaml<T: serde::de::DeserializeOwned>(yaml: &str) -> Result<T, serde_yaml::Error> {
        expansion::check(yaml)?;
        serde_yaml::with::singleton_map_recursive::deserialize(serde_yaml::Deserializer::from_str(yaml))
    }

    /// The inverse of [`Script::from_yaml`].
    pub fn to_yaml<T: Serialize>(value: &T) -> String {
        // JSON has the same shape, and going through it keeps YAML's enum tags out.
        serde_json::to_value(value)
            .ok()
            .and_then(|json| serde_yaml::to_string(&json).ok())
            .unwrap_or_default()
    }
}

/// Only `failed` confirms a finding, and only `held` proves a fix.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ScriptOutcome {
    Held,
    Failed,
    CouldNotRun,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ScriptRun {
    pub outcome: ScriptOutcome,
    /// The index of the step that failed or could not run.
    pub step: Option<usize>,
    /// One sentence on how it ended.
    pub reason: String,
    /// What was watched and seen along the way.
    pub observed: Vec<String>,
    /// Of a replay: all that, and what the page showed at the end.
    #[serde(skip)]
    pub account: String,
}
