//! What a value looks like: random, or a stand-in for the real thing.

const PLACEHOLDER_WORDS: &[&str] = &[
    "your",
    "example",
    "placeholder",
    "changeme",
    "change-me",
    "change_me",
    "changethis",
    "change-this",
    "change_this",
    "replace",
    "insert",
    "dummy",
    "sample",
    "xxxx",
    "****",
    "....",
    "redacted",
    "_here",
    "-here",
    "fake",
    "mock",
    "todo",
    "notreal",
    "not-real",
    "not_real",
    "abcdefg",
    "1234567890",
    "0123456789",
    "•",
];

/// Whether a person wrote it to show where a real value goes, or it names a value kept elsewhere.
pub fn is_placeholder(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    // Four letters turn up by chance in a long random key; there only a whole word counts.
    let by_chance = |word: &str| {
        word.len() == 4
            && word != "xxxx"
            && value.len() > 30
            && !value.contains(word)
            && !value.contains(&word.to_ascii_uppercase())
    };
    is_reference(value)
        || PLACEHOLDER_WORDS.iter().any(|word| lower.contains(word) && !by_chance(word))
        || value.bytes().all(|byte| Some(byte) == value.bytes().next())
}

/// Whether it is a template's slot or a variable's name.
pub fn is_reference(value: &str) -> bool {
    let shouted =
        |text: &str| text.contains('_') && text.bytes().all(|b| b.is_ascii_uppercase() || b == b'_');
    let wrapped = [('<', '>'), ('[', ']'), ('{', '}'), ('%', '%')];
    ["${", "{{", "$(", "#{", "<%", "<?", "%s", "%(", "env(", "process.env"]
        .iter()
        .any(|slot| value.contains(slot))
        || wrapped.iter().any(|(open, close)| value.starts_with(*open) && value.ends_with(*close))
        || value
            .strip_prefix('$')
            .is_some_and(|name| name.bytes().all(|b| b.is_ascii_alphabetic() || b == b'_'))
        || shouted(value)
}

/// Whether a machine drew it: long, varied, and changing between letters and digits as words do not.
pub fn is_random(value: &str) -> bool {
    let bytes = value.as_bytes();
    if bytes.len() < 16 || !bytes.iter().all(u8::is_ascii_graphic) {
        return false;
    }
    let turns = |pair: &&[u8]| {
        let (a, b) = (pair[0], pair[1]);
        a.is_ascii_alphanumeric()
            && b.is_ascii_alphanumeric()
            && (a.is_ascii_digit() != b.is_ascii_digit()
                || (a.is_ascii_lowercase() && b.is_ascii_uppercase()))
    };
    let digits = bytes.iter().filter(|byte| byte.is_ascii_digit()).count();
    let needed = if digits > 2 { bytes.len() / 5 } else { bytes.len() * 2 / 9 + 1 };
    bytes.windows(2).filter(turns).count() >= needed.max(4) && entropy(bytes) > 3.0 && !reads_as_words(value)
}

/// `useSessionToken2Value` changes case often, but every piece of it is a word's length.
fn reads_as_words(value: &str) -> bool {
    let runs = value.split(|c: char| !c.is_ascii_lowercase()).filter(|run| run.len() >= 3);
    let spoken = runs.filter(|run| run.contains(['a', 'e', 'i', 'o', 'u']) && run.contains(|c| c > 'f'));
    spoken.map(|run| run.len() + 1).sum::<usize>() * 10 > value.len() * 7
}

/// Bits per byte.
fn entropy(bytes: &[u8]) -> f64 {
    let mut counts = [0_u32; 256];
    bytes.iter().for_each(|byte| counts[usize::from(*byte)] += 1);
    let shares =
        counts.iter().filter(|count| **count > 0).map(|count| f64::from(*count) / bytes.len() as f64);
    shares.map(|share| -share * share.log2()).sum()
}

/// Whether masking it everywhere would leave ordinary words and paths alone.
pub fn is_distinctive(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let marked = has(u8::is_ascii_digit) || value.contains(['!', '@', '#', '$', '%', '^', '&', '*']);
    value.len() >= 16 || (value.len() >= 6 && marked && has(u8::is_ascii_alphabetic))
}
