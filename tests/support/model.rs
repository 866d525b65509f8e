//! A scripted model server that speaks both wire formats and refuses what the real ones refuse.
//!
//! ```ignore
//! let model = ModelServer::start(Format::Anthropic);
//! model.on("fixer", [Reply::read("src/app.js"), Reply::answer(json!({ "edits": [] }))]);
//! let run = project.check(&model.args(&["--fix"]));
//! assert!(model.requests_of("fixer")[0].text.contains("muted"));
//! ```
#![allow(dead_code, reason = "each test file uses its own part")]

#[path = "model_rules.rs"]
mod rules;

use std::sync::{Arc, Mutex};

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::support::Server;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Anthropic,
    OpenAi,
}

#[derive(Debug, Clone)]
pub enum Reply {
    /// The model's text, exactly.
    Text(String),
    CutOff,
    Refusal,
    /// An error status, with headers and a message.
    Error(u16, Vec<(&'static str, &'static str)>, &'static str),
}

impl Reply {
    /// The typed result that was asked for.
    pub fn answer(result: Value) -> Self {
        Self::Text(json!({ "lookups": [], "result": result }).to_string())
    }

    pub fn lookups(lookups: Value) -> Self {
        Self::Text(json!({ "lookups": lookups, "result": null }).to_string())
    }

    pub fn read(path: &str) -> Self {
        Self::lookups(json!([{ "read": { "path": path, "line": 1 } }]))
    }

    pub fn search(text: &str) -> Self {
        Self::lookups(json!([{ "search": text }]))
    }

    pub fn history(path_or_text: &str) -> Self {
        Self::lookups(json!([{ "history": path_or_text }]))
    }

    /// An error that is not worth retrying, so that tests do not wait.
    pub fn error(status: u16) -> Self {
        Self::Error(status, vec![("x-should-retry", "false")], "scripted failure")
    }
}

#[derive(Debug, Clone)]
pub struct Request {
    /// reviewer, judge, planner, player, fixer or escalation.
    pub role: String,
    pub model: String,
    pub system: String,
    /// The text of every message, in order.
    pub text: String,
    /// The text of the last message.
    pub last: String,
    /// 1 in a fresh conversation.
    pub turn: usize,
    pub images: usize,
    pub headers: HeaderMap,
    pub body: Value,
}

type Responder = Box<dyn FnMut(&Request) -> Option<Reply> + Send>;

#[derive(Default)]
struct Script {
    responders: Vec<Responder>,
    requests: Vec<Request>,
    violations: Vec<String>,
}

/// Fails the test, when it is dropped, if any request was malformed or had no scripted reply.
pub struct ModelServer {
    /// For `--model`.
    pub name: &'static str,
    /// For `--model-url`.
    pub url: String,
    script: Arc<Mutex<Script>>,
    _server: Server,
}

impl ModelServer {
    pub fn start(format: Format) -> Self {
        let script = Arc::<Mutex<Script>>::default();
        let (name, path) = match format {
            Format::Anthropic => ("anthropic/scripted", "/v1/messages"),
            Format::OpenAi => ("openai/scripted", "/v1/chat/completions"),
        };
        let router = axum::Router::new().route(path, axum::routing::post(serve));
        let server =
            Server::start(router.layer(DefaultBodyLimit::max(32 << 20)).with_state((format, script.clone())));
        Self { name, url: format!("{}/v1", server.url), script, _server: server }
    }

    /// `--model` and `--model-url`, then `more`.
    pub fn args<'a>(&'a self, more: &[&'a str]) -> Vec<&'a str> {
        [&["--model", self.name, "--model-url", &self.url], more].concat()
    }

    /// Answers a role's requests with these replies, each once, in order.
    pub fn on(&self, role: &str, replies: impl IntoIterator<Item = Reply>) -> &Self {
        self.when(role, "", replies)
    }

    /// The same, for requests whose messages contain `needle`.
    pub fn when(&self, role: &str, needle: &str, replies: impl IntoIterator<Item = Reply>) -> &Self {
        let (role, needle) = (role.to_owned(), needle.to_owned());
        let mut replies = replies.into_iter().collect::<Vec<_>>().into_iter();
        self.respond(move |request| {
            (request.role == role && request.text.contains(&needle)).then(|| replies.next())?
        })
    }

    pub fn always(&self, role: &str, reply: Reply) -> &Self {
        let role = role.to_owned();
        self.respond(move |request| (request.role == role).then(|| reply.clone()))
    }

    /// For tests of other roles in which the review layer runs too.
    pub fn quiet_reviewer(&self) -> &Self {
        self.always("reviewer", Reply::answer(json!({ "findings": [] })))
    }

    /// Responders are tried in the order in which they were added; the first reply is sent.
    pub fn respond(&self, responder: impl FnMut(&Request) -> Option<Reply> + Send + 'static) -> &Self {
        self.script.lock().unwrap().responders.push(Box::new(responder));
        self
    }

    pub fn requests(&self) -> Vec<Request> {
        self.script.lock().unwrap().requests.clone()
    }

    pub fn requests_of(&self, role: &str) -> Vec<Request> {
        self.requests().into_iter().filter(|request| request.role == role).collect()
    }
}

impl Drop for ModelServer {
    fn drop(&mut self) {
        let violations = self.script.lock().map(|script| script.violations.clone()).unwrap_or_default();
        if std::thread::panicking() {
            violations.iter().for_each(|violation| eprintln!("the model server refused: {violation}"));
        } else {
            assert!(violations.is_empty(), "the model server refused: {violations:#?}");
        }
    }
}

async fn serve(
    State((format, script)): State<(Format, Arc<Mutex<Script>>)>,
    headers: HeaderMap,
    body: String,
) -> Response {
    let body: Value = serde_json::from_str(&body).unwrap_or_default();
    let mut script = script.lock().unwrap();
    let checked = match format {
        Format::Anthropic => rules::anthropic(&headers, &body),
        Format::OpenAi => rules::openai(&body),
    };
    let request = describe(headers, body);
    script.requests.push(request.clone());
    let reply = checked.and_then(|()| {
        let reply = script.responders.iter_mut().find_map(|responder| responder(&request));
        reply.ok_or_else(|| format!("no reply is scripted for the {}: {:.300}", request.role, request.last))
    });
    let (text, anthropic_stop, openai_stop) = match reply {
        Ok(Reply::Text(text)) => (text, "end_turn", "stop"),
        Ok(Reply::CutOff) => ("{\"result\": {\"fin".to_owned(), "max_tokens", "length"),
        Ok(Reply::Refusal) => (String::new(), "refusal", "content_filter"),
        Ok(Reply::Error(status, headers, message)) => return error(status, &headers, message),
        Err(violation) => {
            script.violations.push(violation);
            return error(400, &[], "the stand-in refused this request");
        }
    };
    let (input, output) = ((request.system.len() + request.text.len()) / 4, text.len() / 4);
    let cached = if request.turn > 1 { request.system.len() / 4 } else { 0 };
    let body = match format {
        Format::Anthropic => json!({
            "type": "message", "role": "assistant", "model": request.model, "stop_reason": anthropic_stop,
            "content": [rules::thinking(), { "type": "text", "text": text }],
            "usage": { "input_tokens": input - cached, "cache_read_input_tokens": cached, "output_tokens": output },
        }),
        Format::OpenAi => json!({
            "object": "chat.completion", "model": request.model,
            "choices": [{ "finish_reason": openai_stop, "message": { "role": "assistant", "content": text } }],
            "usage": {
                "prompt_tokens": input, "completion_tokens": output,
                "prompt_tokens_details": { "cached_tokens": cached },
            },
        }),
    };
    ([("content-type", "application/json")], body.to_string()).into_response()
}

fn error(status: u16, headers: &[(&'static str, &'static str)], message: &str) -> Response {
    let body = json!({ "type": "error", "error": { "type": "api_error", "message": message } });
    let mut response = (StatusCode::from_u16(status).unwrap(), body.to_string()).into_response();
    for (name, value) in headers {
        response.headers_mut().insert(*name, value.parse().unwrap());
    }
    response
}

fn describe(headers: HeaderMap, body: Value) -> Request {
    let text_of = |content: &Value| match content.as_array() {
        Some(blocks) => {
            blocks.iter().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n\n")
        }
        None => content.as_str().unwrap_or_default().to_owned(),
    };
    let all = body["messages"].as_array().into_iter().flatten();
    let (system, messages): (Vec<_>, Vec<_>) = all.partition(|message| message["role"] == "system");
    let system = text_of(system.first().map_or(&body["system"], |message| &message["content"]));
    let texts: Vec<_> = messages.iter().map(|message| text_of(&message["content"])).collect();
    let blocks = messages.iter().filter_map(|message| message["content"].as_array()).flatten();
    let role = system.rsplit_once("Your role: ").and_then(|(_, rest)| rest.split('.').next());
    Request {
        role: role.unwrap_or_default().to_owned(),
        model: body["model"].as_str().unwrap_or_default().to_owned(),
        text: texts.join("\n\n"),
        last: texts.last().cloned().unwrap_or_default(),
        turn: messages.len().div_ceil(2),
        images: blocks.filter(|block| block["type"] == "image" || block["type"] == "image_url").count(),
        system,
        headers,
        body,
    }
}
