//! Switching source maps on in the copy, where that changes nothing else.

use std::sync::LazyLock;

use regex::Regex;

use super::package::{Framework, Package};
use crate::repo::Tree;

/// The arguments that make the package's build script write maps.
pub(super) fn arguments(package: &Package) -> &'static str {
    static ENDS_WITH_VITE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(^|&&|;)\s*vite build[^&|;>#]*$").expect("valid pattern"));
    let takes_them = |script: &str| ENDS_WITH_VITE.is_match(script) && !script.contains("sourcemap");
    if package.script("build").is_some_and(takes_them) { "--sourcemap" } else { "" }
}

/// The name of the framework's config, and its text with the option added on the line on which its object opens.
pub(super) fn config(tree: &Tree, package: &Package) -> Option<(String, String)> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(const nextConfig(: NextConfig)? =|module\.exports =|export default( defineConfig\()?) ?\{").expect("valid pattern")
    });
    let (name, key, value) = match package.framework(tree)? {
        Framework::Next => ("next", "productionBrowserSourceMaps", "true"),
        Framework::Astro => ("astro", "vite", "{ build: { sourcemap: true } }"),
        _ => return None,
    };
    let names = ["ts", "mjs", "js"].map(|extension| format!("{name}.config.{extension}"));
    let (file, source) =
        names.iter().find_map(|file| Some((file, tree.read(&format!("{}{file}", package.folder)).ok()?)))?;
    let text = Some(source.text()).filter(|text| !text.contains(key))?;
    let (start, rest) = text.split_at(OPENING.find(text)?.end());
    Some((file.clone(), format!("{start} {key}: {value},{rest}")))
}
