//! The project's running servers, and putting their data back.

use std::sync::{Arc, Mutex};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;

use super::servers::Running;
use crate::driver::DataKeeper;
use crate::process::{Launch, lock};
use crate::site::backend::ResetCommand;

/// What installs and builds write holds no data.
const NO_DATA: [&str; 4] = ["node_modules", ".next", ".venv", "venv"];

/// They end when it is dropped.
pub(in crate::site) struct Started {
    servers: Mutex<Vec<Running>>,
    upkeep: Upkeep,
}

pub(super) enum Upkeep {
    /// Their data lies elsewhere, or nothing is written to it.
    None,
    Command(ResetCommand),
    /// These run as the project's own user, since its code can alter every path in the copy.
    Files {
        save: ResetCommand,
        restore: ResetCommand,
    },
}

impl Upkeep {
    /// `launch` runs a line in the project's copy, beside which `archive` lies.
    pub fn of_files(launch: impl Fn(&str) -> Launch, archive: &std::path::Path) -> Self {
        let command = |line: String| ResetCommand(launch(&line).env("ARCHIVE", archive));
        let excluded = NO_DATA.map(|name| format!("--exclude={name}")).join(" ");
        let pruned = NO_DATA.map(|name| format!("-name {name}")).join(" -o ");
        Self::Files {
            // A log that grows while it is read makes tar end with 1.
            save: command(format!(r#"tar -cf "$ARCHIVE" {excluded} . || [ $? = 1 ]"#)),
            restore: command(format!(
                r#"find . \( {pruned} \) -prune -o -type f -newer "$ARCHIVE" -exec rm -f {{}} + && tar -xf "$ARCHIVE""#
            )),
        }
    }
}

impl Started {
    pub(super) fn new(servers: Vec<Running>, upkeep: Upkeep) -> Arc<Self> {
        Arc::new(Self { servers: Mutex::new(servers), upkeep })
    }

    /// A server may hold data in memory or keep a file open, so it is down while its files are put back.
    async fn restart(&self, restore: &ResetCommand) -> Result<(), String> {
        let mut servers = std::mem::take(&mut *lock(&self.servers));
        for server in &mut servers {
            server.stop().await;
        }
        let mut result = restore.restore().await;
        for server in servers.iter_mut().rev() {
            result = result.and(server.start_again().await);
        }
        *lock(&self.servers) = servers;
        result
    }
}

impl DataKeeper for Arc<Started> {
    fn holds_data(&self) -> bool {
        !matches!(self.upkeep, Upkeep::None)
    }

    fn checkpoint(&self) -> BoxFuture<'_, Result<(), String>> {
        match &self.upkeep {
            Upkeep::Files { save, .. } => save.restore(),
            Upkeep::None | Upkeep::Command(_) => async { Ok(()) }.boxed(),
        }
    }

    fn restore(&self) -> BoxFuture<'_, Result<(), String>> {
        match &self.upkeep {
            Upkeep::Files { restore, .. } => self.restart(restore).boxed(),
            Upkeep::Command(reset) => reset.restore(),
            Upkeep::None => async { Ok(()) }.boxed(),
        }
    }

    fn printed(&self) -> Vec<[usize; 2]> {
        lock(&self.servers).iter().map(|server| server.child.printed()).collect()
    }

    fn log_since(&self, printed: &[[usize; 2]]) -> String {
        lock(&self.servers)
            .iter()
            .zip(printed)
            .map(|(server, printed)| server.child.log_since(*printed))
            .collect()
    }
}
