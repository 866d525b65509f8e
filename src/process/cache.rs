//! Where files are kept from one run to the next.

use std::path::PathBuf;

use super::isolation;

/// Root's home will not do, since the unprivileged users that run the project's code cannot reach it.
pub fn cache_folder() -> Option<PathBuf> {
    let named = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let folder = match isolation::started_as_root() {
        true => named.filter(|folder| isolation::is_within_reach(folder)).unwrap_or("/var/cache".into()),
        false => named.or_else(|| Some(std::env::home_dir()?.join(".cache")))?,
    };
    Some(folder.join("thirdbutton"))
}

/// The folder for one project's installs and builds.
pub fn project_cache(project: &str) -> Option<PathBuf> {
    Some(cache_folder()?.join("projects").join(crate::text::digest(&[project])))
}
