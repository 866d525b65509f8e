//! Running a project's own commands in a copy of it.

use std::path::PathBuf;
use std::time::Duration;

use super::copy::{Keeping, ProjectCopy};
use super::log::Log;
use super::package::{self, Package, PackageManager};
use crate::config::Settings;
use crate::process::{Launch, interrupted};
use crate::record::{Location, Progress};
use crate::repo::Tree;
use crate::site::backend::STAND_IN_VARIABLE;
use crate::site::{BuildFailure, SiteError};

/// For each command.
const TIME_LIMIT: Duration = Duration::from_secs(15 * 60);
/// How far above the project its workspace's root may lie.
const WORKSPACE_DEPTH: usize = 4;

/// Keeps tools from reporting to their makers, opening a browser, installing git hooks or holding back their output.
const QUIET: &[(&str, &str)] = &[
    ("NO_COLOR", "1"),
    ("BROWSER", "none"),
    ("DO_NOT_TRACK", "1"),
    ("HUSKY", "0"),
    ("NEXT_TELEMETRY_DISABLED", "1"),
    ("ASTRO_TELEMETRY_DISABLED", "1"),
    ("NUXT_TELEMETRY_DISABLED", "1"),
    ("TURBO_TELEMETRY_DISABLED", "1"),
    ("YARN_ENABLE_TELEMETRY", "0"),
    ("NG_CLI_ANALYTICS", "false"),
    ("npm_config_update_notifier", "false"),
    ("PYTHONUNBUFFERED", "1"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    // Nitro would otherwise build for a host's own runtime, which never listens.
    ("NITRO_PRESET", "node-server"),
];

pub(in crate::site) struct BuildFolder {
    pub(super) copy: ProjectCopy,
    /// The copy of the tree's root.
    pub(in crate::site) project: PathBuf,
    /// The copy of the site's package.
    pub(super) app: PathBuf,
    /// Where dependencies are installed from, if there are any.
    install_in: Option<PathBuf>,
    pub(super) manager: PackageManager,
    /// The npm packages of the tools that it needs and this machine lacks.
    tools: Vec<String>,
    variables: Vec<(String, String)>,
    /// What a failure is blamed on when its log names no file.
    recipe: Location,
    pub(super) notes: Vec<String>,
}

impl BuildFolder {
    /// `folder` is that of the site's package in the tree. `edited` is a file of it, with the text to build in its place.
    /// `of_backend` take the place of any variables of the same name.
    pub(super) async fn open(
        tree: &Tree,
        folder: &str,
        settings: &Settings,
        edited: Option<(String, String)>,
        of_backend: Vec<(String, String)>,
    ) -> Result<Self, SiteError> {
        let cannot =
            |error| SiteError::Unavailable(format!("The project could not be copied for building: {error}."));
        let app = tree.root().join(folder);
        let top = app
            .ancestors()
            .skip(1)
            .take(WORKSPACE_DEPTH)
            .take_while(|above| !is_repository_below(above, &app))
            .find(|above| {
                app.strip_prefix(above)
                    .ok()
                    .and_then(|member| member.to_str())
                    .is_some_and(|member| package::lists_member(above, member))
            });
        let outer = match top.filter(|top| !top.starts_with(tree.root())) {
            Some(top) => Some(Tree::open(top).await.map_err(cannot)?),
            None => None,
        };
        let whole = outer.as_ref().unwrap_or(tree);
        let relative = |path: &std::path::Path| path.strip_prefix(whole.root()).unwrap_or(path).to_owned();
        let edited = edited.map(|(file, text)| (relative(&app).join(file), text));
        let version = Launch::new("node").args(["--version"]).run(TIME_LIMIT).await;
        let version = version.map(|output| output.log()).unwrap_or_default();
        let given =
            settings.given.build_env.iter().map(|(name, value)| (name.clone(), value.expose().to_owned()));
        let variables = Vec::from_iter(given.chain(of_backend));
        // The stand-in has another port in each run, which only a running process reads.
        let baked = Vec::from_iter(variables.iter().filter(|(name, _)| name != STAND_IN_VARIABLE));
        let keeping = settings.given.cache.as_deref().map(|cache| Keeping {
            cache,
            toolchain: version.clone(),
            recipe: format!("{:?}", (folder, &edited, baked, &settings.build, &settings.serve)),
        });
        let copy = ProjectCopy::of(whole, settings.given.side, edited, keeping).await.map_err(cannot)?;
        let root_folder = relative(top.unwrap_or(&app));
        let root = Package::read(whole, &root_folder.join("").to_string_lossy());
        let needs_install = top.is_some() || root.as_ref().is_some_and(Package::needs_install);
        let root = root.unwrap_or_default();
        let manager = root.manager(whole);
        let node = root.node_other_than(whole, version.trim());
        let bun = (manager.name != "bun" && root.runs_bun()).then(|| "bun@1".to_owned());
        Ok(Self {
            tools: [manager.package.clone(), node, bun].into_iter().flatten().collect(),
            project: copy.root.join(relative(tree.root())),
            app: copy.root.join(relative(&app)),
            install_in: needs_install.then(|| copy.root.join(root_folder)),
            manager,
            variables,
            recipe: recipe(tree, folder, settings),
            notes: Vec::new(),
            copy,
        })
    }

    /// Where the copy's files are kept while its servers run.
    pub(super) fn archive(&self) -> PathBuf {
        self.copy.annex.join("data.tar")
    }

    /// Makes a virtual environment and installs into it. If that fails, the machine's own packages may still do.
    pub(super) async fn equip_python(&self, install: Option<String>, tree: &Tree, progress: &Progress) {
        progress.activity("Making a Python environment");
        let making = r#"python3 -m venv --clear --system-site-packages "$THIRDBUTTON_PYTHON""#.to_owned();
        let line = Vec::from_iter([making].into_iter().chain(install)).join(" && ");
        let _ = self.run(&line, self.launch(&line), tree).await;
    }

    /// Fetches the package manager and the version of Node that the project wants.
    pub(super) async fn equip(&self, tree: &Tree, progress: &Progress) -> Result<(), SiteError> {
        if self.tools.is_empty() || self.copy.annex.join("tools").exists() {
            return Ok(());
        }
        let package = self.tools.join(", ");
        progress.activity(format!("Fetching {package}"));
        let line = format!(
            "npm install --prefix ../annex/tools --no-audit --no-fund --no-save '{}'",
            self.tools.join("' '")
        );
        self.run(&line, self.launch(&line).folder(&self.copy.root), tree).await.map_err(|error| match error {
            SiteError::Build(failure) => {
                SiteError::Unavailable(format!("{package} could not be fetched. {}", failure.summary))
            }
            other => other,
        })
    }

    pub(super) async fn install(&mut self, tree: &Tree, progress: &Progress) -> Result<(), SiteError> {
        self.equip(tree, progress).await?;
        let Some(folder) = self.install_in.as_ref().filter(|_| !self.copy.is_installed) else {
            return Ok(());
        };
        let name = format!("{} install", self.manager.name);
        progress.activity(format!("Running {name}"));
        let before = self.copy.mark();
        match self.run(&name, self.launch(self.manager.install).folder(folder), tree).await {
            Err(SiteError::Build(failure))
                if failure.telling_lines.iter().any(|line| line.contains("ERESOLVE")) =>
            {
                let line = format!("{} --legacy-peer-deps", self.manager.install);
                self.run(&name, self.launch(&line).folder(folder), tree).await?;
                self.notes.push(
                    "The dependencies conflict, and were installed with --legacy-peer-deps.".to_owned(),
                );
            }
            // Its lock file may name a registry that only the app's builder can reach.
            Err(_) if self.manager.name == "bun" && !interrupted() => {
                let line = "npm install --include=dev --no-audit --no-fund --legacy-peer-deps";
                self.run("npm install", self.launch(line).folder(folder), tree).await?;
                self.notes.push("Bun could not install the dependencies, so npm did.".to_owned());
            }
            result => result?,
        }
        self.copy.note_install(before);
        Ok(())
    }

    /// Notes that the project's own commands have installed its dependencies.
    pub(super) fn take_as_installed(&mut self) {
        self.copy.is_installed = true;
    }

    /// A confined command in the site's package.
    pub(super) fn launch(&self, line: &str) -> Launch {
        let paths = r#"PATH="$THIRDBUTTON_TOOLS:$THIRDBUTTON_PYTHON/bin:$PWD/node_modules/.bin:$PATH""#;
        let launch = Launch::shell(&format!("{paths}; {line}"), self.copy.side()).folder(&self.app);
        let launch = launch.env("THIRDBUTTON_TOOLS", self.copy.annex.join("tools/node_modules/.bin"));
        let launch = launch.env("THIRDBUTTON_PYTHON", self.copy.annex.join("python"));
        let variables = self.variables.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        QUIET.iter().copied().chain(variables).fold(launch, |launch, (name, value)| launch.env(name, value))
    }

    /// Runs a command to its end. `name` is what a person would type.
    pub(super) async fn run(&self, name: &str, launch: Launch, tree: &Tree) -> Result<(), SiteError> {
        let output = launch
            .run(TIME_LIMIT)
            .await
            .map_err(|error| SiteError::Unavailable(format!("`{name}` did not run: {error}.")))?;
        match output {
            _ if output.success() => Ok(()),
            _ if interrupted() => Err(SiteError::Unavailable(
                "The run was told to stop while the site was being built.".to_owned(),
            )),
            _ if output.timed_out => Err(SiteError::Unavailable(format!(
                "`{name}` did not end within {} minutes. A command that keeps running belongs in `serve`.",
                TIME_LIMIT.as_secs() / 60
            ))),
            _ => Err(self.failure(name, "fails", &output.log(), tree)),
        }
    }

    /// A finding, unless the log shows that this machine rather than the project is at fault.
    pub(super) fn failure(&self, name: &str, verb: &str, log: &str, tree: &Tree) -> SiteError {
        let log = Log::new(log, &[&self.project, &self.copy.root]);
        if let Some(line) = log.fault_of_the_machine() {
            return SiteError::Unavailable(format!(
                "`{name}` could not run here: {}.",
                line.trim_end_matches('.')
            ));
        }
        let telling_lines = log.telling_lines();
        let folder = self
            .app
            .strip_prefix(&self.project)
            .ok()
            .map(|folder| folder.join("").to_string_lossy().into_owned());
        SiteError::Build(BuildFailure {
            command: name.to_owned(),
            location: log.location(tree, &folder.unwrap_or_default()).unwrap_or_else(|| self.recipe.clone()),
            summary: match log.gist() {
                Some(gist) => format!("`{name}` {verb}: {}.", gist.trim_end_matches(['.', ':'])),
                None => format!("`{name}` {verb}, and prints no reason."),
            },
            telling_lines,
        })
    }
}

/// A workspace never reaches across the root of a repository.
fn is_repository_below(above: &std::path::Path, app: &std::path::Path) -> bool {
    app.ancestors().take_while(|folder| *folder != above).any(|folder| folder.join(".git").exists())
}

fn recipe(tree: &Tree, folder: &str, settings: &Settings) -> Location {
    let is_custom = settings.build.is_some() || settings.serve.is_some();
    let config = settings.given.config_file.clone().filter(|_| is_custom);
    let choices = [
        config,
        Some(format!("{folder}package.json")),
        Some("index.html".to_owned()),
        tree.files().first().cloned(),
    ];
    let file = choices.into_iter().flatten().find(|file| tree.contains(file)).unwrap_or_default();
    Location::file(file)
}
