//! What a page shows, counted in the browser. Reading a patch cannot know every way to hide something.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use url::{Position, Url};

use crate::driver::Browser;
use crate::record::script::Expectation;
use crate::record::{Finding, Layer};
use crate::site::Site;

const MOST_PAGES: usize = 10;

/// By page. A page that could not be counted is absent.
#[derive(Debug, Default)]
pub struct ContentCounts(BTreeMap<String, PageCounts>);

#[derive(Debug, Clone, Copy, Deserialize)]
struct PageCounts {
    controls: usize,
    pictures: usize,
    /// Elements with words of their own.
    texts: usize,
    letters: usize,
}

/// The page to count, for a finding that hiding would silence. Not for a dead script or style sheet:
/// once that loads, it rightly hides menus and dialogs.
pub fn page_of(finding: &Finding) -> Option<String> {
    let mut expected = finding.evidence.script.iter().flat_map(|script| script.expectations());
    let can_hide =
        finding.layer == Layer::Accessibility || expected.any(|it| *it == Expectation::NoBrokenValue);
    let url = Url::parse(finding.url.as_deref().filter(|_| can_hide)?).ok()?;
    Some(url[Position::BeforePath..].to_owned())
}

impl ContentCounts {
    pub async fn take(site: &Site, pages: BTreeSet<String>) -> Self {
        let mut content_counts = Self::default();
        if pages.is_empty() {
            return content_counts;
        }
        let Ok(browser) = Browser::launch(&site.home, &site.policy, false).await else {
            return content_counts;
        };
        for page in pages.into_iter().take(MOST_PAGES) {
            content_counts.0.extend(count(&browser, &page).await.map(|count| (page, count)));
        }
        browser.close().await;
        content_counts
    }

    /// What `later` no longer shows on this page.
    pub fn loss(&self, later: &Self, page: &str) -> Option<&'static str> {
        let (before, after) = (self.0.get(page)?, later.0.get(page)?);
        let losses = [
            (after.controls < before.controls, "a control"),
            (after.pictures < before.pictures, "a picture"),
            (after.texts < before.texts && after.letters < before.letters, "some text"),
        ];
        losses.into_iter().find_map(|(is_lost, what)| is_lost.then_some(what))
    }
}

async fn count(browser: &Browser, page: &str) -> Option<PageCounts> {
    let tab = browser.open().await.ok()?;
    tab.goto(&browser.home().join(page).ok()?).await.ok()?;
    tab.eval(include_str!("content_counts.js")).await.ok()
}
