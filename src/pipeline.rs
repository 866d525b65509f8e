//! The flow of a run: verify, apply the user's gate, compare with the base, repair.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::baseline::{self, Base};
use crate::config::Settings;
use crate::model::Model;
use crate::process::isolation;
use crate::record::{Progress, Record};
use crate::repair::{self, PreviousRun, RepairJob, Repaired};
use crate::repo::{Change, Git, Tree, side_branch};
use crate::report::rules;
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

    /// What the layers find in the head, after the user's severities and dismissals.
    pub async fn verify(&self, site: impl Future<Output = Result<Arc<Site>, SiteError>>) -> Result<Record> {
        let mut record = Box::pin(verify(&self.tree, site, &self.scope)).await?.record;
        if let Some(git) = self.tree.git() {
            record.commit = git.resolve("HEAD").await;
        }
        record.report_only = self.settings().report_only;
        record.shard = self.settings().given.shard.map(|shard| shard.to_string());
        self.settings().apply_gate(&mut record);
        record.notes.extend(
            self.settings()
                .named_rules()
                .filter_map(|name| rules::find(name).err())
                .map(|problem| format!("The config names {problem}")),
        );
        Ok(record)
    }

    /// Tells new from old. `deployed` may find a running site of the base, and `site` opens the head's again.
    pub async fn compare(
        &self,
        deployed: impl Future<Output = Option<String>>,
        site: impl AsyncFn() -> Result<Arc<Site>, SiteError>,
        record: &mut Record,
    ) {
        let mut base = self.base.clone();
        if base.url.is_none() && !record.findings.is_empty() {
            (base.url, base.url_is_optional) = (deployed.await, true);
        }
        Box::pin(baseline::compare(&base, &self.tree, site, &self.scope, record)).await;
        record.base = base.commit.or(base.url);
        self.account(record);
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
