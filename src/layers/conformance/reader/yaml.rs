//! Reads YAML into blocks: a key leads into what it holds, and whatever has `steps` is a script.

use std::sync::LazyLock;

use regex::Regex;
use serde_yaml::{Mapping, Value};

use super::Malformed;
use super::block::{Block, Shape};
use crate::record::Script;
use crate::text;

/// The YAML scanner's time is quadratic in nesting.
const SIZE_LIMIT: usize = 64 * 1024;

const NAME_KEYS: &[&str] = &["name", "page", "title", "label", "promise", "description", "tên"];
const PATH_KEYS: &[&str] = &["path", "url", "route", "file", "đường dẫn"];
const TEXT_KEYS: &[&str] = &["text", "texts", "contains", "shows", "heading", "headline", "tagline"];

pub fn holds_a_script(content: &str) -> bool {
    static EXPECT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^\s*- *\{? *expect *:|[\[,] *\{ *expect *:").expect("valid pattern")
    });
    EXPECT.is_match(content)
}

pub fn check_bounds(yaml: &str, offset: u32) -> Result<(), Malformed> {
    let refuse = |cause: &str| Err(Malformed { line: offset + 1, cause: cause.to_owned() });
    match () {
        () if yaml.len() > SIZE_LIMIT => refuse("the YAML is larger than 64 KiB, the limit"),
        () if crate::config::nests_too_deeply(yaml) => refuse("the YAML nests its brackets too deeply"),
        () => Ok(()),
    }
}

/// Adds the blocks of a document that starts after line `offset` of its plan.
pub fn append(
    yaml: &str,
    offset: u32,
    parent: Option<usize>,
    blocks: &mut Vec<Block>,
) -> Result<(), Malformed> {
    check_bounds(yaml, offset)?;
    let invalid = |error: serde_yaml::Error| Malformed {
        line: offset + error.location().map_or(1, |at| at.line() as u32),
        cause: format!("the YAML is not valid: {}", without_position(&error)),
    };
    let mut reader = YamlReader { lines: yaml.lines().map(text::fold).collect(), at: 0, offset, blocks };
    reader.read(&Script::from_yaml(yaml).map_err(invalid)?, parent)
}

fn without_position(error: &serde_yaml::Error) -> String {
    let message = error.to_string();
    text::clip(message.split(" at line ").next().unwrap_or_default(), 200)
}

struct YamlReader<'a> {
    lines: Vec<String>,
    /// Values carry no position, so each is looked for from the last one on.
    at: usize,
    offset: u32,
    blocks: &'a mut Vec<Block>,
}

impl YamlReader<'_> {
    fn read(&mut self, value: &Value, parent: Option<usize>) -> Result<(), Malformed> {
        super::check_length(self.blocks)?;
        match value {
            Value::Mapping(fields) if fields.contains_key("steps") && expects(&fields["steps"]) => {
                let name = take(fields, NAME_KEYS).map(|(_, name)| name);
                self.script(name, &fields["steps"], parent)
            }
            Value::Sequence(_) if expects(value) => self.script(None, value, parent),
            Value::Sequence(items) => items.iter().try_for_each(|item| self.item(item, parent)),
            Value::Mapping(fields) => {
                fields.iter().try_for_each(|(key, value)| self.field(key, value, parent))
            }
            scalar => {
                for line in written(scalar).iter().flat_map(|text| text.lines()) {
                    self.push(line.trim_start_matches(['-', ' ']), line, parent);
                }
                Ok(())
            }
        }
    }

    /// `{name: About, path: /about}` is read as the item `About (/about)`.
    fn item(&mut self, value: &Value, parent: Option<usize>) -> Result<(), Malformed> {
        let Some(fields) = value.as_mapping().filter(|fields| !fields.get("steps").is_some_and(expects))
        else {
            return self.read(value, parent);
        };
        let (name, path) = (take(fields, NAME_KEYS), take(fields, PATH_KEYS));
        let mut text = match (&name, &path) {
            (Some((_, name)), Some((_, path))) => format!("{name} ({path})"),
            (Some((_, only)), None) | (None, Some((_, only))) => only.clone(),
            (None, None) => return self.read(value, parent),
        };
        let status = take(fields, &["status", "when", "priority"]);
        text.extend(status.as_ref().map(|(_, status)| format!(" - {status}")));
        if fields.get("optional") == Some(&Value::Bool(true))
            || fields.get("required") == Some(&Value::Bool(false))
        {
            text.push_str(" - optional");
        }
        let own: Vec<_> = [name, path, status].into_iter().flatten().collect();
        let item = self.push(&text, &own[0].1, parent);
        let mut others = fields.iter().filter(|(key, _)| own.iter().all(|(taken, _)| taken != key));
        others.try_for_each(|(key, value)| self.field(key, value, Some(item)))
    }

    fn field(&mut self, key: &Value, value: &Value, parent: Option<usize>) -> Result<(), Malformed> {
        let key = written(key).unwrap_or_default();
        let label = if key.starts_with('/') { key.clone() } else { key.replace(['_', '-'], " ") };
        let texts = value.as_sequence().map_or(std::slice::from_ref(value), Vec::as_slice);
        match (value, written(value)) {
            (Value::Bool(false), _) => {}
            (Value::Bool(true) | Value::Null, _) => _ = self.push(&label, &key, parent),
            (Value::Sequence(_), _) if expects(value) && key != "steps" => {
                self.script(Some(key), value, parent)?
            }
            _ if TEXT_KEYS.contains(&text::fold(&key).as_str()) => {
                for text in texts.iter().filter_map(written) {
                    self.push(&format!("text: “{}”", text::one_line(&text)), &text, parent);
                }
            }
            (_, Some(text)) if !text.trim().contains('\n') => {
                self.push(&format!("{label}: {text}"), &key, parent);
            }
            _ => {
                let lead_in = self.push(&format!("{label}:"), &key, parent);
                self.read(value, Some(lead_in))?;
            }
        }
        Ok(())
    }

    fn script(
        &mut self,
        name: Option<String>,
        steps: &Value,
        parent: Option<usize>,
    ) -> Result<(), Malformed> {
        let first_key = steps[0].as_mapping().and_then(|step| written(step.keys().next()?));
        let line = self.find(name.as_deref().or(first_key.as_deref()).unwrap_or_default());
        let text = name.clone().unwrap_or_else(|| self.lines.get(self.at).cloned().unwrap_or_default());
        let steps =
            serde_yaml::with::singleton_map_recursive::deserialize(steps.clone()).map_err(|error| {
                Malformed { line, cause: format!("the script is not valid: {}", without_position(&error)) }
            })?;
        let script = Script { name, steps, user: None };
        self.at += script.steps.len();
        self.blocks.push(Block::new(Shape::Script(script), text, line, parent));
        Ok(())
    }

    fn push(&mut self, text: &str, source: &str, parent: Option<usize>) -> usize {
        let line = self.find(source);
        self.blocks.push(Block::new(Shape::Item, text::one_line(text), line, parent));
        self.blocks.len() - 1
    }

    fn find(&mut self, source: &str) -> u32 {
        let start: String = text::fold(source).chars().take(24).collect();
        let holds = |line: &String| line.contains(&start) && !line.starts_with('#');
        self.at += self.lines.iter().skip(self.at).take(200).position(holds).unwrap_or(0);
        self.offset + self.at.min(self.lines.len().saturating_sub(1)) as u32 + 1
    }
}

fn expects(steps: &Value) -> bool {
    steps.as_sequence().is_some_and(|steps| {
        steps.iter().any(|step| {
            step.get("expect").is_some()
                && step.get("steps").is_none()
                && step.as_mapping().is_some_and(|step| step.len() == 1)
        })
    })
}

/// The first of `keys` that holds a scalar.
fn take<'a>(fields: &'a Mapping, keys: &[&str]) -> Option<(&'a Value, String)> {
    keys.iter().find_map(|wanted| {
        let (key, value) =
            fields.iter().find(|(key, _)| key.as_str().is_some_and(|key| text::fold(key) == *wanted))?;
        Some((key, written(value)?))
    })
}

fn written(scalar: &Value) -> Option<String> {
    match scalar {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}
