//! The browser and accessibility layers, through the real binary and real Chromium.

#[path = "../support/model.rs"]
mod model;
#[path = "../support/mod.rs"]
mod support;

mod accessibility;
mod changes;
mod controls;
mod exploring;
mod games;
mod gaps;
mod harm;
mod released;
mod resilience;
mod scripts;
mod waiting;
mod widgets;
mod wordless;

use support::{Project, Run, page};

/// The browser layer's run on one page with this body.
fn browse(body: &str) -> Run {
    Project::new(&[("index.html", &page("Home", body))]).check(&["--layers", "browser"])
}

/// `rule file:line` for each line of a fixture that ends in a comment naming a rule.
fn marked(project: &Project) -> Vec<String> {
    let mark = regex::Regex::new(r"(?://|<!--) ([a-z]+(?:-[a-z]+)+)(?: -->)?$").unwrap();
    let mut marks = Vec::new();
    for entry in std::fs::read_dir(project.path()).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        for (index, line) in project.read(&file).lines().enumerate() {
            marks.extend(mark.captures(line).map(|found| format!("{} {file}:{}", &found[1], index + 1)));
        }
    }
    assert!(!marks.is_empty());
    marks.sort();
    marks
}
