//! Hands each DevTools event to its page's journal, and answers those that cannot wait.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use url::Url;

use super::fence::Outgoing;
use super::journal::{Journal, string};
use super::socket::{Incoming, Socket};
use super::{Fence, Guard, Passage, Signal, SignalKind, lock};

const LONGEST_BODY: usize = 1 << 18;

pub(super) type SharedJournal = Arc<Mutex<Journal>>;

pub(super) struct Router {
    pub fence: Fence,
    pub held_writes: AtomicUsize,
    /// By session id and by frame id.
    journals: Mutex<HashMap<String, SharedJournal>>,
}

impl Router {
    pub fn new(fence: Fence) -> Self {
        Self { fence, held_writes: 0.into(), journals: Mutex::default() }
    }

    pub fn follow(&self, id: &str, journal: &SharedJournal) {
        lock(&self.journals).insert(id.to_owned(), journal.clone());
    }

    pub fn forget(&self, journal: &SharedJournal) {
        lock(&self.journals).retain(|_, followed| !Arc::ptr_eq(followed, journal));
    }

    fn journal(&self, id: &str) -> Option<SharedJournal> {
        lock(&self.journals).get(id).cloned()
    }

    pub fn route(&self, socket: &Socket, event: &Incoming) {
        let Incoming { method, params, session_id: session, .. } = event;
        match method.as_str() {
            "Fetch.requestPaused" => return self.fence_request(socket, params),
            "Target.targetCreated" if params["targetInfo"]["openerId"].is_string() => {
                let popup = &params["targetInfo"];
                if popup["type"] == "page"
                    && self.journal(&string(&popup["openerId"])).is_some_and(is_guarded)
                {
                    socket.send("", "Target.closeTarget", json!({ "targetId": popup["targetId"] }));
                }
            }
            _ => {}
        }
        let Some(journal) = self.journal(session) else { return };
        match method.as_str() {
            "Page.frameAttached" => self.follow(&string(&params["frameId"]), &journal),
            "Page.javascriptDialogOpening" => {
                if params["type"] != "beforeunload" {
                    lock(&journal).signal(SignalKind::Dialog, &params["message"]);
                }
                let suggested = params["defaultPrompt"].as_str().filter(|text| !text.is_empty());
                let answer = json!({ "accept": true, "promptText": suggested.unwrap_or("2") });
                socket.send(session, "Page.handleJavaScriptDialog", answer);
            }
            "Runtime.bindingCalled" => {
                let Ok(signal) = serde_json::from_str::<Signal>(&string(&params["payload"])) else { return };
                if signal.kind == SignalKind::HeldSocket && signal.caused {
                    self.held_writes.fetch_add(1, Ordering::Relaxed);
                }
                lock(&journal).add_signal(signal);
            }
            "Inspector.targetCrashed" => {
                lock(&journal).crashed = true;
                socket.abandon(session);
            }
            _ => lock(&journal).record(method, params),
        }
    }

    fn fence_request(&self, socket: &Socket, paused: &Value) {
        let request = &paused["request"];
        let (kind, body) = (string(&paused["resourceType"]), body(request));
        let journal = self.journal(&string(&paused["frameId"]));
        // Pop-ups and service workers have no journal, and may be acting on our input.
        let (guard, top_level) = journal.as_ref().map_or((Guard::Touched, true), |journal| {
            let journal = lock(journal);
            (journal.guard, paused["frameId"] == journal.main_frame.as_str())
        });
        let leaves_page = top_level && kind == "Document";
        let url = Url::parse(&string(&request["url"])).ok();
        let passage = url.as_ref().map_or(Passage::Refused, |url| {
            let method = &string(&request["method"]);
            self.fence.passage(&Outgoing { url, method, body: &body, kind: &kind, leaves_page }, guard)
        });
        if let (Some(journal), Some(url)) = (journal, &url) {
            lock(&journal).decided(&string(&paused["networkId"]), url, passage, body);
        }
        if passage == Passage::Held {
            self.held_writes.fetch_add(1, Ordering::Relaxed);
        }
        let (method, mut answer) = match passage {
            Passage::Sent => ("Fetch.continueRequest", self.with_preview_headers(url.as_ref(), request)),
            // Its own writes are held, so asking whether one is allowed needs no answer from outside.
            Passage::Refused if request["method"] == "OPTIONS" => {
                ("Fetch.fulfillRequest", empty(request, 204, ""))
            }
            Passage::Answered if !leaves_page => ("Fetch.fulfillRequest", empty(request, 200, &kind)),
            // "No content" leaves the page where it is.
            _ if leaves_page && guard != Guard::Untouched => {
                ("Fetch.fulfillRequest", empty(request, 204, &kind))
            }
            _ => ("Fetch.failRequest", json!({ "errorReason": "BlockedByClient" })),
        };
        answer["requestId"] = paused["requestId"].clone();
        socket.send("", method, answer);
    }

    /// Set on each request, not on the page, so that they never follow a redirect to another origin.
    fn with_preview_headers(&self, url: Option<&Url>, request: &Value) -> Value {
        let ours = &self.fence.headers;
        if ours.is_empty() || !url.is_some_and(|url| self.fence.is_home_origin(url)) {
            return json!({});
        }
        let own = request["headers"].as_object().into_iter().flatten();
        let kept = own.filter(|(name, _)| !ours.iter().any(|(ours, _)| ours.eq_ignore_ascii_case(name)));
        let headers: Vec<_> = kept
            .map(|(name, value)| json!({ "name": name, "value": value }))
            .chain(ours.iter().map(|(name, value)| json!({ "name": name, "value": value.expose() })))
            .collect();
        json!({ "headers": headers })
    }
}

fn is_guarded(journal: SharedJournal) -> bool {
    lock(&journal).guard != Guard::SigningIn
}

fn body(request: &Value) -> String {
    let parts = request["postDataEntries"].as_array().into_iter().flatten();
    let decoded = parts.filter_map(|part| BASE64_STANDARD.decode(part["bytes"].as_str()?).ok());
    String::from_utf8_lossy(&decoded.flatten().take(LONGEST_BODY).collect::<Vec<u8>>()).into_owned()
}

/// An answer with nothing in it, which any origin may read.
fn empty(request: &Value, status: u16, kind: &str) -> Value {
    let asked = |name: &str| request["headers"][name].as_str().unwrap_or("*");
    let (content_type, body) = match kind {
        "Script" => ("text/javascript", ""),
        "Stylesheet" => ("text/css", ""),
        "XHR" | "Fetch" => ("application/json", "{}"),
        _ => ("text/html", ""),
    };
    let headers = [
        ("Content-Type", content_type),
        ("Access-Control-Allow-Origin", asked("Origin")),
        ("Access-Control-Allow-Credentials", "true"),
        ("Access-Control-Allow-Methods", asked("Access-Control-Request-Method")),
        ("Access-Control-Allow-Headers", asked("Access-Control-Request-Headers")),
    ];
    let headers = headers.map(|(name, value)| json!({ "name": name, "value": value }));
    json!({ "responseCode": status, "responseHeaders": headers, "body": BASE64_STANDARD.encode(body) })
}
