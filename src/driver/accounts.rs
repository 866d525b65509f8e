//! Who is signed in, and how a session that does not last is made anew.

use std::collections::HashMap;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use serde_json::json;
use url::Url;

use super::error::Result;
use super::interpreter::Interpreter;
use super::page::{Page, Patience};
use super::policy::InputPhase;
use super::session::Session;
use crate::process::lock;
use crate::record::script::{Persona, Step};

/// A site's own, which every browser on it shares.
#[derive(Default)]
pub struct Accounts {
    sessions: Mutex<HashMap<Persona, Arc<Session>>>,
    renewals: Mutex<HashMap<Persona, Arc<Renewal>>>,
    /// The e-mail addresses that the user's sign-in journey types.
    pub(super) addresses: Mutex<Vec<String>>,
    /// The paths of the pages on which a visitor signs in or up.
    pub doors: Mutex<Vec<String>>,
    /// The paths that the source declares, some of which may open for an admin alone.
    pub routes: Mutex<Vec<String>>,
    /// Why the user could not sign in again after a journey had signed out.
    pub lost: std::sync::OnceLock<String>,
    /// What came of making test users: a sentence for the record, or why none got in. Nothing, with no form to try.
    pub enrolled: tokio::sync::OnceCell<Option<std::result::Result<String, String>>>,
}

#[derive(Debug, Clone)]
pub struct Renewal {
    /// The ways in, of which the first that gets past the password is enough.
    pub ways: Vec<Vec<Step>>,
    /// Whether the session lives in the page's memory. Otherwise it lives in the server's.
    pub ends_with_page: bool,
    /// Whether these are the user's own steps, whose writes are sent wherever they go.
    pub is_trusted: bool,
}

impl Accounts {
    pub(super) fn session(&self, user: Persona) -> Option<Arc<Session>> {
        lock(&self.sessions).get(&user).cloned()
    }

    pub(super) fn keep(&self, user: Persona, session: Session) {
        lock(&self.sessions).insert(user, Arc::new(session));
    }

    pub fn has(&self, user: Persona) -> bool {
        self.session(user).is_some()
    }

    pub fn renew_by(&self, user: Persona, renewal: Renewal) {
        lock(&self.renewals).insert(user, Arc::new(renewal));
    }

    pub fn renewal(&self, user: Persona) -> Option<Arc<Renewal>> {
        lock(&self.renewals).get(&user).cloned()
    }
}

impl std::fmt::Debug for Accounts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Accounts")
    }
}

impl Page {
    /// Signs in again if the session is gone. Returns whether that has opened `url` too.
    pub(super) async fn renew_session(&self, url: &Url, is_first_load: bool) -> Result<bool> {
        let (policy, user) = (self.browser.policy(), self.browser.user());
        let is_wanted = !self.options.signing_in && !self.options.founding && !self.is_renewing();
        let Some(renewal) = policy.accounts.renewal(user).filter(|_| is_wanted) else { return Ok(false) };
        let is_current =
            policy.accounts.session(user).is_some_and(|session| session.restores == policy.restores());
        if !renewal.ends_with_page && (is_current || !is_first_load) {
            return Ok(false);
        }
        let phase = self.log().sender.phase;
        self.log().sender.phase =
            if renewal.is_trusted { InputPhase::SigningIn } else { InputPhase::Touched };
        self.renewing.store(true, Ordering::Relaxed);
        let start = Box::pin(self.get_past_password(&renewal.ways)).await;
        self.renewing.store(false, Ordering::Relaxed);
        self.log().sender.phase = phase;
        if !renewal.ends_with_page {
            self.log().clear();
        } else if self.url() != *url && start.as_ref() != Some(url) {
            // Loading it would end the session, so the app's router is asked.
            let arrive = "dispatchEvent(new PopStateEvent('popstate')), dispatchEvent(new HashChangeEvent('hashchange'))";
            self.eval::<bool>(&format!("history.pushState(null, '', {}), {arrive}", json!(url))).await?;
            self.settle(Patience::Load).await?;
        }
        Ok(renewal.ends_with_page)
    }

    /// Returns the address at which the last way began.
    async fn get_past_password(&self, ways: &[Vec<Step>]) -> Option<Url> {
        let mut start = None;
        for way in ways {
            let mut interpreter = Interpreter::new(self);
            let opening = Step::Go(String::new());
            let opening = (!matches!(way.first(), Some(Step::Go(_)))).then_some(&opening);
            for step in opening.into_iter().chain(way).filter(|step| !matches!(step, Step::Expect(_))) {
                if interpreter.perform(step, &[]).await.is_err() {
                    break;
                }
            }
            start = interpreter.trace.transitions.first().and_then(|load| match &load.step {
                Step::Go(path) => self.browser.address_of(path),
                _ => None,
            });
            let _ = interpreter.await_late_effects().await;
            if interpreter.last().is_some_and(|last| !last.after.asks_for_password()) {
                break;
            }
        }
        start
    }

    pub(super) fn is_renewing(&self) -> bool {
        self.renewing.load(Ordering::Relaxed)
    }
}
