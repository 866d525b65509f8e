//! The record of a run: plain data, from which every report is made.

mod change;
mod compare;
mod evidence;
mod film;
mod finding;
mod gap;
mod layer;
mod progress;
mod promise;
mod repair;
mod run;
pub mod script;
mod usage;

pub use change::*;
pub use compare::*;
pub use evidence::*;
pub use film::*;
pub use finding::*;
pub use gap::*;
pub use layer::*;
pub use progress::*;
pub use promise::*;
pub use repair::*;
pub use run::*;
pub use script::{Script, ScriptOutcome, ScriptRun};
pub use usage::*;
