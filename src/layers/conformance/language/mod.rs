//! English and Vietnamese, as far as plans and the names on a site need them.

mod fields;
mod names;
mod terms;
mod token;

pub use fields::FieldMeaning;
pub use names::{Likeness, Name, Trait};
pub use terms::Terms;
pub use token::{Token, TokenKind, find_words, tokens, words};
