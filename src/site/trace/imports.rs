//! Which of the project's files a module imports.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::repo::Tree;

const CLOSURE_LIMIT: usize = 500;

/// Joins a relative path to the folder of `file`. `None` if it leaves the project.
pub fn beside(file: &str, relative: &str) -> Option<String> {
    let mut parts: Vec<&str> = file.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

/// The file that `specifier` names. The usual aliases stand for a `src` folder or a package above `from`.
pub fn resolve(tree: &Tree, from: &str, specifier: &str) -> Option<String> {
    const ENDINGS: [&str; 12] = [
        "",
        ".tsx",
        ".ts",
        ".jsx",
        ".js",
        ".vue",
        ".svelte",
        ".astro",
        "/index.tsx",
        "/index.ts",
        "/index.jsx",
        "/index.js",
    ];
    let stems = match ["@/", "~/", "$lib/", "/"].iter().find_map(|alias| specifier.strip_prefix(alias)) {
        Some(rest) => {
            let above = from.rmatch_indices('/').map(|(at, _)| &from[..=at]).chain([""]);
            above
                .flat_map(|folder| ["src/", "", "src/lib/"].map(|inner| format!("{folder}{inner}{rest}")))
                .collect()
        }
        None if specifier.starts_with('.') => vec![beside(from, specifier)?],
        None => return None,
    };
    stems
        .iter()
        .flat_map(|stem| ENDINGS.map(|ending| format!("{stem}{ending}")))
        .find(|file| tree.contains(file))
}

/// The file from which `code` imports `name`, at once or lazily.
pub fn of_name(tree: &Tree, from: &str, code: &str, name: &str) -> Option<String> {
    let name = regex::escape(name);
    let pattern = format!(
        r#"(?:import\s[^;"']*\b{name}\b[^;"']*from\s*|\b{name}\s*=[^;"']*import\(\s*)["']([^"']+)["']"#
    );
    resolve(tree, from, &Regex::new(&pattern).ok()?.captures(code)?[1])
}

/// `file` and all that it imports, directly or not.
pub fn closure(tree: &Tree, file: &str) -> BTreeSet<String> {
    static SPECIFIER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?:\bfrom\s*|\bimport\s*\(?\s*|\brequire\(\s*)["']([^"'\n]+)["']"#)
            .expect("valid pattern")
    });
    let mut reached = BTreeSet::from([file.to_owned()]);
    let mut waiting = vec![file.to_owned()];
    while let Some(file) = waiting.pop().filter(|_| reached.len() < CLOSURE_LIMIT) {
        let Ok(source) = tree.read(&file) else { continue };
        let imported =
            SPECIFIER.captures_iter(source.text()).filter_map(|found| resolve(tree, &file, &found[1]));
        waiting.extend(imported.filter(|file| reached.insert(file.clone())));
    }
    reached
}
