//! The one copy of data behind a site's servers. Once scripts write to it they take turns, and it is restored between them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use futures_util::future::BoxFuture;
use tokio::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

pub trait DataKeeper: Send + Sync {
    /// False where only the servers' output is of use.
    fn holds_data(&self) -> bool;
    /// Makes the data as it stands the state to restore.
    fn checkpoint(&self) -> BoxFuture<'_, Result<(), String>>;
    fn restore(&self) -> BoxFuture<'_, Result<(), String>>;
    /// How much each server has printed to its two streams.
    fn printed(&self) -> Vec<[usize; 2]> {
        Vec::new()
    }
    fn log_since(&self, _printed: &[[usize; 2]]) -> String {
        String::new()
    }
}

pub struct ServerData {
    pub keeper: Box<dyn DataKeeper>,
    turns: RwLock<()>,
    /// Held for writing while the servers may be down.
    running: RwLock<()>,
    is_written: AtomicBool,
    was_ever_written: AtomicBool,
    restores: AtomicUsize,
    /// Why the data could not be restored, if that ever failed.
    pub failure: OnceLock<String>,
}

#[expect(dead_code, reason = "a turn lasts until its guard is dropped")]
pub(super) enum DataTurn<'a> {
    Shared(RwLockReadGuard<'a, ()>),
    Sole(RwLockWriteGuard<'a, ()>),
}

impl ServerData {
    pub fn new(keeper: impl DataKeeper + 'static) -> Self {
        let (turns, running, is_written, was_ever_written, restores, failure) = Default::default();
        Self { keeper: Box::new(keeper), turns, running, is_written, was_ever_written, restores, failure }
    }

    pub fn note_write(&self) {
        if self.keeper.holds_data() {
            self.is_written.store(true, Ordering::Relaxed);
            self.was_ever_written.store(true, Ordering::Relaxed);
        }
    }

    /// Until something is written, any number of scripts run at once.
    pub(super) async fn take_turn(&self) -> Result<DataTurn<'_>, String> {
        if !self.was_ever_written.load(Ordering::Relaxed) {
            return Ok(DataTurn::Shared(self.turns.read().await));
        }
        let turn = DataTurn::Sole(self.turns.write().await);
        if self.is_written.swap(false, Ordering::Relaxed) {
            let _down = self.running.write().await;
            self.restores.fetch_add(1, Ordering::Relaxed);
            self.keeper.restore().await.inspect_err(|why| _ = self.failure.set(why.clone()))?;
        }
        Ok(turn)
    }

    /// Undoes whatever has been written.
    pub async fn make_clean(&self) -> Result<(), String> {
        self.take_turn().await.map(drop)
    }

    /// Makes the data as it stands the state to restore. A failure is kept in `failure`.
    pub async fn checkpoint(&self) {
        if let Err(why) = self.keeper.checkpoint().await {
            let _ = self.failure.set(why);
        }
    }

    /// The servers are not restarted while this is held.
    pub async fn while_running(&self) -> RwLockReadGuard<'_, ()> {
        self.running.read().await
    }

    pub(super) fn restores(&self) -> usize {
        self.restores.load(Ordering::Relaxed)
    }
}

impl std::fmt::Debug for ServerData {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("ServerData")
    }
}
