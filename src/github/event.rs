//! The event that started the job: which commit to check, against which, and how far to trust it.

use serde::Deserialize;
use serde_json::Value;

use super::api::{Api, User};
use super::runner::{self, Runner};
use crate::config::UsageError;
use crate::repo::side_branch;
use crate::report::escape::url_path;

const DEPENDABOT: &str = "dependabot[bot]";

#[derive(Debug, Default)]
pub struct WorkflowEvent {
    pub name: String,
    pub head: Revision,
    /// What the change is compared with.
    pub base: Option<Revision>,
    pub pull_request: Option<PullRequest>,
    /// Whether the code comes from someone who cannot write to the repository.
    pub is_fork: bool,
    /// The deployment that the event reports.
    pub deployment: Option<(Value, Value)>,
    pub notes: Vec<String>,
}

/// A commit, a ref that leads to it, or both.
#[derive(Debug, Clone, Default)]
pub struct Revision {
    /// Empty where only the ref is known.
    pub commit: String,
    pub reference: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct PullRequest {
    #[serde(default)]
    pub number: u64,
    pub state: Option<String>,
    pub title: Option<String>,
    pub body: Option<String>,
    pub user: Option<User>,
    pub head: PullRequestBranch,
    pub base: PullRequestBranch,
}

#[derive(Debug, Clone, Deserialize)]
pub struct PullRequestBranch {
    #[serde(default)]
    pub sha: String,
    #[serde(rename = "ref", default)]
    pub branch: String,
    /// Null once a fork is deleted, and otherwise an object.
    #[serde(default = "unnamed")]
    repo: Value,
}

fn unnamed() -> Value {
    Value::Object(serde_json::Map::new())
}

impl WorkflowEvent {
    pub async fn read(runner: &Runner, api: &Api) -> Result<Self, UsageError> {
        let name = runner::required("GITHUB_EVENT_NAME")?;
        let payload = payload()?;
        let commit =
            |pointer: &str| payload.pointer(pointer).and_then(Value::as_str).filter(|id| is_commit(id));
        let text = |pointer: &str| payload.pointer(pointer).and_then(Value::as_str).map(str::to_owned);
        let head = |pointer: &str| {
            let commit =
                commit(pointer).map_or_else(|| runner::required("GITHUB_SHA"), |id| Ok(id.to_owned()))?;
            Ok::<_, UsageError>(Revision { commit, reference: runner::variable("GITHUB_REF") })
        };
        let mut event = Self { name, ..Self::default() };
        match event.name.as_str() {
            "pull_request" | "pull_request_target" => {
                let mut pull = PullRequest::deserialize(&payload["pull_request"]).map_err(|error| {
                    UsageError(format!("The event's `pull_request` cannot be read: {error}."))
                })?;
                pull.number = payload["number"].as_u64().unwrap_or(pull.number);
                event.head.commit.clone_from(&pull.head.sha);
                event.belongs_to(pull, runner);
            }
            "deployment_status" => {
                event.head = head("/deployment/sha")?;
                event.deployment =
                    Some((payload["deployment"].clone(), payload["deployment_status"].clone()));
                event.find_origin(runner, api, text("/repository/default_branch")).await;
            }
            "merge_group" => {
                event.head = head("/merge_group/head_sha")?;
                let reference = text("/merge_group/base_ref");
                event.base =
                    commit("/merge_group/base_sha").map(|id| Revision { commit: id.to_owned(), reference });
            }
            "push" => {
                event.head = head("/after")?;
                event.base =
                    base_of_push(text("/ref"), text("/repository/default_branch"), commit("/before"));
            }
            "workflow_dispatch" | "schedule" => event.head = head("/after")?,
            other => {
                return Err(UsageError(format!(
                    "thirdbutton cannot tell which commit a `{other}` event is about. Run it on pull_request, \
                     deployment_status, merge_group, push, workflow_dispatch or schedule."
                )));
            }
        }
        if !is_commit(&event.head.commit) {
            return Err(UsageError(format!(
                "The event names `{}`, which is no commit's id.",
                event.head.commit
            )));
        }
        Ok(event)
    }

    fn belongs_to(&mut self, pull: PullRequest, runner: &Runner) {
        let home = pull.base.repo["full_name"].as_str().unwrap_or(&runner.repository);
        let from = pull.head.repo["full_name"].as_str();
        self.is_fork = pull.head.repo.is_null()
            || from.map_or(pull.head.repo["fork"] == true, |from| !from.eq_ignore_ascii_case(home));
        self.head.reference = Some(format!("refs/pull/{}/head", pull.number));
        let commit = Some(pull.base.sha.clone()).filter(|id| is_commit(id)).unwrap_or_default();
        self.base = Some(Revision { commit, reference: Some(format!("refs/heads/{}", pull.base.branch)) });
        self.pull_request = Some(pull);
    }

    /// A host deploys forks' commits too, so one that cannot be shown to be ours counts as a fork's.
    async fn find_origin(&mut self, runner: &Runner, api: &Api, default_branch: Option<String>) {
        let commit = self.head.commit.clone();
        let is_head = |pull: &PullRequest| pull.head.sha == commit;
        let mut pulls = api.list::<PullRequest>(&format!("commits/{commit}/pulls"), None).await;
        // That list leaves out a fork's pull request.
        if pulls.as_ref().is_ok_and(Vec::is_empty) {
            pulls = api.list("pulls?state=open", None).await;
            pulls.iter_mut().for_each(|open| open.retain(is_head));
        }
        let what = "The commit is treated as a fork's";
        match pulls {
            Ok(mut pulls) => {
                // A closed pull request still tells whose code its head is.
                pulls.retain(|pull| is_head(pull) || pull.state.as_deref() != Some("closed"));
                pulls.sort_by_key(|pull| (!is_head(pull), pull.state.as_deref() == Some("closed")));
                if let Some(pull) = pulls.into_iter().next() {
                    self.belongs_to(pull, runner);
                } else if !is_on_a_branch(api, &commit, default_branch).await {
                    self.is_fork = true;
                    self.notes.push(format!(
                        "{what}, because no pull request or branch of this repository was found for it."
                    ));
                }
            }
            Err(error) => {
                self.is_fork = true;
                let what = format!("{what}, because its pull request could not be looked up");
                self.notes.push(error.explain(&what, "pull-requests: write"));
            }
        }
    }

    /// By default, forks and Dependabot get no secrets, and a token that cannot write.
    pub fn is_restricted(&self) -> bool {
        let author = self.pull_request.as_ref().and_then(|pull| pull.user.as_ref());
        let actor = runner::variable("GITHUB_ACTOR");
        self.is_fork || [actor.as_deref(), author.map(|user| user.login.as_str())].contains(&Some(DEPENDABOT))
    }

    /// Whether the change proposes itself, and so may not set the terms on which it is judged.
    pub fn is_proposal(&self) -> bool {
        self.pull_request.is_some() || self.name == "merge_group" || self.is_fork
    }

    pub fn is_on_side_branch(&self) -> bool {
        self.pull_request.as_ref().is_some_and(|pull| pull.head.branch.starts_with(side_branch::PREFIX))
    }

    /// Whether the pull request has a newer head by now. `None` if GitHub does not say.
    pub async fn has_moved(&self, api: &Api) -> Option<bool> {
        let pull: Value = api.get(&format!("pulls/{}", self.pull_request.as_ref()?.number)).await.ok()?;
        Some(pull["head"]["sha"].as_str()? != self.head.commit)
    }
}

/// Whether it is the tip of one of the repository's branches, or in the history of the default one.
async fn is_on_a_branch(api: &Api, commit: &str, default_branch: Option<String>) -> bool {
    let tips = api.get::<Vec<Value>>(&format!("commits/{commit}/branches-where-head")).await;
    if tips.is_ok_and(|branches| !branches.is_empty()) {
        return true;
    }
    let Some(branch) = default_branch else { return false };
    let comparison = api.get::<Value>(&format!("compare/{}...{commit}?per_page=1", url_path(&branch))).await;
    comparison.is_ok_and(|comparison| comparison["ahead_by"] == 0)
}

/// A branch is compared with the default branch: against its own last push, every second push would pass.
fn base_of_push(
    pushed: Option<String>,
    default_branch: Option<String>,
    before: Option<&str>,
) -> Option<Revision> {
    match default_branch.map(|branch| format!("refs/heads/{branch}")) {
        Some(default) if pushed.is_some_and(|pushed| pushed != default) => {
            Some(Revision { commit: String::new(), reference: Some(default) })
        }
        _ => before.map(|id| Revision { commit: id.to_owned(), reference: None }),
    }
}

fn payload() -> Result<Value, UsageError> {
    let Some(path) = runner::variable("GITHUB_EVENT_PATH") else { return Ok(Value::Null) };
    let refuse = |problem: String| UsageError(format!("Cannot read the event at {path}: {problem}."));
    let bytes = std::fs::read(&path).map_err(|error| refuse(error.to_string()))?;
    serde_json::from_slice(&bytes).map_err(|error| refuse(error.to_string()))
}

fn is_commit(id: &str) -> bool {
    matches!(id.len(), 40 | 64)
        && id.bytes().all(|byte| byte.is_ascii_hexdigit())
        && id.bytes().any(|byte| byte != b'0')
}
