//! Finding and starting Chromium and chromedriver.

use std::path::{Path, PathBuf};
use std::time::Duration;

use regex::Regex;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::error::{DriverError, Result};
use super::socket::Channel;
use crate::process::{Child, Deadline, Launch, isolation};
use crate::text;

const START_LIMIT: Duration = Duration::from_secs(60);

const WINDOWED: &[&str] = &[
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
];
/// These start three times as fast.
const SHELLS: &[&str] = &["chromium-headless-shell", "chrome-headless-shell"];

const FLAGS: &[&str] = &[
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-extensions",
    "--disable-breakpad",
    "--disable-dev-shm-usage",
    "--disable-gpu",
    "--enable-unsafe-swiftshader",
    "--disable-smooth-scrolling",
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
    "--disable-backgrounding-occluded-windows",
    "--disable-ipc-flooding-protection",
    "--password-store=basic",
    "--use-mock-keychain",
    "--hide-scrollbars",
    "--lang=en-US",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    // Frames stay in their page's process, where one session reaches them all.
    "--disable-site-isolation-trials",
    "--disable-features=BackForwardCache,Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,\
     IsolateSandboxedIframes,SpareRendererForSitePerProcess,RenderDocument,PaintHolding,LocalNetworkAccessChecks",
    // What a visitor's browser has, and a headless one lacks.
    "--autoplay-policy=document-user-activation-required",
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

pub fn find_browser(headed: bool) -> Result<PathBuf> {
    let names = SHELLS.iter().filter(|_| !headed).chain(WINDOWED);
    find("Chromium", "THIRDBUTTON_BROWSER", names, "chromium")
}

pub fn find_chromedriver() -> Result<PathBuf> {
    find("chromedriver", "THIRDBUTTON_CHROMEDRIVER", ["chromedriver"].iter(), "chromium-driver")
}

fn find<'a>(
    what: &str,
    variable: &str,
    mut names: impl Iterator<Item = &'a &'a str>,
    package: &str,
) -> Result<PathBuf> {
    match std::env::var_os(variable).filter(|path| !path.is_empty()) {
        Some(path) => which::which(&path).map_err(|_| {
            format!("{variable} names {}, which is not a program. Set it to {what}'s path.", path.display())
        }),
        None => names.find_map(|name| which::which(name).ok()).ok_or_else(|| {
            format!(
                "{what} was not found. Install it (apt-get install {package}) or set {variable} to its path."
            )
        }),
    }
    .map_err(DriverError::Launch)
}

/// The running browser. One that `is_private` listens on no port.
pub(super) async fn chromium(
    profile: &Path,
    headed: bool,
    proxy: Option<&str>,
    hides_supabase: bool,
    is_private: bool,
) -> Result<(Child, Channel)> {
    let hidden = super::SUPABASE_DOMAINS.map(|domain| format!("MAP *.{domain} ~NOTFOUND")).join(", ");
    let mut launch = Launch::new(find_browser(headed)?)
        .args(FLAGS)
        .args([format!("--user-data-dir={}", profile.display()), "about:blank".to_owned()])
        .args(proxy.map(|proxy| format!("--proxy-server={proxy}")))
        .args(hides_supabase.then(|| format!("--host-resolver-rules={hidden}")))
        .env("TMPDIR", profile);
    if headed {
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR"] {
            launch = std::env::var_os(name).into_iter().fold(launch, |launch, value| launch.env(name, value));
        }
    } else {
        launch = launch.args(["--headless", "--mute-audio"]);
    }
    let start = async |launch: Launch| {
        if is_private {
            return piped(launch.args(["--remote-debugging-pipe"])).await;
        }
        let launch = launch.args(["--remote-debugging-port=0"]);
        let (child, address) = announced("Chromium", launch, r"DevTools listening on (ws://\S+)\s").await?;
        Ok((child, Channel::Port(address)))
    };
    let unsandboxed = launch.clone().args(["--no-sandbox"]);
    if isolation::started_as_root() {
        return start(unsandboxed).await;
    }
    // Containers rarely grant the namespaces that Chromium's own sandbox needs.
    match start(launch).await {
        Err(DriverError::Launch(why)) if why.contains("sandbox") || why.contains("namespace") => {
            start(unsandboxed).await
        }
        started => started,
    }
}

/// Starts Chromium and waits until it has answered once.
async fn piped(launch: Launch) -> Result<(Child, Channel)> {
    let (child, mut pipe) =
        launch.spawn_with_channel().map_err(|error| failed("Chromium", &error.to_string()))?;
    let greeting = async {
        pipe.write_all(b"{\"id\":0,\"method\":\"Browser.getVersion\"}\0").await?;
        while pipe.read_u8().await? != 0 {}
        std::io::Result::Ok(())
    };
    match Deadline::after(START_LIMIT).race(greeting).await {
        Some(Ok(())) => Ok((child, Channel::Pipe(pipe))),
        _ => Err(give_up("Chromium", child).await),
    }
}

/// The running chromedriver, and its port.
pub(super) async fn chromedriver() -> Result<(Child, String)> {
    let launch = Launch::new(find_chromedriver()?).args(["--port=0"]);
    announced("chromedriver", launch, r"started successfully on port (\d+)\.").await
}

/// Starts a program and waits until it prints where it listens.
async fn announced(what: &str, launch: Launch, pattern: &str) -> Result<(Child, String)> {
    let pattern = Regex::new(pattern).expect("valid pattern");
    let mut child = launch.spawn().map_err(|error| failed(what, &error.to_string()))?;
    let deadline = Deadline::after(START_LIMIT);
    loop {
        if let Some(found) = pattern.captures(&child.log()) {
            return Ok((child, found[1].to_owned()));
        }
        if child.has_ended() || deadline.passed() {
            return Err(give_up(what, child).await);
        }
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
}

async fn give_up(what: &str, mut child: Child) -> DriverError {
    child.stop().await;
    let log = child.log();
    let fatal = log.lines().find(|line| line.contains("FATAL") || line.contains("sandbox"));
    let last = fatal.or(log.lines().last()).unwrap_or("it printed nothing");
    failed(what, text::clip(last, 300).trim_end_matches('.'))
}

fn failed(what: &str, why: &str) -> DriverError {
    DriverError::Launch(format!("{what} did not start: {why}. Run `thirdbutton doctor`."))
}
