//! What separates the project's code, and the browser, from our rights and secrets.

use std::io;
use std::path::Path;

use tokio::process::Command;

/// Variables that toolchains need in order to run and to reach their registries.
const PASSED_ON: &[&str] = &[
    "PATH",
    "HOME",
    "LANG",
    "LC_ALL",
    "TZ",
    "TMPDIR",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "NODE_EXTRA_CA_CERTS",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "no_proxy",
];

/// Applied to every command that runs code which we do not trust.
pub(super) fn confine(command: &mut Command) {
    command.env_clear();
    command.envs(PASSED_ON.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
}

/// Lets confined commands write below `folder`.
pub fn hand_over(folder: &Path) -> io::Result<()> {
    folder.metadata().map(drop)
}

/// Whether confined commands run as root.
pub fn confined_user_is_root() -> bool {
    rustix::process::geteuid().is_root()
}
