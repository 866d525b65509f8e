//! Reports. Each is a pure function of the record.

pub mod escape;
mod files;
mod html;
mod journeys;
mod junit;
pub mod markdown;
pub mod rules;
mod sarif;
pub mod terminal;
pub mod wording;

pub use files::{RECORD, prepare_folder, read, redacted, screenshot, temporary_folder, write};
