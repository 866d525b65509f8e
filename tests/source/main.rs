//! The security and review layers, through the binary.

mod cases;
#[path = "../support/model.rs"]
mod model;
mod nothing_to_read;
mod reading;
mod rehearsal;
mod secrets;
#[path = "../support/mod.rs"]
mod support;
