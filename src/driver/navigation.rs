//! Loading a page, with the session that it starts from, and waiting until it has come to rest.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use futures_util::future::OptionFuture;
use serde_json::{Value, json};
use url::Url;

use super::error::{DriverError, Result};
use super::event_log::string;
use super::page::{Loaded, Page, Patience};
use super::policy::InputPhase;
use super::probe;
use super::session::Session;
use crate::record::script::Visitor;

const LOAD_LIMIT: Duration = Duration::from_secs(30);
/// A page that never comes to rest is taken as it is after this long.
const SETTLE_LIMIT: Duration = Duration::from_secs(10);

impl Page {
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
}
