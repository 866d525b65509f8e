//! Arguments and commands.

mod action;
mod base;
mod check;
mod console;
mod demo;
mod doctor;
mod explain;
mod init;
mod merge;
mod project;
mod replay;

use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, Subcommand};
use tokio::signal::unix::{SignalKind, signal};

use crate::config::UsageError;
use crate::process::{self, isolation};
use crate::record::Verdict;

const WRONG_USAGE: u8 = 2;

/// Checks a site in six layers, repairs what it can on a side branch, and leaves a record.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 pass, 1 fail, 2 wrong usage or configuration, 3 incomplete.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Verify a project and its site
    Check(Box<check::CheckArgs>),
    /// Check one finding or change again, or print it as a Playwright test
    Replay(replay::ReplayArgs),
    /// Check and repair a sample pull request that breaks a working shop
    Demo(demo::DemoArgs),
    /// Try the browser, sound, git, the model and the preview
    Doctor(project::ProjectArgs),
    /// Look at a project, and write a workflow and a config that fit it
    Init(init::InitArgs),
    /// Say what a rule means, or list them all
    Explain(explain::ExplainArgs),
    /// Join the records of a run's shards
    Merge(merge::MergeArgs),
    /// Run as a GitHub Action, from INPUT_* and GITHUB_*
    Action,
}

pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    isolation::begin();
    let _copies = crate::site::SpareCopies::keep();
    let result = tokio::runtime::Runtime::new().map_err(anyhow::Error::from).and_then(|runtime| {
        let result = runtime.block_on(Box::pin(run(command)));
        // Work that a deadline abandoned must not hold up the exit.
        runtime.shutdown_timeout(Duration::from_secs(2));
        result
    });
    isolation::end();
    ExitCode::from(result.unwrap_or_else(|error| {
        console::error(&error);
        if error.is::<UsageError>() { WRONG_USAGE } else { Verdict::Incomplete.exit_status() }
    }))
}

async fn run(command: Command) -> anyhow::Result<u8> {
    wind_up_on_signals()?;
    match command {
        Command::Check(args) => check::run(*args).await,
        Command::Replay(args) => replay::run(args).await,
        Command::Demo(args) => demo::run(args).await,
        Command::Doctor(args) => doctor::run(args).await,
        Command::Init(args) => init::run(args).await,
        Command::Explain(args) => explain::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Action => action::run().await,
    }
}

/// The first signal lets the run write its record and clean up. The second ends it at once.
fn wind_up_on_signals() -> std::io::Result<()> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    if !ignores_hangups() {
        let mut hangup = signal(SignalKind::hangup())?;
        // A closing terminal may send it twice, so it is never the second signal.
        tokio::spawn(async move { hangup.recv().await.map(|()| process::interrupt()) });
    }
    tokio::spawn(async move {
        loop {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
            if process::interrupted() {
                isolation::end();
                std::process::exit(Verdict::Incomplete.exit_status().into());
            }
            process::interrupt();
        }
    });
    Ok(())
}

/// As under `nohup`, whose point is that the run goes on.
fn ignores_hangups() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    ignored.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).is_some_and(|mask| mask & 1 != 0)
}
