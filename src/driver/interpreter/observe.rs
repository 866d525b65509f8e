//! Writes down what the last step brought about.

use std::sync::Arc;

use serde_json::json;
use url::Url;

use super::state::Interpreter;
use crate::driver::error::DriverError;
use crate::driver::event_log::Activity;
use crate::driver::observation::{Effect, Halt, Reaction, Request, Signal, SignalKind, Snapshot};
use crate::driver::page::Patience;
use crate::driver::policy::{Disposition, RequestPolicy};
use crate::driver::trackers;
use crate::record::script::Step;

impl Interpreter<'_> {
    /// `scrolling` brings each control into view, to see what covers it.
    pub(super) async fn snapshot(&self, scrolling: bool) -> Result<Snapshot, Halt> {
        for _ in 0..2 {
            match self.page.ask("snapshot", json!([self.avoid(), scrolling, self.reads_content])).await {
                Err(DriverError::Navigated) => self.page.settle(Patience::Load).await?,
                // An error page or a picture has no probe.
                Err(DriverError::Refused(_)) if !self.page.has_probe().await => break,
                answer => return Ok(answer?),
            }
        }
        Ok(Snapshot { address: self.page.url().into(), ..Snapshot::default() })
    }

    /// With `patient`, the page's own loops get time to show what the input changed.
    pub(super) async fn observe(&mut self, patient: bool) -> Result<(), Halt> {
        let mut reaction = Reaction::default();
        if self.gave_input {
            match self.page.ask("reaction", json!([patient])).await {
                Err(DriverError::Navigated | DriverError::Refused(_)) => {}
                answer => reaction = answer?,
            }
        }
        let is_laid_out_anew =
            self.last().is_some_and(|last| last.is_load() || matches!(last.step, Step::Resize { .. }));
        let after = Arc::new(self.snapshot(is_laid_out_anew).await?);
        self.amend(|transition| (transition.reaction, transition.after) = (reaction, after));
        self.read_log();
        self.look_at_form().await
    }

    pub(super) fn read_log(&mut self) {
        let activity = self.page.since(self.step_began);
        let outside = effects(activity, &self.page.url(), self.page.browser().policy());
        let printed = self.printed_since_mark();
        self.amend(|transition| {
            transition.server_log = printed;
            let changes = transition.reaction.changes.iter().copied().map(Effect::Page);
            transition.effects = changes.chain(outside).collect();
        });
    }

    /// Lets the timers that the last input started run, and looks again.
    pub async fn await_late_effects(&mut self) -> Result<(), Halt> {
        self.page.settle(Patience::LateEffect).await?;
        self.observe(false).await
    }

    /// Lets a moment pass untouched, to learn what changes by itself.
    pub async fn listen_idle(&self) -> Result<(), Halt> {
        Ok(self.page.ask("listenIdle", json!([])).await?)
    }
}

fn effects(activity: Activity, here: &Url, policy: &RequestPolicy) -> Vec<Effect> {
    let Activity { requests, errors, mut signals, navigated } = activity;
    signals.retain(|signal| match signal.kind {
        SignalKind::Request => !signal.detail.parse().is_ok_and(|url| trackers::is_tracker(&url)),
        SignalKind::Navigation => !is_nowhere(&signal.detail, here),
        SignalKind::Storage => !signal.detail.starts_with("_g"),
        _ => true,
    });
    let requests = requests.into_iter().map(|request| {
        let (own, caused) = (
            policy.owns(&request.url) || policy.is_for_stand_in(&request.url),
            is_caused(&request, &signals),
        );
        let path = percent_encoding::percent_decode_str(request.url.path()).decode_utf8_lossy();
        let got_pointer = own && policy.pointers.iter().any(|pointer| *pointer == path);
        let got_samples = policy.stand_in.as_ref().and_then(|it| it.stocked_table_in(&request.url));
        Effect::Request(Box::new(Request { own, caused, got_pointer, got_samples, ..request }))
    });
    let errors = errors.into_iter().map(|mut error| {
        let is_own = |url: &str| url.parse().is_ok_and(|url| policy.owns(&url));
        error.foreign = !error.stack.is_empty() && !error.stack.iter().any(|at| is_own(&at.url));
        Effect::Error(error)
    });
    let loaded = navigated && !here.as_str().trim_end_matches('#').ends_with('?');
    let mut all: Vec<_> = requests.chain(errors).chain(loaded.then_some(Effect::Loaded)).collect();
    all.extend(signals.into_iter().map(Effect::Signal));
    all
}

fn is_caused(request: &Request, signals: &[Signal]) -> bool {
    let asked_for = |signal: &Signal| match signal.kind {
        SignalKind::Request => signal.detail.split('#').next() == Some(request.url.as_str()),
        kind => kind == SignalKind::Worker && request.from_worker,
    };
    let posted_in_frame = request.kind == "Document" && request.is_write();
    let signalled = signals.iter().any(|signal| signal.caused && asked_for(signal));
    (request.top_level || signalled || posted_in_frame) && request.disposition != Disposition::Answered
}

/// `javascript:` leads nowhere, and a form with no fields reloads the page as `?`.
fn is_nowhere(address: &str, here: &Url) -> bool {
    let bare = address.trim_end_matches('#');
    address.starts_with("javascript:")
        || (bare.ends_with('?') && bare.parse::<Url>().is_ok_and(|url| url.path() == here.path()))
}
