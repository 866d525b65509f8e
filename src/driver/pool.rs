//! Pages that are reset and used again. A new context starts a renderer, which costs more than most loads.

use std::sync::Mutex;

use super::{Browser, DESKTOP, Page, Result, lock};

pub struct Pool<'a> {
    browser: &'a Browser,
    spare: Mutex<Vec<Page>>,
}

impl<'a> Pool<'a> {
    pub fn new(browser: &'a Browser) -> Self {
        Self { browser, spare: Mutex::default() }
    }

    /// A page with nothing stored, at desktop size.
    pub async fn take(&self) -> Result<Page> {
        let spare = lock(&self.spare).pop();
        match spare {
            Some(page) => Ok(page),
            None => self.browser.open().await,
        }
    }

    /// Resetting it now also stops its scripts from using the processor while it waits.
    pub async fn give_back(&self, page: Page) {
        if page.reset().await.is_ok() && page.resize(DESKTOP).await.is_ok() {
            lock(&self.spare).push(page);
        }
    }

    /// A clean page in place of one that may have been used.
    pub async fn exchange(&self, used: Option<Page>) -> Result<Page> {
        if let Some(used) = used {
            self.give_back(used).await;
        }
        self.take().await
    }

    pub fn drain(&self) {
        lock(&self.spare).clear();
    }
}
