//! The flow of a run: verify, apply the user's gate, compare with the base, repair.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::baseline::{self, Base};
use crate::config::Settings;
use crate::model::Model;
use crate::process::isolation;
use crate::record::{Progress, Record};
use crate::repair::{self, Job, Repaired};
use crate::repo::{Change, Git, Tree, side_branch};
use crate::site::{Site, SiteError};
use crate::verify::{Scope, verify};

pub struct Pipeline {
    tree: Arc<Tree>,
    scope: Scope,
    base: Base,
}

impl Pipeline {
    pub async fn new(
        tree: Arc<Tree>,
        settings: Settings,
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
        let (settings, out) = (Arc::new(settings), Some(out.to_owned()));
        Ok(Self { tree, scope: Scope { settings, change, model, out, progress, ..Scope::default() }, base })
    }

    pub fn settings(&self) -> &Settings {
        &self.scope.settings
    }

    pub async fn open_site(&self, settings: &Settings) -> Result<Arc<Site>, SiteError> {
        Site::open(&self.tree, settings, &self.scope.progress).await
    }

    /// The verdict on the head. `site` is called again if the base leaves a script to be repeated.
    pub async fn check(&self, site: impl AsyncFn() -> Result<Arc<Site>, SiteError>) -> Result<Record> {
        let commit = match self.tree.git() {
            Some(git) => git.resolve("HEAD").await,
            None => None,
        };
        let mut record = Box::pin(verify(&self.tree, site(), &self.scope)).await?.record;
        record.commit = commit;
        self.settings().apply_gate(&mut record);
        Box::pin(baseline::compare(&self.base, &self.tree, site, &self.scope, &mut record)).await;
        record.base = self.base.commit.clone().or_else(|| self.base.url.clone());
        record.report_only = self.settings().report_only;
        record.shard = self.settings().given.shard.map(|shard| shard.to_string());
        self.account(&mut record);
        Ok(record)
    }

    /// Leaves the proven fixes as commits in a scratch repository.
    pub async fn repair(&self, branch: String, exhausted: Vec<String>, record: &mut Record) -> Repaired {
        let job = Job { tree: &self.tree, scope: &self.scope, branch, exhausted };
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
        let repaired = self.repair(branch.clone(), Vec::new(), record).await;
        let (Some(copy), Some(repair)) = (repaired.copy, &mut record.repair) else { return };
        let Some(commit) = &repair.commit else { return };
        if let Err(error) = side_branch::take(repository, &copy, commit, &branch).await {
            repair.branch = None;
            repair.notes.push(format!("The branch {branch} could not be made: {error:#}"));
        }
    }
}
