//! A fix must change no behaviour but the one that it mends.

use std::sync::Arc;

use anyhow::Result;

use super::Repairer;
use super::patch::Patch;
use super::trial::Trial;
use crate::config::Settings;
use crate::record::{Announcement, ChangeKind, Layer, Record};
use crate::repo::Change;
use crate::verify::{Beside, Scope, verify};

impl Repairer<'_> {
    /// Walks the patched copy in step with the unpatched one. The failures stand for the patch's intent, so a
    /// difference that they do not announce is a side effect.
    pub(super) async fn side_effect(&self, patched: &Trial, aims: &[usize]) -> Result<Option<String>> {
        let given = patched.settings();
        if !given.layers.contains(&Layer::Browser) || !self.best.has_site || !given.can_run_twice() {
            return Ok(None);
        }
        let unpatched = self.setup.start(&self.branch, &Patch::default()).await?;
        let Ok(site) = unpatched.site.clone() else { return Ok(None) };
        let failures: Vec<_> =
            self.findings_of(aims).iter().map(|finding| finding.failure.as_str()).collect();
        let mut settings = Settings { layers: vec![Layer::Browser], ..given.clone() };
        settings.given.same_behaviour = false;
        settings.given.intent = Some(format!(
            "Fix these failures, wherever they show, and change nothing else:\n{}",
            failures.join("\n")
        ));
        let beside = Beside::default();
        let _ = beside.site.set(Ok((site, unpatched.tree.clone())));
        let scope = Scope {
            settings: Arc::new(settings),
            change: Some(Arc::new(Change::since(&patched.tree, "HEAD").await?)),
            model: self.model.clone(),
            base: Some(Arc::new(beside)),
            only_compares: true,
            ..Scope::default()
        };
        let Record { changes, .. } =
            Box::pin(verify(&patched.tree, async { patched.site.clone() }, &scope)).await?.record;
        anyhow::ensure!(
            changes.iter().all(|change| change.judged.is_some() || change.kind == ChangeKind::Look),
            "the model did not judge what else it changes"
        );
        let unannounced = changes.iter().find(|change| change.judged == Some(Announcement::Unannounced));
        Ok(unannounced.map(|change| format!("It changes something else too. {}", change.summary)))
    }
}
