//! A promised page: which of the site's pages it is, and whether that loads.

use std::collections::HashMap;

use super::atlas::SitePage;
use super::{Checker, ClaimVerdict, script};
use crate::layers::conformance::claim::{Claim, PageName};
use crate::layers::conformance::language::{Likeness, Name};
use crate::layers::conformance::plan::Plans;
use crate::record::Script;
use crate::record::script::{Expectation, Step, Target};
use crate::site::address;

const MOST_NAMES: usize = 300;

/// Gives each page of the site to one promised name at most, the closest matches first.
pub(super) fn assign(plans: &Plans, sheets: &[SitePage]) -> HashMap<String, Option<usize>> {
    let mut pages: Vec<(&PageName, String, Option<usize>)> = Vec::new();
    let claims = plans.statements().flat_map(|statement| &statement.claims);
    let named = claims.filter_map(|stated| match &stated.claim {
        Claim::Page { page, .. } => Some(page),
        other => other.part()?.page.as_ref(),
    });
    for (page, key) in named.take(MOST_NAMES).map(|page| (page, page.key())) {
        if pages.iter().all(|(_, known, _)| *known != key) {
            let sheet = page.path.as_ref().map_or((key == "home").then_some(0), |path| by_path(path, sheets));
            pages.push((page, key, sheet));
        }
    }
    for likeness in [Likeness::Same, Likeness::Synonym, Likeness::Within] {
        for index in 0..pages.len() {
            let (PageName { name: Some(name), path: None }, _, None) = &pages[index] else { continue };
            let name = Name::new(name);
            let is_close = likeness > Likeness::Within;
            // The same page may be promised by its path too.
            let is_free = |at: usize| {
                pages.iter().all(|(other, _, taken)| {
                    *taken != Some(at) || (other.path.is_some() && is_close && at > 0)
                })
            };
            let answers = |(at, sheet): &(usize, &SitePage)| {
                // A link's text may be a whole sentence, which has many words that are not the page's name.
                let (own, called) = (
                    name.likest(&sheet.own_names),
                    name.likest(sheet.labels.iter().filter(|label| label.is_short())),
                );
                let is_plausible = !sheet.cannot_be(&name) && *at > 0 && (is_close || sheet.is_main());
                ((own == likeness && is_close) || (own.max(called) == likeness && is_plausible))
                    && is_free(*at)
            };
            pages[index].2 = sheets
                .iter()
                .enumerate()
                .filter(answers)
                .min_by_key(|(_, sheet)| !sheet.is_main())
                .map(|(at, _)| at);
        }
    }
    pages.into_iter().map(|(_, key, sheet)| (key, sheet)).collect()
}

/// `/about`, `/about/`, `about.html` and `#/about` are one page.
fn by_path(path: &str, sheets: &[SitePage]) -> Option<usize> {
    let wanted = route(path);
    let whole = |sheet: &SitePage| address::page_key(sheet.url.path()).to_lowercase();
    let is_exact = |sheet: &SitePage| {
        sheet.route == wanted || (sheet.url.fragment().is_none() && whole(sheet) == wanted)
    };
    let is_file_name = !path.contains('/');
    let in_a_folder = || sheets.iter().position(|sheet| is_file_name && sheet.route.ends_with(&wanted));
    if wanted.is_empty() { Some(0) } else { sheets.iter().position(is_exact).or_else(in_a_folder) }
}

fn route(path: &str) -> String {
    let path = path.trim_start_matches(['.', '/']);
    let path = path.strip_prefix("#/").or(path.strip_prefix("#!/")).unwrap_or(path);
    let path = format!("/{}", path.split('#').next().unwrap_or_default()).to_lowercase();
    address::page_key(&address::decoded(&path)).to_owned()
}

pub(super) fn loads(path: &str) -> Script {
    Script::new(vec![Step::Go(path.to_owned()), Step::Expect(Expectation::PageLoads)])
}

pub(super) fn anchor(id: &str) -> Step {
    Step::Expect(Expectation::Visible(Target::css(format!("[id={}]", serde_json::json!(id)))))
}

impl Checker<'_> {
    pub(super) async fn page(&self, page: &PageName, literal: bool) -> ClaimVerdict {
        let fragment = page.path.as_deref().and_then(|path| path.split_once('#')).map(|(_, id)| id);
        match (
            self.sheet_of(page),
            &page.path,
            fragment.filter(|id| !id.is_empty() && !id.starts_with(['/', '!'])),
        ) {
            (Some(sheet), _, Some(id)) => {
                let has_scripts = self.live.survey.graph.page(sheet.id).is_some_and(|page| page.has_scripts);
                self.prove(script(sheet, [anchor(id)]))
                    .await
                    .doubting(has_scripts.then(|| "a script may take that for a route".to_owned()))
            }
            (Some(sheet), None, _) => {
                self.prove(loads(&sheet.path)).await.remarking(format!("It is {}.", sheet.path))
            }
            (Some(sheet), ..) => self.prove(loads(&sheet.path)).await,
            (None, Some(path), _) => self.unsurveyed(path).await,
            (None, None, _) => {
                Box::pin(self.missing_page(page.name.as_deref().unwrap_or_default(), literal)).await
            }
        }
    }

    /// A page that nothing led to may be there all the same.
    async fn unsurveyed(&self, path: &str) -> ClaimVerdict {
        let wanted = route(path);
        let is_wanted = |url: &url::Url| route(&self.live.site.route_of(url)) == wanted;
        if self.live.survey.behind_sign_in.iter().any(|page| is_wanted(&page.url)) {
            return ClaimVerdict::Unchecked("It is behind a sign-in. Name a `sign-in` journey.".to_owned());
        }
        let mut verdict = self.prove(loads(path)).await;
        let as_file = format!("{wanted}.html");
        if !verdict.is_kept() && !path.contains(['.', '#']) && self.is_served(&as_file).await {
            verdict =
                Some(self.prove(loads(&as_file)).await).filter(ClaimVerdict::is_kept).unwrap_or(verdict);
        }
        if let ClaimVerdict::Broken(breach) = &mut verdict {
            breach.at = self.nearest_to_a_missing_page(|_, url| is_wanted(url)).await;
        }
        verdict
    }
}
