//! The report in Markdown: report.md, the step summary, the check run and the pull request's comment.

use super::escape::{block, code, markdown, sentence, url_path};
use super::wording::{self, Group};
use crate::record::{Finding, LayerStatus, PromiseStatus, Record, Repair, State, Verdict};
use crate::repo::short;
use crate::text::{self, count};

/// How many items of a list stand in the open. The rest is folded.
const UNFOLDED: usize = 6;

/// What a comment should stay within, to be read in a minute.
const SHORT: usize = 3_700;
const ITEMS: [usize; 8] = [500, 100, 40, 20, 10, 5, 2, 1];

/// The fullest report that fits into `limit` bytes.
pub fn render(record: &Record, limit: usize) -> String {
    fitting(record, Detail::Full, limit)
}

/// The report with as much detail as a short one has room for. Errors and changes stay, up to `limit` bytes.
pub fn comment(record: &Record, limit: usize) -> String {
    let reports =
        [Detail::Full, Detail::Brief, Detail::Bare].into_iter().map(|detail| fitting(record, detail, limit));
    reports.reduce(|fuller, barer| if fuller.len() <= SHORT { fuller } else { barer }).unwrap_or_default()
}

fn fitting(record: &Record, detail: Detail, limit: usize) -> String {
    let at = |items| MarkdownReport { record, items, detail }.render();
    ITEMS.into_iter().map(at).find(|report| report.len() <= limit).unwrap_or_else(|| at(0))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    Full,
    /// Nothing is said twice, and what asks nothing of the reader is cut to its first few items.
    Brief,
    /// What asks nothing of the reader is only counted.
    Bare,
}

#[derive(Clone, Copy)]
struct MarkdownReport<'a> {
    record: &'a Record,
    /// The most items that any list shows.
    items: usize,
    detail: Detail,
}

impl MarkdownReport<'_> {
    fn render(&self) -> String {
        let mut parts = vec![self.verdict()];
        parts.extend(self.group(Group::Error));
        parts.extend(self.repair());
        parts.extend(self.changes());
        parts.extend(wording::reach(self.record).map(|reach| prose(&reach, 800)));
        parts.extend(self.notes());
        parts.extend(self.unfinished());
        let (is_full, rest) = (self.detail == Detail::Full, Self { items: self.items.min(3), ..*self });
        let rest = if is_full { self } else { &rest };
        parts.extend(if is_full { self.group(Group::Undecided) } else { rest.aside(Group::Undecided) });
        if self.detail == Detail::Bare {
            parts.push(self.counts());
        } else {
            parts.extend(
                [Group::Warning, Group::Preexisting, Group::Dismissed]
                    .into_iter()
                    .flat_map(|it| rest.aside(it)),
            );
            parts.extend(rest.promises());
            parts.push(rest.coverage());
        }
        let task = wording::task(self.record, self.items).filter(|_| is_full);
        parts.extend(task.map(|task| folded("Paste this to your coding agent", &block("text", &task))));
        parts.extend(self.footer());
        parts.join("\n\n") + "\n"
    }

    fn counts(&self) -> String {
        let is_aside = |it: &&Finding| Group::of(it) >= Group::Warning;
        let promises = wording::promise_tally(self.record);
        let promises = if promises.is_empty() { promises } else { format!("promises: {promises}") };
        let layers =
            self.record.layers.iter().map(|layer| format!("{} {}", layer.name, layer.status.as_str()));
        let mut parts = vec![wording::tally(self.record.findings.iter().filter(is_aside)), promises];
        parts.retain(|part| !part.is_empty());
        parts.push(Vec::from_iter(layers).join(", "));
        format!(
            "{} The full report lists these, and what was not checked.",
            text::sentence(&parts.join("; "))
        )
    }

    fn notes(&self) -> Vec<String> {
        let notes = wording::notes(self.record);
        notes.iter().take(self.items.max(5)).map(|note| format!("> {}", prose(note, 800))).collect()
    }

    fn verdict(&self) -> String {
        let record = self.record;
        let mark = match record.verdict {
            Verdict::Pass => "✅",
            Verdict::Fail => "❌",
            Verdict::Incomplete => "⚠️",
        };
        let project = record.links.as_ref().and_then(|links| links.project.as_deref());
        let subject = [
            project.map(|project| format!(" {}", code(project))),
            record.commit.as_deref().map(|commit| format!(" commit {}", code(short(commit)))),
            wording::target(record).map(|target| format!(" at {}", code(&text::clip(target, 200)))),
            wording::base(record).map(|base| format!(", compared with {}", code(base))),
        ];
        let subject: String = subject.into_iter().flatten().collect();
        let subject = if subject.is_empty() { " this project" } else { &subject };
        format!("## {mark} {}\n\n**thirdbutton** checked{subject}.", wording::headline(record))
    }

    /// The layers, and what the finished ones left out.
    fn coverage(&self) -> String {
        let rows = self.record.layers.iter().map(|layer| {
            let mark = match layer.status {
                LayerStatus::Passed => "✅",
                LayerStatus::Failed => "❌",
                LayerStatus::Incomplete => "⚠️",
                LayerStatus::Skipped => "➖",
            };
            let (status, tally) = (layer.status.as_str(), wording::layer_tally(self.record, layer));
            let summary = markdown(&text::clip(&wording::layer_summary(layer), 110));
            format!("\n| {} | {mark}&nbsp;{status} | {tally} | {summary} |", layer.name)
        });
        let table =
            format!("| Layer | Result | Findings | Checked |\n|---|---|---|---|{}", rows.collect::<String>());
        let gaps = self.gaps().filter(|_| self.record.is_complete());
        let gaps = gaps.map(|items| format!("\n\nNot checked:\n\n{}", items.join("\n")));
        folded("What was checked", &(table + &gaps.unwrap_or_default()))
    }

    fn group(&self, group: Group) -> Option<String> {
        let findings = group.findings(self.record);
        let items = self.list(&findings, |finding| self.finding(finding))?;
        Some(format!("### {} ({})\n\n{}", group.heading(), findings.len(), fold_rest(&items, "\n\n")))
    }

    fn changes(&self) -> Option<String> {
        let changes = wording::changes(self.record);
        let items = self.list(&changes, |change| {
            let pictures = if change.pictures.is_empty() { "" } else { " · pictures in report.html" };
            let place = self.place(&change.file, change.line);
            format!(
                "- {}<br>{place} · {}{pictures}",
                prose(&change.summary, 500),
                wording::change_label(change)
            )
        })?;
        let heading = wording::changes_heading(self.record);
        Some(format!("### {heading} ({})\n\n{}", changes.len(), fold_rest(&items, "\n")))
    }

    /// A group that asks nothing of the reader.
    fn aside(&self, group: Group) -> Option<String> {
        let findings = group.findings(self.record);
        let items = self.list(&findings, |finding| self.finding_in_short(finding))?;
        Some(folded(&format!("{} ({})", group.heading(), findings.len()), &items.join("\n")))
    }

    fn list<T>(&self, all: &[T], show: impl Fn(&T) -> String) -> Option<Vec<String>> {
        let rest = all.len().checked_sub(self.items).filter(|rest| *rest > 0);
        let rest = rest.map(|rest| format!("- … and {rest} more in the record."));
        (!all.is_empty()).then(|| all.iter().take(self.items).map(show).chain(rest).collect())
    }

    fn finding(&self, finding: &Finding) -> String {
        let page =
            finding.url.as_deref().map(|url| format!(" on {}", code(&text::clip(&wording::page(url), 120))));
        let times = Some(finding.occurrences.len()).filter(|times| *times > 1);
        let times = times.map(|times| format!(", {}", count(times, "time")));
        let why = finding.reason.as_deref().map(|reason| format!("<br>{}", prose(reason, 400)));
        let edit = finding.evidence.changed_line.as_ref();
        let edit = edit.map(|edit| {
            format!("<br>Changed at {}: {}", self.place(&edit.file, edit.line), code(&edit.code))
        });
        let summary = format!(
            "{}<br>{}{}{} · {}{}{}",
            sentence(&finding.failure),
            self.place(&finding.file, finding.line),
            page.unwrap_or_default(),
            times.unwrap_or_default(),
            code(&finding.rule),
            edit.unwrap_or_default(),
            why.unwrap_or_default()
        );
        format!("- {summary}\n{}", indented(&folded("Evidence", &self.evidence(finding))))
    }

    fn finding_in_short(&self, finding: &Finding) -> String {
        let is_told = self.detail == Detail::Full || finding.state == State::Undecided;
        let why =
            finding.reason.as_deref().filter(|_| is_told).map(|reason| format!("<br>{}", prose(reason, 400)));
        format!(
            "- {}<br>{} · {} · id {}{}",
            sentence(&finding.failure),
            self.place(&finding.file, finding.line),
            code(&finding.rule),
            code(&finding.id),
            why.unwrap_or_default()
        )
    }

    fn evidence(&self, finding: &Finding) -> String {
        let evidence = &finding.evidence;
        let mut parts = Vec::new();
        // An annotation shows the code, so a shorter report leaves it out.
        let (is_full, most) =
            (self.detail == Detail::Full, |most| if self.detail == Detail::Full { most } else { 2 });
        parts.extend(
            evidence.snippet.iter().filter(|_| is_full).map(|snippet| block("", &wording::numbered(snippet))),
        );
        let steps = wording::steps(finding);
        let steps = steps.iter().take(20).zip(1..).map(|(step, n)| format!("{n}. {}", prose(step, 200)));
        parts.push(steps.collect::<Vec<_>>().join("\n"));
        let seen = evidence.observed.iter().take(most(8)).map(|seen| prose(seen, 400));
        let trace = evidence.trace.iter().take(most(6));
        let trace =
            trace.map(|clue| format!("{}: {}", self.place(&clue.file, clue.line), prose(&clue.says, 300)));
        let others = finding.occurrences.iter().take(5).filter(|_| is_full && finding.occurrences.len() > 1);
        let others =
            others.map(|other| format!("Shows at {}", code(&text::clip(&wording::occurrence(other), 300))));
        parts.push(
            seen.chain(trace).chain(others).map(|line| format!("- {line}")).collect::<Vec<_>>().join("\n"),
        );
        parts.extend(
            evidence.suggestion.iter().map(|suggestion| format!("**To fix it:** {}", prose(suggestion, 500))),
        );
        parts.extend(evidence.take_back.iter().map(|diff| block("diff", &text::clip(diff, 3000))));
        let again = wording::replay_command(finding, "record.json".as_ref());
        parts.extend(again.map(|command| format!("Check it again: {}", code(&command))));
        let how =
            if is_full { wording::HOW_TO_DISMISS } else { "If it is meant, add to `.thirdbutton.yml`:" };
        parts.push(format!("{}\n\n{}", sentence(how), block("yaml", &wording::dismissal(finding))));
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n")
    }

    /// A link to the line on GitHub, unless the file is only a served path.
    fn place(&self, file: &str, line: Option<u32>) -> String {
        let shown = code(&format!(
            "{}{}",
            text::clip(file, 200),
            line.map(|line| format!(":{line}")).unwrap_or_default()
        ));
        wording::source_link(self.record, file, line)
            .map_or(shown.clone(), |link| format!("[{shown}]({link})"))
    }

    fn repair(&self) -> Option<String> {
        let repair = self.record.repair.as_ref()?;
        let fixed = Group::Fixed.findings(self.record);
        let items = self.list(&fixed, |finding| self.finding_in_short(finding));
        if items.is_none() && repair.attempts.is_empty() && repair.notes.is_empty() {
            return None;
        }
        let mut parts = vec![format!("### Fixed ({})", fixed.len())];
        parts.extend(items.map(|items| fold_rest(&items, "\n")));
        parts.extend(self.how_to_take(repair));
        parts.extend(repair.notes.iter().take(self.items).map(|note| format!("> {}", prose(note, 600))));
        if !repair.diff.is_empty() && self.detail != Detail::Bare {
            parts.push(folded("The diff", &self.diff(&repair.diff)));
        }
        let attempts = self.list(&repair.attempts, |attempt| {
            let title = format!("- **{}.** {}", wording::attempt_title(attempt), prose(&attempt.reason, 600));
            match attempt.diff.is_empty() {
                true => title,
                false => format!("{title}\n\n{}\n", indented(&self.diff(&attempt.diff))),
            }
        });
        parts.extend(
            attempts
                .filter(|_| self.detail == Detail::Full)
                .map(|items| folded(&count(repair.attempts.len(), "attempt"), &items.join("\n"))),
        );
        Some(parts.join("\n\n"))
    }

    fn diff(&self, diff: &str) -> String {
        let lines: Vec<_> = diff.lines().take(10 * self.items).map(|line| text::clip(line, 240)).collect();
        let rest = if diff.lines().count() > lines.len() { "\n… the rest is in the record." } else { "" };
        block("diff", &format!("{}{rest}", lines.join("\n")))
    }

    fn how_to_take(&self, repair: &Repair) -> Option<String> {
        let Some(branch) = &repair.branch else {
            let saved = "The fixes are in `fixes.patch`, in the output folder. Take them with `git apply`.";
            return (!repair.diff.is_empty()).then(|| saved.to_owned());
        };
        let state = format!(
            "The fixes are on {}, whose verdict is **{}**. This commit stays red until they are merged.",
            code(branch),
            repair.verdict.as_str()
        );
        let Some(links) = &self.record.links else {
            return Some(format!("{state}\n\n{}", block("sh", &format!("git merge --no-ff {branch}"))));
        };
        if let Some(pull_request) = &links.fixes {
            return Some(format!("{state} To take them, merge [this pull request]({pull_request})."));
        }
        let from = links.branch.as_deref().or(self.record.commit.as_deref()).unwrap_or_default();
        let compare = format!("{}/compare/{}...{}", links.repository, url_path(from), url_path(branch));
        // A host may refuse to deploy a tip whose author, as ours, has no account.
        let command = block("sh", &format!("git pull --no-rebase --no-ff origin {branch} && git push"));
        Some(format!("{state} [Compare]({compare}), and take them with:\n\n{command}"))
    }

    fn promises(&self) -> Option<String> {
        let mut promises: Vec<_> = self.record.promises.iter().collect();
        promises.sort_by_key(|promise| promise.status != PromiseStatus::Broken);
        let rows = promises.iter().take(self.items).map(|promise| {
            let mark = match promise.status {
                PromiseStatus::Kept => "✅&nbsp;kept",
                PromiseStatus::Broken => "❌&nbsp;broken",
                PromiseStatus::NotChecked => "➖&nbsp;not&nbsp;checked",
            };
            let cell = |text: &str| markdown(&text::clip(text, 200));
            let why = promise.reason.as_deref().map(|reason| format!("<br>{}", cell(reason)));
            let detail = cell(&promise.claim) + &why.unwrap_or_default();
            format!(
                "\n| {mark} | {} | {}:{} | {detail} |",
                cell(&promise.quote),
                cell(&promise.source),
                promise.line
            )
        });
        let table =
            format!("| Result | Promise | Where | Checked |\n|---|---|---|---|{}", rows.collect::<String>());
        (!promises.is_empty())
            .then(|| folded(&format!("Promises: {}", wording::promise_tally(self.record)), &table))
    }

    fn gaps(&self) -> Option<Vec<String>> {
        self.list(&wording::gaps(self.record), |(layers, gap)| format!("- **{layers}:** {}", prose(gap, 600)))
    }

    /// Why a layer could not finish stands in the open.
    fn unfinished(&self) -> Option<String> {
        let items = if self.detail == Detail::Full { self.items } else { self.items.min(UNFOLDED) };
        let gaps = Self { items, ..*self }.gaps().filter(|_| !self.record.is_complete())?;
        Some(format!("### Not checked\n\n{}", fold_rest(&gaps, "\n")))
    }

    fn footer(&self) -> Option<String> {
        let run = self.record.links.as_ref().and_then(|links| links.run.as_ref());
        let run = run.map(|run| format!("[The run, with its report and screenshots]({run})"));
        let parts: Vec<_> =
            run.into_iter().chain(wording::accounts(self.record).iter().map(|fact| markdown(fact))).collect();
        (!parts.is_empty()).then(|| format!("<sub>{}</sub>", parts.join(" · ")))
    }
}

fn prose(text: &str, limit: usize) -> String {
    sentence(&text::clip(text, limit))
}

fn folded(title: &str, body: &str) -> String {
    format!("<details><summary>{title}</summary>\n\n{body}\n\n</details>")
}

fn fold_rest(items: &[String], separator: &str) -> String {
    match items.split_at_checked(UNFOLDED).filter(|(_, rest)| rest.len() > 1) {
        Some((first, rest)) => {
            format!("{}\n\n{}", first.join(separator), folded("More", &rest.join(separator)))
        }
        None => items.join(separator),
    }
}

/// As the continuation of a list's item.
fn indented(text: &str) -> String {
    let indent = |line: &str| if line.is_empty() { String::new() } else { format!("  {line}") };
    text.lines().map(indent).collect::<Vec<_>>().join("\n")
}
