//! Security: a narrow, exact hunt for what generated code gets wrong.

mod browser_password;
mod flow;
mod html_injection;
mod open_firebase_rules;
mod open_login;
mod open_table;
mod routes;
mod secrets;
mod side;
mod sql_injection;
mod storage_gate;
mod trusted_price;
mod unchecked_input;

use rayon::prelude::*;

use super::syntax::{Check, Project, analyse};
use super::{Context, Live, Outcome, Rule};
use crate::record::Finding;
use crate::text;

pub const RULES: &[&Rule] = &[
    &secrets::hard_coded::RULE,
    &secrets::env_file::RULE,
    &secrets::public_prefix::RULE,
    &secrets::served::RULE,
    &sql_injection::RULE,
    &html_injection::RULE,
    &browser_password::RULE,
    &open_login::RULE,
    &storage_gate::RULE,
    &trusted_price::RULE,
    &unchecked_input::RULE,
    &open_table::RULE,
    &open_firebase_rules::RULE,
];

const CHECKS: &[Check] = &[
    secrets::public_prefix::check,
    sql_injection::check,
    html_injection::check,
    browser_password::check,
    open_login::check,
    storage_gate::check,
    trusted_price::check,
    unchecked_input::check,
    open_table::check,
    open_firebase_rules::check,
];

/// The part that reads the project's files.
pub async fn run(context: &Context) -> Outcome {
    if context.tree.files().is_empty() {
        return Outcome::skipped("The project has no files to read.");
    }
    analyse(context, audit).await
}

/// The part that reads what the site serves. It runs whenever there is a site.
pub async fn run_served(context: &Context, live: Live<'_>) -> Outcome {
    secrets::served::check(context, live).await
}

fn audit(project: &Project) -> Outcome {
    let (mut outcome, findings): (_, Vec<Finding>) = rayon::join(
        || secrets::scan(project),
        || CHECKS.par_iter().flat_map(|check| check(project)).collect(),
    );
    outcome
        .findings
        .retain(|credential| !findings.iter().any(|other| browser_password::explains(other, credential)));
    outcome.findings.extend(findings);
    let files = text::count(project.own_files().count(), "source file");
    outcome.covered.push(format!("{files} checked for injection and for trust in the browser"));
    outcome
}
