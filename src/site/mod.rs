//! The site under test: building it, serving it, and gathering what several layers read.

pub mod address;
pub mod backend;
mod build;
pub mod html;
pub mod http;
mod login_wall;
mod memo;
mod preview;
pub mod routes;
mod serve;
pub mod survey;
mod thrown;
mod trace;

use std::path::Path;
use std::sync::Arc;

use url::Url;

pub use build::{SpareCopies, Stack, run_tests};
pub use login_wall::LoginWall;
pub use serve::{Folder, Served};
pub use survey::{PageVisitor, Survey, SurveyPlan, SurveyedPage};
pub use thrown::Thrown;
pub use trace::{PageReach, Tracer, project};

use self::backend::Backend;
use crate::config::{Settings, UsageError, web_address};
use crate::driver::RequestPolicy;
use crate::record::{Location, Progress};
use crate::repo::Tree;

/// A running site. Whatever we started for it ends when it is dropped.
pub struct Site {
    /// The home page, base path included.
    pub home: Url,
    /// The folder below which its pages lie. It ends with a slash.
    pub base: Url,
    /// What the record calls it: the address or folder that was given.
    pub target: String,
    /// Its origins, and what may be sent to them.
    pub policy: RequestPolicy,
    /// Shown beside the verdict.
    pub notes: Vec<String>,
    /// Reaches the site's own origins, and no others.
    pub client: http::Client,
    /// The throw-away one that it runs against, and how its schema came to be.
    pub supabase: Option<Box<backend::Supabase>>,
    pub schema: backend::SchemaReport,
    server: Option<serve::StaticServer>,
    /// The project's own servers. They end before the copy in which they run is given up.
    servers: Option<Arc<build::Started>>,
    build_folder: Option<build::BuildFolder>,
}

#[derive(Debug, Clone)]
pub enum SiteError {
    /// The project holds no site and was given none, which skips the site layers.
    Absent(String),
    Build(BuildFailure),
    /// It cannot be reached or served, which leaves the site layers incomplete.
    Unavailable(String),
    /// As `Unavailable`, for a reason that a build of our own would not have.
    Walled(LoginWall),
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

impl From<UsageError> for SiteError {
    fn from(error: UsageError) -> Self {
        Self::Usage(error)
    }
}

impl Site {
    /// Reaches `settings.url`, serves `settings.site`, or builds and serves a scratch copy of the tree.
    pub async fn open(tree: &Tree, settings: &Settings, progress: &Progress) -> Result<Arc<Self>, SiteError> {
        let backend = Box::pin(Backend::start(tree, settings, progress)).await?;
        let mut site = match (&settings.url, &settings.site) {
            (Some(url), _) => preview::reach(web_address("url", url)?, settings).await?,
            (None, Some(folder)) if !settings.may_build() => {
                Self::of_given_folder(&tree.root().join(folder), tree, settings).await?
            }
            (None, _) => Box::pin(build::open(tree, settings, &backend, progress)).await?,
        };
        backend.attach(&mut site, tree, settings).await?;
        Ok(Arc::new(site))
    }

    /// The files behind the site, if we serve them ourselves.
    pub fn folder(&self) -> Option<&Folder> {
        self.server.as_ref().map(|server| &*server.folder)
    }

    /// Whether someone else serves it, so that what is served may differ from the project's files.
    pub fn is_hosted(&self) -> bool {
        self.server.is_none() && self.servers.is_none()
    }

    /// An address as a router sees it: its hash route, or its path below the base.
    pub fn route_of(&self, url: &Url) -> String {
        let below_base =
            || url.path().strip_prefix(self.base.path().trim_end_matches('/')).unwrap_or(url.path());
        address::decoded(
            address::hash_route(url).and_then(|route| route.split('?').next()).unwrap_or_else(below_base),
        )
    }

    async fn of_given_folder(path: &Path, tree: &Tree, settings: &Settings) -> Result<Self, SiteError> {
        if !path.is_dir() {
            return Err(SiteError::Usage(UsageError(format!(
                "`site` is not a folder: {}. Build the site first, or leave `site` out to have it built.",
                path.display()
            ))));
        }
        let name = match tree.relative(path) {
            Some(relative) if relative.is_empty() => ".".to_owned(),
            Some(relative) => relative,
            None => path.display().to_string(),
        };
        Self::of_folder(path, name, tree, settings).await
    }

    async fn of_folder(
        path: &Path,
        name: String,
        tree: &Tree,
        settings: &Settings,
    ) -> Result<Self, SiteError> {
        let folder = Folder::open(path, &name, tree, settings).map_err(SiteError::Unavailable)?;
        let cannot =
            |error| SiteError::Unavailable(format!("The site's files could not be served: {error}."));
        let server = serve::StaticServer::start(folder).await.map_err(cannot)?;
        let mut policy = policy(&server.home, settings);
        policy.headers.clear();
        policy.static_host = true;
        let backend = backend::unstarted::note(tree);
        policy.absent_backend = backend.is_some();
        if tree.files().iter().any(|file| file.ends_with(".gitattributes")) {
            policy.pointers = server.folder.pointers();
        }
        let unfetched = (!policy.pointers.is_empty()).then(|| {
            format!(
                "Git LFS has not fetched {}, so what needs them was not checked. Check out with `lfs: true`.",
                crate::text::list(&policy.pointers, 3)
            )
        });
        let site = Self::at(server.home.clone(), name, policy)?;
        Ok(Self { server: Some(server), notes: backend.into_iter().chain(unfetched).collect(), ..site })
    }

    fn at(home: Url, target: String, policy: RequestPolicy) -> Result<Self, SiteError> {
        let client = http::Client::new(&policy).map_err(SiteError::Unavailable)?;
        let base = address::folder_of(&home);
        Ok(Self {
            home,
            base,
            target,
            policy,
            notes: Vec::new(),
            client,
            server: None,
            servers: None,
            supabase: None,
            schema: backend::SchemaReport::default(),
            build_folder: None,
        })
    }
}

fn policy(home: &Url, settings: &Settings) -> RequestPolicy {
    let further = settings.origins.iter().filter_map(|origin| Url::parse(origin.trim()).ok());
    RequestPolicy {
        origins: std::iter::once(home.origin()).chain(further.map(|url| url.origin())).collect(),
        offline: settings.offline,
        avoid: settings.avoid.clone(),
        home: Some(home.clone()),
        journeys: settings.journeys.clone(),
        sign_in: settings.sign_in_script().cloned(),
        headers: settings.given.preview_headers.clone(),
        writable: settings
            .allow_writes
            .iter()
            .filter_map(|at| home.join(at).ok())
            .map(String::from)
            .collect(),
        ..RequestPolicy::default()
    }
}
