//! The rules, for `explain`, SARIF and the manual.

use include_dir::{Dir, include_dir};

use crate::layers::{self, Rule};
use crate::record::{Layer, Severity};

static EXAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/examples/rules");

/// Markdown: the files of a small project on which the rule fires. axe-core's rules have none.
pub fn example(rule: &Rule) -> Option<&'static str> {
    Some(EXAMPLES.get_file(format!("{}.md", rule.id))?.contents_utf8()?.trim())
}

/// Its explanation and its example.
pub fn described(rule: &Rule) -> String {
    let example = example(rule).map(|example| format!("\n\nIt fires on this. {example}"));
    format!("{}{}", rule.explanation.trim(), example.unwrap_or_default())
}

/// Ours and axe-core's.
pub fn all() -> Vec<Rule> {
    layers::rules().chain(layers::accessibility::axe_rules()).copied().collect()
}

/// The error ends a sentence such as "The config names …".
pub fn find(name: &str) -> Result<Rule, String> {
    let all = all();
    all.iter().find(|rule| rule.id.eq_ignore_ascii_case(name.trim())).copied().ok_or_else(|| {
        let nearest = crate::text::nearest(name, all.iter().map(|rule| rule.id)).unwrap_or_default();
        format!("`{name}`, which is no rule. Did you mean `{nearest}`? `thirdbutton explain` lists them all.")
    })
}

pub fn severity(rule: &Rule) -> &'static str {
    match rule.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}

/// docs/rules.md.
pub fn manual() -> String {
    let mut page = "# Rules\n\n\
        <!-- Generated from the code by `make docs`. -->\n\n\
        An error fails the run and a warning does not; [`severity` and `dismiss`](configuration.md#what-blocks) \
        change that. `thirdbutton explain RULE` prints any rule, and `thirdbutton explain` lists them all, \
        with those of axe-core, which are not repeated here.\n"
        .to_owned();
    for layer in Layer::ALL {
        let rules: Vec<_> = layers::rules().filter(|rule| rule.layer == layer).collect();
        page += &format!("\n## {layer}\n\n| Rule | Severity | Failure |\n|---|---|---|\n");
        for rule in &rules {
            page += &format!("| [`{0}`](#{0}) | {1} | {2} |\n", rule.id, severity(rule), rule.summary);
        }
        for rule in rules {
            page += &format!("\n### {}\n\n{}\n", rule.id, described(rule));
        }
    }
    page
}
