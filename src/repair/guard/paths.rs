//! The files that no patch may write.

use std::path::Path;

use regex::Regex;
use serde_json::Value;

use crate::config::Settings;
use crate::layers::syntax::{Authorship, among, pattern};
use crate::model::is_withheld;
use crate::record::Promise;
use crate::repair::patch::Draft;
use crate::repo::Tree;

/// The files that this project's settings name, each with what it is.
pub struct Protected(Vec<(String, &'static str)>);

impl Protected {
    pub fn new(head: &Tree, settings: &Settings, promises: &[Promise]) -> Self {
        let inside = |path: &Path| head.relative(&head.root().join(path));
        let plans = settings.plan.iter().filter_map(|plan| inside(plan));
        let plans = plans.chain(promises.iter().map(|promise| promise.source.clone()));
        let config = settings.prompts.values().filter_map(|prompt| inside(prompt));
        let config = config.chain(settings.given.config_file.clone());
        let commands = test_commands(head, settings);
        let commands = commands.iter().flat_map(|command| command.split(['&', '|', ';', '\n']));
        let tests = commands.filter_map(|command| inside(Path::new(program_of(command)?)));
        let plans = plans.map(|path| (path, PLAN));
        Self(plans.chain(config.map(|path| (path, CONFIG))).chain(tests.map(|path| (path, TEST))).collect())
    }

    /// Why the draft may not be tried, if it may not.
    pub fn refusal(&self, draft: &Draft, tree: &Tree) -> Option<String> {
        draft.paths().find_map(|path| {
            let what = self.forbids(path, tree)?;
            Some(format!("The patch touches {}, {what}.", super::quoted(path)))
        })
    }

    fn forbids(&self, path: &str, tree: &Tree) -> Option<&'static str> {
        if !stays_inside(path, tree.root()) {
            return Some("which is no plain path inside the project");
        }
        let named = self.0.iter().find(|(file, _)| file.eq_ignore_ascii_case(path)).map(|(_, what)| *what);
        let by_kind = || kinds().into_iter().find(|(names, _)| names.is_match(path)).map(|(_, what)| what);
        named.or_else(by_kind).or_else(|| match is_withheld(path) {
            true => Some("which holds secrets"),
            false => (!tree.contains(path) && Authorship::of_path(path) != Authorship::Own)
                .then_some("where the layers would not read it"),
        })
    }
}

/// The configured command, and the package's scripts that it may lead to.
fn test_commands(head: &Tree, settings: &Settings) -> Vec<String> {
    let Some(configured) = &settings.test else { return Vec::new() };
    let manifest =
        head.read("package.json").ok().and_then(|it| serde_json::from_str::<Value>(it.text()).ok());
    let scripts = manifest.iter().filter_map(|manifest| manifest["scripts"].as_object()).flatten();
    let scripts = scripts.filter(|(name, _)| name.starts_with("test") || among(name, configured));
    scripts.filter_map(|(_, script)| script.as_str()).chain([&**configured]).map(str::to_owned).collect()
}

/// In `node check.js index.html` the first file is the test, and the second is only tested.
fn program_of(command: &str) -> Option<&str> {
    let is_runner = |word: &str| among(word, "node npx tsx deno bun run python python3 php ruby sh bash");
    let word = command
        .split_whitespace()
        .find(|word| !is_runner(word) && !word.starts_with('-') && !word.contains('='))?;
    Some(word.trim_matches(['"', '\'']))
}

const PLAN: &str = "which is the plan";
const CONFIG: &str = "which configures thirdbutton";
const TEST: &str = "which belongs to the tests";

fn kinds() -> [(&'static Regex, &'static str); 7] {
    [
        (pattern!(r"(?i)^plan\.(?:md|markdown|txt|ya?ml)$"), PLAN),
        (pattern!(r"(?i)(?:^|/)\.?thirdbutton(?:[./]|$)"), CONFIG),
        (
            pattern!(
                r"(?ix)(?:^|/)(?:tests?|__tests__|__mocks__|__snapshots__|e2e|cypress)/
                | (?:^|/)specs?/.*\.(?:[cm]?[jt]sx?|rb|py|php)$ | [._-](?:test|spec|cy)\.(?:[cm]?[jt]sx?|rb|py|php|go)$
                | (?:^|/)(?:test_[^/]*\.py|tests?\.(?:[cm]?[jt]s|py|sh)|conftest\.py|setupTests\.[a-z]+|pytest\.ini|tox\.ini)$
                | (?:^|/)(?:(?:jest|vitest|playwright|cypress|karma)\.|phpunit\.|\.mocharc)[^/]*$ | (?-i:Test\.php)$"
            ),
            TEST,
        ),
        (
            pattern!(
                r"(?ix)(?:^|/)\.(?:github|gitlab|gitea|forgejo|circleci|buildkite|woodpecker|husky|ci)/
                | (?:^|/)(?:\.gitlab-ci|\.travis|\.drone|\.?appveyor|azure-pipelines|bitbucket-pipelines|cloudbuild
                    |\.pre-commit-config|action)\.ya?ml$ | (?:^|/)Jenkinsfile$"
            ),
            "which is a CI file",
        ),
        (pattern!(r"(?i)(?:^|/)\.git(?:ignore|attributes|modules)?(?:/|$)"), "which belongs to git"),
        (
            pattern!(
                r"(?i)(?:^|/)(?:\.[a-z]*ignore|\.?(?:eslint|stylelint|gitleaks|semgrep|biome|pa11y)[^/]*)$"
            ),
            "which tells a checker what to leave out",
        ),
        (
            pattern!(r"(?i)(?:^|/)(?:node_modules/|(?:package-lock\.json|pnpm-lock\.yaml|[^/]*\.lockb?)$)"),
            "which a package manager writes",
        ),
    ]
}

/// No part of the way may be a link or a submodule, since either leads out of our copy.
fn stays_inside(path: &str, root: &Path) -> bool {
    let mut place = root.to_owned();
    let is_plain = |part: &str| {
        place.push(part);
        !matches!(part, "" | "." | "..") && !place.is_symlink() && !is_submodule(&place)
    };
    !path.contains(|character: char| character.is_control() || character == '\\')
        && path.split('/').all(is_plain)
}

/// A checkout has no other empty folders.
fn is_submodule(folder: &Path) -> bool {
    folder.read_dir().is_ok_and(|mut entries| entries.next().is_none())
}
