//! A job from start to end: the event in, the record posted.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::api::Api;
use super::cache::CarriedCache;
use super::checkout::Checkout;
use super::event::WorkflowEvent;
use super::fixes::SideBranch;
use super::inputs::{FixMode, Inputs};
use super::job::Job;
use super::plans;
use super::preview::{Preview, PreviewFinder};
use super::publish::Publisher;
use super::runner::Runner;
use super::trust::TrustPolicy;
use crate::baseline::Base;
use crate::config::Settings;
use crate::merge::Shards;
use crate::pipeline::Pipeline;
use crate::process;
use crate::record::{Progress, Record, Verdict};
use crate::repair::PreviousRun;
use crate::repo::side_branch;
use crate::report::{self, wording::Group};
use crate::site::SiteError;
use crate::text::slug;

const DEFAULT_OUT: &str = "thirdbutton-report";

pub enum ActionResult {
    /// The event asks for no run, for this reason.
    Idle(String),
    Reported {
        record: Box<Record>,
        out: PathBuf,
        /// Workflow commands for the job's log.
        commands: Vec<String>,
        /// What kept the run from checking anything.
        error: Option<anyhow::Error>,
    },
}

pub async fn run(progress: Progress) -> Result<ActionResult> {
    let (inputs, runner) = (Inputs::read()?, Runner::read()?);
    let api = Api::new(&runner.api, &runner.repository, inputs.token.as_ref())?;
    let event = WorkflowEvent::read(&runner, &api).await?;
    let job = Job { runner, inputs, api, event };
    if let Some(reason) = super::preview::nothing_to_check(&job, job.inputs.preview_project.as_deref()) {
        return Ok(ActionResult::Idle(reason));
    }
    job.runner.shield();
    let out = job.output_folder()?;
    let result = Box::pin(job.report(Publisher::new(&job, out.clone()), progress)).await;
    job.runner.give_back(&out);
    result
}

impl Job {
    fn output_folder(&self) -> Result<PathBuf> {
        let project = self.inputs.working_directory.to_string_lossy();
        let own = Some(project.trim_matches(['.', '/'])).filter(|project| !project.is_empty()).map(slug);
        let default = Path::new(DEFAULT_OUT).join(own.unwrap_or_default());
        let out = self.runner.path("out", self.inputs.out.as_ref().unwrap_or(&default))?;
        Ok(report::prepare_folder(&out, &self.runner.workspace)?)
    }

    async fn report(&self, mut publisher: Publisher<'_>, progress: Progress) -> Result<ActionResult> {
        let result = match self.inputs.merge.is_empty() {
            true => Box::pin(self.verify(&mut publisher, progress)).await,
            false => self.merge(&mut publisher).await,
        };
        // A run that cannot start says so too, or an earlier commit's green comment would stand.
        let (record, error) = match result {
            Ok(Ok(record)) => (record, None),
            Ok(Err(reason)) => return Ok(ActionResult::Idle(reason)),
            Err(error) => (Record::not_run(&format!("{error:#}")), Some(error)),
        };
        publisher.post(&record).await?;
        let out = publisher.out.clone();
        let (record, commands) = publisher.finish(&record)?;
        Ok(ActionResult::Reported { record: Box::new(record), out, commands, error })
    }

    async fn merge(&self, publisher: &mut Publisher<'_>) -> Result<Result<Record, String>> {
        let paths = self.inputs.merge.iter().map(|path| self.runner.path("merge", path));
        let mut record = Shards::read(&paths.collect::<Result<Vec<_>, _>>()?)?.merge(&publisher.out);
        if record.commit.as_ref().is_some_and(|commit| *commit != self.event.head.commit) {
            anyhow::bail!("The shards' records are of another commit. Run the shards again.");
        }
        if let Some(links) = record.links.take() {
            publisher.links.project = links.project;
            publisher.links.folder = links.folder;
            publisher.links.check = links.check;
        }
        record.report_only = self.inputs.report_only.unwrap_or(record.report_only);
        publisher.recall().await;
        Ok(Ok(record))
    }

    /// The inner error is the reason why there is nothing to check.
    async fn verify(
        &self,
        publisher: &mut Publisher<'_>,
        progress: Progress,
    ) -> Result<Result<Record, String>> {
        let Self { runner, inputs, api, event } = self;
        let checkout = Checkout::open(runner, inputs, event).await?;
        let has_neighbours = checkout.has_neighbours().await;
        publisher.name_project(checkout.folder(), inputs.preview_project.as_deref(), has_neighbours);
        let mut notes = [event.notes.as_slice(), &checkout.notes].concat();
        let trust = TrustPolicy { api, event, inputs, checkout: &checkout };
        let mut settings = trust.settings(&mut notes).await?;
        let project = settings.preview.project.as_deref();
        publisher.name_project(checkout.folder(), project, has_neighbours);
        if let Some(reason) = super::preview::nothing_to_check(self, project) {
            return Ok(Err(reason));
        }
        if let Some(pull) = event.pull_request.as_ref().filter(|_| !event.is_on_side_branch()) {
            let described = [&pull.title, &pull.body].into_iter().flatten().map(String::as_str);
            settings.given.intent = Some(described.collect::<Vec<_>>().join("\n\n"));
            settings.given.plans = plans::of(pull, &runner.repository, api, &mut notes).await;
        }

        let mut cache = None;
        if let Some(folder) = &inputs.cache {
            let restored = CarriedCache::restore(self, folder).await;
            cache = restored.inspect_err(|why| notes.push(format!("`cache` was not used: {why:#}."))).ok();
        }
        settings.given.cache = cache.as_ref().map(|cache| cache.unpacked.clone());

        let finder = PreviewFinder::new(self, &checkout, &settings, progress.clone());
        let base = Base { commit: checkout.merge_base(), url: inputs.base_url.clone() };
        let pipeline = Pipeline::new(checkout.tree.clone(), settings, base, &publisher.out, progress).await?;
        let open = async |settings: &Settings| match trust
            .refusal_to_build()
            .filter(|_| settings.may_build() || settings.reset.is_some())
        {
            Some(reason) => Err(SiteError::Unavailable(reason)),
            None => pipeline.open_site(settings).await,
        };
        let site = async || {
            let url = match finder.head().await {
                Preview::At(url) => Some(url.clone()),
                Preview::Unusable(reason) => return Err(SiteError::Unavailable(reason.clone())),
                Preview::None => return open(pipeline.settings()).await,
            };
            let wall = match open(&Settings { url, ..pipeline.settings().clone() }).await {
                // A secret that does not open it is the user's to correct.
                Err(SiteError::Walled(wall)) if pipeline.settings().given.preview_headers.is_empty() => wall,
                other => return other,
            };
            match open(pipeline.settings()).await {
                Err(SiteError::Absent(_)) => Err(SiteError::Walled(wall)),
                Err(SiteError::Unavailable(reason)) => {
                    Err(SiteError::Unavailable(format!("{wall} Nor could it be served in the job. {reason}")))
                }
                built => {
                    finder.pass_over(&wall);
                    built
                }
            }
        };
        let mut record = pipeline.check(&site, async || finder.base().await).await?;
        if let Some(cache) = cache {
            notes.extend(cache.save(self).await.err().map(|why| format!("`cache` was not saved: {why:#}.")));
        }
        notes.extend(finder.notes(&record));
        record.notes.splice(0..0, notes);

        publisher.recall().await;
        Box::pin(self.repair(&pipeline, &checkout, &mut record, publisher)).await?;
        Ok(Ok(record))
    }

    async fn repair(
        &self,
        pipeline: &Pipeline,
        checkout: &Checkout,
        record: &mut Record,
        publisher: &mut Publisher<'_>,
    ) -> Result<()> {
        let (Some(pull), Some(history)) = (&self.event.pull_request, &checkout.history) else {
            return Ok(());
        };
        if self.inputs.fix == FixMode::Off || self.inputs.shard.is_some() || process::interrupted() {
            return Ok(());
        }
        let branch = SideBranch::new(self, pull, history, publisher.links.project.as_deref());
        if Group::Error.findings(record).is_empty() {
            if record.verdict == Verdict::Pass && publisher.memory.pushed {
                publisher.memory.pushed = branch.retire().await.is_err();
            }
            return Ok(());
        }
        let obstacle = if self.event.is_on_side_branch() {
            Some(side_branch::NOT_REPAIRED)
        } else if self.event.is_restricted() {
            Some(
                "Forks and Dependabot get no side branch. To repair, run `thirdbutton check --fix` in a clone.",
            )
        } else if self.event.has_moved(&self.api).await == Some(true) {
            Some("This commit was not repaired, because the pull request has a newer one.")
        } else {
            None
        };
        if let Some(obstacle) = obstacle {
            record.notes.push(obstacle.to_owned());
            return Ok(());
        }
        let mut interim = record.clone();
        interim.notes.push("Repair is under way. This report is updated when it ends.".to_owned());
        publisher.post(&interim).await?;

        let fixes = if publisher.memory.pushed { branch.fetch().await } else { None };
        let previous = PreviousRun { exhausted: publisher.memory.exhausted.clone(), fixes };
        let repaired = pipeline.repair(branch.name.clone(), previous, record).await;
        publisher.memory.exhausted = repaired.exhausted;
        if let Some(copy) = &repaired.copy {
            branch.deliver(copy, record, publisher).await;
        }
        Ok(())
    }
}
