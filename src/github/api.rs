//! The REST API, with the retries that are safe.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use octocrab::Octocrab;
use reqwest::header::{ETAG, HeaderMap, HeaderValue, IF_NONE_MATCH};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::config::Secret;
use crate::process::{self, Deadline, lock};
use crate::text;

pub const ATTEMPTS: u32 = 5;
const TIME_LIMIT: Duration = Duration::from_secs(30);
/// A rate limit that lasts longer than this is reported, not waited out.
const LONGEST_WAIT: Duration = Duration::from_secs(130);
const PAGE_SIZE: usize = 100;
const MOST_PAGES: usize = 100;

#[derive(Debug, Clone, thiserror::Error)]
pub enum ApiError {
    #[error("GitHub answered {status} ({message})")]
    Refused { status: u16, message: String },
    #[error("GitHub's rate limit is used up for another {} s", .0.as_secs())]
    Limited(Duration),
    /// A write may have taken effect all the same.
    #[error("GitHub gave no usable answer ({0})")]
    Unsure(String),
}

impl ApiError {
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Refused { status: 404, .. })
    }

    pub fn is_denied(&self) -> bool {
        matches!(self, Self::Refused { status: 401 | 403, .. })
    }

    /// One sentence on `what` could not be done, and one on the permission that would allow it.
    pub fn explain(&self, what: &str, permission: &str) -> String {
        match self {
            Self::Refused { status: 401, .. } => format!("{what}: {self}. Check the `github-token` input."),
            Self::Refused { status: 403, .. } => format!("{what}: {self}. {}", ask_for(permission)),
            _ => format!("{what}: {self}."),
        }
    }
}

pub fn ask_for(permission: &str) -> String {
    format!("Add `{permission}` under `permissions:` in the workflow.")
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct User {
    #[serde(default)]
    pub login: String,
}

#[derive(Clone, Copy)]
enum ApiRequest<'a> {
    Get,
    Post(&'a Value),
    Patch(&'a Value),
    Delete,
}

#[derive(Clone)]
struct ApiReply {
    body: Value,
    /// Absent without a `Link` header.
    has_next: Option<bool>,
}

/// Paths are below the repository, unless they start with a slash.
pub struct Api {
    client: Octocrab,
    repository: String,
    /// While GitHub is down, a lookup is not worth repeating.
    is_down: AtomicBool,
    /// The last reply to each lookup, with its tag. "Not modified" does not count against the rate limit.
    known: Mutex<HashMap<String, (HeaderValue, ApiReply)>>,
}

impl Api {
    pub fn new(base: &str, repository: &str, token: Option<&Secret>) -> Result<Self> {
        let mut builder = Octocrab::builder().base_uri(base).context("GITHUB_API_URL is no address")?;
        if let Some(token) = token {
            builder = builder.personal_token(token.expose());
        }
        builder = builder.add_header(reqwest::header::ACCEPT, "application/vnd.github+json".to_owned());
        let client = builder.build_with_reqwest(reqwest::Client::builder().build()?)?;
        Ok(Self {
            client,
            repository: repository.to_owned(),
            is_down: AtomicBool::new(false),
            known: Mutex::default(),
        })
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, ApiError> {
        parse(self.look_up(path).await?.body)
    }

    async fn look_up(&self, path: &str) -> Result<ApiReply, ApiError> {
        let reply = self.send(ApiRequest::Get, path, !self.is_down.load(Relaxed)).await;
        self.is_down.store(matches!(reply, Err(ApiError::Unsure(_))), Relaxed);
        reply
    }

    /// Every page of a list. `field` holds the items where the reply is an object.
    pub async fn list<T: DeserializeOwned>(
        &self,
        path: &str,
        field: Option<&str>,
    ) -> Result<Vec<T>, ApiError> {
        let mut all = Vec::new();
        let joint = if path.contains('?') { '&' } else { '?' };
        for page in 1..=MOST_PAGES {
            let path = format!("{path}{joint}per_page={PAGE_SIZE}&page={page}");
            let ApiReply { body, has_next } = self.look_up(&path).await?;
            let items: Vec<T> = parse(field.and_then(|field| body.get(field).cloned()).unwrap_or(body))?;
            let has_more = has_next.unwrap_or(items.len() == PAGE_SIZE);
            all.extend(items);
            if !has_more {
                break;
            }
        }
        Ok(all)
    }

    /// Never repeated when its fate is unknown: the caller must look first.
    pub async fn post<T: DeserializeOwned>(&self, path: &str, body: &Value) -> Result<T, ApiError> {
        parse(self.send(ApiRequest::Post(body), path, false).await?.body)
    }

    pub async fn patch(&self, path: &str, body: &Value) -> Result<(), ApiError> {
        self.send(ApiRequest::Patch(body), path, true).await.map(drop)
    }

    /// A `PATCH` that adds to what is there, and so is as unsafe to repeat as [`Api::post`].
    pub async fn append(&self, path: &str, body: &Value) -> Result<(), ApiError> {
        self.send(ApiRequest::Patch(body), path, false).await.map(drop)
    }

    pub async fn delete(&self, path: &str) -> Result<(), ApiError> {
        self.send(ApiRequest::Delete, path, true).await.map(drop)
    }

    /// Creates something once. When a reply is lost, `find` says whether it was created all the same.
    pub async fn create<T: DeserializeOwned>(
        &self,
        path: &str,
        body: &Value,
        find: impl AsyncFn() -> Result<Option<T>, ApiError>,
    ) -> Result<T, ApiError> {
        let mut attempt = 1;
        loop {
            match self.post(path, body).await {
                Err(ApiError::Unsure(_)) if attempt < ATTEMPTS && !process::interrupted() => {
                    back_off(attempt).await
                }
                result => return result,
            }
            if let Some(created) = find().await? {
                return Ok(created);
            }
            attempt += 1;
        }
    }

    async fn send(
        &self,
        request: ApiRequest<'_>,
        path: &str,
        repeatable: bool,
    ) -> Result<ApiReply, ApiError> {
        let path = if path.starts_with('/') {
            path.to_owned()
        } else {
            format!("/repos/{}/{path}", self.repository)
        };
        let mut patience = LONGEST_WAIT;
        let mut attempt = 1;
        loop {
            let result =
                Deadline::despite_signals(TIME_LIMIT).race(Box::pin(self.send_once(request, &path))).await;
            match result.unwrap_or_else(|| Err(ApiError::Unsure("it timed out".to_owned()))) {
                result if attempt == ATTEMPTS || process::interrupted() => return result,
                Err(ApiError::Limited(wait)) if wait <= patience => {
                    patience -= wait;
                    Deadline::after(wait).reached().await;
                }
                Err(ApiError::Unsure(_)) if repeatable => back_off(attempt).await,
                result => return result,
            }
            attempt += 1;
        }
    }

    async fn send_once(&self, request: ApiRequest<'_>, path: &str) -> Result<ApiReply, ApiError> {
        let lost = |_| ApiError::Unsure("the connection failed".to_owned());
        let known = lock(&self.known).get(path).cloned();
        let response = match request {
            ApiRequest::Get => {
                let tag = known.iter().map(|(tag, _)| (IF_NONE_MATCH, tag.clone()));
                self.client._get_with_headers(path, Some(tag.collect())).await
            }
            ApiRequest::Post(body) => self.client._post(path, Some(body)).await,
            ApiRequest::Patch(body) => self.client._patch(path, Some(body)).await,
            ApiRequest::Delete => self.client._delete(path, None::<&Value>).await,
        };
        let response = response.map_err(lost)?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        if let (304, Some((_, reply))) = (status, known) {
            return Ok(reply);
        }
        let body = self.client.body_to_string(response).await.map_err(lost)?;
        let body: Value = serde_json::from_str(&body).unwrap_or_default();
        let message = text::clip(&text::one_line(body["message"].as_str().unwrap_or("no message")), 200);
        match status {
            200..300 => {
                let link = headers.get("link").and_then(|link| link.to_str().ok());
                let reply = ApiReply { body, has_next: link.map(|link| link.contains("rel=\"next\"")) };
                if let (ApiRequest::Get, Some(tag)) = (request, headers.get(ETAG)) {
                    lock(&self.known).insert(path.to_owned(), (tag.clone(), reply.clone()));
                }
                Ok(reply)
            }
            500.. => Err(ApiError::Unsure(format!("status {status}"))),
            _ => Err(rate_limit(status, &headers, &message)
                .map_or(ApiError::Refused { status, message }, ApiError::Limited)),
        }
    }
}

pub async fn back_off(attempt: u32) {
    Deadline::after(Duration::from_millis(150 << attempt)).reached().await;
}

/// How long to wait, if the refusal is a rate limit.
fn rate_limit(status: u16, headers: &HeaderMap, message: &str) -> Option<Duration> {
    let number = |name| headers.get(name)?.to_str().ok()?.trim().parse::<u64>().ok();
    let until_reset = || {
        let reset = number("x-ratelimit-reset").filter(|_| number("x-ratelimit-remaining") == Some(0))?;
        Some(
            reset
                .saturating_sub(SystemTime::now().duration_since(UNIX_EPOCH).ok()?.as_secs())
                .saturating_add(1),
        )
    };
    let unspecified = (status == 429 || message.to_lowercase().contains("rate limit")).then_some(60);
    let seconds = number("retry-after").or_else(until_reset).or(unspecified);
    seconds.filter(|_| matches!(status, 403 | 429)).map(Duration::from_secs)
}

fn parse<T: DeserializeOwned>(body: Value) -> Result<T, ApiError> {
    serde_json::from_value(body).map_err(|error| ApiError::Unsure(text::clip(&error.to_string(), 120)))
}
