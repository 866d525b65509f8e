//! Which files load which: a fault in a file that nothing loads breaks nothing.

use std::collections::{HashMap, HashSet};

use crate::layers::syntax::{Code, Kind, Project, Resolver, imports, pattern, stem};
use crate::repo::ImportTarget;

pub struct ImportGraph<'a> {
    pub resolver: Resolver<'a>,
    /// What each file imports or loads with a script tag.
    loads: HashMap<&'a str, Vec<&'a str>>,
    orphans: HashSet<&'a str>,
}

impl<'a> ImportGraph<'a> {
    pub fn of(project: &'a Project) -> Self {
        let resolver = Resolver::new(project);
        let edges = project.search(pattern!(""), |code| {
            loaded_by(code, &resolver).map(|file| (code.path.as_str(), file)).collect()
        });
        let mut import_graph = Self { resolver, loads: HashMap::new(), orphans: HashSet::new() };
        edges.into_iter().for_each(|(from, to)| import_graph.loads.entry(from).or_default().push(to));

        // Only a module in a folder of parts needs an importer; a framework may load anything else.
        let routes_by_file = project
            .tree
            .files()
            .iter()
            .any(|path| pattern!(r"(?:next|nuxt|astro|gatsby)[.-]config").is_match(path));
        let is_part = |path: &&str| {
            pattern!(
                r"(?:^|/)(?:components|hooks|lib|utils|services|contexts?|stores?)/.*\.(?:[jt]sx?|vue",
                r"|svelte)$"
            )
            .is_match(path)
                || (!routes_by_file && pattern!(r"src/(?:pages|views)/").is_match(path))
        };
        let (parts, entries): (Vec<_>, Vec<_>) =
            project.own_files().map(|file| file.path.as_str()).partition(is_part);
        let reached = import_graph.reached_from(entries);
        let loads_by_pattern = project.own_files().any(|file| {
            pattern!(r"import\.meta\.glob|require\.context|defineNuxtConfig").is_match(file.text())
        });
        if !loads_by_pattern && parts.iter().any(|part| reached.contains(part)) {
            import_graph.orphans = parts.into_iter().filter(|part| !reached.contains(part)).collect();
        }
        import_graph
    }

    pub fn is_orphan(&self, path: &str) -> bool {
        self.orphans.contains(path)
    }

    /// The files themselves, and all that they load.
    pub fn reached_from(&self, files: impl IntoIterator<Item = &'a str>) -> HashSet<&'a str> {
        let (mut reached, mut waiting) = (HashSet::new(), Vec::from_iter(files));
        while let Some(file) = waiting.pop() {
            if reached.insert(file) {
                waiting.extend(self.loads.get(file).into_iter().flatten());
            }
        }
        reached
    }

    /// The pages that run this file, directly or through imports. A template's address for a script
    /// cannot be resolved, so its file name is enough.
    pub fn pages_running(&self, project: &'a Project, path: &str) -> Vec<&'a Code> {
        let name = format!("{}.js", stem(path));
        let pages = project
            .own_files()
            .flat_map(|file| file.code())
            .filter(|code| code.is_markup() && !code.is_component());
        let names_it =
            |page: &Code| script_addresses(page).any(|src| src.contains(['{', '<']) && src.contains(&name));
        pages
            .filter(|page| self.reached_from([page.path.as_str()]).contains(path) || names_it(page))
            .collect()
    }
}

pub fn script_addresses(page: &Code) -> impl Iterator<Item = &str> {
    page.all(Kind::Tag).filter(|tag| tag.is_named("script")).filter_map(|tag| tag.attribute_text("src"))
}

fn loaded_by<'a>(code: &'a Code, resolver: &Resolver<'a>) -> impl Iterator<Item = &'a str> {
    let imported = imports(code).into_iter().filter_map(|import| match resolver.resolve(&import) {
        ImportTarget::File(file) | ImportTarget::OtherCase(file) => Some(file),
        _ => None,
    });
    imported.chain(script_addresses(code).filter_map(|src| resolver.script_of_page(&code.path, src)))
}
