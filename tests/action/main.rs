//! `thirdbutton action` through the real binary and real git, against a strict stand-in for GitHub.

#[path = "../support/github/mod.rs"]
mod github;
#[path = "../support/model.rs"]
mod model;
#[path = "../support/mod.rs"]
mod support;

mod base;
mod cache;
mod delivery;
mod events;
mod image;
mod isolation;
mod job;
mod posting;
mod previews;
mod trust;
