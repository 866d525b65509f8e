//! From a project's files to a running site.

mod build_folder;
mod copy;
mod detect;
mod env_files;
mod footprint;
mod log;
mod on_demand;
mod output;
mod package;
mod python;
mod servers;
mod shelf;
mod source_maps;
mod stack;
mod started;

use std::sync::{Arc, LazyLock};

use regex::Regex;

pub(super) use build_folder::BuildFolder;
pub use copy::SpareCopies;
pub use stack::Stack;
pub(super) use started::Started;

use self::detect::ProjectKind;
use self::output::ChangeTimes;
use self::package::{Framework, Package};
use self::started::Upkeep;
use super::backend::{self, Backend, ResetCommand};
use super::{Site, SiteError, preview};
use crate::config::{Commands, Server, Servers, Settings};
use crate::driver::{DataKeeper, ServerData};
use crate::record::Progress;
use crate::repo::Tree;
use crate::text;

struct BuildJob<'a> {
    tree: &'a Tree,
    settings: &'a Settings,
    backend: &'a Backend,
    progress: &'a Progress,
    package: Package,
    build_folder: BuildFolder,
}

pub(super) async fn open(
    tree: &Tree,
    settings: &Settings,
    backend: &Backend,
    progress: &Progress,
) -> Result<Site, SiteError> {
    let mut settings = settings.clone();
    let package = match settings.build.is_some() || settings.serve.is_some() {
        true => Package::read(tree, "").unwrap_or_default(),
        false => match detect::detect(tree)? {
            ProjectKind::Plain(folder) => {
                return Site::of_given_folder(&tree.root().join(folder), tree, &settings).await;
            }
            ProjectKind::Built(package) => package,
            ProjectKind::Commanded { build, serve } => {
                settings.build = Some(Commands::Several(build));
                settings.serve = serve.map(|line| Servers::One(Server::Command(line)));
                Package::read(tree, "").unwrap_or_default()
            }
        },
    };
    let with_maps = source_maps::config(tree, &package).filter(|_| settings.build.is_none());
    let build_folder =
        BuildFolder::open(tree, &package.folder, &settings, with_maps, backend.variables()).await?;
    let mut job = BuildJob { tree, settings: &settings, backend, progress, package, build_folder };
    let written = job.build_unless_kept().await?;
    let mut site = job.serve(&written).await?;
    site.notes.append(&mut job.build_folder.notes);
    site.build_folder = Some(job.build_folder);
    Ok(site)
}

/// Runs `settings.test` in the site's built copy, or in a fresh one. The error holds the telling lines.
pub async fn run_tests(tree: &Tree, settings: &Settings, site: Option<&Site>) -> Option<Result<(), String>> {
    let command = settings.test.as_deref()?;
    let run = async |build_folder: &BuildFolder| {
        build_folder
            .run(command, build_folder.launch(command).folder(&build_folder.project).env("CI", "true"), tree)
            .await
    };
    let result = async {
        if let Some(build_folder) = site.and_then(|site| site.build_folder.as_ref()) {
            return run(build_folder).await;
        }
        let mut settings = settings.clone();
        settings.given.cache = None;
        let mut build_folder = BuildFolder::open(tree, "", &settings, None, Vec::new()).await?;
        build_folder.install(tree, &Progress::default()).await?;
        run(&build_folder).await
    };
    Some(result.await.map_err(|error| match error {
        SiteError::Build(failure) => [vec![failure.summary], failure.telling_lines].concat().join("\n"),
        SiteError::Absent(reason) | SiteError::Unavailable(reason) => reason,
        SiteError::Walled(wall) => wall.to_string(),
        SiteError::Usage(error) => error.0,
    }))
}

impl BuildJob<'_> {
    /// Returns the files that the build wrote.
    async fn build_unless_kept(&mut self) -> Result<Vec<String>, SiteError> {
        if let Some(kept) = self.build_folder.copy.kept_build().cloned() {
            self.progress
                .activity(format!("Using the kept build of the {}", self.settings.given.side.name()));
            self.build_folder.notes = kept.notes;
            return Ok(kept.written);
        }
        let before = ChangeTimes::take(&self.build_folder.app);
        self.build().await?;
        let written = ChangeTimes::take(&self.build_folder.app).written_since(&before);
        self.build_folder.copy.keep_build(&written, &self.build_folder.notes);
        Ok(written)
    }

    async fn build(&mut self) -> Result<(), SiteError> {
        static INSTALLS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\b(npm|pnpm|yarn|bun) (i|ci|install)\b|\byarn\s*($|&&|--)").expect("valid pattern")
        });
        let servers = self.settings.serve.iter().flat_map(|servers| servers.all()).map(Server::command);
        let commands = self.settings.build.iter().flat_map(|commands| commands.all()).map(String::as_str);
        if commands.clone().chain(servers).any(python::is_used_by) {
            let listed = python::requirements(self.tree)
                .filter(|_| !commands.clone().any(|line| line.contains("pip")));
            self.build_folder.equip_python(listed, self.tree, self.progress).await;
        }
        let Some(commands) = self.settings.build.as_ref().map(|commands| commands.all()) else {
            return self.build_as_detected().await;
        };
        match commands.iter().any(|command| INSTALLS.is_match(command)) {
            true => self.build_folder.equip(self.tree, self.progress).await?,
            false => self.build_folder.install(self.tree, self.progress).await?,
        }
        for command in commands {
            self.run(command, command).await?;
        }
        self.build_folder.take_as_installed();
        Ok(())
    }

    async fn build_as_detected(&mut self) -> Result<(), SiteError> {
        self.build_folder.install(self.tree, self.progress).await?;
        let manager = &self.build_folder.manager;
        let (name, line) = match (self.package.script("build"), self.package.framework(self.tree)) {
            (Some(_), _) => {
                (manager.run("build", ""), manager.run("build", source_maps::arguments(&self.package)))
            }
            (None, Some(Framework::Vite)) => {
                ("vite build".to_owned(), manager.exec("vite build --sourcemap"))
            }
            (None, Some(Framework::Next)) => ("next build".to_owned(), manager.exec("next build")),
            (None, Some(Framework::Astro)) => ("astro build".to_owned(), manager.exec("astro build")),
            (None, _) => return Ok(()),
        };
        self.run(&name, &line).await?;
        let Some(line) = on_demand::node_build(&self.package, self.tree, &self.build_folder.app) else {
            return Ok(());
        };
        self.run("astro build for Node", &line).await.map_err(|error| match error {
            SiteError::Build(failure) => SiteError::Unavailable(format!(
                "The site's pages on demand run only on its host. {} Give the preview's `url`.",
                failure.summary
            )),
            other => other,
        })
    }

    async fn run(&self, name: &str, line: &str) -> Result<(), SiteError> {
        self.progress.activity(format!("Running {name}"));
        let run =
            async |line: &str| self.build_folder.run(name, self.build_folder.launch(line), self.tree).await;
        match run(line).await {
            // The copy has no history, and some builds stamp their commit into the site.
            Err(SiteError::Build(failure))
                if failure.telling_lines.concat().contains("not a git repository") =>
            {
                let author = "-c user.name=copy -c user.email=copy@localhost";
                run(&format!("git init -q && git {author} commit -q --allow-empty -m copy && {line}")).await
            }
            result => result,
        }
    }

    async fn serve(&self, written: &[String]) -> Result<Site, SiteError> {
        if let Some(servers) =
            self.settings.serve.as_ref().map(|servers| servers.all()).filter(|servers| !servers.is_empty())
        {
            return self.start(servers, self.settings).await;
        }
        let framework = self.package.framework(self.tree);
        let mut folders = match &self.settings.site {
            Some(folder) => vec![folder.to_string_lossy().into_owned()],
            None => ChangeTimes::take(&self.build_folder.app).sites(written),
        };
        if let Some(command) = self.own_server(framework, &folders).filter(|_| self.settings.site.is_none()) {
            let base_path = self.settings.base_path.clone().or_else(|| self.base_path_of_next());
            return self
                .start(&[Server::Command(command)], &Settings { base_path, ..self.settings.clone() })
                .await;
        }
        if folders.is_empty() {
            return Err(self.nothing_written(written, framework));
        }
        let folder = folders.remove(0);
        let path = self
            .build_folder
            .app
            .join(&folder)
            .canonicalize()
            .ok()
            .filter(|path| path.starts_with(&self.build_folder.project));
        let path = path.ok_or_else(|| {
            SiteError::Unavailable(format!("The build did not write the folder {folder} that `site` names."))
        })?;
        let name = format!("{}{folder}", self.package.folder);
        let name = format!(
            "{} (built)",
            Some(name.trim_end_matches('/')).filter(|name| !name.is_empty()).unwrap_or(".")
        );
        let mut site = Site::of_folder(&path, name, self.tree, self.settings).await?;
        let others: Vec<_> = folders.iter().filter(|other| !other.starts_with(&folder)).collect();
        if !others.is_empty() {
            site.notes
                .push(format!("The build also wrote {}, which was not checked.", text::list(&others, 3)));
        }
        Ok(site)
    }

    /// The command that serves a build which is more than files.
    fn own_server(&self, framework: Option<Framework>, folders: &[String]) -> Option<String> {
        let (manager, app) = (&self.build_folder.manager, &self.build_folder.app);
        let is_exported = folders.iter().any(|folder| match folder.as_str() {
            "build/client/" => {
                !app.join("build/server/index.js").exists() && !app.join("build/index.js").exists()
            }
            folder => matches!(folder, "out/" | "dist/" | "build/"),
        });
        let has_script = |name| self.package.script(name).is_some();
        match framework? {
            _ if is_exported => None,
            Framework::Next => Some(manager.exec("next start --port $PORT --hostname localhost")),
            Framework::Astro if app.join("dist/server/entry.mjs").exists() => {
                Some("node dist/server/entry.mjs".to_owned())
            }
            Framework::OtherServer if app.join(".output/server/index.mjs").exists() => {
                Some("node .output/server/index.mjs".to_owned())
            }
            Framework::OtherServer if has_script("start") => Some(manager.run("start", "")),
            Framework::OtherServer if has_script("preview") => Some(manager.run("preview", "--port $PORT")),
            _ => None,
        }
    }

    fn base_path_of_next(&self) -> Option<String> {
        let manifest =
            Some(self.build_folder.app.join(".next/routes-manifest.json")).filter(|path| path.is_file())?;
        let manifest: serde_json::Value = serde_json::from_slice(&std::fs::read(manifest).ok()?).ok()?;
        manifest["basePath"].as_str().filter(|path| !path.is_empty()).map(str::to_owned)
    }

    /// The first server is the site, and starts last, since it may need the others.
    async fn start(&self, servers: &[Server], settings: &Settings) -> Result<Site, SiteError> {
        let mut running = Vec::new();
        for server in servers.iter().rev() {
            self.progress.activity(format!("Starting {}", server.command()));
            running.insert(0, servers::start(&self.build_folder, server, self.tree).await?);
        }
        let (running, urls): (Vec<_>, Vec<_>) = running.into_iter().unzip();
        let spellings: Vec<String> = urls
            .iter()
            .flat_map(|url| ["localhost", "127.0.0.1"].map(|host| url.as_str().replace("localhost", host)))
            .collect();
        let mut settings = settings.clone();
        settings.given.preview_headers.clear();
        settings.origins.extend(spellings.iter().skip(1).cloned());
        // With real keys, a server of ours could still pass a write on to a real service.
        let has_real_keys =
            !settings.given.build_env.is_empty() || env_files::may_hold_real_keys(self.tree, self.backend);
        if !has_real_keys {
            settings.allow_writes.extend(spellings);
        }
        settings.given.may_sign_up = !has_real_keys || settings.reset.is_some();
        let mut site = preview::reach(urls[0].clone(), &settings).await?;
        let started = Started::new(running, self.upkeep(has_real_keys));
        started.checkpoint().await.map_err(|why| SiteError::Unavailable(text::sentence(&why)))?;
        site.policy.is_throw_away = !has_real_keys;
        site.policy.data = Some(Arc::new(ServerData::new(started.clone())));
        let backend = self.settings.serve.is_none().then(|| backend::unstarted::note(self.tree)).flatten();
        site.policy.absent_backend = backend.is_some();
        let notes = Vec::from_iter(backend);
        Ok(Site {
            target: format!("{} (started)", servers[0].command().split(" --port").next().unwrap_or_default()),
            servers: Some(started),
            notes,
            ..site
        })
    }

    fn upkeep(&self, has_real_keys: bool) -> Upkeep {
        let launch = |line: &str| self.build_folder.launch(line).folder(&self.build_folder.project);
        match &self.settings.reset {
            Some(line) => Upkeep::Command(ResetCommand(launch(line))),
            None if has_real_keys || self.backend.is_supabase() => Upkeep::None,
            None => Upkeep::of_files(launch, &self.build_folder.archive()),
        }
    }

    fn nothing_written(&self, written: &[String], framework: Option<Framework>) -> SiteError {
        let pages: Vec<_> = output::pages(written).collect();
        let remedy = "Set `build` with `site`, the folder of the home page, or with `serve`.";
        match () {
            () if !pages.is_empty() => SiteError::Unavailable(format!(
                "The build wrote no index.html. Candidates: {}. {remedy}",
                text::list(&pages, 8)
            )),
            () if framework.is_some() || self.settings.build.is_some() => {
                SiteError::Unavailable(format!("The build wrote no HTML page. {remedy}"))
            }
            () => match detect::nothing_to_serve(self.tree) {
                SiteError::Absent(_) => {
                    SiteError::Absent("The project holds no site: its build writes no HTML page.".to_owned())
                }
                _ => SiteError::Unavailable(format!(
                    "The build wrote no HTML page, and what an earlier one left is not served. {remedy}"
                )),
            },
        }
    }
}
