//! The base's site, running beside the head's.

use std::sync::{Arc, Mutex, OnceLock};

use serde_json::json;

use crate::compare::Wording;
use crate::driver::Browser;
use crate::explore::RevealedState;
use crate::explore::in_step::{ChangedCode, Sites};
use crate::layers::accessibility::Auditor;
use crate::layers::{Context, browser};
use crate::process::{in_parallel, lock};
use crate::record::ScriptOutcome;
use crate::repo::Tree;
use crate::site::{Site, Tracer};

type SiteAndFiles = (Arc<Site>, Arc<Tree>);

#[derive(Default)]
pub struct Beside {
    /// Set once the head's site is open: the base's, or why it could not be.
    pub site: OnceLock<Result<SiteAndFiles, String>>,
    /// The base's ways to the states in which the head has a fault of accessibility.
    pub states: Mutex<Vec<RevealedState>>,
}

impl Beside {
    /// Signed in, if the user has said how.
    pub(super) async fn browser(&self, context: &Context) -> Option<Result<Browser, String>> {
        let opened = self.site.get()?.clone();
        let launched = async {
            let (site, tree) = opened?;
            let browser =
                Browser::launch(&site.home, &site.policy, false).await.map_err(|error| error.to_string())?;
            match super::sign_in(&browser, &site, &tree, &context.settings).await {
                Some(run) if run.outcome != ScriptOutcome::Held => {
                    browser.close().await;
                    Err("the sign-in journey does not get through there".to_owned())
                }
                _ => Ok(browser),
            }
        };
        Some(
            context.deadline.race(Box::pin(launched)).await.unwrap_or_else(|| Err(context.deadline.reason())),
        )
    }

    pub(super) async fn note_states(&self, sites: &Sites<'_>, auditor: &Auditor) {
        let translated =
            auditor.states_at_fault().into_iter().enumerate().map(async |(number, (page, steps))| {
                let route =
                    browser::translate(sites, &steps).await.map_or(steps, |translation| translation.steps);
                let page = sites.base.browser().address_of(&sites.head.browser().path_of(&page))?;
                Some(RevealedState { page, route, kind: number.to_string() })
            });
        *lock(&self.states) = in_parallel(translated).await.into_iter().flatten().collect();
    }
}

pub(super) async fn sites<'a>(
    context: &Context,
    tracer: &'a Tracer,
    head: &'a Browser,
    base: &'a Browser,
) -> Sites<'a> {
    let wording = match &context.change {
        Some(change) => {
            let files = || {
                let says_nothing = |path: &str| {
                    [".md", "css", ".lock", "-lock.json", "-lock.yaml"].iter().any(|end| path.ends_with(end))
                };
                change.files.iter().filter(move |file| !says_nothing(&file.path))
            };
            let now: Vec<_> = files().filter_map(|file| context.tree.read(&file.path).ok()).collect();
            Wording::between(files().map(|file| file.before.as_str()), now.iter().map(|source| source.text()))
        }
        None => {
            let (before, after) = tokio::join!(served_text(base), served_text(head));
            Wording::between(before.as_deref(), after.as_deref())
        }
    };
    Sites::new(head, base, wording, ChangedCode::new(context.change.as_deref(), &context.tree, tracer))
}

/// With no commit to compare, the home page and its scripts stand for the source.
async fn served_text(browser: &Browser) -> Option<String> {
    let page = browser.open().await.ok()?;
    page.goto(browser.home()).await.ok()?;
    let markup: String = page.eval("document.documentElement.outerHTML").await.ok()?;
    Some(markup + &page.ask::<String>("scriptText", json!([])).await.ok()?)
}
