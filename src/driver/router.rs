//! Hands each DevTools event to its page's log, and answers those that cannot wait.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use url::Url;

use super::event_log::{EventLog, string};
use super::not_found::MADE_UP;
use super::observation::{Signal, SignalKind};
use super::policy::{Act, Disposition, InputPhase, Outgoing, RequestPolicy, Sender};
use super::socket::{Incoming, Socket};
use super::stand_in::Refusal;
use super::workers;
use crate::process::lock;
use crate::text;

const LONGEST_BODY: usize = 1 << 18;

pub(super) type SharedLog = Arc<Mutex<EventLog>>;

pub(super) struct Router {
    pub policy: RequestPolicy,
    pub held_writes: AtomicUsize,
    /// How the site failed to answer, by the path that was asked for.
    pub outages: Mutex<BTreeMap<String, String>>,
    pub lacking: Mutex<BTreeSet<String>>,
    /// The digests of the POSTs that pages sent before any input.
    sent_on_load: Mutex<HashSet<String>>,
    /// By session id and by frame id.
    logs: Mutex<HashMap<String, SharedLog>>,
}

impl Router {
    pub fn new(policy: RequestPolicy) -> Self {
        Self {
            policy,
            held_writes: 0.into(),
            outages: Mutex::default(),
            lacking: Mutex::default(),
            sent_on_load: Mutex::default(),
            logs: Mutex::default(),
        }
    }

    pub fn follow(&self, id: &str, log: &SharedLog) {
        lock(&self.logs).insert(id.to_owned(), log.clone());
    }

    pub fn forget(&self, log: &SharedLog) {
        lock(&self.logs).retain(|_, followed| !Arc::ptr_eq(followed, log));
    }

    fn log(&self, id: &str) -> Option<SharedLog> {
        lock(&self.logs).get(id).cloned()
    }

    pub fn route(self: &Arc<Self>, socket: &Arc<Socket>, event: &Incoming) {
        let Incoming { method, params, session_id: session, .. } = event;
        match method.as_str() {
            "Fetch.requestPaused" => return self.decide_request(socket, params),
            "Target.attachedToTarget" if string(&params["targetInfo"]["type"]).ends_with("worker") => {
                return self.admit_worker(socket, &string(&params["sessionId"]), self.log(session));
            }
            "Target.targetCreated" if workers::is_shared(&params["targetInfo"]) => {
                let attach = json!({ "targetId": params["targetInfo"]["targetId"], "flatten": true });
                socket.send("", "Target.attachToTarget", attach);
            }
            "Target.targetCreated" if params["targetInfo"]["openerId"].is_string() => {
                let popup = &params["targetInfo"];
                if popup["type"] == "page" && self.log(&string(&popup["openerId"])).is_some_and(is_guarded) {
                    socket.send("", "Target.closeTarget", json!({ "targetId": popup["targetId"] }));
                }
            }
            _ => {}
        }
        let Some(log) = self.log(session) else { return };
        match method.as_str() {
            "Page.frameAttached" => self.follow(&string(&params["frameId"]), &log),
            "Target.detachedFromTarget" => {
                lock(&log).workers.retain(|worker| params["sessionId"] != **worker)
            }
            "Page.javascriptDialogOpening" => {
                if params["type"] != "beforeunload" {
                    lock(&log).signal(SignalKind::Dialog, &params["message"]);
                    lock(&log).sender.lead.asks_first |= params["type"] == "confirm";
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
                lock(&log).add_signal(signal);
            }
            "Inspector.targetCrashed" => {
                lock(&log).crashed = true;
                socket.abandon(session);
            }
            _ => {
                let mut log = lock(&log);
                let is_workers = log.workers.contains(session);
                log.record(method, params, is_workers);
                if matches!(method.as_str(), "Network.responseReceived" | "Network.loadingFailed") {
                    self.note_outage(&mut log, &string(&params["requestId"]));
                }
            }
        }
    }

    /// One that pages share has no log, and may be acting on our input.
    fn admit_worker(&self, socket: &Socket, worker: &str, log: Option<SharedLog>) {
        let mut phase = InputPhase::Touched;
        if let Some(log) = &log {
            self.follow(worker, log);
            lock(log).workers.push(worker.to_owned());
            phase = lock(log).sender.phase;
        }
        workers::admit(socket, worker, &self.policy, phase);
    }

    /// A gateway's error is the site's failure whenever it comes, and so is its own API's as a page loads.
    fn note_outage(&self, log: &mut EventLog, id: &str) {
        let is_loading = log.sender.phase == InputPhase::Untouched;
        let Some(request) = log.request(id).filter(|request| request.failed()) else { return };
        let is_data = request.is_for_data();
        let is_excused = request.url.path().contains(MADE_UP) || (is_data && self.policy.absent_backend);
        if !self.policy.is_home_origin(&request.url) || is_excused || !(is_data || request.top_level) {
            return;
        }
        let how = match (request.status, request.failure.as_deref()) {
            (Some(status @ 502..=504), _) => format!("answers {status}"),
            (Some(status @ 500..), _) if is_data && is_loading && !self.policy.static_host => {
                format!("answers {status}")
            }
            (None, Some("net::ERR_CONNECTION_REFUSED")) => "refuses the connection".to_owned(),
            _ => return,
        };
        lock(&self.outages).entry(request.url.path().to_owned()).or_insert(how);
    }

    fn decide_request(self: &Arc<Self>, socket: &Arc<Socket>, paused: &Value) {
        let request = &paused["request"];
        let (kind, body) = (
            string(&paused["resourceType"]),
            String::from_utf8_lossy(&body(request, LONGEST_BODY)).into_owned(),
        );
        let log = self.log(&string(&paused["frameId"]));
        // Pop-ups and service workers have no log, and may be acting on our input.
        let unknown = || {
            (
                Sender {
                    phase: InputPhase::Touched,
                    is_member: self.policy.sign_in.is_some(),
                    ..Sender::default()
                },
                true,
            )
        };
        let (sender, top_level) = log.as_ref().map_or_else(unknown, |log| {
            let log = lock(log);
            (log.sender.clone(), paused["frameId"] == log.main_frame.as_str())
        });
        let (phase, leaves_page) = (sender.phase, top_level && kind == "Document");
        let url = Url::parse(&string(&request["url"])).ok();
        let (disposition, act) = url.as_ref().map_or((Disposition::Refused, None), |url| {
            let (method, is_sent_on_load) =
                (&string(&request["method"]), self.is_sent_on_load(request, &body, phase));
            let outgoing = Outgoing { url, method, body: &body, kind: &kind, leaves_page, is_sent_on_load };
            (self.policy.disposition(&outgoing, &sender), self.policy.act_of(&outgoing, &sender))
        });
        if let (Some(log), Some(Act::SignsOut)) = (&log, act) {
            lock(log).signs_out = true;
        }
        if let (Some(log), Some(url)) = (&log, &url) {
            lock(log).decided(&string(&paused["networkId"]), url, disposition, body);
        }
        if disposition == Disposition::Held {
            self.held_writes.fetch_add(1, Ordering::Relaxed);
        }
        let (method, mut answer) = match disposition {
            Disposition::Sent => match url {
                Some(url) if !self.policy.is_for_stand_in(&url) => {
                    self.note_write(&url, request, act, log.as_ref());
                    ("Fetch.continueRequest", self.with_our_headers(&url, request, log.as_ref()))
                }
                Some(url) if request["method"] != "OPTIONS" && !leaves_page => {
                    tokio::spawn(self.clone().ask_stand_in(socket.clone(), paused.clone(), url, log));
                    return;
                }
                _ => ("Fetch.fulfillRequest", empty(request, 204, "")),
            },
            // Its own writes are held, so asking whether one is allowed needs no answer from outside.
            Disposition::Refused if request["method"] == "OPTIONS" => {
                ("Fetch.fulfillRequest", empty(request, 204, ""))
            }
            Disposition::Answered if !leaves_page => ("Fetch.fulfillRequest", empty(request, 200, &kind)),
            // "No content" leaves the page where it is.
            _ if leaves_page && phase != InputPhase::Untouched => {
                ("Fetch.fulfillRequest", empty(request, 204, &kind))
            }
            _ => ("Fetch.failRequest", json!({ "errorReason": "BlockedByClient" })),
        };
        answer["requestId"] = paused["requestId"].clone();
        socket.send("", method, answer);
    }

    /// Server actions share their page's address, and differ by a header.
    fn is_sent_on_load(&self, request: &Value, body: &str, phase: InputPhase) -> bool {
        if request["method"] != "POST" {
            return false;
        }
        let mut headers = request["headers"].as_object().into_iter().flatten();
        let action =
            headers.find(|(name, _)| name.eq_ignore_ascii_case("next-action")).map(|(_, id)| string(id));
        let digest = text::digest(&[&string(&request["url"]), &action.unwrap_or_default(), body]);
        let mut sent = lock(&self.sent_on_load);
        if phase == InputPhase::Untouched { !sent.insert(digest) } else { sent.contains(&digest) }
    }

    fn note_write(&self, url: &Url, request: &Value, act: Option<Act>, log: Option<&SharedLog>) {
        let writes = !matches!(request["method"].as_str(), Some("GET" | "HEAD" | "OPTIONS")) || act.is_some();
        let is_ours = log
            .map(|log| lock(log))
            .is_none_or(|log| log.sender.phase != InputPhase::Untouched && !log.is_founding);
        if let Some(data) = self.policy.data.as_ref().filter(|_| writes && is_ours && self.policy.owns(url)) {
            data.note_write();
        }
    }

    async fn ask_stand_in(
        self: Arc<Self>,
        socket: Arc<Socket>,
        paused: Value,
        url: Url,
        log: Option<SharedLog>,
    ) {
        let (request, Some(stand_in)) = (&paused["request"], &self.policy.stand_in) else { return };
        let marks = log.as_ref().map(|log| lock(log).marks()).unwrap_or_default();
        self.note_write(&stand_in.url, request, None, log.as_ref());
        let (method, mut answer, refusal) =
            match stand_in.fulfil(&url, request, body(request, usize::MAX), marks).await {
                Some((answer, refusal)) => ("Fetch.fulfillRequest", answer, refusal),
                None => {
                    lock(&self.outages)
                        .insert("The throw-away backend".to_owned(), "gave no answer".to_owned());
                    (
                        "Fetch.failRequest",
                        json!({ "errorReason": "Failed" }),
                        Some(Refusal::Lacks("an answer".to_owned())),
                    )
                }
            };
        if let Some(Refusal::Lacks(what)) = &refusal {
            lock(&self.lacking).insert(what.clone());
        }
        if let Some((log, refusal)) = log.zip(refusal) {
            lock(&log).refused(&string(&paused["networkId"]), refusal);
        }
        answer["requestId"] = paused["requestId"].clone();
        socket.send("", method, answer);
    }

    /// Set on each request, not on the page, so that they never follow a redirect to another origin.
    fn with_our_headers(&self, url: &Url, request: &Value, log: Option<&SharedLog>) -> Value {
        let secret = self.policy.headers.iter().filter(|_| self.policy.is_home_origin(url));
        let is_passed_on =
            self.policy.stand_in.as_ref().is_some_and(|one| one.is_behind_servers) && self.policy.owns(url);
        let marks = log.filter(|_| is_passed_on).map(|log| lock(log).marks()).unwrap_or_default();
        let ours: Vec<_> =
            secret.map(|(name, value)| (name.as_str(), value.expose().to_owned())).chain(marks).collect();
        if ours.is_empty() {
            return json!({});
        }
        let own = request["headers"].as_object().into_iter().flatten();
        let kept = own.filter(|(name, _)| !ours.iter().any(|(ours, _)| ours.eq_ignore_ascii_case(name)));
        let headers: Vec<_> = kept
            .map(|(name, value)| json!({ "name": name, "value": value }))
            .chain(ours.iter().map(|(name, value)| json!({ "name": name, "value": value })))
            .collect();
        json!({ "headers": headers })
    }
}

fn is_guarded(log: SharedLog) -> bool {
    lock(&log).sender.phase != InputPhase::SigningIn
}

fn body(request: &Value, most_bytes: usize) -> Vec<u8> {
    let parts = request["postDataEntries"].as_array().into_iter().flatten();
    let decoded = parts.filter_map(|part| BASE64_STANDARD.decode(part["bytes"].as_str()?).ok());
    decoded.flatten().take(most_bytes).collect()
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
