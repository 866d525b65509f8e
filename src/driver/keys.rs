//! Keys by name, in the forms that DevTools and WebDriver want.

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Key {
    pub key: String,
    pub code: String,
    pub number: u32,
    pub webdriver: char,
}

const NAMED: &[(&str, u32, char)] = &[
    ("Backspace", 8, '\u{e003}'),
    ("Tab", 9, '\u{e004}'),
    ("Enter", 13, '\u{e006}'),
    ("Shift", 16, '\u{e008}'),
    ("Control", 17, '\u{e009}'),
    ("Alt", 18, '\u{e00a}'),
    ("Escape", 27, '\u{e00c}'),
    ("PageUp", 33, '\u{e00e}'),
    ("PageDown", 34, '\u{e00f}'),
    ("End", 35, '\u{e010}'),
    ("Home", 36, '\u{e011}'),
    ("ArrowLeft", 37, '\u{e012}'),
    ("ArrowUp", 38, '\u{e013}'),
    ("ArrowRight", 39, '\u{e014}'),
    ("ArrowDown", 40, '\u{e015}'),
    ("Delete", 46, '\u{e017}'),
    ("Meta", 91, '\u{e03d}'),
];

impl Key {
    /// The keys of a name such as `Enter`, `left`, `KeyW`, `a` or `Shift+Tab`, in the order to press them.
    pub fn chord(names: &str) -> Option<Vec<Self>> {
        Self::named(names)
            .map(|key| vec![key])
            .or_else(|| names.split('+').map(|name| Self::named(name.trim())).collect())
    }

    fn named(name: &str) -> Option<Self> {
        let name = name
            .strip_prefix("Key")
            .or(name.strip_prefix("Digit"))
            .map_or(name.to_owned(), str::to_lowercase);
        let mut letters = name.chars();
        if let (Some(only), None) = (letters.next(), letters.next()) {
            return Some(Self::character(only));
        }
        let lower = name.to_lowercase();
        let full = match lower.as_str() {
            "space" | "spacebar" => return Some(Self::character(' ')),
            "left" | "up" | "right" | "down" => &format!("arrow{lower}"),
            "esc" => "escape",
            "return" => "enter",
            "ctrl" => "control",
            other => other,
        };
        let &(key, number, webdriver) = NAMED.iter().find(|(key, ..)| key.eq_ignore_ascii_case(full))?;
        let side = if matches!(number, 16..=18 | 91) { "Left" } else { "" };
        Some(Self { key: key.to_owned(), code: format!("{key}{side}"), number, webdriver })
    }

    pub(super) fn character(character: char) -> Self {
        let upper = character.to_ascii_uppercase();
        let (code, number) = match upper {
            'A'..='Z' => (format!("Key{upper}"), upper.into()),
            '0'..='9' => (format!("Digit{upper}"), upper.into()),
            ' ' => ("Space".to_owned(), 32),
            _ => (String::new(), 0),
        };
        Self { key: character.to_string(), code, number, webdriver: character }
    }

    /// What it types.
    pub(super) fn text(&self) -> &str {
        match self.key.as_str() {
            "Enter" => "\r",
            key if key.chars().count() == 1 => key,
            _ => "",
        }
    }

    /// Its bit in DevTools' mask of modifiers.
    pub(super) fn modifier(&self) -> u8 {
        ["Alt", "Control", "Meta", "Shift"]
            .iter()
            .position(|name| *name == self.key)
            .map_or(0, |bit| 1 << bit)
    }
}
