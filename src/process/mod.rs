//! The one launcher of child processes: environment, user, deadline and clean-up.

mod child;
mod deadline;
pub mod isolation;
mod launch;

pub use child::{Child, Output};
pub use deadline::{Deadline, interrupt, interrupted};
pub use launch::Launch;
