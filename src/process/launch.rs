use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use tokio::net::UnixStream;
use tokio::process::Command;

use super::{Actor, Child, Deadline, Output, isolation, strays};

/// A command to start. It is confined unless it is marked [`Launch::trusted`].
#[derive(Debug, Clone)]
pub struct Launch {
    program: OsString,
    args: Vec<OsString>,
    env: Vec<(OsString, OsString)>,
    folder: Option<PathBuf>,
    input: Option<Vec<u8>>,
    /// Absent for one that is trusted.
    actor: Option<Actor>,
}

impl Launch {
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        let program = program.as_ref().to_owned();
        Self {
            program,
            args: Vec::new(),
            env: Vec::new(),
            folder: None,
            input: None,
            actor: Some(Actor::Tool),
        }
    }

    /// A line of the project's.
    pub fn shell(line: &str, side: Actor) -> Self {
        Self { actor: Some(side), ..Self::new("sh").args(["-c", line]) }
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.args.extend(args.into_iter().map(|arg| arg.as_ref().to_owned()));
        self
    }

    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.env.push((name.as_ref().to_owned(), value.as_ref().to_owned()));
        self
    }

    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = Some(folder.into());
        self
    }

    pub fn input(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.input = Some(bytes.into());
        self
    }

    /// Runs with our own user and environment, and keeps its whole output. For our own tools only.
    pub fn trusted(mut self) -> Self {
        self.actor = None;
        self
    }

    /// Starts the command. It ends, with all that it started, when the [`Child`] is dropped.
    pub fn spawn(self) -> io::Result<Child> {
        let mut command = Command::new(&self.program);
        command.stdin(if self.input.is_some() { Stdio::piped() } else { Stdio::null() });
        self.start(command)
    }

    /// Starts a command that reads our messages from descriptor 3, and writes its own to 4.
    pub fn spawn_with_channel(self) -> io::Result<(Child, UnixStream)> {
        let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", r#"exec "$0" "$@" 3<&0 4<&0 </dev/null"#]).arg(&self.program);
        command.stdin(OwnedFd::from(theirs));
        ours.set_nonblocking(true)?;
        Ok((self.start(command)?, UnixStream::from_std(ours)?))
    }

    fn start(self, mut command: Command) -> io::Result<Child> {
        match self.actor {
            Some(actor) => isolation::confine(&mut command, actor, &self.program, &self.args)?,
            None => {
                for (name, _) in std::env::vars_os().filter(|(name, _)| holds_our_secret(name)) {
                    command.env_remove(name);
                }
            }
        }
        let mark =
            self.actor.filter(|actor| *actor != Actor::Tool).map(|_| strays::new_mark()).transpose()?;
        command.args(&self.args).envs(self.env).envs(mark.iter().map(|mark| (strays::MARK, mark)));
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        Child::start(command, self.input, self.actor.is_none(), mark).map_err(|error| {
            io::Error::new(error.kind(), format!("could not start {}: {error}", self.program.display()))
        })
    }

    /// Runs the command to its end, or for `limit` at most.
    pub async fn run(self, limit: Duration) -> io::Result<Output> {
        Ok(self.spawn()?.finish(Deadline::after(limit)).await)
    }
}

fn holds_our_secret(variable: &OsStr) -> bool {
    variable.to_str().is_some_and(|name| name.starts_with("INPUT_") || name == "THIRDBUTTON_API_KEY")
}
