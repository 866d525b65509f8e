//! Takes a script again with a picture after each step, for the report.

use std::collections::BTreeSet;

use super::age::translate;
use super::script::{Shortfall, follow, options_for};
use crate::driver::observation::Request;
use crate::driver::{Browser, Disposition, Interpreter, PageOptions};
use crate::explore::in_step::{ChangedCode, Sites};
use crate::layers::{Context, Live};
use crate::record::script::Step;
use crate::record::{Frame, Location, Script, Shot};
use crate::text;

/// Of a longer script, the last ones.
const MOST_FRAMES: usize = 8;
const MOST_LINES: usize = 6;

pub struct Film {
    pub frames: Vec<Frame>,
    /// Whether the base got through where the head did not.
    pub shows_regression: bool,
    /// The changed lines that its last input ran.
    pub ran_last: BTreeSet<Location>,
}

#[derive(Default)]
struct Take {
    /// One for each step that was begun.
    shots: Vec<Shot>,
    ran_last: BTreeSet<Location>,
    shortfall: Option<Shortfall>,
}

#[derive(Clone, Copy)]
pub struct Camera<'a> {
    pub context: &'a Context,
    pub live: Live<'a>,
    pub head: &'a Browser,
    pub sites: Option<&'a Sites<'a>>,
}

impl Camera<'_> {
    /// `id` names its pictures.
    pub async fn film(self, id: &str, script: &Script) -> Film {
        let code = self.sites.map(|sites| &*sites.code).filter(|code| !code.is_empty());
        let (head, base) = tokio::join!(
            self.take(self.head, format!("{id}-head"), script, code),
            self.take_on_base(id, script)
        );
        let frames = script.steps.iter().enumerate().skip(first_filmed(script));
        let frames = frames.filter(|(_, step)| **step != Step::Watch).map(|(index, step)| Frame {
            step: step.to_string(),
            head: head.shots.get(index).cloned(),
            base: base.shots.get(index).cloned(),
        });
        Film {
            frames: frames.filter(|frame| frame.head.is_some() || frame.base.is_some()).collect(),
            shows_regression: head.shortfall.is_some() && base.shortfall.is_none() && !base.shots.is_empty(),
            ran_last: head.ran_last,
        }
    }

    async fn take_on_base(self, id: &str, script: &Script) -> Take {
        let Some(sites) = self.sites else { return Take::default() };
        let take = async |script| self.take(sites.base.browser(), format!("{id}-base"), script, None).await;
        let first = take(script).await;
        if !matches!(first.shortfall, Some(Shortfall::CouldNotRun(_))) || script.user.is_some() {
            return first;
        }
        match translate(sites, &script.steps).await.filter(|it| it.steps.len() == script.steps.len()) {
            Some(own) if own.steps != script.steps => take(&Script::new(own.steps)).await,
            _ => first,
        }
    }

    async fn take(
        self,
        browser: &Browser,
        name: String,
        script: &Script,
        code: Option<&ChangedCode<'_>>,
    ) -> Take {
        let options = PageOptions { covered: code.is_some(), ..options_for(script) };
        let Ok(page) = browser.acting_as(script.user.unwrap_or(browser.user())).open_with(options).await
        else {
            return Take::default();
        };
        let site = self.live.base.filter(|base| base.home == *browser.home()).unwrap_or(self.live.site);
        let (mut interpreter, mut take) = (Interpreter::new(&page), Take::default());
        for (index, step) in script.steps.iter().enumerate() {
            let (mark, taken) = (page.mark(), interpreter.trace.transitions.len());
            let ended = Box::pin(follow(&mut interpreter, &script.steps, index..index + 1)).await;
            take.shortfall = ended.err().map(|(_, shortfall)| shortfall);
            if let Some(code) = code {
                if interpreter.trace.transitions.len() > taken {
                    take.ran_last.clear();
                }
                take.ran_last.extend(code.run_on(&page).await);
            }
            let is_pictured = index >= first_filmed(script) && !matches!(step, Step::Watch | Step::Expect(_));
            let jpeg = if is_pictured { page.screenshot().await.ok() } else { None };
            let activity = page.since(mark);
            let made = interpreter.trace.transitions.iter().skip(taken);
            let log = String::from_iter(made.map(|transition| transition.server_log.as_str()));
            take.shots.push(Shot {
                picture: jpeg
                    .and_then(|jpeg| self.context.save_screenshot(&format!("{name}-{index}"), &jpeg)),
                requests: activity
                    .requests
                    .iter()
                    .filter_map(|request| told(request, browser))
                    .take(MOST_LINES)
                    .collect(),
                console: activity.errors.into_iter().map(|error| error.message).take(MOST_LINES).collect(),
                server_log: site.thrown_in(&log, &self.context.tree).stack,
                failure: take.shortfall.as_ref().map(|shortfall| text::sentence(shortfall.seen())),
            });
            if take.shortfall.is_some() {
                break;
            }
        }
        take
    }
}

fn first_filmed(script: &Script) -> usize {
    script.steps.len().saturating_sub(MOST_FRAMES)
}

/// Files that simply loaded say nothing. A query is left out, as it may hold a token.
fn told(request: &Request, browser: &Browser) -> Option<String> {
    let answer = match (request.disposition, request.status) {
        (Disposition::Held | Disposition::Refused, _) => "not sent".to_owned(),
        (_, Some(status)) => status.to_string(),
        (_, None) => "no answer".to_owned(),
    };
    let host = request.url.host_str().filter(|_| !browser.policy().owns(&request.url)).unwrap_or_default();
    // The probe fetches the page's scripts itself, to read them.
    let is_script = crate::layers::syntax::pattern!(r"\.[cm]?[jt]sx?$").is_match(request.url.path());
    (request.top_level || (request.is_for_data() && !is_script) || request.failed())
        .then(|| format!("{} {host}{} {answer}", request.method, text::clip(request.url.path(), 100)))
}
