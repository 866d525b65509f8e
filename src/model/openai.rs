//! The OpenAI-compatible Chat Completions format.

use serde_json::{Value, json};

use super::wire::{MessagePart, ModelReply, ModelRequest, StopReason, Turn, count, joined};

pub const BASE: &str = "https://api.openai.com/v1";
pub const PATH: &str = "chat/completions";

/// OpenAI's reasoning models refuse `max_tokens`, and Ollama reads nothing else: hence `old_length_field`.
pub fn body(request: &ModelRequest<'_>, old_length_field: bool) -> Value {
    let system = json!({ "role": "system", "content": request.system });
    let messages: Value = std::iter::once(system).chain(request.turns.iter().map(message)).collect();
    let mut body = json!({ "model": request.model, "messages": messages });
    body[if old_length_field { "max_tokens" } else { "max_completion_tokens" }] = request.max_tokens.into();
    if let Some(schema) = request.schema {
        let format = json!({ "name": request.role.as_str(), "strict": true, "schema": schema });
        body["response_format"] = json!({ "type": "json_schema", "json_schema": format });
    }
    if let Some(effort) = request.effort {
        body["reasoning_effort"] = effort.into();
    }
    body
}

fn message(turn: &Turn) -> Value {
    let block = |part: &MessagePart| match part {
        MessagePart::Text(text) => json!({ "type": "text", "text": text }),
        MessagePart::Image { media_type, base64 } => {
            json!({ "type": "image_url", "image_url": { "url": format!("data:{media_type};base64,{base64}") } })
        }
    };
    match turn {
        // Every compatible server reads a plain string; not all read a list.
        Turn::User(parts) if parts.iter().all(|part| matches!(part, MessagePart::Text(_))) => {
            json!({ "role": "user", "content": joined(parts) })
        }
        Turn::User(parts) => json!({ "role": "user", "content": parts.iter().map(block).collect::<Value>() }),
        Turn::Assistant { text, .. } => json!({ "role": "assistant", "content": text }),
    }
}

pub fn reply(body: &Value) -> Option<ModelReply> {
    let choice = body["choices"].get(0)?;
    let message = choice.get("message")?;
    let text: String = match &message["content"] {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        content => content.as_str().unwrap_or_default().to_owned(),
    };
    let usage = &body["usage"];
    Some(ModelReply {
        content: text.as_str().into(),
        text,
        stop: match choice["finish_reason"].as_str() {
            _ if message["refusal"].as_str().is_some_and(|refusal| !refusal.is_empty()) => {
                StopReason::Refused
            }
            Some("content_filter") => StopReason::Refused,
            Some("length") => StopReason::CutOff,
            _ => StopReason::Finished,
        },
        input_tokens: count(&usage["prompt_tokens"]),
        cached_tokens: count(&usage["prompt_tokens_details"]["cached_tokens"]),
        output_tokens: count(&usage["completion_tokens"]),
    })
}
