//! Holds requests and replies to GitHub's published description of its API.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use jsonschema::Validator;
use serde_json::{Value, json};

static DESCRIPTION: LazyLock<Value> = LazyLock::new(|| {
    let path =
        concat!(env!("CARGO_MANIFEST_DIR"), "/node_modules/@octokit/openapi/generated/api.github.com.json");
    serde_json::from_str(&std::fs::read_to_string(path).expect("`npm install` has run")).unwrap()
});

pub struct Operation(&'static Value);

impl Operation {
    /// Of the templates that fit, the one with the most fixed parts.
    pub fn find(method: &str, path: &str) -> Option<Self> {
        let fits = |template: &str| {
            let (own, given): (Vec<_>, Vec<_>) = (template.split('/').collect(), path.split('/').collect());
            (own.len() == given.len() || template.ends_with("/contents/{path}") && own.len() < given.len())
                && own.iter().zip(given).all(|(own, given)| own.starts_with('{') || *own == given)
        };
        let method = method.to_lowercase();
        let paths = DESCRIPTION["paths"].as_object().unwrap().iter();
        let fitting = paths.filter(|(template, item)| item[&method].is_object() && fits(template));
        fitting
            .min_by_key(|(template, _)| template.matches('{').count())
            .map(|(_, item)| Self(&item[&method]))
    }

    pub fn check_request(&self, query: &[(String, String)], body: &Value) -> Vec<String> {
        let known: Vec<_> = self.0["parameters"].as_array().into_iter().flatten().map(resolve).collect();
        let is_unknown =
            |(name, _): &&(String, String)| !known.iter().any(|parameter| parameter["name"] == *name);
        let mut problems: Vec<_> =
            query.iter().filter(is_unknown).map(|(name, _)| format!("has no parameter {name}")).collect();
        let schema = &self.0["requestBody"]["content"]["application/json"]["schema"];
        if schema.is_object() {
            problems.extend(validate(schema, body));
            complete(schema, &mut body.clone(), &mut problems);
        }
        problems
    }

    /// Fills in the required fields that the stand-in does not keep, and checks the result.
    pub fn complete_reply(&self, status: u16, body: &mut Value) -> Vec<String> {
        let schema =
            &resolve(&self.0["responses"][status.to_string()])["content"]["application/json"]["schema"];
        let mut problems = Vec::new();
        complete(schema, body, &mut problems);
        problems.extend(validate(schema, body));
        problems
    }
}

fn resolve(schema: &'static Value) -> &'static Value {
    schema["$ref"].as_str().map_or(schema, |pointer| resolve(DESCRIPTION.pointer(&pointer[1..]).unwrap()))
}

/// The description lets unknown fields pass, so they are reported here.
fn complete(schema: &'static Value, value: &mut Value, problems: &mut Vec<String>) {
    let schema = resolve(schema);
    if let (None, Some(first)) = (schema.get("properties"), schema["oneOf"].get(0).or(schema["anyOf"].get(0)))
    {
        return complete(first, value, problems);
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| complete(&schema["items"], item, problems)),
        Value::Object(fields) if schema["properties"].is_object() => {
            for name in schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
                fields.entry(name).or_insert_with(|| blank(&schema["properties"][name]));
            }
            for (name, field) in fields {
                match schema["properties"].get(name) {
                    Some(property) => complete(property, field, problems),
                    None => problems.push(format!("has no field {name}")),
                }
            }
        }
        _ => {}
    }
}

fn blank(schema: &'static Value) -> Value {
    let schema = resolve(schema);
    match schema["type"].as_str() {
        _ if schema["nullable"] == true => Value::Null,
        _ if schema["enum"].is_array() => schema["enum"][0].clone(),
        Some("string") if schema["format"] == "date-time" => json!("2026-01-01T00:00:00Z"),
        Some("string") => json!("https://github.example/"),
        Some("integer" | "number") => json!(1),
        Some("boolean") => json!(false),
        Some("array") => json!([]),
        _ => json!({}),
    }
}

fn validate(schema: &'static Value, value: &Value) -> Vec<String> {
    static COMPILED: LazyLock<Mutex<HashMap<String, Arc<Validator>>>> = LazyLock::new(Mutex::default);
    let compile = || {
        Arc::new(jsonschema::draft7::options().should_validate_formats(false).build(&plain(schema)).unwrap())
    };
    let validator = COMPILED.lock().unwrap().entry(schema.to_string()).or_insert_with(compile).clone();
    validator
        .iter_errors(value)
        .map(|error| format!("breaks the description at {}: {error}", error.instance_path()))
        .collect()
}

/// As plain JSON Schema: references followed, `nullable` spelled out and annotations dropped.
fn plain(schema: &'static Value) -> Value {
    let schema = resolve(schema);
    let mut converted = json!({});
    for (key, value) in schema.as_object().into_iter().flatten() {
        converted[key] = match key.as_str() {
            "properties" => value
                .as_object()
                .unwrap()
                .iter()
                .map(|(name, property)| (name.clone(), plain(property)))
                .collect(),
            "oneOf" | "anyOf" | "allOf" => value.as_array().unwrap().iter().map(plain).collect(),
            "items" => plain(value),
            "additionalProperties" if value.is_boolean() => value.clone(),
            "type" | "enum" | "required" | "maxLength" | "maxItems" | "minimum" => value.clone(),
            _ => continue,
        };
    }
    if schema["nullable"] == true { json!({ "anyOf": [converted, { "type": "null" }] }) } else { converted }
}
