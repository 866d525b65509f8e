//! Building, serving and checking one patched copy of the project.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::branch::Branch;
use super::patch::Patch;
use crate::config::Settings;
use crate::record::{Layer, Promise, Record, Script, ScriptRun};
use crate::repo::{Scratch, Tree};
use crate::site::{self, Site, SiteError};
use crate::verify::{Scope, Verified, verify};

/// What all trials of a repair share.
pub struct TrialSetup<'a> {
    pub head: &'a Tree,
    pub scope: &'a Scope,
    pub promises: Vec<Promise>,
    /// Why no site is built, once the unpatched copy has shown that none can be.
    pub no_site: Option<String>,
}

/// A running copy. Its servers and its files go when it is dropped.
pub struct Trial {
    pub tree: Arc<Tree>,
    pub site: Result<Arc<Site>, SiteError>,
    scope: Scope,
    _copy: Scratch,
}

impl TrialSetup<'_> {
    pub async fn start(&self, branch: &Branch, patch: &Patch) -> Result<Trial> {
        let copy = branch.copy_with(patch).await?;
        let tree = Arc::new(Tree::open(&copy.project()).await?);
        let settings = Arc::new(self.settings_for(&tree));
        let site = match &self.no_site {
            Some(reason) => Err(SiteError::Absent(reason.clone())),
            None => Box::pin(Site::open(&tree, &settings, &self.scope.progress)).await,
        };
        let site = site.map_err(|error| match error {
            SiteError::Usage(error) => SiteError::Unavailable(error.0),
            other => other,
        });
        // With no model, and with the head's change to choose the sample of pages, every trial checks the same.
        let (change, compiled) = (self.scope.change.clone(), self.promises.clone());
        Ok(Trial { tree, site, scope: Scope { settings, change, compiled, ..Scope::default() }, _copy: copy })
    }

    /// Keeps nothing that leads to the head's own site: a patch would have no effect there.
    fn settings_for(&self, copy: &Tree) -> Settings {
        let in_copy = |path: &Option<PathBuf>| {
            let path = copy.root().join(self.head.relative(&self.head.root().join(path.as_ref()?))?);
            path.exists().then_some(path)
        };
        let given = &*self.scope.settings;
        let mut settings = Settings {
            url: None,
            site: if given.may_build() { given.site.clone() } else { in_copy(&given.site) },
            plan: in_copy(&given.plan).or_else(|| Some(self.head.root().join(given.plan.as_ref()?))),
            ignore_paths: Vec::new(),
            ..given.clone()
        };
        settings.given.preview_headers.clear();
        // A fix must harm no page, whichever the change itself reaches.
        (settings.given.focus, settings.given.only_changed) = (None, false);
        settings
    }
}

impl Trial {
    pub fn settings(&self) -> &Settings {
        &self.scope.settings
    }

    /// What the selected layers find, after the user's severities and dismissals.
    pub async fn check_all(&self) -> Result<Record> {
        Ok(self.check(self.scope.settings.layers.clone(), BTreeMap::new()).await?.record)
    }

    pub async fn replay(&self, scripts: BTreeMap<String, Script>) -> Result<BTreeMap<String, ScriptRun>> {
        if scripts.is_empty() {
            return Ok(BTreeMap::new());
        }
        Ok(self.check(Vec::new(), scripts).await?.replays)
    }

    pub async fn check(&self, layers: Vec<Layer>, replays: BTreeMap<String, Script>) -> Result<Verified> {
        self.verify(Settings { layers, ..self.settings().clone() }, replays).await
    }

    /// As [`Trial::check_all`], but the browser uses only the pages that are made from these files.
    pub async fn check_pages_of(&self, files: BTreeSet<String>) -> Result<Verified> {
        let mut settings = self.settings().clone();
        settings.given.focus = Some(files);
        self.verify(settings, BTreeMap::new()).await
    }

    async fn verify(&self, mut settings: Settings, replays: BTreeMap<String, Script>) -> Result<Verified> {
        // With source layers alone, `verify` looks at what a site serves only if the settings name one.
        settings.site = settings.site.or_else(|| self.site.is_ok().then(|| self.tree.root().to_owned()));
        let scope = Scope { settings: Arc::new(settings), replays, ..self.scope.clone() };
        let mut verified = Box::pin(verify(&self.tree, async { self.site.clone() }, &scope)).await?;
        scope.settings.apply_gate(&mut verified.record);
        Ok(verified)
    }

    /// `None` unless a test command is configured. The error holds the telling lines of its log.
    pub async fn run_tests(&self) -> Option<Result<(), String>> {
        Box::pin(site::run_tests(&self.tree, &self.scope.settings, self.site.as_deref().ok())).await
    }

    /// Why there is no site, in a sentence.
    pub fn site_trouble(&self) -> Option<String> {
        Some(match self.site.as_ref().err()? {
            SiteError::Build(failure) => format!("{} {}", failure.summary, failure.telling_lines.join("\n")),
            SiteError::Absent(reason) | SiteError::Unavailable(reason) => reason.clone(),
            SiteError::Walled(wall) => wall.to_string(),
            SiteError::Usage(error) => error.to_string(),
        })
    }
}
