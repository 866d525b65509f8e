//! Faults of wiring that analysis can prove.

pub mod called_handler;
mod display;
pub mod frozen_state;
mod handlers;
pub mod missed_update;
pub mod missing_await;
pub mod missing_element;
pub mod missing_export;
pub mod missing_handler;
mod reach;
pub mod uncalled_handler;
pub mod unconnected_function;
pub mod unlisted_package;
pub mod unread_choice;
pub mod unresolved_import;

use rayon::prelude::*;

use crate::layers::Outcome;
use crate::layers::syntax::Project;
use crate::record::Finding;
use crate::text;
use reach::Reach;

type Check = fn(&Project, &Reach<'_>) -> Vec<Finding>;

const CHECKS: &[Check] = &[
    unconnected_function::check,
    missed_update::check,
    unread_choice::check,
    frozen_state::check,
    missing_handler::check,
    missing_element::check,
    unresolved_import::check,
    unlisted_package::check,
    missing_export::check,
    called_handler::check,
    uncalled_handler::check,
    missing_await::check,
];

pub fn check(project: &Project) -> Outcome {
    let reach = Reach::of(project);
    let findings = CHECKS.par_iter().flat_map(|check| check(project, &reach));
    let weigh = |finding: Finding| match reach.is_orphan(&finding.file) {
        true => finding.undecided("Nothing that the app loads imports this file."),
        false => finding,
    };
    let covered =
        format!("{} checked for wiring faults", text::count(project.own_files().count(), "source file"));
    Outcome { findings: findings.map(weigh).collect(), covered: vec![covered], ..Outcome::default() }
}
