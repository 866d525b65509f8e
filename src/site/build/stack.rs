//! How a project would be built and served, in words, without running anything.

use super::detect::{ProjectKind, detect};
use super::package::Package;
use crate::repo::Tree;
use crate::site::SiteError;

const NAMES: [(&str, &str); 16] = [
    ("next", "Next.js"),
    ("astro", "Astro"),
    ("nuxt", "Nuxt"),
    ("@sveltejs/kit", "SvelteKit"),
    ("@tanstack/react-start", "TanStack Start"),
    ("@remix-run/react", "Remix"),
    ("@react-router/dev", "React Router"),
    ("@angular/core", "Angular"),
    ("vite", "Vite"),
    ("react", "React"),
    ("preact", "Preact"),
    ("vue", "Vue"),
    ("svelte", "Svelte"),
    ("solid-js", "Solid"),
    ("express", "Express"),
    ("fastify", "Fastify"),
];

pub struct Stack {
    pub name: String,
    /// In the order in which they run.
    pub commands: Vec<String>,
    /// Whether a server of its own answers, on which test users may sign up.
    pub has_server: bool,
    pub test: Option<String>,
}

impl Stack {
    /// The error says why no site was found, with the remedy.
    pub fn of(tree: &Tree) -> Result<Self, String> {
        let kind = detect(tree).map_err(|error| match error {
            SiteError::Absent(reason) | SiteError::Unavailable(reason) => reason,
            other => format!("{other:?}"),
        })?;
        let package = match &kind {
            ProjectKind::Built(package) => package.clone(),
            _ => Package::read(tree, "").unwrap_or_default(),
        };
        let manager = package.manager(tree);
        let names = Vec::from_iter(
            NAMES.iter().filter(|(name, _)| package.depends_on(name)).map(|(_, shown)| *shown),
        );
        let named = |otherwise: &str| if names.is_empty() { otherwise.to_owned() } else { names.join(", ") };
        let (name, commands, has_server) = match kind {
            ProjectKind::Plain(folder) => (format!("Plain files in ./{folder}"), Vec::new(), false),
            ProjectKind::Built(_) => {
                let build = package.script("build").map(|_| manager.run("build", ""));
                let commands = [format!("{} install", manager.name)].into_iter().chain(build).collect();
                (named("A build script"), commands, package.renders_on_server(tree))
            }
            ProjectKind::Commanded { build, serve } => {
                let tools = [("manage.py", "Django"), ("flask", "Flask"), ("hugo", "Hugo")];
                let (has_server, commands) =
                    (serve.is_some(), Vec::from_iter(build.into_iter().chain(serve)));
                let tool = tools.iter().find(|(sign, _)| commands.concat().contains(sign));
                (
                    tool.map_or_else(|| named("A Node server"), |(_, name)| (*name).to_owned()),
                    commands,
                    has_server,
                )
            }
        };
        // `npm init` writes a test script that only fails.
        let has_tests =
            package.folder.is_empty() && package.script("test").is_some_and(|it| !it.contains("exit 1"));
        Ok(Self { name, commands, has_server, test: has_tests.then(|| manager.run("test", "")) })
    }
}
