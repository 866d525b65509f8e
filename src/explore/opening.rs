//! Each page as it loads, and which page's walk takes the controls that several have.

use std::collections::{BTreeSet, HashMap, HashSet};

use url::Url;

use crate::driver::observation::{Control, ControlKind, Halt, Trace, Transition};
use crate::driver::{Browser, Interpreter, PHONE, Pool};
use crate::record::script::Step;

pub(super) struct Opening {
    pub page: Url,
    /// The load, and then the change to phone width.
    pub trace: Trace,
}

impl Opening {
    pub async fn of(pool: &Pool<'_>, browser: &Browser, url: &Url) -> Self {
        let go = Step::Go(browser.path_of(url));
        let page = match pool.take().await {
            Ok(page) => page,
            Err(error) => {
                let failed =
                    Transition { halt: Some(error.into()), ..Transition::new(go, Default::default()) };
                return Self {
                    page: url.clone(),
                    trace: Trace { transitions: vec![failed], ..Trace::default() },
                };
            }
        };
        let mut interpreter = Interpreter::new(&page);
        let opened = async {
            interpreter.perform(&go, &[]).await?;
            interpreter.await_content().await?;
            if interpreter.last().is_some_and(|load| !load.after.empty) {
                // A page with no probe is no game.
                let _ = interpreter.look_for_game().await;
            }
            interpreter.perform(&Step::Resize { width: PHONE.0, height: PHONE.1 }, &[]).await
        };
        let opened: Result<(), Halt> = opened.await;
        let (.., trace) = interpreter.finish();
        if opened.is_ok() {
            pool.give_back(page).await;
        }
        Self { page: url.clone(), trace }
    }

    fn controls(&self) -> impl Iterator<Item = &Control> {
        self.trace
            .transitions
            .iter()
            .flat_map(|transition| transition.banner.iter().chain(&transition.after.controls))
    }

    /// One header may work on one page and lack its script on another.
    fn scripts(&self) -> BTreeSet<&str> {
        let requests = self.trace.transitions.iter().flat_map(Transition::requests);
        requests
            .filter(|one| one.kind == "Script" && one.own && !one.failed())
            .map(|one| one.url.path())
            .collect()
    }
}

/// For each page, the identities of the controls that it leaves to others.
pub(super) fn share_out(openings: &[Opening]) -> Vec<HashSet<String>> {
    let all: HashSet<String> = openings.iter().flat_map(Opening::controls).map(Control::identity).collect();
    let mut claims: HashMap<_, usize> = HashMap::new();
    let left_by = |opening| {
        let (scripts, mut left) = (Opening::scripts(opening), all.clone());
        for control in Opening::controls(opening) {
            // Every copy of an unwired control is cheap to press, and is an occurrence to list.
            let wanted = match control.kind {
                _ if control.shared || control.in_banner => 1,
                ControlKind::Link | ControlKind::Form => 1,
                _ if control.is_wired() => 3,
                _ => 12,
            };
            let claimed = claims.entry((control.identity(), scripts.clone())).or_default();
            if *claimed < wanted && left.remove(&control.identity()) {
                *claimed += 1;
            }
        }
        left
    };
    openings.iter().map(left_by).collect()
}
