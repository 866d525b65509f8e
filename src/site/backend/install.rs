//! Where the packages of the throw-away Supabase are, and their install on first use.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::Duration;

use crate::process::{Launch, cache_folder};
use crate::record::Progress;
use crate::text;

const MANIFESTS: [(&str, &str); 2] = [
    ("package.json", include_str!("../../../backend/package.json")),
    ("package-lock.json", include_str!("../../../backend/package-lock.json")),
];
const VARIABLE: &str = "THIRDBUTTON_BACKEND";
const TIME_LIMIT: Duration = Duration::from_secs(10 * 60);

/// The folder that holds their `node_modules`.
pub(super) async fn packages(progress: &Progress) -> Result<PathBuf, String> {
    if let Some(folder) = std::env::var_os(VARIABLE).filter(|folder| !folder.is_empty()).map(PathBuf::from) {
        let lacks = format!("{VARIABLE} names {}, which holds no node_modules. Unset it", folder.display());
        return Some(folder).filter(|folder| folder.join("node_modules").is_dir()).ok_or(lacks);
    }
    let cache = cache_folder().ok_or("there is no cache folder to install it in. Set XDG_CACHE_HOME")?;
    let folder = cache.join(format!("backend-{}", text::digest(&MANIFESTS.map(|(_, text)| text))));
    if folder.is_dir() {
        return Ok(folder);
    }
    progress.activity("Installing the throw-away Supabase");
    let cannot = |error: std::io::Error| format!("it could not be installed in {}: {error}", cache.display());
    std::fs::create_dir_all(&cache).map_err(cannot)?;
    let staging = tempfile::tempdir_in(&cache).map_err(cannot)?;
    std::fs::set_permissions(staging.path(), std::fs::Permissions::from_mode(0o755)).map_err(cannot)?;
    MANIFESTS
        .iter()
        .try_for_each(|(name, text)| std::fs::write(staging.path().join(name), text))
        .map_err(cannot)?;
    let install =
        Launch::new("npm").args(["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
    let output = install.folder(staging.path()).trusted().run(TIME_LIMIT).await.map_err(cannot)?;
    if !output.success() {
        return Err(format!("npm could not install it: {}", text::clip(&text::one_line(&output.log()), 300)));
    }
    match std::fs::rename(staging.path(), &folder) {
        // Another run may have been quicker.
        Err(error) if !folder.is_dir() => Err(cannot(error)),
        _ => Ok(folder),
    }
}
