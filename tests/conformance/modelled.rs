//! Promises that take a model, which proposes while the browser decides.

use serde_json::{Value, json};

use crate::model::{Format, ModelServer, Reply};
use crate::support::{Project, page, text};
use crate::{LAYER, assert_table, table};

const SHOP: &str = "<p>Total: <span id=total>0</span></p>\n\
    <button onclick=\"total.textContent++\">Add a loaf</button>\n\
    <button>Remove a loaf</button>\n\
    <form onsubmit=\"event.preventDefault(); note.textContent = 'Thank you'\">\
    <label>Your email <input type=email name=email></label><button>Join</button></form><p id=note></p>";

fn shop(plan: &str) -> Project {
    Project::new(&[("PLAN.md", plan), ("index.html", &page("Loaves", SHOP))])
}

fn split(promises: &[(u32, &str, &str, &str)]) -> Reply {
    let promise = |(line, quote, claim, kind): &(u32, &str, &str, &str)| json!({ "line": line, "quote": quote, "claim": claim, "kind": kind, "page": "/" });
    Reply::answer(json!({ "promises": promises.iter().map(promise).collect::<Vec<_>>() }))
}

fn script(steps: Value) -> Reply {
    Reply::answer(json!({ "script": { "steps": steps }, "reason": null }))
}

fn press(button: &str, expectation: &str) -> Reply {
    script(json!([{ "click": button }, { "expect": { expectation: "Total" } }]))
}

#[test]
fn prose_is_compiled_revised_judged_and_saved_as_journeys() {
    let project = shop(
        "# Shop\nAdding a loaf raises the total, and removing one lowers it.\nIt has a warm look.\n\n## Out of scope\n- Gift cards are sold\n",
    );
    let model = ModelServer::start(Format::Anthropic);
    model.when(
        "planner",
        "Split the open",
        [split(&[
            (2, "Adding a loaf raises the total", "Adding raises the total", "behaviour"),
            (2, "removing one lowers it", "Removing lowers the total", "behaviour"),
            (3, "It has a warm look.", "A warm look", "taste"),
            (2, "Visitors can pay by card", "Card payments", "behaviour"),
            (6, "Gift cards are sold", "Gift cards", "content"),
        ])],
    );
    model.when(
        "planner",
        "Adding raises",
        [press("Buy", "number-rises"), press("Add a loaf", "number-rises")],
    );
    model.when("planner", "Removing lowers", [press("Remove a loaf", "number-falls")]);
    let run = project.check(&model.args(&LAYER));
    run.assert_status(1);
    assert_table(
        &run,
        &[
            "2 kept Adding raises the total",
            "2 broken Removing lowers the total",
            "3 not-checked A warm look",
        ],
    );
    assert_eq!(run.errors(), ["broken-promise index.html:4"]);
    assert_eq!(
        run.record["dropped"],
        json!([{ "layer": "conformance", "reason": "It quotes no promise of the plan.", "count": 2 }])
    );
    let requests = model.requests_of("planner");
    assert!(requests[1].text.contains("button \"Add a loaf\""), "{}", requests[1].text);
    assert!(
        requests[2].last.contains("is not on the page") && requests[2].images == 1,
        "{}",
        requests[2].last
    );

    project.write(".thirdbutton.yml", std::fs::read(run.out("journeys.yml")).unwrap());
    let again = project.check(&LAYER);
    assert_table(
        &again,
        &[
            "2 kept Adding a loaf raises the total",
            "2 broken Removing one lowers it",
            "3 not-checked It has a warm look.",
        ],
    );
    assert_eq!(again.only("broken-promise")["id"], run.only("broken-promise")["id"]);
}

#[test]
fn a_model_cannot_pass_what_is_broken_or_break_what_is_kept() {
    let project = shop(
        "Clicking remove lowers the total.\nVisitors join the club.\nThe total can be lowered.\nAdding is confirmed.\n",
    );
    let model = ModelServer::start(Format::OpenAi);
    model.when(
        "planner",
        "Split the open",
        [split(&[
            (1, "Clicking remove lowers the total", "Idle", "content"),
            (2, "Visitors join the club", "Thanked", "behaviour"),
            (3, "The total can be lowered", "Weakened", "behaviour"),
            (4, "Adding is confirmed", "Guessed", "behaviour"),
        ])],
    );
    let (remove, total) = (json!({ "click": "Remove a loaf" }), json!({ "expect": { "text": "Total" } }));
    model.when(
        "planner",
        "Idle",
        [
            script(json!([total])),
            script(json!([remove, { "expect": "no-error" }])),
            script(json!([remove, total])),
        ],
    );
    model.when(
        "planner",
        "Thanked",
        [script(json!([{ "fill": "Join" }, { "submit": "Join" }, { "expect": { "text": "Thank you" } }]))],
    );
    model.when("planner", "Weakened", [
        press("Less", "number-falls"),
        press("Add a loaf", "number-changes"),
        script(json!([{ "type": { "into": "Your email", "env": "HOME" } }, { "expect": { "number-falls": "Total" } }])),
    ]);
    model.when(
        "planner",
        "Guessed",
        [script(json!([{ "click": "Add a loaf" }, { "expect": { "text": "Splendid choice" } }]))],
    );
    let run = project.check(&model.args(&LAYER));
    assert_table(
        &run,
        &["1 not-checked Idle", "2 broken Thanked", "3 not-checked Weakened", "4 not-checked Guessed"],
    );
    assert_eq!(run.errors(), ["broken-promise index.html:5"]);
    let said = |words: &str| model.requests_of("planner").iter().any(|request| request.last.contains(words));
    assert!(said("does nothing") && said("expects nothing") && said("changes what is expected"));
    let reason = |row: usize| text(&run.record["promises"][row]["reason"]);
    assert!(
        reason(0).contains("before it does anything") && reason(2).contains("environment"),
        "{} {}",
        reason(0),
        reason(2)
    );
}

#[test]
fn an_invalid_script_leaves_the_layer_incomplete() {
    let model = ModelServer::start(Format::OpenAi);
    model.when(
        "planner",
        "Split the open",
        [split(&[(1, "Adding raises the total", "Invalid", "behaviour")])],
    );
    model.always("planner", script(json!([{ "evaluate": "true" }])));
    let run = shop("Adding raises the total.\nAn \"Add a loaf\" button.").check(&model.args(&LAYER));
    run.assert_status(3);
    assert_eq!(table(&run), ["1 not-checked Invalid", "2 kept The button \"Add a loaf\""]);
    assert!(text(&run.layer("conformance")["reason"]).contains("malformed"), "{run}");
}

#[test]
fn the_player_reaches_a_score_that_blind_play_cannot() {
    let quiz = "<p>Score: <span id=score>0</span></p><label>Capital of France <input id=answer></label>\n\
        <button onclick=\"if (answer.value === 'Paris') score.textContent++\">Guess</button>";
    let project =
        Project::new(&[("PLAN.md", "The game keeps score."), ("index.html", &page("Quiz game", quiz))]);
    let model = ModelServer::start(Format::OpenAi);
    let steps = json!([{ "type": { "into": "Capital of France", "text": "Paris" } }, { "click": "Guess" }, { "expect": "score-changes" }]);
    model.on(
        "player",
        [Reply::answer(
            json!({ "scripts": [{ "name": "score", "steps": steps }, { "steps": [{ "click": "Guess" }] }] }),
        )],
    );
    let run = project.check(&model.args(&LAYER));
    run.assert_quiet();
    assert_table(&run, &["1 kept A score that moves"]);
    assert_eq!(run.record["promises"][0]["script"]["name"], "score");
    assert_eq!(run.record["dropped"][0]["count"], 1);
    let request = &model.requests_of("player")[0];
    assert!(
        request.text.contains("answer.value === 'Paris'")
            && request.text.contains("keeps score")
            && request.images == 1
    );
}

#[test]
fn the_base_is_held_to_the_same_script_without_asking_again() {
    let project = shop("Removing a loaf lowers the total.\n");
    let base = project.commit("Base");
    project.replace("index.html", "Add a loaf", "Add one loaf");
    project.commit("Reword a button");
    let model = ModelServer::start(Format::OpenAi);
    let promise = (1, "Removing a loaf lowers the total", "Removing", "behaviour");
    model.on("planner", [split(&[promise]), press("Remove a loaf", "number-falls")]);
    let run = project.check(&model.args(&["--base", &base, "--layers", "conformance"]));
    assert_eq!(run.assert_status(0).only("broken-promise")["state"], "preexisting");
    assert_eq!(model.requests().len(), 2);
}

#[test]
fn the_planner_may_point_at_the_breach_and_the_judge_decides() {
    let broken = json!({ "file": "index.html", "line": 4, "quote": "<button>Remove a loaf", "wrong_result": "Nothing is removed." });
    for (verdict, status) in [("upheld", "1 broken Removing"), ("unsure", "1 not-checked Removing")] {
        let model = ModelServer::start(Format::Anthropic);
        let promise = (1, "Removing a loaf lowers the total", "Removing", "behaviour");
        model.on("planner", [split(&[promise]), Reply::answer(json!({ "broken": broken }))]);
        model.on("judge", [Reply::answer(json!({ "verdict": verdict }))]);
        let run = shop("Removing a loaf lowers the total.\n").check(&model.args(&LAYER));
        assert_table(&run, &[status]);
        assert_eq!(run.errors() == ["broken-promise index.html:4"], verdict == "upheld", "{run}");
    }
}
