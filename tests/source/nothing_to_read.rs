//! A layer that read nothing has not passed.

use crate::model::{Format, ModelServer};
use crate::support::{Project, Run, text};

const BOTH: [&str; 2] = ["--layers", "review,security"];
const BINARY: &[u8] = b"\0\x01\x02\0\0\xff";

fn statuses(run: &Run) -> [&str; 2] {
    ["review", "security"].map(|layer| text(&run.layer(layer)["status"]))
}

#[test]
fn with_no_text_both_layers_are_skipped_and_say_why() {
    let with_binary = Project::new(&[]);
    with_binary.write("blob.js", BINARY);
    for project in [Project::new(&[]), with_binary] {
        let run = project.check(&BOTH);
        assert_eq!(statuses(run.assert_status(3)), ["skipped", "skipped"], "{run}");
        assert!(text(&run.layer("review")["reason"]).contains("no source file"), "{run}");
        assert!(text(&run.layer("security")["reason"]).contains("no text file"), "{run}");
    }
}

#[test]
fn one_source_file_is_enough_for_both() {
    let run = Project::new(&[("app.js", "let a;")]).check(&BOTH);
    assert_eq!(statuses(&run), ["passed", "passed"], "{run}");
}

#[test]
fn another_language_is_searched_for_credentials_but_reviewed_only_by_a_model() {
    let project = Project::new(&[("main.go", "package main\n")]);
    let run = project.check(&BOTH);
    assert_eq!(statuses(&run), ["skipped", "passed"], "{run}");
    assert!(run.layer("review")["not_covered"].to_string().contains("main.go"), "{run}");

    let server = ModelServer::start(Format::OpenAi);
    let run = project.check(&server.quiet_reviewer().args(&BOTH));
    assert_eq!(statuses(&run), ["passed", "passed"], "{run}");
}

#[test]
fn a_model_that_is_shown_nothing_leaves_the_review_skipped() {
    let (project, server) = (Project::new(&[]), ModelServer::start(Format::OpenAi));
    project.write("blob.js", BINARY);
    let run = project.check(&server.args(&BOTH));
    assert_eq!(statuses(&run), ["skipped", "skipped"], "{run}");
    assert!(server.requests().is_empty());
}
