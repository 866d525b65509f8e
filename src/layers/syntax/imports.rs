//! What a file imports, and which file of the project that is.

use std::collections::HashMap;

use super::{Code, Kind, Language, Node, Project, pattern};

const SCRIPT_ENDINGS: &[&str] =
    &[".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts", ".json", ".vue", ".svelte", ".d.ts"];

pub struct Import<'a> {
    /// The statement or call.
    pub at: Node<'a>,
    /// The node that names the module.
    pub written: Node<'a>,
    pub specifier: &'a str,
}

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

pub fn imports(code: &Code) -> Vec<Import<'_>> {
    let import = |at| {
        let written = module_of(at)?;
        let specifier = if code.language == Language::Python { written.text() } else { written.literal()? };
        Some(Import { at, written, specifier })
    };
    code.root().descendants().filter_map(import).collect()
}

fn module_of(node: Node<'_>) -> Option<Node<'_>> {
    match (node.code.language, node.kind()) {
        (Language::JavaScript, Kind::Import | Kind::Export) => node.field("source"),
        (Language::JavaScript, Kind::Call) if matches!(node.left()?.text(), "require" | "import") => {
            node.argument(0)
        }
        (Language::Python, Kind::Import) => node
            .field("module_name")
            .or(node.field("name"))
            .map(|module| module.field("name").unwrap_or(module)),
        (Language::Php, Kind::Other) if pattern!("^(?:require|include)_").is_match(node.grammar()) => {
            let path = node.left()?;
            let from_here =
                path.is(Kind::Binary) && matches!(path.left()?.text(), "__DIR__" | "dirname(__FILE__)");
            if from_here { path.right() } else { Some(path) }
        }
        _ => None,
    }
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// `None` if the path leaves the project.
pub fn join(folder: &str, path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

pub struct Resolver<'a> {
    /// The project's files, by their paths in lower case.
    files: HashMap<String, Vec<&'a str>>,
    aliases: Vec<Alias>,
    /// The folders that have a package.json.
    packages: Vec<&'a str>,
}

/// Below `scope`, an import that starts with `prefix` is looked for in `folder`.
struct Alias {
    scope: String,
    prefix: String,
    folder: String,
}

impl<'a> Resolver<'a> {
    pub fn new(project: &'a Project) -> Self {
        let packages =
            project.tree.files().iter().filter_map(|path| path.strip_suffix("package.json")).collect();
        let mut resolver = Self { files: HashMap::new(), aliases: Vec::new(), packages };
        for path in project.tree.files() {
            resolver.files.entry(path.to_lowercase()).or_default().push(path);
            if pattern!(r"(?:^|/)(?:[tj]sconfig[\w.]*\.json|(?:svelte|vite)\.config\.\w+)$").is_match(path)
                && let Ok(config) = project.source(path)
            {
                resolver.aliases.extend(aliases(path, config.text()));
            }
        }
        resolver
    }

    pub fn resolve(&self, import: &Import<'_>) -> ImportTarget<'a> {
        let (code, specifier) = (import.at.code, import.specifier);
        let here = folder_of(&code.path);
        match code.language {
            Language::JavaScript => self.script(&code.path, specifier),
            Language::Python => self.python(here, specifier),
            Language::Php if import.written.inside(Kind::Binary).is_some() => {
                self.first(join(here, specifier), &[""])
            }
            Language::Php if specifier.starts_with('/') => ImportTarget::Outside,
            // PHP also looks in the folder of whichever page included this file.
            Language::Php => match self.first(join(here, specifier), &[""]) {
                ImportTarget::Missing(_) if self.has_ending(specifier.trim_start_matches(['.', '/'])) => {
                    ImportTarget::Outside
                }
                target => target,
            },
        }
    }

    /// The file that a page's `<script src>` loads.
    pub fn script_of_page(&self, page: &str, src: &str) -> Option<&'a str> {
        let src = src.split(['?', '#']).next()?;
        let above = std::iter::successors(Some(folder_of(page)), |folder| {
            (!folder.is_empty()).then(|| folder_of(folder))
        });
        let places = above.flat_map(|folder| [join(folder, src), join(folder, &format!("public/{src}"))]);
        match self.first(places.flatten(), &[""]) {
            ImportTarget::File(path) => Some(path),
            _ => None,
        }
    }

    fn script(&self, importer: &str, specifier: &str) -> ImportTarget<'a> {
        let specifier = specifier.split('?').next().unwrap_or_default();
        let places: Vec<_> = if pattern!(r"^\.\.?(?:/|$)").is_match(specifier) {
            join(folder_of(importer), specifier).into_iter().collect()
        } else {
            let package = self
                .packages
                .iter()
                .filter(|folder| importer.starts_with(**folder))
                .map(|folder| folder.len())
                .max();
            // Another package's `@name/` is also a dependency's name.
            let applies = |alias: &&Alias| {
                importer.starts_with(&alias.scope)
                    && (alias.prefix.len() <= 2 || Some(alias.scope.len()) >= package)
            };
            let aliases = self.aliases.iter().filter(applies);
            aliases.filter_map(|alias| join(&alias.folder, specifier.strip_prefix(&alias.prefix)?)).collect()
        };
        // TypeScript writes the ending that the file will have once it is compiled.
        let bare = places.iter().map(|place| pattern!(r"\.[cm]?jsx?$").replace(place, "").into_owned());
        let indexes = places.iter().filter_map(|place| join(place, "index"));
        let packages = places.iter().filter_map(|place| join(place, "package"));
        let all = places.iter().cloned().chain(bare).chain(indexes).chain(packages);
        self.first(all, &[&[""], SCRIPT_ENDINGS].concat())
    }

    fn python(&self, here: &str, module: &str) -> ImportTarget<'a> {
        let name = module.trim_start_matches('.');
        let dots = module.len() - name.len();
        let path = format!("{}{}", "../".repeat(dots.saturating_sub(1)), name.replace('.', "/"));
        let places = [join(here, &path), join("", &path).filter(|_| dots == 0)];
        match self.first(places.into_iter().flatten(), &[".py", "/__init__.py", ".pyi", ".pyx"]) {
            ImportTarget::Missing(place) if dots == 0 || name.is_empty() || self.has_folder(&place) => {
                ImportTarget::Outside
            }
            target => target,
        }
    }

    fn has_ending(&self, ending: &str) -> bool {
        self.files.values().flatten().any(|path| path.ends_with(ending))
    }

    fn has_folder(&self, folder: &str) -> bool {
        self.files
            .values()
            .flatten()
            .any(|path| path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/')))
    }

    fn first(&self, places: impl IntoIterator<Item = String>, endings: &[&str]) -> ImportTarget<'a> {
        let mut target = ImportTarget::Outside;
        for place in places {
            for wanted in endings.iter().map(|ending| format!("{place}{ending}")) {
                let Some(alike) = self.files.get(&wanted.to_lowercase()) else { continue };
                if let Some(exact) = alike.iter().find(|path| **path == wanted) {
                    return ImportTarget::File(exact);
                }
                if !matches!(target, ImportTarget::OtherCase(_)) {
                    target = ImportTarget::OtherCase(alike[0]);
                }
            }
            if target == ImportTarget::Outside {
                target = ImportTarget::Missing(place);
            }
        }
        target
    }
}

/// Read by pattern, since these files hold comments or are code.
fn aliases(path: &str, config: &str) -> Vec<Alias> {
    let here = folder_of(path);
    let scope = if here.is_empty() { String::new() } else { format!("{here}/") };
    let alias = |prefix: &str, folder: Option<String>| {
        Some(Alias { scope: scope.clone(), prefix: prefix.to_owned(), folder: folder? })
    };
    if path.contains("svelte.config") {
        return alias("$lib/", join(here, "src/lib")).into_iter().collect();
    }
    if path.contains("vite.config") {
        let entries =
            pattern!(r#"['"]([@~]\w*)['"]:[^'"\n]*((?:['"][\w./-]+['"],?\s*)+)"#).captures_iter(config);
        let folder = |parts: &str| join(here, &parts.replace(['\'', '"', ',', ' ', '\n', '\r'], "/"));
        return entries.filter_map(|entry| alias(&format!("{}/", &entry[1]), folder(&entry[2]))).collect();
    }
    let base = pattern!(r#""baseUrl"\s*:\s*"([^"]*)""#).captures(config);
    let base = join(here, base.as_ref().map_or("", |base| &base[1])).unwrap_or_default();
    let mut aliases = Vec::new();
    // An alias without a mark of its own, such as "*", falls back to packages.
    for entry in pattern!(r#""([@~#$][^"*]*/)\*"\s*:\s*\[([^\]]*)\]"#).captures_iter(config) {
        let folders = entry[2].split(',').map(|folder| folder.trim().trim_matches(['"', '*']));
        aliases.extend(folders.filter_map(|folder| alias(&entry[1], join(&base, folder))));
    }
    aliases
}
