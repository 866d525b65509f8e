//! The one interpreter of scripts. It takes steps and measures, and leaves a trace for others to judge.

mod aim;
mod expect;
mod form;
mod measure;
mod observe;
mod play;
mod state;
mod steps;

pub use state::{Interpreter, Subject};
