use crate::marked;
use crate::released::assert_same_ids;
use crate::support::{Project, page, place, text};

#[test]
fn each_broken_control_is_found_at_its_line_with_evidence() {
    let project = Project::fixture("controls-broken");
    let run = project.check(&["--layers", "browser"]);
    assert_eq!(run.assert_status(1).errors(), marked(&project), "{run}");
    assert_same_ids(&run, "controls-broken");
    for finding in run.findings() {
        assert_eq!(finding["state"], "open", "{run}");
        assert!(finding["evidence"]["script"]["steps"].as_array().unwrap().len() >= 2);
        let screenshot = std::fs::read(run.out(text(&finding["evidence"]["screenshot"]))).unwrap();
        assert!(screenshot.starts_with(&[0xff, 0xd8]), "{finding}");
    }
    for cause in [
        "the class `open`, which no style",
        "looks for `#pannel`",
        "`!ready` always stops",
        "phone width: nothing",
    ] {
        assert_eq!(
            run.findings().iter().filter(|f| text(&f["failure"]).contains(cause)).count(),
            1,
            "{cause}\n{run}"
        );
    }
}

#[test]
fn controls_that_only_look_dead_stay_quiet() {
    let run = Project::fixture("controls-working").check(&["--layers", "browser"]);
    run.assert_quiet();
    assert_eq!(run.layer("browser")["not_covered"], serde_json::json!([]), "{run}");
}

#[test]
fn each_broken_form_is_found_at_its_line() {
    let project = Project::fixture("forms-broken");
    let run = project.check(&["--layers", "browser"]);
    assert_eq!(run.errors(), marked(&project), "{run}");
    assert_same_ids(&run, "forms-broken");
    assert!(
        text(&run.only("dropped-field")["failure"]).contains("\"Phone\" is missing from POST /api/book"),
        "{run}"
    );
}

#[test]
fn forms_that_send_store_or_use_their_values_stay_quiet() {
    let run = Project::fixture("forms-working").check(&["--layers", "browser"]);
    run.assert_quiet();
    let layer = run.layer("browser");
    assert!(layer["covered"].to_string().contains("submitted 8 forms"), "{run}");
    assert!(layer["not_covered"].to_string().contains("CAPTCHA"), "{run}");
}

#[test]
fn a_script_that_did_not_load_leaves_only_what_it_could_own_in_doubt() {
    let known = "<button data-bs-toggle=\"collapse\">Menu</button>\n<button>Buy</button>\n<a href=\"other.html\">Other</a>\
                 <script src=\"https://cdn.example/bootstrap.bundle.js\"></script>\
                 <script src=\"https://www.googletagmanager.com/gtag/js\"></script>";
    let unknown = "<button>Chat</button><script src=\"https://cdn.example/helper.js\"></script>";
    let project =
        Project::new(&[("index.html", &page("Known", known)), ("other.html", &page("Unknown", unknown))]);
    let run = project.check(&["--layers", "browser"]);
    assert_eq!(run.errors(), ["dead-control index.html:3"], "{run}");
    let doubts = run.findings().iter().filter(|finding| finding["state"] == "undecided");
    let doubts: Vec<_> =
        doubts.map(|finding| format!("{} {}", place(finding), text(&finding["reason"]))).collect();
    let expected = [
        "index.html:2 The script cdn.example/bootstrap.bundle.js did not load.",
        "other.html:2 The script cdn.example/helper.js did not load.",
    ];
    assert_eq!(doubts, expected);
}

#[test]
fn copies_of_one_control_are_one_finding_and_a_waiting_handler_is_undecided() {
    let body = "<a href=\"#\">Add to cart</a>\n<a href=\"#\">Add to cart</a>\n<a href=\"#\">Add to cart</a>\n\
                <button id=\"undo\">Undo</button><button class=\"danger\">Launch</button>\n\
                <script>const past = []; undo.onclick = () => { if (past.length > 0) document.title = past.pop(); };</script>";
    let project =
        Project::new(&[("index.html", &page("Shop", body)), (".thirdbutton.yml", "avoid: [.danger]\n")]);
    let run = project.check(&["--layers", "browser"]);
    assert_eq!(run.errors(), ["dead-control index.html:2"], "{run}");
    let [cart, undo] = run.findings() else { panic!("{run}") };
    assert_eq!(cart["occurrences"].as_array().unwrap().len(), 3);
    assert!(text(&undo["reason"]).contains("`past.length > 0`"), "{run}");
    assert!(run.layer("browser")["not_covered"].to_string().contains("Launch"), "{run}");
}

#[test]
fn a_form_is_used_though_its_button_takes_no_clicks_until_it_is_filled_in() {
    let form = "<style>button:disabled { pointer-events: none }</style>\
        <form onsubmit=\"event.preventDefault(); save()\" oninput=\"add.disabled = !dish.value\">\
        <label>Dish <input id=\"dish\"></label><button id=\"add\" disabled>Add</button></form>";
    let run = Project::new(&[("index.html", &page("Meals", form))]).check(&["--layers", "browser"]);
    assert!(text(&run.only("uncaught-error")["failure"]).contains("save is not defined"), "{run}");
    assert_eq!(run.errors().len(), 1, "{run}");
}
