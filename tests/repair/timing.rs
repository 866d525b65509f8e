//! The time of a whole run on a site with many faults, with a model that answers at once.

use std::time::Instant;

use serde_json::json;

use crate::model::Reply;
use crate::support::{Project, page, text};
use crate::{answer, attempts, model_server, patch, subjects};

#[test]
#[ignore = "a benchmark: make bench-repair"]
fn three_rounds_and_an_escalation() {
    let project = Project::fixture("tea-shop");
    project.commit("Add the site");
    let model = model_server();
    model.always("planner", Reply::answer(json!({ "promises": [] })));
    model.always("player", Reply::answer(json!({ "scripts": [] })));
    let contact = page("Contact", "<p>Write to us at 4 Fern Lane, or drop in on any weekday afternoon.</p>");
    let fixes = [
        ("html-injection at", ("js/shop.js", "innerHTML", "textContent")),
        ("unconnected-function at", ("js/shop.js", "= quantity;", "= quantity;\n  updateTotal();")),
        ("image-alt at", ("shop.html", "width=\"48\"", "alt=\"A tea leaf\" width=\"48\"")),
        ("broken-promise at", ("contact.html", "", &contact)),
    ];
    for (finding, edit) in fixes {
        model.when("fixer", finding, [patch(&format!("Mend {}", edit.0), &[edit])]);
    }
    let longer = |seconds| patch("Lengthen the chime", &[("js/chime.js", "0.1", seconds)]);
    model.when("fixer", "Expect a sound", ["0.2", "0.3", "0.4"].map(longer));
    model.on(
        "escalation",
        [patch("Clear the quiet flag", &[("js/settings.js", "quiet: true", "quiet: false")])],
    );
    let mut declined = answer("", &[]);
    declined["needs_person"] = "Nothing says what this should do.".into();
    model.always("fixer", Reply::answer(declined));

    let started = Instant::now();
    let run = project.check(&model.args(&["--fix"]));
    let seconds = started.elapsed().as_secs_f64();

    attempts(&run)
        .iter()
        .for_each(|it| println!("{} {}: {}", text(&it["kind"]), it["number"], text(&it["reason"])));
    let commits = subjects(&project, &run);
    println!("{} attempts and {} commits took {seconds:.1} s.", attempts(&run).len(), commits.len());
    assert!(attempts(&run).iter().any(|it| it["kind"] == "round" && it["number"] == 3), "{run}");
    assert_eq!(commits.last().unwrap(), "Clear the quiet flag", "{run}");
}
