//! A suspect becomes a finding only if its script fails again, in a clean context and through chromedriver.

use std::collections::BTreeMap;

use super::control::Kind;
use super::explain::{self, Judgement};
use super::suspect::Suspect;
use super::{Run, in_parallel};
use crate::driver::interpreter::{Fault, Stop};
use crate::driver::{CodePosition, InputRoute, LogPosition, ScriptResult, lock};
use crate::record::{Finding, Location, Severity, finding_id};
use crate::text;

/// React recovers from these by drawing the page again.
const HYDRATION: [&str; 5] =
    ["React error #418", "React error #423", "React error #425", "Hydration failed", "hydrating"];

/// A suspect and the markup of its element.
type Placed = (Suspect, Location);

pub(super) async fn confirm_all(run: &Run<'_>, suspects: Vec<Suspect>) {
    let mut groups: Vec<(String, Vec<Placed>)> = Vec::new();
    let mut places = BTreeMap::new();
    for suspect in suspects {
        let markup = match &suspect.element {
            Some(element) => run.live.tracer.element(&suspect.page, element).await,
            None => run.live.tracer.page(&suspect.page).await,
        };
        let cause = suspect.cause(&run.browser.path_of(&suspect.page), &markup.file);
        let is_pointer = suspect
            .control
            .as_ref()
            .is_some_and(|control| control.kind == Kind::Pointer && !control.is_wired());
        match (&suspect.stop, suspect.stop.fault()) {
            (Stop::Doubtful(.., doubt), _) => report_doubt(run, &suspect, markup, doubt),
            (_, Some(Fault::Dead(_))) if is_pointer => {
                report_doubt(run, &suspect, markup, "only its cursor says that it is a control")
            }
            (_, Some(_)) => {
                let wiring = suspect
                    .control
                    .as_ref()
                    .map(|control| control.wiring)
                    .filter(|_| matches!(suspect.stop.fault(), Some(Fault::Dead(_))));
                let place = *places.entry((suspect.rule().id, cause.clone(), wiring)).or_insert(groups.len());
                if place == groups.len() {
                    groups.push((cause, Vec::new()));
                }
                groups[place].1.push((suspect, markup));
            }
            (_, None) => {}
        }
    }
    in_parallel(groups.into_iter().map(|(cause, group)| confirm(run, cause, group))).await;
}

/// What one missing script leaves in doubt is one finding. What a held write leaves unknown is none.
fn report_doubt(run: &Run, suspect: &Suspect, markup: Location, doubt: &str) {
    let path = run.browser.path_of(&suspect.page);
    let label = suspect.control.as_ref().map_or(path.clone(), |control| control.label());
    if doubt.contains("held back") || doubt.contains("needs a server") {
        return run.tally(|tally| tally.leave_out(&format!("What follows, since {doubt}"), label));
    }
    let finding = suspect.rule().finding(doubt, markup, suspect.failure(&path));
    run.report(
        finding
            .on_page(suspect.page.as_str())
            .detail(label)
            .script(suspect.script.clone())
            .undecided(text::sentence(doubt)),
    );
}

/// The first of a group speaks for it; the others failed the same way in the sweep.
async fn confirm(run: &Run<'_>, cause: String, mut group: Vec<Placed>) {
    // The shortest script is the easiest to follow.
    group.sort_by_key(|(suspect, _)| (suspect.is_at_phone_width(), suspect.script.steps.len()));
    let Some((suspect, markup)) = group.first().cloned() else { return };
    let performance = run.browser.perform(&suspect.script, InputRoute::Faithful).await;
    let Some(stop) = performance.stop.clone() else { return };
    let again = Suspect { stop, ..suspect.clone() };
    match &again.stop {
        Stop::Failed(..) if again.rule().id == suspect.rule().id => {}
        Stop::Doubtful(.., doubt) => return report_doubt(run, &again, markup, doubt),
        other => {
            let what = format!(
                "{} ({})",
                suspect.failure(&run.browser.path_of(&suspect.page)).trim_end_matches('.'),
                other.seen()
            );
            return run.tally(|tally| tally.leave_out("Seen once, and could not be tried again", what));
        }
    }
    let Some(finding) = evidenced(run, &again, &cause, markup.clone(), &performance).await else { return };
    drop(performance.page);
    let at_markup = finding.location() == markup;
    let mut seen: BTreeMap<_, usize> = BTreeMap::new();
    for (index, (other, markup)) in group.into_iter().enumerate() {
        let mut occurrence = finding.clone();
        if at_markup || index > 0 && again.control.as_ref().is_some_and(|control| control.wiring == 0) {
            (occurrence.occurrences[0].file, occurrence.occurrences[0].line) = (markup.file, markup.line);
        }
        let near = other
            .control
            .as_ref()
            .and_then(|control| control.target.near.as_ref())
            .map(|near| format!(" near \"{near}\""));
        occurrence.occurrences[0].url = Some(other.page.to_string());
        let detail = other.control.as_ref().map(|control| control.label() + &near.unwrap_or_default());
        let number = *seen.entry((other.page, detail.clone())).and_modify(|number| *number += 1).or_insert(1);
        occurrence.occurrences[0].detail =
            detail.map(|detail| if number > 1 { format!("{detail} ({number})") } else { detail });
        let shape = again.control.as_ref().map(|control| format!("{} {}", control.shape, control.wiring));
        lock(&run.findings).push((occurrence, shape));
    }
}

/// The finding for a script that has just failed, with its screenshot, place and explanation, unless its code acquits it.
pub(super) async fn evidenced(
    run: &Run<'_>,
    suspect: &Suspect,
    cause: &str,
    markup: Location,
    performance: &ScriptResult,
) -> Option<Finding> {
    let (rule, path) = (suspect.rule(), run.browser.path_of(&suspect.page));
    let handlers = performance.handlers().await;
    let mut finding = rule
        .finding(cause, markup.clone(), suspect.failure(&path))
        .on_page(suspect.page.as_str())
        .script(suspect.script.clone());
    finding.evidence.observed.clone_from(&performance.run.observed);
    if let Some(at) = place(run, suspect, &handlers, performance).await {
        if suspect.control.is_some() && at != markup {
            finding.evidence.trace.push(explain::clue(run, &markup, "The control's markup."));
        }
        (finding.file, finding.line) = (at.file.clone(), at.line);
        (finding.occurrences[0].file, finding.occurrences[0].line) = (at.file, at.line);
    }
    if run.context.out.is_some()
        && let Some(jpeg) = performance.picture().await
    {
        finding.evidence.screenshot = run.context.save_screenshot(&finding_id(rule.id, cause), &jpeg);
    }
    if suspect.other_states > 0 {
        finding = finding.observed(format!(
            "It did nothing in {} either.",
            text::count(suspect.other_states, "other state")
        ));
    }
    Some(match suspect.stop.fault() {
        Some(Fault::Threw(error)) if HYDRATION.iter().any(|sign| error.message.contains(sign)) => {
            finding.severity(Severity::Warning)
        }
        Some(Fault::Blank) => match performance
            .page
            .as_ref()
            .and_then(|page| page.since(LogPosition::default()).errors.into_iter().next())
        {
            Some(error) => Finding {
                failure: format!("When {path} is opened, the page is blank: it throws {}.", error.message),
                ..finding
            },
            None => finding,
        },
        Some(Fault::Dead(reaction)) => {
            let judgement = explain::dead_control(run, suspect, reaction, &handlers).await;
            (!judgement.acquitted).then(|| judgement.applied_to(finding))?
        }
        Some(Fault::Unmet) if !handlers.is_empty() => {
            let trace = explain::stale_total(run, suspect, &handlers).await;
            Judgement { trace, ..Judgement::default() }.applied_to(finding)
        }
        _ => finding,
    })
}

/// The code nearest the failure, where that tells more than the control's markup.
async fn place(
    run: &Run<'_>,
    suspect: &Suspect,
    handlers: &[CodePosition],
    performance: &ScriptResult,
) -> Option<Location> {
    let tracer = run.live.tracer;
    let element = async || Some(tracer.element(&suspect.page, &performance.subject().await?).await);
    match suspect.stop.fault()? {
        Fault::Threw(error) => match run.first_own(&error.stack).await {
            Some(at) => Some(at),
            None => run.first_own(handlers).await,
        },
        Fault::Blank => {
            run.first_own(&performance.page.as_ref()?.since(LogPosition::default()).errors.first()?.stack)
                .await
        }
        Fault::RequestFailed(request)
            if !request.initiator.is_empty() && (!request.top_level || !handlers.is_empty()) =>
        {
            Some(tracer.request(&suspect.page, request.url.path(), &request.initiator).await)
        }
        Fault::BrokenValue(_) => match run.first_own(&explain::writer_of(performance).await).await {
            Some(at) => Some(at),
            None => element().await,
        },
        Fault::Silent(silence) => {
            run.first_own(&[&silence.silenced_at[..], &silence.started_at].concat()).await
        }
        Fault::StuckScore(_) => element().await,
        Fault::Dead(_) if suspect.control.is_none() && handlers.is_empty() => element().await,
        Fault::Covered => None,
        _ => run.first_own(handlers).await,
    }
}

impl Run<'_> {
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
