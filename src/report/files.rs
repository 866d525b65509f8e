//! The output folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::junit;
use crate::config::UsageError;
use crate::record::{Layer, Record, SCHEMA};
use crate::redact;

const RECORD: &str = "record.json";
const PATCH: &str = "fixes.patch";
const REPORTS: [&str; 4] = ["report.md", "report.html", "junit.xml", "results.sarif"];

/// Makes the folder, and takes out an earlier run's results so that they cannot pass for this one's.
pub fn prepare_folder(out: &Path, project: &Path) -> Result<PathBuf, UsageError> {
    let unusable = |error: std::io::Error| {
        UsageError(format!(
            "Cannot write to the output folder {}: {error}. Name another as `out`.",
            out.display()
        ))
    };
    std::fs::create_dir_all(out).map_err(unusable)?;
    let folder = out.canonicalize().map_err(unusable)?;
    let is_empty = folder.read_dir().map_err(unusable)?.next().is_none();
    if is_empty
        && project.canonicalize().is_ok_and(|project| folder != project && folder.starts_with(project))
    {
        // Or the next run would take our reports for pages of the project.
        std::fs::write(folder.join(".gitignore"), "*\n").map_err(unusable)?;
    }
    for name in REPORTS.into_iter().chain([RECORD, PATCH]) {
        let _ = std::fs::remove_file(folder.join(name));
    }
    Ok(folder)
}

pub fn temporary_folder() -> Result<PathBuf> {
    let folder = tempfile::Builder::new().prefix("thirdbutton-report-").tempdir();
    Ok(folder.context("Cannot make a temporary folder for the report")?.keep())
}

/// Writes the record and every report, and returns the record as it was written: with secrets masked.
pub fn write(record: &Record, out: &Path) -> Result<Record> {
    let record = redacted(record)?;
    save(out, RECORD, &(serde_json::to_string_pretty(&record)? + "\n"))?;
    save(out, "junit.xml", &junit::render(&record)?)?;
    if let Some(repair) = record.repair.as_ref().filter(|repair| !repair.diff.is_empty()) {
        let end = if repair.diff.ends_with('\n') { "" } else { "\n" };
        save(out, PATCH, &format!("{}{end}", repair.diff))?;
    }
    Ok(record)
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
    const OURS: &[&str] =
        &["id", "layer", "rule", "severity", "state", "status", "verdict", "kind", "outcome", "commit"];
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
