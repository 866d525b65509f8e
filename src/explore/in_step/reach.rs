//! The changed lines that can run in a browser, and which of them have.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use url::Url;

use super::server_code::ServerCode;
use crate::driver::inspect::CoveredScript;
use crate::driver::{CodePosition, Page};
use crate::process::lock;
use crate::record::{Location, MissedLines, Reach};
use crate::repo::{Change, ChangedFile, Source, Tree};
use crate::site::{Tracer, address, project};

/// Lines of the project, each with its offset in a served resource.
type Anchors = Arc<(Arc<Source>, Vec<(Location, usize)>)>;

pub struct ChangedCode<'a> {
    tracer: &'a Tracer,
    lines: BTreeSet<Location>,
    pub(super) server: ServerCode,
    may_restyle: bool,
    handles_dates: bool,
    anchors: Mutex<HashMap<String, Anchors>>,
    /// How many inputs ran each.
    runs: Mutex<BTreeMap<Location, usize>>,
}

impl<'a> ChangedCode<'a> {
    pub fn new(change: Option<&Change>, tree: &Tree, tracer: &'a Tracer) -> Self {
        let files = change.iter().flat_map(|change| &change.files);
        let files = files.filter(|file| !project::is_foreign(&file.path) && !project::is_test(&file.path));
        let server = ServerCode::new(files.clone(), tree);
        let lines = files.flat_map(|file| {
            let lines = tree.read(&file.path).map(|source| code_lines(file, &source)).unwrap_or_default();
            lines.into_iter().map(|line| Location::line(&file.path, line))
        });
        let any_file = |test: fn(&ChangedFile, &str) -> bool| {
            let passes =
                |file: &ChangedFile| tree.read(&file.path).is_ok_and(|source| test(file, source.text()));
            change.is_none_or(|change| change.files.iter().any(passes))
        };
        Self {
            tracer,
            lines: lines.collect(),
            server,
            may_restyle: any_file(restyles),
            handles_dates: any_file(handles_dates),
            anchors: Mutex::default(),
            runs: Mutex::default(),
        }
    }

    pub fn of_line(line: Location, tracer: &'a Tracer) -> Self {
        let (server, anchors, runs) = Default::default();
        Self { tracer, lines: [line].into(), server, may_restyle: false, handles_dates: false, anchors, runs }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Whether the change touches anything on which a layout may depend.
    pub(super) fn may_restyle(&self) -> bool {
        self.may_restyle
    }

    pub(super) fn handles_dates(&self) -> bool {
        self.handles_dates
    }

    /// Those that the page has run since it was last asked.
    pub async fn run_on(&self, page: &Page) -> BTreeSet<Location> {
        let mut ran = BTreeSet::new();
        let scripts =
            if page.counts_runs() { page.ranges_run().await.unwrap_or_default() } else { Vec::new() };
        for script in &scripts {
            let anchors = self.anchors_in(script).await;
            let (served, places) = &*anchors;
            let Some(start) = offset_of(served, &script.start).filter(|_| !places.is_empty()) else {
                continue;
            };
            let has_run =
                |offset: &usize| offset.checked_sub(start).is_some_and(|offset| script.count_at(offset) > 0);
            ran.extend(places.iter().filter(|(_, offset)| has_run(offset)).map(|(line, _)| line.clone()));
        }
        let mut runs = lock(&self.runs);
        ran.iter().for_each(|line| *runs.entry(line.clone()).or_default() += 1);
        ran
    }

    async fn anchors_in(&self, script: &CoveredScript) -> Anchors {
        if let Some(known) = lock(&self.anchors).get(&script.start.url) {
            return known.clone();
        }
        let found = async {
            let url: Url = script.start.url.parse().ok()?;
            let (served, places) =
                (self.tracer.served(&url).await?, self.tracer.served_positions(&url, &self.lines).await);
            let places =
                places.into_iter().filter_map(|(line, at)| Some((line, offset_of(&served, &at)?))).collect();
            Some((served, places))
        };
        let found = found.await.unwrap_or_else(|| (Arc::new(Source::new(String::new())), Vec::new()));
        lock(&self.anchors).entry(script.start.url.clone()).or_insert(Arc::new(found)).clone()
    }

    /// A line of a loaded file that its bundle leaves out, as it does a type, cannot run.
    fn runnable(&self) -> Vec<&Location> {
        let anchors = lock(&self.anchors);
        let served: BTreeSet<_> =
            anchors.values().flat_map(|anchors| &anchors.1).map(|(line, _)| line).collect();
        let loaded: BTreeSet<_> = served.iter().map(|line| &line.file).collect();
        let can_run = |line: &&Location| {
            served.contains(line) || (!loaded.contains(&line.file) && self.tracer.is_in_use(&line.file))
        };
        self.lines.iter().filter(can_run).collect()
    }

    /// Whether lines are left to run, and either none has run or the walk still finds something new.
    pub(super) fn calls_for_more(&self, is_gaining: bool) -> bool {
        let Reach { changed_lines, ran, .. } = self.reach();
        ran < changed_lines && (is_gaining || ran == 0)
    }

    pub fn reach(&self) -> Reach {
        let (runnable, runs) = (self.runnable(), lock(&self.runs));
        let missed: Vec<_> = runnable.iter().filter(|line| !runs.contains_key(line)).collect();
        let of_file = |same: &[&&Location]| MissedLines {
            file: same[0].file.clone(),
            lines: same.iter().filter_map(|line| line.line).collect(),
        };
        Reach {
            changed_lines: runnable.len(),
            ran: runnable.len() - missed.len(),
            missed: missed.chunk_by(|a, b| a.file == b.file).map(of_file).collect(),
        }
    }
}

fn restyles(file: &ChangedFile, now: &str) -> bool {
    let is_script =
        matches!(address::extension(&file.path).as_str(), "js" | "mjs" | "jsx" | "ts" | "tsx" | "md");
    !is_script || alters_a_line_with(file, now, &["class", "style", "idth", "media", "Media", "</"])
}

fn handles_dates(file: &ChangedFile, now: &str) -> bool {
    alters_a_line_with(file, now, &["Date", "Day", "Month", "ISO", "UTC", "dayjs", "moment("])
}

fn alters_a_line_with(file: &ChangedFile, now: &str, signs: &[&str]) -> bool {
    let [old, new] = [file.before.as_str(), now].map(|text| BTreeSet::from_iter(text.lines().map(str::trim)));
    old.symmetric_difference(&new).any(|line| signs.iter().any(|sign| line.contains(sign)))
}

/// In UTF-16 units, as V8 counts.
fn offset_of(served: &Source, at: &CodePosition) -> Option<usize> {
    let before = served.text().get(..served.line_start(at.line + 1)?)?;
    Some(if before.is_ascii() { before.len() } else { before.encode_utf16().count() } + at.column as usize)
}

/// The changed lines that hold script. Where lines were only taken out, their neighbour stands for them.
fn code_lines(file: &ChangedFile, source: &Source) -> BTreeSet<u32> {
    let (is_page, mut in_script) = match address::extension(&file.path).as_str() {
        "js" | "mjs" | "jsx" | "ts" | "tsx" | "vue" | "svelte" if !source.is_minified() => (false, true),
        "html" | "htm" => (true, false),
        _ => return BTreeSet::new(),
    };
    let mut code = BTreeSet::new();
    for (line, number) in source.text().lines().map(str::trim).zip(1..) {
        let opens = line.contains("<script") && !line.contains(" src=") && !line.contains("json");
        let is_comment =
            ["//", "/*", "*", "import ", "<script", "</script"].iter().any(|start| line.starts_with(start));
        if in_script && !is_comment && line.chars().any(char::is_alphanumeric) {
            code.insert(number);
        }
        in_script = if is_page {
            (in_script || opens) && !line.contains("</script")
        } else {
            in_script && !line.starts_with("<style")
        };
    }
    let neighbour = |line: &u32| {
        code.range(line..).next().filter(|next| *next == line).or(code.range(..line).next_back())
    };
    code.intersection(&file.added_lines)
        .chain(file.after_removals.iter().filter_map(neighbour))
        .copied()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_script_counts_and_a_removal_stands_at_its_neighbour() {
        let source = Source::new(
            "<p>Hello</p>\n<script>\n// Why.\nstart();\n}\nstop();\n</script>\n<p>Bye</p>".to_owned(),
        );
        let file = |added: &[u32], after_removals: &[u32]| ChangedFile {
            path: "index.html".to_owned(),
            old_path: None,
            deleted: false,
            before: String::new(),
            added_lines: added.iter().copied().collect(),
            after_removals: after_removals.iter().copied().collect(),
        };
        assert_eq!(Vec::from_iter(code_lines(&file(&[1, 2, 3, 5, 6, 7, 8], &[]), &source)), [6]);
        assert_eq!(Vec::from_iter(code_lines(&file(&[], &[5]), &source)), [4]);
    }
}
