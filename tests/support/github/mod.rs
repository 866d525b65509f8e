//! A stand-in for GitHub over real HTTP: the REST API below `/api/v3`, and git below the repository's name.
//!
//! It keeps state, enforces GitHub's limits, paging and permissions, and checks every exchange against
//! GitHub's own OpenAPI description.

mod git;
mod openapi;
mod rest;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, Method, Response, Uri};
use serde_json::{Value, json};

use super::support::Server;

pub const REPOSITORY: &str = "acme/shop";
pub const NUMBER: u64 = 7;
pub const BOT: &str = "github-actions[bot]";
/// What `thirdbutton init` asks for, and what each of those includes.
const GRANTED: &[&str] = &[
    "contents: write",
    "checks: write",
    "pull-requests: write",
    "deployments: read",
    "statuses: read",
    "issues: read",
];

pub fn token() -> String {
    ["canary", "token", "8f31c07d"].join("-")
}

#[derive(Clone, Copy)]
pub enum Fault {
    /// Answered with this status, and not carried out.
    Status(u16),
    /// Carried out, but answered with 502.
    LostReply,
    RateLimit,
}

type Effect = Box<dyn FnOnce(&mut State) -> Option<Fault> + Send>;

#[derive(Default)]
pub struct State {
    pub url: String,
    pub bare: PathBuf,
    pub granted: Vec<&'static str>,
    /// Who the token is, if it is a person's.
    pub person: Option<&'static str>,
    pub may_open_pull_requests: bool,
    pub pulls: Vec<Value>,
    pub issues: Vec<Value>,
    pub comments: Vec<Value>,
    /// Every text that a comment has had.
    pub comment_history: Vec<String>,
    pub check_runs: Vec<Value>,
    /// Each with the id of its check run.
    pub annotations: Vec<(u64, Value)>,
    pub deployments: Vec<(Value, Vec<Value>)>,
    /// Each with its commit.
    pub statuses: Vec<(String, Value)>,
    pub requests: Vec<String>,
    /// Those that count against the rate limit, which "not modified" does not.
    pub charged: Vec<String>,
    /// Where a request or a reply broke the rules.
    pub violations: Vec<String>,
    effects: Vec<(String, usize, Effect)>,
    last_id: u64,
}

impl State {
    pub fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        1000 + self.last_id
    }

    pub fn allows(&self, permission: &str) -> bool {
        self.granted
            .iter()
            .any(|granted| *granted == permission || granted.replace("write", "read") == permission)
    }

    /// Runs before the `nth` request from now whose method and path, as in `POST check-runs`, start like `request`.
    pub fn before(
        &mut self,
        request: &str,
        nth: usize,
        effect: impl FnOnce(&mut Self) -> Option<Fault> + Send + 'static,
    ) {
        self.effects.push((request.to_owned(), nth, Box::new(effect)));
    }

    pub fn fail(&mut self, request: &str, nth: usize, fault: Fault) {
        self.before(request, nth, move |_| Some(fault));
    }

    pub fn comment(&mut self, author: &str, body: &str) -> Value {
        let comment = json!({ "id": self.next_id(), "user": { "login": author }, "body": body });
        self.comments.push(comment.clone());
        comment
    }

    pub fn deploy(&mut self, commit: &str, creator: &str, environment: &str, state: &str, url: &str) {
        let deployment = json!({ "id": self.next_id(), "sha": commit, "environment": environment, "creator": { "login": creator } });
        self.deployments.push((deployment, Vec::new()));
        self.advance_deployment(state, url);
    }

    /// Adds a status to the latest deployment.
    pub fn advance_deployment(&mut self, state: &str, url: &str) {
        let status =
            json!({ "id": self.next_id(), "state": state, "environment_url": url, "description": "" });
        self.deployments.last_mut().unwrap().1.insert(0, status);
    }

    pub fn status(&mut self, commit: &str, context: &str, state: &str, description: &str, url: &str) {
        let status = json!({ "id": self.next_id(), "context": context, "state": state, "description": description, "target_url": url });
        self.statuses.retain(|(at, other)| at != commit || other["context"] != context);
        self.statuses.push((commit.to_owned(), status));
    }

    pub fn host_check(&mut self, commit: &str, name: &str, details_url: &str, summary: &str) {
        let run = json!({
            "id": self.next_id(), "head_sha": commit, "name": name, "status": "completed", "conclusion": "success",
            "details_url": details_url, "output": { "title": "Deployed", "summary": summary },
        });
        self.check_runs.push(run);
    }

    fn fault_for(&mut self, request: &str) -> Option<Fault> {
        self.requests.push(request.to_owned());
        let matching = self.effects.iter_mut().filter(|(start, ..)| request.starts_with(start.as_str()));
        matching.for_each(|(_, nth, _)| *nth -= 1);
        let due: Vec<_> = self.effects.extract_if(.., |(_, nth, _)| *nth == 0).collect();
        due.into_iter().fold(None, |fault, (.., effect)| effect(self).or(fault))
    }
}

pub struct GitHub {
    pub url: String,
    state: Arc<Mutex<State>>,
    _server: Server,
}

impl GitHub {
    pub fn start(bare: PathBuf) -> Self {
        let state = Arc::new(Mutex::new(State {
            bare,
            granted: GRANTED.to_vec(),
            may_open_pull_requests: true,
            ..State::default()
        }));
        let shared = state.clone();
        let answer = move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| async move {
            let state = &mut shared.lock().unwrap();
            match uri.path().strip_prefix("/api/v3") {
                Some(path) => api(state, &method, path, uri.query().unwrap_or_default(), &headers, &body),
                None => git::serve(state, &method, &uri, &headers, &body),
            }
        };
        let server = Server::start(axum::Router::new().fallback(answer));
        state.lock().unwrap().url.clone_from(&server.url);
        Self { url: server.url.clone(), state, _server: server }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

fn api(
    state: &mut State,
    method: &Method,
    path: &str,
    query: &str,
    headers: &HeaderMap,
    body: &[u8],
) -> Response<Body> {
    let own = path.strip_prefix(&format!("/repos/{REPOSITORY}/")).unwrap_or(path);
    let request = format!("{method} {own}");
    let query: Vec<_> = url::form_urlencoded::parse(query.as_bytes()).into_owned().collect();
    let body = serde_json::from_slice(body).unwrap_or_default();
    let operation = openapi::Operation::find(method.as_str(), path);
    let problems =
        operation.as_ref().map_or(vec!["is not in the API".to_owned()], |op| op.check_request(&query, &body));
    state.violations.extend(problems.iter().map(|problem| format!("{request} {problem}")));

    let is_known = headers.get("authorization").is_some_and(|given| *given == format!("Bearer {}", token()));
    let fault = state.fault_for(&request);
    let mut reply = match fault {
        _ if !is_known || !headers.contains_key("user-agent") => rest::refusal(401, "Bad credentials"),
        Some(Fault::Status(status)) => rest::refusal(status, "Not now"),
        Some(Fault::RateLimit) => {
            rest::refusal(403, "You have exceeded a secondary rate limit").with("retry-after", "1")
        }
        _ => rest::answer(state, method.as_str(), own, &query, &body),
    };
    match (reply.status, operation) {
        (422, _) => state.violations.push(format!("{request} was refused: {}", reply.body["message"])),
        (200 | 201, Some(operation)) => {
            let problems = operation.complete_reply(reply.status, &mut reply.body);
            state
                .violations
                .extend(problems.iter().map(|problem| format!("The reply to {request} {problem}")));
        }
        _ => {}
    }
    if matches!(fault, Some(Fault::LostReply)) {
        reply = rest::refusal(502, "Server Error");
    }
    if method == Method::GET && reply.status == 200 {
        let tag = format!("W/\"{}\"", thirdbutton::text::digest(&[&reply.body.to_string()]));
        if headers.get("if-none-match").is_some_and(|known| *known == tag) {
            return Response::builder().status(304).header("etag", tag).body(Body::empty()).unwrap();
        }
        reply = reply.with("etag", &tag);
    }
    state.charged.push(request);
    let response = reply
        .headers
        .iter()
        .fold(Response::builder(), |response, (name, value)| response.header(*name, value));
    let body = if reply.status == 204 { String::new() } else { reply.body.to_string() };
    response.status(reply.status).header("content-type", "application/json").body(body.into()).unwrap()
}
