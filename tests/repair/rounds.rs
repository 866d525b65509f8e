//! How the fixer's patches are proven, split up and left out.

use serde_json::json;

use crate::model::Reply;
use crate::support::{Project, page, text};
use crate::{answer, assert_no_branch, assert_story, attempts, branch, model_server, notes, patch, subjects};

const ONE_TRY: &str = "repair:\n  rounds: 1\n  escalations: 0\n";

fn link(to: &str) -> String {
    format!("<a href=\"{to}\">Read on</a>")
}

/// Each of `names` is a page whose one link leads to a page that is gone.
pub fn site_with_dead_links(names: &[&str], config: &str) -> Project {
    let project = Project::new(&[(".thirdbutton.yml", config)]);
    let links: Vec<_> = names.iter().map(|name| link(&format!("{name}.html"))).collect();
    project.write("index.html", page("Garden", &format!("{}\n{}", links.join("\n"), link("shop.html"))));
    project.write("shop.html", page("Garden shop", "<p id=\"seeds\">Seeds for sale.</p>"));
    for name in names {
        project.write(
            &format!("{name}.html"),
            page(&format!("Growing {name}"), &link(&format!("old/order-{name}-now"))),
        );
    }
    project.commit("Add the site");
    project
}

/// Points the page's dead link at `to`, and makes `more` edits.
pub fn relink(name: &str, to: &str, more: &[(&str, &str, &str)]) -> Reply {
    let (file, old) = (format!("{name}.html"), format!("old/order-{name}-now"));
    patch(&format!("Link {name} to the shop"), &[&[(&*file, &*old, to)], more].concat())
}

#[test]
fn a_round_is_split_to_find_its_culprit_and_the_next_is_told() {
    let project = site_with_dead_links(&["beans", "kale", "leeks", "peas"], "");
    let model = model_server();
    let misquoted = patch("Link beans", &[("beans.html", "not in the file", "shop.html")]);
    let breaks_home = ("index.html", "\"shop.html\"", "\"shop.html#tools\"");
    let useless = patch("Reword", &[("peas.html", "Read on", "Read more")]);
    model.when("fixer", "dead-link at beans", [misquoted, relink("beans", "shop.html", &[])]);
    model.when(
        "fixer",
        "dead-link at kale",
        [relink("kale", "shop.html", &[breaks_home]), relink("kale", "shop.html", &[])],
    );
    model.when("fixer", "dead-link at leeks", [relink("leeks", "shop.html", &[])]);
    model.when("fixer", "dead-link at peas", [useless.clone(), useless, Reply::Refusal]);
    model.on("escalation", [Reply::error(500)]);

    let run = project.check(&model.args(&["--fix", "--layers", "links"]));

    let first = ["round 1 fixed", "round 1 regressed", "round 1 unchanged", "round 1 fixed"];
    let later = ["round 2 rejected", "round 2 fixed", "round 3 error", "escalation 1 error"];
    assert_story(&run, &[first, later].concat());
    assert_eq!(
        subjects(&project, &run),
        ["Link beans to the shop", "Link leeks to the shop", "Link kale to the shop"]
    );
    assert_eq!(
        project.git(&["diff", "--name-only", "main", branch(&run)]),
        "beans.html\nkale.html\nleeks.html"
    );
    assert_eq!(run.errors(), ["dead-link peas.html:2"]);
    assert!(text(&attempts(&run)[4]["reason"]).contains("tried before"));
    let retry =
        model.requests_of("fixer").into_iter().rfind(|it| it.text.contains("dead-link at kale")).unwrap();
    assert!(
        retry.text.contains("shop.html#tools") && retry.text.contains("It breaks something else"),
        "{}",
        retry.text
    );
}

#[test]
fn a_missing_page_may_be_added_and_a_passenger_stays_off() {
    let body = format!("{}\n{}", link("visit/#hours"), link("visit/map.html"));
    let project = Project::new(&[("index.html", &page("Garden", &body)), (".thirdbutton.yml", ONE_TRY)]);
    project.commit("Add the site");
    let model = model_server();
    let hours = page(
        "Visit",
        "<p id=\"hours\">We are open from nine to five, every day of the week.</p><a href=\"/\">Home</a>",
    );
    let map = page("Map", "<p>The garden lies behind the old station, ten minutes from the square.</p>");
    model.when(
        "fixer",
        "at index.html:2",
        [patch("Add the pages", &[("visit/index.html", "", &hours), ("visit/map.html", "", &map)])],
    );
    model.when(
        "fixer",
        "at index.html:3",
        [patch("Reword", &[("index.html", "<h1>Garden", "<h1>Our garden")])],
    );

    let run = project.check(&model.args(&["--fix", "--layers", "links"]));

    assert_story(&run, &["round 1 unchanged", "round 1 fixed"]);
    assert_eq!(attempts(&run)[1]["targets"].as_array().unwrap().len(), 2);
    assert_eq!(subjects(&project, &run), ["Add the pages"]);
    assert_eq!(run.record["repair"]["verdict"], "pass");
}

#[test]
fn the_build_and_the_projects_own_tests_must_hold() {
    let config = "build: sh build.sh\nsite: dist\ntest: grep -q 'Seeds for sale' shop.html\n";
    let project = site_with_dead_links(&["kale"], config);
    project.write("build.sh", "grep -q '<h1>' kale.html && mkdir -p dist && cp *.html dist/\n");
    project.commit("Build it");
    let model = model_server();
    let no_heading = ("kale.html", "<h1>Growing kale</h1>", "<h2>Growing kale</h2>");
    let other_words = ("shop.html", "Seeds for sale", "Seeds to buy here");
    model.on("fixer", [&[no_heading][..], &[other_words], &[]].map(|more| relink("kale", "shop.html", more)));

    let run = project.check(&model.args(&["--fix", "--layers", "links"]));

    assert_story(&run, &["round 1 regressed", "round 2 regressed", "round 3 fixed"]);
    let reasons = ["no longer builds", "tests fail", "tests pass"];
    assert!(
        attempts(&run).iter().zip(reasons).all(|(it, reason)| text(&it["reason"]).contains(reason)),
        "{:#}",
        run.record["repair"]
    );
}

#[test]
fn a_key_moves_to_the_environment_and_is_left_to_rotate() {
    let key = ["sk", "live", "51Hq8rLkT3vYw9ZpXc2NbM4d"].join("_");
    let source = format!("const express = require('express');\nconst stripe = require('stripe')('{key}');\n");
    let project = Project::new(&[("server.js", &source)]);
    project.commit("Add the server");
    let model = model_server();
    let mut replacements = ["''", "'MASK' + ''", "process.env.STRIPE_KEY"].into_iter();
    model.respond(move |request| {
        let mask = &request.text[request.text.find("[redacted:")?..];
        let mask = &mask[..=mask.find(']')?];
        let new = replacements.next()?.replace("MASK", mask);
        Some(patch("Read the key from the environment", &[("server.js", &format!("'{mask}'"), &new)]))
    });

    let run = project.check(&model.args(&["--fix", "--layers", "security"]));

    assert_story(&run, &["round 1 rejected", "round 2 rejected", "round 3 fixed"]);
    assert!(notes(&run).contains("Rotate this key"));
    assert!(
        project.git(&["show", &format!("{}:server.js", branch(&run))]).contains("(process.env.STRIPE_KEY)")
    );
    let message = project.git(&["log", "-1", "--format=%B", branch(&run)]);
    let mut written =
        model.requests().into_iter().map(|request| request.text).chain([run.record.to_string(), message]);
    assert!(written.all(|text| !text.contains(&key)));
}

#[test]
fn a_review_finding_is_judged_not_proven_and_a_recheck_never_clears_it() {
    let files = [
        ("tax.js", "export const gross = (net) => net * 0.2;\n"),
        ("ship.js", "export const fee = (kg) => kg * 3;\n"),
    ];
    let project = Project::new(&[&files[..], &[(".thirdbutton.yml", "repair:\n  rounds: 1\n")]].concat());
    project.commit("Add prices");
    let model = crate::ModelServer::start(crate::Format::OpenAi);
    let claim = |(file, quote): (&str, &str)| {
        json!({ "file": file, "line": 1, "quote": quote.trim(), "trigger": "A visitor checks out.",
            "wrong_result": format!("The sum from {file} is too low."), "script": null })
    };
    let ruling = |verdict: &str| Reply::answer(json!({ "reasoning": "As scripted.", "verdict": verdict }));
    model.on("reviewer", [Reply::answer(json!({ "findings": files.map(claim) }))]);
    model.when("judge", "net * 1.2", [ruling("refuted")]);
    model.when("judge", "Place: tax.js", [ruling("upheld")]);
    model.when("judge", "Place: ship.js", [ruling("upheld"), ruling("refuted")]);
    model.when("fixer", "at tax.js", [patch("Add the tax", &[("tax.js", "0.2", "1.2")])]);
    model.when("fixer", "at ship.js", [patch("", &[])]);

    let run = project.check(&model.args(&["--fix", "--layers", "review"]));

    let of = |file: &str| run.findings().iter().find(|finding| finding["file"] == file).unwrap();
    assert!(
        of("tax.js")["state"] == "fixed" && text(&of("tax.js")["reason"]).starts_with("Judged, not proven"),
        "{run}"
    );
    assert!(
        of("ship.js")["state"] == "open" && text(&of("ship.js")["reason"]).contains("comes and goes"),
        "{run}"
    );
    assert!(model.requests_of("judge").iter().all(|request| !request.text.contains("Add the tax")));
}

#[test]
fn a_dead_control_is_mended_only_where_something_says_how() {
    let buttons = "<p id=\"count\">0</p>\n<button id=\"add\">Add one</button>\n<button id=\"magic\">Magic</button>\n\
        <script src=\"app.js\"></script>";
    let app = "const actions = {\n  add() { document.getElementById('count').textContent++; },\n};\n";
    let project = Project::new(&[("index.html", &page("Counter", buttons)), ("app.js", app)]);
    project.commit("Add the counter");
    let model = model_server();
    let wire = |id: &str, handler: &str, basis: &str| {
        let line = format!("}};\ndocument.getElementById('{id}').addEventListener('click', {handler});\n");
        let mut answer = answer("Connect the button", &[("app.js", "};\n", &line)]);
        answer["basis"] = basis.into();
        Reply::answer(answer)
    };
    let basis = "add() { document.getElementById('count')";
    model.when(
        "fixer",
        "at index.html:3",
        [wire("add", "() => alert('Added!')", basis), wire("add", "actions.add", basis)],
    );
    model.when("fixer", "at index.html:4", [wire("magic", "actions.add", "<button id=\"magic\">Magic")]);

    let run = project.check(&model.args(&["--fix", "--layers", "browser"]));

    assert_story(&run, &["round 1 rejected", "round 1 rejected", "round 2 fixed"]);
    let reason = |line: u64| text(&run.findings().iter().find(|it| it["line"] == line).unwrap()["reason"]);
    assert!(reason(3).contains("now responds") && reason(4).starts_with("Left to a person"), "{run}");
}

#[test]
fn a_token_budget_that_runs_out_keeps_what_was_proven() {
    let project = site_with_dead_links(&["kale"], "repair:\n  token-budget: 100\n");
    project.replace("index.html", "shop.html", "Shop.html");
    project.commit("Misspell a link");
    let model = model_server();

    let run = project.check(&model.args(&["--fix", "--layers", "links"]));

    assert_story(&run, &["round 1 fixed", "round 1 error"]);
    assert!(model.requests().is_empty() && notes(&run).contains("repair.token-budget"), "{}", notes(&run));
    assert_eq!(subjects(&project, &run).len(), 1);
}

#[test]
fn what_the_model_leaves_to_a_person_is_not_tried_again() {
    let project = site_with_dead_links(&["kale"], "");
    let model = model_server();
    let mut declined = answer("", &[]);
    declined["needs_person"] = "The order page is gone, and nothing says what it held.".into();
    model.on("fixer", [Reply::answer(declined)]);

    let run = project.check(&model.args(&["--fix", "--layers", "links"]));

    assert_story(&run, &["round 1 unchanged"]);
    assert!(text(&run.only("dead-link")["reason"]).contains("nothing says what it held"));
    assert_no_branch(&project, &run);
}

#[test]
fn an_escalation_that_fails_leaves_the_branch_as_it_was() {
    let project = site_with_dead_links(&["kale", "peas"], "repair:\n  rounds: 1\n  escalations: 1\n");
    project.replace("index.html", "shop.html", "Shop.html");
    project.commit("Misspell a link");
    let model = model_server();
    model.always("fixer", patch("", &[]));
    model.on("escalation", [relink("kale", "shop.html", &[("index.html", "peas.html", "peas.html#pods")])]);

    let run = project.check(&model.args(&["--fix", "--layers", "links"]));

    assert_story(
        &run,
        &["round 1 fixed", "round 1 unchanged", "round 1 unchanged", "escalation 1 regressed"],
    );
    assert_eq!(attempts(&run)[0]["commit"], *project.git(&["rev-parse", branch(&run)]));
    assert!(!model.requests_of("escalation")[0].text.contains("order-peas"));
}
