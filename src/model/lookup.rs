//! What a model may ask to see: the project's own files and, where allowed, their history.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::numbered;
use crate::repo::{Tree, Unreadable};
use crate::{redact, text};

const LINES_PER_READ: usize = 400;
const LONGEST_RESULT: usize = 24_000;
const MOST_MATCHES: usize = 60;
const MOST_PATHS: usize = 300;

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Lookup {
    /// Reads a file, from a line on.
    Read {
        path: String,
        #[serde(default)]
        line: u32,
    },
    /// Finds a literal text in every file, in any letter case.
    Search(String),
    /// Lists the files whose path contains this.
    List(String),
    /// Shows the commits that changed this file, or that added or removed this text.
    History(String),
}

/// What a conversation can look into.
pub struct LookupScope {
    pub tree: Arc<Tree>,
    pub history: bool,
    /// Whether Markdown is open. A reviewer must not read the author's claims in plans and READMEs.
    pub prose: bool,
}

impl LookupScope {
    pub fn instructions(&self) -> String {
        let history = if self.history { ", {\"history\": PATH_OR_TEXT}" } else { "" };
        format!(
            "To see more of the repository first, leave `result` null and fill `lookups` with any of \
             {{\"read\": {{\"path\": PATH, \"line\": FIRST_LINE}}}}, {{\"search\": LITERAL_TEXT}}, \
             {{\"list\": PART_OF_PATH}}{history}. Ask for all that you need at once. With your `result`, leave \
             `lookups` empty."
        )
    }

    /// A label for the result, and the result.
    pub async fn answer(&self, lookup: Lookup) -> (String, String) {
        let (tree, prose) = (self.tree.clone(), self.prose);
        let (label, found) = match lookup {
            Lookup::Read { path, .. } if !prose && is_prose(path.trim()) => {
                (format!("read {path}"), "Prose is not shown. Judge the code.".to_owned())
            }
            Lookup::Read { path, line } => (format!("read {path}"), read(&tree, &path, line)),
            Lookup::List(part) => (format!("list {part}"), list(&tree, &part)),
            Lookup::History(what) if self.history => (format!("history {what}"), history(&tree, &what).await),
            Lookup::History(what) => {
                (format!("history {what}"), "The history is not open to you.".to_owned())
            }
            Lookup::Search(needle) => {
                let label = format!("search {needle}");
                (
                    label,
                    tokio::task::spawn_blocking(move || search(&tree, &needle, prose))
                        .await
                        .unwrap_or_default(),
                )
            }
        };
        (label, if found.is_empty() { "Nothing was found.".to_owned() } else { found })
    }
}

/// Files that exist to hold secrets are not shown at all, since masks catch only what they recognise.
pub fn is_withheld(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let template = [".example", ".sample", ".template", ".dist"].iter().any(|ending| name.ends_with(ending));
    let secret = name.starts_with(".env")
        || [".env", ".pem", ".key", ".npmrc", ".dev.vars"].iter().any(|e| name.ends_with(e));
    secret && !template
}

fn is_prose(path: &str) -> bool {
    path.to_lowercase().ends_with(".md")
}

fn read(tree: &Tree, path: &str, line: u32) -> String {
    let path = path.trim().trim_start_matches("./");
    let source = match tree.read(path) {
        Ok(_) if is_withheld(path) => return "This file holds secrets and is not shown.".to_owned(),
        Ok(source) => source,
        Err(Unreadable::Missing) => return "The repository has no such file. Use list or search.".to_owned(),
        Err(why) => return format!("The file cannot be read: {why}."),
    };
    let all = numbered(source.text());
    let skipped = line.saturating_sub(1) as usize;
    let mut size = 0;
    let fits = |line: &&str| {
        size += line.len();
        size <= LONGEST_RESULT
    };
    let lines: Vec<_> = all.lines().skip(skipped).take(LINES_PER_READ).take_while(fits).collect();
    match (source.line_count() as usize).saturating_sub(skipped + lines.len()) {
        0 => lines.join("\n"),
        rest => format!("{}\n({} more)", lines.join("\n"), text::count(rest, "line")),
    }
}

fn list(tree: &Tree, part: &str) -> String {
    let part = part.trim_start_matches(['.', '/']).to_lowercase();
    let paths: Vec<_> = tree.files().iter().filter(|path| path.to_lowercase().contains(&part)).collect();
    text::list(&paths, MOST_PATHS)
}

fn search(tree: &Tree, needle: &str, prose: bool) -> String {
    let needle = needle.trim().to_lowercase();
    let mut matches = Vec::new();
    for path in tree
        .files()
        .iter()
        .filter(|path| !is_withheld(path) && (prose || !is_prose(path)) && !needle.is_empty())
    {
        let Ok(source) = tree.read(path) else { continue };
        if source.is_minified() || !source.text().to_lowercase().contains(&needle) {
            continue;
        }
        // Searching the masked text keeps a model from spelling out a secret by trying prefixes.
        for (line, number) in redact::text(source.text()).lines().zip(1..) {
            if line.to_lowercase().contains(&needle) {
                matches.push(format!("{path}:{number}: {}", text::clip(line.trim(), 200)));
            }
        }
        if matches.len() > MOST_MATCHES {
            matches.truncate(MOST_MATCHES);
            matches.push("(There are more. Search for a longer text.)".to_owned());
            break;
        }
    }
    matches.join("\n")
}

async fn history(tree: &Tree, what: &str) -> String {
    let Some(git) = tree.git() else { return "The project has no history.".to_owned() };
    let log =
        ["log", "-n8", "-p", "--relative", "--no-ext-diff", "--no-textconv", "--format=commit %h %as %s"];
    let scope = if tree.contains(what) {
        vec!["--".to_owned(), format!(":(literal){what}")]
    } else {
        vec![format!("-S{what}"), "--".to_owned(), ".".to_owned()]
    };
    let withheld =
        [".env*", "*.env", "*.pem", "*.key", ".npmrc"].map(|name| format!(":(exclude,glob)**/{name}"));
    match git.text(log.map(String::from).into_iter().chain(scope).chain(withheld)).await {
        Ok(log) => text::clip(&redact::text(&log), LONGEST_RESULT),
        Err(error) => format!("The history cannot be read: {error}"),
    }
}
