//! What the runner tells a step, and what a step tells the runner.

use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::config::UsageError;
use crate::process::isolation;
use crate::report::escape;
use crate::{redact, text};

/// Variables that name the runner's own files and folders.
const PRIVATE: &[&str] = &[
    "GITHUB_WORKSPACE",
    "GITHUB_EVENT_PATH",
    "GITHUB_OUTPUT",
    "GITHUB_ENV",
    "GITHUB_PATH",
    "GITHUB_STATE",
    "GITHUB_STEP_SUMMARY",
    "RUNNER_TEMP",
];

pub struct Runner {
    pub workspace: PathBuf,
    /// As `owner/name`.
    pub repository: String,
    pub server: String,
    pub api: String,
    pub run_id: Option<u64>,
}

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

pub fn required(name: &str) -> Result<String, UsageError> {
    variable(name).ok_or_else(|| {
        UsageError(format!(
            "{name} is not set. `action` runs in GitHub Actions; elsewhere, use `thirdbutton check`."
        ))
    })
}

impl Runner {
    pub fn read() -> Result<Self, UsageError> {
        let workspace = variable("GITHUB_WORKSPACE").unwrap_or_else(|| ".".to_owned());
        let address = |name, default: &str| {
            variable(name).as_deref().unwrap_or(default).trim_end_matches('/').to_owned()
        };
        Ok(Self {
            repository: required("GITHUB_REPOSITORY")?,
            workspace: Path::new(&workspace).canonicalize().map_err(|error| {
                UsageError(format!("Cannot open GITHUB_WORKSPACE, {workspace}: {error}."))
            })?,
            server: address("GITHUB_SERVER_URL", "https://github.com"),
            api: address("GITHUB_API_URL", "https://api.github.com"),
            run_id: variable("GITHUB_RUN_ID").and_then(|id| id.parse().ok()),
        })
    }

    pub fn repository_url(&self) -> String {
        format!("{}/{}", self.server, self.repository)
    }

    pub fn run_url(&self) -> Option<String> {
        self.run_id.map(|id| format!("{}/actions/runs/{id}", self.repository_url()))
    }

    /// Closes the checkout with its credentials, and the runner's files, to the project's code.
    pub fn shield(&self) {
        let named = PRIVATE.iter().filter_map(|name| variable(name)).map(PathBuf::from);
        let tools = std::env::var_os("PATH").unwrap_or_default();
        let home = std::env::home_dir()
            .filter(|home| !std::env::split_paths(&tools).any(|folder| folder.starts_with(home)));
        for path in named.chain(home).chain(["/github".into(), self.workspace.join(".git")]) {
            isolation::shield(&path);
        }
    }

    /// A path that the workflow gave. A relative one may not leave the workspace through a link of the change's.
    pub fn path(&self, name: &str, given: &Path) -> Result<PathBuf, UsageError> {
        let path = self.workspace.join(given);
        let existing = path.ancestors().find_map(|part| part.canonicalize().ok());
        let is_linked_away =
            path.ancestors().take_while(|part| *part != self.workspace).any(Path::is_symlink)
                && path.starts_with(&self.workspace)
                && !existing.is_some_and(|real| real.starts_with(&self.workspace));
        if is_linked_away {
            return Err(UsageError(format!(
                "`{name}` is {}, a link that leaves the workspace. Remove it.",
                given.display()
            )));
        }
        Ok(path)
    }

    /// The container's paths mean nothing to later steps, but the workspace is where they start.
    pub fn for_later_steps(&self, path: &Path) -> String {
        path.strip_prefix(&self.workspace).unwrap_or(path).display().to_string()
    }

    /// Gives what we wrote as root to the workspace's owner, who has to clean it up.
    pub fn give_back(&self, folder: &Path) {
        let (Ok(owner), true) = (self.workspace.metadata(), isolation::started_as_root()) else { return };
        let below = ignore::WalkBuilder::new(folder).standard_filters(false).build().flatten();
        let above = folder.ancestors().filter(|part| part.starts_with(&self.workspace)).map(Path::to_owned);
        for path in below.map(ignore::DirEntry::into_path).chain(above) {
            if path.symlink_metadata().is_ok_and(|entry| entry.uid() == 0) {
                let _ = std::os::unix::fs::lchown(path, Some(owner.uid()), Some(owner.gid()));
            }
        }
    }
}

pub fn write_summary(markdown: &str) -> Result<()> {
    append("GITHUB_STEP_SUMMARY", markdown)
}

pub fn write_outputs(outputs: &[(&str, &str)]) -> Result<()> {
    let lines = outputs.iter().map(|(name, value)| format!("{name}={}\n", value.replace(['\r', '\n'], " ")));
    append("GITHUB_OUTPUT", &lines.collect::<String>())
}

fn append(variable_name: &str, text: &str) -> Result<()> {
    let Some(path) = variable(variable_name) else { return Ok(()) };
    let file = std::fs::OpenOptions::new().create(true).append(true).open(&path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .with_context(|| format!("Cannot write {variable_name}"))
}

/// A workflow command, as one line of the log.
pub fn command(level: &str, properties: &[(&str, &str)], message: &str) -> String {
    let encode = |text: &str| {
        let text = escape::printable(&redact::text(text)).replace("##[", "## [");
        text::clip(&text, 4000).replace('%', "%25").replace('\n', "%0A")
    };
    let property = |(name, value): &(&str, &str)| {
        format!("{name}={}", encode(value).replace(':', "%3A").replace(',', "%2C"))
    };
    let properties: Vec<_> = properties.iter().map(property).collect();
    format!("::{level} {}::{}", properties.join(","), encode(message))
}

pub fn error_command(error: &anyhow::Error) -> String {
    command("error", &[("title", "thirdbutton")], &format!("{error:#}"))
}
