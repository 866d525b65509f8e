//! What a model is told: the finding, its evidence, the files that matter, and what was tried.

use std::collections::BTreeSet;
use std::time::Duration;

use similar::TextDiff;

use super::accounts::Accounts;
use super::target::FailedAttempt;
use crate::layers::review::failed_build;
use crate::layers::syntax::{Authorship, loaded_by, pattern};
use crate::model::{Conversation, is_withheld, numbered};
use crate::record::{Finding, Location, Promise};
use crate::repo::{Change, Tree};
use crate::text;

const MOST_FILES: usize = 12;
const MOST_OCCURRENCES: usize = 40;
const MOST_LISTED_FILES: usize = 200;
/// Of a file too long to show whole, this many lines on either side of each line that matters.
const NEARBY_LINES: u32 = 60;

/// The files that the findings name, then the scripts and styles that those load, most telling first.
pub fn files_that_matter(findings: &[&Finding], tree: &Tree) -> Vec<String> {
    let named: Vec<_> = findings.iter().flat_map(|finding| places(finding)).map(|place| place.file).collect();
    let loaded = findings.iter().flat_map(|finding| loaded_by(&finding.file, tree));
    // A design system's wrappers are many, and seldom at fault.
    let loaded = loaded.filter(|path| !path.contains("components/ui/") && !path.ends_with(".html"));
    let is_build = findings.iter().any(|finding| finding.rule == failed_build::RULE.id);
    let build_config = pattern!(r"^(?:package\.json|[^/]*\.config\.\w+|tsconfig[^/]*\.json)$");
    let loaded =
        loaded.chain(tree.files().iter().filter(|path| is_build && build_config.is_match(path)).cloned());
    let mut seen = BTreeSet::new();
    let is_useful = |path: &String| tree.contains(path) && !is_withheld(path) && seen.insert(path.clone());
    named.into_iter().chain(loaded).filter(is_useful).take(MOST_FILES).collect()
}

fn places(finding: &Finding) -> impl Iterator<Item = Location> {
    let traced =
        finding.evidence.trace.iter().map(|clue| Location { file: clue.file.clone(), line: clue.line });
    let others = finding.occurrences.iter().map(|it| Location { file: it.file.clone(), line: it.line });
    std::iter::once(finding.location()).chain(traced).chain(others)
}

pub fn show_finding(chat: &mut Conversation, finding: &Finding) {
    let evidence = &finding.evidence;
    let mut lines = vec![format!("{} at {}: {}", finding.rule, finding.location(), finding.failure)];
    let others = finding.occurrences.iter().take(MOST_OCCURRENCES);
    lines.extend(others.map(|it| {
        let page = it.url.as_deref().and_then(|url| url::Url::parse(url).ok());
        let page = page.map(|url| format!(" on {}", &url[url::Position::BeforePath..])).unwrap_or_default();
        let place = Location { file: it.file.clone(), line: it.line };
        format!("Shows at {place}{page} {}", text::clip(it.detail.as_deref().unwrap_or_default(), 200))
    }));
    lines.extend(evidence.script.iter().flat_map(|script| &script.steps).map(|step| format!("Step: {step}")));
    lines.extend(evidence.observed.iter().map(|seen| format!("Seen: {}", text::clip(seen, 600))));
    lines.extend(evidence.suggestion.iter().map(|hint| format!("Hint: {hint}")));
    chat.data("finding", lines.join("\n"));
    if !evidence.trace.is_empty() {
        let clues = evidence.trace.iter().map(|clue| {
            format!(
                "{}: {}\n    {}",
                Location { file: clue.file.clone(), line: clue.line },
                clue.says,
                clue.code
            )
        });
        chat.data("trace, from the failure towards its cause", clues.collect::<Vec<_>>().join("\n"));
    }
}

/// `room` is in bytes. What does not fit can still be looked up.
pub fn show_files(chat: &mut Conversation, findings: &[&Finding], tree: &Tree, mut room: usize) {
    let places: Vec<_> = findings.iter().flat_map(|finding| places(finding)).collect();
    for path in files_that_matter(findings, tree) {
        let Ok(source) = tree.read(&path) else { continue };
        let mut shown = numbered(source.text());
        if shown.len() > room / 2 {
            let lines: Vec<_> =
                places.iter().filter(|it| it.file == path).filter_map(|it| it.line).take(5).collect();
            let is_near = |number: u32| lines.iter().any(|line| line.abs_diff(number) <= NEARBY_LINES);
            let nearby = shown.lines().zip(1..).filter(|(_, number)| is_near(*number)).map(|(line, _)| line);
            shown = text::clip(&nearby.collect::<Vec<_>>().join("\n"), room / 2);
        }
        if !shown.is_empty() {
            room = room.saturating_sub(shown.len());
            chat.data(&path, shown);
        }
    }
    chat.data("the project's files", text::list(tree.files(), MOST_LISTED_FILES));
}

pub fn show_accounts(chat: &mut Conversation, Accounts { head, base }: &Accounts) {
    for (label, run) in [("the script on the base, before the change", base), ("the script now", head)] {
        if let Some(run) = run {
            chat.data(label, &run.account);
        }
    }
}

/// The findings' own files come first, since `room` bytes may not hold it all.
pub fn show_change(
    chat: &mut Conversation,
    change: &Change,
    findings: &[&Finding],
    head: &Tree,
    room: usize,
) {
    let is_shown = |path: &str| {
        !is_withheld(path)
            && Authorship::of_path(path) == Authorship::Own
            && !pattern!(r"[.-]lock\b").is_match(path)
    };
    let mut files: Vec<_> = change.files.iter().filter(|file| is_shown(&file.path)).collect();
    files.sort_by_key(|file| findings.iter().all(|finding| finding.file != file.path));
    let mut all = String::new();
    for file in files {
        let now = head.read(&file.path).ok();
        let now = now.as_ref().map_or("", |source| source.text());
        let diff =
            TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(file.before.as_str(), now);
        all += &diff.unified_diff().header(&file.path, &file.path).to_string();
        if all.len() > room {
            break;
        }
    }
    if !all.is_empty() {
        chat.data("the change under test, against its base", text::clip(&crate::redact::text(&all), room));
    }
}

pub fn show_plan(chat: &mut Conversation, promises: &[Promise]) {
    let mut quotes: Vec<_> = promises
        .iter()
        .take(100)
        .map(|it| format!("{}: {}", it.source, text::clip(&it.quote, 300)))
        .collect();
    quotes.dedup();
    if !quotes.is_empty() {
        chat.data("what the plan promises", quotes.join("\n"));
    }
}

pub fn show_failures(chat: &mut Conversation, failures: &[FailedAttempt]) {
    if !failures.is_empty() {
        chat.say("These attempts failed. None of them is in the files above, and none may be repeated.");
    }
    for (FailedAttempt { reason, diff, .. }, number) in failures.iter().zip(1..) {
        chat.data(
            &format!("failed attempt {number}"),
            format!("{}\nWhat happened: {reason}", text::clip(diff, 6000)),
        );
    }
}
