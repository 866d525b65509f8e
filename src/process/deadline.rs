use std::sync::LazyLock;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::Instant;

static INTERRUPTED: LazyLock<watch::Sender<bool>> = LazyLock::new(|| watch::Sender::new(false));

/// Brings every deadline forward to now, so that the run winds up and still writes its record.
pub fn interrupt() {
    INTERRUPTED.send_replace(true);
}

pub fn interrupted() -> bool {
    *INTERRUPTED.borrow()
}

#[derive(Debug, Clone, Copy)]
pub struct Deadline {
    at: Instant,
    allowed: Duration,
    /// How long the work may go on after an interruption.
    grace: Duration,
}

impl Deadline {
    pub fn after(allowed: Duration) -> Self {
        const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
        Self { at: Instant::now() + allowed.min(YEAR), allowed, grace: Duration::ZERO }
    }

    /// For the short work of winding up, which gets a few seconds more when the run is interrupted.
    pub fn despite_signals(allowed: Duration) -> Self {
        Self { grace: Duration::from_secs(3), ..Self::after(allowed) }
    }

    pub fn remaining(self) -> Duration {
        let left = self.at.saturating_duration_since(Instant::now());
        if interrupted() { left.min(self.grace) } else { left }
    }

    pub fn passed(self) -> bool {
        self.remaining().is_zero()
    }

    pub async fn reached(self) {
        let mut signal = INTERRUPTED.subscribe();
        let stopped = async {
            drop(signal.wait_for(|interrupted| *interrupted).await);
            if !self.grace.is_zero() {
                tokio::time::sleep(self.grace).await;
            }
        };
        tokio::select! {
            () = tokio::time::sleep_until(self.at) => {}
            () = stopped => {}
        }
    }

    /// The work's result, unless the deadline comes first.
    pub async fn race<T>(self, work: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            () = self.reached() => None,
            result = work => Some(result),
        }
    }

    /// Why a layer that ran into this deadline is incomplete.
    pub fn reason(self) -> String {
        if interrupted() {
            return "The run was told to stop before this layer finished.".to_owned();
        }
        format!("The budget of {} s ran out; raise `budget` or select fewer layers.", self.allowed.as_secs())
    }
}
