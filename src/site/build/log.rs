//! What a failed command's log says: the lines that matter, and the file that they name.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::record::Location;
use crate::repo::Tree;
use crate::{redact, text};

const SHOWN: usize = 14;

static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)error\b|\bERR[_!]|failed|not found|cannot|could not|can't|unexpected|fatal|exception|✘")
        .expect("valid pattern")
});
/// Lines that announce a failure without saying which.
static HERALD: LazyLock<Regex> = LazyLock::new(|| {
    let failed = r"(error during build|build failed( in .*| with .*)?|failed to (compile|type check)|build error occurred)[.:]?$";
    Regex::new(&format!(r"(?i)^\W*(x )?({failed}|npm (error|ERR!) code|error: (turbopack )?build failed|throw |failed to load config)"))
        .expect("valid pattern")
});

pub(super) struct Log(Vec<String>);

impl Log {
    /// `folders` are the scratch paths to take out.
    pub fn new(log: &str, folders: &[&Path]) -> Self {
        static NOISE: LazyLock<Regex> = LazyLock::new(|| {
            let npm = r"npm (warn|WARN|notice)|npm (error|ERR!) *($|A complete log|.*_logs|Lifecycle|path |workspace |location |command )";
            Regex::new(&format!(
                r"^\s*(at .*(node_modules|node:)|> \S+@|{npm}|\(node:\d+\)|Node\.js v|info Visit|$)"
            ))
            .expect("valid pattern")
        });
        let mut log = redact::text(&anstream::adapter::strip_str(log).to_string());
        for folder in folders {
            let folder = folder.to_string_lossy();
            let folder = folder.trim_end_matches('/');
            log = log
                .replace(&format!("file://{folder}/"), "")
                .replace(&format!("{folder}/"), "")
                .replace(folder, ".");
        }
        Self(
            log.split(['\n', '\r'])
                .filter(|line| !NOISE.is_match(line))
                .map(|line| text::clip(line.trim_end(), 300))
                .collect(),
        )
    }

    /// The line that blames the network, the disk or a missing toolchain.
    pub fn fault_of_the_machine(&self) -> Option<&str> {
        static MACHINE: LazyLock<Regex> = LazyLock::new(|| {
            let network = r"\b(ENOTFOUND|EAI_AGAIN|ETIMEDOUT|ECONNRESET|ENETUNREACH|E50[0234])\b|Failed to fetch .* from Google Fonts|npm (error|ERR!) code (ECONNREFUSED|E40[13])";
            let names = "npm|npx|node|pnpm|yarn|bunx?|deno|python3?|pip3?|uv|poetry|ruby|gem|bundle|jekyll|php|composer|hugo|zola|go|cargo|make|g?cc|java|mvn|dotnet|docker";
            let versions = r#"Node\.js (version|v[\d.]+ is not supported)|engine "node" is incompatible|UNSUPPORTED_ENGINE|not allowed in NODE_OPTIONS|compatible with this Hugo|externally-managed-environment|[Rr]equires(-| a different )Python"#;
            let tools = format!(r"\b({names}): (command )?not found|{versions}");
            Regex::new(&format!(r"{network}|{tools}|\b(ENOSPC|EADDRINUSE)\b|No space left|Address already in use|heap out of memory")).expect("valid pattern")
        });
        self.0.iter().find(|line| MACHINE.is_match(line)).map(|line| line.trim())
    }

    /// From the first error on, or the end of the log if it names none.
    fn tail(&self) -> &[String] {
        static PLACE_ALONE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^\S+\.[a-z]+(:\d+)*$").expect("valid pattern"));
        let Some(first) = self.0.iter().position(|line| is_error(line)) else {
            return &self.0[self.0.len().saturating_sub(SHOWN)..];
        };
        // Compilers put the place on a line of its own above the message.
        let place = (first.saturating_sub(4)..first).find(|above| PLACE_ALONE.is_match(&self.0[*above]));
        &self.0[place.unwrap_or(first)..]
    }

    pub fn telling_lines(&self) -> Vec<String> {
        self.tail().iter().take(SHOWN).cloned().collect()
    }

    /// The one line that says most.
    pub fn gist(&self) -> Option<String> {
        let mut lines = self
            .tail()
            .iter()
            .skip_while(|line| !is_error(line))
            .take(SHOWN)
            .filter(|line| !HERALD.is_match(line.trim()));
        let line = lines.clone().find(|line| is_error(line)).or(lines.next()).or(self.0.last())?;
        Some(text::clip(line.trim().trim_start_matches("npm error ").trim_start_matches("npm ERR! "), 220))
    }

    /// The first of the project's files that the error names. Paths may be relative to the package in `folder`.
    pub fn location(&self, tree: &Tree, folder: &str) -> Option<Location> {
        static PLACE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"([\w@.][\w@./+\[\]()-]*\.[a-z]{1,6})(?:(?::|\(| \(|", line )(\d+))?"#)
                .expect("valid pattern")
        });
        let is_echo = |line: &&String| line.starts_with("> ") || line.starts_with("$ ");
        let mut places = Vec::new();
        for found in self
            .tail()
            .iter()
            .take(3 * SHOWN)
            .filter(|line| !is_echo(line))
            .flat_map(|line| PLACE.captures_iter(line))
        {
            let path = found[1].trim_start_matches("./");
            let file =
                [format!("{folder}{path}"), path.to_owned()].into_iter().find(|file| tree.contains(file));
            places.extend(file.map(|file| Location {
                file,
                line: found.get(2).and_then(|line| line.as_str().parse().ok()),
            }));
        }
        places.into_iter().min_by_key(|place| place.line.is_none())
    }
}

fn is_error(line: &str) -> bool {
    let lower = line.trim_start().to_ascii_lowercase();
    ERROR.is_match(line) && !lower.starts_with("> ") && !lower.starts_with("$ ") && !lower.contains("warn")
}
