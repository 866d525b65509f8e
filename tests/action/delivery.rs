//! How proven fixes reach the pull request.

use serde_json::json;

use crate::github::Fault;
use crate::job::{Ended, Pull, add_link, assert_has, site};
use crate::model::{Format, ModelServer, Reply};
use crate::support::text;

const BRANCH: &str = "thirdbutton/pr-7";

/// Its link has the wrong letter case, which needs no model to mend.
fn mendable_pull() -> Pull {
    Pull::open(site(), |project| add_link(project, "index.html", "Pricing.html"))
}

fn repair(pull: &Pull, mode: &str) -> Ended {
    pull.job().inputs(&[("fix", mode)]).run()
}

fn side_branch(pull: &Pull) -> String {
    pull.remote.git(&["for-each-ref", "--format=%(objectname)", "refs/heads/thirdbutton"])
}

#[track_caller]
fn assert_only_a_patch(ended: &Ended, why: &str) {
    assert_eq!((ended.status, ended.outputs["fix-branch"].as_str()), (1, ""));
    assert_has(&ended.record["repair"]["notes"].to_string(), why);
    let patch = ended.report_folder().join("fixes.patch");
    ended.files.git(&["-C", "workspace", "apply", "--check", patch.to_str().unwrap()]);
}

#[test]
fn the_side_branch_is_pushed_replaced_and_retired() {
    let mut pull = mendable_pull();
    let ended = repair(&pull, "");
    let tip = side_branch(&pull);
    assert_eq!(
        (ended.assert_status(1).record["repair"]["commit"].as_str(), ended.outputs["fix-branch"].as_str()),
        (Some(&*tip), BRANCH)
    );
    assert_eq!(
        pull.remote.git(&["rev-parse", &format!("{tip}^"), "feature"]),
        format!("{0}\n{0}", pull.head)
    );
    assert_eq!(
        [pull.checks(&pull.head), pull.checks(&tip)],
        [["thirdbutton: failure"], ["thirdbutton: success"]]
    );
    assert_eq!(pull.github.state().annotations.len(), 1);
    assert_has(&pull.github.state().comment_history[0], "Repair is under way");
    for part in [
        "1 with a fix ready",
        "/compare/feature...thirdbutton/pr-7)",
        "+<a href=\"pricing.html\">More",
        "Round 1: fixed",
    ] {
        assert_has(&pull.comment(), part);
    }

    pull.push(|project| project.write("notes.txt", "More work"));
    repair(&pull, "");
    assert_eq!(pull.remote.git(&["rev-parse", &format!("{BRANCH}^")]), pull.head);

    pull.push(|project| project.replace("index.html", "Pricing.html", "pricing.html"));
    repair(&pull, "").assert_status(0);
    assert_eq!(side_branch(&pull), "");
}

#[test]
fn someone_elses_commit_is_never_overwritten() {
    let pull = mendable_pull();
    let theirs = pull.clone.git(&["commit-tree", "-p", "HEAD", "-m", "By hand", "HEAD^{tree}"]);
    pull.clone.git(&["push", "-q", "origin", &format!("{theirs}:refs/heads/by-hand")]);
    let (remote, commit) = (pull.remote.path().to_owned(), theirs.clone());
    pull.github.state().before("git push", 1, move |_| {
        let update =
            std::process::Command::new("git").current_dir(remote).args(["branch", BRANCH, &commit]).status();
        assert!(update.unwrap().success());
        None
    });
    assert_only_a_patch(&repair(&pull, ""), "at the same moment");
    assert_only_a_patch(&repair(&pull, ""), "someone else has committed to it");
    assert_eq!(side_branch(&pull), theirs);
}

#[test]
fn a_refused_push_leaves_the_patch_and_says_why() {
    let pull = mendable_pull();
    pull.github.state().granted[0] = "contents: read";
    assert_only_a_patch(&repair(&pull, ""), "Add `contents: write`");
    assert_has(&pull.comment(), "Add `contents: write`");
}

#[test]
fn a_head_that_moves_during_repair_gets_no_branch() {
    let pull = mendable_pull();
    pull.github.state().before("POST issues/7/comments", 1, |state| {
        state.pulls[0]["head"]["sha"] = json!("1".repeat(40));
        None
    });
    assert_only_a_patch(&repair(&pull, ""), "has a newer commit");
    assert!(side_branch(&pull).is_empty() && !pull.comment().contains("under way"));
}

#[test]
fn the_fixes_can_come_as_one_pull_request() {
    let pull = mendable_pull();
    pull.github.state().may_open_pull_requests = false;
    repair(&pull, "pull-request");
    assert_has(&pull.comment(), "Allow GitHub Actions to create");
    assert_has(&pull.comment(), "[Compare](");

    pull.github.state().may_open_pull_requests = true;
    pull.github.state().fail("POST pulls", 1, Fault::LostReply);
    (0..2).for_each(|_| drop(repair(&pull, "pull-request")));
    let [_, offer] = &pull.github.state().pulls.clone()[..] else { panic!("expected one more pull request") };
    assert_eq!([text(&offer["head"]["ref"]), text(&offer["base"]["ref"])], [BRANCH, "feature"]);
    assert_has(&pull.comment(), &format!("/pull/{})", offer["number"]));
}

#[test]
fn our_own_branch_is_never_repaired() {
    let pull = mendable_pull();
    pull.github.state().pulls[0]["head"]["ref"] = json!("thirdbutton/pr-3");
    let ended = repair(&pull, "");
    ended.assert_note("one of thirdbutton's own branches");
    assert!(ended.record["repair"].is_null() && side_branch(&pull).is_empty());
}

#[test]
fn a_failure_is_not_paid_for_again_until_its_files_change() {
    let mut pull = Pull::with_dead_link();
    let model = ModelServer::start(Format::OpenAi);
    let edit = json!({ "file": "index.html", "line": 3, "old": "warehouse.html", "new": "depot.html" });
    let useless =
        Reply::answer(json!({ "cause": "A wrong name", "summary": "Rename the link", "edits": [edit] }));
    model.always("fixer", useless.clone()).always("escalation", useless);
    let requests_after_a_run = |pull: &Pull| {
        pull.job()
            .inputs(&[("fix", "branch"), ("model", model.name), ("model-url", &model.url)])
            .run()
            .assert_status(1);
        model.requests_of("fixer").len()
    };
    let first = requests_after_a_run(&pull);
    for _ in 0..2 {
        pull.push(|project| project.write("notes.txt", project.git(&["rev-parse", "HEAD"])));
        assert_eq!(requests_after_a_run(&pull), first);
    }
    pull.push(|project| project.replace("index.html", "More", "Our warehouse"));
    assert!(requests_after_a_run(&pull) > first && first > 0);
}

#[test]
fn a_models_fix_is_proven_again_on_the_next_push_without_the_model() {
    let mut pull = Pull::with_dead_link();
    let model = ModelServer::start(Format::OpenAi);
    let edit = json!({ "file": "index.html", "line": 3, "old": "warehouse.html", "new": "pricing.html" });
    model.on("fixer", [Reply::answer(json!({ "summary": "Link to the prices", "edits": [edit] }))]);
    let inputs = [("fix", "branch"), ("model", model.name), ("model-url", &model.url)];
    pull.job().inputs(&inputs).run().assert_status(1);

    pull.push(|project| project.write("notes.txt", "More work"));
    pull.job().inputs(&inputs).run().assert_status(1);

    let tip = pull.remote.git(&["log", "-1", "--format=%P %s", &side_branch(&pull)]);
    assert_eq!((tip, model.requests().len()), (format!("{} Link to the prices", pull.head), 1));
}

#[test]
fn the_fixes_are_taken_by_a_merge_commit_and_a_refusal_for_workflows_is_named() {
    let pull = mendable_pull();
    repair(&pull, "branch");
    assert_has(&pull.comment(), &format!("git pull --no-rebase --no-ff origin {BRANCH}"));

    let pull = mendable_pull();
    let refusal = "refusing to allow a GitHub App to create or update workflow .github/workflows/a.yml without workflows permission";
    pull.remote.write("hooks/pre-receive", format!("#!/bin/sh\necho '{refusal}'\nexit 1\n"));
    let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(pull.remote.path().join("hooks/pre-receive"), executable).unwrap();
    assert_only_a_patch(&repair(&pull, "branch"), "which the job's token never may");
}
