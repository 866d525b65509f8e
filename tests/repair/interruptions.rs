//! What happens around a repair while it runs.

use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::rounds::{relink, site_with_dead_links};
use crate::support::{Project, Run, thirdbutton};
use crate::{assert_story, branch, model_server, notes, own_state, subjects};

/// A site with a mechanical fix, and a build that hangs on the fixer's patch after it tells `url` so.
fn site_whose_second_fix_hangs(url: &str) -> Project {
    let project = site_with_dead_links(&["kale"], "build: sh build.sh\nsite: dist\n");
    let hang = format!("node -e \"fetch('{url}/?' + process.pid); setTimeout(() => {{}}, 60000)\"");
    project.write(
        "build.sh",
        format!("grep -q order-kale kale.html || exec {hang}\nmkdir -p dist && cp *.html dist/\n"),
    );
    project.replace("index.html", "shop.html", "Shop.html");
    project.commit("Build it");
    project
}

/// Sends `signal` while round one verifies the fixer's patch. Returns the hanging build's process too.
fn stop_in_mid_round(signal: Signal) -> (Project, Run, Pid, TempDir) {
    let (sender, hanging) = mpsc::channel();
    let report =
        async move |uri: axum::http::Uri| sender.send(uri.query().unwrap().parse::<i32>().unwrap()).unwrap();
    let witness = crate::support::Server::start(axum::Router::new().route("/", axum::routing::get(report)));
    let project = site_whose_second_fix_hangs(&witness.url);
    let before = own_state(&project);
    let model = model_server();
    model.on("fixer", [relink("kale", "shop.html", &[])]);
    let (out, scratch) = (tempfile::tempdir().unwrap(), open_folder());
    let mut command = thirdbutton();
    command
        .current_dir(project.path())
        .env("TMPDIR", scratch.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
        .args(["check", "--offline", "--fix", "--layers", "links", "--out"])
        .arg(out.path())
        .args(model.args(&[]));
    let child = command.spawn().unwrap();

    let build = Pid::from_raw(hanging.recv_timeout(Duration::from_secs(180)).unwrap()).unwrap();
    kill_process(Pid::from_child(&child), signal).unwrap();
    let run = Run::of(&child.wait_with_output().unwrap(), out);

    assert_eq!(own_state(&project), before);
    project.git(&["fsck", "--strict"]);
    (project, run, build, scratch)
}

/// Builds may run as another user, who has to be able to enter it.
fn open_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    assert!(Command::new("chmod").arg("755").arg(folder.path()).status().unwrap().success());
    folder
}

#[test]
fn told_to_stop_it_keeps_what_was_proven_and_cleans_up() {
    let (project, run, build, scratch) = stop_in_mid_round(Signal::TERM);

    assert_story(&run, &["round 1 fixed", "round 1 error"]);
    assert!(notes(&run).contains("told to stop"), "{}", notes(&run));
    assert_eq!(project.git(&["diff", "--name-only", "main", branch(&run)]), "index.html");
    let state = std::fs::read_to_string(format!("/proc/{}/stat", build.as_raw_nonzero())).unwrap_or_default();
    assert!(state.is_empty() || state.contains(") Z "), "the build still runs: {state}");
    let left: Vec<_> = scratch.path().read_dir().unwrap().collect();
    assert!(left.is_empty(), "{left:?}");
}

#[test]
fn killed_outright_it_leaves_the_heads_record_and_no_branch() {
    let (project, run, build, _scratch) = stop_in_mid_round(Signal::KILL);
    kill_process(build, Signal::KILL).ok();

    assert_eq!((run.errors().len(), &run.record["verdict"]), (2, &"fail".into()), "{run}");
    assert_eq!(project.git(&["branch", "--list", "thirdbutton/*"]), "");
}

#[test]
fn a_head_that_moves_keeps_its_new_commit_and_the_fix_stands_on_the_checked_one() {
    let project = std::sync::Arc::new(site_with_dead_links(&["kale"], ""));
    let checked = project.git(&["rev-parse", "HEAD"]);
    let (model, author) = (model_server(), project.clone());
    model.respond(move |_| {
        author.replace("kale.html", "Growing kale</h1>", "Growing curly kale</h1>");
        author.commit("Go on working");
        Some(relink("kale", "shop.html", &[]))
    });

    let run = project.check(&model.args(&["--fix", "--layers", "links"]));

    assert_eq!(run.record["commit"], *checked);
    assert_eq!(project.git(&["rev-parse", &format!("{}^", branch(&run))]), checked);
    assert_eq!(subjects(&project, &run), ["Link kale to the shop"]);
    assert_eq!(project.git(&["log", "-1", "--format=%s"]), "Go on working");
    assert!(!project.git(&["show", &format!("{}:kale.html", branch(&run))]).contains("curly"));
}
