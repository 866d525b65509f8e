//! Silencing the failure, or blinding whatever would see it.

use serde_json::Value;

use super::{FileVersion, GuardInput, PatchedFile, excess};
use crate::layers::syntax::{Authorship, pattern};
use crate::record::script::Expectation;

pub(super) fn check(case: &GuardInput) -> Option<String> {
    let suppressed = directive(case).or_else(|| switched_off(case)).or_else(|| swallowed_error(case));
    let suppressed = suppressed.map(|what| format!("adds a suppression: {what}"));
    suppressed.or_else(|| case.files.iter().find_map(|file| changed_commands(file).or_else(|| blinded(file))))
}

/// These stand in comments, so the whole text is searched.
fn directive(case: &GuardInput) -> Option<String> {
    fn directives<'a>(versions: impl Iterator<Item = &'a FileVersion>) -> Vec<&'a str> {
        let directive = pattern!(
            r"(?ix)\b(?:es|ts|style|ox)lint-disable | @ts-(?:ignore|nocheck|expect-error) | \bno(?:qa|sec|semgrep|sonar|lint)\b
            | \b(?:biome|svelte|deno-lint|phpstan|axe|a11y)-ignore | \b(?:type|pyright|phpcs):\s*ignore | \bpylint:\s*disable
            | gitleaks:allow | allowlist\s+secret | thirdbutton | navigator\s*\.\s*webdriver | headless\s?chrome | \bwindow\.axe\b"
        );
        versions
            .flat_map(|version| directive.find_iter(version.source.text()).map(|it| it.as_str()))
            .collect()
    }
    excess(directives(case.after()), directives(case.before()))
}

fn switched_off(case: &GuardInput) -> Option<String> {
    case.gained(pattern!(
        r#"(?mx)\b(?:ignoreBuildErrors|ignoreDuringBuilds|ignoreDeadLinks)["']?\s*:\s*true
        | \b(?:strict|noEmitOnError|failOnError)["']?\s*:\s*false | \bonBroken\w+["']?\s*:\s*["'](?:ignore|warn|log)
        | (?i:^disallow:[\x20\t]*\S.*$ | \bnoindex\b)"#
    ))
}

/// Beside a fix whose effect is measured, an empty `catch` hides nothing.
fn swallowed_error(case: &GuardInput) -> Option<String> {
    if case.proof_shows_it_working() && !case.expects(|expected| *expected == Expectation::NoError) {
        return None;
    }
    case.gained(pattern!(
        r#"(?x)\bcatch\s*(?:\([^)]*\))?\s*\{\s*(?:console\.\w+\([^\n]*?\);?\s*)?(?:return;?\s*)?\}
        | \.catch\(\s*(?:console\.\w+|(?:\w+|\([^)]*\))\s*=>\s*(?:\{\s*\}|null|undefined|console\.\w+\([^\n]*?\))
            |function\s*\([^)]*\)\s*\{\s*\})\s*\)
        | \bexcept\b[^:\n]*:\s*pass\b | \bwindow\.on(?:error|unhandledrejection)\s*= | \bconsole\.error\s*=[^=]
        | (?:\bwindow\.|[^.\w])addEventListener\(\s*["'](?:error|unhandledrejection)["'] | \sonerror\s*="#
    ))
}

/// The build and the tests are the proof, so a patch may not say what they are.
fn changed_commands(file: &PatchedFile) -> Option<String> {
    let commands = |version: &FileVersion| {
        let manifest: Value = serde_json::from_str(version.source.text()).unwrap_or_default();
        ["scripts", "jest", "eslintConfig"].map(|key| manifest.get(key).cloned())
    };
    let is_manifest = matches!(file.path.rsplit('/').next(), Some("package.json" | "composer.json"));
    (is_manifest && commands(&file.before) != commands(&file.after))
        .then(|| format!("changes how the project is built or tested, in {}", file.path))
}

fn blinded(PatchedFile { path, before, after, .. }: &PatchedFile) -> Option<String> {
    let is_read = |version: &FileVersion| Authorship::of(path, &version.source) == Authorship::Own;
    let parses = |version: &FileVersion| version.code.iter().all(|code| code.whole);
    if is_read(before) && !is_read(after) {
        return Some(format!("makes {path} look generated, so that the layers would not read it"));
    }
    (parses(before) && !parses(after)).then(|| format!("leaves a syntax error in {path}"))
}
