//! What a `package.json` says: its framework, its scripts and its package manager.

use std::path::Path;

use serde_json::Value;

use crate::repo::Tree;

#[derive(Debug, Clone, Default)]
pub(super) struct Package {
    /// Its folder in the tree: empty, or ending with a slash.
    pub folder: String,
    json: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Framework {
    Next,
    Astro,
    /// It renders on a server that one of its scripts starts.
    OtherServer,
    Vite,
    /// It runs in the browser, and has a build of its own.
    OtherClient,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct PackageManager {
    pub name: &'static str,
    /// The npm package that provides it, unless it is npm.
    pub package: Option<String>,
    pub install: &'static str,
}

impl Package {
    /// A manifest that is not JSON reads as an empty one, and is left for the package manager to explain.
    pub fn read(tree: &Tree, folder: &str) -> Option<Self> {
        let source = tree.read(&format!("{folder}package.json")).ok()?;
        Some(Self {
            folder: folder.to_owned(),
            json: serde_json::from_str(source.text()).unwrap_or_default(),
        })
    }

    pub fn is_damaged(&self) -> bool {
        !self.json.is_object()
    }

    pub fn script(&self, name: &str) -> Option<&str> {
        self.json["scripts"][name].as_str().filter(|script| !script.trim().is_empty())
    }

    pub fn depends_on(&self, name: &str) -> bool {
        ["dependencies", "devDependencies"].iter().any(|list| !self.json[list][name].is_null())
    }

    pub fn needs_install(&self) -> bool {
        let has = |list: &str| self.json[list].as_object().is_some_and(|list| !list.is_empty());
        has("dependencies")
            || has("devDependencies")
            || !self.json["workspaces"].is_null()
            || self.is_damaged()
    }

    pub fn framework(&self, tree: &Tree) -> Option<Framework> {
        let any = |names: &[&str]| names.iter().any(|name| self.depends_on(name));
        let has_page = tree.contains(&format!("{}index.html", self.folder));
        let is_library = !self.json["peerDependencies"].is_null() && !has_page;
        match () {
            () if is_library => None,
            () if self.depends_on("next") => Some(Framework::Next),
            () if self.depends_on("astro") => Some(Framework::Astro),
            () if any(&[
                "nuxt",
                "@sveltejs/kit",
                "@remix-run/react",
                "@react-router/dev",
                "@tanstack/react-start",
            ]) =>
            {
                Some(Framework::OtherServer)
            }
            () if self.depends_on("vite") && has_page => Some(Framework::Vite),
            () if any(&["react-dom", "vue", "svelte", "@angular/core", "preact", "solid-js"])
                && self.script("build").is_some() =>
            {
                Some(Framework::OtherClient)
            }
            () => None,
        }
    }

    pub fn renders_on_server(&self, tree: &Tree) -> bool {
        matches!(self.framework(tree), Some(Framework::Next | Framework::OtherServer))
    }

    pub fn runs_bun(&self) -> bool {
        let scripts =
            self.json["scripts"].as_object().into_iter().flatten().filter_map(|(_, line)| line.as_str());
        scripts.flat_map(|line| line.split([' ', '&', ';'])).any(|word| matches!(word, "bun" | "bunx"))
    }

    /// The npm package of the Node that it asks for, unless `version` will do.
    pub fn node_other_than(&self, tree: &Tree, version: &str) -> Option<String> {
        let pinned = [".nvmrc", ".node-version"].iter().find_map(|name| {
            let source = tree.read(&format!("{}{name}", self.folder)).ok()?;
            // Only the major version, which is what a build depends on.
            source
                .text()
                .trim()
                .trim_start_matches('v')
                .split('.')
                .next()?
                .parse::<u8>()
                .ok()
                .map(|major| major.to_string())
        });
        let wanted = pinned.as_deref().or(self.json["engines"]["node"].as_str())?;
        let is_plain = wanted.chars().all(|c| c.is_ascii_alphanumeric() || " .<>=^~|*-".contains(c));
        let range = nodejs_semver::Range::parse(wanted).ok().filter(|_| is_plain)?;
        (!range.satisfies(&version.parse().ok()?)).then(|| format!("node@{wanted}"))
    }

    /// The manager that this package, the root of an install, declares or has a lock file of.
    pub fn manager(&self, tree: &Tree) -> PackageManager {
        let lock = |name: &str| tree.read(&format!("{}{name}", self.folder)).ok();
        let declared = self.json["packageManager"]
            .as_str()
            .and_then(|declared| declared.split('+').next()?.split_once('@'));
        let declared = declared.filter(|(_, version)| {
            version.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-'))
        });
        let has = |name: &str| tree.contains(&format!("{}{name}", self.folder));
        let starts = |name: &str, start: &str| {
            lock(name).is_some_and(|lock| lock.text().lines().take(8).any(|line| line.starts_with(start)))
        };
        let (name, version) = match declared {
            Some(declared) => declared,
            None if starts("pnpm-lock.yaml", "lockfileVersion: 5") => ("pnpm", "7"),
            None if starts("pnpm-lock.yaml", "lockfileVersion: '6") => ("pnpm", "8"),
            None if has("pnpm-lock.yaml") || has("pnpm-workspace.yaml") => ("pnpm", "10"),
            None if has("bun.lock") || has("bun.lockb") => ("bun", "1"),
            None if has("yarn.lock") && !has("package-lock.json") => {
                ("yarn", if starts("yarn.lock", "__metadata") { "4" } else { "1" })
            }
            None => ("npm", ""),
        };
        let (name, package, install) = match name {
            "pnpm" => ("pnpm", "pnpm", "pnpm install --no-frozen-lockfile"),
            "bun" => ("bun", "bun", "bun install"),
            "yarn" if version.split('.').next() == Some("1") => {
                ("yarn", "yarn", "yarn install --non-interactive --production=false")
            }
            "yarn" => ("yarn", "@yarnpkg/cli-dist", "yarn install --no-immutable"),
            _ => {
                return PackageManager {
                    name: "npm",
                    package: None,
                    install: "npm install --include=dev --no-audit --no-fund",
                };
            }
        };
        PackageManager { name, package: Some(format!("{package}@{version}")), install }
    }
}

impl PackageManager {
    /// The command that runs a script with further arguments.
    pub fn run(&self, script: &str, arguments: &str) -> String {
        let separator = if self.name == "npm" && !arguments.is_empty() { " --" } else { "" };
        format!("{} run {script}{separator} {arguments}", self.name).trim_end().to_owned()
    }

    /// The command that runs an installed tool.
    pub fn exec(&self, line: &str) -> String {
        match self.name {
            "npm" => format!("npx --no-install {line}"),
            "pnpm" => format!("pnpm exec {line}"),
            name => format!("{name} run {line}"),
        }
    }
}

/// Whether the workspace at `root` lists `member`, a folder below it.
pub(super) fn lists_member(root: &Path, member: &str) -> bool {
    let read = |name: &str| {
        std::fs::read(root.join(name))
            .map(|bytes| crate::text::decode(&bytes).into_owned())
            .unwrap_or_default()
    };
    let json: Value = serde_json::from_str(&read("package.json")).unwrap_or_default();
    let yaml = read("pnpm-workspace.yaml");
    let of_pnpm = yaml
        .lines()
        .filter_map(|line| line.trim().strip_prefix('-'))
        .map(|pattern| pattern.trim().trim_matches(['"', '\'']));
    let of_json = json["workspaces"]
        .as_array()
        .or(json["workspaces"]["packages"].as_array())
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    let patterns: Vec<String> = of_pnpm.chain(of_json).map(str::to_owned).collect();
    crate::config::path_patterns(&patterns)
        .is_ok_and(|patterns| patterns.is_match(member.trim_end_matches('/')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn node_is_fetched_only_where_ours_will_not_do() {
        let wanted = |files: &[(&str, &str)]| {
            let tree = Tree::in_memory(files);
            Package::read(&tree, "").unwrap().node_other_than(&tree, "v24.1.0")
        };
        assert_eq!(
            wanted(&[("package.json", r#"{"engines": {"node": ">=18 <23"}}"#)]).unwrap(),
            "node@>=18 <23"
        );
        assert_eq!(wanted(&[("package.json", "{}"), (".nvmrc", "v22.11.0\r\n")]).unwrap(), "node@22");
        assert_eq!(
            wanted(&[("package.json", r#"{"engines": {"node": ">=18"}}"#), (".nvmrc", "lts/*")]),
            None
        );
    }
}
