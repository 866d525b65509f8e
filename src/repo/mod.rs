//! The project's files and history: reading them, the change, and scratch copies.

mod change;
mod git;
mod modules;
mod path;
mod scratch;
pub mod side_branch;
mod source;
mod tree;

pub use change::{Change, ChangedFile};
pub use git::{Git, short};
pub use modules::ImportTarget;
pub use path::{folder_of, join};
pub use scratch::Scratch;
pub use source::Source;
pub use tree::{Tree, Unreadable};
