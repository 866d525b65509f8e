//! The base's files and its running site, each made once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use tokio::sync::OnceCell;

use crate::config::{BackendChoice, Settings};
use crate::process::Actor;
use crate::record::Progress;
use crate::repo::{Scratch, Tree};
use crate::site::{Site, SiteError};

/// What the head is compared with. With neither a commit nor an address, everything is new.
#[derive(Debug, Clone, Default)]
pub struct Base {
    pub commit: Option<String>,
    /// A running site of the base, in place of a build of it.
    pub url: Option<String>,
}

pub struct BaseCopy<'a> {
    pub base: &'a Base,
    head: &'a Arc<Tree>,
    settings: &'a Settings,
    progress: &'a Progress,
    site: OnceCell<Result<Arc<Site>, SiteError>>,
    files: OnceCell<Result<BaseFiles, String>>,
}

pub(super) struct BaseFiles {
    pub tree: Arc<Tree>,
    pub settings: Settings,
    _copy: Option<Scratch>,
}

impl Base {
    pub fn is_given(&self) -> bool {
        self.commit.is_some() || self.url.is_some()
    }
}

impl<'a> BaseCopy<'a> {
    pub fn new(base: &'a Base, head: &'a Arc<Tree>, settings: &'a Settings, progress: &'a Progress) -> Self {
        Self { base, head, settings, progress, site: OnceCell::new(), files: OnceCell::new() }
    }

    pub(super) async fn files(&self) -> Result<&BaseFiles, String> {
        let open = async || {
            let (copy, tree) = match (&self.base.commit, self.head.git()) {
                (Some(commit), Some(git)) => {
                    let copy = Scratch::checkout(git, commit).await?;
                    let tree = Tree::open(&copy.project()).await.context("the project is not in it")?;
                    (Some(copy), Arc::new(tree))
                }
                _ => (None, self.head.clone()),
            };
            anyhow::Ok(BaseFiles {
                settings: settings_for_base(self.settings, self.head, &tree),
                tree,
                _copy: copy,
            })
        };
        let files = self.files.get_or_init(async || open().await.map_err(|error| format!("{error:#}.")));
        files.await.as_ref().map_err(Clone::clone)
    }

    /// The site while the head's runs too, or the reason why that cannot be.
    pub async fn beside_head(
        &self,
        deployed: impl Future<Output = Option<String>>,
    ) -> Result<(Arc<Site>, Arc<Tree>), String> {
        if self.needs_the_heads_port() {
            return Err(
                "`serve` gives both the same `port`. Have the server listen on $PORT instead.".to_owned()
            );
        }
        if matches!(self.settings.backend_choice(), Ok(BackendChoice::Own(_))) {
            return Err("both would write to the one `backend`.".to_owned());
        }
        let tree = self.files().await?.tree.clone();
        self.site(deployed).await.map(|site| (site, tree)).map_err(|error| match error {
            SiteError::Build(failure) => format!("its build fails. {}", failure.summary),
            SiteError::Absent(reason) | SiteError::Unavailable(reason) => reason,
            SiteError::Walled(wall) => wall.to_string(),
            SiteError::Usage(error) => error.0,
        })
    }

    fn needs_the_heads_port(&self) -> bool {
        self.settings.has_fixed_port() && self.base.url.is_none() && self.settings.url.is_none()
    }

    /// `deployed` may find a running site of the base, for which a build stands in if it does not answer.
    pub(super) async fn site(
        &self,
        deployed: impl Future<Output = Option<String>>,
    ) -> Result<Arc<Site>, SiteError> {
        let opening = Box::pin(self.open(deployed));
        if self.needs_the_heads_port() {
            opening.await
        } else {
            self.site.get_or_init(|| opening).await.clone()
        }
    }

    async fn open(&self, deployed: impl Future<Output = Option<String>>) -> Result<Arc<Site>, SiteError> {
        let BaseFiles { tree, settings, .. } = self.files().await.map_err(SiteError::Unavailable)?;
        let url = if self.base.url.is_some() { self.base.url.clone() } else { deployed.await };
        let mut site = Err(SiteError::Absent(String::new()));
        if url.is_some() {
            // A running base may well be production, which the user has not opened to writes.
            let running = Settings { url, site: None, allow_writes: Vec::new(), ..settings.clone() };
            site = Site::open(tree, &running, self.progress).await;
        }
        if site.is_err() && self.base.url.is_none() {
            site = Site::open(tree, settings, self.progress).await;
        }
        // The head has a site, so a base without one is a gap, and never the user's mistake.
        site.map_err(|error| match error {
            SiteError::Absent(reason) => SiteError::Unavailable(reason),
            SiteError::Walled(wall) => SiteError::Unavailable(wall.to_string()),
            SiteError::Usage(error) => SiteError::Unavailable(error.0),
            other => other,
        })
    }
}

/// Keeps nothing that leads to the head's own site or plans: the base must never be the head in disguise.
fn settings_for_base(settings: &Settings, head: &Tree, base: &Tree) -> Settings {
    let at_base = |path: &Option<PathBuf>| {
        let inside = head.relative(&head.root().join(path.as_ref()?))?;
        let path = base.root().join(inside);
        base.relative(&path).map(|_| path)
    };
    let mut settings = Settings {
        url: None,
        ignore_paths: Vec::new(),
        site: if settings.may_build() { settings.site.clone() } else { at_base(&settings.site) },
        plan: at_base(&settings.plan).filter(|plan| Path::is_file(plan)),
        ..settings.clone()
    };
    settings.given.plans.clear();
    let added = std::mem::take(&mut settings.given.added_files);
    settings.given.focus = settings.given.focus.map(|files| &files - &added);
    settings.given.preview_headers.clear();
    settings.given.shard = None;
    settings.given.side = Actor::Base;
    settings
}
