//! Everything that knows of GitHub: the event, the preview, and where the record is posted.

mod action;
mod api;
mod cache;
mod check_run;
mod checkout;
mod comment;
mod event;
mod fixes;
mod inputs;
mod job;
mod plans;
mod preview;
mod publish;
mod remote;
mod runner;
mod trust;

pub use action::{ActionResult, run};
pub use inputs::INPUTS;
pub use runner::error_command;
