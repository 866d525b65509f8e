//! Reports. Each is a pure function of the record.

pub mod escape;
mod files;
mod junit;
pub mod terminal;
pub mod wording;

pub use files::{prepare_folder, read, redacted, temporary_folder, write};
