//! Which of the project's files a JavaScript import means.

mod listing;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use oxc_resolver::{
    Alias, AliasValue, ResolveContext, ResolveOptions, ResolverGeneric, TsConfig, TsconfigDiscovery,
};
use regex::Regex;

use self::listing::{Listing, is_tsconfig};
use super::{Tree, folder_of, join};

const SCRIPTS: [&str; 8] = [".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts", ".d.ts"];
const OTHER_MODULES: [&str; 4] = [".json", ".vue", ".svelte", ".astro"];
/// The aliases that frameworks bring without a word in the project.
const USUAL_ALIASES: [&str; 4] = ["@/", "~/", "$lib/", "/"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ImportTarget<'a> {
    File(&'a str),
    /// Only a file whose name differs in letter case exists.
    OtherCase(&'a str),
    /// It points to this place in the project, where there is nothing.
    Missing(String),
    /// A package, or something that a tool resolves in a way of its own.
    Outside,
}

/// Each list is by folder, the deepest first.
pub(super) struct Modules {
    resolvers: Vec<(String, ResolverGeneric<Listing>)>,
    tsconfigs: Vec<(String, Arc<TsConfig>)>,
}

impl std::fmt::Debug for Modules {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Modules")
    }
}

impl Tree {
    pub fn resolve(&self, importer: &str, specifier: &str) -> ImportTarget<'_> {
        let is_relative = specifier.starts_with('.');
        let relative = join(folder_of(importer), specifier.split('?').next().unwrap_or_default());
        if specifier.starts_with('/') || (is_relative && relative.is_none()) {
            return ImportTarget::Outside;
        }
        let mapped = match self.modules(false).find(importer, specifier) {
            Ok(path) => return self.file(&path).map_or(ImportTarget::Outside, ImportTarget::File),
            Err(mapped) => mapped,
        };
        let Some(place) = if is_relative { relative } else { mapped }.filter(|place| !self.is_package(place))
        else {
            return ImportTarget::Outside;
        };
        let alike = self.modules(true).find(importer, specifier).ok().map(|path| path.to_lowercase());
        let alike = alike.and_then(|path| self.files().iter().find(|file| file.to_lowercase() == path));
        alike.map_or(ImportTarget::Missing(place), |file| ImportTarget::OtherCase(file))
    }

    /// The file that an import most likely means, also by an alias that nothing in the project declares.
    pub fn guess_module(&self, importer: &str, specifier: &str) -> Option<&str> {
        let found =
            |importer: &str, specifier: &str| self.file(&self.modules(false).find(importer, specifier).ok()?);
        // Other aliases mostly name a folder below `src`, as `@utils/dates` and `components/Nav` do.
        let is_path = specifier.contains('/') && !specifier.starts_with('.');
        let by_folder = is_path.then(|| specifier.trim_start_matches(['@', '~', '#']));
        let by_custom = || {
            let rest = USUAL_ALIASES.iter().find_map(|alias| specifier.strip_prefix(alias)).or(by_folder)?;
            let above = importer.rmatch_indices('/').map(|(at, _)| &importer[..=at]).chain([""]);
            let mut places = above
                .flat_map(|folder| ["src/", "", "src/lib/"].map(|inner| format!("./{folder}{inner}{rest}")));
            places.find_map(|place| found("", &place))
        };
        if specifier.starts_with('/') { by_custom() } else { found(importer, specifier).or_else(by_custom) }
    }

    fn modules(&self, ignores_case: bool) -> &Modules {
        self.modules[usize::from(ignores_case)].get_or_init(|| Modules::of(self, ignores_case))
    }

    /// A package's own entry may not have been built yet.
    fn is_package(&self, folder: &str) -> bool {
        join(folder, "package.json").is_some_and(|manifest| self.contains(&manifest))
    }
}

impl Modules {
    fn of(tree: &Tree, ignores_case: bool) -> Self {
        let plain =
            ResolverGeneric::new_with_file_system(Listing::of(tree, ignores_case), options(Alias::new()));
        let scope = |file: &str| file[..file.rfind('/').map_or(0, |at| at + 1)].to_owned();
        let tsconfig =
            |file: &String| Some((scope(file), plain.resolve_tsconfig(Path::new("/").join(file)).ok()?));
        let mut tsconfigs =
            Vec::from_iter(tree.files().iter().filter(|file| is_tsconfig(file)).filter_map(tsconfig));
        let bundled =
            |file: &String| Some((scope(file), plain.clone_with_options(options(aliases(tree, file)?))));
        let mut resolvers = Vec::from_iter(tree.files().iter().filter_map(bundled));
        resolvers.push((String::new(), plain));
        resolvers.sort_by_key(|(folder, _)| std::cmp::Reverse(folder.len()));
        tsconfigs.sort_by_key(|(folder, _)| std::cmp::Reverse(folder.len()));
        Self { resolvers, tsconfigs }
    }

    /// The error is the place to which an alias led, if one did.
    fn find(&self, importer: &str, specifier: &str) -> Result<String, Option<String>> {
        let (folder, mut context) = (Path::new("/").join(folder_of(importer)), ResolveContext::default());
        let inside = |path: &Path| path.to_string_lossy().trim_start_matches('/').to_owned();
        let tsconfigs = self.tsconfigs.iter().filter(|(scope, _)| importer.starts_with(scope));
        for tsconfig in tsconfigs.map(|(_, tsconfig)| Some(&**tsconfig)).chain([None]) {
            for (_, resolver) in self.resolvers.iter().filter(|(scope, _)| importer.starts_with(scope)) {
                if let Ok(found) = resolver.resolve_with_context(&folder, specifier, tsconfig, &mut context) {
                    return Ok(inside(found.path()));
                }
            }
        }
        // Under `baseUrl` or "*" a name is tried as it stands, and may still be a package's.
        let (alias, rest) =
            specifier.split_once('/').filter(|_| specifier.starts_with(['@', '~', '#', '$'])).ok_or(None)?;
        let name = rest.rsplit('/').next().and_then(|name| name.split(['.', '?']).next()).unwrap_or_default();
        let is_mapped = |place: &String| {
            place.rsplit('/').next().is_some_and(|last| last.starts_with(name))
                && !place.split('/').any(|part| part == alias || part == "node_modules")
        };
        let tried = context.missing_dependencies.iter().map(|path| inside(path));
        Err(tried.filter(is_mapped).min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))))
    }
}

fn options(alias: Alias) -> ResolveOptions {
    let all = |names: &[&str]| Vec::from_iter(names.iter().map(|name| (*name).to_owned()));
    // TypeScript writes the ending that the file will have once it is compiled.
    let compiled = [".js", ".jsx", ".mjs", ".cjs"]
        .map(|ending| (ending.to_owned(), [all(&[ending]), all(&SCRIPTS)].concat()));
    ResolveOptions {
        alias,
        tsconfig: Some(TsconfigDiscovery::Auto),
        extensions: [all(&SCRIPTS), all(&OTHER_MODULES)].concat(),
        extension_alias: compiled.to_vec(),
        condition_names: all(&["import", "require", "browser", "node"]),
        symlinks: false,
        node_path: false,
        ..ResolveOptions::default()
    }
}

/// Those of a bundler's config, which is code and so is read by pattern.
fn aliases(tree: &Tree, file: &str) -> Option<Alias> {
    static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"['"]([@~]\w*)['"]:[^'"\n]*((?:['"][\w./-]+['"],?\s*)+)"#).expect("valid pattern")
    });
    let alias = |name: &str, folder: &str| {
        Some((name.to_owned(), vec![AliasValue::Path(format!("/{}", join(folder_of(file), folder)?))]))
    };
    match file.rsplit('/').next()?.rsplit_once('.')?.0 {
        "svelte.config" => Some(Vec::from_iter(alias("$lib", "src/lib"))),
        "vite.config" => {
            let source = tree.read(file).ok()?;
            let entry = |entry: regex::Captures| {
                alias(&entry[1], &entry[2].replace(['\'', '"', ',', ' ', '\n', '\r'], "/"))
            };
            Some(ENTRY.captures_iter(source.text()).filter_map(entry).collect())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::{ImportTarget::*, *};

    #[test]
    fn an_import_is_resolved_as_the_projects_tools_would() {
        let shared = r#"{ "extends": "astro/tsconfigs/strict",
            "compilerOptions": { "baseUrl": ".", "paths": { "@ui/*": ["ui/*"], } } }"#;
        let tree = Tree::in_memory(&[
            ("package.json", r##"{ "imports": { "#data/*": "./data/*.js" } }"##),
            ("tsconfig.base.json", shared),
            ("web/jsconfig.json", r#"{ "extends": "../tsconfig.base.json" } // inherits the paths"#),
            ("web/vite.config.js", "alias: { '~': path.resolve(__dirname, './src') }"),
            ("web/src/main.js", ""),
            ("web/src/clock.ts", ""),
            ("ui/Dial/index.vue", ""),
            ("data/zones.js", ""),
            ("engine/package.json", r#"{ "main": "dist/index.js" }"#),
        ]);
        for (specifier, target) in [
            ("./clock.js", File("web/src/clock.ts")),
            ("~/clock?raw", File("web/src/clock.ts")),
            ("@ui/Dial", File("ui/Dial/index.vue")),
            ("#data/zones", File("data/zones.js")),
            ("data/zones", File("data/zones.js")),
            ("@ui/dial", OtherCase("ui/Dial/index.vue")),
            ("@ui/Hand", Missing("ui/Hand".to_owned())),
            ("@ui/Gone/Hand", Missing("ui/Gone/Hand".to_owned())),
            ("~/alarm", Missing("web/src/alarm".to_owned())),
            ("./alarm", Missing("web/src/alarm".to_owned())),
            ("@scope/package", Outside),
            ("vue", Outside),
            ("../../engine", Outside),
            ("../../../beyond", Outside),
            ("@/clock", Outside),
        ] {
            assert_eq!(tree.resolve("web/src/main.js", specifier), target, "{specifier}");
        }
        assert_eq!(tree.guess_module("web/src/main.js", "@/clock"), Some("web/src/clock.ts"));
    }
}
