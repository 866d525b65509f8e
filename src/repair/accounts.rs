//! How a finding's script goes on the unpatched copy and on the base, for the fixer to read side by side.

use std::collections::BTreeMap;

use anyhow::Result;

use super::Repairer;
use super::branch::Branch;
use super::patch::Patch;
use crate::record::{Script, ScriptRun};

#[derive(Default)]
pub struct Accounts {
    pub head: Option<ScriptRun>,
    /// Absent with no base, or one that cannot be run.
    pub base: Option<ScriptRun>,
}

impl Repairer<'_> {
    /// For regressions and for a model's scripts. Other findings tell what was seen themselves.
    pub(super) async fn note_accounts(&mut self) {
        let wanted =
            self.targets.iter().filter(|it| it.is_pending() && (it.original.is_known_new || it.is_models));
        let scripts = wanted.filter_map(|it| Some((it.id().to_owned(), it.script()?.clone()))).collect();
        let mut all = self.bounded(self.accounts_of(scripts)).await.unwrap_or_default();
        for target in &mut self.targets {
            target.accounts = all.remove(target.id()).unwrap_or_default();
        }
    }

    /// One site runs at a time, since a project may have a fixed port or a single backend.
    pub(super) async fn accounts_of(
        &self,
        scripts: BTreeMap<String, Script>,
    ) -> Result<BTreeMap<String, Accounts>> {
        if scripts.is_empty() {
            return Ok(BTreeMap::new());
        }
        let replay = async |branch: &Branch| {
            let trial = self.setup.start(branch, &Patch::default()).await?;
            if trial.site.is_ok() { trial.replay(scripts.clone()).await } else { Ok(BTreeMap::new()) }
        };
        let on_head = replay(&self.branch).await?;
        let on_base = async {
            let base = &self.setup.scope.change.as_ref()?.base;
            replay(&Branch::start(self.setup.head, Some(base)).await.ok()?).await.ok()
        };
        let mut on_base = on_base.await.unwrap_or_default();
        let paired = on_head.into_iter().map(|(id, head)| {
            let base = on_base.remove(&id);
            (id, Accounts { head: Some(head), base })
        });
        Ok(paired.collect())
    }
}
