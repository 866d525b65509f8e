//! Keeps secrets out of every record, report, log and model request.

use std::sync::{PoisonError, RwLock};

static KNOWN: RwLock<Vec<String>> = RwLock::new(Vec::new());

/// Shorter values would mask ordinary words.
const SHORTEST: usize = 6;

/// Masks `secret` from now on, wherever it appears.
pub fn register(secret: &str) {
    let mut known = KNOWN.write().unwrap_or_else(PoisonError::into_inner);
    if secret.len() >= SHORTEST && !known.iter().any(|other| other == secret) {
        known.push(secret.to_owned());
        known.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    }
}

pub fn text(text: &str) -> String {
    let known = KNOWN.read().unwrap_or_else(PoisonError::into_inner);
    known.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "[redacted]"))
}
