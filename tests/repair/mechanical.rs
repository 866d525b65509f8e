//! Repair with no model.

use crate::support::{Project, Server, page, text};
use crate::{assert_no_branch, assert_story, attempts, branch, notes, own_state, subjects};

const SITEMAP: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\r
<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\r
  <url><loc>https://bakery.example/</loc></url>\r
  <url>\r
    <loc>https://bakery.example/winter-sale.html</loc>\r
  </url>\r
  <url><loc>https://bakery.example/about.html</loc></url>\r
</urlset>\r
";

fn bakery(folder: &str, links: &str) -> Project {
    let project = Project::new(&[]);
    project.write(&format!("{folder}index.html"), page("Bakery", links));
    project.write(&format!("{folder}about.html"), page("About the bakery", "<p>Since 1987.</p>"));
    project.write(&format!("{folder}contact.html"), page("Contact the bakery", "<p>Call us.</p>"));
    project
}

#[test]
fn each_certain_fix_is_one_commit_and_the_user_keeps_everything() {
    let project = bakery("", "<a href=\"About.html\">About</a> <a href=\"contcat.html\">Contact</a>");
    project.write("sitemap.xml", SITEMAP);
    project.commit("Add the site");
    project.write("notes.txt", "not committed");
    let before = own_state(&project);

    let run = project.check(&["--fix", "--layers", "links,review,security"]);

    run.assert_status(1);
    assert_story(&run, &["round 1 fixed"; 3]);
    assert_eq!(own_state(&project), before);
    assert_eq!(run.record["repair"]["verdict"], "pass", "{run}");
    assert_eq!(subjects(&project, &run).len(), 3);
    for attempt in attempts(&run) {
        let finding = run.findings().iter().find(|it| it["id"] == attempt["targets"][0]).unwrap();
        let message = project.git(&["show", "--no-patch", "--format=%B", text(&attempt["commit"])]);
        assert_eq!(finding["state"], "fixed");
        assert!(
            message.contains(text(&finding["failure"])) && message.contains("Proven: the links layer"),
            "{message}"
        );
    }
    project.git(&["apply", "--check", run.out("fixes.patch").to_str().unwrap()]);
    project.git(&["merge", "--ff-only", branch(&run)]);
    let without_entry = SITEMAP
        .replace("  <url>\r\n    <loc>https://bakery.example/winter-sale.html</loc>\r\n  </url>\r\n", "");
    assert_eq!(project.read("sitemap.xml"), without_entry);
    project.check(&["--layers", "links"]).assert_status(0);
}

#[test]
fn only_new_errors_are_repaired_also_in_a_folder_of_the_repository() {
    let project = bakery("web/", "<a href=\"About.html\">About</a>");
    let base = project.commit("Add the site");
    project.replace(
        "web/about.html",
        "<p>",
        "<a href=\"Contact.html\">Contact</a>\n<a href=\"jobs.html\">Jobs</a>\n<p>",
    );
    project.commit("Add links");

    let run = project.check(&["web", "--fix", "--layers", "links", "--base", &base]);

    assert_story(&run, &["round 1 fixed"]);
    assert_eq!(project.git(&["diff", "--name-only", "main", branch(&run)]), "web/about.html");
    assert_eq!(run.errors(), ["dead-link about.html:3"]);
    assert_eq!(run.record["repair"]["verdict"], "fail");
    assert!(notes(&run).contains("only by a model"), "{}", notes(&run));
}

#[test]
fn a_failure_of_the_preview_alone_is_left_open() {
    let project = bakery("", "<a href=\"about.html\">About</a>");
    project.commit("Add the site");
    let home = axum::response::Html(project.read("index.html"));
    let preview = Server::start(axum::Router::new().route("/", axum::routing::get(async move || home)));
    let model = crate::model_server();

    let run = project.check(&model.args(&["--fix", "--layers", "links", "--url", &preview.url]));

    let finding = run.only("dead-link");
    assert!(finding["state"] == "open" && text(&finding["reason"]).contains("does not reproduce"), "{run}");
    assert_story(&run, &[]);
    assert_no_branch(&project, &run);
}

#[test]
fn without_a_build_only_the_source_is_repaired() {
    let project = bakery("out/", "<a href=\"About.html\">About</a>");
    project.write(".gitignore", "out/\n");
    project.write(".thirdbutton.yml", "build: echo 'Error, no API_URL' && exit 1\n");
    project.write("src/main.js", "import { bake } from './Oven.js';\nbake();\n");
    project.write("src/oven.js", "export function bake() {}\n");
    project.write("index.html", page("Bakery", "<script type=\"module\" src=\"src/main.js\"></script>"));
    project.commit("Add the site");

    let run = project.check(&["--fix", "--layers", "links,review", "--site", "out"]);

    assert_story(&run, &["round 1 fixed"]);
    assert_eq!(run.only("unresolved-import")["state"], "fixed");
    assert!(text(&run.only("dead-link")["reason"]).contains("could not be built"), "{run}");
    assert!(notes(&run).contains("no API_URL"), "{}", notes(&run));
}

#[test]
fn a_fourth_round_or_a_second_vendor_cannot_be_configured() {
    let project = Project::new(&[(".thirdbutton.yml", "repair:\n  rounds: 4\n")]);
    let run = project.check(&[]);
    assert!(run.status == 2 && run.stderr.contains("3 or fewer"), "{run}");
    project.write(".thirdbutton.yml", "model: openai/a\nrepair:\n  escalation-model: anthropic/b\n");
    let model = crate::model_server();
    let run = project.check(&["--model-url", &model.url]);
    assert!(run.status == 2 && run.stderr.contains("another vendor"), "{run}");
}

#[test]
fn a_fix_that_mends_the_build_by_the_way_is_not_blamed_for_what_it_uncovers() {
    let project =
        bakery("", "<script type=\"module\" src=\"main.js\"></script>\n<a href=\"jobs.html\">Jobs</a>");
    project.write(
        ".thirdbutton.yml",
        "build: node main.js && mkdir -p dist && cp *.html *.js dist\nsite: dist\n",
    );
    project.write("package.json", "{ \"type\": \"module\" }");
    project.write("main.js", "import { bake } from './Oven.js';\nbake();\n");
    project.write("oven.js", "export function bake() {}\n");
    project.commit("Add the site");

    let run = project.check(&["--fix", "--layers", "links,review"]);

    assert_story(&run, &["round 1 fixed"]);
    assert_eq!(run.only("failed-build")["state"], "fixed");
    assert!(
        run.record["repair"]["verdict"] == "fail" && notes(&run).contains("jobs.html"),
        "{}",
        notes(&run)
    );
}
