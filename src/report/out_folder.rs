//! Makes the output folder ready, without touching a file that we did not write.

use std::path::{Path, PathBuf};

use super::files::{self, JOURNEYS, PATCH, RECORD};
use super::journeys;
use crate::config::UsageError;
use crate::record::Record;
use crate::text;

/// Each report, with what every release has written into its first lines and nobody else does.
const REPORTS: [(&str, &str); 5] = [
    ("report.md", "\n\n**thirdbutton** checked"),
    ("report.html", r#"<meta name="description" content="What thirdbutton checked"#),
    ("junit.xml", r#"<testsuites name="thirdbutton""#),
    ("results.sarif", r#""name": "thirdbutton""#),
    (crate::model::LOG_FILE, r#"","model":""#),
];
const OPENING: usize = 1000;

/// Takes out an earlier run's results, so that they cannot pass for this one's.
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
    let names = REPORTS.iter().map(|(name, _)| *name).chain([PATCH, JOURNEYS, RECORD]);
    let present = Vec::from_iter(names.filter(|name| folder.join(name).symlink_metadata().is_ok()));
    let earlier = files::read(&folder.join(RECORD)).ok();
    let mut clashes =
        Vec::from_iter(present.iter().copied().filter(|name| !is_ours(&folder, name, earlier.as_ref())));
    // A link there may be the change's own, and would lead our writes elsewhere.
    clashes.extend(
        folder.join("evidence").symlink_metadata().is_ok_and(|entry| !entry.is_dir()).then_some("evidence"),
    );
    if !clashes.is_empty() {
        return Err(UsageError(format!(
            "The output folder {} already has {}, which thirdbutton did not write and would have to replace. \
             Name another folder as `out`, such as {}.",
            out.display(),
            text::list(&clashes, 8),
            out.join("thirdbutton-report").display()
        )));
    }
    present.iter().try_for_each(|name| std::fs::remove_file(folder.join(name))).map_err(unusable)?;
    Ok(folder)
}

/// `earlier` is the record that lies in the folder.
fn is_ours(folder: &Path, name: &str, earlier: Option<&Record>) -> bool {
    let path =
        Some(folder.join(name)).filter(|path| path.symlink_metadata().is_ok_and(|entry| entry.is_file()));
    let Some(content) = path.and_then(|path| std::fs::read_to_string(path).ok()) else { return false };
    let opening = &content[..content.floor_char_boundary(OPENING)];
    match name {
        RECORD => earlier.is_some_and(|record| !record.layers.is_empty()),
        // A user may well edit these two, which are then theirs.
        PATCH => earlier.and_then(files::patch) == Some(content),
        JOURNEYS => earlier.and_then(journeys::render) == Some(content),
        crate::model::LOG_FILE if content.is_empty() => true,
        _ => REPORTS.iter().any(|(report, sign)| *report == name && opening.contains(sign)),
    }
}
