//! What the vendors' servers refuse in a request.

use axum::http::HeaderMap;
use serde_json::{Value, json};

type Checked = Result<(), String>;

fn require(holds: bool, rule: &str) -> Checked {
    if holds { Ok(()) } else { Err(rule.to_owned()) }
}

fn only(object: &Value, allowed: &[&str]) -> Checked {
    let mut keys = object.as_object().ok_or("an object was expected")?.keys();
    keys.find(|key| !allowed.contains(&key.as_str()))
        .map_or(Ok(()), |key| Err(format!("unknown field {key}")))
}

/// The block that opens every Anthropic answer, and that must come back untouched.
pub fn thinking() -> Value {
    json!({ "type": "thinking", "thinking": "", "signature": "c2lnbmVk" })
}

pub fn anthropic(headers: &HeaderMap, body: &Value) -> Checked {
    require(
        headers.get("anthropic-version").is_some_and(|version| version == "2026-10-21"),
        "wrong version",
    )?;
    only(body, &["model", "max_tokens", "system", "messages", "output_config"])?;
    require(body["model"].is_string() && body["max_tokens"].as_u64() > Some(0), "model and max_tokens")?;
    require(body.to_string().matches("\"cache_control\":").count() <= 4, "at most four cache marks")?;
    let messages = body["messages"].as_array().ok_or("messages")?;
    alternate(messages)?;
    for message in messages {
        let blocks = message["content"].as_array().ok_or("content")?;
        require(
            message["role"] == "user" || blocks.first() == Some(&thinking()),
            "thinking was not replayed",
        )?;
        for block in blocks {
            let sound = match block["type"].as_str() {
                Some("text") => block["text"].as_str().is_some_and(|text| !text.trim().is_empty()),
                Some("image") => {
                    block["source"]["type"] == "base64" && block["source"]["media_type"].is_string()
                }
                kind => kind == Some("thinking"),
            };
            require(sound, "an empty or malformed block")?;
        }
    }
    let Some(format) = body["output_config"].get("format") else { return Ok(()) };
    only(format, &["type", "schema"])?;
    let unions = schema(&format["schema"], &format["schema"], 0)?;
    require(unions <= 16, "more than 16 fields have alternatives")
}

pub fn openai(body: &Value) -> Checked {
    only(
        body,
        &["model", "messages", "max_tokens", "max_completion_tokens", "response_format", "reasoning_effort"],
    )?;
    require(body["max_tokens"].is_u64() != body["max_completion_tokens"].is_u64(), "one length limit")?;
    let (system, messages) =
        body["messages"].as_array().and_then(|all| all.split_first()).ok_or("messages")?;
    require(system["role"] == "system", "the prompt comes first")?;
    alternate(messages)?;
    for part in messages.iter().filter_map(|message| message["content"].as_array()).flatten() {
        let image = part["image_url"]["url"].as_str().is_some_and(|url| url.starts_with("data:image/"));
        require(part["text"].is_string() || image, "a malformed part")?;
    }
    let Some(format) = body.get("response_format") else { return Ok(()) };
    let format = &format["json_schema"];
    require(format["name"].is_string() && format["strict"] == true, "a named, strict schema")?;
    require(format["schema"]["type"] == "object", "the schema's root is an object")?;
    schema(&format["schema"], &format["schema"], 0).map(drop)
}

fn alternate(messages: &[Value]) -> Checked {
    let in_turn =
        messages.iter().zip(["user", "assistant"].iter().cycle()).all(|(m, role)| m["role"] == *role);
    require(in_turn && messages.len() % 2 == 1, "messages alternate, from the user and ending with the user")
}

/// Checks the subset that both vendors enforce, and counts the fields that have alternatives.
fn schema(node: &Value, root: &Value, depth: usize) -> Result<usize, String> {
    require(depth < 40, "the schema is recursive")?;
    if let Some(reference) = node["$ref"].as_str() {
        only(node, &["$ref"])?;
        return schema(root.pointer(&reference[1..]).ok_or("a dangling reference")?, root, depth + 1);
    }
    if let Some(choices) = node["anyOf"].as_array() {
        only(node, &["anyOf", "description"])?;
        return choices.iter().try_fold(1, |sum, choice| Ok(sum + schema(choice, root, depth + 1)?));
    }
    only(
        node,
        &["type", "description", "enum", "items", "properties", "required", "additionalProperties", "$defs"],
    )?;
    require(node.get("type").is_some(), "a schema without a type")?;
    let mut unions = usize::from(node["type"].is_array());
    if let Some(properties) = node["properties"].as_object() {
        require(node["additionalProperties"] == false, "an open object")?;
        require(node["required"] == properties.keys().cloned().collect::<Value>(), "an optional field")?;
    }
    for inner in
        node["properties"].as_object().into_iter().flat_map(|all| all.values()).chain(node.get("items"))
    {
        unions += schema(inner, root, depth + 1)?;
    }
    Ok(unions)
}
