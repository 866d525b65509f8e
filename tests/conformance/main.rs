//! The conformance layer: reading plans, and holding a site to them with and without a model.

#[path = "../support/model.rs"]
mod model;
#[path = "../support/mod.rs"]
mod support;

mod abilities;
mod bakery;
mod explicit;
mod modelled;
mod reading;
mod sources;

use support::{Run, text};

const LAYER: [&str; 2] = ["--layers", "conformance"];

/// `line status claim` for each row of the table of promises.
fn table(run: &Run) -> Vec<String> {
    let promises = run.record["promises"].as_array().unwrap_or_else(|| panic!("no record\n{run}"));
    promises
        .iter()
        .map(|row| format!("{} {} {}", row["line"], text(&row["status"]), text(&row["claim"])))
        .collect()
}

#[track_caller]
fn assert_table(run: &Run, expected: &[&str]) {
    let reasons = run.record["promises"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|row| format!("{}: {}\n", row["claim"], row["reason"]));
    assert_eq!(table(run), expected, "\n{}{run}", reasons.collect::<String>());
}
