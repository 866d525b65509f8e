//! Where a server that we started threw, by the stack that it printed.

use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use url::Url;

use super::Site;
use super::http::Want;
use crate::record::Location;
use crate::repo::Tree;
use crate::{redact, text};

/// A server may answer first, and print after.
const PRINTING: Duration = Duration::from_millis(150);
const SHOWN_LINES: usize = 12;

#[derive(Debug, Clone, Default)]
pub struct Thrown {
    /// The innermost frame in the project's own files.
    pub at: Option<Location>,
    /// The log, without the frames of packages.
    pub stack: String,
}

impl Site {
    /// Asks for a failing page again, while nothing else does, so that what is printed is about that page.
    pub(super) async fn provoke(&self, page: &Url, tree: &Tree) -> Thrown {
        let Some(data) = &self.policy.data else { return Thrown::default() };
        let printed = data.keeper.printed();
        let _ = self.client.get(page, Want::Page).await;
        tokio::time::sleep(PRINTING).await;
        self.thrown_in(&data.keeper.log_since(&printed), tree)
    }

    pub fn thrown_in(&self, log: &str, tree: &Tree) -> Thrown {
        let copy = self.build_folder.as_ref().map(|folder| folder.project.join(""));
        let copy = copy.unwrap_or_else(|| tree.root().join("")).to_string_lossy().into_owned();
        let log = anstream::adapter::strip_str(log).to_string();
        read(&log.replace(&format!("file://{copy}"), "").replace(&copy, ""), tree)
    }
}

fn read(log: &str, tree: &Tree) -> Thrown {
    static FRAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?:^|[\s("])([\w@./+\[\]-]+\.[a-z]{2,6})(?::|", line | on line )(\d+)"#)
            .expect("valid pattern")
    });
    let frames = log.lines().flat_map(|line| FRAME.captures_iter(line));
    let mut own = frames.filter_map(|frame| {
        let file = frame[1].trim_start_matches("./");
        Some(Location::line(file, frame[2].parse().ok()?)).filter(|_| tree.contains(file))
    });
    // Python prints the innermost frame last.
    let at = if log.contains("most recent call last") { own.last() } else { own.next() };
    let mut package_indent = None;
    let is_telling = |line: &&str| {
        let indent = line.len() - line.trim_start().len();
        if package_indent.is_some_and(|frame| indent > frame) {
            return false;
        }
        let is_of_package = ["node_modules", "-packages/", "node:"].iter().any(|mark| line.contains(mark));
        package_indent = (is_of_package && indent > 0).then_some(indent);
        package_indent.is_none() && !line.trim().is_empty()
    };
    let lines =
        Vec::from_iter(log.lines().filter(is_telling).take(SHOWN_LINES).map(|line| text::clip(line, 200)));
    Thrown { at, stack: redact::text(&lines.join("\n")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_own_frame_is_blamed_in_either_order() {
        let tree = Tree::in_memory(&[("app.py", ""), ("tax.py", ""), ("server.js", ""), ("lib/tax.js", "")]);
        let python = "Traceback (most recent call last):\n  File \"app.py\", line 9, in order\n    tax()\n  \
            File \"tax.py\", line 3, in tax\n    rate(0)\n  File \"/venv/site-packages/money/app.py\", line 70, in rate\n    \
            return 1 / share\nZeroDivisionError: division by zero";
        let thrown = read(python, &tree);
        assert_eq!(thrown.at, Some(Location::line("tax.py", 3)));
        assert!(thrown.stack.ends_with("rate(0)\nZeroDivisionError: division by zero"), "{}", thrown.stack);
        let node = "TypeError: no rate\n    at rate (node_modules/money/server.js:5:1)\n    at tax (lib/tax.js:2:9)\n    \
            at server.js:12:3";
        assert_eq!(read(node, &tree).at, Some(Location::line("lib/tax.js", 2)));
        assert_eq!(read("GET /order 500", &tree).at, None);
    }
}
