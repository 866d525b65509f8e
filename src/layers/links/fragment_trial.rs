//! Tries a fragment that names no element in the browser, where a script may still act on it.

use std::collections::HashSet;

use serde::Deserialize;
use url::Url;

use crate::driver::not_found::{self, Appearance};
use crate::driver::observation::SignalKind;
use crate::driver::{self, Browser, Disposition, Page, Patience, Request};

const PROBE: &str = include_str!("../../site/probe/fragment.js");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum FragmentResult {
    Works,
    Dead,
    /// Nothing happened, but a script from outside did not load.
    LacksScript,
}

#[derive(Deserialize)]
struct FragmentState {
    exists: bool,
    text: String,
    scroll: i64,
    theme: String,
    pressed: bool,
}

pub(super) async fn run(
    browser: &Browser,
    url: &Url,
    fragment: &str,
    is_same_page: bool,
) -> driver::Result<FragmentResult> {
    let page = browser.open().await?;
    page.goto(url).await?;
    let mark = page.mark();
    let before = look(&page, fragment, is_same_page).await?;
    if before.exists {
        return Ok(FragmentResult::Works);
    }
    let mut target = url.clone();
    target.set_fragment(Some(fragment));
    match before.pressed {
        true => page.settle(Patience::Load).await?,
        false => drop(page.goto(&target).await?),
    }
    let after = look(&page, fragment, false).await?;
    let activity = page.since(mark);
    let acted =
        before.pressed && (activity.navigated || activity.signals.iter().any(|signal| is_deed(signal.kind)));
    let moved = (after.scroll - before.scroll).abs() > 100 || after.theme != before.theme;
    let shown = new_words(&before.text, &after.text);
    let admits = not_found::admits(&Appearance { text: shown.join(" "), ..Appearance::default() });
    let works = after.exists
        || acted
        || moved
        || (!admits && (!shown.is_empty() || !new_words(&after.text, &before.text).is_empty()));
    let is_lost = |request: &Request| {
        request.disposition == Disposition::Refused
            || (request.failed() && !browser.policy().owns(&request.url))
    };
    let lacks_script = page.requests().iter().any(|request| request.kind == "Script" && is_lost(request));
    Ok(match (works, lacks_script) {
        (true, _) => FragmentResult::Works,
        (false, true) => FragmentResult::LacksScript,
        (false, false) => FragmentResult::Dead,
    })
}

async fn look(page: &Page, fragment: &str, follow: bool) -> driver::Result<FragmentState> {
    let fragment = serde_json::json!(fragment);
    page.eval(&format!("(() => {{ {PROBE}\nreturn tryFragment({fragment}, {follow}); }})()")).await
}

fn is_deed(kind: SignalKind) -> bool {
    matches!(
        kind,
        SignalKind::Dialog
            | SignalKind::Popup
            | SignalKind::Download
            | SignalKind::Clipboard
            | SignalKind::Device
    )
}

/// Numbers are left out: clocks and counters change by themselves.
fn new_words<'a>(before: &str, after: &'a str) -> Vec<&'a str> {
    let known: HashSet<&str> = before.split_whitespace().collect();
    let is_word = |word: &&str| *word == "404" || !word.contains(|c: char| c.is_ascii_digit());
    after.split_whitespace().filter(is_word).filter(|word| !known.contains(word)).collect()
}
