//! The finding for a script that has just failed: its place, its picture and its explanation.

use std::collections::BTreeSet;

use serde_json::json;

use super::rule::{Blame, Certainty};
use super::script::ScriptResult;
use super::suspect::Suspect;
use super::{BrowserRun, explain};
use crate::driver::CodePosition;
use crate::driver::observation::SignalKind;
use crate::record::{Finding, Location, finding_id};

/// Nothing, if its code clears it.
pub(super) async fn evidenced(
    run: &BrowserRun<'_>,
    suspect: &Suspect,
    cause: &str,
    markup: Location,
    result: &mut ScriptResult,
) -> Option<Finding> {
    let (rule, fault) = (&suspect.rule.rule, &suspect.fault);
    let handlers = result.handlers().await;
    let mut judgement = explain::inquire(run, suspect, result.trace.transitions.last(), &handlers).await;
    if judgement.acquitted {
        return None;
    }
    if let Blame::Element(reference) | Blame::Writer(reference) = fault.blame {
        result.point_out(reference);
    }
    let at = locate(run, suspect, &handlers, Some(result)).await.unwrap_or_else(|| markup.clone());
    let mut finding = rule
        .finding(cause, at.clone(), suspect.failure(&run.browser.path_of(&suspect.page)))
        .on_page(suspect.page.as_str())
        .script(suspect.script.clone())
        .severity(fault.severity.unwrap_or(rule.severity));
    finding.evidence.observed = result.run.observed.iter().chain(&fault.observed).cloned().collect();
    finding.evidence.got = Some(fault.seen.clone());
    let forbidden = result.trace.transitions.iter().flat_map(|step| step.signals(SignalKind::Forbidden));
    finding.evidence.observed.extend(forbidden.collect::<BTreeSet<_>>().into_iter().take(3).map(|script| {
        let script = script.parse().map_or(script.to_owned(), |url| run.browser.path_of(&url));
        format!("The site's Content-Security-Policy stopped a script from running ({script}).")
    }));
    if suspect.control.is_some() && at != markup {
        finding.evidence.trace.push(explain::clue(run, &markup, "The control's markup."));
    }
    if run.context.out.is_some()
        && let Some(jpeg) = result.picture().await
    {
        finding.evidence.screenshot = run.context.save_screenshot(&finding_id(rule.id, cause), &jpeg);
    }
    let missing = suspect.doubt.as_ref().filter(|_| fault.certainty == Certainty::Unreached);
    judgement.doubt =
        judgement.doubt.or(fault.caveat.clone()).or(missing.map(|doubt| doubt.clause().to_owned()));
    Some(judgement.applied_to(finding))
}

/// The code nearest the failure, where that tells more than the control's markup.
pub(super) async fn locate(
    run: &BrowserRun<'_>,
    suspect: &Suspect,
    handlers: &[CodePosition],
    result: Option<&ScriptResult>,
) -> Option<Location> {
    let tracer = run.live.tracer;
    let handlers = if suspect.has_inline_handler() { &[] } else { handlers };
    let element = async || Some(tracer.element(&suspect.page, &result?.subject().await?).await);
    let log = result.and_then(|result| result.trace.transitions.last()).map(|last| last.server_log.as_str());
    if matches!(&suspect.fault.blame, Blame::Request(request) if request.status == Some(500))
        && let Some(at) = run.live.site.thrown_in(log.unwrap_or_default(), &run.context.tree).at
    {
        return Some(at);
    }
    match &suspect.fault.blame {
        Blame::Markup => None,
        Blame::Code(positions) => run.first_own(&[positions, handlers].concat()).await,
        Blame::Request(request)
            if !request.initiator.is_empty() && (!request.top_level || !handlers.is_empty()) =>
        {
            Some(tracer.request(&suspect.page, request.url.path(), &request.initiator).await)
        }
        Blame::Element(_) => element().await,
        Blame::Writer(_) => {
            let writer: Vec<CodePosition> =
                result?.page.as_ref()?.ask("brokenValueWriter", json!([])).await.unwrap_or_default();
            match run.first_own(&writer).await {
                Some(at) => Some(at),
                None => element().await,
            }
        }
        Blame::Handler if suspect.control.is_none() && handlers.is_empty() => element().await,
        Blame::Handler | Blame::Request(_) => run.first_own(handlers).await,
    }
}

impl BrowserRun<'_> {
    /// The first of these positions that lies in the project's own source.
    pub async fn first_own(&self, positions: &[CodePosition]) -> Option<Location> {
        for position in positions {
            if let Some(at) = self.live.tracer.code(position).await {
                return Some(at);
            }
        }
        None
    }
}
