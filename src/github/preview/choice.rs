//! Decides which of a commit's deployments is the project's preview.

use super::sightings::{Sighting, Stage};

pub enum Choice {
    One(Sighting),
    /// The names of the projects that it could be.
    Several(Vec<String>),
    None,
}

pub struct Wanted {
    /// The name that the user gave.
    pub project: Option<String>,
    /// The last part of the project's folder, which hosts often name it after.
    pub folder: Option<String>,
}

impl Wanted {
    /// `seen` is in order of trust.
    pub fn choose(&self, mut seen: Vec<Sighting>) -> Choice {
        prefer(&mut seen, |sighting| !sighting.is_production);
        if let Some(name) = self.project.as_ref().or(self.folder.as_ref()) {
            let found = prefer(&mut seen, |sighting| sighting.project.eq_ignore_ascii_case(name))
                || prefer(&mut seen, |sighting| sighting.is_of(name));
            if !found && self.project.is_some() {
                seen.retain(|sighting| sighting.project.is_empty());
            }
        }
        prefer(&mut seen, |sighting| sighting.stage != Stage::Skipped);
        let names = projects(&seen);
        if names.len() > 1 && seen.iter().any(|sighting| sighting.stage != Stage::Skipped) {
            return Choice::Several(names);
        }
        let rank = |sighting: &Sighting| match sighting.stage {
            Stage::Ready(_) => 0,
            Stage::Failed(_) => 1,
            Stage::Pending => 2,
            Stage::Built => 3,
            Stage::Skipped => 4,
        };
        seen.into_iter().min_by_key(rank).map_or(Choice::None, Choice::One)
    }
}

/// Keeps only those that pass, if any does.
fn prefer(seen: &mut Vec<Sighting>, passes: impl Fn(&Sighting) -> bool) -> bool {
    let any = seen.iter().any(&passes);
    seen.retain(|sighting| !any || passes(sighting));
    any
}

/// One host may report one preview under two names, so the same address is the same project.
fn projects(seen: &[Sighting]) -> Vec<String> {
    let mut distinct: Vec<&Sighting> = Vec::new();
    for sighting in seen.iter().filter(|sighting| !sighting.project.is_empty()) {
        let is_same = |other: &&Sighting| {
            other.project.eq_ignore_ascii_case(&sighting.project)
                || (matches!(other.stage, Stage::Ready(_)) && other.stage == sighting.stage)
        };
        if !distinct.iter().any(is_same) {
            distinct.push(sighting);
        }
    }
    distinct.into_iter().map(|sighting| sighting.project.clone()).collect()
}
