//! The scripts that a model wrote, in the config's own form, so that later runs need no model for them.

use crate::record::{Record, Script};

/// A journey stands for the promise whose words are its name.
pub fn render(record: &Record) -> Option<String> {
    let compiled = record.promises.iter().filter(|promise| promise.compiled);
    let journeys: Vec<_> = compiled
        .filter_map(|promise| Some(Script { name: Some(promise.quote.clone()), ..promise.script.clone()? }))
        .collect();
    let yaml = Script::to_yaml(&serde_json::json!({ "journeys": journeys }));
    (!journeys.is_empty())
        .then(|| format!("# Read these, and copy those that you agree with into .thirdbutton.yml.\n{yaml}"))
}
