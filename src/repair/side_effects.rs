//! A fix must change no behaviour but the one that it mends.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::Repairer;
use super::patch::Patch;
use super::trial::Trial;
use crate::config::Settings;
use crate::record::{Announcement, ChangeKind, GapKind, Layer, Record};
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
        let site = unpatched.site.clone().ok().context("the unpatched copy did not start again")?;
        let change = Change::since(&patched.tree, "HEAD").await?;
        let failures: Vec<_> =
            self.findings_of(aims).iter().map(|finding| finding.failure.as_str()).collect();
        let mut settings = Settings { layers: vec![Layer::Browser], ..given.clone() };
        settings.given.same_behaviour = false;
        settings.given.focus = Some(change.paths());
        settings.given.intent = Some(format!(
            "Fix these failures, wherever they show, and change nothing else:\n{}",
            failures.join("\n")
        ));
        let beside = Beside::default();
        let _ = beside.site.set(Ok((site, unpatched.tree.clone())));
        let scope = Scope {
            settings: Arc::new(settings),
            change: Some(Arc::new(change)),
            model: self.model.clone(),
            base: Some(Arc::new(beside)),
            only_compares: true,
            ..Scope::default()
        };
        let Record { changes, layers, .. } =
            Box::pin(verify(&patched.tree, async { patched.site.clone() }, &scope)).await?.record;
        let mut gaps = layers.iter().flat_map(|layer| &layer.gaps);
        if let Some(gap) = gaps.find(|gap| matches!(gap.kind, GapKind::Unfinished | GapKind::NotCompared)) {
            anyhow::bail!("what else it changes could not be compared: {}", gap.what.trim_end_matches('.'));
        }
        anyhow::ensure!(
            changes.iter().all(|change| change.judged.is_some() || change.kind == ChangeKind::Look),
            "the model did not judge what else it changes"
        );
        let unannounced = changes.iter().find(|change| change.judged == Some(Announcement::Unannounced));
        Ok(unannounced.map(|change| format!("It changes something else too. {}", change.summary)))
    }
}
