//! Holds the site to claims. Only a browser keeps or breaks one.

mod ability;
mod atlas;
mod button;
mod code;
mod count;
mod form;
mod game;
mod missing_page;
mod page;
mod section;
mod text;
mod verdict;

use std::collections::HashMap;
use std::sync::Mutex;

use tokio::sync::OnceCell;

pub use self::atlas::{PageContents, SitePage};
pub use self::verdict::{Breach, ClaimVerdict};
use super::claim::{Claim, PageName, Part};
use super::language::{Likeness, Name};
use super::plan::Plans;
use crate::driver::observation::Trace;
use crate::driver::{Browser, lock};
use crate::layers::browser::{InputRoute, ScriptResult, Shortfall};
use crate::layers::{Context, Live};
use crate::record::script::{Expectation, Step};
use crate::record::{Script, ScriptOutcome};

pub struct Checker<'a> {
    pub context: &'a Context,
    pub live: Live<'a>,
    pub browser: &'a Browser,
    /// Never empty; home comes first.
    pub sheets: Vec<SitePage>,
    plans: &'a Plans,
    /// Each page that the plans name, by its key, with the sheet that answers to it.
    promised: HashMap<String, Option<usize>>,
    code: OnceCell<String>,
    explored: OnceCell<Vec<Trace>>,
    proofs: Mutex<HashMap<String, ClaimVerdict>>,
}

/// The pages on which a part was looked for.
struct Search<'s> {
    views: Vec<(&'s SitePage, &'s PageContents)>,
    /// The page on which it is promised, which is then the only one.
    promised: Option<&'s SitePage>,
    /// Why it may be on a page that was not seen.
    gap: Option<String>,
}

impl<'a> Checker<'a> {
    /// `None` if no page of the site was reached.
    pub fn new(context: &'a Context, live: Live<'a>, browser: &'a Browser, plans: &'a Plans) -> Option<Self> {
        let sheets = atlas::sheets(live, browser);
        sheets.first()?;
        let promised = page::assign(plans, &sheets);
        let (code, explored, proofs) = Default::default();
        Some(Self { context, live, browser, sheets, plans, promised, code, explored, proofs })
    }

    /// `sentence` is the statement that makes the claim.
    pub async fn check(&self, claim: &Claim, sentence: &str) -> ClaimVerdict {
        match claim {
            Claim::Page { page, literal } => self.page(page, *literal).await,
            Claim::PageCount { count, exact } => self.count(*count, *exact).await,
            Claim::Text(part) => self.text(part, sentence).await,
            Claim::Form { part, fields } => self.form(part, fields).await,
            Claim::Button { part, works } => self.button(part, *works).await,
            Claim::Section(part) => self.section(part).await,
            Claim::Sound => self.play_for(Expectation::Sound).await,
            Claim::Score => self.play_for(Expectation::ScoreChanges).await,
            Claim::Script(script) => match super::vet::danger(script) {
                Some(danger) => ClaimVerdict::Unchecked(danger.to_owned()),
                None => self.prove(script.clone()).await,
            },
        }
    }

    /// Runs a script, once however many promises share it.
    pub async fn prove(&self, script: Script) -> ClaimVerdict {
        let key = Script::to_yaml(&script);
        if let Some(verdict) = lock(&self.proofs).get(&key) {
            return verdict.clone();
        }
        let first = Box::pin(self.browser.perform(&script, InputRoute::Fast)).await;
        let verdict = Box::pin(self.conclude(script, first)).await;
        lock(&self.proofs).insert(key, verdict.clone());
        verdict
    }

    /// A failure counts only if it comes again, with a visitor's input in a clean context.
    pub async fn conclude(&self, script: Script, first: ScriptResult) -> ClaimVerdict {
        let last = match first.run.outcome {
            ScriptOutcome::Failed => self.browser.perform(&script, InputRoute::Faithful).await,
            _ => first,
        };
        let doubt = match &last.shortfall {
            None => return ClaimVerdict::Kept { script: Some(script), remark: None },
            Some(Shortfall::CouldNotRun(_)) => return ClaimVerdict::Unchecked(last.run.reason),
            Some(Shortfall::Failed(..)) => None,
            Some(Shortfall::Doubtful(_, doubt)) => Some(doubt.clone()),
            Some(Shortfall::Unreached(..)) => Some("blind play may never have got that far".to_owned()),
        };
        let url = last.page.as_ref().map_or_else(|| self.home().url.clone(), |page| page.url());
        let at = match last.subject().await {
            Some(element) => self.live.tracer.element(&url, &element).await,
            None => self.live.tracer.page(&url).await,
        };
        let picture = if self.context.out.is_some() { last.picture().await } else { None };
        let seen = last.shortfall.as_ref().map(Shortfall::seen).unwrap_or_default().to_owned();
        let observed = last.run.observed.clone();
        Breach { seen, at, url, script: Some(script), observed, picture, doubt, cause: None }.into()
    }

    pub fn home(&self) -> &SitePage {
        &self.sheets[0]
    }

    fn sheet_of(&self, page: &PageName) -> Option<&SitePage> {
        self.promised.get(&page.key())?.map(|index| &self.sheets[index])
    }

    /// A breach that was seen by looking, and that belongs to a page as a whole.
    pub async fn breach(&self, sheet: &SitePage, seen: String) -> Breach {
        let (at, url) = (self.live.tracer.page(&sheet.url).await, sheet.url.clone());
        Breach { seen, at, url, script: None, observed: Vec::new(), picture: None, doubt: None, cause: None }
    }

    /// Looks at the promised page, or else at every page, those that bear the part's name first.
    async fn search(&self, part: &Part, found: impl Fn(&PageContents) -> bool) -> Search<'_> {
        let promised = part.page.as_ref().and_then(|page| self.sheet_of(page));
        let name = Name::new(&part.name);
        let mut sheets: Vec<_> = promised.map_or_else(|| self.sheets.iter().collect(), |sheet| vec![sheet]);
        sheets.sort_by_cached_key(|sheet| name.likest(sheet.names()) == Likeness::Unlike);
        let limit = self.context.settings.max_pages;
        let unseen = (sheets.len() > limit).then(|| format!("only {limit} pages were searched"));
        let mut search =
            Search { views: Vec::new(), promised, gap: unseen.or(self.gap().filter(|_| promised.is_none())) };
        for sheet in sheets.into_iter().take(limit) {
            match Box::pin(sheet.view(self.browser)).await {
                Ok(view) if found(view) => return Search { views: vec![(sheet, view)], ..search },
                Ok(view) => search.views.push((sheet, view)),
                Err(error) => search.gap = Some(error),
            }
        }
        search
    }

    /// Why the site may have pages that were not reached.
    fn gap(&self) -> Option<String> {
        let survey = self.live.survey;
        let unfinished = survey.incomplete.as_ref().map(|_| "the site was not seen whole");
        unfinished
            .or((!survey.behind_sign_in.is_empty()).then_some("some pages are behind a sign-in"))
            .map(str::to_owned)
    }

    /// Confirms that a part is missing with a script that waits for it, and knows what failed to load.
    async fn absent(
        &self,
        search: &Search<'_>,
        part: &Part,
        expectation: Expectation,
        doubt: Option<String>,
    ) -> ClaimVerdict {
        let sheet = search.views.first().map_or(self.home(), |(sheet, _)| sheet);
        let mut verdict = self.prove(script(sheet, [Step::Expect(expectation)])).await;
        if let ClaimVerdict::Broken(breach) = &mut verdict {
            let is_one_page = search.promised.is_some() || self.sheets.len() == 1;
            breach.seen = if is_one_page {
                format!("it is not on {}", sheet.path)
            } else {
                "no page has it".to_owned()
            };
            let paths: Vec<_> = search.views.iter().map(|(sheet, _)| sheet.path.as_str()).collect();
            breach.observed.push(format!("Looked at {}.", crate::text::list(&paths, 12)));
            breach.doubt = doubt.or(search.gap.clone()).or(breach.doubt.take());
            // The promise could be kept on another page or in other words, which this script would not see.
            breach.script = breach.script.take().filter(|_| is_one_page && part.literal);
        }
        verdict
    }
}

/// A script that starts on a page.
fn script(sheet: &SitePage, steps: impl IntoIterator<Item = Step>) -> Script {
    Script::new(std::iter::once(Step::Go(sheet.path.clone())).chain(steps).collect())
}
