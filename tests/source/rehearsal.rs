//! A reviewer's script is tested before it is trusted.

use serde_json::{Value, json};

use crate::model::{Format, ModelServer, Reply};
use crate::support::{Project, Run, page, text};

const APP: &str = "const fee = (kg) => (kg >= 5 ? 9 : 4);
document.querySelector('#quote').addEventListener('click', () => {
  const price = fee(Number(document.querySelector('#kg').value));
  document.querySelector('#out').textContent = `Postage: ${price}`;
});
";
const FORM: &str = "<label>Weight <input id=\"kg\"></label><button id=\"quote\">Quote</button><p id=\"out\"></p>\n\
    <script src=\"post.js\"></script>";

/// The change gives a parcel of exactly 5 kg the low price.
fn review(server: &ModelServer, steps: Value, more: &[&str]) -> Run {
    let project = Project::new(&[("index.html", &page("Postage", FORM)), ("post.js", APP)]);
    let base = project.commit("Add the quote");
    project.replace("post.js", "(kg) => (kg >= 5 ? 9 : 4);", "(kg) => {\n  return kg > 5 ? 9 : 4;\n};");
    project.commit("Tidy up");
    let claim = json!({ "file": "post.js", "line": 2, "quote": "return kg > 5", "trigger": "A parcel of 5 kg.",
        "wrong_result": "It costs 4 and not 9.", "script": { "steps": steps } });
    server.when("reviewer", "Review this change", [Reply::answer(json!({ "findings": [claim] }))]);
    project.check(&server.args(&[&["--base", &base], more].concat()))
}

const ON_SITE: &[&str] = &["--layers", "review", "--site", "."];

fn quoting(button: &str, kg: &str, price: &str) -> Value {
    json!([{ "type": { "into": "Weight", "text": kg } }, { "click": button }, { "expect": { "text": price } }])
}

fn judging(verdicts: &[&str]) -> ModelServer {
    let server = ModelServer::start(Format::OpenAi);
    server.on(
        "judge",
        verdicts.iter().map(|it| Reply::answer(json!({ "reasoning": "Traced.", "verdict": it }))),
    );
    server
}

#[track_caller]
fn assert_set_aside(run: &Run, state: &str, why: &str) {
    let finding = run.only("reviewed-fault");
    assert!(finding["state"] == state && finding["evidence"]["script"].is_null(), "{run}");
    assert!(finding["evidence"]["observed"].to_string().contains(why), "{finding:#}");
}

#[test]
fn a_script_that_never_runs_the_line_clears_nothing() {
    let run = review(&judging(&["upheld"]), json!([{ "expect": { "text": "Weight" } }]), ON_SITE);
    assert_set_aside(run.assert_status(1), "open", "not seen to run post.js:2");
}

#[test]
fn a_script_that_runs_the_line_clears_the_claim_only_if_the_judge_agrees() {
    let server = judging(&["upheld", "upheld"]);
    let run = review(&server, quoting("Quote", "7", "Postage: 9"), ON_SITE);
    assert_set_aside(run.assert_status(1), "open", "does not refute");
    let second = &server.requests_of("judge")[1];
    assert!(second.turn == 1 && second.text.contains("then showed") && second.text.contains("-|const fee"));

    let run = review(&judging(&["upheld", "refuted"]), quoting("Quote", "7", "Postage: 9"), ON_SITE);
    run.assert_quiet();
    assert_eq!(run.record["dropped"][0]["count"], 1, "{run}");
}

#[test]
fn a_failure_settles_a_doubt_only_if_the_script_holds_on_the_base() {
    let run = review(&judging(&["unsure"]), quoting("Quote", "5", "Postage: 12"), ON_SITE);
    assert_set_aside(run.assert_status(0), "undecided", "fails on the base too");

    let run = review(&judging(&["unsure"]), quoting("Quote", "5", "Postage: 9"), ON_SITE);
    assert_eq!(run.errors(), ["reviewed-fault post.js:2"], "{run}");
}

#[test]
fn a_script_that_cannot_run_goes_back_to_its_author_once() {
    for (button, has_script) in [("Quote", true), ("Price it", false)] {
        let server = judging(&["upheld"]);
        let revised = json!({ "script": { "steps": quoting(button, "5", "Postage: 9") } });
        server.when("reviewer", "could not run", [Reply::answer(revised)]);
        let run = review(&server, quoting("Calculate", "5", "Postage: 9"), ON_SITE);
        assert_eq!(run.assert_status(1).only("reviewed-fault")["evidence"]["script"].is_object(), has_script);
        let [_, again] = &server.requests_of("reviewer")[..] else { panic!("{run}") };
        assert!(again.turn == 2 && again.last.contains("button \"Quote\""), "{}", again.last);
    }
}

#[test]
fn with_no_site_it_says_that_no_script_ran_and_the_request_is_short() {
    let server = judging(&["upheld"]);
    let run = review(&server, quoting("Quote", "5", "Postage: 9"), &["--layers", "review"]);
    assert!(
        text(&run.assert_status(1).record["notes"][0]).contains("ran none of the model's scripts"),
        "{run}"
    );
    let request = &server.requests_of("reviewer")[0];
    assert!(request.text.contains("index.html, for context"), "{}", request.text);
    let schema = request.body["response_format"]["json_schema"]["schema"].to_string();
    assert!(schema.contains("no-text") && schema.len() <= 5300, "{}: {schema}", schema.len());
}

#[test]
fn the_reviewer_is_told_what_the_browser_saw() {
    let project = Project::new(&[("index.html", &page("Postage", FORM)), ("post.js", APP)]);
    let base = project.commit("Add the quote");
    project.replace("post.js", "? 9 : 4", "? 11 : 6");
    project.commit("Raise the prices");
    let server = ModelServer::start(Format::OpenAi);
    server.quiet_reviewer().always("intent", Reply::answer(json!({ "announced": true, "harmful": false })));
    let run = project.check(&server.args(&["--base", &base, "--layers", "review,browser"]));
    let summary = text(&run.assert_status(0).record["changes"][0]["summary"]);
    assert!(server.requests_of("reviewer")[0].text.contains(summary), "{run}");
}
