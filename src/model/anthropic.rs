//! The Anthropic Messages format.

use serde_json::{Value, json};

use super::wire::{MessagePart, ModelReply, ModelRequest, StopReason, Turn, count};

pub const BASE: &str = "https://api.anthropic.com/v1";
pub const PATH: &str = "messages";
pub const VERSION: &str = "2026-10-21";

pub fn body(request: &ModelRequest<'_>) -> Value {
    let cached = json!({ "type": "ephemeral" });
    let mut messages: Vec<Value> = request.turns.iter().map(message).collect();
    // One mark keeps the prompt for every conversation of the role, the other this one for its next turn.
    if let Some(block) = messages.last_mut().and_then(|last| last["content"].as_array_mut()?.last_mut()) {
        block["cache_control"] = cached.clone();
    }
    let mut body = json!({
        "model": request.model,
        "max_tokens": request.max_tokens,
        "system": [{ "type": "text", "text": request.system, "cache_control": cached }],
        "messages": messages,
    });
    if let Some(schema) = request.schema {
        body["output_config"]["format"] = json!({ "type": "json_schema", "schema": schema });
    }
    if let Some(effort) = request.effort {
        body["output_config"]["effort"] = effort.into();
    }
    body
}

fn message(turn: &Turn) -> Value {
    let block = |part: &MessagePart| match part {
        MessagePart::Text(text) => json!({ "type": "text", "text": text }),
        MessagePart::Image { media_type, base64 } => {
            json!({ "type": "image", "source": { "type": "base64", "media_type": media_type, "data": base64 } })
        }
    };
    match turn {
        Turn::User(parts) => json!({ "role": "user", "content": parts.iter().map(block).collect::<Value>() }),
        Turn::Assistant { content, .. } => json!({ "role": "assistant", "content": content }),
    }
}

pub fn reply(body: &Value) -> Option<ModelReply> {
    let blocks = body["content"].as_array()?;
    let texts =
        blocks.iter().filter(|block| block["type"] == "text").filter_map(|block| block["text"].as_str());
    let reason = body["stop_reason"].as_str().unwrap_or_default();
    let usage = &body["usage"];
    let cached_tokens = count(&usage["cache_read_input_tokens"]);
    Some(ModelReply {
        text: if reason == "schema_enforcement_failed" { String::new() } else { texts.collect() },
        content: body["content"].clone(),
        stop: match reason {
            "max_tokens" => StopReason::CutOff,
            "model_context_window_exceeded" => StopReason::ContextFull,
            "refusal" => StopReason::Refused,
            _ => StopReason::Finished,
        },
        input_tokens: count(&usage["input_tokens"])
            + count(&usage["cache_creation_input_tokens"])
            + cached_tokens,
        cached_tokens,
        output_tokens: count(&usage["output_tokens"]),
    })
}
