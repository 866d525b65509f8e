//! Delivers proven fixes: the side branch, its own check, and a pull request if one is wanted.

use anyhow::{Result, bail};
use serde::Deserialize;
use serde_json::json;

use super::api::{self, ApiError};
use super::check_run::{CheckRun, CheckRunContent};
use super::checkout::History;
use super::event::PullRequest;
use super::inputs::FixMode;
use super::job::Job;
use super::publish::Publisher;
use crate::record::Record;
use crate::repo::{Git, Scratch, short, side_branch};
use crate::report::escape::{code, markdown, url_path};
use crate::report::wording::Group;
use crate::{report, text};

pub struct SideBranch<'a> {
    pub name: String,
    job: &'a Job,
    pull: &'a PullRequest,
    history: &'a History,
}

#[derive(Deserialize)]
struct FixPullRequest {
    number: u64,
    head: super::event::PullRequestBranch,
}

impl<'a> SideBranch<'a> {
    pub fn new(job: &'a Job, pull: &'a PullRequest, history: &'a History, project: Option<&str>) -> Self {
        let project = project.map(|project| format!("-{}", text::slug(project))).unwrap_or_default();
        Self { name: format!("{}pr-{}{project}", side_branch::PREFIX, pull.number), job, pull, history }
    }

    /// Whatever goes wrong becomes a note of the repair, and the patch stays in the output folder.
    pub async fn deliver(&self, copy: &Scratch, record: &mut Record, publisher: &mut Publisher<'_>) {
        let Some(commit) = record.repair.as_ref().and_then(|repair| repair.commit.clone()) else { return };
        let pushed = self.push(&Git::at(copy.root()), &commit).await;
        let mut notes = Vec::new();
        match &pushed {
            Ok(()) => {
                publisher.memory.pushed = true;
                notes.extend(self.announce(&commit, record, publisher).await);
            }
            Err(error) => notes.push(format!("The fixes were not pushed to {}: {error:#}", self.name)),
        }
        if let Some(repair) = &mut record.repair {
            repair.branch = pushed.ok().map(|()| self.name.clone());
            repair.notes.extend(notes);
        }
    }

    /// Brings the fixes of an earlier run into our copy, and returns their tip.
    pub async fn fetch(&self) -> Option<String> {
        let History { git, remote, .. } = self.history;
        remote.fetch(git, &format!("refs/heads/{}", self.name), self.history.depth(50).await).await.ok()
    }

    /// Deletes the branch, if it is still ours alone, once there is nothing left for it to fix.
    pub async fn retire(&self) -> Result<()> {
        self.push(&self.history.git, "").await
    }

    /// An empty `commit` deletes the branch.
    async fn push(&self, from: &Git, commit: &str) -> Result<()> {
        if self.has_head_moved().await {
            bail!("the pull request has a newer commit, whose run repairs it.");
        }
        let reference = format!("refs/heads/{}", self.name);
        let tip = self.tip(&reference).await.map_err(with_remedy)?;
        if !tip.is_empty() && !self.may_replace(&reference, &tip).await.map_err(with_remedy)? {
            bail!(
                "someone else has committed to it. Merge or delete that branch, and the next run will push."
            );
        }
        let options = ["push", "--quiet", "--no-verify", &format!("--force-with-lease={reference}:{tip}")];
        let pushed = self.history.remote.run(from, &options, &[&format!("{commit}:{reference}")]).await;
        // The push may have arrived though its reply did not.
        match pushed {
            Err(error) if self.tip(&reference).await.ok().as_deref() != Some(commit) => {
                Err(with_remedy(error))
            }
            _ => Ok(()),
        }
    }

    /// The API may lag behind a push, or not answer, so the branch itself is asked too.
    async fn has_head_moved(&self) -> bool {
        let tip = self.tip(&format!("refs/heads/{}", self.pull.head.branch)).await.unwrap_or_default();
        (!tip.is_empty() && !self.is_in_head(&tip).await)
            || self.job.event.has_moved(&self.job.api).await == Some(true)
    }

    async fn is_in_head(&self, commit: &str) -> bool {
        self.history.git.text(["merge-base", "--is-ancestor", commit, "HEAD"]).await.is_ok()
    }

    /// Empty if there is no such branch.
    async fn tip(&self, reference: &str) -> Result<String> {
        let listing = self.history.remote.run(&self.history.git, &["ls-remote"], &[reference]).await?;
        let tip =
            listing.lines().filter_map(|line| line.split_once('\t')).find(|(_, name)| *name == reference);
        Ok(tip.map(|(id, _)| id.to_owned()).unwrap_or_default())
    }

    /// We only ever replace the whole branch, so someone else's work on it is always at its tip.
    async fn may_replace(&self, reference: &str, tip: &str) -> Result<bool> {
        let History { git, remote, .. } = self.history;
        if git.resolve(tip).await.is_none() {
            remote.fetch(git, reference, Some(1)).await?;
        }
        let people = git.text(["log", "-1", "--format=%ae%n%ce", tip, "--"]).await?;
        Ok(self.is_in_head(tip).await || people.lines().all(|email| email == side_branch::AUTHOR_EMAIL))
    }

    /// A push with the job's token starts no workflow, so the tip gets its check from this run.
    async fn announce(&self, commit: &str, record: &Record, publisher: &mut Publisher<'_>) -> Vec<String> {
        let Ok(record) = report::redacted(record) else { return Vec::new() };
        let Some(repair) = &record.repair else { return Vec::new() };
        let fixed = Group::Fixed.findings(&record);
        let list = fixed.iter().take(50).map(|finding| format!("- {}\n", markdown(&finding.failure)));
        let head = code(short(&self.job.event.head.commit));
        let summary = format!(
            "thirdbutton fixed these on top of {head}, and verified again:\n\n{}",
            list.collect::<String>()
        );
        let summary = text::clip(&summary, 15_000);
        let title = format!("{} for #{}", text::count(fixed.len(), "fix"), self.pull.number);
        let headline = format!("{title}; verdict: {}", repair.verdict.as_str());
        let content = CheckRunContent::new(repair.verdict, record.report_only, headline, summary.clone());

        let mut notes = Vec::new();
        if let Err(error) =
            CheckRun::create(&self.job.api, &publisher.links.check, commit, &content, &[]).await
        {
            notes.push(error.explain("The side branch's check could not be posted", "checks: write"));
        }
        if self.job.inputs.fix == FixMode::PullRequest {
            match self.offer(&format!("thirdbutton: {title}"), &summary).await {
                Ok(number) => publisher.links.fixes = Some(format!("{}/pull/{number}", publisher.links.repository)),
                Err(error) if error.is_denied() => notes.push(format!(
                    "No pull request was opened for the fixes: {error}. It takes `pull-requests: write`, and \
                     \"Allow GitHub Actions to create and approve pull requests\" in the repository's settings."
                )),
                Err(error) => notes.push(format!("No pull request was opened for the fixes: {error}.")),
            }
        }
        notes
    }

    /// The number of the pull request from the side branch into the author's.
    async fn offer(&self, title: &str, body: &str) -> Result<u64, ApiError> {
        let Job { api, runner, .. } = self.job;
        let owner = runner.repository.split('/').next().unwrap_or_default();
        let listing = format!("pulls?state=open&head={}", url_path(&format!("{owner}:{}", self.name)));
        let find = async || {
            Ok(api
                .list::<FixPullRequest>(&listing, None)
                .await?
                .into_iter()
                .find(|open| open.head.branch == self.name))
        };
        if let Ok(Some(open)) = find().await {
            let _ =
                api.patch(&format!("pulls/{}", open.number), &json!({ "title": title, "body": body })).await;
            return Ok(open.number);
        }
        let request =
            json!({ "title": title, "body": body, "head": self.name, "base": self.pull.head.branch });
        api.create("pulls", &request, find).await.map(|offer| offer.number)
    }
}

fn with_remedy(error: anyhow::Error) -> anyhow::Error {
    let message = text::clip(&format!("{error:#}"), 400);
    let lower = message.to_lowercase();
    let remedy = if lower.contains("stale info") {
        "Someone pushed to that branch at the same moment.".to_owned()
    } else if lower.contains("workflow") && lower.contains("refusing to allow") {
        "The branch would change a workflow, which the job's token never may. Merge the base branch into this one, \
         or give a token with the `workflows` permission as `github-token`."
            .to_owned()
    } else if ["403", "401", "permission", "denied", "authentication", "username"]
        .iter()
        .any(|sign| lower.contains(sign))
    {
        api::ask_for("contents: write")
    } else {
        "Check the repository's rules for that branch, and that the job has `contents: write`.".to_owned()
    };
    anyhow::anyhow!("{}. {remedy}", message.trim_end_matches('.'))
}
