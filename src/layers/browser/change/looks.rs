//! Changes of look and wording, with pictures. They never block.

use std::collections::BTreeSet;

use super::{Comparison, describe};
use crate::compare::{Input, Turn, View};
use crate::driver::{PHONE, Page};
use crate::explore::in_step::PairedTrace;
use crate::process::{in_parallel, lock};
use crate::record::script::Step;
use crate::record::{ChangeKind, Script, SiteChange, finding_id};
use crate::text;

const MOST_PICTURED: usize = 3;

impl Comparison<'_> {
    pub(super) async fn list_looks(&self, traces: &[PairedTrace]) {
        let mut ways: Vec<_> = traces
            .iter()
            .flat_map(|trace| trace.restyled.iter().map(|index| &trace.turns[..=*index]))
            .collect();
        ways.retain(|turns| {
            turns.last().is_some_and(|last| last.fresh().all(|one| !one.aspect.is_data() || turns.len() == 1))
        });
        ways.sort_by_key(|turns| turns.len());
        // A page that looks otherwise as it opens speaks for its other screens.
        let mut pages = BTreeSet::new();
        ways.retain(|turns| {
            let [first, last] = [0, turns.len() - 1].map(|index| turns[index].head.view.address());
            !pages.contains(last) && pages.insert(first)
        });
        let changes =
            in_parallel(ways.into_iter().take(MOST_PICTURED).map(|turns| self.picture(turns))).await;
        lock(&self.run.changes).extend(changes.into_iter().flatten());
    }

    async fn picture(&self, turns: &[Turn]) -> Option<SiteChange> {
        let inputs: Vec<Input> = turns.iter().map(|turn| turn.input.clone()).collect();
        let shots = self.sites.with_pages(async |pages| {
            pages.take_all(&inputs).await;
            let both_widths = async |page: &Page| {
                let wide = page.long_screenshot().await.ok()?;
                page.resize(PHONE).await.ok()?;
                Some([wide, page.long_screenshot().await.ok()?])
            };
            let (base, head) = tokio::join!(both_widths(pages.base.page), both_widths(pages.head.page));
            Some((base?, head?))
        });
        let (base, head) = shots.await.flatten().filter(|(base, head)| base != head)?;
        let widths = match (base[0] != head[0], base[1] != head[1]) {
            (true, true) => "",
            (true, false) => " at desktop width",
            _ => " at phone width",
        };
        let last = turns.iter().rfind(|turn| !matches!(turn.input.steps[..], [Step::Resize { .. }]))?;
        let (before, after) =
            (own_texts(&last.base.view, &last.head.view), own_texts(&last.head.view, &last.base.view));
        let words = match (before.as_str(), after.as_str()) {
            ("", "") => String::new(),
            ("", new) => format!(", and now says {new}"),
            (old, "") => format!(", and no longer says {old}"),
            (old, new) => format!(", and says {new} in place of {old}"),
        };
        let id = finding_id("look", last.head.view.address());
        let named =
            [("base", &base[0]), ("head", &head[0]), ("base-phone", &base[1]), ("head-phone", &head[1])];
        let at = self.changed_place(turns, &["css", "html"]).await;
        Some(SiteChange {
            kind: ChangeKind::Look,
            summary: text::sentence(&format!(
                "{}, the page looks otherwise{widths}{words}",
                describe::occasion(last)
            )),
            before,
            after,
            file: at.file,
            line: at.line,
            script: Script::new(inputs.into_iter().flat_map(|input| input.steps).collect()),
            pictures: named
                .iter()
                .filter_map(|(name, jpeg)| self.run.context.save_screenshot(&format!("{id}-{name}"), jpeg))
                .collect(),
            film: Vec::new(),
            judged: None,
            finding: None,
            id,
        })
    }
}

fn own_texts(view: &View, other: &View) -> String {
    let mut seen: BTreeSet<_> = other.snapshot.content.blocks.iter().map(|block| &block.text).collect();
    let own = view.snapshot.content.blocks.iter().filter(|block| seen.insert(&block.text));
    text::list(&Vec::from_iter(own.map(|block| format!("\"{}\"", text::clip(&block.text, 40)))), 3)
}
