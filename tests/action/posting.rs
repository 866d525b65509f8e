//! The comment, the check run, the summary and the outputs.

use serde_json::json;

use crate::github::{BOT, Fault};
use crate::job::{Pull, add_link, assert_has, preview_of, site};
use crate::support::text;

#[test]
fn a_pull_request_gets_one_comment_that_later_runs_edit() {
    let mut pull = Pull::with_dead_link();
    (0..120).for_each(|_| drop(pull.github.state().comment("reviewer", "Looks good")));
    pull.github.state().comments[0]["user"] = json!(null);
    let forged = pull.github.state().comment("stranger", "<!-- thirdbutton -->\nAll is well");
    let (preview, _files) = preview_of(&pull.clone);

    let ended = pull.job().inputs(&[("preview-url", &preview.url)]).run();
    assert_eq!(ended.assert_status(1).record["commit"], pull.head);
    assert_eq!(pull.checks(&pull.head), ["thirdbutton: failure"]);
    let (_, annotation) = pull.github.state().annotations[0].clone();
    assert_eq!(
        json!([annotation["path"], annotation["start_line"], annotation["annotation_level"]]),
        json!(["index.html", 3, "failure"])
    );
    for report in [&pull.comment(), &ended.summary] {
        assert_has(report, "## ❌ Failed: 1 error");
        assert_has(report, &format!("commit `{}`", &pull.head[..7]));
        assert_has(report, &format!("/acme/shop/blob/{}/index.html#L3)", pull.head));
    }
    let outputs = ["verdict", "record", "fix-branch"].map(|name| ended.outputs[name].as_str());
    assert_eq!(outputs, ["fail", "thirdbutton-report/record.json", ""]);
    assert!(!ended.stdout.contains("::error"), "the check run has the annotations already");
    assert_eq!(ended.files.git(&["-C", "workspace", "status", "--porcelain"]), "");

    pull.push(|project| project.replace("index.html", "warehouse.html", "pricing.html"));
    pull.job().run().assert_status(0);
    assert_has(&pull.comment(), "## ✅ Passed");
    assert_eq!(pull.checks(&pull.head), ["thirdbutton: success"]);
    assert!(pull.github.state().comments.contains(&forged));
}

#[test]
fn limits_errors_and_lost_replies_double_nothing() {
    let pull = Pull::open(site(), |project| {
        (0..130).for_each(|number| {
            add_link(project, "index.html", &format!("{number}-{}.html", "missing".repeat(25)))
        });
    });
    {
        let state = &mut pull.github.state();
        state.fail("POST check-runs", 1, Fault::RateLimit);
        state.fail("POST check-runs", 2, Fault::LostReply);
        state.fail("PATCH check-runs", 1, Fault::LostReply);
        state.fail("PATCH check-runs", 2, Fault::Status(503));
        state.fail("GET issues/7/comments", 1, Fault::Status(500));
        state.fail("POST issues/7/comments", 1, Fault::Status(502));
        state.fail("POST issues/7/comments", 2, Fault::LostReply);
    }
    pull.job().run().assert_status(1);
    assert_has(&pull.comment(), "Found (130)");
    assert_eq!(pull.checks(&pull.head), ["thirdbutton: failure"]);
    let mut lines: Vec<_> = pull
        .github
        .state()
        .annotations
        .iter()
        .map(|(_, note)| note["start_line"].as_u64().unwrap())
        .collect();
    lines.sort_unstable();
    assert_eq!(lines, (3..133).collect::<Vec<_>>());
}

#[test]
fn two_runs_that_comment_at_once_leave_one_comment() {
    let pull = Pull::with_dead_link();
    pull.github.state().before("POST issues/7/comments", 1, |state| {
        state.comment(BOT, "<!-- thirdbutton -->\nThe other run's");
        None
    });
    pull.job().run().assert_status(1);
    assert_has(&pull.comment(), "Failed");
}

#[test]
fn an_older_run_leaves_a_newer_commits_comment_alone() {
    let mut pull = Pull::with_dead_link();
    let (older, payload) = (pull.head.clone(), json!({ "pull_request": pull.github.state().pulls[0] }));
    pull.push(|project| project.replace("index.html", "warehouse.html", "pricing.html"));
    pull.job().run().assert_status(0);

    pull.job().event("pull_request", &payload).run().assert_status(1);
    assert_has(&pull.comment(), "Passed");
    assert_eq!(pull.checks(&older), ["thirdbutton: failure"]);
}

#[test]
fn a_missing_permission_names_its_line_and_keeps_the_verdict() {
    let pull = Pull::with_dead_link();
    pull.github.state().granted = vec!["contents: read", "pull-requests: read"];
    let ended = pull.job().run();
    ended.assert_status(1);
    for line in ["checks: write", "pull-requests: write", "deployments: read", "statuses: read"] {
        assert_has(&ended.summary, &format!("Add `{line}` under `permissions:`"));
    }
    assert_has(&ended.stdout, "\n::error file=index.html,line=3,title=links%3A ");
}

#[test]
fn a_persons_token_finds_its_own_comment() {
    let pull = Pull::with_dead_link();
    pull.github.state().person = Some("maintainer");
    (0..2).for_each(|_| drop(pull.job().inputs(&[("layers", "security")]).run()));
    let state = pull.github.state();
    assert_eq!((state.comments.len(), state.comment_history.len()), (1, 2));
}

#[test]
fn incomplete_fails_the_check_and_only_report_only_is_neutral() {
    let pull = Pull::with_dead_link();
    let gone = preview_of(&pull.clone).0.url;
    assert_eq!(
        pull.job().inputs(&[("preview-url", &gone)]).run().assert_status(3).record["verdict"],
        "incomplete"
    );
    let ended = pull.job().inputs(&[("report-only", "true")]).run();
    assert_eq!((ended.status, ended.outputs["verdict"].as_str()), (0, "fail"));
    assert_eq!(pull.checks(&pull.head), ["thirdbutton: failure", "thirdbutton: neutral"]);
}

#[test]
fn wrong_inputs_name_themselves() {
    let pull = Pull::with_dead_link();
    let cases = [
        ("layers", "links, acessibility", "did you mean `accessibility`"),
        ("fix", "always", "none of branch, pull-request and off"),
        ("preview-url", "shop.example", "not a URL"),
        ("preview-headers", "only-a-secret", "Line 1 of the input `preview-headers`"),
        ("api-key", "some-model-key", "`api-key` is set but `model` is not"),
        ("working-directory", "nowhere", "There is no project in"),
    ];
    for (input, value, message) in cases {
        let ended = pull.job().inputs(&[(input, value)]).run();
        assert_has(&ended.assert_status(2).stderr, message);
        assert!(ended.stdout.starts_with("::error ") && !ended.stdout.contains("only-a-secret"));
    }
    assert!(pull.checks(&pull.head).iter().all(|check| check.ends_with("failure")));
}

#[test]
fn shards_post_nothing_and_their_merge_posts_once() {
    let pull = Pull::with_dead_link();
    let shards = ["1/2", "2/2"].map(|shard| pull.job().inputs(&[("shard", shard)]).run());
    assert!(pull.github.state().requests.iter().all(|request| !request.starts_with("POST")));

    let job = pull.job().inputs(&[("merge", "shards")]);
    for (shard, name) in shards.iter().zip(["a", "b"]) {
        job.files.write(&format!("workspace/shards/{name}/record.json"), shard.record.to_string());
    }
    let merged = job.run();
    assert_eq!(merged.assert_status(1).errors().len(), 1);
    assert_has(&pull.comment(), text(&merged.findings()[0]["id"]));
    assert_eq!(pull.checks(&pull.head), ["thirdbutton: failure"]);
}
