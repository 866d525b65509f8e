//! The smallest parts of an input.

use serde::Deserialize;

use super::error::{DriverError, Result};
use super::keys::Key;

/// A place in the window, in CSS pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Clone)]
pub(super) enum Gesture {
    Move(Point),
    Down,
    Up,
    KeyDown(Key),
    KeyUp(Key),
}

pub(super) fn key_gestures(name: &str, down: bool) -> Result<Vec<Gesture>> {
    let unknown =
        || DriverError::Refused(format!("there is no key `{name}`; write one such as Enter, Space or a"));
    let keys = Key::chord(name).ok_or_else(unknown)?.into_iter();
    Ok(if down { keys.map(Gesture::KeyDown).collect() } else { keys.rev().map(Gesture::KeyUp).collect() })
}
