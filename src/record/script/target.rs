use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};

/// How a step finds its element. Role and name come first because they survive a rebuild.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", deny_unknown_fields)]
#[schemars(transform = or_plain_name)]
pub struct Target {
    /// An ARIA role, such as button, link, textbox or heading.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// The accessible name, label, placeholder or visible text. Letter case does not matter.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A CSS selector, used alone or where role and name find nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub css: Option<String>,
    /// Among several matches, the one closest to this text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub near: Option<String>,
    /// Among several matches, this one, counting from zero.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nth: Option<u32>,
}

impl Target {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }

    pub fn role(role: impl Into<String>, name: impl Into<String>) -> Self {
        Self { role: Some(role.into()), ..Self::named(name) }
    }

    pub fn css(selector: impl Into<String>) -> Self {
        Self { css: Some(selector.into()), ..Self::default() }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.role, &self.name, &self.css) {
            (Some(role), Some(name), _) => write!(f, "the {role} \"{name}\"")?,
            (None, Some(name), _) => write!(f, "\"{name}\"")?,
            (_, None, Some(css)) => write!(f, "`{css}`")?,
            (role, None, None) => write!(f, "the {}", role.as_deref().unwrap_or("page"))?,
        }
        self.near.as_ref().map_or(Ok(()), |near| write!(f, " near \"{near}\""))
    }
}

impl Serialize for Target {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

/// Written by hand because an untagged enum would lose the name and line of a misspelt key.
impl<'de> Deserialize<'de> for Target {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NameOrFields;
        impl<'de> de::Visitor<'de> for NameOrFields {
            type Value = Target;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an element's name, or a map with role, name, css, near or nth")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Target, E> {
                Ok(Target::named(name))
            }

            fn visit_u64<E: de::Error>(self, name: u64) -> Result<Target, E> {
                Ok(Target::named(name.to_string()))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Target, A::Error> {
                Target::deserialize(de::value::MapAccessDeserializer::new(map))
            }
        }
        deserializer.deserialize_any(NameOrFields)
    }
}

fn or_plain_name(schema: &mut schemars::Schema) {
    *schema = schemars::json_schema!({ "anyOf": [{ "type": "string" }, schema] });
}
