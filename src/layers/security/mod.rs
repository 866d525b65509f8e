//! Security: a narrow, exact hunt for what generated code gets wrong.

mod browser_password;
mod exposed_rows;
mod flow;
mod html_injection;
mod open_firebase_rules;
mod open_login;
mod open_table;
mod personal_columns;
mod routes;
mod secrets;
mod side;
mod sql_injection;
mod storage_gate;
#[cfg(test)]
mod testing;
mod trusted_price;
mod unchecked_input;

use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;
use rayon::prelude::*;

use super::syntax::{Project, analyse};
use super::{Context, Live, Outcome, Rule};
use crate::record::Finding;
use crate::text;
use secrets::{public_prefix, served};

/// A rule's check, by what it reads.
enum SecurityCheck {
    Source(fn(&Project) -> Vec<Finding>),
    Served(for<'a> fn(&'a Context, Live<'a>) -> LocalBoxFuture<'a, Outcome>),
}
use SecurityCheck::{Served, Source};

const CHECKS: &[(&Rule, SecurityCheck)] = &[
    (&public_prefix::RULE, Source(public_prefix::check)),
    (&served::RULE, Served(|context, live| served::check(context, live).boxed_local())),
    (&sql_injection::RULE, Source(sql_injection::check)),
    (&html_injection::RULE, Source(html_injection::check)),
    (&browser_password::RULE, Source(browser_password::check)),
    (&open_login::RULE, Source(open_login::check)),
    (&storage_gate::RULE, Source(storage_gate::check)),
    (&trusted_price::RULE, Source(trusted_price::check)),
    (&unchecked_input::RULE, Source(unchecked_input::check)),
    (&open_table::RULE, Source(open_table::check)),
    (&exposed_rows::RULE, Served(|context, live| exposed_rows::check(context, live).boxed_local())),
    (&open_firebase_rules::RULE, Source(open_firebase_rules::check)),
];

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    secrets::rules().chain(CHECKS.iter().map(|(rule, _)| *rule))
}

/// The part that reads the project's files.
pub async fn run(context: &Context) -> Outcome {
    analyse(context, audit).await
}

/// The part that reads what the site serves. It runs whenever there is a site.
pub async fn run_served(context: &Context, live: Live<'_>) -> Outcome {
    let mut outcome = Outcome::default();
    for (_, check) in CHECKS {
        if let Served(check) = check {
            outcome.absorb(check(context, live).await);
        }
    }
    outcome
}

fn audit(project: &Project) -> Outcome {
    let checks = CHECKS.par_iter().filter_map(|(_, check)| match check {
        Source(check) => Some(check),
        Served(_) => None,
    });
    let (mut outcome, findings): (_, Vec<Finding>) =
        rayon::join(|| secrets::scan(project), || checks.flat_map(|check| check(project)).collect());
    outcome
        .findings
        .retain(|credential| !findings.iter().any(|other| browser_password::explains(other, credential)));
    outcome.findings.extend(findings);
    if outcome.skipped.is_none() {
        let files = text::count(project.own_files().count(), "source file");
        outcome.covered.push(format!("{files} checked for injection and for trust in the browser"));
    }
    outcome
}
