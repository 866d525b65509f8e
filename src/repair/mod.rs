//! Repair: verified rounds on a side branch, then escalation on a copy.
//!
//! A patch is screened by [`guard`], tried on a copy of the branch's tip, and committed only after that.

mod accept;
mod accounts;
mod branch;
mod briefing;
mod conclude;
mod content_counts;
mod earlier;
mod escalation;
mod examine;
mod fixer;
pub mod guard;
mod harm;
pub mod patch;
mod proof;
mod proposal;
mod reproduce;
mod rounds;
mod settle;
mod side_effects;
mod take_back;
mod target;
mod trial;
mod whole;
mod wrong_check;

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;

use branch::Branch;
use content_counts::ContentCounts;
use guard::paths::Protected;
use proposal::{AttemptLabel, Proposal};
use target::RepairTarget;
use trial::TrialSetup;

use crate::layers::review;
use crate::model::Model;
use crate::process::{self, Deadline};
use crate::record::{Attempt, Finding, Layer, Record, State};
use crate::repo::{Scratch, Tree};
use crate::verify::Scope;

/// What a visitor would meet first is repaired first, in case the budget runs out.
const ORDER: [Layer; 6] =
    [Layer::Browser, Layer::Conformance, Layer::Review, Layer::Security, Layer::Links, Layer::Accessibility];
const CRASHED: &str = "Repair crashed, which is a fault in thirdbutton. Please report it.";

pub struct RepairJob<'a> {
    /// The head commit's files, in a git repository. Never written.
    pub tree: &'a Arc<Tree>,
    /// The scope in which the head was verified.
    pub scope: &'a Scope,
    /// The side branch's name, under `thirdbutton/`.
    pub branch: String,
    pub previous: PreviousRun,
}

/// What the pull request's previous run left, so that nothing is paid for twice.
#[derive(Default)]
pub struct PreviousRun {
    /// Its [`Repaired::exhausted`].
    pub exhausted: Vec<String>,
    /// The tip of its side branch, fetched into the head's repository.
    pub fixes: Option<String>,
}

#[derive(Default)]
pub struct Repaired {
    /// Holds the commits of `record.repair`, for the caller to fetch or push. Absent if nothing was fixed.
    pub copy: Option<Scratch>,
    /// Short hashes of the failures, with their files, on which every attempt was spent.
    pub exhausted: Vec<String>,
}

struct Repairer<'a> {
    setup: TrialSetup<'a>,
    protected: Protected,
    model: Option<Arc<Model>>,
    deadline: Deadline,
    head_had_site: bool,
    branch: Branch,
    /// The tip of the previous side branch.
    earlier: Option<String>,
    /// The branch's tip, as it was verified.
    best: VerifiedState,
    targets: Vec<RepairTarget>,
    /// The fingerprint of each patch that was tried and did not stay, with the targets that it did mend.
    tried: HashMap<String, Vec<usize>>,
    attempts: Vec<Attempt>,
    /// The proposals of each batch that stayed.
    accepted: Vec<(AttemptLabel, Vec<Proposal>)>,
    /// Whether each patch is checked on the whole site, and not only where it reaches.
    checks_whole: bool,
    /// What the layers could see only once a failed build or a blank page was mended.
    uncovered: Vec<Finding>,
    notes: Vec<String>,
    /// Why the model is not asked again.
    model_trouble: Option<String>,
}

/// What verifying one state of the project showed.
#[derive(Default)]
struct VerifiedState {
    record: Record,
    /// Whether some pages were not used again, and keep the findings that they had.
    is_partial: bool,
    has_site: bool,
    tests: Option<Result<(), String>>,
    content_counts: ContentCounts,
}

/// Sets `record.repair`, and the state of every finding that it settles.
pub async fn run(job: RepairJob<'_>, record: &mut Record) -> Repaired {
    let targets = targets(&job, record);
    if targets.is_empty() {
        return Repaired::default();
    }
    let mut pending = targets.iter().filter(|target| target.is_pending()).peekable();
    let note = pending.peek().map(|_| conclude::NO_MODEL.to_owned());
    let can_patch =
        pending.any(|target| job.scope.model.is_some() || !target.original.evidence.edits.is_empty());
    let can_take_back = job.scope.change.is_some() && targets.iter().any(RepairTarget::may_be_taken_back);
    if !can_patch && !can_take_back {
        return conclude::without_attempts(&targets, note, record);
    }
    let mut repairer = match Branch::start(job.tree, record.commit.as_deref()).await {
        Ok(branch) => Repairer::new(&job, record, branch, targets),
        Err(error) => {
            return conclude::without_attempts(
                &targets,
                Some(format!("Repair could not start: {error:#}.")),
                record,
            );
        }
    };
    if AssertUnwindSafe(Box::pin(repairer.work(can_patch))).catch_unwind().await.is_err() {
        repairer.notes.push(CRASHED.to_owned());
    }
    repairer.conclude(job.branch, record).await
}

/// The open errors: neither warnings nor what was there before.
fn targets(job: &RepairJob<'_>, record: &Record) -> Vec<RepairTarget> {
    let settings = &job.scope.settings;
    let models = format!("{:?}", (&settings.model, &settings.repair.escalation_model));
    let open = record.findings.iter().filter(|finding| finding.blocks() && finding.state == State::Open);
    let is_models = |finding: &Finding| {
        let mut promises =
            record.promises.iter().filter(|it| it.compiled && it.finding.as_ref() == Some(&finding.id));
        finding.rule == review::MODEL_RULE.id
            || promises.any(|it| it.script.as_ref().is_none_or(|script| !settings.journeys.contains(script)))
    };
    let mut targets: Vec<_> = open
        .map(|finding| RepairTarget {
            is_models: is_models(finding),
            ..RepairTarget::new(finding, job.tree, &models, &job.previous.exhausted)
        })
        .collect();
    targets.sort_by_key(|target| {
        (!target.conceals(), ORDER.iter().position(|layer| *layer == target.original.layer))
    });
    targets
}

impl<'a> Repairer<'a> {
    fn new(job: &RepairJob<'a>, record: &Record, branch: Branch, targets: Vec<RepairTarget>) -> Self {
        let (scope, limits) = (job.scope, &job.scope.settings.repair);
        Self {
            setup: TrialSetup { head: job.tree, scope, promises: record.promises.clone(), no_site: None },
            protected: Protected::new(job.tree, &scope.settings, &record.promises),
            model: scope
                .model
                .as_ref()
                .map(|model| model.with_budget(limits.token_budget, "repair.token-budget")),
            deadline: Deadline::after(Duration::from_secs(limits.budget)),
            head_had_site: record.target.is_some(),
            branch,
            earlier: job.previous.fixes.clone(),
            best: VerifiedState::default(),
            targets,
            tried: HashMap::new(),
            attempts: Vec::new(),
            accepted: Vec::new(),
            checks_whole: false,
            uncovered: Vec::new(),
            notes: Vec::new(),
            model_trouble: None,
        }
    }

    async fn work(&mut self, can_patch: bool) {
        if can_patch {
            self.patch().await;
        }
        self.find_causes().await;
    }

    async fn patch(&mut self) {
        match self.deadline.race(self.reproduce()).await {
            Some(Ok(())) => {
                if self.model.is_some() {
                    self.note_accounts().await;
                }
                self.run_rounds().await;
                self.escalate().await;
                self.check_whole().await;
            }
            Some(Err(error)) => self.notes.push(format!("Repair could not start: {error:#}.")),
            None => {}
        }
    }

    /// Does work that changes nothing. Running out of time, an error or a crash costs that work alone.
    async fn bounded<T>(&self, work: impl Future<Output = anyhow::Result<T>>) -> Result<T, String> {
        match self.deadline.race(AssertUnwindSafe(Box::pin(work)).catch_unwind()).await {
            Some(Ok(result)) => result.map_err(|error| format!("The patch could not be tried: {error:#}.")),
            Some(Err(_)) => Err(CRASHED.to_owned()),
            None => Err(self.out_of_time()),
        }
    }

    /// Why no model may be asked any more.
    fn stopped(&self) -> Option<String> {
        self.deadline.passed().then(|| self.out_of_time()).or_else(|| self.model_trouble.clone())
    }

    fn out_of_time(&self) -> String {
        if process::interrupted() {
            return "The run was told to stop.".to_owned();
        }
        format!("Its budget of {} s ran out; raise `repair.budget`.", self.setup.scope.settings.repair.budget)
    }

    fn announce(&self, activity: impl Into<String>) {
        self.setup.scope.progress.activity(activity);
    }
}
