//! What a file imports, and which file of the project that is.

use std::collections::HashMap;

use super::{Code, Kind, Language, Node, Project, pattern};
use crate::repo::{ImportTarget, Tree, folder_of, join};

pub struct Import<'a> {
    /// The statement or call.
    pub at: Node<'a>,
    /// The node that names the module.
    pub written: Node<'a>,
    pub specifier: &'a str,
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

pub struct Resolver<'a> {
    tree: &'a Tree,
    /// The project's files, by their paths in lower case.
    files: HashMap<String, Vec<&'a str>>,
}

impl<'a> Resolver<'a> {
    pub fn new(project: &'a Project) -> Self {
        let mut files = HashMap::<_, Vec<_>>::new();
        project
            .tree
            .files()
            .iter()
            .for_each(|path| files.entry(path.to_lowercase()).or_default().push(path.as_str()));
        Self { tree: &project.tree, files }
    }

    pub fn resolve(&self, import: &Import<'_>) -> ImportTarget<'a> {
        let (code, specifier) = (import.at.code, import.specifier);
        let here = folder_of(&code.path);
        match code.language {
            Language::JavaScript => self.tree.resolve(&code.path, specifier),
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
