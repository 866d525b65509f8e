//! The action's inputs.

use std::path::PathBuf;
use std::str::FromStr;

use crate::config::{Secret, Settings, Shard, UsageError, web_address};
use crate::record::Layer;

/// Every input, as action.yml must list them.
pub const INPUTS: &[&str] = &[
    "preview-url",
    "preview-headers",
    "preview-project",
    "preview-wait",
    "site",
    "base-url",
    "plan",
    "layers",
    "fix",
    "model",
    "model-url",
    "api-key",
    "build-env",
    "same-behaviour",
    "offline",
    "budget",
    "report-only",
    "config",
    "working-directory",
    "out",
    "cache",
    "shard",
    "merge",
    "github-token",
    "comment-author",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FixMode {
    Branch,
    PullRequest,
    Off,
}

pub struct Inputs {
    preview_url: Option<String>,
    preview_headers: Vec<(String, Secret)>,
    pub preview_project: Option<String>,
    preview_wait: Option<u64>,
    pub site: Option<PathBuf>,
    pub base_url: Option<String>,
    pub plan: Option<PathBuf>,
    layers: Option<Vec<Layer>>,
    pub fix: FixMode,
    model: Option<String>,
    model_url: Option<String>,
    pub api_key: Option<Secret>,
    build_env: Vec<(String, Secret)>,
    same_behaviour: bool,
    offline: Option<bool>,
    budget: Option<u64>,
    pub report_only: Option<bool>,
    pub config: Option<PathBuf>,
    pub working_directory: PathBuf,
    pub out: Option<PathBuf>,
    pub cache: Option<PathBuf>,
    pub shard: Option<Shard>,
    pub merge: Vec<PathBuf>,
    pub token: Option<Secret>,
    pub comment_author: Option<String>,
}

impl Inputs {
    pub fn read() -> Result<Self, UsageError> {
        let address = |name| input(name).map(|url| web_address(name, &url).map(|_| url)).transpose();
        let secret =
            |name, variable| input(name).or_else(|| super::runner::variable(variable)).map(Secret::new);
        let seconds = |text: &str| text.parse().map_err(|_| format!("`{text}` is no number of seconds"));
        let inputs = Self {
            api_key: secret("api-key", "THIRDBUTTON_API_KEY"),
            token: secret("github-token", "GITHUB_TOKEN"),
            preview_headers: pairs("preview-headers", ':', "Name: value")?,
            build_env: pairs("build-env", '=', "NAME=value")?,
            preview_url: address("preview-url")?,
            preview_project: input("preview-project"),
            preview_wait: parsed("preview-wait", seconds)?,
            site: input("site").map(PathBuf::from),
            base_url: address("base-url")?,
            plan: input("plan").map(PathBuf::from),
            layers: parsed("layers", |text| words(text).map(Layer::from_str).collect())?,
            fix: parsed("fix", fix)?.unwrap_or(FixMode::Branch),
            model: input("model"),
            model_url: address("model-url")?,
            same_behaviour: parsed("same-behaviour", switch)?.unwrap_or(false),
            offline: parsed("offline", switch)?,
            budget: parsed("budget", seconds)?,
            report_only: parsed("report-only", switch)?,
            config: input("config").map(PathBuf::from),
            working_directory: input("working-directory").unwrap_or_default().into(),
            out: input("out").map(PathBuf::from),
            cache: input("cache").map(PathBuf::from),
            shard: parsed("shard", Shard::from_str)?,
            merge: input("merge").unwrap_or_default().lines().map(|line| line.trim().into()).collect(),
            comment_author: input("comment-author"),
        };
        let refuse = |message: &str| Err(UsageError(message.to_owned()));
        if inputs.preview_url.is_some() && inputs.site.is_some() {
            return refuse(
                "Both `preview-url` and `site` are set. Give a running preview or a folder, not both.",
            );
        }
        if inputs.shard.is_some() && !inputs.merge.is_empty() {
            return refuse("Both `shard` and `merge` are set. Merge in a job of its own, after the shards.");
        }
        if inputs
            .token
            .as_ref()
            .is_some_and(|token| !token.expose().bytes().all(|byte| byte.is_ascii_graphic()))
        {
            return refuse("`github-token` holds a space or a line break. Give the token alone.");
        }
        Ok(inputs)
    }

    /// An input outranks the config file. Paths are left to the checkout.
    pub fn apply(&self, settings: &mut Settings) {
        if self.preview_url.is_some() || self.site.is_some() {
            (settings.url, settings.site) = (self.preview_url.clone(), None);
        }
        settings.preview.project = self.preview_project.clone().or(settings.preview.project.take());
        settings.preview.wait = self.preview_wait.unwrap_or(settings.preview.wait);
        settings.layers = self.layers.clone().unwrap_or(std::mem::take(&mut settings.layers));
        settings.model = self.model.clone().or(settings.model.take());
        settings.model_url = self.model_url.clone().or(settings.model_url.take());
        settings.offline = self.offline.unwrap_or(settings.offline);
        settings.budget = self.budget.unwrap_or(settings.budget);
        settings.report_only = self.report_only.unwrap_or(settings.report_only);
        settings.given.api_key.clone_from(&self.api_key);
        settings.given.preview_headers.clone_from(&self.preview_headers);
        settings.given.build_env.clone_from(&self.build_env);
        settings.given.same_behaviour = self.same_behaviour;
        settings.given.shard = self.shard;
    }

    pub fn has_build_env(&self) -> bool {
        !self.build_env.is_empty()
    }

    pub fn holds_secrets(&self) -> bool {
        self.api_key.is_some() || !self.preview_headers.is_empty() || !self.build_env.is_empty()
    }
}

/// The runner keeps a name's hyphens. A shell that stands in between cannot, so underscores count too.
fn input(name: &str) -> Option<String> {
    debug_assert!(INPUTS.contains(&name));
    let variable = format!("INPUT_{}", name.to_uppercase());
    super::runner::variable(&variable).or_else(|| super::runner::variable(&variable.replace('-', "_")))
}

fn parsed<T>(name: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>, UsageError> {
    let parse =
        |text: String| parse(&text).map_err(|problem| UsageError(format!("The input `{name}`: {problem}.")));
    input(name).map(parse).transpose()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ' ', '\n', '\r', '\t']).filter(|word| !word.is_empty())
}

fn switch(text: &str) -> Result<bool, String> {
    text.to_lowercase().parse().map_err(|_| format!("`{text}` is neither true nor false"))
}

fn fix(text: &str) -> Result<FixMode, String> {
    match text.to_lowercase().as_str() {
        "branch" | "true" => Ok(FixMode::Branch),
        "pull-request" => Ok(FixMode::PullRequest),
        "off" | "false" => Ok(FixMode::Off),
        _ => Err(format!("`{text}` is none of branch, pull-request and off")),
    }
}

/// A line whose value is empty is left out: that is how a secret looks to a fork.
fn pairs(name: &str, separator: char, form: &str) -> Result<Vec<(String, Secret)>, UsageError> {
    let mut pairs = Vec::new();
    for (line, number) in input(name).unwrap_or_default().lines().map(str::trim).zip(1..) {
        let is_name = |key: &str| {
            !key.is_empty() && key.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_.".contains(&b))
        };
        match line.split_once(separator).map(|(key, value)| (key.trim(), value.trim())) {
            _ if line.is_empty() || line.starts_with('#') => {}
            Some((key, "")) if is_name(key) => {}
            Some((key, value)) if is_name(key) => pairs.push((key.to_owned(), Secret::new(value))),
            // The line itself may be the secret, so it is not quoted.
            _ => {
                return Err(UsageError(format!(
                    "Line {number} of the input `{name}` is not of the form `{form}`."
                )));
            }
        }
    }
    Ok(pairs)
}
