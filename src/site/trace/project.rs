//! Which of the project's files a person edits, and which of them lies behind a served path.

use std::collections::HashMap;

use crate::repo::Tree;
use crate::site::address;

const BUILT: &[&str] = &[
    "dist",
    "build",
    "out",
    "_site",
    "_build",
    ".next",
    ".nuxt",
    ".output",
    ".svelte-kit",
    ".astro",
    ".vercel",
];
const FOREIGN: &[&str] =
    &["node_modules", "bower_components", "vendor", "vendors", "third_party", "jspm_packages"];
const TESTS: &[&str] =
    &["test", "tests", "__tests__", "__mocks__", "spec", "e2e", "cypress", "coverage", "fixtures"];
/// Generators whose output folder has a name that hand-written sites use too.
const GENERATORS: &[(&str, &str)] = &[
    ("hugo.toml", "public/"),
    ("hugo.yaml", "public/"),
    ("config.toml", "public/"),
    ("gatsby-config.js", "public/"),
    ("gatsby-config.ts", "public/"),
    ("mkdocs.yml", "site/"),
    ("vite.config.js", "docs/"),
    ("vite.config.ts", "docs/"),
];
pub(in crate::site) const TEMPLATES: &[&str] = &[
    "html",
    "htm",
    "astro",
    "vue",
    "svelte",
    "php",
    "pug",
    "jade",
    "njk",
    "ejs",
    "erb",
    "hbs",
    "handlebars",
    "liquid",
    "twig",
    "jinja",
    "jinja2",
    "j2",
    "mustache",
    "haml",
    "cshtml",
    "gohtml",
    "tmpl",
    "md",
    "mdx",
    "markdown",
    "rst",
];
pub(super) const CODE: &[&str] = &["js", "jsx", "mjs", "cjs", "ts", "tsx", "py", "rb", "go"];
pub(super) const STYLES: &[&str] = &["css", "scss", "sass", "less", "styl"];

pub(super) struct ProjectFiles {
    /// Neither built, nor tests, nor someone else's.
    pub sources: Vec<String>,
    /// Their indexes, by the part of the file name before its first dot.
    by_stem: HashMap<String, Vec<usize>>,
    generated: Vec<&'static str>,
}

impl ProjectFiles {
    pub fn new(tree: &Tree) -> Self {
        let generated = GENERATORS
            .iter()
            .filter(|(config, _)| tree.contains(config))
            .map(|(_, folder)| *folder)
            .collect();
        let mut project = Self { sources: Vec::new(), by_stem: HashMap::new(), generated };
        let is_source = |file: &&String| !project.is_built(file) && !is_foreign(file) && !is_test(file);
        project.sources = tree.files().iter().filter(is_source).cloned().collect();
        for (index, file) in project.sources.iter().enumerate() {
            project.by_stem.entry(stem(file).to_owned()).or_default().push(index);
        }
        project
    }

    pub fn is_built(&self, file: &str) -> bool {
        // Below `src`, such a name is a route or a topic.
        let mut above_sources =
            folders(file).take_while(|folder| !matches!(*folder, "src" | "app" | "pages" | "content"));
        above_sources.any(|folder| BUILT.contains(&folder))
            || self.generated.iter().any(|folder| file.starts_with(folder))
    }

    /// The sources that could have become `served`, a file's path below the site's base; the likeliest first.
    pub fn behind(&self, served: &str) -> Vec<&str> {
        let extension = address::extension(served);
        let kin: &[&str] = match extension.as_str() {
            "html" | "htm" => TEMPLATES,
            "css" => STYLES,
            "js" | "mjs" => &["js", "mjs", "ts", "jsx", "tsx"],
            _ => &[],
        };
        let folder = served.rsplit_once('/').map_or("", |(folder, _)| folder);
        let pretty = Some(folder).filter(|folder| !folder.is_empty() && stem(served) == "index");
        let wanted = [Some(without_extensions(served)), pretty].into_iter().flatten();
        let mut found: Vec<(usize, &str)> = Vec::new();
        for wanted in wanted {
            for file in self
                .by_stem
                .get(stem(wanted))
                .into_iter()
                .flatten()
                .map(|index| self.sources[*index].as_str())
            {
                let shared = without_extensions(file)
                    .rsplit('/')
                    .zip(wanted.rsplit('/'))
                    .take_while(|(a, b)| a == b)
                    .count();
                let kind = address::extension(file);
                // A page's whole path must fit: every folder has an index.
                let fits = shared == wanted.split('/').count() || !extension.starts_with("htm");
                if fits && (kind == extension || kin.contains(&kind.as_str())) {
                    found.push((shared, file));
                }
            }
        }
        found.sort_by_key(|(shared, file)| {
            (std::cmp::Reverse(*shared), file.matches('/').count(), !file.ends_with(served))
        });
        found.into_iter().map(|(_, file)| file).collect()
    }
}

/// Whether a file is a copy of someone else's library.
pub fn is_foreign(file: &str) -> bool {
    const LIBRARIES: [&str; 8] =
        ["jquery", "bootstrap", "popper", "modernizr", "lodash", "underscore", "polyfill", "normalize"];
    let is_asset = matches!(address::extension(file).as_str(), "js" | "css");
    folders(file).any(|folder| FOREIGN.contains(&folder))
        || (is_asset
            && LIBRARIES.contains(&stem(file).split('-').next().unwrap_or_default())
            && !file.starts_with("src/"))
}

pub fn is_test(file: &str) -> bool {
    let mut above_routes = folders(file).take_while(|folder| !matches!(*folder, "app" | "pages" | "routes"));
    above_routes.any(|folder| TESTS.contains(&folder))
        || [".test.", ".spec.", ".stories."].iter().any(|mark| file.contains(mark))
}

fn folders(file: &str) -> impl Iterator<Item = &str> {
    file.rsplit_once('/').map_or("", |(folder, _)| folder).split('/')
}

fn stem(file: &str) -> &str {
    let name = file.rsplit('/').next().unwrap_or(file);
    name.split('.').next().unwrap_or(name)
}

fn without_extensions(file: &str) -> &str {
    let name_start = file.rfind('/').map_or(0, |at| at + 1);
    &file[..name_start + stem(file).len()]
}
