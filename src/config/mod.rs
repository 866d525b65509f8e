//! One typed settings value, from the file, the flags and the action's inputs.

mod file;
mod gate;
mod model;
mod preview;
mod repair;
mod site;
mod validate;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use globset::{GlobBuilder, GlobSet};
use schemars::JsonSchema;
use serde::Deserialize;

pub use file::{FILE_NAMES, nests_too_deeply};
pub use gate::*;
pub use model::*;
pub use preview::*;
pub use repair::*;
pub use site::*;
pub use validate::web_address;

use crate::record::{Layer, Script, Severity};

/// Wrong usage or configuration, which ends the run with status 2. It names the cause and the remedy.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);

/// Settings for thirdbutton. Paths are relative to the project's folder.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
pub struct Settings {
    /// The address of a running preview.
    pub url: Option<String>,
    /// A folder of ready static files.
    pub site: Option<PathBuf>,
    /// The path below which the site is served, such as /docs/. Found by itself where the site shows it.
    pub base_path: Option<String>,
    /// Where the site lives in production. Links to it are checked against the preview.
    pub production_url: Option<String>,
    /// The commands that install and build the site, in place of the detected ones.
    pub build: Option<Commands>,
    /// The servers to start. The first is the site.
    pub serve: Option<Servers>,
    /// `supabase` for a throw-away one, `off`, or the URL of a disposable backend of your own. Detected by default.
    pub backend: Option<String>,
    /// A command that puts the backend's data back between scripts.
    pub reset: Option<String>,
    /// The project's own test command, which a repair must not break.
    pub test: Option<String>,
    /// Further origins that belong to the site, such as its API.
    pub origins: Vec<String>,

    /// The layers to run.
    pub layers: Vec<Layer>,
    /// The file that says what was promised. The default is PLAN.md.
    pub plan: Option<PathBuf>,
    /// Contact the site's own origins only.
    pub offline: bool,
    /// Seconds for verifying; building and waiting for a preview are not counted.
    pub budget: u64,
    /// How many pages the browser renders before it samples by template.
    pub max_pages: usize,
    /// A change that touches only these paths skips the site layers.
    pub ignore_paths: Vec<String>,

    /// Scripts that must hold on every run.
    pub journeys: Vec<Script>,
    /// The name of the journey that signs in. It runs before anything else.
    pub sign_in: Option<String>,
    /// Controls never to press, by a part of their name or by CSS selector.
    pub avoid: Vec<String>,
    /// Origins or endpoints, such as /api/contact, to which writes are really sent.
    pub allow_writes: Vec<String>,

    /// The model to use, as anthropic/NAME or openai/NAME.
    pub model: Option<String>,
    /// A compatible server's address, including /v1.
    pub model_url: Option<String>,
    pub model_options: ModelOptions,
    /// Files that replace the built-in prompts.
    pub prompts: BTreeMap<Role, PathBuf>,

    /// Findings that should not block, each with its reason.
    pub dismiss: Vec<Dismissal>,
    /// Another severity for a rule.
    pub severity: BTreeMap<String, Severity>,
    /// Report findings without failing.
    pub report_only: bool,
    pub preview: PreviewSettings,
    pub repair: RepairSettings,

    #[serde(skip)]
    pub given: Given,
}

/// What only flags, inputs and the event supply: never the file.
#[derive(Debug, Clone, Default)]
pub struct Given {
    pub api_key: Option<Secret>,
    /// Sent to the preview's exact origin only.
    pub preview_headers: Vec<(String, Secret)>,
    pub build_env: Vec<(String, Secret)>,
    /// The text of the files that `prompts` names, read from a source that is trusted.
    pub prompts: BTreeMap<Role, String>,
    /// Plans that are not files: a pull request's description and the issues that it closes.
    pub plans: Vec<PlanText>,
    /// The config file's path in the project, if it has one.
    pub config_file: Option<String>,
    pub shard: Option<Shard>,
    /// Whose code is built and served.
    pub side: crate::process::Actor,
    /// What the change's author says that it does.
    pub intent: Option<String>,
    /// Whether every change of behaviour blocks.
    pub same_behaviour: bool,
    /// Whether we serve the site ourselves, and may make accounts on it.
    pub may_sign_up: bool,
    /// The files that the change adds.
    pub added_files: BTreeSet<String>,
    /// Paths of pages that go first, as changed pages do.
    pub first_pages: BTreeSet<String>,
    /// The browser layer keeps to the pages that are made from these files.
    pub focus: Option<BTreeSet<String>>,
    /// Whether only what the change reaches is checked.
    pub only_changed: bool,
    /// Where the project's installs and builds are kept for the next run.
    pub cache: Option<PathBuf>,
}

#[derive(Debug, Clone)]
pub struct PlanText {
    pub source: String,
    pub text: String,
}

/// This run's share of the pages to render: number `index` of `count`, counting from one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

/// A value that is masked everywhere from the moment it is read.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    pub fn new(value: impl Into<String>) -> Self {
        let value = value.into();
        crate::redact::register(&value);
        Self(value)
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("[redacted]")
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            url: None,
            site: None,
            base_path: None,
            production_url: None,
            build: None,
            serve: None,
            backend: None,
            reset: None,
            test: None,
            origins: Vec::new(),
            layers: Layer::ALL.to_vec(),
            plan: None,
            offline: false,
            budget: 360,
            max_pages: 50,
            ignore_paths: ["README*", "LICENSE*", "LICENCE*", "CHANGELOG*"].map(String::from).to_vec(),
            journeys: Vec::new(),
            sign_in: None,
            avoid: Vec::new(),
            allow_writes: Vec::new(),
            model: None,
            model_url: None,
            model_options: ModelOptions::default(),
            prompts: BTreeMap::new(),
            dismiss: Vec::new(),
            severity: BTreeMap::new(),
            report_only: false,
            preview: PreviewSettings::default(),
            repair: RepairSettings::default(),
            given: Given::default(),
        }
    }
}

impl Settings {
    /// Whether a home page that asks for a password may still be passed.
    pub fn may_sign_in(&self) -> bool {
        self.sign_in.is_some() || self.given.may_sign_up
    }

    pub fn sign_in_script(&self) -> Option<&Script> {
        self.sign_in.as_ref()?;
        self.journeys.iter().find(|journey| journey.name == self.sign_in)
    }
}

/// Matches paths from the project's root. `*` stays inside a folder, and a folder stands for all below it.
pub fn path_patterns(patterns: &[String]) -> Result<GlobSet, UsageError> {
    let invalid =
        |error: globset::Error| UsageError(format!("{error}; write a path such as docs/** or *.md"));
    let mut set = GlobSet::builder();
    for pattern in patterns {
        let pattern = pattern.trim_start_matches("./").trim_matches('/');
        for glob in [pattern.to_owned(), format!("{pattern}/**")] {
            set.add(
                GlobBuilder::new(&glob)
                    .literal_separator(true)
                    .case_insensitive(true)
                    .build()
                    .map_err(invalid)?,
            );
        }
    }
    set.build().map_err(invalid)
}
