//! What the last input brought about.

use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::{Fault, Stage, Stop};
use crate::driver::{Activity, Disposition, DriverError, PageError, Request, SignalKind, trackers};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Reaction {
    /// Such as "changed the page". None means that nothing happened.
    pub effects: Vec<String>,
    /// The text that it brought on screen, even for a moment.
    pub texts: Vec<String>,
    /// Selectors that its code looked for in vain.
    pub missing: Vec<String>,
    /// Classes that it set and that no style sheet mentions.
    pub unstyled: Vec<String>,
    /// Whether the page moves so much by itself that an effect could hide in it.
    pub restless: bool,
    /// Whether any code listens to the control.
    pub wired: bool,
    /// Whether its code wrote to the page or a canvas, if only what was there already.
    pub redrew: bool,
    /// How many elements came into view, and went out of it.
    pub revealed: usize,
    pub concealed: usize,
}

impl Reaction {
    /// Whether any effect lies where the page does not show it, as a request, a download or a sound does.
    pub fn reaches_outside(&self) -> bool {
        const IN_PAGE: [&str; 5] =
            ["changed the page", "changed a field", "moved the focus", "stored something", "stopped a timer"];
        !self.effects.iter().all(|effect| IN_PAGE.contains(&effect.as_str()))
    }

    pub fn is_sound_at_most(&self) -> bool {
        self.effects.iter().all(|effect| effect.ends_with(" sound") || effect.ends_with(" playing"))
    }
}

impl Stage<'_> {
    /// All that the page did after the last input.
    pub fn activity(&self) -> Activity {
        self.page.since(self.last_input.unwrap_or(self.watching.since))
    }

    /// With `patient`, the page's own loops get time to show what the input changed.
    pub async fn reaction(&self, patient: bool) -> Result<Reaction, Stop> {
        let mut reaction = match self.page.ask("reaction", json!([patient])).await {
            Err(DriverError::Navigated | DriverError::Refused(_)) => Reaction::default(),
            answer => answer?,
        };
        let activity = self.activity();
        let here = self.page.url();
        for signal in activity.signals.iter().filter(|signal| signal.caused) {
            let effect = match signal.kind {
                SignalKind::Request if signal.detail.parse().is_ok_and(|url| trackers::is_tracker(&url)) => {
                    continue;
                }
                SignalKind::Navigation if is_nowhere(&signal.detail, &here) => continue,
                SignalKind::Storage if signal.detail.starts_with("_g") => continue,
                SignalKind::Request => "made a request",
                SignalKind::Storage => "stored something",
                SignalKind::Socket | SignalKind::HeldSocket => "sent a message",
                SignalKind::Clipboard => "wrote to the clipboard",
                SignalKind::Device => "used the device",
                SignalKind::Dialog => "opened a dialog",
                SignalKind::Popup => "opened a window",
                SignalKind::Download => "started a download",
                SignalKind::Navigation => "went to another address",
                SignalKind::Heard => "made a sound",
            };
            reaction.effects.push(effect.to_owned());
        }
        reaction.texts.extend(activity.details(SignalKind::Dialog).map(str::to_owned));
        if activity.navigated && !here.as_str().trim_end_matches('#').ends_with('?') {
            reaction.effects.push("loaded a page".to_owned());
        }
        reaction.effects.sort();
        reaction.effects.dedup();
        Ok(reaction)
    }

    /// The reaction once late effects have had their time.
    pub(super) async fn full_reaction(&self) -> Result<Reaction, Stop> {
        let reaction = self.reaction(false).await?;
        if !reaction.effects.is_empty() {
            return Ok(reaction);
        }
        self.wait_longer(0).await?;
        self.reaction(true).await
    }

    /// Uncaught errors that come from the site's own code.
    pub fn own_errors(&self, activity: &Activity) -> Vec<PageError> {
        let policy = self.page.browser().policy();
        let own = |error: &&PageError| {
            let from_site = error.stack.iter().any(|at| at.url.parse().is_ok_and(|url| policy.owns(&url)));
            (from_site || error.stack.is_empty()) && !is_harmless(&error.message)
        };
        activity.errors.iter().filter(own).cloned().collect()
    }

    /// The requests that input caused: what polls by itself is left out.
    pub(super) fn caused_requests(activity: &Activity) -> impl Iterator<Item = &Request> {
        activity.requests.iter().filter(move |request| {
            let asked = |url: &str| url.split('#').next() == Some(request.url.as_str());
            let signalled = activity
                .signals
                .iter()
                .any(|s| s.kind == SignalKind::Request && s.caused && asked(&s.detail));
            let posted_in_frame = request.kind == "Document" && request.is_write();
            (request.top_level || signalled || posted_in_frame)
                && request.disposition != Disposition::Answered
        })
    }

    /// The first request to the site that input caused and that failed through no fault of what we typed.
    pub fn failed_request(&self, activity: &Activity) -> Option<Stop> {
        const REFUSES_US: [u16; 6] = [400, 401, 403, 409, 422, 429];
        let policy = self.page.browser().policy();
        // A look-up of what we made up may rightly find nothing.
        let looks_up_typed = |request: &Request| {
            request.status == Some(404)
                && !request.is_write()
                && !request.top_level
                && self.carries_typed(request)
        };
        let request = Self::caused_requests(activity).find(|request| {
            let refuses_us = request.status.is_some_and(|status| REFUSES_US.contains(&status));
            request.failed() && policy.owns(&request.url) && !refuses_us && !looks_up_typed(request)
        })?;
        let answer = request.status.map_or("gets no answer".to_owned(), |status| format!("answers {status}"));
        let seen = format!("{} {} {answer}", request.method, request.url.path());
        Some(Stop::Failed(Fault::RequestFailed(Box::new(request.clone())), seen))
    }
}

/// `javascript:` leads nowhere, and a form with no fields reloads the page as `?`.
fn is_nowhere(address: &str, here: &Url) -> bool {
    let bare = address.trim_end_matches('#');
    address.starts_with("javascript:")
        || (bare.ends_with('?') && bare.parse::<Url>().is_ok_and(|url| url.path() == here.path()))
}

/// What every visitor's browser throws too, with nothing lost, or what only a browser without devices throws.
fn is_harmless(message: &str) -> bool {
    const HARMLESS: [&str; 8] = [
        "NotAllowedError",
        "AbortError",
        "ResizeObserver loop",
        "Requested device not found",
        "Transition was skipped",
        "ServiceWorker",
        "Permissions check failed",
        "NotSupportedError: Not supported",
    ];
    HARMLESS.iter().any(|sign| message.contains(sign)) || trackers::misses_tracker(message)
}
