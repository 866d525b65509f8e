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

static PLACE_ALONE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\S+\.[a-z]+(:\d+)*$").expect("valid pattern"));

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
        let lines = without_warnings(&log).into_iter().filter(|line| !NOISE.is_match(line));
        Self(lines.map(|line| text::clip(line.trim_end(), 300)).collect())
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
        static ANNOUNCES: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i)^\W*(error during build|failed to (compile|type check))[.:]?$")
                .expect("valid pattern")
        });
        // What a tool prints before it says that it failed did not make it fail.
        let announced = self.0.iter().position(|line| ANNOUNCES.is_match(line.trim()));
        let after = announced.filter(|at| self.0[at + 1..].iter().any(|line| is_error(line)));
        let Some(first) = after.or_else(|| self.0.iter().position(|line| is_error(line))) else {
            return &self.0[self.0.len().saturating_sub(SHOWN)..];
        };
        // Compilers put the place on a line of its own above the message.
        let place = (first.saturating_sub(4)..first).rfind(|above| PLACE_ALONE.is_match(&self.0[*above]));
        &self.0[place.filter(|_| after.is_none()).unwrap_or(first)..]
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

/// A warning goes with the indented lines that quote its code, and with a place that heads nothing else.
fn without_warnings(log: &str) -> Vec<&str> {
    static WARNING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^\W*(\d+:\d+\s+|\S+:\d+:? )?(\w*warn(ing)?s?\b|\(!\))|^\(!\)")
            .expect("valid pattern")
    });
    let indent = |line: &str| line.len() - line.trim_start().len();
    let (mut kept, mut warning, mut is_only_warned) = (Vec::<&str>::new(), None, false);
    for line in log.split(['\n', '\r']).filter(|line| !line.trim().is_empty()) {
        if warning.is_some_and(|depth| indent(line) > depth) {
            continue;
        }
        warning = WARNING.is_match(line).then(|| indent(line));
        if warning.is_some() {
            is_only_warned = kept.last().is_some_and(|last| PLACE_ALONE.is_match(last));
            continue;
        }
        if std::mem::take(&mut is_only_warned) && !line.trim_start().starts_with(|c: char| c.is_ascii_digit())
        {
            kept.pop();
        }
        kept.push(line);
    }
    kept
}

fn is_error(line: &str) -> bool {
    let lower = line.trim_start().to_ascii_lowercase();
    ERROR.is_match(line) && !lower.starts_with("> ") && !lower.starts_with("$ ") && !lower.contains("warn")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_above_the_error_is_not_blamed() {
        let tree = Tree::in_memory(&[("src/old.tsx", ""), ("src/new.tsx", "")]);
        for log in [
            "▲ [WARNING] Comparison is odd\n\n    src/old.tsx:4:2:\n      4 │ if (error == NaN)\n\n\
             ✘ [ERROR] Expected \";\"\n\n    src/new.tsx:9:1:",
            "Failed to compile.\n\n./src/old.tsx\n4:2  Warning: An image is slow.\n\n./src/new.tsx:9:1\nType error: no id",
            "src/old.tsx (4:2): Error when using sourcemap for reporting an error\nerror during build:\n\
             src/new.tsx (9:1): cannot find \"id\"",
        ] {
            assert_eq!(
                Log::new(log, &[]).location(&tree, ""),
                Some(Location::line("src/new.tsx", 9)),
                "{log}"
            );
        }
    }
}
