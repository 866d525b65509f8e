//! The backend that a site runs against, in place of its owner's.

mod install;
mod project;
mod supabase;
pub(super) mod unstarted;

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use url::Url;

use self::project::SupabaseProject;
pub use self::supabase::{AccessReport, FailedStatement, Opening, STAND_IN_VARIABLE, SchemaReport, Supabase};
use super::{Site, SiteError, http};
use crate::config::{BackendChoice, Settings};
use crate::driver::{DataKeeper, SUPABASE_DOMAINS, ServerData, StandIn};
use crate::process::Launch;
use crate::record::Progress;
use crate::repo::Tree;
use crate::text;

const RESET_LIMIT: Duration = Duration::from_secs(120);

pub(super) enum Backend {
    /// With a note, if the project has one that could have been ours.
    Real(Option<String>),
    Supabase(Box<Supabase>),
    /// The user's own disposable one, and the variables by which the project names its Supabase.
    Own(Url, Option<Vec<String>>),
}

impl Backend {
    pub async fn start(tree: &Tree, settings: &Settings, progress: &Progress) -> Result<Self, SiteError> {
        let project = || SupabaseProject::read(tree, settings);
        let project = match settings.backend_choice()? {
            BackendChoice::Off => return Ok(Self::Real(None)),
            BackendChoice::Own(url) => {
                return Ok(Self::Own(url, project().map(|one| Vec::from_iter(one.variables))));
            }
            BackendChoice::Supabase => project().unwrap_or_default(),
            BackendChoice::Detected => match project() {
                None => return Ok(Self::Real(None)),
                Some(_) if rests_on_real_data(settings) => {
                    let note = "The real Supabase project was used, since the config's journeys or `allow-writes` may \
                        rest on it. Set `backend: supabase` for a throw-away one, or `backend: off` to keep it so.";
                    return Ok(Self::Real(Some(note.to_owned())));
                }
                Some(project) => project,
            },
        };
        Supabase::start(project, progress).await.map(Box::new).map(Self::Supabase).map_err(cannot_start)
    }

    /// For the project's build and servers.
    pub fn variables(&self) -> Vec<(String, String)> {
        match self {
            Self::Supabase(supabase) => supabase.variables(),
            Self::Own(url, Some(names)) => {
                let urls = names.iter().filter(|name| name.ends_with("URL"));
                let own = urls.map(|name| (name.clone(), url.origin().ascii_serialization()));
                own.chain(supabase::redirection(url)).collect()
            }
            Self::Real(_) | Self::Own(_, None) => Vec::new(),
        }
    }

    pub fn is_supabase(&self) -> bool {
        matches!(self, Self::Supabase(_))
    }

    /// Waits until it is ready, and sends the site's traffic there.
    pub async fn attach(self, site: &mut Site, tree: &Tree, settings: &Settings) -> Result<(), SiteError> {
        let is_behind_servers = site.servers.is_some();
        match self {
            Self::Real(note) => site.notes.extend(note),
            Self::Supabase(supabase) => {
                site.schema = supabase.schema().await.map_err(cannot_start)?;
                site.notes.extend(notes(&site.schema));
                let (url, stocked) = (supabase.url.clone(), site.schema.stocked.clone());
                site.policy.stand_in = Some(StandIn { url, is_behind_servers, stocked });
                site.supabase = Some(supabase);
            }
            Self::Own(url, supabase) => {
                site.policy.origins.push(url.origin());
                site.policy.writable.push(url.origin().ascii_serialization());
                site.policy.stand_in =
                    supabase.map(|_| StandIn { url, is_behind_servers: false, stocked: Vec::new() });
                site.policy.absent_backend = false;
            }
        }
        // A running site is reset only where the user has opened it to writes.
        if let Some(command) =
            settings.reset.as_ref().filter(|_| site.servers.is_none() && !site.policy.writable.is_empty())
        {
            let reset = ResetCommand(Launch::shell(command, settings.given.side).folder(tree.root()));
            site.policy.data = Some(Arc::new(ServerData::new(reset)));
        }
        site.policy.is_throw_away |= site.policy.stand_in.is_some() && site.policy.static_host;
        site.client = http::Client::new(&site.policy).map_err(SiteError::Unavailable)?;
        Ok(())
    }
}

pub fn uses_supabase(tree: &Tree) -> bool {
    SupabaseProject::read(tree, &Settings::default()).is_some()
}

/// Starts an empty one, as `doctor` does.
pub async fn try_supabase(progress: &Progress) -> Result<(), String> {
    Supabase::start(SupabaseProject::default(), progress).await?.schema().await.map(drop)
}

fn cannot_start(why: String) -> SiteError {
    SiteError::Unavailable(format!(
        "The throw-away Supabase did not start: {}. Run `thirdbutton doctor`, or set `backend: off`.",
        why.trim_end_matches('.')
    ))
}

/// Journeys that were written against the real project name its accounts and rows.
fn rests_on_real_data(settings: &Settings) -> bool {
    let is_opened =
        settings.allow_writes.iter().any(|at| SUPABASE_DOMAINS.iter().any(|domain| at.contains(domain)));
    !settings.offline && (is_opened || !settings.journeys.is_empty())
}

fn notes(schema: &SchemaReport) -> Vec<String> {
    let guessed = (!schema.guessed.is_empty()).then(|| {
        format!(
            "No migration creates {}. They were made from the generated types, so their access rules were not checked.",
            text::list(&schema.guessed, 5)
        )
    });
    let skipped = schema.skipped.first().map(|first| {
        format!(
            "The schema may be incomplete: {} did not apply, the first at {} ({}).",
            text::count(schema.skipped.len(), "older statement"),
            first.at,
            first.message
        )
    });
    let stocked = (!schema.stocked.is_empty()).then(|| {
        format!(
            "Made-up rows were put in {}, which had none. Add supabase/seed.sql to check the app with your own.",
            text::list(&schema.stocked, 5)
        )
    });
    [guessed, skipped, stocked].into_iter().flatten().collect()
}

pub(super) struct ResetCommand(pub Launch);

impl DataKeeper for ResetCommand {
    fn holds_data(&self) -> bool {
        true
    }

    fn checkpoint(&self) -> BoxFuture<'_, Result<(), String>> {
        async { Ok(()) }.boxed()
    }

    fn restore(&self) -> BoxFuture<'_, Result<(), String>> {
        let run = async {
            let output = self.0.clone().run(RESET_LIMIT).await.map_err(|error| error.to_string())?;
            let log = output.log();
            let last = log.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("it printed nothing");
            output
                .success()
                .then_some(())
                .ok_or_else(|| format!("the data could not be reset: {}", text::clip(last, 200)))
        };
        run.boxed()
    }
}
