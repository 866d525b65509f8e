//! A hard limit on tokens. A request sets aside the most that it can use before it is sent.

use tokio::sync::watch;

use super::ModelError;

/// With less room than this, an answer would only be cut off.
const SHORTEST_ANSWER: u64 = 500;

pub struct Budget {
    limit: u64,
    setting: &'static str,
    account: watch::Sender<TokenUse>,
}

#[derive(Default)]
struct TokenUse {
    used: u64,
    reserved: u64,
}

/// Given back when it is dropped.
pub struct Reservation<'a> {
    budget: &'a Budget,
    tokens: u64,
    /// How long the answer may be.
    pub output: u64,
}

impl Budget {
    pub fn new(limit: u64, setting: &'static str) -> Self {
        Self { limit, setting, account: watch::Sender::default() }
    }

    pub fn spent(&self) -> ModelError {
        ModelError::Budget { limit: self.limit, setting: self.setting }
    }

    /// Waits while other requests hold what this one needs. The last request gets what is left.
    pub async fn reserve(&self, input: u64, output: u64) -> Result<Reservation<'_>, ModelError> {
        let mut changes = self.account.subscribe();
        loop {
            let mut room = None;
            self.account.send_if_modified(|account| {
                let free = self.limit.saturating_sub(account.used).saturating_sub(account.reserved);
                let granted = free.saturating_sub(input).min(output);
                if granted == output || account.reserved == 0 {
                    let enough = granted >= SHORTEST_ANSWER.min(output);
                    account.reserved += if enough { input + granted } else { 0 };
                    room = Some(enough.then_some(granted));
                }
                false
            });
            match room {
                Some(Some(output)) => {
                    return Ok(Reservation { budget: self, tokens: input + output, output });
                }
                Some(None) => return Err(self.spent()),
                None => changes.changed().await.map_err(|_| self.spent())?,
            }
        }
    }
}

impl Reservation<'_> {
    pub fn settle(self, used: u64) {
        self.budget.account.send_modify(|account| account.used = account.used.saturating_add(used));
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.budget.account.send_modify(|account| account.reserved -= self.tokens);
    }
}
