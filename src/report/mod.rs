//! Reports. Each is a pure function of the record.

pub mod escape;
mod files;
mod html;
mod journeys;
mod junit;
pub mod markdown;
mod out_folder;
pub mod playwright;
pub mod rules;
mod sarif;
pub mod terminal;
pub mod wording;

pub use files::{RECORD, read, redacted, screenshot, temporary_folder, write};
pub use out_folder::prepare_folder;
