//! Which of the project's files a module imports.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::repo::Tree;

const CLOSURE_LIMIT: usize = 5000;

pub fn resolve(tree: &Tree, from: &str, specifier: &str) -> Option<String> {
    tree.guess_module(from, specifier).map(str::to_owned)
}

/// The file from which `code` imports `name`, at once or lazily.
pub fn of_name(tree: &Tree, from: &str, code: &str, name: &str) -> Option<String> {
    let name = regex::escape(name);
    let pattern = format!(
        r#"(?:import\s[^;"']*\b{name}\b[^;"']*from\s*|\b{name}\s*=[^;"']*import\(\s*)["']([^"']+)["']"#
    );
    resolve(tree, from, &Regex::new(&pattern).ok()?.captures(code)?[1])
}

/// The modules that are in use: those that a page's script tag or a framework starts from, and all that they import.
pub fn in_use(tree: &Tree, sources: &[String]) -> BTreeSet<String> {
    shell(tree, sources, &BTreeSet::new())
}

/// The modules that are in use whichever of `pages` is shown.
pub fn shell(tree: &Tree, sources: &[String], pages: &BTreeSet<String>) -> BTreeSet<String> {
    static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(^|/)(src/(main|index)\.[jt]sx?|app/(.*/)?(page|layout)\.\w+|\+(page|layout)\.svelte|pages/.*\.(astro|mdx)|pages/_app\.\w+)$").expect("valid pattern")
    });
    let mut entries: Vec<String> = sources.iter().filter(|file| ENTRY.is_match(file)).cloned().collect();
    if entries.iter().any(|entry| entry.contains("pages/_app.")) {
        entries.extend(sources.iter().filter(|file| file.contains("pages/")).cloned());
    }
    let documents = sources.iter().filter(|file| file.ends_with(".html") && !pages.contains(*file));
    entries.extend(documents.take(100).flat_map(|document| loaded_by(tree, document)));
    entries.retain(|entry| !pages.contains(entry));
    closure_short_of(tree, entries, pages)
}

/// A page's source file, and all that it loads or imports.
pub fn of_page(tree: &Tree, page: &str) -> BTreeSet<String> {
    closure(tree, [loaded_by(tree, page), vec![page.to_owned()]].concat())
}

/// The project's scripts and style sheets that its tags name.
fn loaded_by(tree: &Tree, page: &str) -> Vec<String> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i)<(?:script[^>]*\ssrc|link[^>]*\shref)=["']([^"':]+)["']"#).expect("valid pattern")
    });
    let Ok(source) = tree.read(page) else { return Vec::new() };
    let named = TAG.captures_iter(source.text()).map(|found| found[1].to_owned());
    named
        .filter_map(|src| resolve(tree, page, &src).or_else(|| resolve(tree, page, &format!("./{src}"))))
        .collect()
}

/// `files` and all that they import, directly or not.
pub fn closure(tree: &Tree, files: Vec<String>) -> BTreeSet<String> {
    closure_short_of(tree, files, &BTreeSet::new())
}

fn closure_short_of(tree: &Tree, files: Vec<String>, ends: &BTreeSet<String>) -> BTreeSet<String> {
    static SPECIFIER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?:\bfrom\s*|\bimport\s*\(?\s*|\brequire\(\s*)["']([^"'\n]+)["']"#)
            .expect("valid pattern")
    });
    let mut reached: BTreeSet<String> = files.into_iter().collect();
    let mut waiting: Vec<String> = reached.iter().cloned().collect();
    while let Some(file) = waiting.pop().filter(|_| reached.len() < CLOSURE_LIMIT) {
        let Ok(source) = tree.read(&file) else { continue };
        let imported =
            SPECIFIER.captures_iter(source.text()).filter_map(|found| resolve(tree, &file, &found[1]));
        waiting.extend(imported.filter(|file| !ends.contains(file) && reached.insert(file.clone())));
    }
    reached
}
