//! What users stored with the first release: finding ids, and the scripts in its records.

use serde_json::Value;

use crate::support::{Project, Run, text};

/// The findings of a record that the first release wrote for a fixture.
fn released(fixture: &str) -> Vec<Value> {
    let path = format!("{}/tests/fixtures/{fixture}-v1.json", env!("CARGO_MANIFEST_DIR"));
    let record: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    record["findings"].as_array().unwrap().clone()
}

#[track_caller]
pub fn assert_same_ids(run: &Run, fixture: &str) {
    let ids = |findings: &[Value]| {
        std::collections::BTreeSet::from_iter(findings.iter().map(|f| format!("{} {}", f["id"], f["rule"])))
    };
    assert_eq!(ids(run.findings()), ids(&released(fixture)));
}

#[test]
fn scripts_that_the_first_release_wrote_still_fail_as_journeys() {
    let findings = released("forms-broken");
    let journey = |finding: &Value| serde_json::json!({ "name": finding["id"], "steps": finding["evidence"]["script"]["steps"] });
    let project = Project::fixture("forms-broken");
    project.write(
        ".thirdbutton.yml",
        serde_json::json!({ "journeys": Vec::from_iter(findings.iter().map(journey)) }).to_string(),
    );
    let run = project.check(&["--layers", "browser"]);
    let failed = run.of_rule("failed-journey");
    for id in findings.iter().map(|finding| text(&finding["id"])) {
        assert!(
            failed.iter().any(|journey| text(&journey["failure"]).contains(id) && journey["state"] == "open"),
            "{id}\n{run}"
        );
    }
}
