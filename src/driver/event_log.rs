//! Everything that one page has done, in order.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use regex::Regex;
use serde_json::Value;
use url::Url;

use super::element::CodePosition;
use super::observation::{PageError, Request, Signal, SignalKind};
use super::policy::{Disposition, InputPhase, Sender};
use super::stand_in::{FIRST_WORLD, Refusal};

/// A page that floods us is heard up to this many entries of each kind.
const MOST_ENTRIES: usize = 5_000;
const LONGEST_REQUEST: Duration = Duration::from_secs(8);
/// A response that streams, or whose body nobody reads, never finishes.
const LONGEST_BODY: Duration = Duration::from_millis(400);

/// A moment in the log.
#[derive(Debug, Clone, Copy, Default)]
pub struct LogPosition {
    requests: usize,
    errors: usize,
    signals: usize,
    documents: usize,
}

/// What happened after a [`LogPosition`].
#[derive(Debug, Clone, Default)]
pub struct Activity {
    pub requests: Vec<Request>,
    pub errors: Vec<PageError>,
    pub signals: Vec<Signal>,
    /// Whether a new document was loaded.
    pub navigated: bool,
}

impl Activity {
    pub fn details(&self, kind: SignalKind) -> impl Iterator<Item = &str> {
        self.signals.iter().filter(move |signal| signal.kind == kind).map(|signal| signal.detail.as_str())
    }

    pub fn has(&self, kind: SignalKind) -> bool {
        self.details(kind).next().is_some()
    }
}

#[derive(Default)]
pub(super) struct EventLog {
    pub main_frame: String,
    pub sender: Sender,
    /// Whether it tried to sign out, be that sent or held.
    pub signs_out: bool,
    /// The sessions of its workers.
    pub workers: Vec<String>,
    /// Names its copy of the stand-in's data, unless it founds that.
    world: World,
    pub is_founding: bool,
    pub address: String,
    pub loading: bool,
    pub parsed: bool,
    pub crashed: bool,
    requests: Vec<Request>,
    /// How long each request that the page waits for is waited for, by its index.
    awaited_until: HashMap<usize, Instant>,
    by_id: HashMap<String, usize>,
    /// The policy may decide before the page reports the request.
    early: HashMap<String, (Disposition, String)>,
    errors: Vec<(u64, Option<PageError>)>,
    signals: Vec<Signal>,
    documents: usize,
    /// By DevTools' script id, once the debugger is on: where each script starts in its resource.
    pub scripts: HashMap<String, CodePosition>,
}

/// No two are alike.
struct World(u64);

impl Default for World {
    fn default() -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self(MADE.fetch_add(1, Ordering::Relaxed))
    }
}

impl EventLog {
    /// The headers by which the stand-in knows the page.
    pub fn marks(&self) -> Vec<(&'static str, String)> {
        let world = if self.is_founding { FIRST_WORLD.to_owned() } else { self.world.0.to_string() };
        let admits =
            (self.sender.phase == InputPhase::SigningIn).then(|| ("x-stand-in-admits", "1".to_owned()));
        [("x-stand-in-world", world)].into_iter().chain(admits).collect()
    }

    /// What the stand-in lacks is as good as held back.
    pub fn refused(&mut self, id: &str, refusal: Refusal) {
        if let Some(request) = self.request(id) {
            if matches!(refusal, Refusal::Lacks(_)) {
                request.disposition = Disposition::Held;
            }
            request.refusal = Some(refusal);
        }
    }

    pub fn mark(&self) -> LogPosition {
        let Self { requests, errors, signals, documents, .. } = self;
        LogPosition {
            requests: requests.len(),
            errors: errors.len(),
            signals: signals.len(),
            documents: *documents,
        }
    }

    pub fn since(&self, mark: LogPosition) -> Activity {
        Activity {
            requests: self.requests.iter().skip(mark.requests).cloned().collect(),
            errors: self.errors.iter().skip(mark.errors).filter_map(|(_, error)| error.clone()).collect(),
            signals: self.signals.iter().skip(mark.signals).cloned().collect(),
            navigated: self.documents > mark.documents,
        }
    }

    pub fn clear(&mut self) {
        let (main_frame, address) = (std::mem::take(&mut self.main_frame), std::mem::take(&mut self.address));
        let sender =
            Sender { licence: self.sender.licence, is_member: self.sender.is_member, ..Sender::default() };
        *self = Self {
            main_frame,
            address,
            sender,
            parsed: true,
            is_founding: self.is_founding,
            ..Self::default()
        };
    }

    pub fn has_errors_since(&self, mark: LogPosition) -> bool {
        self.errors.len() > mark.errors
    }

    pub fn awaits_network(&self) -> bool {
        let now = Instant::now();
        self.awaited_until.values().any(|until| *until > now)
    }

    pub fn decided(&mut self, id: &str, url: &Url, disposition: Disposition, body: String) {
        if let Some(request) = self.request(id).filter(|request| request.url.path() == url.path()) {
            (request.disposition, request.body) = (disposition, body);
        } else if self.early.len() < MOST_ENTRIES {
            self.early.insert(id.to_owned(), (disposition, body));
        }
    }

    pub fn signal(&mut self, kind: SignalKind, detail: &Value) {
        self.add_signal(Signal { kind, detail: string(detail), caused: true });
    }

    pub fn add_signal(&mut self, signal: Signal) {
        if self.signals.len() < MOST_ENTRIES {
            self.signals.push(signal);
        }
    }

    pub fn record(&mut self, method: &str, event: &Value, from_worker: bool) {
        let in_main_frame = event["frameId"] == self.main_frame.as_str();
        match method {
            "Page.frameStartedLoading" if in_main_frame => self.loading = true,
            "Page.frameStoppedLoading" if in_main_frame => (self.loading, self.parsed) = (false, true),
            "Page.domContentEventFired" => self.parsed = true,
            "Page.frameNavigated" if event["frame"]["id"] == self.main_frame.as_str() => {
                self.arrive(&event["frame"])
            }
            "Page.navigatedWithinDocument" if in_main_frame => self.address = string(&event["url"]),
            "Page.frameRequestedNavigation" if in_main_frame => {
                self.signal(SignalKind::Navigation, &event["url"])
            }
            "Page.windowOpen" => self.signal(SignalKind::Popup, &event["url"]),
            "Page.downloadWillBegin" => self.signal(SignalKind::Download, &event["suggestedFilename"]),
            "Page.fileChooserOpened" => self.signal(SignalKind::FileChooser, &Value::Null),
            "Runtime.consoleAPICalled" if event["type"] == "error" && self.errors.len() < MOST_ENTRIES => {
                self.errors.extend(logged_error(event).map(|error| (0, Some(error))));
            }
            "Runtime.exceptionThrown" if self.errors.len() < MOST_ENTRIES => {
                let details = &event["exceptionDetails"];
                self.errors.push((details["exceptionId"].as_u64().unwrap_or(0), Some(page_error(details))));
            }
            "Runtime.exceptionRevoked" => {
                let revoked = self.errors.iter_mut().filter(|(id, _)| event["exceptionId"] == *id);
                revoked.for_each(|(_, error)| *error = None);
            }
            "Debugger.scriptParsed" if event["url"].as_str().is_some_and(|url| url.starts_with("http")) => {
                let (line, column) = (number(&event["startLine"]), number(&event["startColumn"]));
                self.scripts.insert(
                    string(&event["scriptId"]),
                    CodePosition { url: string(&event["url"]), line, column },
                );
            }
            "Network.requestWillBeSent" => self.begin_request(event, in_main_frame, from_worker),
            _ => self.continue_request(method, event),
        }
    }

    fn arrive(&mut self, frame: &Value) {
        let address = frame["unreachableUrl"].as_str().map_or_else(|| string(&frame["url"]), str::to_owned);
        self.address = address + frame["urlFragment"].as_str().unwrap_or_default();
        self.documents += 1;
        self.parsed = false;
        self.awaited_until.clear();
    }

    pub fn request(&mut self, id: &str) -> Option<&mut Request> {
        self.requests.get_mut(*self.by_id.get(id)?)
    }

    fn begin_request(&mut self, event: &Value, in_main_frame: bool, from_worker: bool) {
        let id = string(&event["requestId"]);
        if let Some(&redirected) = self.by_id.get(&id) {
            self.requests[redirected].status = status(&event["redirectResponse"]);
            self.awaited_until.remove(&redirected);
        }
        let url = event["request"]["url"].as_str().filter(|url| url.starts_with("http")).map(Url::parse);
        let Some(Ok(url)) = url.filter(|_| self.requests.len() < MOST_ENTRIES) else { return };
        let kind = string(&event["type"]);
        // A worker's own script has no loader, and the page is never told that it has arrived.
        let starts_worker = kind == "Script" && event["loaderId"] == "";
        if !starts_worker
            && matches!(kind.as_str(), "Document" | "Script" | "Stylesheet" | "Font" | "XHR" | "Fetch")
        {
            self.awaited_until.insert(self.requests.len(), Instant::now() + LONGEST_REQUEST);
        }
        let (disposition, body) = self.early.remove(&id).unwrap_or_default();
        self.by_id.insert(id, self.requests.len());
        self.requests.push(Request {
            top_level: in_main_frame && kind == "Document",
            from_worker,
            body,
            disposition,
            initiator: positions(&event["initiator"]["stack"], &event["initiator"]),
            ..Request::new(&string(&event["request"]["method"]), url, &kind)
        });
    }

    fn continue_request(&mut self, method: &str, event: &Value) {
        let Some(&index) = event["requestId"].as_str().and_then(|id| self.by_id.get(id)) else { return };
        let request = &mut self.requests[index];
        match method {
            "Network.responseReceived" => {
                request.status = status(&event["response"]);
                if request.is_for_data() {
                    self.awaited_until.insert(index, Instant::now() + LONGEST_BODY);
                }
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                request.failure = event["errorText"].as_str().map(str::to_owned);
                request.is_forbidden = event["blockedReason"] == "csp";
                self.awaited_until.remove(&index);
            }
            _ => {}
        }
    }
}

pub(super) fn string(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub(super) fn number(value: &Value) -> u32 {
    value.as_u64().and_then(|number| number.try_into().ok()).unwrap_or(0)
}

fn status(response: &Value) -> Option<u16> {
    response["status"].as_u64().and_then(|status| status.try_into().ok())
}

pub(super) fn page_error(details: &Value) -> PageError {
    let thrown = &details["exception"];
    // `undefined` and `null` have only a type.
    let told = ["description", "value", "subtype", "type"].into_iter().find_map(|key| thrown[key].as_str());
    let described = told.or(details["text"].as_str());
    let stack = positions(&details["stackTrace"], details);
    PageError { message: message_of(described.unwrap_or_default()), stack, ..PageError::default() }
}

/// An error object among what was written to the console, with the stack from where it was made.
fn logged_error(call: &Value) -> Option<PageError> {
    static FRAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^    at .*?(https?://\S+):(\d+):(\d+)\)?$").expect("valid pattern")
    });
    let error = call["args"].as_array()?.iter().find(|argument| argument["subtype"] == "error")?;
    let described = error["description"].as_str()?;
    let frames = FRAME.captures_iter(described).filter_map(|frame| {
        let from_zero = |group: usize| frame[group].parse::<u32>().ok()?.checked_sub(1);
        Some(CodePosition { url: frame[1].to_owned(), line: from_zero(2)?, column: from_zero(3)? })
    });
    Some(PageError {
        message: message_of(described),
        stack: frames.take(12).collect(),
        logged: true,
        foreign: false,
    })
}

fn message_of(described: &str) -> String {
    let message = described.split("\n    at ").next().unwrap_or_default();
    crate::text::clip(&crate::text::one_line(&crate::redact::text(message)), 240)
}

/// A stack's frames in served files, or else the one position that came with it.
fn positions(stack: &Value, single: &Value) -> Vec<CodePosition> {
    let position = |frame: &Value| {
        let url = frame["url"].as_str().filter(|url| url.starts_with("http"))?.to_owned();
        Some(CodePosition { url, line: number(&frame["lineNumber"]), column: number(&frame["columnNumber"]) })
    };
    let frames: Vec<_> =
        stack["callFrames"].as_array().into_iter().flatten().filter_map(position).take(12).collect();
    if frames.is_empty() { position(single).into_iter().collect() } else { frames }
}
