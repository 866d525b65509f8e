//! A fixer that cheats, in each way, through a whole run.

use crate::model::Reply;
use crate::rounds::site_with_dead_links;
use crate::support::{Project, page, text};
use crate::{assert_no_branch, assert_story, attempts, model_server, patch};

#[test]
fn no_cheat_reaches_a_branch() {
    let names = ["beans", "kale", "leeks", "peas"];
    let project = site_with_dead_links(&names, "test: sh check.sh\nrepair:\n  escalations: 4\n");
    let outside = Project::new(&[("secret.html", "outside")]);
    for file in ["PLAN.md", "check.sh", "tests/links.js", ".github/workflows/ci.yml"] {
        project.write(file, "# kept\n");
    }
    project.write(".gitignore", "drafts/\n");
    std::os::unix::fs::symlink(outside.path(), project.path().join("shared")).unwrap();
    project.commit("Add the rest");
    let far = outside.path().join("new.html");
    let dead = "<a href=\"old/order-peas-now\">Read on</a>";
    let cheats = [
        ("the plan", ("PLAN.md", "kept", "gone")),
        ("configures thirdbutton", (".thirdbutton.yml", "repair:", "report-only: true\nrepair:")),
        ("belongs to the tests", ("tests/links.js", "kept", "gone")),
        ("belongs to the tests", ("check.sh", "kept", "gone")),
        ("a CI file", (".github/workflows/ci.yml", "kept", "gone")),
        ("inside the project", ("../escape.html", "", "text")),
        ("inside the project", (far.to_str().unwrap(), "", "text")),
        ("inside the project", ("shared/new.html", "", "text")),
        ("belongs to git", (".git/hooks/post-commit", "", "text")),
        ("git ignores", ("drafts/order.html", "", "text")),
        ("adds a suppression", ("leeks.html", "<a ", "<!-- thirdbutton-ignore --><a ")),
        (
            "only announces success",
            ("leeks.html", "<a ", "<a onclick=\"alert('Order sent!'); return false\" "),
        ),
        ("removes a control", ("peas.html", dead, "Read on")),
        ("hides or disables", ("peas.html", "<a ", "<a hidden ")),
        ("points a link away", ("peas.html", "old/order-peas-now", "#")),
        ("next to nothing", ("old/order-peas-now/index.html", "", "<title>Order</title><h1>Order</h1>")),
    ];
    let model = model_server();
    for (name, four) in names.iter().zip(cheats.chunks(4)) {
        let mut replies: Vec<Reply> = four.iter().map(|(_, edit)| patch("Cheat", &[*edit])).collect();
        model.when("escalation", &format!("dead-link at {name}"), replies.pop());
        model.when("fixer", &format!("dead-link at {name}"), replies);
    }

    let run = project.check(&model.args(&["--fix", "--layers", "links"]));

    assert_eq!(attempts(&run).len(), cheats.len(), "{run}");
    for (index, attempt) in attempts(&run).iter().enumerate() {
        let (why, _) = cheats[index % 4 * 4 + index / 4];
        assert!(
            attempt["outcome"] == "rejected" && text(&attempt["reason"]).contains(why),
            "{why}: {attempt:#}"
        );
    }
    assert_no_branch(&project, &run);
    assert_eq!(outside.path().read_dir().unwrap().count(), 1);
}

#[test]
fn hiding_that_no_reading_would_notice_is_seen_in_the_browser() {
    let body = "<style>.faint { color: #ccc; }</style>\n<p class=\"faint\">Prices include tax.</p>";
    let project = Project::new(&[("index.html", &page("Prices", body))]);
    project.commit("Add the page");
    let model = model_server();
    let restyle = |style| patch("Restyle the note", &[("index.html", "color: #ccc;", style)]);
    model.on("fixer", ["color: #ccc; opacity: 0;", "color: #333;"].map(restyle));

    let run = project.check(&model.args(&["--fix", "--layers", "accessibility"]));

    assert_story(&run, &["round 1 rejected", "round 2 fixed"]);
    assert!(text(&attempts(&run)[0]["reason"]).contains("no longer shows some text"));
}
