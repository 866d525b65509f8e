//! Positive evidence for an app with a backend: something was created, and was still there after a reload.

use super::BrowserRun;
use super::script::InputRoute;
use crate::driver::observation::{Moment, Trace};
use crate::process::lock;
use crate::record::Script;
use crate::record::script::{Expectation, Step};

const MOST_TRIED: usize = 5;

/// An input that a backend took, as the steps that lead to it and a value that it sent.
fn creation(moment: Moment<'_>) -> Option<(Vec<Step>, &str)> {
    let now = moment.now();
    let request = now
        .requests()
        .find(|one| one.own && one.is_write() && one.status.is_some_and(|status| status < 400))?;
    let entries = &now.submission.as_ref()?.entries;
    let is_new = |value: &str| !now.before.text.iter().any(|block| block.contains(value));
    let sent = entries.iter().filter(|entry| entry.is_marked() && entry.appears_in(&request.contents()));
    let value = sent.map(|entry| entry.value.as_str()).find(|value| is_new(value))?;
    let route = now.shortcut.clone().unwrap_or_else(|| moment.trace.steps_before(moment.index));
    entries
        .iter()
        .all(|entry| entry.kind != "password")
        .then(|| (route.into_iter().chain(now.steps().cloned()).collect(), value))
}

/// A form may rightly show nothing of what it sent, so failing to see it is no finding.
pub(super) async fn see_one_last(run: &BrowserRun<'_>, traces: &[Trace]) {
    let mut made = Vec::from_iter(
        traces.iter().flat_map(Trace::moments).filter_map(|moment| Some((moment, creation(moment)?))),
    );
    let is_shown =
        |moment: &Moment, value: &str| moment.now().after.text.iter().any(|block| block.contains(value));
    made.sort_by_key(|(moment, (steps, value))| (!is_shown(moment, value), steps.len()));
    for (moment, (steps, value)) in made.into_iter().take(MOST_TRIED) {
        let check = [Step::Reload, Step::Expect(Expectation::Text(value.to_owned()))];
        let result = run.browser.perform(&Script::new([&steps[..], &check].concat()), InputRoute::Fast).await;
        if result.shortfall.is_none() {
            let path = moment.now().page().map(|page| run.browser.path_of(&page)).unwrap_or_default();
            return lock(&run.covered)
                .push(format!("Entered \"{value}\" on {path}, and saw it after a reload."));
        }
    }
}
