//! Asks GitHub for everything that hosts have said about a commit.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;

use super::announcements::{
    Announcement, author_of, may_be_a_site, of_check_run, of_deployment, of_status, read_comment,
};
use crate::github::api::ApiError;
use crate::github::comment::IssueComment;
use crate::github::job::Job;
use crate::repo::Tree;

/// Looks at one job's repository again and again, and remembers what it could not see.
pub struct HostPoller<'a> {
    job: &'a Job,
    repository: String,
    uses_firebase: bool,
    /// By the permission that the lookup needs.
    failures: BTreeMap<&'static str, ApiError>,
    met_a_host: bool,
    built_at: Option<Instant>,
}

impl<'a> HostPoller<'a> {
    pub fn new(job: &'a Job, tree: &Tree) -> Self {
        Self {
            job,
            uses_firebase: tree.files().iter().any(|file| file.ends_with("firebase.json")),
            repository: job.runner.repository_url(),
            failures: BTreeMap::new(),
            met_a_host: false,
            built_at: None,
        }
    }

    pub fn problems(&self) -> Vec<String> {
        let explain = |(permission, error): (&&str, &ApiError)| {
            let what = permission.split(':').next().unwrap_or_default();
            error.explain(
                &format!("A preview may have been missed, because the {what} could not be read"),
                permission,
            )
        };
        self.failures.iter().map(explain).collect()
    }

    /// Whether there is no place left in which a preview could appear.
    pub fn is_blind(&self) -> bool {
        self.failures.values().filter(|error| matches!(error, ApiError::Refused { .. })).count() >= 3
    }

    pub fn has_met_a_host(&self) -> bool {
        self.met_a_host
    }

    /// How long after `start` a build without an address was first seen.
    pub fn built_since(&mut self, start: Instant) -> Duration {
        *self.built_at.get_or_insert_with(Instant::now) - start
    }

    pub async fn at_head(&mut self) -> Vec<Announcement> {
        let event = &self.job.event;
        let mut seen = self.at_commit(&event.head.commit).await;
        let Some(pull) = &event.pull_request else { return seen };
        let comments = self
            .list::<IssueComment>(&format!("issues/{}/comments", pull.number), None, "pull-requests: read")
            .await;
        for comment in comments.iter().rev() {
            let Some(host) = author_of(comment) else { continue };
            self.met_a_host = true;
            read_comment(host, comment.text(), &event.head.commit, &self.repository, &mut seen);
        }
        seen
    }

    pub async fn at_commit(&mut self, commit: &str) -> Vec<Announcement> {
        let mut seen = self.deployments(commit).await;
        let statuses =
            self.list(&format!("commits/{commit}/status"), Some("statuses"), "statuses: read").await;
        seen.extend(
            latest(statuses, "context").iter().filter_map(|status| of_status(status, &self.repository)),
        );
        let runs =
            self.list(&format!("commits/{commit}/check-runs"), Some("check_runs"), "checks: read").await;
        seen.extend(
            latest(runs, "name")
                .iter()
                .filter_map(|run| of_check_run(run, &self.repository, self.uses_firebase)),
        );
        seen
    }

    async fn deployments(&mut self, commit: &str) -> Vec<Announcement> {
        let mut deployments: Vec<Value> =
            self.list(&format!("deployments?sha={commit}"), None, "deployments: read").await;
        deployments.retain(|deployment| deployment["sha"].as_str().is_none_or(|sha| sha == commit));
        let mut seen = Vec::new();
        for deployment in latest(deployments, "environment").iter().take(20) {
            let statuses = self
                .list(&format!("deployments/{}/statuses", deployment["id"]), None, "deployments: read")
                .await;
            let status = latest(statuses, "").into_iter().next().unwrap_or_default();
            let announcement = of_deployment(deployment, &status);
            seen.extend(may_be_a_site(deployment, &announcement).then_some(announcement));
        }
        seen
    }

    async fn list<T: serde::de::DeserializeOwned>(
        &mut self,
        path: &str,
        field: Option<&str>,
        permission: &'static str,
    ) -> Vec<T> {
        if matches!(self.failures.get(permission), Some(ApiError::Refused { .. })) {
            return Vec::new();
        }
        self.failures.remove(permission);
        self.job.api.list(path, field).await.unwrap_or_else(|error| {
            self.failures.insert(permission, error);
            Vec::new()
        })
    }
}

/// The newest item for each value of `key`, newest first.
fn latest(mut items: Vec<Value>, key: &str) -> Vec<Value> {
    items.sort_by_key(|item| std::cmp::Reverse(item["id"].as_u64()));
    let mut keys = HashSet::new();
    items.retain(|item| keys.insert(item[key].to_string()));
    items
}
