//! Faults of wiring that analysis can prove.

mod called_handler;
mod display;
mod frozen_state;
mod handlers;
mod import_graph;
mod missed_update;
mod missing_await;
mod missing_element;
mod missing_export;
mod missing_handler;
mod uncalled_handler;
mod unconnected_function;
mod unlisted_package;
mod unread_choice;
mod unresolved_import;

use rayon::prelude::*;

use crate::layers::syntax::Project;
use crate::layers::{Outcome, Rule};
use crate::record::Finding;
use crate::text;
use import_graph::ImportGraph;

type WiringCheck = fn(&Project, &ImportGraph<'_>) -> Vec<Finding>;

const CHECKS: &[(&Rule, WiringCheck)] = &[
    (&unconnected_function::RULE, unconnected_function::check),
    (&missed_update::RULE, missed_update::check),
    (&unread_choice::RULE, unread_choice::check),
    (&frozen_state::RULE, frozen_state::check),
    (&missing_handler::RULE, missing_handler::check),
    (&missing_element::RULE, missing_element::check),
    (&unresolved_import::RULE, unresolved_import::check),
    (&unlisted_package::RULE, unlisted_package::check),
    (&missing_export::RULE, missing_export::check),
    (&called_handler::RULE, called_handler::check),
    (&uncalled_handler::RULE, uncalled_handler::check),
    (&missing_await::RULE, missing_await::check),
];

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    CHECKS.iter().map(|(rule, _)| *rule)
}

pub fn check(project: &Project) -> Outcome {
    if project.own_files().next().is_none() {
        return Outcome::skipped("The project has no source file that this layer can read.");
    }
    let import_graph = ImportGraph::of(project);
    let findings = CHECKS.par_iter().flat_map(|(_, check)| check(project, &import_graph));
    let weigh = |finding: Finding| match import_graph.is_orphan(&finding.file) {
        true => finding.undecided("Nothing that the app loads imports this file."),
        false => finding,
    };
    let covered =
        format!("{} checked for wiring faults", text::count(project.own_files().count(), "source file"));
    Outcome { findings: findings.map(weigh).collect(), covered: vec![covered], ..Outcome::default() }
}
