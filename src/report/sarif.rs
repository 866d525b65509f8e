//! SARIF 2.1.0, for code scanning and editors.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::escape::{line, url_path};
use super::wording::{self, Group};
use crate::layers::Rule;
use crate::record::{Finding, Layer, LayerStatus, Record, Severity, State};

/// Code scanning shows no more than this for one result.
const RELATED_LIMIT: usize = 100;

pub fn render(record: &Record) -> Value {
    let known: BTreeMap<_, _> = super::rules::all().into_iter().map(|rule| (rule.id, rule)).collect();
    // Code scanning ignores `suppressions`, and closes an alert only once its result is gone.
    let findings = Vec::from_iter(record.findings.iter().filter(|finding| finding.state != State::Dismissed));
    let mut ids: Vec<_> = findings.iter().map(|finding| finding.rule.as_str()).collect();
    ids.sort_unstable();
    ids.dedup();
    let unfinished = record.layers.iter().filter(|layer| layer.status == LayerStatus::Incomplete);
    let notifications = unfinished.map(|layer| {
        let text = format!("{}: {}", layer.name, wording::layer_summary(layer));
        json!({ "level": "error", "message": message(&text) })
    });
    let reach = wording::reach(record).map(|reach| json!({ "level": "note", "message": message(&reach) }));
    let notifications: Vec<_> = notifications.chain(reach).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "thirdbutton",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": ids.iter().map(|id| rule(id, known.get(id))).collect::<Vec<_>>(),
            } },
            "invocations": [{
                "executionSuccessful": record.is_complete(),
                "toolExecutionNotifications": notifications,
            }],
            "results": findings.iter().map(|finding| result(record, finding)).collect::<Vec<_>>(),
        }],
    })
}

fn rule(id: &str, known: Option<&Rule>) -> Value {
    let Some(rule) = known else { return json!({ "id": id }) };
    let mut properties = json!({ "tags": [rule.layer] });
    if rule.layer == Layer::Security {
        // From 7.0 code scanning says "high", and from 4.0 "medium".
        properties["security-severity"] = json!(if rule.severity == Severity::Error { "8.0" } else { "5.0" });
    }
    json!({
        "id": id,
        "shortDescription": { "text": rule.summary },
        "fullDescription": { "text": rule.summary },
        "help": { "text": rule.explanation, "markdown": rule.explanation },
        "defaultConfiguration": { "level": level(rule.severity) },
        "properties": properties,
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}

fn result(record: &Record, finding: &Finding) -> Value {
    let mut others: Vec<_> = finding.occurrences.iter().map(|other| (&other.file, other.line)).collect();
    others.dedup();
    others.retain(|place| *place != (&finding.file, finding.line));
    let related = others.into_iter().take(RELATED_LIMIT).zip(1..).map(
        |((file, line), id): (_, u32)| json!({ "id": id, "physicalLocation": place(record, file, line) }),
    );
    let asks_nothing = matches!(Group::of(finding), Group::Undecided | Group::Preexisting);
    let mut result = json!({
        "ruleId": finding.rule,
        "level": if asks_nothing { "note" } else { level(finding.severity) },
        "message": message(&finding.failure),
        "locations": [{ "physicalLocation": place(record, &finding.file, finding.line) }],
        "relatedLocations": related.collect::<Vec<_>>(),
        "partialFingerprints": { "thirdbutton/v1": finding.id },
        "properties": { "layer": finding.layer, "state": finding.state },
    });
    if record.base.is_some() {
        result["baselineState"] =
            json!(if finding.state == State::Preexisting { "unchanged" } else { "new" });
    }
    result
}

/// Brackets would make a link in a message.
fn message(text: &str) -> Value {
    json!({ "text": line(text).replace('[', "\\[").replace(']', "\\]") })
}

fn place(record: &Record, file: &str, line: Option<u32>) -> Value {
    let path = wording::repository_path(record, file).unwrap_or_else(|| file.to_owned());
    let path = Some(path.trim_start_matches('/')).filter(|path| !path.is_empty()).unwrap_or(".");
    let mut place = json!({ "artifactLocation": { "uri": url_path(path) } });
    if let Some(line) = line.filter(|line| *line > 0) {
        place["region"] = json!({ "startLine": line });
    }
    place
}
