//! A promised section of a page.

use super::atlas::Region;
use super::page::{anchor, loads};
use super::{Checker, ClaimVerdict, PageContents, script};
use crate::layers::conformance::claim::Part;
use crate::layers::conformance::language::{Likeness, Name};
use crate::record::script::{Expectation, Step, Target};

impl Checker<'_> {
    pub(super) async fn section(&self, part: &Part) -> ClaimVerdict {
        let name = Name::new(&part.name);
        let search = self.search(part, |view| find(view, &name).is_some()).await;
        if let Some((sheet, region)) =
            search.views.iter().find_map(|(sheet, view)| Some((sheet, find(view, &name)?)))
        {
            let step = match region {
                Region { id, .. } if !id.is_empty() => anchor(id),
                Region { heading, .. } if !heading.is_empty() => {
                    Step::Expect(Expectation::Text(heading.clone()))
                }
                Region { names, .. } => {
                    Step::Expect(Expectation::Visible(Target::css(names.last().cloned().unwrap_or_default())))
                }
            };
            return self.prove(script(sheet, [step])).await;
        }
        let page = self
            .sheets
            .iter()
            .find(|sheet| part.page.is_none() && name.likest(sheet.names()) > Likeness::Within);
        if let Some(sheet) = page {
            return self.prove(loads(&sheet.path)).await.remarking(format!("It is the page {}.", sheet.path));
        }
        if !part.literal && !name.is_page() {
            return ClaimVerdict::Unchecked(
                "No section has this name, which may only describe it. Quote its heading.".to_owned(),
            );
        }
        // "What our guests say" may well be the testimonials, unless its markup calls it something else.
        let could_be_it = |region: &&Region| {
            let names = region.all_names();
            names.iter().any(|other| other.is_akin_to(&name))
                || (region.is_major
                    && region.id.is_empty()
                    && names.iter().all(|other| !other.excludes(&name)))
        };
        let mut regions = search.views.iter().flat_map(|(_, view)| &view.look.regions);
        let doubt = match regions.find(could_be_it).filter(|_| !part.literal) {
            Some(region) => Some(format!("\"{}\" may be that section under another name", region.heading)),
            None => self.may_appear(&search, &part.name).await,
        };
        self.absent(&search, part, Expectation::Visible(Target::role("heading", &part.name)), doubt).await
    }
}

fn find<'v>(view: &'v PageContents, name: &Name) -> Option<&'v Region> {
    let regions = &view.look.regions;
    let likeness = |region: &Region| name.likest(&region.all_names());
    let named = regions
        .iter()
        .filter(|region| likeness(region) > Likeness::Unlike)
        .min_by_key(|region| std::cmp::Reverse(likeness(region)));
    let is_linked = |region: &&Region| {
        let leads_here = |href: &str| !region.id.is_empty() && href.strip_prefix('#') == Some(&region.id);
        view.outline
            .links
            .iter()
            .any(|link| leads_here(&link.href) && name.likeness(&Name::new(&link.name)) > Likeness::Within)
    };
    let is_hero = |region: &&Region| region.is_title && matches!(name.meaning(), Some("hero" | "home"));
    named.or_else(|| regions.iter().find(is_linked)).or_else(|| regions.iter().find(is_hero))
}
