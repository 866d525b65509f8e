//! Writing a file back the way it was saved.

use encoding_rs::WINDOWS_1252;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Encoding {
    scheme: Scheme,
    /// Whether the file starts with a byte-order mark.
    marked: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Scheme {
    #[default]
    Utf8,
    Utf16Le,
    Utf16Be,
    Windows1252,
}

impl Encoding {
    /// The encoding in which `text` gives exactly `bytes`.
    pub fn of(text: &str, bytes: &[u8]) -> Option<Self> {
        let schemes = [Scheme::Utf8, Scheme::Windows1252, Scheme::Utf16Le, Scheme::Utf16Be];
        let mut all =
            schemes.into_iter().flat_map(|scheme| [false, true].map(|marked| Self { scheme, marked }));
        all.find(|encoding| encoding.encode(text).is_some_and(|encoded| encoded == bytes))
    }

    /// `None` if the text has a character that the encoding lacks.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let text = if self.marked { format!("\u{feff}{text}") } else { text.to_owned() };
        match self.scheme {
            Scheme::Utf8 => Some(text.into_bytes()),
            Scheme::Utf16Le => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Scheme::Utf16Be => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            Scheme::Windows1252 => {
                let (bytes, _, lossy) = WINDOWS_1252.encode(&text);
                (!lossy).then(|| bytes.into_owned())
            }
        }
    }
}
