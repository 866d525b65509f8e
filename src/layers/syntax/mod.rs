//! Parsing of source files, shared by the layers that read code.
//!
//! JavaScript, TypeScript, Python and PHP all become one kind of tree, and so do the tags and scripts
//! of HTML, Vue and Svelte. A rule is therefore written once, against [`Node`].

mod build;
mod grammar;
mod imports;
mod loads;
mod markup;
mod node;
mod project;
mod shape;
mod variables;

pub use build::Code;
pub use grammar::{Kind, Language};
pub use imports::{Import, Resolver, imports};
pub use loads::loaded_by;
pub use node::Node;
pub use project::{Authorship, Project, SourceFile, analyse, extension, stem, word_offsets};
pub use variables::{Binding, Write};

/// A regular expression that is compiled on first use. A long one may be written in several pieces.
macro_rules! pattern {
    ($($piece:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::layers::syntax::compile(concat!($($piece),+)));
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// Words are ASCII here: Unicode words are slow to compile and keep the fast engines from running.
pub fn compile(pattern: &str) -> regex::Regex {
    let pattern = pattern.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[0-9A-Za-z_]").replace(r"\d", "[0-9]");
    regex::Regex::new(&pattern.replace(r"\s", r"[\x20\t\r\n]")).expect("valid pattern")
}

/// Whether `word` is one of the space-separated `words`.
pub fn among(word: &str, words: &str) -> bool {
    words.split_ascii_whitespace().any(|listed| listed == word)
}
