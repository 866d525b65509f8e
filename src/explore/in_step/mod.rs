//! Walks head and base in step: through sequences of inputs, and towards the changed lines.

mod aftermath;
mod chooser;
mod clues;
mod footholds;
mod forms;
mod lockstep;
mod moves;
mod reach;
mod sequels;
mod server_code;
mod visitors;
mod walk;
mod walker;

pub use aftermath::aftermath;
pub use lockstep::{Lockstep, Sites};
pub use reach::ChangedCode;
pub use walk::walk;
pub use walker::PairedTrace;
