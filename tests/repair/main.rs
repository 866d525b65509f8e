//! Repair, through the real binary, real git and a real browser. Only the model is scripted.

#[path = "../support/model.rs"]
mod model;
#[path = "../support/mod.rs"]
mod support;

mod cheats;
mod guard;
mod interruptions;
mod mechanical;
mod patches;
mod reach;
mod regressions;
mod rounds;
mod story;
mod timing;

use model::{Format, ModelServer, Reply};
use serde_json::{Value, json};
use support::{Project, Run, text};

/// A model that reviews nothing and minds no side effect, for tests of the fixer.
fn model_server() -> ModelServer {
    let model = ModelServer::start(Format::Anthropic);
    model.quiet_reviewer().always("intent", Reply::answer(json!({ "announced": true, "harmful": false })));
    model
}

/// An answer that makes each `(file, old, new)` edit. With no `old`, it adds the file.
fn answer(summary: &str, edits: &[(&str, &str, &str)]) -> Value {
    let (added, edited): (Vec<_>, Vec<_>) = edits.iter().partition(|(_, old, _)| old.is_empty());
    let edit =
        |(file, old, new): &(&str, &str, &str)| json!({ "file": file, "line": 0, "old": old, "new": new });
    let add = |(path, _, content): &(&str, &str, &str)| json!({ "path": path, "content": content });
    json!({
        "cause": "As scripted.",
        "summary": summary,
        "basis": null,
        "edits": edited.into_iter().map(edit).collect::<Vec<_>>(),
        "new_files": added.into_iter().map(add).collect::<Vec<_>>(),
        "needs_person": null,
    })
}

fn patch(summary: &str, edits: &[(&str, &str, &str)]) -> Reply {
    Reply::answer(answer(summary, edits))
}

#[track_caller]
fn attempts(run: &Run) -> &[Value] {
    run.record["repair"]["attempts"].as_array().unwrap_or_else(|| panic!("no repair\n{run}"))
}

/// `kind number outcome` of each attempt, in order.
#[track_caller]
fn assert_story(run: &Run, expected: &[&str]) {
    let tell = |it: &Value| format!("{} {} {}", text(&it["kind"]), it["number"], text(&it["outcome"]));
    let story: Vec<_> = attempts(run).iter().map(tell).collect();
    assert_eq!(story, expected, "{run}{:#}", run.record["repair"]);
}

fn notes(run: &Run) -> String {
    run.record["repair"]["notes"].to_string()
}

#[track_caller]
fn branch(run: &Run) -> &str {
    run.record["repair"]["branch"]
        .as_str()
        .unwrap_or_else(|| panic!("no branch\n{run}{:#}", run.record["repair"]))
}

/// The subjects of the side branch's commits, oldest first.
#[track_caller]
fn subjects(project: &Project, run: &Run) -> Vec<String> {
    let log = project.git(&["log", "--reverse", "--format=%s", &format!("main..{}", branch(run))]);
    log.lines().map(str::to_owned).collect()
}

/// The user's branch, index and work tree.
fn own_state(project: &Project) -> (String, Vec<u8>, String) {
    let index = std::fs::read(project.path().join(".git/index")).unwrap();
    let status = project.git(&["--no-optional-locks", "status", "--porcelain", "--branch", "--ignored"]);
    (project.git(&["rev-parse", "HEAD"]), index, status)
}

#[track_caller]
fn assert_no_branch(project: &Project, run: &Run) {
    assert!(run.record["repair"]["branch"].is_null(), "{:#}", run.record["repair"]);
    assert_eq!(project.git(&["branch", "--list", "thirdbutton/*"]), "");
}
