//! The terms on which a change is judged. They come from the base, so that it cannot switch off its own gate.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::api::Api;
use super::checkout::Checkout;
use super::event::WorkflowEvent;
use super::inputs::Inputs;
use crate::config::{FILE_NAMES, Settings, UsageError};
use crate::process::isolation;
use crate::report::escape::url_path;

pub struct TrustPolicy<'a> {
    pub api: &'a Api,
    pub event: &'a WorkflowEvent,
    pub inputs: &'a Inputs,
    pub checkout: &'a Checkout,
}

impl TrustPolicy<'_> {
    pub async fn settings(&self, notes: &mut Vec<String>) -> Result<Settings> {
        let mut settings = self.config(notes).await?;
        self.inputs.apply(&mut settings);
        let has_pages = |folder: &Path| {
            let mut entries = ignore::WalkBuilder::new(folder).standard_filters(false).build().flatten();
            entries.any(|entry| entry.path().extension().is_some_and(|extension| extension == "html"))
        };
        if let Some(site) =
            self.inputs.site.as_ref().or(settings.site.as_ref().filter(|_| settings.build.is_none()))
        {
            settings.site = Some(self.checkout.locate("site", site, has_pages)?);
        }
        if let Some(plan) = &self.inputs.plan {
            settings.plan = Some(self.checkout.locate("plan", plan, Path::is_file)?);
        }
        if settings.given.api_key.is_some() && settings.model.is_none() {
            return Err(UsageError(
                "`api-key` is set but `model` is not. Name the model, or remove the key.".to_owned(),
            )
            .into());
        }
        self.restrict(&mut settings, notes);
        settings.validate()?;
        Ok(settings)
    }

    /// Why the project's commands may not run, if so.
    pub fn refusal_to_build(&self) -> Option<String> {
        (self.has_secrets_to_lose() && !isolation::started_as_root()).then(|| {
            "A fork's code is not run here: this job holds secrets, and cannot change to an unprivileged user. \
             Run the action in its container, or give a `preview-url`."
                .to_owned()
        })
    }

    /// Every event but `pull_request` gives a fork's job a token that can write.
    fn has_secrets_to_lose(&self) -> bool {
        self.event.is_fork && (self.event.name != "pull_request" || self.inputs.holds_secrets())
    }

    fn restrict(&self, settings: &mut Settings, notes: &mut Vec<String>) {
        if self.has_secrets_to_lose() {
            isolation::insist();
        }
        if self.event.is_fork {
            isolation::withhold_credentials();
        }
        if self.event.is_fork && !std::mem::take(&mut settings.given.build_env).is_empty() {
            notes.push("A fork's build does not get `build-env`.".to_owned());
        }
        let needs_key = settings.model_url.as_deref().is_none_or(|url| url.starts_with("https:"));
        if self.event.is_restricted()
            && settings.given.api_key.is_none()
            && needs_key
            && settings.model.take().is_some()
        {
            settings.model_url = None;
            notes.push(match self.event.is_fork {
                true => "A fork gets no secrets, so this ran without the model.".to_owned(),
                false => "Dependabot has secrets of its own, and the key is not among them, so this ran without the model.".to_owned(),
            });
        }
    }

    async fn config(&self, notes: &mut Vec<String>) -> Result<Settings> {
        let paths = match &self.inputs.config {
            Some(given) => self.checkout.meanings(given),
            None => FILE_NAMES.map(|name| format!("{}{name}", self.checkout.folder())).to_vec(),
        };
        let own = paths.iter().find(|path| self.checkout.in_head(path).is_some());
        if self.event.is_proposal() {
            for path in &paths {
                let Some(bytes) = self.at_base(path).await? else { continue };
                return self.config_of_base(path, &bytes, notes).await;
            }
        }
        let file = match (own, &self.inputs.config) {
            (Some(path), _) if self.event.is_fork => {
                notes.push(format!(
                    "The base branch has no {path}, and a fork's is not used, so the defaults apply."
                ));
                None
            }
            (Some(path), _) => {
                if self.event.is_proposal() {
                    notes
                        .push(format!("The base branch has no {path}, so this change is judged by its own."));
                }
                self.checkout.in_head(path)
            }
            // No commit has it, so the workflow made it.
            (None, Some(given)) => Some(self.checkout.locate("config", given, Path::is_file)?),
            (None, None) => None,
        };
        file.map_or(Ok(Settings::default()), |file| self.own_config(&file))
    }

    fn own_config(&self, file: &Path) -> Result<Settings> {
        let project = self.checkout.tree.root();
        let mut settings = Settings::load(project, Some(file))?;
        settings.read_prompts(|path| {
            std::fs::read(self.checkout.in_head(self.checkout.meanings(path).first()?)?).ok()
        })?;
        Ok(settings)
    }

    async fn config_of_base(&self, path: &str, bytes: &[u8], notes: &mut Vec<String>) -> Result<Settings> {
        let name = path.strip_prefix(&self.checkout.folder()).unwrap_or(path);
        let is_edited = self.edits(path, bytes).await;
        let mut settings = match (Settings::parse(bytes, name), self.checkout.in_head(path)) {
            (Ok(settings), _) => settings,
            // Or the change that mends the file could never pass.
            (Err(_), Some(own)) if is_edited && !self.event.is_fork => {
                notes.push(format!(
                    "The base branch's {path} is not valid, so this change is judged by its own."
                ));
                return self.own_config(&own);
            }
            (Err(error), _) => return Err(UsageError(format!("On the base branch, {error}")).into()),
        };
        let mut edited: Vec<_> = is_edited.then(|| path.to_owned()).into_iter().collect();
        let mut prompts: BTreeMap<PathBuf, Vec<u8>> = BTreeMap::new();
        for prompt in settings.prompts.values() {
            let Some(path) = self.checkout.meanings(prompt).into_iter().next() else { continue };
            let Some(bytes) = self.at_base(&path).await? else { continue };
            edited.extend(self.edits(&path, &bytes).await.then_some(path));
            prompts.insert(prompt.clone(), bytes);
        }
        settings.read_prompts(|path| prompts.get(path).cloned())?;
        if !edited.is_empty() {
            let edited = edited.join(", ");
            notes.push(format!(
                "This change edits {edited}. The base branch's version applies until it is merged."
            ));
        }
        let proposed = self.checkout.in_head(path).filter(|_| is_edited);
        if let Some(Err(error)) = proposed.map(|own| Settings::load(self.checkout.tree.root(), Some(&own))) {
            notes.push(format!("Once merged, it would stop every run: {error}"));
        }
        Ok(settings)
    }

    /// A file on the base branch. Not knowing is an error, or a change could pass its own config off as the first.
    async fn at_base(&self, path: &str) -> Result<Option<Vec<u8>>> {
        if let Some(history) = &self.checkout.history
            && let Some(tip) = &history.base_tip
        {
            let is_listed = !history.git.text(["ls-tree", tip, "--", path]).await?.is_empty();
            match history.git.show(tip, path).await {
                // A filtered checkout lists a file whose content it lacks.
                None if is_listed => {}
                content => return Ok(content),
            }
        }
        let at = self.event.base.as_ref().map(|base| format!("?ref={}", base.commit)).unwrap_or_default();
        match self.api.get::<Value>(&format!("contents/{}{at}", url_path(path))).await {
            Ok(file) => {
                let content = file["content"].as_str().unwrap_or_default().replace(['\n', '\r'], "");
                Ok(Some(BASE64_STANDARD.decode(content)?))
            }
            Err(error) if error.is_not_found() => Ok(None),
            Err(error) => anyhow::bail!(
                error.explain(&format!("Cannot read {path} on the base branch"), "contents: read")
            ),
        }
    }

    async fn edits(&self, path: &str, at_tip: &[u8]) -> bool {
        match self
            .checkout
            .history
            .as_ref()
            .and_then(|history| Some((&history.git, history.merge_base.as_ref()?)))
        {
            Some((git, parting)) => git.show(parting, path).await != git.show("HEAD", path).await,
            None => {
                self.checkout.in_head(path).and_then(|file| std::fs::read(file).ok()).as_deref()
                    != Some(at_tip)
            }
        }
    }
}
