//! What separates the project's code, and the browser, from our rights and secrets.
//!
//! Every confined command gets a cleared environment. Where we are root, as in the action's container,
//! it also runs as the user of its [`Actor`], with a home of its own, and the runner's files are closed to it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ffi::{OsStr, OsString};
use std::fs::Permissions;
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;
use tokio::process::Command;

use super::{environment, run_folder, strays};

/// On whose behalf a confined command runs. None can write another's files.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Actor {
    /// The change under test, and its patches.
    #[default]
    Head,
    Base,
    /// The browser and the throw-away database.
    Tool,
}

impl Actor {
    /// Those that run the project's code.
    pub const SIDES: [Self; 2] = [Self::Head, Self::Base];

    pub fn name(self) -> &'static str {
        match self {
            Self::Head => "head",
            Self::Base => "base",
            Self::Tool => "tool",
        }
    }

    /// `nobody`, and the two ids below it, which Debian gives to no account. The Dockerfile names them.
    pub(super) fn user(self) -> u32 {
        65534 - self as u32
    }
}

struct IsolationState {
    homes: BTreeMap<Actor, TempDir>,
    /// What [`shield`] closed, with the modes to put back.
    shielded: Vec<(PathBuf, Permissions)>,
    /// Files that only root can reach, because of which a command kept our user.
    out_of_reach: Vec<PathBuf>,
    strict: bool,
    is_strangers_code: bool,
}

fn state() -> MutexGuard<'static, IsolationState> {
    static STATE: Mutex<IsolationState> = Mutex::new(IsolationState {
        homes: BTreeMap::new(),
        shielded: Vec::new(),
        out_of_reach: Vec::new(),
        strict: false,
        is_strangers_code: false,
    });
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether confined commands get a user of their own. Chromium's sandbox cannot start in the containers
/// in which this holds, so that user stands in for it.
pub fn started_as_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Called once, before anything is started.
pub fn begin() {
    // A child of the same user could otherwise read our environment and memory through /proc.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable);
    // What detaches itself then stays our descendant.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    if started_as_root() && !is_within_reach(&std::env::temp_dir()) && std::env::temp_dir().is_dir() {
        let _ = tempfile::env::override_temp_dir(Path::new("/tmp"));
    }
    run_folder::remove_abandoned();
}

/// Ends all that the run started, and undoes what it changed on disk.
pub fn end() {
    strays::end_descendants();
    run_folder::remove();
    let mut state = state();
    for (path, permissions) in state.shielded.drain(..) {
        let _ = std::fs::set_permissions(path, permissions);
    }
}

/// From now on the project's commands get no password of a proxy or a registry.
pub fn withhold_credentials() {
    state().is_strangers_code = true;
}

/// From now on a command fails rather than keep our user. For code that a stranger wrote.
pub fn insist() {
    state().strict = true;
}

/// Closes a file or folder to confined commands until the run ends. Its owner keeps every right.
pub fn shield(path: &Path) {
    let (Ok(path), true) = (path.canonicalize(), started_as_root()) else { return };
    let holds_our_copies = tempfile::env::temp_dir().canonicalize().is_ok_and(|temp| temp.starts_with(&path));
    let Ok(entry) = path.metadata() else { return };
    let is_shared = entry.mode() & 0o1000 != 0 || !(entry.is_dir() || entry.is_file());
    if holds_our_copies || is_shared {
        return;
    }
    if entry.mode() & 0o7 != 0
        && std::fs::set_permissions(&path, Permissions::from_mode(entry.mode() & 0o7770)).is_ok()
    {
        state().shielded.push((path, entry.permissions()));
    }
}

/// Lets an actor write below `folder`, which until now only we could. Whatever is in it afterwards is theirs:
/// never run git there, and never write there.
pub fn hand_over(folder: &Path, to: Actor) -> io::Result<()> {
    if !started_as_root() {
        return Ok(());
    }
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build();
    // A folder goes after all that it holds, or its new owner could put a link in our path.
    for entry in entries.collect::<Result<Vec<_>, _>>().map_err(io::Error::other)?.iter().rev() {
        std::os::unix::fs::lchown(entry.path(), Some(to.user()), Some(to.user()))?;
    }
    Ok(())
}

/// A new folder that no other actor can read.
pub fn private_folder(prefix: &str, of: Actor) -> io::Result<TempDir> {
    let folder = run_folder::temporary(prefix)?;
    std::fs::set_permissions(folder.path(), Permissions::from_mode(0o700))?;
    hand_over(folder.path(), of)?;
    Ok(folder)
}

/// Whether no command so far could write another actor's files.
pub fn keeps_sides_apart() -> bool {
    started_as_root() && state().out_of_reach.is_empty()
}

/// What was really in force, for the record.
pub fn in_force() -> String {
    let state = state();
    match (started_as_root(), state.out_of_reach.first()) {
        (true, None) => "An unprivileged user and a cleared environment.".to_owned(),
        (true, Some(path)) => {
            format!("A cleared environment only, because no user but root can reach {}.", path.display())
        }
        (false, _) => "A cleared environment only, because changing the user takes root.".to_owned(),
    }
}

/// Applied to every command that runs code which we do not trust.
pub(super) fn confine(
    command: &mut Command,
    actor: Actor,
    program: &OsStr,
    args: &[OsString],
) -> io::Result<()> {
    let mut state = state();
    command.env_clear().envs(environment::inherited(state.is_strangers_code && actor != Actor::Tool));
    if !started_as_root() {
        return Ok(());
    }
    let shell_line = args.last().and_then(|line| line.to_str()).filter(|_| program == "sh");
    let mut needed = shell_line.into_iter().flat_map(programs_in).map(OsStr::new).chain([program]);
    if let Some(path) = needed.find_map(only_root_can_run).filter(|_| !state.strict) {
        state.out_of_reach.push(path);
        return Ok(());
    }
    let home = match state.homes.entry(actor) {
        Entry::Occupied(home) => home.into_mut(),
        Entry::Vacant(none) => none.insert(private_folder("home-", actor)?),
    };
    let path = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths(std::env::split_paths(&path).filter(|folder| is_within_reach(folder)));
    command.env("PATH", path.map_err(io::Error::other)?);
    command.env("HOME", home.path()).env("TMPDIR", home.path()).uid(actor.user()).gid(actor.user());
    Ok(())
}

/// The first word of each command in a shell line.
fn programs_in(line: &str) -> impl Iterator<Item = &str> {
    let commands = line.split([';', '&', '|', '(', '\n']);
    commands
        .filter_map(|command| command.split_whitespace().find(|word| !word.contains('=') && *word != "exec"))
}

/// A tool that is installed only in a private folder, as version managers do in root's home.
fn only_root_can_run(program: &OsStr) -> Option<PathBuf> {
    let path = Path::new(program);
    if path.is_relative() && path.components().count() > 1 {
        return None;
    }
    let copies: Vec<_> = which::which_all(program).ok()?.collect();
    let reachable =
        |copy: &PathBuf| is_within_reach(copy) && copy.canonicalize().is_ok_and(|to| is_within_reach(&to));
    copies.first().filter(|_| !copies.iter().any(reachable)).cloned()
}

pub(super) fn is_within_reach(path: &Path) -> bool {
    let open = |entry: std::fs::Metadata| entry.mode() & 0o1 != 0 || entry.uid() == Actor::Head.user();
    path.ancestors().all(|part| part.metadata().ok().is_none_or(open))
}
