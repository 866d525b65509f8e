//! Consent banners, which are put away before a page is used.

use serde_json::json;

use super::error::Result;
use super::page::{Page, Patience};
use crate::record::script::Target;

impl Page {
    /// A banner that holds one of `spared` does not count.
    pub(super) async fn has_consent_banner(&self, spared: &[&Target]) -> bool {
        self.ask("hasConsentBanner", json!([spared])).await.unwrap_or(false)
    }

    /// Declines a consent banner, unless it holds one of `spared`.
    pub async fn dismiss_consent(&self, spared: &[&Target]) -> Result<()> {
        if self.has_consent_banner(spared).await {
            // The banner may report the choice to a server.
            self.note_input();
            self.ask::<()>("dismissConsent", json!([])).await?;
            self.settle(Patience::Load).await?;
            self.ask::<()>("hideConsent", json!([])).await?;
            self.forget_input();
        }
        Ok(())
    }
}
