//! What a change does to the site, and how much of it was run.

use serde::{Deserialize, Serialize};

use super::{Frame, Location, Script};

/// Something that head and base do differently for the same input.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SiteChange {
    pub id: String,
    pub kind: ChangeKind,
    /// One sentence, with the values.
    pub summary: String,
    /// What the base showed.
    pub before: String,
    /// What the head shows.
    pub after: String,
    pub file: String,
    pub line: Option<u32>,
    /// For a behaviour, it ends by expecting what the base showed.
    pub script: Script,
    /// Paths inside the output folder: base then head, at desktop and then at phone width.
    pub pictures: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub film: Vec<Frame>,
    /// Absent with no model.
    pub judged: Option<Announcement>,
    /// The id of the finding by which it blocks.
    pub finding: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    Behaviour,
    Look,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Announcement {
    Announced,
    Unannounced,
}

/// How many of the changed lines that can run in a browser did.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reach {
    pub changed_lines: usize,
    pub ran: usize,
    pub missed: Vec<MissedLines>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MissedLines {
    pub file: String,
    pub lines: Vec<u32>,
}

impl SiteChange {
    pub fn location(&self) -> Location {
        Location { file: self.file.clone(), line: self.line }
    }
}

impl Reach {
    /// Takes in another shard's: a line is missed only if both missed it.
    pub fn join(&mut self, other: &Self) {
        for missed in &mut self.missed {
            let theirs = other.missed.iter().find(|theirs| theirs.file == missed.file);
            missed.lines.retain(|line| theirs.is_some_and(|theirs| theirs.lines.contains(line)));
        }
        self.missed.retain(|missed| !missed.lines.is_empty());
        self.ran =
            self.changed_lines.saturating_sub(self.missed.iter().map(|missed| missed.lines.len()).sum());
    }
}
