//! One tab in a context of its own: loading, settling and asking it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::time::{Duration, Instant, UNIX_EPOCH};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures_util::future::OptionFuture;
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
use super::session::Session;
use super::workers;
use crate::process::lock;
use crate::record::script::Visitor;

pub const DESKTOP: (u32, u32) = (1280, 800);
pub const PHONE: (u32, u32) = (390, 844);

/// When a stepped clock starts, in milliseconds since 1970: the same for head and base.
pub static EPOCH: LazyLock<u64> =
    LazyLock::new(|| UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64);

/// Up to this width the window is a phone's, with touch and a layout that follows the viewport tag.
const WIDEST_PHONE: u32 = 480;

/// A page whose thread does not answer for this long is hung.
const CALL_LIMIT: Duration = Duration::from_secs(15);
const LOAD_LIMIT: Duration = Duration::from_secs(30);
/// A page that never comes to rest is taken as it is after this long.
const SETTLE_LIMIT: Duration = Duration::from_secs(10);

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
    session: String,
    log: SharedLog,
    /// Whether the sign-in's state has been put in place since the page was opened or reset.
    seeded: AtomicBool,
    pub(super) renewing: AtomicBool,
    /// Whether it has another time zone than the browser.
    is_abroad: AtomicBool,
    size: Mutex<(u32, u32)>,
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

    /// Loads `url` as a new document and waits until it has settled.
    pub async fn goto(&self, url: &Url) -> Result<Loaded> {
        let before_fragment = |address: &str| address.split('#').next().map(str::to_owned);
        if url.fragment().is_some() && before_fragment(&self.log().address) == before_fragment(url.as_str()) {
            self.navigate("about:blank").await?;
        }
        let (policy, is_first) = (self.browser.policy(), !self.seeded.swap(true, Ordering::Relaxed));
        if self.renew_session(url, is_first).await? {
            return Ok(Loaded { url: self.url(), status: None });
        }
        let is_carried = is_first && !self.options.founding && !self.options.signing_in;
        let session = policy.accounts.session(self.browser.user()).filter(|_| is_carried);
        let is_stale = |session: &Arc<Session>| {
            session.restores != policy.restores() && policy.accounts.renewal(self.browser.user()).is_some()
        };
        let seeding = match session.filter(|session| !is_stale(session)) {
            Some(session) => Some(self.restore(&session).await?),
            None => None,
        };
        let _running = OptionFuture::from(policy.data.as_ref().map(|data| data.while_running())).await;
        let mark = self.mark();
        // What a seal held back ends with its document.
        if self.log().sender.phase == InputPhase::Sealed {
            self.navigate("about:blank").await?;
            self.log().sender.phase = InputPhase::Touched;
        }
        self.navigate(url.as_str()).await?;
        if let Some(script) = seeding {
            self.call("Page.removeScriptToEvaluateOnNewDocument", script).await?;
        }
        self.settle(Patience::Load).await?;
        let document = self.since(mark).requests.into_iter().rfind(|request| request.top_level);
        Ok(Loaded { url: self.url(), status: document.and_then(|request| request.status) })
    }

    pub(super) async fn reload(&self) -> Result<()> {
        self.goto(&self.url()).await.map(drop)
    }

    pub(super) async fn revisit(&self, visitor: &Visitor) -> Result<()> {
        self.set_time_zone(visitor.time_zone.as_deref()).await?;
        self.ask::<()>("retire", json!([visitor.storage])).await?;
        self.reload().await
    }

    async fn set_time_zone(&self, zone: Option<&str>) -> Result<()> {
        if self.is_abroad.swap(zone.is_some(), Ordering::Relaxed) || zone.is_some() {
            self.call("Emulation.setTimezoneOverride", json!({ "timezoneId": zone.unwrap_or_default() }))
                .await?;
        }
        Ok(())
    }

    /// Goes back in the tab's history. False if the site has no earlier page there.
    pub(super) async fn back(&self) -> Result<bool> {
        let history = self.call("Page.getNavigationHistory", json!({})).await?;
        let earlier = history["currentIndex"].as_u64().and_then(|index| index.checked_sub(1));
        let entry = earlier.map(|index| &history["entries"][index as usize]);
        let Some(entry) = entry.filter(|entry| string(&entry["url"]).starts_with("http")) else {
            return Ok(false);
        };
        let (here, started) = (self.url(), Instant::now());
        self.call("Page.navigateToHistoryEntry", json!({ "entryId": entry["id"] })).await?;
        while self.url() == here && started.elapsed() < Duration::from_secs(2) {
            self.pause().await?;
        }
        self.settle(Patience::Load).await.map(|()| true)
    }

    /// Makes every later page start with what this one has stored.
    pub async fn share_session(&self) -> Result<()> {
        let jar =
            self.browser.call("Storage.getCookies", json!({ "browserContextId": self.context })).await?;
        let cookies = jar["cookies"].as_array().cloned().unwrap_or_default();
        let (policy, storage) = (self.browser.policy(), self.ask("saveStorage", json!([])).await?);
        policy.accounts.keep(self.browser.user(), Session::new(cookies, storage, policy.restores()));
        Ok(())
    }

    /// Returns the script that fills storage, to be removed once the first document has run it.
    async fn restore(&self, session: &Session) -> Result<Value> {
        let jar = json!({ "browserContextId": self.context, "cookies": session.cookies });
        self.browser.call("Storage.setCookies", jar).await?;
        let source = format!("window.{}?.restoreStorage({})", probe::GLOBAL, session.storage);
        self.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source })).await
    }

    pub(super) async fn has_probe(&self) -> bool {
        self.eval(&format!("'{}' in window", probe::GLOBAL)).await.unwrap_or(false)
    }

    pub(super) fn has_errors_since(&self, mark: LogPosition) -> bool {
        self.log().has_errors_since(mark)
    }

    async fn navigate(&self, url: &str) -> Result<()> {
        let (mark, started) = (self.mark(), Instant::now());
        self.log().sender.opening = url.split('#').next().and_then(|url| url.parse().ok());
        let too_slow = || DriverError::Unreachable(format!("no answer in {} s", LOAD_LIMIT.as_secs()));
        let answer = match self.call_for("Page.navigate", json!({ "url": url }), LOAD_LIMIT).await {
            Err(DriverError::Hung) => return Err(too_slow()),
            answer => answer?,
        };
        // An error status with an empty body still commits a document, whose status the caller reads.
        if let Some(error) = answer["errorText"].as_str().filter(|error| !error.contains("RESPONSE_CODE")) {
            return Err(DriverError::Unreachable(error.to_owned()));
        }
        while !(self.log().parsed && self.since(mark).navigated) {
            if started.elapsed() > LOAD_LIMIT {
                return Err(too_slow());
            }
            // An endless loop in a script stops the parser too, and only asking tells that from a slow server.
            if started.elapsed() > Duration::from_secs(2)
                && self.eval::<u8>("0").await == Err(DriverError::Hung)
            {
                return Err(DriverError::Hung);
            }
            self.pause().await?;
        }
        Ok(())
    }

    /// Waits until no request is in flight, no timer is due and the document has stopped changing.
    pub async fn settle(&self, patience: Patience) -> Result<()> {
        let started = Instant::now();
        let busy = || {
            let log = self.log();
            // One slow image must not hold up the page for long.
            let loading = log.loading && started.elapsed() < SETTLE_LIMIT / 2;
            loading || !log.parsed || log.awaits_network()
        };
        while started.elapsed() < SETTLE_LIMIT {
            if busy() {
                self.pause().await?;
                continue;
            }
            match self.ask::<bool>("settle", json!([patience])).await {
                Ok(true) if !busy() => break,
                Ok(_) => {}
                Err(DriverError::Navigated) => self.pause().await?,
                // An error page or a picture has no probe, and nothing to wait for.
                Err(DriverError::Refused(_)) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    async fn pause(&self) -> Result<()> {
        tokio::time::sleep(Duration::from_millis(4)).await;
        self.check_alive()
    }

    fn check_alive(&self) -> Result<()> {
        match (self.browser.is_gone(), self.log().crashed) {
            (true, _) => Err(DriverError::BrowserGone),
            (_, true) => Err(DriverError::Crashed),
            _ => Ok(()),
        }
    }

    /// Forgets all that the site stored, for half the cost of a new context. Call [`Page::goto`] next.
    pub async fn reset(&self) -> Result<()> {
        let _ = self.ask::<()>("retire", json!([])).await;
        // Where the pointer was left, it would hover over whatever the next page puts there.
        let away = json!({ "type": "mouseMoved", "x": -1, "y": -1 });
        self.browser.0.socket.send(&self.session, "Input.dispatchMouseEvent", away);
        let origin = self.browser.home().origin().ascii_serialization();
        let stores = json!({ "origin": origin, "storageTypes": "local_storage,indexeddb" });
        self.call("Storage.clearDataForOrigin", stores).await?;
        self.call("Network.clearBrowserCookies", json!({})).await?;
        self.set_time_zone(None).await?;
        self.seeded.store(false, Ordering::Relaxed);
        self.log().clear();
        Ok(())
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

    async fn call_for(&self, method: &str, params: Value, limit: Duration) -> Result<Value> {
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

    pub async fn resize(&self, (width, height): (u32, u32)) -> Result<()> {
        let (width, height) = (width.clamp(200, 4000), height.clamp(200, 4000));
        if std::mem::replace(&mut *lock(&self.size), (width, height)) == (width, height) {
            return Ok(());
        }
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": width <= WIDEST_PHONE });
        self.call("Emulation.setTouchEmulationEnabled", json!({ "enabled": width <= WIDEST_PHONE })).await?;
        self.call("Emulation.setDeviceMetricsOverride", metrics).await.map(drop)
    }

    /// What is on screen, as a JPEG.
    pub async fn screenshot(&self) -> Result<Vec<u8>> {
        let params = json!({ "format": "jpeg", "quality": 70, "optimizeForSpeed": true });
        let answer = self.call("Page.captureScreenshot", params).await?;
        BASE64_STANDARD
            .decode(string(&answer["data"]))
            .map_err(|error| DriverError::Refused(error.to_string()))
    }

    /// The page from its top, as a JPEG of at most three windows' height.
    pub async fn long_screenshot(&self) -> Result<Vec<u8>> {
        let (width, height) = *lock(&self.size);
        let length: u32 = self.eval("scrollTo(0, 0), document.documentElement.scrollHeight").await?;
        self.resize((width, length.clamp(height, 3 * height))).await?;
        self.settle(Patience::Glance).await?;
        self.screenshot().await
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
