//! Serving, building and crawling a site, and the links layer.

mod apps;
mod builds;
mod faults;
mod frameworks;
mod large;
mod links;
mod metadata;
mod previews;
mod sitemaps;
mod stacks;
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use support::{Project, Run, place, text};

impl Project {
    fn links(&self, args: &[&str]) -> Run {
        self.check(&[&["--layers", "links"], args].concat())
    }
}

impl Run {
    /// `grade rule file:line` of every finding, sorted. The grade is its severity, or `undecided`.
    fn summary(&self) -> Vec<String> {
        let line = |finding: &Value| {
            let grade =
                if finding["state"] == "undecided" { &finding["state"] } else { &finding["severity"] };
            format!("{} {} {}", text(grade), text(&finding["rule"]), place(finding))
        };
        let mut lines: Vec<_> = self.findings().iter().map(line).collect();
        lines.sort();
        lines
    }

    #[track_caller]
    fn assert_summary(&self, expected: &[&str]) {
        let mut expected = expected.to_vec();
        expected.sort_unstable();
        assert_eq!(self.summary(), expected, "{self}");
    }

    /// The finding whose sentence holds `words`.
    #[track_caller]
    fn saying(&self, words: &str) -> &Value {
        let found = self.findings().iter().find(|finding| text(&finding["failure"]).contains(words));
        found.unwrap_or_else(|| panic!("no finding says {words:?}\n{self}"))
    }

    /// The links layer's `field` holds `words`.
    #[track_caller]
    fn assert_says(&self, field: &str, words: &str) -> &Self {
        assert!(self.layer("links")[field].to_string().contains(words), "{field} lacks {words:?}\n{self}");
        self
    }

    /// Makes every finding's edits in the project, the last line first.
    fn apply_edits(&self, project: &Project) {
        let all = self.findings().iter().filter_map(|finding| finding["evidence"]["edits"].as_array());
        let mut edits: Vec<&Value> = all.flatten().collect();
        edits.sort_by_key(|edit| std::cmp::Reverse(edit["line"].as_u64()));
        for edit in edits {
            let source = project.read(text(&edit["file"]));
            let above = edit["line"].as_u64().unwrap() as usize - 1;
            let (before, rest) =
                source.split_at(source.split_inclusive('\n').take(above).map(str::len).sum());
            project.write(
                text(&edit["file"]),
                before.to_owned() + &rest.replacen(text(&edit["old"]), text(&edit["new"]), 1),
            );
        }
    }
}

/// A page with `head` on its second line and `body` from its third.
fn page_with(head: &str, body: &str) -> String {
    format!(
        "<!doctype html><html lang=\"en\"><head><meta charset=\"utf-8\">\n{head}\n</head><body>{body}</body></html>\n"
    )
}

/// A head that draws no finding.
fn head(title: &str) -> String {
    format!(
        "<title>{title}</title><meta name=\"description\" content=\"About {title}\"><link rel=\"icon\" href=\"data:,\">"
    )
}

fn lines(lines: &[&str]) -> String {
    lines.join("\n")
}
