//! A request and its reply, in the terms that both wire formats share.

use serde_json::{Value, json};

use crate::config::Role;

/// About what vendors charge for a screenshot.
const IMAGE_TOKENS: u64 = 1600;

pub struct ModelRequest<'a> {
    pub role: Role,
    pub model: &'a str,
    pub system: &'a str,
    pub turns: &'a [Turn],
    /// Absent when the server is not to enforce one.
    pub schema: Option<&'a Value>,
    pub max_tokens: u64,
    pub effort: Option<&'a str>,
}

pub enum Turn {
    User(Vec<MessagePart>),
    /// `content` is replayed untouched, as thinking blocks must be.
    Assistant {
        text: String,
        content: Value,
    },
}

pub enum MessagePart {
    Text(String),
    Image { media_type: &'static str, base64: String },
}

pub struct ModelReply {
    pub text: String,
    pub content: Value,
    pub stop: StopReason,
    pub input_tokens: u64,
    pub cached_tokens: u64,
    pub output_tokens: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StopReason {
    Finished,
    CutOff,
    ContextFull,
    Refused,
}

/// On the high side, so that the budget holds.
pub fn tokens_in(text: &str) -> u64 {
    text.len().div_ceil(3) as u64
}

/// A count from a server, kept small enough to add up.
pub fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0).min(u32::MAX.into())
}

impl ModelRequest<'_> {
    pub fn estimate_tokens(&self) -> u64 {
        let part = |part: &MessagePart| match part {
            MessagePart::Text(text) => tokens_in(text),
            MessagePart::Image { .. } => IMAGE_TOKENS,
        };
        let turn = |turn: &Turn| match turn {
            Turn::User(parts) => parts.iter().map(part).sum(),
            Turn::Assistant { content, .. } => tokens_in(&content.to_string()),
        };
        let schema = self.schema.map_or(0, |schema| tokens_in(&schema.to_string()));
        tokens_in(self.system) + schema + self.turns.iter().map(turn).sum::<u64>()
    }
}

impl Turn {
    pub fn for_log(&self) -> Value {
        match self {
            Self::User(parts) => json!({ "user": joined(parts) }),
            Self::Assistant { text, .. } => json!({ "assistant": text }),
        }
    }
}

/// The parts as one text, with a word in place of each image.
pub fn joined(parts: &[MessagePart]) -> String {
    let texts = parts.iter().map(|part| match part {
        MessagePart::Text(text) => text.as_str(),
        MessagePart::Image { .. } => "[image]",
    });
    texts.collect::<Vec<_>>().join("\n\n")
}
