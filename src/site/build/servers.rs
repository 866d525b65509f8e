//! Starting a project's own servers and finding where they listen.

use std::net::Ipv4Addr;
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use tokio::net::{TcpListener, TcpStream};
use url::Url;

use super::build_folder::BuildFolder;
use crate::config::Server;
use crate::process::{Child, Deadline, Launch};
use crate::repo::Tree;
use crate::site::SiteError;

const START_LIMIT: Duration = Duration::from_secs(120);
/// For a server that was left running by a command that has ended.
const DETACHED_LIMIT: Duration = Duration::from_secs(10);
const RESTART_LIMIT: Duration = Duration::from_secs(30);

pub(super) struct Running {
    pub child: Child,
    launch: Launch,
    port: u16,
}

impl Running {
    pub async fn stop(&mut self) {
        self.child.end_strays();
        self.child.stop().await;
    }

    pub async fn start_again(&mut self) -> Result<(), String> {
        self.child = self
            .launch
            .clone()
            .env("PORT", self.port.to_string())
            .spawn()
            .map_err(|error| error.to_string())?;
        let deadline = Deadline::after(RESTART_LIMIT);
        while !is_listening(self.port).await {
            if self.child.has_failed() || deadline.passed() {
                return Err(format!(
                    "the server did not come back on port {} after its data was restored; set `reset`",
                    self.port
                ));
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        Ok(())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.end_strays();
    }
}

pub(super) async fn start(
    build_folder: &BuildFolder,
    server: &Server,
    tree: &Tree,
) -> Result<(Running, Url), SiteError> {
    let name = server.command();
    let cannot = |error| SiteError::Unavailable(format!("`{name}` could not be started: {error}."));
    let port = match server.port() {
        Some(port) => wait_until_free(port, name).await?,
        None => TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            .await
            .and_then(|listener| listener.local_addr())
            .map_err(cannot)?
            .port(),
    };
    let launch = build_folder.launch(name).env("PORT", port.to_string()).env("HOST", "127.0.0.1");
    let mut child = launch.clone().spawn().map_err(cannot)?;
    let deadline = Deadline::after(START_LIMIT);
    let mut last_call = None;
    while !deadline.passed() {
        tokio::time::sleep(Duration::from_millis(50)).await;
        if child.has_failed()
            || (child.has_ended()
                && last_call.get_or_insert_with(|| Deadline::after(DETACHED_LIMIT)).passed())
        {
            child.end_strays();
            child.stop().await;
            return Err(build_folder.failure(name, "ends before it serves anything", &child.log(), tree));
        }
        let announced = announced_port(&child.log()).filter(|_| server.port().is_none());
        for port in [Some(port), announced].into_iter().flatten() {
            if is_listening(port).await {
                let url = Url::parse(&format!("http://localhost:{port}/"))
                    .map_err(|error| SiteError::Unavailable(error.to_string()))?;
                return Ok((Running { child, launch, port }, url));
            }
        }
    }
    Err(SiteError::Unavailable(format!(
        "`{name}` did not listen within {} s. Have it listen on $PORT, or give its `port` in `serve`.",
        START_LIMIT.as_secs()
    )))
}

/// Whatever listens there already is not the site under test. Our own last copy may take a moment to let go.
async fn wait_until_free(port: u16, name: &str) -> Result<u16, SiteError> {
    for _ in 0..40 {
        if !is_listening(port).await {
            return Ok(port);
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    Err(SiteError::Unavailable(format!(
        "Port {port}, which `{name}` needs, is in use. Stop what listens there, or check it with `--url`."
    )))
}

async fn is_listening(port: u16) -> bool {
    TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await.is_ok()
        || TcpStream::connect((std::net::Ipv6Addr::LOCALHOST, port)).await.is_ok()
}

/// The port that a server which ignores PORT says that it listens on.
fn announced_port(log: &str) -> Option<u16> {
    static ANNOUNCEMENT: LazyLock<Regex> = LazyLock::new(|| {
        let place = r"(?:http://(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):|port:? |on :?)(\d{4,5})\b";
        Regex::new(&format!(r"(?i)\b(?:listen|serv|running|started|ready|local\b|available).*?{place}"))
            .expect("valid pattern")
    });
    let plain = anstream::adapter::strip_str(log).to_string();
    plain
        .lines()
        .filter(|line| !line.contains("in use"))
        .find_map(|line| ANNOUNCEMENT.captures(line)?[1].parse().ok())
}
