//! The output folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::{html, journeys, junit, markdown, sarif};
use crate::config::UsageError;
use crate::record::{Layer, Record, SCHEMA};
use crate::redact;

pub const RECORD: &str = "record.json";
pub(super) const JOURNEYS: &str = "journeys.yml";
pub(super) const PATCH: &str = "fixes.patch";
/// A step summary above 1 MiB is dropped whole, and report.md may be used as one.
const MARKDOWN_LIMIT: usize = 900_000;
/// The most bytes of screenshots that report.html takes in.
const PICTURES_LIMIT: usize = 24 << 20;

pub fn temporary_folder() -> Result<PathBuf> {
    let folder = tempfile::Builder::new().prefix("thirdbutton-report-").tempdir();
    Ok(folder.context("Cannot make a temporary folder for the report")?.keep())
}

/// Writes the record and every report, and returns the record as it was written: with secrets masked.
pub fn write(record: &Record, out: &Path) -> Result<Record> {
    let record = redacted(record)?;
    save(out, RECORD, &(serde_json::to_string_pretty(&record)? + "\n"))?;
    save(out, "junit.xml", &junit::render(&record)?)?;
    save(out, "report.md", &markdown::comment(&record, MARKDOWN_LIMIT))?;
    save(out, "results.sarif", &(serde_json::to_string_pretty(&sarif::render(&record))? + "\n"))?;
    save(out, "report.html", &html::render(&record, &pictures(&record, out))?)?;
    if let Some(journeys) = journeys::render(&record) {
        save(out, JOURNEYS, &journeys)?;
    }
    if let Some(patch) = patch(&record) {
        save(out, PATCH, &patch)?;
    }
    Ok(record)
}

pub(super) fn patch(record: &Record) -> Option<String> {
    let diff = &record.repair.as_ref().filter(|repair| !repair.diff.is_empty())?.diff;
    Some(format!("{diff}{}", if diff.ends_with('\n') { "" } else { "\n" }))
}

/// The file of a screenshot that a record names, if it lies in that record's folder.
pub fn screenshot(out: &Path, name: &str) -> Option<PathBuf> {
    let (path, out) = (out.join(name).canonicalize().ok()?, out.canonicalize().ok()?);
    (path.starts_with(out.join("evidence")) && path.is_file()).then_some(path)
}

fn pictures(record: &Record, out: &Path) -> HashMap<String, String> {
    let mut room = PICTURES_LIMIT;
    let inline = |name: &String| {
        let bytes = std::fs::read(screenshot(out, name)?).ok()?;
        room = room.checked_sub(bytes.len())?;
        let kind = mime_guess::from_path(name).first_or_octet_stream();
        Some((name.clone(), format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes))))
    };
    record.pictures().filter_map(inline).collect()
}

/// A reader sees the whole of the old file or the whole of the new one.
fn save(folder: &Path, name: &str, content: &str) -> Result<()> {
    use std::io::Write;
    use std::os::unix::fs::PermissionsExt;

    let path = folder.join(name);
    let attempt = || -> std::io::Result<()> {
        let readable = std::fs::Permissions::from_mode(0o666);
        let mut file = tempfile::Builder::new().permissions(readable).tempfile_in(folder)?;
        file.as_file_mut().write_all(content.as_bytes())?;
        file.persist(&path).map(drop).map_err(|error| error.error)
    };
    attempt().with_context(|| format!("Cannot write {}", path.display()))
}

pub fn redacted(record: &Record) -> Result<Record> {
    let mut json = serde_json::to_value(record)?;
    mask("", &mut json);
    serde_json::from_value(json)
        .context("A secret is also one of the record's keywords, so it cannot be masked")
}

fn mask(key: &str, value: &mut Value) {
    // Only we fill these, and a `build-env` value may well equal one, such as the commit's id.
    const OURS: &[&str] = &[
        "id", "layer", "rule", "severity", "state", "status", "verdict", "kind", "outcome", "commit",
        "judged", "finding",
    ];
    match value {
        Value::String(text) if OURS.contains(&key) || (key == "name" && text.parse::<Layer>().is_ok()) => {}
        Value::String(text) => *text = redact::text(text),
        Value::Array(items) => items.iter_mut().for_each(|item| mask(key, item)),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, field)| mask(key, field)),
        _ => {}
    }
}

/// Opens a record, given its file or its folder.
pub fn read(path: &Path) -> Result<Record, UsageError> {
    let path = if path.is_dir() { path.join(RECORD) } else { path.to_owned() };
    let refuse = |problem: String| {
        UsageError(format!(
            "Cannot open the record {}: {problem}. Give the record.json of a run.",
            path.display()
        ))
    };
    let bytes = std::fs::read(&path).map_err(|error| refuse(error.to_string()))?;
    let json: Value =
        serde_json::from_str(&crate::text::decode(&bytes)).map_err(|error| refuse(error.to_string()))?;
    if let Some(schema) = json["schema"].as_u64().filter(|schema| *schema > SCHEMA.into()) {
        let path = path.display();
        return Err(UsageError(format!(
            "{path} has schema {schema}, from a later release. Upgrade thirdbutton."
        )));
    }
    serde_json::from_value(json).map_err(|error| refuse(error.to_string()))
}
