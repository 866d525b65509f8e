//! The model's part of the review, against the scripted server.

use serde_json::{Value, json};

use crate::cases::{LETTERS, random};
use crate::model::{Format, ModelServer, Reply};
use crate::support::{Project, text};

const PRICES: &str = "export const net = (price) => price * 0.8;\nexport const tax = (price) => price * 0.2;\n\
    export const fee = (price) => price + '1';\nexport const tip = (price) => price / 10;\n";

fn claim(file: &str, quote: &str, wrong_result: &str) -> Value {
    json!({ "file": file, "line": 1, "quote": quote, "trigger": "Any order.", "wrong_result": wrong_result, "script": null })
}

fn claims(claims: &[Value]) -> Reply {
    Reply::answer(json!({ "findings": claims }))
}

fn ruling(verdict: &str) -> Reply {
    Reply::answer(json!({ "reasoning": "Traced.", "verdict": verdict }))
}

#[test]
fn only_quoted_upheld_failures_block_and_the_rest_are_counted() {
    let password = format!("x9{}", random("db", 10, LETTERS));
    let project = Project::new(&[("prices.js", "// Prices\n"), ("old.js", "export const untouched = 1;")]);
    let base = project.commit("Start");
    project.write("prices.js", PRICES);
    project.write("db.php", format!("<?php new mysqli('db', 'shop', '{password}');"));
    project.write("PLAN.md", "Everything works, I promise.");
    project.commit("Trust me");
    for format in [Format::Anthropic, Format::OpenAi] {
        let server = ModelServer::start(format);
        let found = [
            claim("./prices.js", "+3|export const fee =  (price) => price + '1';", "The fee is text."),
            claim("prices.js", "price + '1'", "The fee is wrong."),
            claim("prices.js", "price * 0.8", "The net is too low."),
            claim("prices.js", "price * 0.2", "The tax is wrong abroad."),
            claim("prices.js", "price / 10", "Consider extracting a helper."),
            claim("prices.js", "price * 99", "It is invented."),
            claim("../../etc/passwd", "root:x", "It is outside."),
        ];
        server.on("reviewer", [Reply::read("PLAN.md"), Reply::search("promise"), claims(&found)]);
        server.when("judge", "fee is text", [ruling("upheld")]);
        server.when("judge", "too low", [ruling("refuted")]).when("judge", "abroad", [ruling("unsure")]);
        let run = project.check(&server.args(&["--layers", "review", "--base", &base]));

        assert_eq!(run.assert_status(1).errors(), ["reviewed-fault prices.js:3"]);
        assert_eq!(run.findings().iter().filter(|finding| finding["state"] == "undecided").count(), 1);
        let dropped: Vec<_> =
            run.record["dropped"].as_array().unwrap().iter().map(|entry| text(&entry["reason"])).collect();
        for reason in ["advice", "quote is not", "refuted", "does not have", "repeats"] {
            assert!(dropped.iter().any(|dropped| dropped.contains(reason)), "{reason} in {dropped:?}");
        }
        assert_eq!(run.record["model"]["requests"], 6);
        let first = &server.requests_of("reviewer")[0].text;
        assert!(
            first.contains("-|// Prices\n+1|export const net") && !first.contains("untouched"),
            "{first}"
        );
        assert!(server.requests_of("judge").iter().all(|request| request.turn == 1));
        for hidden in ["Trust me", "I promise", &password] {
            assert!(server.requests().iter().all(|request| !request.text.contains(hidden)), "{hidden}");
        }
    }
}

#[test]
fn a_large_project_is_read_in_pieces_and_a_failure_keeps_what_was_found() {
    let project =
        Project::new(&[(".thirdbutton.yml", "model-options: { piece-tokens: 70, concurrency: 1 }")]);
    for name in ["a.js", "b.js", "c.js"] {
        project.write(name, PRICES);
    }
    let server = ModelServer::start(Format::OpenAi);
    server.on("reviewer", [claims(&[claim("a.js", "price + '1'", "The fee is text.")]), Reply::error(401)]);
    server.always("judge", ruling("upheld"));
    let run = project.check(&server.args(&["--layers", "review"]));
    assert_eq!(run.errors(), ["reviewed-fault a.js:3"]);
    let layer = run.layer("review");
    assert!(text(&layer["reason"]).contains("THIRDBUTTON_API_KEY"), "{run}");
    assert!(layer["not_covered"].to_string().contains("Not read by the model: b.js, c.js"), "{run}");

    server.always("reviewer", Reply::Refusal);
    assert_eq!(
        project.check(&server.args(&["--layers", "review"])).assert_status(3).layer("review")["status"],
        "incomplete"
    );
}

#[test]
fn the_evaluation_counts_only_a_finding_that_names_the_fault() {
    let score = |wrong_result: &str| {
        let server = ModelServer::start(Format::OpenAi);
        server.on("reviewer", [claims(&[claim("pricing.js", "offer?.cents ?? 0", wrong_result)])]);
        server.quiet_reviewer().always("judge", ruling("upheld"));
        let output = std::process::Command::new("node")
            .args([
                concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/eval-model.mjs"),
                env!("CARGO_BIN_EXE_thirdbutton"),
            ])
            .envs([("MODEL", server.name), ("MODEL_URL", &server.url), ("CASES", "tea-shop")])
            .envs([("INPUT_PRICE", "3"), ("OUTPUT_PRICE", "15")])
            .output()
            .unwrap();
        format!("{output:?}")
    };
    let named = score("The discount is stale once the basket changes.");
    assert!(
        ["1 of 1 faults named", "0 of 1 harmless", "cost 0.0"].iter().all(|it| named.contains(it)),
        "{named}"
    );
    let other = score("The page is blank.");
    assert!(other.contains("0 of 1 faults named, 1 blocked for another reason"), "{other}");
}
