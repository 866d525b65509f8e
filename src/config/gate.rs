//! How users decide what blocks.

use std::path::Path;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Settings, Shard, UsageError, path_patterns};
use crate::record::{Finding, Record, State};

/// Matches a finding when every given field does.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Dismissal {
    /// The finding's id, as the reports show it.
    pub id: Option<String>,
    /// A rule's name, as `thirdbutton explain` lists it.
    pub rule: Option<String>,
    /// A file, folder or pattern that holds every occurrence of the finding.
    pub path: Option<String>,
    /// Why it should not block. It stays in the record.
    pub reason: String,
}

impl Dismissal {
    pub(super) fn validate(&self) -> Result<(), UsageError> {
        if self.id.is_none() && self.rule.is_none() && self.path.is_none() {
            return Err(UsageError(
                "a dismissal names nothing. Give it an `id`, a `rule` or a `path`.".to_owned(),
            ));
        }
        if self.reason.trim().is_empty() {
            return Err(UsageError(
                "a dismissal has an empty `reason`. Say why it should not block.".to_owned(),
            ));
        }
        path_patterns(self.path.as_slice()).map(drop)
    }

    fn apply(&self, findings: &mut [Finding]) {
        let Ok(paths) = path_patterns(self.path.as_slice()) else { return };
        let is = |wanted: &Option<String>, value: &str| {
            wanted.as_ref().is_none_or(|wanted| wanted.trim().eq_ignore_ascii_case(value))
        };
        // A cause that also shows outside the path is still a fault there.
        let inside = |finding: &Finding| {
            let mut files =
                finding.occurrences.iter().map(|occurrence| &occurrence.file).chain([&finding.file]);
            self.path.is_none() || files.all(|file| paths.is_match(file.trim_start_matches('/')))
        };
        for finding in findings.iter_mut().filter(|finding| finding.state != State::Dismissed) {
            if is(&self.id, &finding.id) && is(&self.rule, &finding.rule) && inside(finding) {
                finding.state = State::Dismissed;
                finding.reason = Some(self.reason.clone());
            }
        }
    }
}

impl Settings {
    /// Applies the user's severities and dismissals, and settles the verdict again.
    pub fn apply_gate(&self, record: &mut Record) {
        for finding in &mut record.findings {
            finding.severity = self.severity.get(&finding.rule).copied().unwrap_or(finding.severity);
        }
        self.dismiss.iter().for_each(|dismissal| dismissal.apply(&mut record.findings));
        record.settle();
    }

    pub fn named_rules(&self) -> impl Iterator<Item = &String> {
        self.severity.keys().chain(self.dismiss.iter().filter_map(|dismissal| dismissal.rule.as_ref()))
    }

    /// Loads the prompt overrides with `read`, which decides from where they can be trusted.
    pub fn read_prompts(&mut self, read: impl Fn(&Path) -> Option<Vec<u8>>) -> Result<(), UsageError> {
        for (role, path) in &self.prompts {
            let bytes = read(path).ok_or_else(|| {
                UsageError(format!(
                    "`prompts` names {}, which cannot be read. Check its path.",
                    path.display()
                ))
            })?;
            self.given.prompts.insert(*role, crate::text::decode(&bytes).into_owned());
        }
        Ok(())
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers =
            text.split_once('/').and_then(|(i, n)| Some((i.trim().parse().ok()?, n.trim().parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) && count <= 256 => Ok(Self { index, count }),
            _ => Err(format!("`{text}` is no shard. Write it as 2/4: counted from 1, of 256 at most")),
        }
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
