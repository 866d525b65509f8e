use std::collections::BTreeMap;

use super::ImportGraph;
use super::unresolved_import::is_needed;
use crate::layers::Rule;
use crate::layers::syntax::{Import, Language, Project, among, imports, pattern};
use crate::record::{Finding, Layer, Severity};
use crate::repo::{ImportTarget, folder_of};

pub const RULE: Rule = Rule {
    id: "unlisted-package",
    layer: Layer::Review,
    severity: Severity::Error,
    summary: "An imported package is not a dependency.",
    explanation: "Neither `package.json` nor the lock file lists the package, so the import fails after a \
        clean install.\n\nNode's own modules, aliases and import maps stay quiet. Without a lock file the \
        finding is undecided, since another package may bring this one in. Add the package.",
};

const NODE_MODULES: &str = "assert async_hooks buffer child_process cluster console constants crypto dgram \
    dns events fs http http2 https inspector module net os path perf_hooks process punycode querystring \
    readline repl stream string_decoder timers tls tty url util v8 vm worker_threads zlib";
/// Runtimes and frameworks supply these, with all below them.
const SUPPLIED: &str =
    "bun k6 server-only client-only meteor @site @theme @theme-original @generated @docusaurus @ember";

pub fn check(project: &Project, import_graph: &ImportGraph<'_>) -> Vec<Finding> {
    // Below a repository's root, a workspace above may supply anything.
    if project.tree.git().is_some_and(|git| !git.prefix().is_empty()) {
        return Vec::new();
    }
    let outside = project.search(pattern!("import|require"), |code| {
        // Generated apps come with dozens of stock components that they never load.
        let is_bundled = !import_graph.is_orphan(&code.path)
            && code.language == Language::JavaScript
            && (!code.is_markup() || code.is_component())
            && !code.path.contains("supabase/functions");
        let is_outside = |import: &Import<'_>| {
            is_bundled && is_needed(import) && import_graph.resolver.resolve(import) == ImportTarget::Outside
        };
        imports(code).into_iter().filter(is_outside).collect()
    });
    let mut packages = BTreeMap::<_, Vec<_>>::new();
    for import in &outside {
        package_of(import.specifier)
            .into_iter()
            .for_each(|package| packages.entry(package).or_default().push(import));
    }
    let is_setting = pattern!(r"package\.json$|[.-]lock\b|config[\w.]*$|deno\.json|import_?map|\.html$");
    let settings: Vec<_> =
        project.tree.files().iter().map(String::as_str).filter(|path| is_setting.is_match(path)).collect();
    let mut findings = Vec::new();
    for (package, imports) in packages {
        let mut others =
            settings.iter().filter(|path| imports.iter().all(|import| import.at.code.path != **path));
        if !others.any(|path| gives_meaning(project, path, package)) && !is_folder(project, package) {
            findings.extend(
                imports.into_iter().filter_map(|import| finding(project, &settings, import, package)),
            );
        }
    }
    findings
}

fn package_of(specifier: &str) -> Option<&str> {
    let package =
        pattern!(r"^(?:@[a-z][\w.-]*/)?[a-z][\w.-]*(?:/|$)").find(specifier)?.as_str().trim_end_matches('/');
    (!among(package, NODE_MODULES) && !among(scope_of(package), SUPPLIED)).then_some(package)
}

fn scope_of(package: &str) -> &str {
    package.split('/').next().unwrap_or(package)
}

/// A manifest or a lock file lists a whole name, while an alias or an import map may give only its scope.
fn gives_meaning(project: &Project, path: &str, package: &str) -> bool {
    let is_lock = path.contains("lock");
    let needle = if is_lock || path.ends_with("package.json") { package } else { scope_of(package) };
    project.source(path).map_or(is_lock && !path.ends_with(".lockb"), |source| source.text().contains(needle))
}

/// With `baseUrl`, the project's own folders are imported like packages.
fn is_folder(project: &Project, package: &str) -> bool {
    let name = scope_of(package).trim_start_matches('@');
    project.tree.files().iter().any(|path| path.split(['/', '.']).any(|part| part == name))
}

fn finding(project: &Project, settings: &[&str], import: &Import<'_>, package: &str) -> Option<Finding> {
    let above = || settings.iter().filter(|path| import.at.code.path.starts_with(folder_of(path)));
    above().find(|path| path.ends_with("package.json"))?;
    let failure = format!(
        "The package `{package}` is imported but is not a dependency, so this file cannot load after a \
            clean install."
    );
    let finding = RULE.finding(package, import.written.location(), failure);
    let finding = finding.suggest(format!("Add `{package}` to package.json."));
    let is_filled = |path: &str| project.source(path).is_ok_and(|lock| lock.text().len() > 500);
    let is_lock = pattern!(r"(?:package-lock\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lock)$");
    // Beside Bun's binary lock file, which cannot be read, npm's is often stale.
    let uses_bun = project.tree.files().iter().any(|path| path.ends_with("bun.lockb"));
    let is_locked = !uses_bun && above().any(|path| is_lock.is_match(path) && is_filled(path));
    Some(if is_locked {
        finding
    } else {
        finding.undecided("Without a lock file, another package may bring it in.")
    })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::review::testing::reported;

    const MANIFEST: (&str, &str) = ("package.json", r#"{ "dependencies": { "vue": "3" } }"#);
    const CODE: &str = "import paths from 'path-browserify';
        console.log(paths.sep);";

    #[test]
    fn fires_on_a_package_that_is_not_listed() {
        assert_eq!(reported(&RULE, &[MANIFEST, ("main.js", CODE)]), ["main.js:1"]);
    }

    #[test]
    fn is_quiet_on_a_module_of_node() {
        let code = CODE.replace("path-browserify", "path");
        assert!(reported(&RULE, &[MANIFEST, ("main.js", &code)]).is_empty());
    }
}
