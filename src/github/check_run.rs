//! The check run, and annotations on the lines at fault.

use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::api::{self, ATTEMPTS, Api, ApiError};
use super::runner;
use crate::record::{Finding, Record, State, Verdict};
use crate::report::escape::{line, url_path};
use crate::report::markdown;
use crate::report::wording::{self, Group};
use crate::text;

/// GitHub counts 65,535 bytes.
const SUMMARY_LIMIT: usize = 65_000;
const BATCH: usize = 50;
const MOST_ANNOTATIONS: usize = 500;
/// The runner shows no more workflow commands of one level.
const MOST_COMMANDS: usize = 10;

#[derive(Debug, Clone, Deserialize)]
pub struct CheckRun {
    id: u64,
    external_id: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Annotation {
    path: String,
    start_line: u32,
    end_line: u32,
    annotation_level: &'static str,
    title: String,
    message: String,
}

/// What a check run shows.
pub struct CheckRunContent {
    conclusion: &'static str,
    title: String,
    summary: String,
}

impl CheckRunContent {
    pub fn of(record: &Record) -> Self {
        Self::new(
            record.verdict,
            record.report_only,
            wording::headline(record),
            markdown::render(record, SUMMARY_LIMIT),
        )
    }

    /// `neutral` satisfies a required check, so only `report-only` may conclude with it.
    pub fn new(verdict: Verdict, report_only: bool, title: String, summary: String) -> Self {
        let conclusion = match verdict {
            Verdict::Pass => "success",
            _ if report_only => "neutral",
            Verdict::Fail | Verdict::Incomplete => "failure",
        };
        Self { conclusion, title, summary }
    }

    fn output(&self, annotations: &[Annotation]) -> Value {
        json!({ "title": self.title, "summary": self.summary, "annotations": annotations })
    }
}

impl CheckRun {
    /// It is created completed, so that a cancelled job leaves no check that runs for ever.
    pub async fn create(
        api: &Api,
        name: &str,
        commit: &str,
        content: &CheckRunContent,
        annotations: &[Annotation],
    ) -> Result<Self, ApiError> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let id = Some(text::digest(&[name, commit, &now.as_nanos().to_string()]));
        let mut batches = annotations.chunks(BATCH);
        let body = json!({
            "name": name,
            "head_sha": commit,
            "external_id": id,
            "status": "completed",
            "conclusion": content.conclusion,
            "output": content.output(batches.next().unwrap_or_default()),
        });
        let listing = format!("commits/{commit}/check-runs?check_name={}&filter=all", url_path(name));
        let find = async || match api.list::<Self>(&listing, Some("check_runs")).await {
            Ok(runs) => Ok(runs.into_iter().find(|run| run.external_id == id)),
            Err(error) if error.is_not_found() => Ok(None),
            Err(error) => Err(error),
        };
        let run = api.create("check-runs", &body, find).await?;
        for (batch, sent) in batches.zip((BATCH..).step_by(BATCH)) {
            // The summary and the record list every finding, so the check stands without the rest.
            if run.annotate(api, content, batch, sent).await.is_err() {
                break;
            }
        }
        Ok(run)
    }

    /// Annotations add up, so after a lost reply they are counted before they are sent again.
    async fn annotate(
        &self,
        api: &Api,
        content: &CheckRunContent,
        batch: &[Annotation],
        sent: usize,
    ) -> Result<(), ApiError> {
        let (path, body) = (format!("check-runs/{}", self.id), json!({ "output": content.output(batch) }));
        let mut attempt = 1;
        loop {
            match api.append(&path, &body).await {
                Err(ApiError::Unsure(_)) if attempt < ATTEMPTS => api::back_off(attempt).await,
                result => return result,
            }
            if api.get::<Value>(&path).await?["output"]["annotations_count"] != sent {
                return Ok(());
            }
            attempt += 1;
        }
    }

    pub async fn update(&self, api: &Api, content: &CheckRunContent) -> Result<(), ApiError> {
        let output = json!({ "title": content.title, "summary": content.summary });
        let body = json!({ "status": "completed", "conclusion": content.conclusion, "output": output });
        api.patch(&format!("check-runs/{}", self.id), &body).await
    }
}

/// One for each finding that asks something of the reader and one for the edit behind it, the gravest first.
pub fn annotations(record: &Record) -> Vec<Annotation> {
    let groups = [Group::Error, Group::Fixed, Group::Warning, Group::Undecided];
    let findings = groups.into_iter().flat_map(|group| group.findings(record));
    let both = |finding: &Finding| {
        let at_edit = finding.evidence.changed_line.iter().filter_map(|edit| {
            let reason = Some(format!("{} It shows at {}.", edit.says, finding.location()));
            Annotation::of(
                record,
                &Finding { file: edit.file.clone(), line: edit.line, reason, ..finding.clone() },
            )
        });
        Vec::from_iter(at_edit.chain(Annotation::of(record, finding)))
    };
    findings.flat_map(both).take(MOST_ANNOTATIONS).collect()
}

/// The annotations as workflow commands, which need no permission.
pub fn commands(annotations: &[Annotation]) -> Vec<String> {
    let levels = annotations.chunk_by(|a, b| a.annotation_level == b.annotation_level);
    levels.flat_map(|level| level.iter().take(MOST_COMMANDS)).map(Annotation::command).collect()
}

impl Annotation {
    fn of(record: &Record, finding: &Finding) -> Option<Self> {
        let annotation_level = match finding.state {
            _ if finding.blocks() => "failure",
            State::Undecided => "notice",
            _ => "warning",
        };
        let more = finding.reason.iter().chain(&finding.evidence.suggestion);
        let message: Vec<_> =
            [&finding.failure].into_iter().chain(more).map(|part| text::clip(&line(part), 1000)).collect();
        // GitHub has no annotation without a line, and shows those on the first as the file's.
        let start_line = finding.line.unwrap_or(1).max(1);
        Some(Self {
            path: wording::repository_path(record, &finding.file)?,
            start_line,
            end_line: start_line,
            annotation_level,
            title: text::clip(&line(&format!("{}: {}", finding.layer, finding.rule)), 200),
            message: message.join("\n"),
        })
    }

    fn command(&self) -> String {
        let level = if self.annotation_level == "failure" { "error" } else { self.annotation_level };
        let properties =
            [("file", self.path.as_str()), ("line", &self.start_line.to_string()), ("title", &self.title)];
        runner::command(level, &properties, &self.message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layers::review::failed_build::RULE;
    use crate::record::{Clue, Location};

    #[test]
    fn the_edit_to_blame_is_annotated_before_the_control() {
        let mut finding = RULE.finding("", Location::line("index.html", 3), "It does nothing.");
        let (file, says) = ("app.js".to_owned(), "It ran.".to_owned());
        finding.evidence.changed_line = Some(Clue { file, line: Some(9), says, code: String::new() });
        let made = annotations(&Record { findings: vec![finding], ..Record::default() });
        assert_eq!(
            Vec::from_iter(made.iter().map(|it| (&*it.path, it.start_line))),
            [("app.js", 9), ("index.html", 3)]
        );
    }
}
