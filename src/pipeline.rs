//! The flow of a run: verify, apply the user's gate, compare with the base, repair.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::baseline::{self, Base, BaseCopy};
use crate::config::Settings;
use crate::model::Model;
use crate::process::isolation;
use crate::record::{Layer, Progress, Record};
use crate::repair::{self, PreviousRun, RepairJob, Repaired};
use crate::repo::{Change, Git, Tree, side_branch};
use crate::report::rules;
use crate::site::{Site, SiteError};
use crate::verify::{Beside, Scope, verify};

const ONLY_CHANGED: &str =
    "`--changed` keeps to the pages that the change reaches, and gives them fewer inputs than a whole check.";

pub struct Pipeline {
    tree: Arc<Tree>,
    scope: Scope,
    base: Base,
}

impl Pipeline {
    pub async fn new(
        tree: Arc<Tree>,
        mut settings: Settings,
        base: Base,
        out: &Path,
        progress: Progress,
    ) -> Result<Self> {
        let model = Model::from_settings(&settings, out)?;
        let change = match &base.commit {
            Some(commit) => {
                Some(Arc::new(Change::since(&tree, commit).await.context("Cannot read the change")?))
            }
            None => None,
        };
        settings.given.added_files = change.as_deref().map(Change::added_paths).unwrap_or_default();
        if settings.given.only_changed {
            settings.given.focus = change.as_ref().map(|change| change.paths());
        }
        if let (None, Some(commit), Some(git)) = (&settings.given.intent, &base.commit, tree.git()) {
            let messages =
                git.text(["log", "--reverse", "--format=%B", &format!("{commit}..HEAD"), "--"]).await;
            settings.given.intent = messages.ok().filter(|text| !text.trim().is_empty());
        }
        let (settings, out) = (Arc::new(settings), Some(out.to_owned()));
        Ok(Self { tree, scope: Scope { settings, change, model, out, progress, ..Scope::default() }, base })
    }

    pub fn settings(&self) -> &Settings {
        &self.scope.settings
    }

    pub async fn open_site(&self, settings: &Settings) -> Result<Arc<Site>, SiteError> {
        Site::open(&self.tree, settings, &self.scope.progress).await
    }

    /// Verifies the head and tells new from old. `site` opens the head's, and `deployed` may find a running base.
    pub async fn check(
        &self,
        site: impl AsyncFn() -> Result<Arc<Site>, SiteError>,
        deployed: impl AsyncFn() -> Option<String>,
    ) -> Result<Record> {
        let (copy, beside) = (
            BaseCopy::new(&self.base, &self.tree, self.settings(), &self.scope.progress),
            Arc::<Beside>::default(),
        );
        let both_sites = async {
            let selects = |layer| self.settings().layers.contains(&layer);
            let head = match self.settings().given.only_changed && selects(Layer::Browser) {
                // The base's build is kept, so starting it early is seldom wasted.
                true => tokio::try_join!(site(), async { Ok(copy.beside_head(deployed()).await) })?.0,
                false => site().await?,
            };
            let is_compared = selects(Layer::Browser)
                || (selects(Layer::Security) && head.supabase.is_some())
                || (selects(Layer::Review) && self.scope.model.is_some());
            if self.base.is_given() && is_compared {
                let _ = beside.site.set(copy.beside_head(deployed()).await);
            }
            Ok(head)
        };
        let scope = Scope { base: Some(beside.clone()), ..self.scope.clone() };
        let mut record = Box::pin(verify(&self.tree, both_sites, &scope)).await?.record;
        self.apply_settings(&mut record).await;
        Box::pin(baseline::compare(&copy, deployed(), &self.tree, &site, &scope, &mut record)).await;
        record.base = self.base.commit.clone().or(self.base.url.clone());
        self.account(&mut record);
        Ok(record)
    }

    async fn apply_settings(&self, record: &mut Record) {
        if let Some(git) = self.tree.git() {
            record.commit = git.resolve("HEAD").await;
        }
        record.report_only = self.settings().report_only;
        record.shard = self.settings().given.shard.map(|shard| shard.to_string());
        if self.settings().given.only_changed {
            let is_empty = self.scope.change.as_ref().is_some_and(|change| change.files.is_empty());
            record.notes.extend(is_empty.then(|| "No file differs from the base.".to_owned()));
            record.notes.push(ONLY_CHANGED.to_owned());
        }
        self.settings().apply_gate(record);
        record.notes.extend(
            self.settings()
                .named_rules()
                .filter_map(|name| rules::find(name).err())
                .map(|problem| format!("The config names {problem}")),
        );
    }

    /// Leaves the proven fixes as commits in a scratch repository.
    pub async fn repair(&self, branch: String, previous: PreviousRun, record: &mut Record) -> Repaired {
        let job = RepairJob { tree: &self.tree, scope: &self.scope, branch, previous };
        let repaired = Box::pin(repair::run(job, record)).await;
        self.account(record);
        record.settle();
        repaired
    }

    fn account(&self, record: &mut Record) {
        record.model = self.scope.model.as_ref().map(|model| model.usage());
        record.isolation = Some(isolation::in_force());
    }

    /// Repairs, and brings the fixes into a new branch of the user's repository.
    pub async fn repair_locally(&self, repository: &Git, record: &mut Record) {
        let Some(branch) = side_branch::free_name(repository).await else {
            return record.notes.push(side_branch::NOT_REPAIRED.to_owned());
        };
        let repaired = self.repair(branch.clone(), PreviousRun::default(), record).await;
        let (Some(copy), Some(repair)) = (repaired.copy, &mut record.repair) else { return };
        let Some(commit) = &repair.commit else { return };
        if let Err(error) = side_branch::take(repository, &copy, commit, &branch).await {
            repair.branch = None;
            repair.notes.push(format!("The branch {branch} could not be made: {error:#}"));
        }
    }
}
