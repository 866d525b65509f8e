//! The events besides `pull_request`.

use serde_json::json;

use crate::job::{Pull, assert_has, preview_of};

#[test]
fn deployment_status_checks_the_deployment_and_finds_its_pull_request() {
    let pull = Pull::with_dead_link();
    let (preview, _files) = preview_of(&pull.clone);
    let run = |state: &str, project: &str| {
        let deployment = json!({ "sha": pull.head, "environment": "Preview – shop", "creator": { "login": "vercel[bot]" } });
        let payload = json!({ "deployment": deployment, "deployment_status": { "state": state, "environment_url": preview.url } });
        pull.job().event("deployment_status", &payload).inputs(&[("preview-project", project)]).run()
    };
    for idle in [run("pending", ""), run("success", "docs")] {
        assert!(idle.status == 0 && idle.outputs.is_empty() && pull.checks(&pull.head).is_empty());
    }
    assert_has(&run("success", "").assert_status(1).record["target"].to_string(), &preview.url);
    assert_has(&pull.comment(), "Failed: 1 error");
    run("failure", "").assert_incomplete("to Vercel (shop) failed");
}

#[test]
fn events_without_a_pull_request_get_a_check_and_no_comment() {
    let mut pull = Pull::with_dead_link();
    let before = pull.head.clone();
    pull.push(|project| project.write("notes.txt", "The dead link is one push old."));
    let push = |branch: &str| json!({ "ref": branch, "before": before, "after": pull.head, "repository": { "default_branch": "main" } });
    let queued = json!({ "merge_group": { "head_sha": pull.head, "base_sha": pull.base, "base_ref": "refs/heads/main" } });
    let events = [
        ("merge_group", queued, "open"),
        ("push", push("refs/heads/feature"), "open"),
        ("push", push("refs/heads/main"), "preexisting"),
        ("workflow_dispatch", json!({}), "open"),
    ];
    for (name, payload, state) in events {
        let mut job = pull.job().event(name, &payload).inputs(&[("fix", "branch")]);
        job.env.insert("GITHUB_SHA".to_owned(), pull.head.clone());
        assert_eq!(job.run().findings()[0]["state"], state, "{name} {payload}");
    }
    assert_eq!(pull.checks(&pull.head).len(), 4);
    assert!(pull.github.state().comments.is_empty());
    assert_has(
        &pull.job().event("issue_comment", &json!({})).run().assert_status(2).stderr,
        "Run it on pull_request",
    );
}

#[test]
fn the_description_and_the_issues_that_it_closes_are_promises() {
    let pull = Pull::with_dead_link();
    pull.github.state().pulls[0]["body"] = json!("Closes #3\n\n- Add a page at /careers\n");
    pull.github.state().issues.push(json!({ "number": 3, "body": "- Add a page at /press\n" }));
    let ended = pull.job().inputs(&[("layers", "conformance")]).run();
    let promises = ended.assert_status(1).record["promises"].as_array().unwrap();
    let broken: Vec<_> = promises
        .iter()
        .filter(|promise| promise["status"] == "broken")
        .map(|promise| &promise["source"])
        .collect();
    assert_eq!(json!(broken), json!(["the pull request's description", "issue #3"]));
    assert_has(&pull.comment(), "Promises: 2 broken");
}

#[test]
fn a_deployed_commit_is_a_forks_unless_it_is_shown_to_be_ours() {
    let pull = Pull::with_dead_link();
    let (preview, _files) = preview_of(&pull.clone);
    let gets_build_env = |commit: &str| {
        let payload = json!({
            "deployment": { "sha": commit, "environment": "Preview", "creator": { "login": "vercel[bot]" } },
            "deployment_status": { "state": "success", "environment_url": preview.url },
            "repository": { "default_branch": "main" },
        });
        let ended =
            pull.job().event("deployment_status", &payload).inputs(&[("build-env", "KEY=canary")]).run();
        assert_eq!(ended.record["commit"], commit);
        !ended.record["notes"].to_string().contains("does not get `build-env`")
    };
    pull.make_it_a_forks();
    pull.remote.git(&["branch", "-D", "feature"]);
    assert!(!gets_build_env(&pull.head));
    pull.github.state().pulls[0]["head"]["sha"] = json!("1".repeat(40));
    assert!(!gets_build_env(&pull.head));
    assert!(gets_build_env(&pull.base));
    pull.remote.git(&["branch", "-f", "main", &pull.head]);
    assert!(gets_build_env(&pull.base));
}
