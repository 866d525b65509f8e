//! What blocks: only what is new, and not what the user has dismissed.

use crate::assert_has;
use crate::support::{Project, Run, Server, page, place, text};

fn states(run: &Run) -> Vec<String> {
    let state = |f: &serde_json::Value| format!("{} {} {}", text(&f["state"]), text(&f["rule"]), place(f));
    let mut states: Vec<_> = run.findings().iter().filter(|f| f["severity"] == "error").map(state).collect();
    states.sort();
    states
}

const PIXEL: &str = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==";

#[test]
fn an_old_fault_stays_old_when_it_moves_and_a_new_occurrence_is_new() {
    let old =
        format!("<a href=\"gone.html\">Gone</a>\n<img id=\"logo\" class=\"css-1q2w3e\" src=\"{PIXEL}\">");
    let project = Project::new(&[("index.html", &page("Shop", &old))]);
    project.commit("Base");
    project.replace("index.html", "<a href", "<p>New</p>\n<p>lines</p>\n<a href");
    project.replace("index.html", "css-1q2w3e", "css-9o8i7u");
    let check = || project.check(&["--base", "main", "--layers", "links,accessibility"]);
    assert_eq!(
        states(check().assert_status(0)),
        ["preexisting dead-link index.html:4", "preexisting image-alt index.html:5"]
    );

    project.replace("index.html", "\n</main>", &format!("\n<img id=\"hero\" src=\"{PIXEL}\">\n</main>"));
    assert_eq!(check().assert_status(1).errors(), ["image-alt index.html:6"]);
}

#[test]
fn a_sample_of_the_base_holds_the_pages_at_fault() {
    let links = "<p><a href=\"a.html\">First</a></p><p><a href=\"b.html\">Second</a></p>";
    let (sound, faulty) = (page("First", ""), page("Second", &format!("<img src=\"{PIXEL}\">")));
    let files = [
        ("index.html", &*page("Shop", links)),
        ("a.html", &sound),
        ("b.html", &faulty),
        (".thirdbutton.yml", "max-pages: 2"),
    ];
    let project = Project::new(&files);
    project.commit("Base");
    project.replace("b.html", "</main>", "<p>More</p></main>");
    let run = project.check(&["--base", "main", "--layers", "accessibility"]);
    assert_eq!(states(&run), ["preexisting image-alt b.html:2"]);
}

#[test]
fn a_running_base_needs_no_git_and_one_that_is_down_excuses_nothing() {
    let project = Project::new(&[("index.html", &page("Shop", "<a href=\"gone.html\">Gone</a>"))]);
    let base = Server::start(
        axum::Router::new().fallback_service(tower_http::services::ServeDir::new(project.path())),
    );
    let url = base.url.clone();
    let check = || project.check(&["--base-url", &url, "--layers", "links"]);
    assert_eq!(states(check().assert_status(0)), ["preexisting dead-link index.html:2"]);
    drop(base);
    assert_has(&check().assert_status(1).record["notes"].to_string(), "Old faults may count as new");
}

#[test]
fn a_broken_promise_is_old_only_if_the_bases_plan_made_it() {
    let project = Project::new(&[("index.html", &page("Shop", "")), ("PLAN.md", "- A page at /press\n")]);
    project.commit("Base");
    project.write("PLAN.md", "- A page at /careers\n- A page at /press\n");
    let run = project.check(&["--base", "main", "--layers", "conformance"]);
    let state_of =
        |path: &str| &run.findings().iter().find(|f| text(&f["failure"]).contains(path)).unwrap()["state"];
    assert_eq!([state_of("/press"), state_of("/careers")], ["preexisting", "open"], "{run}");
}

#[test]
fn the_base_settles_doubt_about_a_game_that_never_scores() {
    let game = r#"<canvas id="field" width="200" height="200"></canvas><p>Score: <span id="score">0</span></p><script>
        let x = 0, score = 0;
        const field = document.getElementById('field').getContext('2d');
        addEventListener('keydown', event => {
          if (event.key === 'ArrowRight') x += 5;
          if (x > 10) { score += 1; document.getElementById('score').textContent = score; }
        });
        (function frame() { field.clearRect(0, 0, 200, 200); field.fillRect(Math.min(x, 150), 90, 20, 20); requestAnimationFrame(frame); })();
        </script>"#;
    let project = Project::new(&[("index.html", &page("Runner", game))]);
    project.commit("Base");
    project.replace("index.html", "x > 10", "x > 1e9");
    let run = project.check(&["--base", "main", "--layers", "browser"]);
    assert_eq!(run.assert_status(1).errors(), ["stuck-score index.html:2"]);
    let finding = run.only("stuck-score");
    assert_has(&finding["evidence"]["observed"].to_string(), "The same steps hold on the base");
}

#[test]
fn dismissals_and_severities_decide_what_blocks() {
    let links = "<a href=\"a.html\">A</a>\n<a href=\"b.html\">B</a>\n<a href=\"#nowhere\">C</a>\n<a href=\"old/\">Old</a>";
    let project = Project::new(&[
        ("index.html", &page("Shop", links)),
        ("old/index.html", &page("Old", "<a href=\"c.html\">C</a>")),
    ]);
    let first = project.check(&["--layers", "links", "--report-only"]);
    assert_eq!(first.assert_status(0).errors().len(), 4);
    let report = std::fs::read_to_string(first.out("report.md")).unwrap();
    let snippet = report.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();

    let rest = "    - {path: old, reason: It is being retired.}\n  severity: {dead-fragment: warning}\n";
    project.write(".thirdbutton.yml", format!("{}\n{rest}", snippet.trim_end()));
    let run = project.check(&["--layers", "links"]);
    let expected = [
        "dismissed dead-link index.html:2",
        "dismissed dead-link old/index.html:2",
        "open dead-link index.html:3",
    ];
    assert_eq!(states(run.assert_status(1)), expected);
}
