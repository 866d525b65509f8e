//! Positive evidence for an app with a backend: something was created, and was still there after a reload.

use super::BrowserRun;
use super::script::follow;
use crate::driver::Interpreter;
use crate::driver::observation::{Control, ControlKind, Moment, Request, Snapshot, Trace};
use crate::process::lock;
use crate::record::script::{Expectation, Step};
use crate::record::{GapKind, Script, ScriptOutcome};
use crate::text;

const MOST_TRIED: usize = 5;
const MOST_LINKS: usize = 6;

/// An input that a backend took.
struct Creation<'t> {
    moment: Moment<'t>,
    /// A value that was typed and sent.
    typed: Option<&'t str>,
}

impl<'t> Creation<'t> {
    fn at(moment: Moment<'t>) -> Option<Self> {
        let now = moment.now();
        let is_taken = |one: &&Request| {
            one.own
                && one.caused
                && one.is_write()
                && one.status.is_some_and(|status| status < 400)
                && !one.url.path().contains("/auth/")
        };
        let request = now.requests().find(is_taken).filter(|_| !now.is_load())?;
        let entries = now.submission.as_ref().map_or(&[][..], |submission| &submission.entries);
        let sent = entries.iter().filter(|entry| entry.is_marked() && entry.appears_in(&request.contents()));
        let typed = sent.map(|entry| entry.value.as_str()).find(|value| !shows(&now.before, value));
        let is_record =
            typed.is_some() || (request.status == Some(201) && now.before.address == now.after.address);
        (is_record && entries.iter().all(|entry| entry.kind != "password")).then_some(Self { moment, typed })
    }

    /// What was seen, in a sentence.
    async fn outlasts_reload(&self, run: &BrowserRun<'_>) -> Option<String> {
        let (steps, page) = (self.moment.shortest_steps(), run.browser.open().await.ok()?);
        let mut interpreter = Interpreter::new(&page);
        follow(&mut interpreter, &steps, 0..steps.len()).await.ok()?;
        let made = interpreter.last()?.clone();
        let mut look = async |step: Step| {
            interpreter.perform(&step, &[]).await.ok()?;
            interpreter.await_content().await.ok()?;
            Some(interpreter.last()?.after.clone())
        };
        let path = run.browser.path_of(&made.page()?);
        let mut shown = look(Step::Reload).await?;
        let Some(value) = self.typed else {
            let is_kept = |block: &&String| {
                !shows(&made.before, block) && shows(&shown, block) && !block.contains(char::is_numeric)
            };
            let kept = text::clip(made.after.text.iter().find(is_kept)?, 40);
            return Some(format!(
                "Created a record with {} on {path}, and saw \"{kept}\" after a reload.",
                made.control.as_ref()?.label()
            ));
        };
        // A record may be listed on another page than its form, or a reload may lead home.
        let is_menu = |it: &&Control| {
            it.is_usable()
                && (it.role() == "tab"
                    || (it.kind == ControlKind::Link
                        && it.shared
                        && run.browser.address_of(&it.href).is_some()))
        };
        let menu = Vec::from_iter(
            shown.controls.iter().filter(is_menu).take(MOST_LINKS).map(|it| Step::Click(it.target.clone())),
        );
        let mut way = vec![Step::Go(run.browser.path_of(&shown.address.parse().ok()?))];
        for step in menu {
            if !shows(&shown, value)
                && let Some(next) = look(step.clone()).await
            {
                shown = next;
                way.push(step);
            }
        }
        shows(&shown, value).then_some(())?;
        drop(interpreter);
        // The user's own name may be the same value.
        way.push(Step::Expect(Expectation::NoText(value.to_owned())));
        let is_there_anyway = run.browser.run(&Script::new(way)).await.outcome == ScriptOutcome::Failed;
        (!is_there_anyway).then(|| format!("Entered \"{value}\" on {path}, and saw it after a reload."))
    }
}

fn shows(page: &Snapshot, words: &str) -> bool {
    page.text.iter().any(|block| block.contains(words))
}

/// A form may rightly show nothing of what it sent, so failing to see it is no finding.
pub(super) async fn see_one_last(run: &BrowserRun<'_>, traces: &[Trace]) {
    let mut made = Vec::from_iter(traces.iter().flat_map(Trace::moments).filter_map(Creation::at));
    made.sort_by_cached_key(|it| {
        let is_shown = it.typed.map(|value| shows(&it.moment.now().after, value));
        (is_shown != Some(true), is_shown.is_some(), it.moment.shortest_steps().len())
    });
    let mut controls = std::collections::HashSet::new();
    made.retain(|it| controls.insert(it.moment.now().control.as_ref().map(|control| control.identity())));
    for creation in made.into_iter().take(MOST_TRIED) {
        if let Some(seen) = Box::pin(creation.outlasts_reload(run)).await {
            return lock(&run.covered).push(seen);
        }
    }
    if run.browser.is_signed_in() {
        run.leave_out(GapKind::Limit, "No record was created and then seen after a reload.".to_owned());
    }
}
