//! A throw-away Supabase: the launcher of `backend/`, in a process of its own.

use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use super::install;
use super::project::SupabaseProject;
use crate::process::{Child, Deadline, Launch};
use crate::record::{Location, Progress};
use crate::text;

const LAUNCHER: &str = include_str!(concat!(env!("OUT_DIR"), "/launcher.mjs"));
const PRELOAD: &str = include_str!("../../../backend/preload.mjs");
const START_LIMIT: Duration = Duration::from_secs(180);

/// No project has this name, and every request for it is redirected.
const HOSTED_URL: &str = "https://stand-in.supabase.co";
pub const STAND_IN_VARIABLE: &str = "THIRDBUTTON_STAND_IN";

pub struct Supabase {
    pub url: Url,
    /// Opens the launcher's own endpoints.
    key: String,
    service_key: String,
    pub(super) project: SupabaseProject,
    client: reqwest::Client,
    child: Child,
}

/// How the schema came to be.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct SchemaReport {
    /// In the migrations that the change adds.
    pub faults: Vec<FailedStatement>,
    /// Older statements that did not apply.
    pub skipped: Vec<FailedStatement>,
    /// The tables and columns that were made from the generated types.
    pub guessed: Vec<String>,
    /// The extensions and schemas that migrations name and the stand-in lacks.
    pub absent: Vec<String>,
    /// The tables that were given made-up rows.
    pub stocked: Vec<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FailedStatement {
    #[serde(flatten)]
    pub at: Location,
    pub message: String,
    /// Whether it would fail in the real project too.
    #[serde(default)]
    pub is_sure: bool,
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct AccessReport {
    /// The tables in which a user was given a row.
    pub tried: Vec<String>,
    pub openings: Vec<Opening>,
}

/// A request by which someone else read or changed that user's row.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    pub table: String,
    pub method: String,
    pub request: String,
    pub by_visitor: bool,
    /// Whether nothing about the row, nor who the other is, was asked.
    pub is_unconditional: bool,
    /// Absent where row-level security is off.
    pub policy: Option<String>,
    pub at: Option<Location>,
}

impl Supabase {
    /// Returns once it listens. Its schema is built meanwhile, and requests wait for that.
    pub(super) async fn start(project: SupabaseProject, progress: &Progress) -> Result<Self, String> {
        let [key, service_key] = [(); 2].map(|()| format!("{:032x}", fastrand::u128(..)));
        let mut job = json!(project);
        (job["key"], job["serviceKey"]) = (key.as_str().into(), service_key.as_str().into());
        let launch =
            Launch::new("node").args(["--input-type=module", "--eval", LAUNCHER]).env("DO_NOT_TRACK", "1");
        let launch = launch.folder(install::packages(progress).await?).input(job.to_string());
        let mut child = launch.spawn().map_err(|error| format!("{error}. Install Node 20 or later"))?;
        let deadline = Deadline::after(START_LIMIT);
        loop {
            let log = child.log();
            if let Some(port) = log.strip_prefix("port ").and_then(|rest| rest.split_once('\n')) {
                let url = Url::parse(&format!("http://127.0.0.1:{}/", port.0))
                    .map_err(|error| error.to_string())?;
                let client =
                    reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(START_LIMIT).build();
                return Ok(Self {
                    url,
                    key,
                    service_key,
                    project,
                    client: client.map_err(|error| error.to_string())?,
                    child,
                });
            }
            if child.has_ended() || deadline.passed() {
                return Err(last_error(&log));
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    async fn ask<T: DeserializeOwned>(&self, question: &str, given: Value) -> Result<T, String> {
        let answer =
            self.client.post(format!("{}{}/{question}", self.url, self.key)).json(&given).send().await;
        let answer = answer.map_err(|_| last_error(&self.child.log()))?.text().await.unwrap_or_default();
        serde_json::from_str(&answer).map_err(|_| text::clip(&text::one_line(&answer), 300))
    }

    pub async fn schema(&self) -> Result<SchemaReport, String> {
        self.ask("schema", json!({})).await
    }

    pub async fn access(&self) -> Result<AccessReport, String> {
        self.ask("access", json!({})).await
    }

    /// False if the address is taken.
    pub async fn add_user(&self, name: &str, email: &str, password: &str) -> Result<bool, String> {
        self.ask("user", json!({ "name": name, "email": email, "password": password })).await
    }

    /// False if the schema has no such role.
    pub async fn add_admin(&self, name: &str, email: &str, password: &str) -> Result<bool, String> {
        self.ask("admin", json!({ "name": name, "email": email, "password": password })).await
    }

    pub fn lacks_realtime(&self) -> bool {
        self.project.uses_realtime
    }

    /// They take the place of the project's own, in its build and its servers.
    pub(super) fn variables(&self) -> Vec<(String, String)> {
        let url =
            if self.project.has_other_client { self.url.as_str().trim_end_matches('/') } else { HOSTED_URL };
        let value = |name: &String| match () {
            () if name.ends_with("URL") => url.to_owned(),
            () if name.contains("SERVICE") || name.contains("SECRET") => self.service_key.clone(),
            // Some clients refuse a key that has not the three parts of a token.
            () => "stand.in.key".to_owned(),
        };
        let own = self.project.variables.iter().map(|name| (name.clone(), value(name)));
        own.chain(redirection(&self.url)).collect()
    }
}

/// The variables by which Node sends its requests for Supabase to `url`.
pub(super) fn redirection(url: &Url) -> [(String, String); 2] {
    let preload = format!("--import=data:text/javascript,{}", utf8_percent_encode(PRELOAD, NON_ALPHANUMERIC));
    [("NODE_OPTIONS".to_owned(), preload), (STAND_IN_VARIABLE.to_owned(), url.origin().ascii_serialization())]
}

fn last_error(log: &str) -> String {
    let line = log.lines().rfind(|line| line.contains("Error") && line.len() < 400);
    line.unwrap_or("it ended, and printed no reason").trim().to_owned()
}
