//! Repairing what a change broke, where a model's script may be wrong.

use serde_json::{Value, json};

use crate::model::{Format, ModelServer, Reply};
use crate::support::{Project, page, text};
use crate::{answer, assert_no_branch, assert_story, attempts, patch, subjects};

const APP: &str = "const [cups, note] = ['#cups', '#note'].map((id) => document.querySelector(id));

document.querySelector('#pour').addEventListener('click', () => {
  cups.textContent = Number(cups.textContent) + 1;
});

const kettle = 1.5;
const unit = 'litres';

document.querySelector('#size').addEventListener('click', () => {
  note.textContent = `Kettle: ${kettle} ${unit}`;
});
";
const BODY: &str = "<p>Cups: <span id=\"cups\">0</span></p><p id=\"note\"></p>\n\
    <button id=\"pour\">Pour</button><button id=\"size\">Size</button><script src=\"tea.js\"></script>";
const MEND: (&str, &str, &str) = ("tea.js", "cups.textContent + 1", "Number(cups.textContent) + 1");

/// With its base. The change joins the count as text, and rewords two lines that do no harm.
fn tea_counter() -> (Project, String) {
    let project = Project::new(&[("index.html", &page("Tea", BODY)), ("tea.js", APP)]);
    project.write(".thirdbutton.yml", "repair:\n  rounds: 2\n  escalations: 0\n");
    let base = project.commit("Add the counter");
    project.replace("tea.js", MEND.2, MEND.1);
    project.replace("tea.js", "`Kettle: ${kettle} ${unit}`", "'Kettle: ' + kettle + ' ' + unit");
    project.replace("index.html", "<p id=\"note\">", "<p id=\"note\" class=\"note\">");
    project.commit("Tidy up");
    (project, base)
}

fn pouring_twice(shown: &str) -> Value {
    json!({ "steps": [{ "click": "Pour" }, { "click": "Pour" }, { "expect": { "text": shown } }] })
}

fn objection() -> Reply {
    let mut objection = answer("", &[]);
    objection["wrong_check"] = "Two cups make 2, a secret word of the fixer.".into();
    Reply::answer(objection)
}

/// With no base, nothing shows that the reviewer's script wants the wrong count.
fn with_a_wrong_script() -> ModelServer {
    let model = ModelServer::start(Format::OpenAi);
    let claim = json!({ "file": "tea.js", "line": 4, "quote": MEND.1, "trigger": "Pour twice.",
        "wrong_result": "The count is joined as text.", "script": pouring_twice("Cups: 3") });
    model.when("reviewer", "Review these files", [Reply::answer(json!({ "findings": [claim] }))]);
    model.respond(|request| {
        let verdict = if request.text.contains(&format!("{};", MEND.2)) { "refuted" } else { "upheld" };
        (request.role == "judge")
            .then(|| Reply::answer(json!({ "reasoning": "Traced.", "verdict": verdict })))
    });
    model
}

const REVIEW: &[&str] = &["--fix", "--layers", "review", "--site", "."];

#[test]
fn a_right_patch_for_a_wrong_script_is_kept_once_the_script_is_rewritten() {
    let ((project, _), model) = (tea_counter(), with_a_wrong_script());
    let right = patch("Count in numbers", &[MEND]);
    model.on("fixer", [right.clone(), objection(), right]);
    model.on("reviewer", [Reply::answer(json!({ "script": pouring_twice("Cups: 2") }))]);

    let run = project.check(&model.args(REVIEW));

    assert_story(&run, &["round 1 unchanged", "round 2 unchanged", "round 2 fixed"]);
    assert_eq!(subjects(&project, &run), ["Count in numbers"]);
    assert!(run.only("reviewed-fault")["evidence"]["script"].to_string().contains("Cups: 2"));
    assert!(model.requests_of("fixer")[0].text.contains("then showed"));
    let last = &model.requests_of("fixer")[2].text;
    assert!(!last.contains("Cups: 3") && !last.contains("attempts failed"), "{last}");
    let rewriter = &model.requests_of("reviewer")[1];
    assert!(rewriter.turn == 1 && !rewriter.text.contains("secret word"));
}

#[test]
fn a_patch_that_only_suits_a_wrong_script_is_not_proven_and_a_weak_rewrite_is_refused() {
    let ((project, _), model) = (tea_counter(), with_a_wrong_script());
    let suits = ("tea.js", MEND.1, "Number(cups.textContent) * 2 + 1");
    model.on("fixer", [patch("Count faster", &[suits]), objection()]);
    model.on("reviewer", [Reply::answer(json!({ "script": pouring_twice("Cups") }))]);

    let run = project.check(&model.args(REVIEW));

    assert_story(&run, &["round 1 unchanged", "round 2 unchanged"]);
    let reason = text(&run.assert_status(1).only("reviewed-fault")["reason"]);
    assert!(
        reason.starts_with("Left to a person") && reason.contains("does not show the failure"),
        "{reason}"
    );
    assert_no_branch(&project, &run);
}

#[test]
fn with_no_model_the_hunk_to_blame_is_offered_and_not_committed() {
    let (project, base) = tea_counter();
    let run = project.check(&["--fix", "--layers", "browser", "--base", &base, "--same-behaviour"]);

    let finding = run.assert_status(1).findings().iter().find(|it| it["severity"] == "error").unwrap();
    let diff = text(&finding["evidence"]["take_back"]);
    let edited: Vec<_> = diff.lines().skip(2).filter(|line| line.starts_with(['-', '+'])).collect();
    assert!(edited.len() == 2 && edited[1].contains(MEND.2), "{diff}");
    assert!(text(&finding["evidence"]["suggestion"]).contains("this 1 line"), "{run}");
    assert!(std::fs::read_to_string(run.out("report.md")).unwrap().contains("```diff"));
    assert_no_branch(&project, &run);
}

#[test]
fn the_fixer_sees_the_base_and_may_change_nothing_else() {
    let (project, base) = tea_counter();
    let model = ModelServer::start(Format::OpenAi);
    model.respond(|request| {
        let announced = request.text.contains("Fix these failures") && !request.text.contains("Kettle: 2");
        (request.role == "intent").then(|| Reply::answer(json!({ "announced": announced, "harmful": true })))
    });
    let bigger = ("tea.js", "kettle = 1.5", "kettle = 2.5");
    model.on("fixer", [patch("Count, and more", &[MEND, bigger]), patch("Count in numbers", &[MEND])]);

    let run = project.check(&model.args(&["--fix", "--layers", "browser", "--base", &base]));

    assert_story(&run, &["round 1 regressed", "round 2 fixed"]);
    assert!(text(&attempts(&run)[0]["reason"]).contains("changes something else too"), "{run}");
    let told = &model.requests_of("fixer")[0].text;
    assert!(
        told.contains("the script on the base")
            && told.contains(&format!("-  cups.textContent = {}", MEND.2))
    );
}
