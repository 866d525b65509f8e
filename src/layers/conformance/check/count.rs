//! A promised number of pages.

use std::collections::BTreeMap;

use super::page::loads;
use super::{Breach, Checker, ClaimVerdict};
use crate::layers::conformance::claim::Claim;
use crate::record::Script;
use crate::text;

impl Checker<'_> {
    pub(super) async fn count(&self, count: usize, exact: bool) -> ClaimVerdict {
        let named = self.named_pages().await;
        let counted: Vec<_> = self.sheets.iter().filter(|sheet| !sheet.is_incidental()).collect();
        let mut loaded = Vec::new();
        for sheet in &counted {
            if loaded.len() < count && self.prove(loads(&sheet.path)).await.is_kept() {
                loaded.push(sheet.path.as_str());
            }
        }
        let is_short = loaded.len() < count;
        let mut kept: Vec<&Script> = Vec::new();
        for (_, verdict) in &named {
            if let ClaimVerdict::Kept { script: Some(script), .. } = verdict
                && !kept.contains(&script)
            {
                kept.push(script);
            }
        }
        if is_short && kept.len() >= count {
            let script = Script::new(kept.iter().flat_map(|script| script.steps.clone()).collect());
            return ClaimVerdict::Kept {
                script: Some(script),
                remark: Some("Some are sections or views of one page.".to_owned()),
            };
        }
        let breaches = named.iter().filter_map(|(claim, verdict)| match verdict {
            ClaimVerdict::Broken(breach) => Some((*claim, breach)),
            _ => None,
        });
        // One cause is one finding: the page that is missing.
        if let Some((claim, breach)) = breaches.min_by_key(|(_, breach)| breach.doubt.is_some())
            && (is_short || (breach.doubt.is_none() && named.len() == count))
        {
            return Breach {
                seen: format!("{claim} is missing"),
                cause: Some(claim.clone()),
                ..Breach::clone(breach)
            }
            .into();
        }
        let has = format!("the site has {}: {}", text::count(counted.len(), "page"), self.page_list());
        if exact && counted.iter().filter(|sheet| sheet.is_main()).count() > count {
            return self.breach(self.home(), has).await.into();
        }
        if !is_short {
            let script = Script::new(loaded.iter().flat_map(|path| loads(path).steps).collect());
            return ClaimVerdict::Kept { script: Some(script), remark: Some(text::sentence(&has)) };
        }
        let seen =
            format!("the site has only {}: {}", text::count(loaded.len(), "page"), text::list(&loaded, 12));
        let at = self.nearest_to_a_missing_page(|_, _| true).await;
        Breach {
            at,
            doubt: self.may_have_more(count - loaded.len()).await,
            ..self.breach(self.home(), seen).await
        }
        .into()
    }

    async fn named_pages(&self) -> Vec<(&Claim, ClaimVerdict)> {
        let stated = self
            .plans
            .statements()
            .flat_map(|statement| &statement.claims)
            .filter(|stated| !stated.in_passing);
        let claims: BTreeMap<_, _> = stated.map(|stated| (stated.claim.key(), &stated.claim)).collect();
        let mut named = Vec::new();
        for claim in claims.into_values() {
            if let Claim::Page { page, literal } = claim
                && self.promised.contains_key(&page.key())
            {
                named.push((claim, self.page(page, *literal).await));
            }
        }
        named
    }

    async fn may_have_more(&self, missing: usize) -> Option<String> {
        let Ok(view) = self.home().view(self.browser).await else {
            return Some("the home page could not be read".to_owned());
        };
        let is_section =
            |href: &str| href.split_once('#').is_some_and(|(_, id)| !id.is_empty() && !id.starts_with('/'));
        let in_page = view
            .outline
            .links
            .iter()
            .filter(|link| is_section(&link.href) && !link.name.to_lowercase().starts_with("skip"))
            .count();
        if self.sheets.iter().filter(|sheet| sheet.is_incidental() && !sheet.route.contains("404")).count()
            >= missing
        {
            Some("a page that only says thanks may be meant to count".to_owned())
        } else if self.sheets.len() == 1 && in_page + view.look.menu_buttons >= missing {
            Some("the sections or views of its menu may be meant as pages".to_owned())
        } else {
            self.gap()
        }
    }
}
