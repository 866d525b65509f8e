//! Whether a session is still there in a clean context, and how it is made anew if not.

use std::collections::BTreeSet;

use super::take;
use crate::driver::observation::Snapshot;
use crate::driver::{Browser, Interpreter, Renewal};
use crate::record::script::{Persona, Step};

/// `inside` is the page on which signing in ended. Each of `ways` may sign the browser's user in again.
pub async fn keep_session(
    browser: &Browser,
    inside: &Snapshot,
    ways: Vec<Vec<Step>>,
    is_trusted: bool,
) -> Option<()> {
    let path = browser.path_of(&inside.address.parse().ok()?);
    let names =
        |shown: &Snapshot| BTreeSet::from_iter(shown.controls.iter().map(|control| control.name.clone()));
    let open = async |browser: &Browser| {
        let page = browser.open().await.ok()?;
        take(&mut Interpreter::new(&page), &[Step::Go(path.clone())]).await
    };
    let outside = open(&browser.acting_as(Persona::Visitor)).await?;
    let is_outside = async || {
        let now = open(browser).await;
        now.is_some_and(|now| names(&now) == names(&outside) && names(&now) != names(inside))
    };
    let policy = browser.policy();
    let ends_with_page = is_outside().await && (outside.asks_for_password() || !is_trusted);
    if !ends_with_page {
        let Some(data) = &policy.data else { return Some(()) };
        data.note_write();
        if !is_outside().await {
            return Some(());
        }
    }
    policy.accounts.renew_by(browser.user(), Renewal { ways, ends_with_page, is_trusted });
    Some(())
}
