//! Processes that have left the group in which we started them, as a server does that detaches itself.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustix::process::{Pid, Signal, getpid, kill_process};

use super::isolation::{self, Actor};
use super::run_folder;

/// Every command of the project's gets this variable, and hands it down.
pub(super) const MARK: &str = "THIRDBUTTON_PROCESS";
/// A stray may start another while it is being ended.
const MOST_SWEEPS: usize = 10;

static MARKS_GIVEN: AtomicUsize = AtomicUsize::new(0);

/// It starts with the run's folder, and no mark is the start of another.
pub(super) fn new_mark() -> io::Result<String> {
    Ok(format!("{}/{};", run_folder::path()?.display(), MARKS_GIVEN.fetch_add(1, Ordering::Relaxed)))
}

/// Whether anything that the project's commands started may still be alive.
pub fn project_is_running() -> bool {
    if MARKS_GIVEN.load(Ordering::Relaxed) == 0 {
        return false;
    }
    let Ok(run) = run_folder::path() else { return true };
    let is_projects = |process: &Process| Actor::SIDES.iter().any(|side| side.user() == process.user);
    !cfg!(target_os = "linux")
        || descendants().iter().any(is_projects)
        || !marked(&format!("{}/", run.display())).is_empty()
}

/// Ends those whose mark starts so.
pub(super) fn end_marked(start: &str) {
    sweep(|| marked(start));
}

/// Ends all that this run started. Orphans are ours too, even with their environment cleared.
pub(super) fn end_descendants() {
    sweep(|| descendants().iter().map(|process| process.id).collect());
}

fn sweep(find: impl Fn() -> Vec<i32>) {
    for _ in 0..MOST_SWEEPS {
        let found = find();
        if found.is_empty() {
            return;
        }
        found.into_iter().filter_map(Pid::from_raw).for_each(|id| _ = kill_process(id, Signal::KILL));
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

/// In a container even root cannot read another user's environment, so each user looks for itself.
fn marked(start: &str) -> Vec<i32> {
    let sides = Actor::SIDES.into_iter().filter(|_| isolation::started_as_root()).map(Some);
    let search = |side: Option<Actor>| {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", r#"grep -lsaF -e "$0" /proc/[0-9]*/environ"#, &format!("{MARK}={start}")]);
        command.env_clear().env("PATH", "/usr/bin:/bin").current_dir("/");
        side.into_iter().for_each(|side| _ = command.uid(side.user()).gid(side.user()));
        String::from_utf8(command.output().ok()?.stdout).ok()
    };
    let files: String = sides.chain([None]).filter_map(search).collect();
    files.lines().filter_map(|file| file.split('/').nth(2)?.parse().ok()).collect()
}

struct Process {
    id: i32,
    parent: i32,
    user: u32,
}

fn descendants() -> Vec<Process> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let mut others: Vec<_> =
        entries.filter_map(|entry| living(entry.file_name().to_str()?.parse().ok()?)).collect();
    let (mut found, mut parents) = (Vec::new(), vec![getpid().as_raw_pid()]);
    while let Some(parent) = parents.pop() {
        for child in others.extract_if(.., |process| process.parent == parent) {
            parents.push(child.id);
            found.push(child);
        }
    }
    found
}

fn living(id: i32) -> Option<Process> {
    let status = std::fs::read(format!("/proc/{id}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let field =
        |name: &str| status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next());
    field("State:").filter(|state| *state != "Z")?;
    Some(Process { id, parent: field("PPid:")?.parse().ok()?, user: field("Uid:")?.parse().ok()? })
}
