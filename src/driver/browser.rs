//! One Chromium, and the clean contexts that it hands out.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::net::TcpSocket;
use tokio::sync::OnceCell;
use url::Url;

use super::error::{DriverError, Result};
use super::launch;
use super::policy::RequestPolicy;
use super::router::Router;
use super::socket::{Channel, Socket};
use super::webdriver::WebDriver;
use crate::process::{self, Actor, Child, isolation, lock};
use crate::record::script::Persona;

const CALL_LIMIT: Duration = Duration::from_secs(30);

/// Everything that it started ends when the last clone, and the last page, is dropped.
#[derive(Clone)]
pub struct Browser(pub(super) Arc<Running>, Persona);

pub(super) struct Running {
    pub socket: Arc<Socket>,
    pub router: Arc<Router>,
    pub home: Url,
    pub is_headed: bool,
    /// The host and port at which chromedriver can attach, if there are any.
    debugger: Option<String>,
    webdriver: OnceCell<Result<WebDriver>>,
    process: Mutex<Option<Child>>,
    /// A port that refuses every connection. As the proxy, it stops WebSockets, which escape the policy.
    pub dead_end: Option<(TcpSocket, String)>,
    _profile: TempDir,
}

impl Browser {
    /// `home` is where scripts start, and what their paths are relative to.
    pub async fn launch(home: &Url, policy: &RequestPolicy, headed: bool) -> Result<Self> {
        let failed =
            |error: std::io::Error| DriverError::Launch(format!("Chromium could not be set up: {error}."));
        let profile = isolation::private_folder("tab-", Actor::Tool).map_err(failed)?;
        let dead_end = policy.offline.then(dead_end).transpose().map_err(failed)?;
        let proxy = dead_end.as_ref().map(|(_, address)| address.as_str());
        // The project's code could reach a port, and drive the browser through it.
        let is_private = policy.data.is_some() || process::project_is_running();
        let (process, channel) =
            launch::chromium(profile.path(), headed, proxy, policy.stand_in.is_some(), is_private).await?;
        let debugger = match &channel {
            Channel::Port(address) => address.split('/').nth(2).map(str::to_owned),
            Channel::Pipe(_) => None,
        };
        let router = Arc::new(Router::new(policy.clone()));
        let listener = router.clone();
        let socket = Socket::connect(channel, move |socket, event| listener.route(socket, &event)).await?;
        let browser = Self(
            Arc::new(Running {
                socket,
                router,
                home: home.clone(),
                is_headed: headed,
                debugger,
                webdriver: OnceCell::new(),
                process: Mutex::new(Some(process)),
                dead_end,
                _profile: profile,
            }),
            Persona::default(),
        );
        // At the browser's level this also covers pop-ups, workers and beacons.
        browser.call("Fetch.enable", json!({})).await?;
        browser.call("Target.setDiscoverTargets", json!({ "discover": true })).await?;
        Ok(browser)
    }

    /// The same browser, whose pages start with this one's session.
    pub fn acting_as(&self, user: Persona) -> Self {
        Self(self.0.clone(), user)
    }

    pub fn user(&self) -> Persona {
        self.1
    }

    pub fn home(&self) -> &Url {
        &self.0.home
    }

    /// The address that a script's path stands for. Paths start at the site's base, so a script outlasts a move.
    pub fn address_of(&self, path: &str) -> Option<Url> {
        let (home, path) = (self.home(), path.trim());
        let base = home.join(".").ok()?;
        let url = match path.strip_prefix('/') {
            _ if path.is_empty() || path == "/" => home.clone(),
            Some(below) if !path.starts_with(base.path()) && !below.starts_with('/') => {
                base.join(below).ok()?
            }
            _ => home.join(path).ok()?,
        };
        self.policy().owns(&url).then_some(url)
    }

    /// The inverse of [`Browser::address_of`].
    pub fn path_of(&self, url: &Url) -> String {
        let whole = &url[url::Position::BeforePath..];
        let base = self
            .home()
            .join(".")
            .map(|base| base.path().trim_end_matches('/').to_owned())
            .unwrap_or_default();
        let candidates = [whole.strip_prefix(&base).unwrap_or(whole), whole, url.as_str()];
        candidates
            .into_iter()
            .find(|path| self.address_of(path).as_ref() == Some(url))
            .unwrap_or(url.as_str())
            .to_owned()
    }

    pub fn policy(&self) -> &RequestPolicy {
        &self.0.router.policy
    }

    pub fn held_writes(&self) -> usize {
        self.0.router.held_writes.load(Ordering::Relaxed)
    }

    /// Each path at which the site failed to answer, and how.
    pub fn outages(&self) -> Vec<(String, String)> {
        lock(&self.0.router.outages).clone().into_iter().collect()
    }

    /// The `Cookie` header that the signed-in browser would send to `url`.
    pub fn cookie_header(&self, url: &Url) -> Option<String> {
        self.policy().accounts.session(self.1)?.cookie_header(url).filter(|_| self.policy().owns(url))
    }

    pub fn is_signed_in(&self) -> bool {
        self.policy().accounts.has(self.1)
    }

    /// The parts of Supabase that pages asked for and the stand-in lacks.
    pub fn lacking(&self) -> Vec<String> {
        lock(&self.0.router.lacking).iter().cloned().collect()
    }

    pub fn is_gone(&self) -> bool {
        self.0.socket.is_closed()
    }

    /// Why suspects were confirmed without chromedriver, if they were.
    pub fn webdriver_trouble(&self) -> Option<String> {
        self.0.webdriver.get()?.as_ref().err().map(ToString::to_string)
    }

    /// Ends Chromium and waits for it, so that its profile can be removed whole.
    pub async fn close(self) {
        let process = lock(&self.0.process).take();
        if let Some(mut process) = process {
            process.stop().await;
        }
    }

    pub(super) async fn call(&self, method: &str, params: Value) -> Result<Value> {
        self.0.socket.call("", method, params, CALL_LIMIT).await
    }

    pub(super) async fn webdriver(&self) -> Option<&WebDriver> {
        let debugger = self.0.debugger.as_ref()?;
        self.0.webdriver.get_or_init(|| WebDriver::attach(debugger)).await.as_ref().ok()
    }
}

fn dead_end() -> std::io::Result<(TcpSocket, String)> {
    let socket = TcpSocket::new_v4()?;
    socket.bind(([127, 0, 0, 1], 0).into())?;
    let address = format!("http://{}", socket.local_addr()?);
    Ok((socket, address))
}
