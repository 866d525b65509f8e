//! HTML as a stream of tags and text, with their lines.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

#[derive(Debug, Clone, Default)]
pub struct Tag {
    /// In lower case, as are the attributes' names.
    pub name: String,
    pub attributes: Vec<Attribute>,
    pub line: u32,
    pub self_closing: bool,
}

#[derive(Debug, Clone)]
pub struct Attribute {
    pub name: String,
    pub value: String,
    pub line: u32,
}

pub enum HtmlToken<'a> {
    Open(&'a Tag),
    Close(&'a str),
    Text { text: &'a str, line: u32 },
}

impl Tag {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// Empty if the attribute is absent.
    pub fn value(&self, name: &str) -> &str {
        self.attribute(name).map_or("", |attribute| attribute.value.trim())
    }

    pub fn is_void(&self) -> bool {
        matches!(
            self.name.as_str(),
            "area"
                | "base"
                | "br"
                | "col"
                | "embed"
                | "hr"
                | "img"
                | "input"
                | "link"
                | "meta"
                | "source"
                | "track"
                | "wbr"
        )
    }
}

pub fn scan(html: &str, mut visit: impl FnMut(HtmlToken)) {
    let mut lines = Lines { text: html.as_bytes(), offset: 0, line: 1 };
    let mut tag = Tag::default();
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: Span<usize>| -> Option<()> {
        let text = |bytes| std::str::from_utf8(bytes).unwrap_or_default();
        match event {
            CallbackEvent::OpenStartTag { name } => {
                tag.name.replace_range(.., text(name));
                tag.attributes.clear();
                tag.line = lines.at(span.start);
            }
            CallbackEvent::AttributeName { name } => {
                let line = lines.at(span.start);
                tag.attributes.push(Attribute { name: text(name).to_owned(), value: String::new(), line });
            }
            CallbackEvent::AttributeValue { value } => tag.attributes.last_mut()?.value.push_str(text(value)),
            CallbackEvent::CloseStartTag { self_closing } => {
                tag.self_closing = self_closing;
                visit(HtmlToken::Open(&tag));
            }
            CallbackEvent::EndTag { name } => visit(HtmlToken::Close(text(name))),
            CallbackEvent::String { value } => {
                visit(HtmlToken::Text { text: text(value), line: lines.at(span.start) })
            }
            _ => {}
        }
        None
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).for_each(drop);
}

/// Counts lines as the offsets rise.
struct Lines<'a> {
    text: &'a [u8],
    offset: usize,
    line: u32,
}

impl Lines<'_> {
    fn at(&mut self, offset: usize) -> u32 {
        let Some(passed) = self.text.get(self.offset..offset) else { return self.line };
        let ends_line =
            |at: &usize| passed[*at] == b'\n' || self.text.get(self.offset + at + 1) != Some(&b'\n');
        self.line += memchr::memchr2_iter(b'\n', b'\r', passed).filter(ends_line).count() as u32;
        self.offset = offset;
        self.line
    }
}
