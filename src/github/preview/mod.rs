//! Finds the preview that a host made of a commit.

mod addresses;
mod announcements;
mod choice;
mod poller;

use std::sync::OnceLock;
use std::time::Duration;

use serde_json::Value;
use tokio::sync::OnceCell;
use tokio::time::Instant;

use super::checkout::Checkout;
use super::job::Job;
use crate::config::{PreviewSettings, Settings};
use crate::process::{self, Deadline};
use crate::record::{LayerStatus, Progress, Record};
use crate::repo::short;
use crate::site::LoginWall;
use announcements::{Announcement, DeploymentStage};
use choice::{PreviewChoice, WantedProject};
use poller::HostPoller;

/// Hosts announce a deployment within seconds of a push, long before a job has started.
const FIRST_SIGN: Duration = Duration::from_secs(10);
/// The same, where the repository is known to use a host.
const FIRST_SIGN_FROM_KNOWN_HOST: Duration = Duration::from_secs(60);
const HOST_FILES: [&str; 7] = [
    "vercel.json",
    "netlify.toml",
    "wrangler.toml",
    "wrangler.jsonc",
    "firebase.json",
    "render.yaml",
    "amplify.yml",
];

pub enum Preview {
    At(String),
    /// There is a host, but no preview to check, for this reason.
    Unusable(String),
    /// The site is what the settings say, or else is built here.
    None,
}

struct PreviewSearch {
    preview: Preview,
    /// The host's name for the project that was chosen.
    project: Option<String>,
    notes: Vec<String>,
}

/// Looks only once the site is needed, and only once.
pub struct PreviewFinder<'a> {
    job: &'a Job,
    checkout: &'a Checkout,
    settings: Settings,
    progress: Progress,
    search: OnceCell<PreviewSearch>,
    /// Why the preview that was found is not the one that is checked.
    passed_over: OnceLock<String>,
}

/// A `deployment_status` event also fires for a deployment that is under way, or is another project's.
pub fn nothing_to_check(job: &Job, project: Option<&str>) -> Option<String> {
    let (deployment, status) = job.event.deployment.as_ref()?;
    let state = status["state"].as_str().unwrap_or_default();
    if !matches!(state, "success" | "failure" | "error") {
        return Some(format!("The deployment is {state}, so there is nothing to check yet."));
    }
    let announcement = announcements::of_deployment(deployment, status);
    let is_foreign =
        !announcement.project.is_empty() && project.is_some_and(|project| !announcement.is_of(project));
    let is_other = is_foreign || !announcements::may_be_a_site(deployment, &announcement);
    is_other.then(|| format!("The deployment to {} is no preview of this project.", announcement.name()))
}

impl<'a> PreviewFinder<'a> {
    pub fn new(job: &'a Job, checkout: &'a Checkout, settings: &Settings, progress: Progress) -> Self {
        Self {
            job,
            checkout,
            settings: settings.clone(),
            progress,
            search: OnceCell::new(),
            passed_over: OnceLock::new(),
        }
    }

    pub async fn head(&self) -> &Preview {
        let search = async || {
            let Settings { url, site, preview: PreviewSettings { find, .. }, .. } = &self.settings;
            let mut search = PreviewSearch { preview: Preview::None, project: None, notes: Vec::new() };
            if url.is_none() && site.is_none() && *find {
                Box::pin(self.search(&mut search)).await;
            }
            search
        };
        &self.search.get_or_init(search).await.preview
    }

    /// Notes that the site is built in place of a preview that we cannot open.
    pub fn pass_over(&self, wall: &LoginWall) {
        let LoginWall { name, remedy, .. } = wall;
        let _ = self.passed_over.set(format!(
            "The preview is behind {name}, so the site was built and served in the job. To check the preview itself: {remedy}"
        ));
    }

    /// The host's deployment of the base commit, where the head is hosted too.
    pub async fn base(&self) -> Option<String> {
        let search = self.search.get().filter(|_| self.passed_over.get().is_none())?;
        let head = if let Preview::At(url) = &search.preview { url } else { self.settings.url.as_ref()? };
        // The headers are for the head's origin alone, so a base behind the same wall cannot be opened.
        let commit = self.checkout.merge_base().filter(|_| self.settings.given.preview_headers.is_empty())?;
        let mut seen = HostPoller::new(self.job, &self.checkout.tree).at_commit(&commit).await;
        seen.retain(|announcement| announcement.is_pinned);
        let wanted =
            WantedProject { project: search.project.clone().or(self.wanted().project), ..self.wanted() };
        match wanted.choose(seen) {
            PreviewChoice::One(Announcement { stage: DeploymentStage::Ready(url), .. }) => Some(url),
            _ => None,
        }
        .filter(|url| url.trim_end_matches('/') != head.trim_end_matches('/'))
    }

    /// How the site was come by. Nothing, for a project that turned out to have none.
    pub fn notes(&self, record: &Record) -> Vec<String> {
        let had_site =
            record.layers.iter().any(|layer| layer.name.needs_site() && layer.status != LayerStatus::Skipped);
        let notes =
            self.search.get().into_iter().flat_map(|search| &search.notes).chain(self.passed_over.get());
        notes.filter(|_| had_site).cloned().collect()
    }

    fn wanted(&self) -> WantedProject {
        let folder = self.checkout.folder();
        let folder = folder.split_terminator('/').next_back().map(str::to_owned);
        WantedProject { project: self.settings.preview.project.clone(), folder }
    }

    async fn search(&self, search: &mut PreviewSearch) {
        let mut poller = HostPoller::new(self.job, &self.checkout.tree);
        let choice = self.wait(&mut poller).await;
        if process::interrupted() {
            return search.preview = Preview::Unusable("The run was told to stop.".to_owned());
        }
        let build = |why: String| format!("{why}, so the site was built and served in the job.");
        let commit = short(&self.job.event.head.commit);
        let wait = self.settings.preview.wait;
        let announcement = match choice {
            PreviewChoice::One(announcement) => announcement,
            PreviewChoice::Several(names) => {
                let remedy = "Name this one in the `preview-project` input";
                let names = names.join(", ");
                let reason =
                    format!("The preview is ambiguous: {commit} has deployments of {names}. {remedy}.");
                return search.preview = Preview::Unusable(reason);
            }
            PreviewChoice::None => {
                search.notes = poller.problems();
                return search.notes.push(build(format!("No host has a preview of {commit}")));
            }
        };
        let name = announcement.name();
        search.project = Some(announcement.project).filter(|project| !project.is_empty());
        match announcement.stage {
            DeploymentStage::Ready(_)
                if !announcement.is_pinned && self.job.event.has_moved(&self.job.api).await == Some(true) =>
            {
                search.notes.push(build(format!(
                    "The preview of {name} follows the pull request, which has moved on"
                )));
            }
            DeploymentStage::Ready(url) => search.preview = Preview::At(url),
            DeploymentStage::Skipped => {
                search.notes.push(build(format!("{name} made no preview of {commit}")))
            }
            DeploymentStage::Failed(why) => {
                let reason =
                    format!("The deployment of {commit} to {name} failed{why}. See the host's build log.");
                search.preview = Preview::Unusable(reason);
            }
            DeploymentStage::Built => {
                search.notes = poller.problems();
                search.notes.push(build(format!("{name} gave no URL for its build of {commit}")));
            }
            DeploymentStage::Pending => {
                let remedy = "Run the job again, raise `preview-wait`, or give `preview-url`";
                let problems: String =
                    poller.problems().iter().map(|problem| format!(" {problem}")).collect();
                let reason =
                    format!("{name} had no preview of {commit} ready within {wait} s. {remedy}.{problems}");
                search.preview = Preview::Unusable(reason);
            }
        }
    }

    async fn wait(&self, poller: &mut HostPoller<'_>) -> PreviewChoice {
        if let Some((deployment, status)) = &self.job.event.deployment {
            let announcement = announcements::of_deployment(deployment, status);
            let is_ours = self
                .wanted()
                .folder
                .is_none_or(|folder| announcement.project.is_empty() || announcement.is_of(&folder));
            if announcement.stage != DeploymentStage::Built
                && (is_ours || self.settings.preview.project.is_some())
            {
                return PreviewChoice::One(announcement);
            }
        }
        let (started, wait) = (Instant::now(), Duration::from_secs(self.settings.preview.wait));
        let (mut first_sign, mut told) = (None, false);
        loop {
            let choice = self.wanted().choose(poller.at_head().await);
            let patience = match &choice {
                PreviewChoice::One(Announcement { stage: DeploymentStage::Pending, .. }) => wait,
                // The address follows a finished build at once, or never.
                PreviewChoice::One(Announcement { stage: DeploymentStage::Built, .. }) => {
                    poller.built_since(started) + FIRST_SIGN_FROM_KNOWN_HOST
                }
                PreviewChoice::None if poller.is_blind() => Duration::ZERO,
                PreviewChoice::None => match first_sign {
                    Some(patience) => patience,
                    None => *first_sign.insert(self.first_sign(poller).await),
                },
                _ => return choice,
            };
            let left = patience.min(wait).saturating_sub(started.elapsed());
            if left.is_zero() || process::interrupted() {
                return choice;
            }
            if !std::mem::replace(&mut told, true) {
                self.progress.activity("Waiting for the preview");
            }
            // Each look costs several of the token's 1,000 requests an hour.
            let pause = (started.elapsed() / 4).clamp(Duration::from_secs(1), Duration::from_secs(20));
            Deadline::after(pause.min(left)).reached().await;
        }
    }

    async fn first_sign(&self, poller: &HostPoller<'_>) -> Duration {
        let has_config = HOST_FILES.iter().any(|file| self.checkout.tree.contains(file));
        let has_deployed = async || {
            let recent: Vec<Value> = self.job.api.get("deployments?per_page=20").await.unwrap_or_default();
            recent.iter().any(announcements::is_for_previews)
        };
        let expected =
            !self.job.event.is_fork && (has_config || poller.has_met_a_host() || has_deployed().await);
        if expected && self.job.event.pull_request.is_some() {
            FIRST_SIGN_FROM_KNOWN_HOST
        } else {
            FIRST_SIGN
        }
    }
}
