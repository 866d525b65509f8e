//! A run that is stopped, or has nowhere to write.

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

#[test]
fn sigterm_leaves_an_incomplete_record_and_nothing_running() {
    let (signs, temporary, out) = (Project::new(&[]), Project::new(&[]), tempfile::tempdir().unwrap());
    for folder in [&signs, &temporary] {
        std::fs::set_permissions(folder.path(), std::os::unix::fs::PermissionsExt::from_mode(0o777)).unwrap();
    }
    let config =
        format!("build: sleep 600 & echo $! > {0}/new; mv {0}/new {0}/pid; wait\n", signs.path().display());
    let project = Project::new(&[(".thirdbutton.yml", &config), ("index.html", &page("Shop", ""))]);
    let mut command = thirdbutton();
    command
        .args(["check", "--offline", "--out"])
        .arg(out.path())
        .arg(project.path())
        .env("TMPDIR", temporary.path());
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("the build starts", || signs.path().join("pid").exists());

    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    let run = Run::of(&child.wait_with_output().unwrap(), out);
    assert!(run.assert_status(3).record["verdict"] == "incomplete" && run.findings().is_empty(), "{run}");
    let status = format!("/proc/{}/status", signs.read("pid").trim());
    wait_until("the build ends", || {
        std::fs::read_to_string(&status).map_or(true, |status| status.contains("zombie"))
    });
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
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
