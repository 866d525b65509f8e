//! The table of promises, and the finding for each that is broken.

use super::broken_promise::RULE;
use super::check::{Breach, ClaimVerdict};
use super::plan::Plan;
use crate::layers::{Context, Outcome};
use crate::record::{Clue, Finding, Promise, PromiseStatus, finding_id};
use crate::text;

/// A promise as the plan makes it.
pub struct Entry<'a> {
    pub source: &'a str,
    pub line: u32,
    pub quote: &'a str,
    /// Reads on from "promises".
    pub claim: String,
    /// Decides the finding's id.
    pub cause: String,
    pub compiled: bool,
}

pub fn add(outcome: &mut Outcome, context: &Context, entry: &Entry, verdict: ClaimVerdict) {
    let mut promise = Promise {
        source: entry.source.to_owned(),
        line: entry.line,
        quote: entry.quote.to_owned(),
        claim: capitalised(&entry.claim),
        status: PromiseStatus::NotChecked,
        reason: None,
        script: None,
        compiled: entry.compiled,
        finding: None,
    };
    match verdict {
        ClaimVerdict::Kept { script, remark } => {
            (promise.status, promise.script, promise.reason) = (PromiseStatus::Kept, script, remark)
        }
        ClaimVerdict::Unchecked(reason) => promise.reason = Some(reason),
        ClaimVerdict::Broken(breach) => {
            promise.script.clone_from(&breach.script);
            promise.reason = Some(text::sentence(&match &breach.doubt {
                Some(doubt) => format!("{}, though {doubt}", breach.seen),
                None => breach.seen.clone(),
            }));
            if breach.doubt.is_none() {
                promise.status = PromiseStatus::Broken;
            }
            promise.finding = Some(finding_id(
                RULE.id,
                &breach.cause.as_ref().map_or(entry.cause.clone(), |cause| cause.key()),
            ));
            outcome.findings.extend(breach.cause.is_none().then(|| finding(context, entry, *breach)));
        }
    }
    outcome.promises.push(promise);
}

/// Lists a plan's promises when none can be checked.
pub fn add_unchecked(outcome: &mut Outcome, context: &Context, plan: &Plan) {
    for statement in &plan.reading.statements {
        let claims = statement
            .claims
            .iter()
            .filter(|stated| !stated.in_passing)
            .map(|stated| (stated.line, &stated.quote, stated.claim.to_string()));
        let rest = (!statement.unread.is_empty())
            .then(|| (statement.line, &statement.quote, statement.quote.clone()));
        for (line, quote, claim) in claims.chain(rest) {
            let entry =
                Entry { source: &plan.source, line, quote, claim, cause: String::new(), compiled: false };
            add(
                outcome,
                context,
                &entry,
                ClaimVerdict::Unchecked("The site could not be opened in a browser.".to_owned()),
            );
        }
    }
}

fn finding(context: &Context, entry: &Entry, breach: Breach) -> Finding {
    let Entry { source, line, quote, .. } = *entry;
    let is_file = context.tree.contains(source);
    let cited = if source.contains(' ') && !is_file {
        format!("Line {line} of {source}")
    } else {
        format!("{source}:{line}")
    };
    let promised = if entry.compiled {
        format!("“{}”", text::clip(quote.trim_end_matches('.'), 200))
    } else {
        entry.claim.clone()
    };
    let failure = format!("{cited} promises {promised}, but {}.", breach.seen.trim_end_matches('.'));
    let mut finding = RULE.finding(&entry.cause, breach.at, failure).on_page(breach.url).detail(&entry.cause);
    let evidence = &mut finding.evidence;
    let written =
        context.tree.read(source).ok().and_then(|plan| Some(text::clip(plan.line(line)?.trim(), 300)));
    evidence.observed.push(format!("{cited} says: {}", written.as_deref().unwrap_or(quote)));
    evidence.observed.extend(breach.observed);
    evidence.trace.extend(written.map(|code| Clue {
        file: source.to_owned(),
        line: Some(line),
        says: "The plan promises it here.".to_owned(),
        code,
    }));
    evidence.script = breach.script;
    evidence.screenshot = breach.picture.and_then(|picture| context.save_screenshot(&finding.id, &picture));
    match breach.doubt {
        Some(doubt) => finding.undecided(text::sentence(&doubt)),
        None => finding,
    }
}

fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Says what the layer covered of one plan, whose rows are `promises`.
pub fn coverage(source: &str, promises: &[Promise], set_aside: &[String]) -> Outcome {
    let of = |status| promises.iter().filter(move |promise| promise.status == status);
    let [kept, broken] = [PromiseStatus::Kept, PromiseStatus::Broken].map(|status| of(status).count());
    let mut open: Vec<_> = of(PromiseStatus::NotChecked)
        .map(|promise| format!("“{}”", text::clip(&promise.quote, 120)))
        .collect();
    open.dedup();
    let mut outcome = Outcome::default();
    if kept + broken > 0 {
        outcome.covered.push(format!(
            "{} of {source}: {kept} kept, {broken} broken",
            text::count(kept + broken, "promise")
        ));
    }
    if !open.is_empty() {
        outcome.not_covered.push(format!("Not checked in {source}: {}", text::list(&open, 10)));
    }
    if !set_aside.is_empty() {
        let headings: Vec<_> =
            set_aside.iter().map(|heading| format!("“{}”", text::clip(heading, 60))).collect();
        outcome.not_covered.push(format!("What {source} sets aside under {}", text::list(&headings, 5)));
    }
    outcome
}
