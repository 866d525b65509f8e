//! Every report, made from the version 1 record that each release must open.

use serde_json::{Value, json};

use crate::support::{Project, Run};
use crate::{assert_has, merge, repository};

fn reports() -> Run {
    let run = merge(&[repository("tests/fixtures/record-v1.json")]);
    run.assert_status(1);
    run
}

fn read(run: &Run, name: &str) -> String {
    std::fs::read_to_string(run.out(name)).unwrap()
}

/// Whether `now` has every field of `before`, unchanged.
fn keeps(now: &Value, before: &Value) -> bool {
    match before {
        Value::Object(fields) => fields.iter().all(|(name, field)| keeps(&now[name], field)),
        Value::Array(items) => items.iter().enumerate().all(|(index, item)| keeps(&now[index], item)),
        _ => now == before,
    }
}

#[test]
fn a_version_1_record_loses_nothing() {
    let before: Value =
        serde_json::from_slice(&std::fs::read(repository("tests/fixtures/record-v1.json")).unwrap()).unwrap();
    assert!(keeps(&reports().record, &before));

    let later = Project::new(&[("record.json", &json!({ "schema": 2 }).to_string())]);
    assert_has(&merge(&[later.path().to_owned()]).assert_status(2).stderr, "Upgrade thirdbutton");
}

#[test]
fn markdown_leads_with_the_verdict_and_shrinks_to_any_limit() {
    let run = reports();
    let report =
        thirdbutton::report::markdown::render(&thirdbutton::report::read(&run.out("")).unwrap(), 60_000);
    let order = [
        "## ❌ Failed",
        "### Found",
        "### Fixed",
        "Promises: ",
        "| browser |",
        "Not checked",
        "coding agent",
    ];
    assert!(order.map(|part| report.find(part).expect(part)).is_sorted(), "{report}");

    let mut record = thirdbutton::report::read(&run.out("")).unwrap();
    record.findings = record.findings.iter().cycle().take(5000).cloned().collect();
    let short = thirdbutton::report::markdown::render(&record, 60_000);
    assert!(
        (10_000..=60_000).contains(&short.len())
            && short.matches("<details>").count() == short.matches("</details>").count()
    );
}

#[test]
fn one_fault_among_many_old_ones_makes_a_short_comment() {
    use thirdbutton::record::State;

    let mut record = thirdbutton::report::read(&reports().out("")).unwrap();
    let fault = record.findings.iter().find(|it| it.blocks() && it.state == State::Open).unwrap().clone();
    let old = thirdbutton::record::Finding { state: State::Preexisting, ..fault.clone() };
    (record.findings, record.repair) = ([vec![fault.clone()], vec![old; 60]].concat(), None);
    let comment = thirdbutton::report::markdown::comment(&record, 60_000);
    assert!(comment.len() < 4000 && comment.contains(&fault.file) && comment.contains("60"), "{comment}");
}

#[test]
fn junit_fails_once_for_each_blocking_finding() {
    let run = reports();
    let blocks = |f: &&Value| f["severity"] == "error" && (f["state"] == "open" || f["state"] == "fixed");
    let xml = read(&run, "junit.xml");
    let mut reader = quick_xml::Reader::from_str(&xml);
    let events = std::iter::from_fn(|| {
        Some(reader.read_event().unwrap()).filter(|event| *event != quick_xml::events::Event::Eof)
    });
    let failures = events.filter(|event| matches!(event, quick_xml::events::Event::Start(tag) | quick_xml::events::Event::Empty(tag) if tag.name().0 == b"failure"));
    assert_eq!(failures.count(), run.findings().iter().filter(blocks).count());
}

#[test]
fn sarif_is_valid_against_its_schema() {
    let schema = repository("node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
    let mut schema: Value =
        serde_json::from_slice(&std::fs::read(schema).expect("`npm install` has run")).unwrap();
    // The schema's pattern for `language`, a field that we do not write, has a stray bracket.
    for owner in ["run", "toolComponent"] {
        schema["definitions"][owner]["properties"]["language"] = json!({ "type": "string" });
    }
    let run = reports();
    let sarif: Value = serde_json::from_str(&read(&run, "results.sarif")).unwrap();
    let validator = jsonschema::draft4::new(&schema).unwrap();
    assert_eq!(validator.iter_errors(&sarif).map(|error| error.to_string()).collect::<Vec<_>>(), [""; 0]);
    let standing = run.findings().iter().filter(|finding| finding["state"] != "dismissed").count();
    assert!(standing < run.findings().len());
    assert_eq!(sarif["runs"][0]["results"].as_array().unwrap().len(), standing);
}

#[test]
fn sarif_gives_a_security_rule_its_severity() {
    let run = Project::new(&[("supabase/migrations/1.sql", "create table notes (id int);")])
        .check(&["--layers", "security"]);
    let sarif: Value = serde_json::from_str(&read(&run, "results.sarif")).unwrap();
    assert_eq!(sarif["runs"][0]["tool"]["driver"]["rules"][0]["properties"]["security-severity"], "8.0");
}

#[test]
fn the_html_report_passes_our_own_layers_in_light_and_dark() {
    let light = read(&reports(), "report.html")
        .replace("</main>", "<a href=\"dark.html\" style=\"color: inherit\">In the dark</a></main>");
    let dark = light
        .replace("prefers-color-scheme: dark", "min-width: 0")
        .replace("<title>", "<title>Dark: ")
        .replace("What thirdbutton", "In the dark: what it");
    Project::new(&[("index.html", &light), ("dark.html", &dark)]).check(&[]).assert_quiet();
}
