//! The report in a terminal. It is always styled; the stream takes the styles out where they are unwanted.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use super::escape::{line, printable};
use super::wording::{self, Group};
use crate::record::{Finding, LayerStatus, PromiseStatus, Record, Repair, Verdict};
use crate::text::{self, count};

/// How many findings of one group are shown in full.
const SHOWN: usize = 30;
const MOST_STEPS: usize = 40;
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// `out` is the folder that holds the record.
pub fn render(record: &Record, out: Option<&Path>) -> String {
    let mut parts = Vec::new();
    // The eye lands on the end of the output, so the least urgent comes first.
    for group in [Group::Warning, Group::Undecided, Group::Fixed, Group::Error] {
        let findings = group.findings(record);
        parts.extend(findings.iter().take(SHOWN).map(|finding| diagnostic(finding, group, record, out)));
        if findings.len() > SHOWN {
            parts.push(format!("{DIM}… and {} more of these in the report.{DIM:#}", findings.len() - SHOWN));
        }
    }
    parts.extend(changes(record));
    parts.extend(promises(record));
    parts.extend(gaps(record));
    parts.extend(record.repair.as_ref().and_then(repair));
    parts.push(layers(record));
    parts.push(verdict(record));
    format!("\n{}\n", parts.join("\n\n"))
}

fn diagnostic(finding: &Finding, group: Group, record: &Record, out: Option<&Path>) -> String {
    let level = match group {
        Group::Error => Level::ERROR,
        Group::Fixed => Level::NOTE.with_name("fixed"),
        Group::Undecided => Level::INFO.with_name("undecided"),
        _ => Level::WARNING,
    };
    let title = level.primary_title(line(&finding.failure)).id(line(&finding.rule));
    let mut report = match source(finding) {
        Some(snippet) => title.element(snippet),
        None => {
            let origin = Origin::path(line(&finding.file));
            title.element(finding.line.into_iter().fold(origin, |origin, line| origin.line(line as usize)))
        }
    };
    let mut add = |name: &'static str, text: &str| {
        let message = Level::NOTE.with_name(name).message(text::clip(&line(text), 400));
        report = report.clone().element(message);
    };
    finding.url.iter().for_each(|url| add("page", &wording::page(url)));
    let steps = wording::steps(finding);
    if steps.len() > 1 {
        steps
            .iter()
            .zip(1..)
            .take(MOST_STEPS)
            .for_each(|(step, number)| add("step", &format!("{number}. {step}")));
    }
    wording::expected(finding).iter().for_each(|expected| add("expected", expected));
    finding.evidence.got.iter().for_each(|got| add("got", got));
    finding.evidence.changed_line.iter().for_each(|edit| add("changed", &wording::clue_in_short(edit)));
    finding.evidence.observed.iter().take(8).for_each(|seen| add("seen", seen));
    finding.evidence.trace.iter().take(4).for_each(|clue| add("trace", &wording::clue_in_short(clue)));
    if finding.occurrences.len() > 1 {
        let mut files: Vec<_> = finding.occurrences.iter().map(|occurrence| &occurrence.file).collect();
        files.dedup();
        add("shows", &format!("{}, in {}", count(finding.occurrences.len(), "time"), text::list(&files, 3)));
    }
    finding.reason.iter().for_each(|reason| add("why", reason));
    finding.evidence.suggestion.iter().for_each(|suggestion| add("help", suggestion));
    let taken_back = finding.evidence.take_back.iter().flat_map(|diff| diff.lines());
    let edited = |line: &&str| line.starts_with(['-', '+']) && !line.starts_with("--- ");
    taken_back.filter(edited).take(16).for_each(|line| add("diff", line));
    if record.changes.iter().any(|change| change.finding.as_ref() == Some(&finding.id)) {
        add("if meant", &format!("add to .thirdbutton.yml: {}", wording::dismissal_in_short(finding)));
    }
    match out.and_then(|out| wording::replay_command(finding, &out.join(super::RECORD))) {
        Some(command) => add("check again", &command),
        None => add("id", &finding.id),
    }
    Renderer::styled().render(&[report])
}

fn source(finding: &Finding) -> Option<Snippet<'static, annotate_snippets::Annotation<'static>>> {
    let snippet = finding.evidence.snippet.as_ref()?;
    let text = printable(&snippet.text);
    let index = finding.line?.checked_sub(snippet.first_line)? as usize;
    let own = text.split('\n').nth(index)?;
    let start = text.split('\n').take(index).map(|line| line.len() + 1).sum::<usize>();
    let span = start + (own.len() - own.trim_start().len())..start + own.trim_end().len();
    if span.is_empty() {
        return None;
    }
    let source = Snippet::source(text).path(line(&finding.file)).line_start(snippet.first_line as usize);
    Some(source.fold(false).annotation(AnnotationKind::Primary.span(span)))
}

fn changes(record: &Record) -> Option<String> {
    let rows = wording::changes(record).into_iter().take(SHOWN).map(|change| {
        let (place, label) = (line(&change.location().to_string()), wording::change_label(change));
        format!("  {}\n    {DIM}{place} · {label}{DIM:#}", line(&change.summary))
    });
    section(wording::changes_heading(record), rows)
}

fn promises(record: &Record) -> Option<String> {
    let rows = record.promises.iter().take(SHOWN).map(|promise| {
        let colour = match promise.status {
            PromiseStatus::Kept => AnsiColor::Green.on_default(),
            PromiseStatus::Broken => AnsiColor::Red.on_default(),
            PromiseStatus::NotChecked => DIM,
        };
        let status = wording::promise_status(promise.status);
        format!("  {colour}{status:12}{colour:#}{}", text::clip(&line(&promise.claim), 100))
    });
    let rest = record.promises.len().checked_sub(SHOWN).filter(|rest| *rest > 0);
    section("Promises", rows.chain(rest.map(|rest| format!("  … and {rest} more in the report."))))
}

fn gaps(record: &Record) -> Option<String> {
    let gaps = wording::gaps(record).into_iter();
    section("Not checked", gaps.map(|(layers, gap)| format!("  {DIM}{layers}:{DIM:#} {}", line(gap))))
}

fn repair(repair: &Repair) -> Option<String> {
    let attempts = repair.attempts.iter().map(|attempt| {
        format!(
            "  {}. {DIM}{}{DIM:#}",
            wording::attempt_title(attempt),
            text::clip(&line(&attempt.reason), 300)
        )
    });
    let notes = repair.notes.iter().map(|note| format!("  {}", line(note)));
    let take = match repair.branch.as_deref().map(line) {
        Some(branch) => Some(format!(
            "  The fixes are on {branch} (verdict: {}). Take them with: {BOLD}git merge --no-ff {branch}{BOLD:#}",
            repair.verdict.as_str()
        )),
        None if repair.diff.is_empty() => None,
        None => {
            Some("  The fixes are in fixes.patch, beside the report. Take them with `git apply`.".to_owned())
        }
    };
    section("Repair", attempts.chain(notes).chain(diff(&repair.diff)).chain(take))
}

fn diff(diff: &str) -> Vec<String> {
    let diff = printable(diff);
    let changed = diff.lines().filter(|line| line.starts_with(['+', '-']) && !line.starts_with("--- "));
    let show = |line: &str| {
        let (style, line) = match line.strip_prefix("+++ ") {
            Some(file) => (BOLD, file.trim_start_matches("b/")),
            None if line.starts_with('+') => (AnsiColor::Green.on_default(), line),
            None => (AnsiColor::Red.on_default(), line),
        };
        format!("    {style}{}{style:#}", text::clip(line, 140))
    };
    let mut lines: Vec<_> = changed.take(SHOWN + 1).map(show).collect();
    if let Some(last) = lines.get_mut(SHOWN) {
        "    … the rest is in fixes.patch.".clone_into(last);
    }
    lines
}

fn section(title: &str, rows: impl Iterator<Item = String>) -> Option<String> {
    let rows: Vec<_> = rows.collect();
    (!rows.is_empty()).then(|| format!("{BOLD}{title}{BOLD:#}\n{}", rows.join("\n")))
}

fn layers(record: &Record) -> String {
    let rows = record.layers.iter().map(|layer| {
        let (colour, mark) = match layer.status {
            LayerStatus::Passed => (AnsiColor::Green.on_default(), '✓'),
            LayerStatus::Failed => (AnsiColor::Red.on_default(), '✗'),
            LayerStatus::Incomplete => (AnsiColor::Yellow.on_default(), '!'),
            LayerStatus::Skipped => (DIM, '-'),
        };
        let tally = wording::layer_tally(record, layer);
        let gap = if tally.is_empty() { "" } else { "  " };
        let room = 76_usize.saturating_sub(tally.len()).max(30);
        let summary = text::clip(&line(&wording::layer_summary(layer)), room);
        let (name, status) = (layer.name, layer.status.as_str());
        format!("  {colour}{mark}{colour:#} {name:14}{colour}{status:11}{colour:#}{tally}{gap}{DIM}{summary}{DIM:#}")
    });
    rows.collect::<Vec<_>>().join("\n")
}

fn verdict(record: &Record) -> String {
    let colour = match record.verdict {
        Verdict::Pass => AnsiColor::Green,
        Verdict::Fail => AnsiColor::Red,
        Verdict::Incomplete => AnsiColor::Yellow,
    };
    let style = colour.on_default().bold();
    let notes = wording::notes(record).into_iter().map(|note| format!("\n  Note: {}", line(&note)));
    let notes = wording::reach(record).map(|reach| format!("\n  {}", line(&reach))).into_iter().chain(notes);
    format!("{style}{}{style:#}{}", wording::headline(record), notes.collect::<String>())
}
