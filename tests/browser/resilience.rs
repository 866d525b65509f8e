//! Pages and machines that misbehave.

use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::response::Html;

use crate::support::{Project, Run, Server, page, thirdbutton};

#[test]
fn an_endless_loop_costs_one_control_and_not_the_run() {
    let body = "<button onclick=\"for (;;);\">Spin</button>\n<button>Idle</button>\n\
                <button onclick=\"for (let i = 0; i < 20; i++) { alert(i); window.open('/'); }\">Nag</button>\
                <script>onbeforeunload = () => 'Stay';</script>";
    let run = Project::new(&[("index.html", &page("Loop", body))]).check(&["--layers", "browser"]);
    assert_eq!(run.errors(), ["dead-control index.html:3", "frozen-page index.html:2"], "{run}");
    assert_eq!(run.layer("browser")["status"], "failed");
}

#[test]
fn a_page_that_is_blank_only_at_times_is_undecided() {
    let runs = Vec::from_iter((0..4).map(|phase| {
        let loads = Arc::new(AtomicUsize::new(phase));
        let answer = async move || match loads.fetch_add(1, Ordering::Relaxed) % 4 {
            0 => Html(page("Home", "<p>Hello</p>")),
            _ => Html("<!doctype html><title>Home</title><script>throw undefined</script>".to_owned()),
        };
        let server = Server::start(axum::Router::new().route("/", axum::routing::get(answer)));
        Project::new(&[("README.md", "")]).check(&["--layers", "browser", "--url", &server.url])
    }));
    for run in &runs {
        assert!(!run.errors().concat().contains("blank-page"), "{run}");
    }
    let told = String::from_iter(runs.iter().map(|run| run.record["findings"].to_string()));
    assert!(told.contains("some of the times") && told.contains("it throws undefined"), "{told}");
}

#[test]
fn a_missing_browser_is_incomplete_and_names_the_remedy() {
    let project = Project::new(&[("index.html", &page("Home", "<p>Hello</p>"))]);
    let run = project.check_with(&[], &[("THIRDBUTTON_BROWSER", "/no/such/chromium")]);
    run.assert_status(3);
    for layer in ["accessibility", "browser"] {
        assert_eq!(run.layer(layer)["status"], "incomplete");
        assert!(
            run.layer(layer)["reason"].to_string().contains("THIRDBUTTON_BROWSER names /no/such/chromium"),
            "{run}"
        );
    }
}

#[test]
fn without_chromedriver_a_suspect_is_still_tried_again() {
    let project = Project::new(&[("index.html", &page("Home", "<button>Idle</button>"))]);
    let run =
        project.check_with(&["--layers", "browser"], &[("THIRDBUTTON_CHROMEDRIVER", "/no/such/driver")]);
    assert_eq!(run.errors(), ["dead-control index.html:2"]);
    assert!(run.layer("browser")["not_covered"].to_string().contains("without chromedriver"), "{run}");
}

/// The ids of the processes whose command line holds `text`.
fn processes_with(text: &str) -> Vec<rustix::process::Pid> {
    let entries = std::fs::read_dir("/proc").unwrap().flatten();
    let mentions = |entry: &std::fs::DirEntry| {
        std::fs::read(entry.path().join("cmdline"))
            .is_ok_and(|line| String::from_utf8_lossy(&line).contains(text))
    };
    let id =
        |entry: std::fs::DirEntry| rustix::process::Pid::from_raw(entry.file_name().to_str()?.parse().ok()?);
    entries.filter(mentions).filter_map(id).collect()
}

#[test]
fn a_browser_that_is_killed_in_mid_run_leaves_the_run_incomplete_and_nothing_running() {
    let project = Project::new(&[
        ("index.html", &page("Home", "<p>Hello</p>")),
        (
            ".thirdbutton.yml",
            "journeys:\n  - steps: [{wait: 4000}, {wait: 4000}, {wait: 4000}, {expect: {text: Hello}}]\n",
        ),
    ]);
    // The browser's profile lies below this folder, so its name marks the processes of this run alone.
    let (temporary, out) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    std::fs::set_permissions(temporary.path(), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let marker = format!("--user-data-dir={}", temporary.path().display());
    let mut command = thirdbutton();
    command
        .current_dir(project.path())
        .env("TMPDIR", temporary.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let child =
        command.args(["check", "--offline", "--layers", "browser", "--out"]).arg(out.path()).spawn().unwrap();
    let started = (0..600).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        !processes_with(&marker).is_empty()
    });
    assert!(started, "the browser never started");
    std::thread::sleep(Duration::from_secs(3));
    for id in processes_with(&marker) {
        let _ = rustix::process::kill_process(id, rustix::process::Signal::KILL);
    }
    let run = Run::of(&child.wait_with_output().unwrap(), out);
    assert_eq!(run.assert_status(3).layer("browser")["status"], "incomplete");
    assert!(run.findings().is_empty(), "{run}");
    assert!(processes_with(&temporary.path().display().to_string()).is_empty());
}
