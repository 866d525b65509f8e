//! A run that is stopped, what it leaves behind, and where it writes.

use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::assert_has;
use crate::support::{Project, Run, page, thirdbutton};

fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let holds = (0..2400).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        condition()
    });
    assert!(holds, "waited in vain until {what}");
}

/// A run whose build has started a process that detached itself, and is waiting.
struct Building {
    child: std::process::Child,
    detached: String,
    temporary: Project,
    _project: Project,
}

fn start_building(out: &std::path::Path) -> Building {
    let (signs, temporary) = (Project::open_to_all(), Project::open_to_all());
    let detach = format!(
        "setsid sh -c 'echo $$ > {0}/new; mv {0}/new {0}/pid; exec sleep 600'",
        signs.path().display()
    );
    let config = format!("build: {detach} & sleep 600\n");
    let project = Project::new(&[(".thirdbutton.yml", &config), ("index.html", &page("Shop", ""))]);
    let mut command = thirdbutton();
    command
        .args(["check", "--offline", "--out"])
        .arg(out)
        .arg(project.path())
        .env("TMPDIR", temporary.path());
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("the build starts", || signs.path().join("pid").exists());
    Building { child, detached: signs.read("pid"), temporary, _project: project }
}

fn is_running(id: &str) -> bool {
    std::fs::read_to_string(format!("/proc/{}/status", id.trim()))
        .is_ok_and(|status| !status.contains("zombie"))
}

#[test]
fn a_signal_leaves_an_incomplete_record_and_nothing_running() {
    for signal in [Signal::TERM, Signal::HUP] {
        let out = tempfile::tempdir().unwrap();
        let building = start_building(out.path());
        kill_process(Pid::from_child(&building.child), signal).unwrap();
        let run = Run::of(&building.child.wait_with_output().unwrap(), out);
        assert!(run.assert_status(3).record["verdict"] == "incomplete" && run.findings().is_empty(), "{run}");
        assert!(!is_running(&building.detached));
        assert_eq!(building.temporary.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn the_next_run_removes_what_a_killed_one_left_and_spares_a_living_one() {
    let out = tempfile::tempdir().unwrap();
    let mut building = start_building(out.path());
    let temporary = building.temporary.path().to_str().unwrap();
    let next = || {
        let project = Project::new(&[("app.js", "console.log(1);\n")]);
        project.check_with(&["--layers", "security"], &[("TMPDIR", temporary)]).assert_status(0);
        (is_running(&building.detached), building.temporary.path().read_dir().unwrap().count())
    };
    assert_eq!(next(), (true, 1));
    building.child.kill().unwrap();
    building.child.wait().unwrap();
    assert_eq!(next(), (false, 0));
}

#[test]
fn a_server_that_detaches_itself_is_checked_and_then_ended() {
    let signs = Project::open_to_all();
    let server = format!(
        "require('fs').writeFileSync('{}/pid', `${{process.pid}}`);\n\
         require('http').createServer((_, reply) => reply.setHeader('content-type', 'text/html').end({:?})).listen(process.env.PORT);",
        signs.path().display(),
        page("Shop", "")
    );
    let config = "serve: setsid env -i PORT=$PORT $(command -v node) server.js &\n";
    Project::new(&[(".thirdbutton.yml", config), ("server.js", &server)])
        .check(&["--layers", "links"])
        .assert_status(0);
    assert!(!is_running(&signs.read("pid")));
}

#[test]
fn the_output_folder_loses_nothing_that_we_did_not_write() {
    let project = Project::new(&[
        ("app.js", "console.log(1);\n"),
        ("evidence/photo.jpg", "ours"),
        ("notes.md", "ours"),
    ]);
    let check =
        || crate::run_in(&project, &["check", "--offline", "--layers", "security", "--out", "."], &[]);
    check().assert_status(0);
    check().assert_status(0);
    assert_eq!([project.read("evidence/photo.jpg"), project.read("notes.md")], ["ours"; 2]);
    for name in ["report.md", "record.json", "junit.xml", "journeys.yml", "fixes.patch"] {
        project.write(name, "What thirdbutton said of our shop");
        assert_has(
            &check().assert_status(2).stderr,
            &format!("already has {name}, which thirdbutton did not write"),
        );
        assert_eq!(project.read(name), "What thirdbutton said of our shop");
        assert!(project.path().join("report.html").exists());
        std::fs::remove_file(project.path().join(name)).unwrap();
    }
}

#[test]
fn a_full_disk_is_named_and_the_result_is_still_printed() {
    let (project, disk) = (Project::new(&[("app.js", "console.log(1);\n")]), Project::new(&[]));
    let script =
        "mount -t tmpfs -o size=4k none \"$1\" && exec \"$0\" check --offline --layers security --out \"$1\"";
    let mut command = Command::new("unshare");
    command
        .args(["--map-root-user", "--mount", "sh", "-c", script])
        .arg(thirdbutton().get_program())
        .arg(disk.path());
    let run = Run::of(&command.current_dir(project.path()).output().unwrap(), tempfile::tempdir().unwrap());
    assert_has(&run.assert_status(3).stderr, "The disk is full");
    assert_has(&run.stdout, "security");
}
