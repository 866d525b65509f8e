//! Decides which of a commit's deployments is the project's preview.

use super::announcements::{Announcement, DeploymentStage};

pub enum PreviewChoice {
    One(Announcement),
    /// The names of the projects that it could be.
    Several(Vec<String>),
    None,
}

pub struct WantedProject {
    /// The name that the user gave.
    pub project: Option<String>,
    /// The last part of the project's folder, which hosts often name it after.
    pub folder: Option<String>,
}

impl WantedProject {
    /// `seen` is in order of trust.
    pub fn choose(&self, mut seen: Vec<Announcement>) -> PreviewChoice {
        prefer(&mut seen, |announcement| !announcement.is_production);
        if let Some(name) = self.project.as_ref().or(self.folder.as_ref()) {
            let found = prefer(&mut seen, |announcement| announcement.project.eq_ignore_ascii_case(name))
                || prefer(&mut seen, |announcement| announcement.is_of(name));
            if !found && self.project.is_some() {
                seen.retain(|announcement| announcement.project.is_empty());
            }
        }
        prefer(&mut seen, |announcement| announcement.stage != DeploymentStage::Skipped);
        let names = projects(&seen);
        if names.len() > 1 && seen.iter().any(|announcement| announcement.stage != DeploymentStage::Skipped) {
            return PreviewChoice::Several(names);
        }
        let rank = |announcement: &Announcement| match announcement.stage {
            DeploymentStage::Ready(_) => 0,
            DeploymentStage::Failed(_) => 1,
            DeploymentStage::Pending => 2,
            DeploymentStage::Built => 3,
            DeploymentStage::Skipped => 4,
        };
        seen.into_iter().min_by_key(rank).map_or(PreviewChoice::None, PreviewChoice::One)
    }
}

/// Keeps only those that pass, if any does.
fn prefer(seen: &mut Vec<Announcement>, passes: impl Fn(&Announcement) -> bool) -> bool {
    let any = seen.iter().any(&passes);
    seen.retain(|announcement| !any || passes(announcement));
    any
}

/// One host may report one preview under two names, so the same address is the same project.
fn projects(seen: &[Announcement]) -> Vec<String> {
    let mut distinct: Vec<&Announcement> = Vec::new();
    for announcement in seen.iter().filter(|announcement| !announcement.project.is_empty()) {
        let is_same = |other: &&Announcement| {
            other.project.eq_ignore_ascii_case(&announcement.project)
                || (matches!(other.stage, DeploymentStage::Ready(_)) && other.stage == announcement.stage)
        };
        if !distinct.iter().any(is_same) {
            distinct.push(announcement);
        }
    }
    distinct.into_iter().map(|announcement| announcement.project.clone()).collect()
}
