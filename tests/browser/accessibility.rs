use crate::marked;
use crate::support::{Project, page, place, text};

#[test]
fn each_barrier_is_found_at_its_line() {
    let project = Project::fixture("barriers");
    let run = project.check(&["--layers", "accessibility"]);
    let open = run.findings().iter().filter(|finding| finding["state"] == "open");
    let mut found: Vec<_> =
        open.map(|finding| format!("{} {}", text(&finding["rule"]), place(finding))).collect();
    found.sort();
    assert_eq!(found, marked(&project), "{run}");
    assert!(run.layer("accessibility")["not_covered"].to_string().contains("30–40%"));
}

#[test]
fn lookalikes_stay_quiet() {
    Project::fixture("no-barriers").check(&["--layers", "accessibility"]).assert_quiet();
}

#[test]
fn a_shared_fault_is_one_finding_and_what_axe_cannot_tell_is_undecided() {
    let shared = "<a href=\"two.html\">Two</a>\n<img src=\"data:,\">\n\
                  <p style=\"background: linear-gradient(#fff, #eee)\">On a gradient</p>";
    let project = Project::new(&[("index.html", &page("One", shared)), ("two.html", &page("Two", shared))]);
    let run = project.check(&["--layers", "accessibility"]);
    assert_eq!(run.errors(), ["image-alt index.html:3"], "{run}");
    assert_eq!(run.only("image-alt")["occurrences"].as_array().unwrap().len(), 2);
    assert_eq!(run.only("color-contrast")["state"], "undecided");
}

#[test]
fn states_that_the_browser_layer_reaches_are_checked_too() {
    let body = "<button onclick=\"box.hidden = false\">Open</button>\n\
                <div id=\"box\" role=\"dialog\" aria-label=\"Notes\" style=\"position: fixed; top: 40%\" hidden>\n\
                <select><option>One</option></select><button onclick=\"box.hidden = true\">Close</button></div>";
    let project = Project::new(&[("index.html", &page("Home", body))]);
    project.check(&["--layers", "accessibility"]).assert_quiet();
    let run = project.check(&["--layers", "accessibility,browser"]);
    assert_eq!(run.errors(), ["select-name index.html:4"], "{run}");
    assert!(run.only("select-name")["evidence"]["observed"].to_string().contains("Click the button"));
    assert_eq!(place(run.only("dialog-leaves-focus-behind")), "index.html:3");
}

#[test]
fn what_a_script_focused_and_tab_never_left_is_no_tab_stop() {
    let errors = |tabindex: i8| {
        let list = format!(
            "<div id=\"menu\" role=\"dialog\" aria-label=\"Tables\" tabindex=\"{tabindex}\" style=\"outline: none\" \
             onkeydown=\"event.preventDefault()\">No tables</div><script>menu.focus()</script>"
        );
        let run = Project::new(&[("index.html", &page("Home", &list))]).check(&["--layers", "accessibility"]);
        run.of_rule("invisible-focus").len()
    };
    assert_eq!((errors(-1), errors(0)), (0, 1));
}

#[test]
fn a_focus_guard_may_be_hidden_and_a_blank_page_needs_no_title() {
    let hidden = "<button id=\"next\">Next</button>\n<span aria-hidden=\"true\" tabindex=\"0\" id=\"guard\"></span>\n\
        <span aria-hidden=\"true\" tabindex=\"0\">Lost</span><a href=\"blank.html\">More</a>\
        <script>guard.addEventListener('focus', () => document.querySelector('a').focus())</script>";
    let project = Project::new(&[
        ("index.html", &page("Home", hidden)),
        ("blank.html", "<!doctype html><body></body>"),
    ]);
    let run = project.check(&["--layers", "accessibility"]);
    assert_eq!(run.errors(), ["aria-hidden-focus index.html:4", "blank-page blank.html"], "{run}");
}
