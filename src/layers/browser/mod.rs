//! The browser layer.

use super::Rule;

pub const RULES: &[&Rule] = &[];
