//! One tab in a context of its own: opening it, and asking it.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::time::{Duration, UNIX_EPOCH};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::{Origin, Url};

use super::browser::Browser;
use super::error::{DriverError, Result};
use super::event_log::{Activity, EventLog, LogPosition, page_error, string};
use super::observation::Request;
use super::policy::{InputPhase, Lead, Licence, Sender};
use super::probe;
use super::router::SharedLog;
use super::workers;
use crate::process::lock;

pub const DESKTOP: (u32, u32) = (1280, 800);
pub const PHONE: (u32, u32) = (390, 844);

/// When a stepped clock starts, in milliseconds since 1970: the same for head and base.
pub static EPOCH: LazyLock<u64> =
    LazyLock::new(|| UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64);

/// A page whose thread does not answer for this long is hung.
const CALL_LIMIT: Duration = Duration::from_secs(15);

#[derive(Debug, Clone, Copy, Default)]
pub struct PageOptions {
    /// Input goes through chromedriver, and the timers that it starts run in real time.
    pub faithful: bool,
    /// The page's clock moves only when we advance it.
    pub frozen: bool,
    /// Writes are sent.
    pub signing_in: bool,
    /// What it writes to a throw-away backend stays, for every later page to start from.
    pub founding: bool,
    /// What its scripts run is counted.
    pub covered: bool,
    pub licence: Licence,
}

impl PageOptions {
    pub const STEPPED: Self = Self {
        faithful: false,
        frozen: true,
        signing_in: false,
        founding: false,
        covered: false,
        licence: Licence::None,
    };
}

#[derive(Debug, Clone)]
pub struct Loaded {
    /// Where the page ended up, after any redirect by the server or by its scripts.
    pub url: Url,
    pub status: Option<u16>,
}

/// How far ahead to wait for timers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Patience {
    /// None: only the network and the document come to rest.
    Glance,
    Load,
    /// Those that the last input started, up to a second.
    Input,
    /// Those that the last input started, up to ten seconds.
    LateEffect,
}

/// Its context is disposed of when it is dropped.
pub struct Page {
    pub(super) browser: Browser,
    pub(super) options: PageOptions,
    pub(super) context: Value,
    pub(super) target: String,
    pub(super) session: String,
    log: SharedLog,
    /// Whether the sign-in's state has been put in place since the page was opened or reset.
    pub(super) seeded: AtomicBool,
    pub(super) renewing: AtomicBool,
    /// Whether it has another time zone than the browser.
    pub(super) is_abroad: AtomicBool,
    pub(super) size: Mutex<(u32, u32)>,
}

impl Browser {
    /// A blank page in a clean context.
    pub async fn open(&self) -> Result<Page> {
        self.open_with(PageOptions::default()).await
    }

    pub async fn open_with(&self, options: PageOptions) -> Result<Page> {
        let mut context = json!({ "disposeOnDetach": true });
        if let Some((_, address)) = &self.0.dead_end {
            let own = self.policy().origins.iter().filter_map(|origin| match origin {
                Origin::Tuple(_, host, port) => Some(format!(";{host}:{port}")),
                Origin::Opaque(_) => None,
            });
            context["proxyServer"] = address.as_str().into();
            context["proxyBypassList"] = format!("<-loopback>{}", own.collect::<String>()).into();
        }
        let created = self.call("Target.createBrowserContext", context).await?;
        Page::open(self.clone(), &created["browserContextId"], options).await
    }
}

impl Page {
    async fn open(browser: Browser, context: &Value, options: PageOptions) -> Result<Self> {
        let (context, log) = (context.clone(), Arc::default());
        let (target, session) = Default::default();
        let mut page = Self {
            browser,
            options,
            context,
            target,
            session,
            log,
            seeded: false.into(),
            renewing: false.into(),
            is_abroad: false.into(),
            size: Mutex::default(),
        };
        let blank = json!({ "url": "about:blank", "browserContextId": page.context });
        page.target = string(&page.browser.call("Target.createTarget", blank).await?["targetId"]);
        let attach = json!({ "targetId": page.target, "flatten": true });
        page.session = string(&page.browser.call("Target.attachToTarget", attach).await?["sessionId"]);
        page.log().main_frame.clone_from(&page.target);
        page.log().is_founding = options.founding || options.signing_in;
        page.log().sender = Sender {
            phase: if options.signing_in { InputPhase::SigningIn } else { InputPhase::Untouched },
            licence: options.licence,
            is_member: page.browser.policy().sign_in.is_some() && page.browser.is_signed_in(),
            ..Sender::default()
        };
        let running = &page.browser.0;
        running.router.follow(&page.session, &page.log);
        running.router.follow(&page.target, &page.log);

        let clipboard = ["clipboardReadWrite", "clipboardSanitizedWrite"];
        let grant = json!({ "browserContextId": page.context, "permissions": clipboard });
        running.socket.send("", "Browser.grantPermissions", grant);
        let deny = json!({ "browserContextId": page.context, "behavior": "deny" });
        running.socket.send("", "Browser.setDownloadBehavior", deny);
        let settings = json!({
            "frozen": options.frozen,
            "epoch": *EPOCH,
            "faithful": options.faithful,
            "signingIn": options.signing_in,
            "absentHosts": page.browser.policy().stand_in.iter().flat_map(|_| super::SUPABASE_DOMAINS).collect::<Vec<_>>(),
            "writable": page.browser.policy().writable,
        });
        for (method, params) in [
            ("Page.enable", json!({})),
            ("Runtime.enable", json!({})),
            ("Network.enable", json!({ "maxTotalBufferSize": 0, "maxPostDataSize": 1 })),
            ("Network.setBypassServiceWorker", json!({ "bypass": true })),
            ("Page.setInterceptFileChooserDialog", json!({ "enabled": true })),
            ("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })),
            ("Runtime.addBinding", json!({ "name": probe::BINDING })),
            ("Page.addScriptToEvaluateOnNewDocument", json!({ "source": probe::source(&settings) })),
            ("Target.setAutoAttach", workers::own()),
        ] {
            running.socket.send(&page.session, method, params);
        }
        page.resize(DESKTOP).await?;
        if options.covered {
            page.start_coverage().await?;
        }
        Ok(page)
    }

    pub(super) async fn has_probe(&self) -> bool {
        self.eval(&format!("'{}' in window", probe::GLOBAL)).await.unwrap_or(false)
    }

    pub(super) fn has_errors_since(&self, mark: LogPosition) -> bool {
        self.log().has_errors_since(mark)
    }

    pub(super) fn check_alive(&self) -> Result<()> {
        match (self.browser.is_gone(), self.log().crashed) {
            (true, _) => Err(DriverError::BrowserGone),
            (_, true) => Err(DriverError::Crashed),
            _ => Ok(()),
        }
    }

    /// The value of a JavaScript expression in the page, awaited if it is a promise.
    pub async fn eval<T: DeserializeOwned>(&self, expression: &str) -> Result<T> {
        self.eval_in(None, expression, CALL_LIMIT).await
    }

    /// As [`Page::eval`], in another execution context or with more time.
    pub async fn eval_in<T: DeserializeOwned>(
        &self,
        context: Option<u64>,
        expression: &str,
        limit: Duration,
    ) -> Result<T> {
        let mut params = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        if let Some(context) = context {
            params["contextId"] = context.into();
        }
        let mut answer = self.call_for("Runtime.evaluate", params, limit).await?;
        if let Some(details) = answer.get("exceptionDetails") {
            return Err(DriverError::Refused(page_error(details).message));
        }
        serde_json::from_value(answer["result"]["value"].take())
            .map_err(|error| DriverError::Refused(format!("the page gave an unexpected answer: {error}")))
    }

    /// Calls one of the probe's functions with a JSON array of arguments.
    pub async fn ask<T: DeserializeOwned>(&self, function: &str, arguments: Value) -> Result<T> {
        self.eval(&format!("{}.{function}(...{arguments})", probe::GLOBAL)).await
    }

    pub async fn call(&self, method: &str, params: Value) -> Result<Value> {
        self.call_for(method, params, CALL_LIMIT).await
    }

    pub(super) async fn call_for(&self, method: &str, params: Value, limit: Duration) -> Result<Value> {
        self.check_alive()?;
        let answer = self.browser.0.socket.call(&self.session, method, params, limit).await;
        if answer == Err(DriverError::Hung) {
            self.interrupt();
        }
        answer
    }

    /// Breaks out of an endless loop.
    pub(super) fn interrupt(&self) {
        self.browser.0.socket.send(&self.session, "Runtime.terminateExecution", json!({}));
    }

    pub fn url(&self) -> Url {
        Url::parse(&self.log().address).unwrap_or_else(|_| self.browser.home().clone())
    }

    pub fn counts_runs(&self) -> bool {
        self.options.covered
    }

    pub fn browser(&self) -> &Browser {
        &self.browser
    }

    pub fn mark(&self) -> LogPosition {
        self.log().mark()
    }

    pub fn since(&self, mark: LogPosition) -> Activity {
        self.log().since(mark)
    }

    /// Every request since the page was opened or reset.
    pub fn requests(&self) -> Vec<Request> {
        self.since(LogPosition::default()).requests
    }

    /// Notes that an input is about to be given to what has this label.
    pub(super) fn begin_phase(&self, phase: InputPhase, label: String) {
        let mut log = self.log();
        // Neither a sign-in nor a seal ends before the page does.
        if !matches!(log.sender.phase, InputPhase::SigningIn | InputPhase::Sealed) {
            log.sender.phase = phase;
        }
        log.sender.lead = Lead { label, asks_first: false };
        log.workers.iter().for_each(|worker| workers::tell(&self.browser.0.socket, worker, log.sender.phase));
    }

    /// For an input that no step has announced.
    pub(super) fn note_input(&self) {
        if self.log().sender.phase == InputPhase::Untouched {
            self.begin_phase(InputPhase::Touched, String::new());
        }
    }

    /// Whether it tried to end a session that other pages share.
    pub fn signs_out(&self) -> bool {
        self.log().signs_out && !self.browser.policy().is_throw_away
    }

    /// What we did was housekeeping, so the page's own writes are sent again.
    pub(super) fn forget_input(&self) {
        let mut log = self.log();
        if log.sender.phase == InputPhase::Touched {
            log.sender.phase = InputPhase::Untouched;
        }
    }

    pub(super) fn log(&self) -> MutexGuard<'_, EventLog> {
        lock(&self.log)
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        let running = &self.browser.0;
        running.router.forget(&self.log);
        running.socket.send("", "Target.disposeBrowserContext", json!({ "browserContextId": self.context }));
    }
}
