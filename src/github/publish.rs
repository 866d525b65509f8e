//! Puts a record where people will see it: on disk first, and then on GitHub.

use std::path::PathBuf;

use anyhow::Result;

use super::api::ApiError;
use super::check_run::{self, CheckRun, CheckRunContent};
use super::comment::{Comment, CommentState};
use super::job::Job;
use super::runner;
use crate::record::{Links, Record};
use crate::report::{self, markdown};

/// GitHub drops a step summary above 1 MiB.
const SUMMARY_LIMIT: usize = 1_000_000;
const CHECK_NAME: &str = "thirdbutton";

pub struct Publisher<'a> {
    job: &'a Job,
    pub out: PathBuf,
    pub links: Links,
    pub memory: CommentState,
    check: Option<CheckRun>,
    /// What could not be posted.
    problems: Vec<String>,
}

impl<'a> Publisher<'a> {
    pub fn new(job: &'a Job, out: PathBuf) -> Self {
        let branch = job.event.pull_request.as_ref().map(|pull| pull.head.branch.clone());
        let links = Links {
            repository: job.runner.repository_url(),
            branch,
            run: job.runner.run_url(),
            ..Links::default()
        };
        let mut publisher =
            Self { job, out, links, memory: CommentState::default(), check: None, problems: Vec::new() };
        let folder = job.inputs.working_directory.iter().filter(|part| *part != ".");
        let folder: String = folder.map(|part| format!("{}/", part.display())).collect();
        publisher.name_project(folder, job.inputs.preview_project.as_deref(), false);
        publisher
    }

    /// Each project of a repository has its own comment, check and side branch.
    pub fn name_project(&mut self, folder: String, on_host: Option<&str>, has_neighbours: bool) {
        let parts = [folder.trim_end_matches('/'), on_host.unwrap_or_default()];
        let name = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ");
        self.links.project = Some(name).filter(|name| !name.is_empty());
        self.links.folder = folder;
        self.links.check = match &self.links.project {
            Some(project) if has_neighbours || on_host.is_some() => format!("{CHECK_NAME} ({project})"),
            _ => CHECK_NAME.to_owned(),
        };
    }

    fn comment(&self) -> Option<Comment<'_>> {
        let Job { api, event, inputs, .. } = self.job;
        let (project, author) = (self.links.project.as_deref(), inputs.comment_author.as_deref());
        Some(Comment { api, event, number: event.pull_request.as_ref()?.number, project, author })
    }

    /// Reads what the previous run left in the comment.
    pub async fn recall(&mut self) {
        if let Some(comment) = self.comment() {
            self.memory = comment.memory().await;
        }
    }

    fn save(&self, record: &Record) -> Result<Record> {
        let mut record = Record { links: Some(self.links.clone()), ..record.clone() };
        record.commit = Some(self.job.event.head.commit.clone());
        record.notes.extend(self.problems.iter().cloned());
        report::write(&record, &self.out)
    }

    /// May be called again, with a record that has grown. A shard leaves posting to the merge.
    pub async fn post(&mut self, record: &Record) -> Result<()> {
        let Job { api, event, runner, inputs } = self.job;
        self.problems.clear();
        let mut saved = self.save(record)?;
        if inputs.shard.is_some() {
            return Ok(());
        }
        let content = CheckRunContent::of(&saved);
        let posted = match &self.check {
            Some(check) => check.update(api, &content).await,
            None => {
                let annotations = check_run::annotations(&saved);
                let created =
                    CheckRun::create(api, &self.links.check, &event.head.commit, &content, &annotations)
                        .await;
                created.map(|check| self.check = Some(check))
            }
        };
        if let Err(error) = posted {
            self.complain(&error, "The check run could not be posted", "checks: write");
            saved = self.save(record)?;
        }
        (self.memory.commit, self.memory.run) =
            (event.head.commit.clone(), runner.run_id.unwrap_or_default());
        let Some(comment) = self.comment() else { return Ok(()) };
        match comment.post(&saved, &self.memory).await {
            Ok(true) => {}
            Ok(false) => self
                .problems
                .push("The pull request has a newer commit, whose run writes the comment.".to_owned()),
            Err(error) => self.complain(&error, "The comment could not be posted", "pull-requests: write"),
        }
        Ok(())
    }

    fn complain(&mut self, error: &ApiError, what: &str, permission: &str) {
        let problem = match self.job.event.is_fork && error.is_denied() {
            true => "A fork gets a read-only token, so the result stands in the job alone.".to_owned(),
            false => error.explain(what, permission),
        };
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    /// Writes the step summary and the outputs. Returns the record as written, and lines for the job's log.
    pub fn finish(self, record: &Record) -> Result<(Record, Vec<String>)> {
        let record = self.save(record)?;
        let Job { runner, inputs, .. } = self.job;
        runner::write_summary(&markdown::render(&record, SUMMARY_LIMIT))?;
        let branch = record.repair.as_ref().and_then(|repair| repair.branch.as_deref());
        runner::write_outputs(&[
            ("verdict", record.verdict.as_str()),
            ("record", &runner.for_later_steps(&self.out.join(report::RECORD))),
            ("fix-branch", branch.unwrap_or_default()),
        ])?;
        let warn = |problem: &String| runner::command("warning", &[("title", CHECK_NAME)], problem);
        let mut commands: Vec<_> = self.problems.iter().map(warn).collect();
        if self.check.is_none() && inputs.shard.is_none() {
            commands.extend(check_run::commands(&check_run::annotations(&record)));
        }
        Ok((record, commands))
    }
}
