//! axe-core's rules as our own, for `explain` and the rule list.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::axe;
use crate::layers::Rule;
use crate::record::{Layer, Severity};

const TEXTS: &str = include_str!(concat!(env!("OUT_DIR"), "/axe-texts.json"));

#[derive(Deserialize)]
struct Texts {
    rules: BTreeMap<String, Text>,
}

#[derive(Deserialize)]
struct Text {
    description: String,
    help: String,
}

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let texts: Texts = serde_json::from_str(TEXTS).expect("axe-core's texts are JSON");
    // The tags that say how grave a rule is stand only in its minified definition.
    let definition =
        Regex::new(r#"\{id:"([\w-]+)",impact:"\w+",(.*?)tags:\[([^\]]*)\]"#).expect("valid pattern");
    let kinds = definition.captures_iter(axe::SOURCE).map(|found| {
        let is_off = found[2].contains("enabled:!1")
            || ["experimental", "deprecated"].iter().any(|tag| found[3].contains(tag));
        (found[1].to_owned(), (found[3].contains("\"wcag2"), is_off))
    });
    let definitions: BTreeMap<_, _> = kinds.collect();
    let rule = |(id, Text { description, help }): (String, Text)| {
        let (wcag, is_off) = definitions.get(&id).copied().unwrap_or((true, false));
        let explanation = format!("{description}. This is a rule of axe-core {}.", axe::version());
        (!is_off).then(|| Rule {
            id: id.leak(),
            layer: Layer::Accessibility,
            severity: if wcag { Severity::Error } else { Severity::Warning },
            summary: help.leak(),
            explanation: explanation.leak(),
        })
    };
    texts.rules.into_iter().filter_map(rule).collect()
});

pub fn axe_rules() -> impl Iterator<Item = &'static Rule> {
    RULES.iter()
}
