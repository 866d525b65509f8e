//! Our one comment on a pull request, which every run edits.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::api::{Api, ApiError, User};
use super::event::WorkflowEvent;
use crate::record::Record;
use crate::report::markdown;
use crate::text;

/// GitHub refuses more than 65,536 characters. The rest is room for the hidden lines.
const REPORT_LIMIT: usize = 60_000;
const MOST_REMEMBERED: usize = 200;
const DEFAULT_AUTHOR: &str = "github-actions[bot]";
const MEMORY_START: &str = "<!-- thirdbutton-memory ";

#[derive(Debug, Clone, Deserialize)]
pub struct IssueComment {
    pub id: u64,
    body: Option<String>,
    user: Option<User>,
}

impl IssueComment {
    pub fn text(&self) -> &str {
        self.body.as_deref().unwrap_or_default()
    }

    pub fn author(&self) -> &str {
        self.user.as_ref().map(|user| user.login.as_str()).unwrap_or_default()
    }

    fn memory(&self) -> CommentState {
        let line = self.text().lines().nth(1).unwrap_or_default().trim_end();
        let json = line.strip_prefix(MEMORY_START).and_then(|line| line.strip_suffix(" -->"));
        json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
    }
}

/// What one run leaves for the next. Other workflows can write it too, so it never decides a verdict.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CommentState {
    pub commit: String,
    pub run: u64,
    /// Failures on which repair has spent every attempt.
    pub exhausted: Vec<String>,
    /// Whether a side branch was pushed.
    pub pushed: bool,
}

pub struct Comment<'a> {
    pub api: &'a Api,
    pub event: &'a WorkflowEvent,
    pub number: u64,
    pub project: Option<&'a str>,
    pub author: Option<&'a str>,
}

impl Comment<'_> {
    pub async fn memory(&self) -> CommentState {
        let mut memory =
            self.ours().await.ok().and_then(|ours| Some(ours.first()?.memory())).unwrap_or_default();
        memory
            .exhausted
            .retain(|hash| hash.len() <= 32 && hash.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        memory
    }

    /// Creates or edits the comment. `false` if it is left to a newer commit's run.
    pub async fn post(&self, record: &Record, memory: &CommentState) -> Result<bool, ApiError> {
        let mut memory = memory.clone();
        memory.exhausted.truncate(MOST_REMEMBERED);
        let hidden = format!("{}\n{MEMORY_START}{} -->", self.marker(), json!(memory));
        let body = json!({ "body": format!("{hidden}\n\n{}", markdown::comment(record, REPORT_LIMIT)) });

        let mut ours = self.ours().await?;
        if self.is_superseded(ours.first(), &memory).await {
            return Ok(false);
        }
        if ours.is_empty() {
            let find = async || Ok(self.ours().await?.into_iter().next());
            let created = self.api.create(&format!("issues/{}/comments", self.number), &body, find).await?;
            // Another run may have created one at the same moment, or we had the wrong author. The oldest stays.
            ours = Comment { author: Some(created.author()), ..*self }.ours().await.unwrap_or_default();
            let Some(first) = ours.first().filter(|first| first.id != created.id) else { return Ok(true) };
            if self.is_superseded(Some(first), &memory).await {
                return self.api.delete(&format!("issues/comments/{}", created.id)).await.map(|()| false);
            }
        }
        if let Some((first, extra)) = ours.split_first() {
            self.api.patch(&format!("issues/comments/{}", first.id), &body).await?;
            for comment in extra {
                let _ = self.api.delete(&format!("issues/comments/{}", comment.id)).await;
            }
        }
        Ok(true)
    }

    async fn is_superseded(&self, current: Option<&IssueComment>, memory: &CommentState) -> bool {
        let current = current.map(IssueComment::memory).unwrap_or_default();
        current.commit != memory.commit
            && self.event.has_moved(self.api).await.unwrap_or(current.run > memory.run)
    }

    fn marker(&self) -> String {
        let project = self.project.map(|project| format!(":{}", text::digest(&[project])));
        format!("<!-- thirdbutton{} -->", project.unwrap_or_default())
    }

    /// Anyone can copy the marker, so the author must be ours too.
    async fn ours(&self) -> Result<Vec<IssueComment>, ApiError> {
        let mut comments: Vec<IssueComment> =
            self.api.list(&format!("issues/{}/comments", self.number), None).await?;
        let marker = self.marker();
        comments.retain(|comment| comment.text().starts_with(&marker));
        let mut author = self.author.unwrap_or(DEFAULT_AUTHOR).to_owned();
        if self.author.is_none() && comments.iter().any(|comment| comment.author() != author) {
            // Only a person's token can ask who it is.
            author = self.api.get::<User>("/user").await.map_or(author, |user| user.login);
        }
        comments.retain(|comment| comment.author().eq_ignore_ascii_case(&author));
        Ok(comments)
    }
}
