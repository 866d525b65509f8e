//! Keeps secrets out of every record, report, log and model request.
//!
//! Three kinds of value are masked: those that were registered, those with a provider's shape, and
//! those under a telling name. A mask never spans lines, so line numbers hold.

pub mod named;
pub mod shapes;
pub mod value;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{PoisonError, RwLock};

use serde_json::Value;

/// Each secret, after the text that must precede it.
static KNOWN: RwLock<BTreeSet<(String, String)>> = RwLock::new(BTreeSet::new());

/// Shorter values would mask ordinary words.
const SHORTEST: usize = 6;
/// How every mask begins.
pub const MASK_START: &str = "[redacted";

/// Masks `secret` from now on, wherever it appears.
pub fn register(secret: &str) {
    for line in secret.lines().map(str::trim).filter(|line| line.len() >= SHORTEST) {
        register_after("", line);
    }
}

/// Masks `secret` only where it follows `lead`: for a password such as `admin`, which is also a word.
pub fn register_after(lead: &str, secret: &str) {
    if !secret.is_empty() {
        KNOWN.write().unwrap_or_else(PoisonError::into_inner).insert((lead.to_owned(), secret.to_owned()));
    }
}

/// `text` with each secret replaced by a mask such as `[redacted:3fa2]`. One secret has one mask.
pub fn text(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    for secret in secrets(text) {
        masked.push_str(&text[done..secret.start]);
        masked.push_str(&mask(&text[secret.clone()]));
        done = secret.end;
    }
    masked + &text[done..]
}

/// Masks every string in `value`.
pub fn json(value: &mut Value) {
    match value {
        Value::String(string) => *string = text(string),
        Value::Array(items) => items.iter_mut().for_each(json),
        Value::Object(fields) => fields.values_mut().for_each(json),
        _ => {}
    }
}

/// Puts back into a model's `edit` the secrets that were masked in `original`, the file that it edits.
/// Other masks stay, so that a model cannot copy a secret from elsewhere into this file.
pub fn restore(edit: &str, original: &str) -> String {
    if !edit.contains(MASK_START) {
        return edit.to_owned();
    }
    let hidden = secrets(original).into_iter().map(|secret| &original[secret]);
    hidden.fold(edit.to_owned(), |edit, secret| edit.replace(&mask(secret), secret))
}

/// A short password gets a tag of one byte only, which is too little to confirm a guess.
fn mask(secret: &str) -> String {
    let digest = crate::text::digest(&[secret]);
    format!("{MASK_START}:{}]", &digest[..if secret.len() < 20 { 2 } else { 4 }])
}

/// In order, and not overlapping.
fn secrets(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<_> = shapes::find(text).into_iter().flat_map(|key| key.parts).collect();
    found.extend(shapes::key_lines(text));
    found.extend(named::find(text).filter(named::NamedValue::needs_mask).map(|named| named.range));
    for (lead, secret) in KNOWN.read().unwrap_or_else(PoisonError::into_inner).iter() {
        let places = memchr::memmem::find_iter(text.as_bytes(), secret);
        found.extend(places.filter(|at| text[..*at].ends_with(lead)).map(|at| at..at + secret.len()));
    }
    found.retain(|secret| !text[secret.clone()].contains(MASK_START));
    found.sort_by_key(|secret| secret.start);
    found.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stripe_key() -> String {
        ["sk", "live", "4eC9fHq2LyjWDarjtT1zdp7d"].join("_")
    }

    #[test]
    fn masks_shapes_and_telling_names_without_being_told() {
        let source =
            format!("pay({})\nconst dbPassword = 'tr0ub4dor';\npostgres://app:s3cr3tpw@db/x", stripe_key());
        let masked = text(&source);
        assert_eq!(masked.matches(MASK_START).count(), 3, "{masked}");
        assert_eq!(text(&masked), masked);
        assert_eq!(restore(&masked, &source), source);
    }

    #[test]
    fn leaves_ordinary_code_alone() {
        let code = "type: 'password', password: \"Password\", key: 'cart-items', token = response.token";
        assert_eq!(text(code), code);
    }

    #[test]
    fn restores_only_what_the_edited_file_held() {
        let masked = text(&stripe_key());
        assert_eq!(restore(&masked, "another file"), masked);
    }

    #[test]
    fn a_word_is_masked_only_in_its_place() {
        register_after("code === '", "sesame");
        assert!(text("code === 'sesame' // sesame").ends_with("]' // sesame"));
    }

    proptest::proptest! {
        #[test]
        fn any_text_survives(text in "(sk-|://|eyJ|password|KEY|[=:'\"@ é\n]|[a-zA-Z0-9]{1,30})*") {
            proptest::prop_assert_eq!(super::text(&text).lines().count(), text.lines().count());
        }
    }
}
