//! Turns a type's JSON Schema into the subset that vendors enforce, and reads answers back.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::config::{Role, Vendor};
use crate::record::script::{Expectation, Step};

const KEPT: &[&str] = &["type", "description", "enum", "$ref"];
/// Anthropic compiles at most 16 fields with alternatives, and a script has many more. There these
/// types travel as JSON inside a string, and the prompt gives their real schema.
const FOLDED: &[&str] = &["Step", "Expectation"];

/// A reviewer's script shows one wrong result, and the whole language would be most of each request.
const REVIEWERS_WORDS: &str = "go reload click type select press expect text no-text text-in visible count value disabled order number no-error";

pub struct Schema {
    /// What the server enforces.
    pub enforced: Value,
    /// What an answer must match once it is unfolded.
    pub full: Value,
    pub folded: bool,
}

impl Schema {
    pub fn of<T: JsonSchema>(vendor: Vendor, role: Role) -> Self {
        let root = SchemaSettings::draft2020_12().into_generator().into_root_schema_for::<T>();
        let mut full = strict(root.as_value());
        if role == Role::Reviewer {
            shorten_scripts(&mut full);
        }
        let mut enforced = full.clone();
        let mut folded = false;
        for name in FOLDED.iter().filter(|_| vendor == Vendor::Anthropic) {
            if let Some(definition) = enforced.pointer_mut(&format!("/$defs/{name}")) {
                let description = format!("One {name}, written as JSON text.");
                *definition = json!({ "type": "string", "description": description });
                folded = true;
            }
        }
        drop_unused_definitions(&mut enforced);
        Self { enforced, full, folded }
    }

    /// Reads the JSON in `text`, whatever reasoning or code fence a lax server left around it.
    pub fn read<T: DeserializeOwned>(&self, text: &str) -> Result<T, String> {
        let text = text.trim_start();
        let text = if text.starts_with("<think>") {
            text.split_once("</think>").map_or(text, |(_, rest)| rest)
        } else {
            text
        };
        let json = text.find('{').map(|start| &text[start..]).ok_or("it holds no JSON object")?;
        let mut values = serde_json::Deserializer::from_str(json).into_iter::<Value>();
        let mut value = values.next().ok_or("it is empty")?.map_err(|error| error.to_string())?;
        tidy(&mut value, self.folded);
        serde_json::from_value(value).map_err(|error| error.to_string())
    }
}

/// Every object closed and every field required; no `oneOf`, bounds, formats or defaults.
fn strict(schema: &Value) -> Value {
    let Some(fields) = schema.as_object() else { return json!({ "type": "string" }) };
    let each = |schemas: &Value| -> Map<String, Value> {
        schemas
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, schema)| (name.clone(), strict(schema)))
            .collect()
    };
    let mut kept: Map<_, _> = fields
        .iter()
        .filter(|(key, _)| KEPT.contains(&key.as_str()))
        .map(|(k, v)| (k.clone(), v.clone()))
        .collect();
    if let Some(constant) = fields.get("const") {
        kept.insert("enum".into(), json!([constant]));
    }
    if let Some(choices) = fields.get("oneOf").or(fields.get("anyOf")).and_then(Value::as_array) {
        kept.remove("type");
        kept.insert("anyOf".into(), choices.iter().map(strict).collect());
    }
    if let Some(items) = fields.get("items") {
        kept.insert("items".into(), strict(items));
    }
    if fields.contains_key("properties") || kept.get("type").is_some_and(|kind| kind == "object") {
        let properties = each(&schema["properties"]);
        kept.insert("required".into(), properties.keys().cloned().collect());
        kept.insert("properties".into(), properties.into());
        kept.insert("additionalProperties".into(), false.into());
    }
    if let Some(definitions) = fields.get("$defs") {
        kept.insert("$defs".into(), each(definitions).into());
    }
    // OpenAI allows nothing beside a reference.
    if kept.contains_key("$ref") {
        kept.remove("description");
    }
    kept.into()
}

fn shorten_scripts(schema: &mut Value) {
    let is_kept = |choice: &Value| {
        let names = choice["required"].as_array().or(choice["enum"].as_array()).into_iter().flatten();
        names.filter_map(Value::as_str).all(|name| REVIEWERS_WORDS.split(' ').any(|word| word == name))
    };
    for name in FOLDED {
        if let Some(Value::Array(choices)) = schema.pointer_mut(&format!("/$defs/{name}/anyOf")) {
            choices.retain(is_kept);
        }
    }
    if let Some(script) = schema.pointer_mut("/$defs/Script") {
        script["properties"] = json!({ "steps": script["properties"]["steps"].take() });
        script["required"] = json!(["steps"]);
    }
    drop_descriptions(schema);
    drop_unused_definitions(schema);
}

fn drop_descriptions(schema: &mut Value) {
    match schema {
        Value::Object(fields) => {
            fields.remove("description");
            fields.values_mut().for_each(drop_descriptions);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_descriptions),
        _ => {}
    }
}

fn drop_unused_definitions(schema: &mut Value) {
    loop {
        let written = schema.to_string();
        let Some(definitions) = schema.get_mut("$defs").and_then(Value::as_object_mut) else { return };
        let before = definitions.len();
        definitions.retain(|name, _| written.contains(&format!("\"#/$defs/{name}\"")));
        if definitions.len() == before {
            return;
        }
    }
}

/// Takes out null fields, which stand for absent ones, and unfolds steps that came as text.
fn tidy(value: &mut Value, folded: bool) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(|field| tidy(field, folded));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| tidy(item, folded)),
        Value::String(text) if folded => {
            let Ok(mut inner) = serde_json::from_str::<Value>(text) else { return };
            tidy(&mut inner, false);
            let fits = serde_json::from_value::<Step>(inner.clone()).is_ok()
                || serde_json::from_value::<Expectation>(inner.clone()).is_ok();
            if fits {
                *value = inner;
            }
        }
        _ => {}
    }
}
