//! The site under test: building it, serving it, and gathering what several layers read.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use url::Url;

use crate::config::{Settings, UsageError};
use crate::driver::{Browser, CodePosition, Element, Fence, Page};
use crate::process::Deadline;
use crate::record::{Location, Progress};
use crate::repo::{Change, Source, Tree};

/// A running site. Whatever we started for it ends when it is dropped.
pub struct Site {
    /// The home page, base path included.
    pub home: Url,
    /// What the record calls it: the address or folder that was given.
    pub target: String,
    /// Its origins, and what may be sent to them.
    pub fence: Fence,
    /// Shown beside the verdict.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone)]
pub enum SiteError {
    /// The project holds no site and was given none, which skips the site layers.
    Absent(String),
    Build(BuildFailure),
    /// It cannot be reached or served, which leaves the site layers incomplete.
    Unavailable(String),
    Usage(UsageError),
}

#[derive(Debug, Clone)]
pub struct BuildFailure {
    pub command: String,
    pub location: Location,
    /// One sentence.
    pub summary: String,
    pub telling_lines: Vec<String>,
}

impl Site {
    /// Reaches `settings.url`, serves `settings.site`, or builds and serves a scratch copy of the tree.
    pub async fn open(
        _tree: &Tree,
        _settings: &Settings,
        _progress: &Progress,
    ) -> Result<Arc<Self>, SiteError> {
        Err(SiteError::Unavailable("Serving is not built yet.".to_owned()))
    }
}

/// Called with each distinct, real page once it has loaded and settled and its links were read.
pub type PageVisitor<'a> = dyn for<'p> Fn(&'p Page, &'p Url) -> BoxFuture<'p, ()> + Sync + 'a;

/// What was gathered once for all layers.
#[derive(Debug, Default)]
pub struct Survey {
    /// Distinct real pages that the browser rendered, changed pages first, then home, then as found.
    pub rendered: Vec<SurveyedPage>,
    /// Real pages that were checked over HTTP only.
    pub unrendered: Vec<SurveyedPage>,
    /// Pages that lead to a sign-in that we did not pass.
    pub behind_sign_in: Vec<SurveyedPage>,
    /// The site's own scripts, linked or loaded by any page.
    pub scripts: BTreeSet<Url>,
    /// What the survey left out, for every site layer's coverage.
    pub not_covered: Vec<String>,
    /// Why it could not finish; this leaves every site layer incomplete.
    pub incomplete: Option<String>,
}

#[derive(Debug, Clone)]
pub struct SurveyedPage {
    pub url: Url,
    pub title: String,
    /// Whether the change touches this page's source.
    pub changed: bool,
}

pub struct SurveyPlan<'a> {
    pub site: &'a Site,
    pub settings: &'a Settings,
    pub tracer: &'a Tracer,
    pub change: Option<&'a Change>,
    /// Without one, only served HTML is crawled.
    pub browser: Option<&'a Browser>,
    /// With a visitor every page is rendered, up to the limit; without, only those whose scripts may add links.
    pub visitor: Option<&'a PageVisitor<'a>>,
    pub deadline: Deadline,
}

impl Survey {
    pub async fn take(_plan: SurveyPlan<'_>) -> Self {
        Self::default()
    }
}

/// Leads from what is served back to the file and line that a person would edit.
pub struct Tracer;

impl Tracer {
    pub fn new(_tree: Arc<Tree>, _site: Arc<Site>) -> Self {
        Self
    }

    /// The source file of a page.
    pub async fn page(&self, page: &Url) -> Location {
        Location::file(page.path())
    }

    /// The markup of an element; failing that, its page's file.
    pub async fn element(&self, page: &Url, _element: &Element) -> Location {
        self.page(page).await
    }

    /// A position in a served script or style sheet. `None` if it is a dependency's, or cannot be traced.
    pub async fn code(&self, _position: &CodePosition) -> Option<Location> {
        None
    }

    /// The text of one of the site's own scripts, styles or pages, fetched once.
    pub async fn served(&self, _url: &Url) -> Option<Arc<Source>> {
        None
    }

    /// The project's files that a served script was made from: itself, or its source map's sources.
    pub async fn sources_of(&self, _script: &Url) -> Vec<String> {
        Vec::new()
    }
}
