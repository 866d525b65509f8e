//! What kind of site a project holds, if any.

use super::package::Package;
use super::python::PythonApp;
use crate::repo::Tree;
use crate::site::trace::project::{TEMPLATES, is_foreign, is_test};
use crate::site::{SiteError, address};
use crate::text;

/// Where hand-written sites keep their home page, the likeliest first.
pub(super) const PLAIN_FOLDERS: &[&str] = &[
    "",
    "public/",
    "site/",
    "www/",
    "docs/",
    "src/",
    "static/",
    "web/",
    "frontend/",
    "client/",
    "html/",
    "app/",
];
/// Generators that we do not run unasked, by the file that shows them.
const GENERATORS: &[(&str, &str)] =
    &[("mkdocs.yml", "MkDocs"), ("index.php", "PHP"), ("public/index.php", "PHP")];

pub(super) enum ProjectKind {
    /// Files that are served as they are.
    Plain(&'static str),
    Built(Package),
    /// As if the config held these.
    Commanded {
        build: Vec<String>,
        serve: Option<String>,
    },
}

pub(super) fn detect(tree: &Tree) -> Result<ProjectKind, SiteError> {
    let root = Package::read(tree, "");
    let plain = PLAIN_FOLDERS.iter().chain(&["dist/", "build/"]).find(|folder| is_plain_home(tree, folder));
    let builds = |package: &Package| {
        package.script("build").is_some() || (package.is_damaged() && tree.contains("index.html"))
    };
    if let Some(root) = root.clone().filter(|root| root.framework(tree).is_some()) {
        return Ok(ProjectKind::Built(root));
    }
    let is_hugo = tree.contains("hugo.toml")
        || tree.contains("hugo.yaml")
        || tree.contains("config/_default/hugo.toml");
    if is_hugo && !root.as_ref().is_some_and(builds) {
        return Ok(ProjectKind::Commanded { build: vec!["hugo --baseURL /".to_owned()], serve: None });
    }
    let mut apps = apps(tree);
    match (root.clone().filter(builds), plain) {
        (Some(root), _) if apps.len() != 1 || plain == Some(&"") => Ok(ProjectKind::Built(root)),
        (None, Some(folder)) if apps.is_empty() || folder.is_empty() => Ok(ProjectKind::Plain(folder)),
        _ if apps.len() == 1 => Ok(ProjectKind::Built(apps.remove(0))),
        _ if apps.is_empty() => match nothing_to_serve(tree) {
            absent @ SiteError::Absent(_) => Err(absent),
            other => rendering_server(tree, root).ok_or(other),
        },
        _ => {
            let folders: Vec<_> = apps.iter().map(|app| app.folder.trim_end_matches('/')).collect();
            Err(SiteError::Unavailable(format!(
                "The project holds several sites: {}. Check one by naming its folder, or set `build` and `serve`.",
                text::list(&folders, 8)
            )))
        }
    }
}

/// A server that makes its pages from templates.
fn rendering_server(tree: &Tree, root: Option<Package>) -> Option<ProjectKind> {
    if let Some(app) = PythonApp::find(tree) {
        let build = [app.install(tree)].into_iter().chain(app.prepare.map(str::to_owned)).collect();
        return Some(ProjectKind::Commanded { build, serve: Some(app.serve) });
    }
    let root = root.filter(|root| root.script("start").is_some())?;
    ["express", "fastify", "koa", "hono"].iter().find(|name| root.depends_on(name))?;
    Some(ProjectKind::Commanded { build: Vec::new(), serve: Some(root.manager(tree).run("start", "")) })
}

fn is_plain_home(tree: &Tree, folder: &str) -> bool {
    let home =
        tree.read(&format!("{folder}index.html")).or_else(|_| tree.read(&format!("{folder}index.htm")));
    home.is_ok_and(|home| !home.text().starts_with("---"))
}

/// The packages below the root that are sites.
fn apps(tree: &Tree) -> Vec<Package> {
    let manifests = tree
        .files()
        .iter()
        .filter(|file| is_candidate(file))
        .filter_map(|file| file.strip_suffix("package.json"));
    let folders = manifests.filter(|folder| folder.ends_with('/') && folder.matches('/').count() <= 2);
    folders
        .filter_map(|folder| Package::read(tree, folder))
        .filter(|package| package.framework(tree).is_some())
        .collect()
}

fn is_candidate(file: &str) -> bool {
    !is_test(file)
        && !is_foreign(file)
        && !["example", "demo", "sample", "."].iter().any(|start| file.starts_with(start))
}

/// Why there is nothing to serve. Whatever looks like a site must not pass as no site.
pub(super) fn nothing_to_serve(tree: &Tree) -> SiteError {
    let is_jekyll = tree.contains("_config.yml")
        && ["index.html", "index.md", "index.markdown"].iter().any(|home| tree.contains(home));
    let generator = GENERATORS
        .iter()
        .find(|(file, _)| tree.contains(file))
        .map(|(_, name)| *name)
        .or(is_jekyll.then_some("Jekyll"));
    if let Some(name) = generator {
        return SiteError::Unavailable(format!(
            "The project is a {name} site, which is not started unasked. Set `build` or `serve`, or give its `url`."
        ));
    }
    let is_page = |file: &&String| {
        let is_view = file.split('/').any(|folder| folder == "views");
        (address::extension(file).starts_with("htm")
            || is_view && TEMPLATES.contains(&address::extension(file).as_str()))
            && is_candidate(file)
    };
    let mut pages: Vec<&String> = tree.files().iter().filter(is_page).collect();
    pages.sort_by_key(|page| (!page.ends_with("/index.html"), page.matches('/').count()));
    match pages.is_empty() {
        true => SiteError::Absent("The project holds no site, and none was given.".to_owned()),
        false => SiteError::Unavailable(format!(
            "The project has no index.html to serve. Candidates: {}. Set `site` to the home page's folder, or `serve` to the command that serves it.",
            text::list(&pages, 8)
        )),
    }
}
