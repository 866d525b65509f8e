//! A suspect becomes a finding only if its script fails again, in a clean context and through chromedriver.

use std::collections::{BTreeMap, HashMap};

use super::age::Age;
use super::doubt::Doubt;
use super::evidence::{evidenced, locate};
use super::rule::{Cause, Certainty, Inquiry};
use super::rules::blank_page;
use super::script::{InputRoute, ScriptResult, Shortfall};
use super::suspect::Suspect;
use super::{BrowserRun, Reported, explain};
use crate::process::in_parallel;
use crate::record::script::{Expectation, Step};
use crate::record::{Finding, GapKind, Location, Script, ScriptOutcome};
use crate::text;

/// How many shorter scripts are tried for a fault that needs some of what went before.
const MOST_SHRINKS: usize = 16;

/// How many occurrences of one fault are each tried on the base.
const MOST_DATED: usize = 12;

/// How often a blank page must be blank again, after it was confirmed.
const FURTHER_LOADS: usize = 3;

/// A suspect and the markup of its element.
type Placed = (Suspect, Location);

pub(super) async fn confirm_all(run: &BrowserRun<'_>, suspects: Vec<Suspect>) {
    let (mut groups, mut places) = (Vec::<(String, Vec<Placed>)>::new(), HashMap::new());
    for suspect in suspects {
        let markup = match &suspect.element {
            Some(element) => run.live.tracer.element(&suspect.page, element).await,
            None => run.live.tracer.page(&suspect.page).await,
        };
        let cause = suspect.cause(&run.browser.path_of(&suspect.page), &markup.file);
        if settle_untried(run, &suspect, &cause, &markup).await {
            continue;
        }
        // Namesakes with different handlers are each tried.
        let wiring = suspect
            .control
            .as_ref()
            .filter(|_| suspect.fault.cause == Cause::Subject)
            .map(|control| control.wiring);
        let place = *places.entry((suspect.rule.rule.id, cause.clone(), wiring)).or_insert(groups.len());
        if place == groups.len() {
            groups.push((cause, Vec::new()));
        }
        groups[place].1.push((suspect, markup));
    }
    in_parallel(groups.into_iter().map(|(cause, group)| confirm(run, cause, group))).await;
}

/// Deals with a suspect that trying again could not settle, and says whether it was one.
async fn settle_untried(run: &BrowserRun<'_>, suspect: &Suspect, cause: &str, markup: &Location) -> bool {
    let path = run.browser.path_of(&suspect.page);
    let label = suspect.control.as_ref().map_or(path.clone(), |control| control.label());
    let finding = |cause: &str, at: Location| {
        suspect.rule.rule.finding(cause, at, suspect.failure(&path)).on_page(suspect.page.as_str())
    };
    let finding = match (&suspect.fault.certainty, &suspect.doubt) {
        (Certainty::Aside, _) => {
            let at = locate(run, suspect, &[], None).await.unwrap_or_else(|| markup.clone());
            let mut finding =
                finding(cause, at).severity(suspect.fault.severity.unwrap_or(suspect.rule.rule.severity));
            run.age_of(suspect).await.mark(&mut finding);
            finding
        }
        (Certainty::Unjudged, _) => match explain::inquire(run, suspect, None, &[]).await {
            // What cannot be seen may still be proven from its code.
            judgement if judgement.because.is_some() && judgement.doubt.is_none() => {
                judgement.applied_to(finding(cause, markup.clone()))
            }
            _ => {
                run.leave_out(GapKind::NotJudged, format!("{label} ({})", suspect.fault.seen));
                return true;
            }
        },
        (Certainty::Unreached, _) | (Certainty::Sure, None) => return false,
        (_, Some(Doubt::Hindered(clause))) => {
            run.leave_out(GapKind::Hindered, format!("{label} ({clause})"));
            return true;
        }
        // What one missing script leaves in doubt is one finding.
        (_, Some(Doubt::Missing(doubt))) | (Certainty::Unsure(doubt), None) => finding(doubt, markup.clone())
            .detail(label)
            .script(suspect.script.clone())
            .undecided(text::sentence(doubt)),
    };
    run.report(finding);
    true
}

/// The first of a group speaks for it; the others failed the same way in the walk.
async fn confirm(run: &BrowserRun<'_>, cause: String, mut group: Vec<Placed>) {
    group.sort_by_key(|(suspect, _)| suspect.rank());
    let Some((suspect, mut markup)) = group.first().cloned() else { return };
    if suspect.fault.certainty == Certainty::Unreached && is_reached_by_hint(run, &suspect).await {
        return;
    }
    let Some((mut again, mut result)) = reproduce(run, &suspect).await else { return };
    if let (None, Some(_), Some(element)) = (&suspect.element, &suspect.control, result.subject().await) {
        markup = run.live.tracer.element(&suspect.page, &element).await;
        group[0].1 = markup.clone();
    }
    if comes_and_goes(run, &again).await {
        again.doubt =
            Some(Doubt::Missing("the page fails so only some of the times that it is opened".to_owned()));
    }
    if settle_untried(run, &again, &cause, &markup).await {
        return;
    }
    if let Some(finding) = evidenced(run, &again, &cause, markup.clone(), &mut result).await {
        drop(result);
        group[0].0 = again;
        let mut ages = Vec::new();
        for (suspect, _) in group.iter().take(MOST_DATED) {
            ages.push(run.age_of(suspect).await);
        }
        report_group(run, &finding, finding.location() == markup, group, &ages);
    }
}

/// A race as a page loads may be lost twice running, under our clock or on a busy machine.
async fn comes_and_goes(run: &BrowserRun<'_>, suspect: &Suspect) -> bool {
    let is_load = suspect.rule.rule.id == blank_page::RULE.rule.id && suspect.script.steps.len() == 2;
    for _ in (0..FURTHER_LOADS).filter(|_| is_load && suspect.doubt.is_none()) {
        if run.browser.perform(&suspect.script, InputRoute::Fast).await.run.outcome == ScriptOutcome::Held {
            return true;
        }
    }
    false
}

/// Takes the short way first. What happens only after more is shrunk to the steps that it needs.
async fn reproduce(run: &BrowserRun<'_>, suspect: &Suspect) -> Option<(Suspect, ScriptResult)> {
    let shortfall = match attempt(run, suspect, &suspect.script, InputRoute::Faithful).await {
        Ok(again) => return Some(again),
        Err(shortfall) => shortfall,
    };
    // A control that answers in any state is not dead.
    let is_cleared = shortfall.is_none() && matches!(suspect.fault.inquiry, Some(Inquiry::Silence { .. }));
    let shortfall = match suspect.history.as_ref().filter(|_| !is_cleared) {
        Some(history) => match attempt(run, suspect, history, InputRoute::Fast).await.map(drop) {
            Ok(()) => match attempt(
                run,
                suspect,
                &shrink(run, suspect, history.clone()).await,
                InputRoute::Faithful,
            )
            .await
            {
                Ok(again) => return Some(again),
                Err(shortfall) => shortfall,
            },
            Err(later) => shortfall.and(later),
        },
        None => shortfall,
    };
    let failure = suspect.failure(&run.browser.path_of(&suspect.page));
    run.leave_out(GapKind::NotRepeated, format!("{} ({})", failure.trim_end_matches('.'), shortfall?.seen()));
    None
}

/// The suspect as a script shows it. The error is why that could not run, unless it ran and showed no such fault.
async fn attempt(
    run: &BrowserRun<'_>,
    suspect: &Suspect,
    script: &Script,
    route: InputRoute,
) -> Result<(Suspect, ScriptResult), Option<Shortfall>> {
    let result = run.browser.perform(script, route).await;
    let shortfall = result.shortfall.clone().ok_or(None)?;
    let is_at_end = |step: usize| {
        script.steps[step + 1..].iter().all(|later| matches!(later, Step::Expect(_) | Step::Advance(_)))
    };
    let last = result.trace.moments().next_back().filter(|_| result.run.step.is_some_and(is_at_end));
    let again = last.and_then(|moment| {
        let mut fault =
            suspect.rule.faults(moment).into_iter().find(|fault| fault.cause == suspect.fault.cause)?;
        // What sifting learned still holds.
        (fault.inquiry, fault.observed) = (
            fault.inquiry.and(suspect.fault.inquiry.clone()),
            suspect.fault.observed.clone().or(fault.observed),
        );
        fault.caveat = fault.caveat.or(suspect.fault.caveat.clone());
        let doubt = Doubt::of(moment, &fault.dependence);
        Some(Suspect { fault, doubt, script: script.clone(), ..suspect.clone() })
    });
    match again {
        Some(again) => Ok((again, result)),
        None => Err(matches!(shortfall, Shortfall::CouldNotRun(_)).then_some(shortfall)),
    }
}

/// Leaves out ever smaller runs of the steps between the opening of the page and the last input.
async fn shrink(run: &BrowserRun<'_>, suspect: &Suspect, mut script: Script) -> Script {
    let is_ending = |step: &&Step| matches!(step, Step::Expect(_) | Step::Advance(_));
    let last_input =
        script.steps.len().saturating_sub(1 + script.steps.iter().rev().take_while(is_ending).count());
    let kept =
        script.steps.len() - script.steps.iter().position(|step| *step == Step::Watch).unwrap_or(last_input);
    let (mut size, mut start) = ((script.steps.len() - kept).div_ceil(2), 1);
    for _ in 0..MOST_SHRINKS {
        let end = script.steps.len() - kept;
        if start >= end {
            (size, start) = (if size > 1 { size.div_ceil(2) } else { 0 }, 1);
        }
        if size == 0 || start >= end {
            break;
        }
        let shorter = Script::new([&script.steps[..start], &script.steps[end.min(start + size)..]].concat());
        match attempt(run, suspect, &shorter, InputRoute::Fast).await {
            Ok(_) => script = shorter,
            Err(_) => start += size,
        }
    }
    script
}

/// Whether one of the scripts that a model wrote for the game gets where blind play did not.
async fn is_reached_by_hint(run: &BrowserRun<'_>, suspect: &Suspect) -> bool {
    let goal = &suspect.fault.expectation;
    if !matches!(goal, Expectation::ScoreChanges | Expectation::Sound) {
        return false;
    }
    for hint in run.hints.clone().await.iter().take(6) {
        let actions =
            hint.steps.iter().filter(|step| !matches!(step, Step::Expect(_) | Step::Watch)).cloned();
        let result = run
            .browser
            .perform(&Script::new(actions.chain([Step::Expect(goal.clone())]).collect()), InputRoute::Fast)
            .await;
        if result.run.outcome == ScriptOutcome::Held {
            run.note_play(&result.trace);
            return true;
        }
    }
    false
}

fn report_group(run: &BrowserRun, finding: &Finding, is_at_markup: bool, group: Vec<Placed>, ages: &[Age]) {
    let speaker = group.first().and_then(|(suspect, _)| suspect.control.clone());
    let is_unwired = speaker.as_ref().is_some_and(|control| control.wiring == 0);
    let mut seen: BTreeMap<_, usize> = BTreeMap::new();
    for (index, (other, markup)) in group.into_iter().enumerate() {
        let mut finding = finding.clone();
        ages.get(index).unwrap_or(&Age::Unknown).mark(&mut finding);
        let occurrence = &mut finding.occurrences[0];
        if (is_at_markup || (index > 0 && is_unwired)) && (other.element.is_some() || other.control.is_none())
        {
            (occurrence.file, occurrence.line) = (markup.file, markup.line);
        }
        occurrence.url = Some(other.page.to_string());
        let detail = other.control.as_ref().map(|control| match &control.target.near {
            Some(near) => format!("{} near \"{near}\"", control.label()),
            None => control.label(),
        });
        let number = *seen.entry((other.page, detail.clone())).and_modify(|number| *number += 1).or_insert(1);
        occurrence.detail =
            detail.map(|detail| if number > 1 { format!("{detail} ({number})") } else { detail });
        crate::process::lock(&run.reported).push(Reported { finding, control: speaker.clone() });
    }
}
