//! Positive evidence for an app with a backend: something was created, and was still there after a reload.

use std::collections::HashSet;
use std::sync::Arc;

use super::BrowserRun;
use crate::driver::Interpreter;
use crate::driver::observation::{Control, ControlKind, Moment, Request, Snapshot, Trace};
use crate::explore::enrol::take;
use crate::process::lock;
use crate::record::GapKind;
use crate::record::script::Step;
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
        let is_taken =
            |one: &&Request| one.own && one.is_write() && one.status.is_some_and(|status| status < 400);
        let request = now
            .requests()
            .find(is_taken)
            .filter(|one| !now.is_load() && !one.url.path().contains("/auth/"))?;
        let entries = now.submission.as_ref().map_or(&[][..], |submission| &submission.entries);
        let typed = entries.iter().find(|entry| entry.is_marked() && entry.appears_in(&request.contents()));
        let is_record =
            typed.is_some() || (request.status == Some(201) && now.before.address == now.after.address);
        (is_record && entries.iter().all(|entry| entry.kind != "password"))
            .then_some(Self { moment, typed: typed.map(|entry| entry.value.as_str()) })
    }

    /// What was seen, in a sentence.
    async fn outlasts_reload(&self, run: &BrowserRun<'_>) -> Option<String> {
        let (page, path) = (run.browser.open().await.ok()?, run.browser.path_of(&self.moment.now().page()?));
        let mut interpreter = Interpreter::new(&page);
        take(&mut interpreter, &self.moment.shortest_steps()).await?;
        let made = interpreter.last()?.clone();
        let mut shown = take(&mut interpreter, &[Step::Reload]).await?;
        let Some(value) = self.typed else {
            let is_kept = |block: &&String| times(&made.before, block) == 0 && times(&shown, block) > 0;
            let kept =
                made.after.text.iter().filter(|block| !block.contains(char::is_numeric)).find(is_kept)?;
            let (control, kept) = (made.control?.label(), text::clip(kept, 40));
            return Some(format!(
                "Created a record with {control} on {path}, and saw \"{kept}\" after a reload."
            ));
        };
        // A record may be listed on another page than its form, or a reload may lead home.
        let mut way = vec![Step::Go(run.browser.path_of(&shown.address.parse().ok()?))];
        for step in menu(run, &shown) {
            if times(&shown, value) == 0
                && let Some(next) = take(&mut interpreter, std::slice::from_ref(&step)).await
            {
                shown = next;
                way.push(step);
            }
        }
        drop(interpreter);
        // The user's own name, or an earlier record, may have the same value.
        let otherwise = without_it(run, &way).await.map_or(0, |page| times(&page, value));
        (times(&shown, value) > otherwise)
            .then(|| format!("Entered \"{value}\" on {path}, and saw it after a reload."))
    }
}

fn menu(run: &BrowserRun<'_>, page: &Snapshot) -> Vec<Step> {
    let leads_on = |it: &Control| {
        it.kind == ControlKind::Link && it.shared && run.browser.address_of(&it.href).is_some()
    };
    let entries = page.controls.iter().filter(|it| it.is_usable() && (it.role() == "tab" || leads_on(it)));
    entries.take(MOST_LINKS).map(|it| Step::Click(it.target.clone())).collect()
}

async fn without_it(run: &BrowserRun<'_>, way: &[Step]) -> Option<Arc<Snapshot>> {
    take(&mut Interpreter::new(&run.browser.open().await.ok()?), way).await
}

fn times(page: &Snapshot, words: &str) -> usize {
    page.text.iter().map(|block| block.matches(words).count()).sum()
}

/// A form may rightly show nothing of what it sent, so failing to see it is no finding.
pub(super) async fn see_one_last(run: &BrowserRun<'_>, traces: &[Trace]) -> Option<String> {
    let mut made = Vec::from_iter(traces.iter().flat_map(Trace::moments).filter_map(Creation::at));
    made.sort_by_cached_key(|it| {
        let now = it.moment.now();
        let is_shown = it.typed.map(|value| times(&now.after, value) > times(&now.before, value));
        (is_shown != Some(true), is_shown.is_some(), it.moment.shortest_steps().len())
    });
    let mut controls = HashSet::new();
    made.retain(|it| controls.insert(it.moment.now().control.as_ref().map(Control::identity)));
    for creation in made.into_iter().take(MOST_TRIED) {
        if let Some(seen) = Box::pin(creation.outlasts_reload(run)).await {
            return Some(seen);
        }
    }
    None
}

pub(super) fn note(run: &BrowserRun<'_>, seen: Option<String>) {
    match seen {
        Some(seen) => lock(&run.covered).push(seen),
        None if run.browser.is_signed_in() => {
            run.leave_out(GapKind::Limit, "No record was created and then seen after a reload.".to_owned());
        }
        None => {}
    }
}
