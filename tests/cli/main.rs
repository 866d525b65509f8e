//! The commands, the reports and the manual, through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod baseline;
mod changed;
mod commands;
mod config;
mod examples;
mod faults;
mod manual;
mod properties;
mod replay;
mod reports;
mod shards;

use std::path::{Path, PathBuf};

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Runs a command that takes no `--out`.
fn run_in(project: &support::Project, args: &[&str], env: &[(&str, &str)]) -> support::Run {
    let mut command = support::thirdbutton();
    command.current_dir(project.path()).args(args).envs(env.iter().copied());
    support::Run::of(&command.output().unwrap(), tempfile::tempdir().unwrap())
}

fn merge(records: &[PathBuf]) -> support::Run {
    let mut command = support::thirdbutton();
    command.arg("merge").args(records);
    support::Run::with_out(command)
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}
