use std::io;
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;
use tokio::task::JoinHandle;

use super::{Deadline, lock, strays};

/// How much of an untrusted command's output is kept, from its end.
const LOG_LIMIT: usize = 1 << 20;

#[derive(Debug, Clone)]
pub struct Output {
    /// Absent if a signal or the deadline ended the command.
    pub code: Option<i32>,
    pub timed_out: bool,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Output {
    pub fn success(&self) -> bool {
        self.code == Some(0)
    }

    /// Standard output followed by standard error.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&[self.stdout.as_slice(), &self.stderr].concat()).into_owned()
    }
}

/// The end of what a stream has carried.
#[derive(Debug, Default)]
struct Tail {
    bytes: Vec<u8>,
    /// How many came before them.
    dropped: usize,
}

type Buffer = Arc<Mutex<Tail>>;

/// A running command and everything that it starts, in a process group of their own.
#[derive(Debug)]
pub struct Child {
    process: tokio::process::Child,
    /// Leads the group, and ends it when its input closes: that is, even if we are killed.
    watchdog: tokio::process::Child,
    streams: [Buffer; 2],
    readers: [JoinHandle<()>; 2],
    /// What a command of the project's hands down to all that it starts.
    mark: Option<String>,
}

impl Child {
    pub(super) fn start(
        mut command: Command,
        input: Option<Vec<u8>>,
        keep_all: bool,
        mark: Option<String>,
    ) -> io::Result<Self> {
        let watchdog = Command::new("/bin/sh")
            .args(["-c", "read -r _; kill -s KILL 0"])
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let group = watchdog.id().ok_or_else(|| io::Error::other("the watchdog ended at once"))?;
        let mut process = command.process_group(group.cast_signed()).spawn()?;
        if let (Some(bytes), Some(mut stdin)) = (input, process.stdin.take()) {
            tokio::spawn(async move { stdin.write_all(&bytes).await });
        }
        let streams = [Buffer::default(), Buffer::default()];
        let limit = if keep_all { usize::MAX / 2 } else { LOG_LIMIT };
        let readers = [
            tokio::spawn(collect(process.stdout.take(), streams[0].clone(), limit)),
            tokio::spawn(collect(process.stderr.take(), streams[1].clone(), limit)),
        ];
        Ok(Self { process, watchdog, streams, readers, mark })
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.process.try_wait(), Ok(None))
    }

    pub fn has_failed(&mut self) -> bool {
        self.process.try_wait().map_or(true, |status| status.is_some_and(|status| !status.success()))
    }

    /// Ends what it started and has since left its group.
    pub fn end_strays(&self) {
        self.mark.iter().for_each(|mark| strays::end_marked(mark));
    }

    /// What it has printed so far.
    pub fn log(&self) -> String {
        self.output(None, false).log()
    }

    /// How many bytes it has printed to standard output, and to standard error.
    pub fn printed(&self) -> [usize; 2] {
        self.streams.each_ref().map(|stream| lock(stream)).map(|tail| tail.dropped + tail.bytes.len())
    }

    /// What it has printed since [`Child::printed`] gave these.
    pub fn log_since(&self, printed: [usize; 2]) -> String {
        let rest = |(stream, printed): (&Buffer, usize)| {
            let tail = lock(stream);
            let bytes = tail.bytes.get(printed.saturating_sub(tail.dropped)..);
            String::from_utf8_lossy(bytes.unwrap_or_default()).into_owned()
        };
        self.streams.iter().zip(printed).map(rest).collect()
    }

    pub async fn finish(mut self, deadline: Deadline) -> Output {
        let status = deadline.race(self.process.wait()).await;
        self.stop().await;
        let code = status.as_ref().and_then(|status| status.as_ref().ok()?.code());
        self.output(code, status.is_none())
    }

    /// Ends the whole group and waits until it has let go of its output.
    pub async fn stop(&mut self) {
        self.kill();
        let ended = async {
            let _ = self.process.wait().await;
            for reader in self.readers.iter_mut().filter(|reader| !reader.is_finished()) {
                let _ = reader.await;
            }
        };
        // A daemon that left the group may hold the pipes open for ever.
        let _ = tokio::time::timeout(Duration::from_secs(2), ended).await;
    }

    fn output(&self, code: Option<i32>, timed_out: bool) -> Output {
        let [stdout, stderr] = self.streams.each_ref().map(|stream| lock(stream).bytes.clone());
        Output { code, timed_out, stdout, stderr }
    }

    fn kill(&self) {
        // The watchdog is never waited for while we hold it, so its id cannot have been reused.
        if let Some(group) = self.watchdog.id().and_then(|id| Pid::from_raw(id.cast_signed())) {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
        self.readers.iter().for_each(JoinHandle::abort);
    }
}

async fn collect(stream: Option<impl AsyncRead + Unpin>, buffer: Buffer, limit: usize) {
    let Some(mut stream) = stream else { return };
    let mut chunk = vec![0; 1 << 16];
    while let Ok(read @ 1..) = stream.read(&mut chunk).await {
        let mut tail = lock(&buffer);
        tail.bytes.extend_from_slice(&chunk[..read]);
        if tail.bytes.len() > 2 * limit {
            let excess = tail.bytes.len() - limit;
            tail.bytes.drain(..excess);
            tail.dropped += excess;
        }
    }
}
