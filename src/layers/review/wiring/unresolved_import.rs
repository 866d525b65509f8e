use super::Reach;
use crate::layers::Rule;
use crate::layers::syntax::{
    Import, Kind, Language, Node, Project, Target, among, extension, folder_of, imports, pattern,
    word_offsets,
};
use crate::record::{Finding, Layer, Severity};

pub const RULE: Rule = Rule {
    id: "unresolved-import",
    layer: Layer::Review,
    severity: Severity::Error,
    summary: "An import names a file or a package that is not there.",
    explanation: "The file does not exist, or its name differs in letter case, which works on macOS and Windows \
        and fails on Linux. A package counts if neither `package.json` nor the lock file lists it.\n\nGenerated \
        and ignored files, type imports and imports inside `try` stay quiet. Correct the path, or add the file or \
        the package.",
};

const NODE_MODULES: &str = "assert async_hooks buffer child_process cluster console constants crypto dgram dns events fs \
    http http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream \
    string_decoder timers tls tty url util v8 vm worker_threads zlib";
/// Runtimes and frameworks supply these, with all below them.
const SUPPLIED: &str =
    "bun k6 server-only client-only meteor @site @theme @theme-original @generated @docusaurus @ember";

pub fn check(project: &Project, reach: &Reach<'_>) -> Vec<Finding> {
    project.search(pattern!("import|require|include|export"), |code| {
        let is_needed = |import: &Import<'_>| {
            let is_optional = import.at.ancestors().any(|outer| {
                outer.is(Kind::Try) || (outer.is(Kind::If) && code.language != Language::JavaScript)
            });
            !is_optional
                && !is_for_types(import)
                && !pattern!("^(?:import|export) type ").is_match(import.at.text())
                && !import.at.text().starts_with('@')
        };
        let unresolved = |import: Import<'_>| match reach.resolver.resolve(&import) {
            Target::File(_) => None,
            Target::OtherCase(file) => Some(other_case(&import, file)),
            Target::Missing(place) => missing(project, &import, &place),
            Target::Outside => unlisted(project, &import),
        };
        imports(code).into_iter().filter(is_needed).filter_map(unresolved).collect()
    })
}

/// TypeScript erases an import whose names are used only as types.
fn is_for_types(import: &Import<'_>) -> bool {
    let code = import.at.code;
    let is_type = |local: Node<'_>| {
        local.reads().all(|read| read.grammar() == "type_identifier" || import.at.contains(read))
            && word_offsets(code.text(), local.text()).any(|at| !import.at.range().contains(&at))
    };
    let mut locals = import.at.all(Kind::Name).filter(|local| local.write().is_some()).peekable();
    matches!(extension(&code.path), "ts" | "tsx") && locals.peek().is_some() && locals.all(is_type)
}

fn finding(import: &Import<'_>, failure: String) -> Finding {
    RULE.finding(&format!("{} {}", import.at.code.path, import.specifier), import.written.location(), failure)
}

fn other_case(import: &Import<'_>, file: &str) -> Finding {
    let specifier = import.specifier;
    let failure = format!(
        "`{specifier}` differs in letter case from {file}, so the import fails on Linux, where sites are built and served."
    );
    let respelt = pattern!(r"[^/.]+").replace_all(specifier, |part: &regex::Captures<'_>| {
        file.rsplit(['/', '.'])
            .find(|actual| actual.eq_ignore_ascii_case(&part[0]))
            .unwrap_or(&part[0])
            .to_owned()
    });
    let finding = finding(import, failure).suggest(format!("Write `{respelt}`."));
    // Python's `import Module` also names the variable.
    match respelt != specifier && import.at.grammar() != "import_statement"
        || import.at.code.language == Language::JavaScript
    {
        true => finding.edit(import.written.replaced_by(&import.written.text().replace(specifier, &respelt))),
        false => finding,
    }
}

fn missing(project: &Project, import: &Import<'_>, place: &str) -> Option<Finding> {
    let is_generated = pattern!(r"(?i)generated|\.gen\b|[$+]types|(?:^|/)(?:dist|build|out|pkg|vendor|node_modules|\.\w[^/]*)(?:/|$)|_pb2|_version$").is_match(place);
    let lists_it = |list: &String| {
        let Some(below) = place.strip_prefix(list.trim_end_matches(".gitignore")) else { return false };
        let mut ignored = ignore::gitignore::GitignoreBuilder::new("");
        let Ok(source) = project.source(list) else { return false };
        source.text().lines().for_each(|line| drop(ignored.add_line(None, line)));
        let spellings =
            ["", ".js", ".ts", ".json", ".py", "/index.js"].map(|ending| format!("{below}{ending}"));
        ignored.build().is_ok_and(|ignored| {
            spellings.iter().any(|path| {
                !path.starts_with('/') && ignored.matched_path_or_any_parents(path, false).is_ignore()
            })
        })
    };
    let is_ignored = project.tree.files().iter().filter(|path| path.ends_with(".gitignore")).any(lists_it);
    let failure = format!(
        "`{}` is imported, but the project has no such file, so this one cannot load.",
        import.specifier
    );
    (!is_generated && !is_ignored && !import.specifier.contains('!')).then(|| finding(import, failure))
}

fn unlisted(project: &Project, import: &Import<'_>) -> Option<Finding> {
    let code = import.at.code;
    let package = pattern!(r"^(?:@[a-z][\w.-]*/)?[a-z][\w.-]*(?:/|$)")
        .find(import.specifier)?
        .as_str()
        .trim_end_matches('/');
    if code.language != Language::JavaScript
        || (code.is_markup() && !code.is_component())
        || among(package, NODE_MODULES)
        || among(package.split('/').next()?, SUPPLIED)
        || code.path.contains("supabase/functions")
    {
        return None;
    }
    let files = project.tree.files();
    let above = |path: &&String| code.path.starts_with(folder_of(path));
    let has_manifest = files.iter().filter(above).any(|path| path.ends_with("package.json"));
    // Any of these can give the name a meaning: a manifest, a lock file, an alias or an import map.
    let is_setting = |path: &&String| {
        pattern!(r"package\.json$|[.-]lock\b|config[\w.]*$|deno\.json|import_?map|\.html$").is_match(path)
            && **path != code.path
    };
    let scope = package.split('/').next().unwrap_or(package);
    let names_it = |path: &String| {
        let needle = if path.contains("lock") || path.ends_with("package.json") { package } else { scope };
        project.source(path).map_or(path.contains("lock") && !path.ends_with(".lockb"), |source| {
            source.text().contains(needle)
        })
    };
    let is_folder =
        || files.iter().any(|path| path.split(['/', '.']).any(|part| part == scope.trim_start_matches('@')));
    if !has_manifest
        || project.tree.git().is_some_and(|git| !git.prefix().is_empty())
        || files.iter().filter(is_setting).any(names_it)
        || is_folder()
    {
        return None;
    }
    let failure = format!(
        "The package `{package}` is imported but is not a dependency, so this file cannot load after a clean install."
    );
    let finding = RULE
        .finding(package, import.written.location(), failure)
        .suggest(format!("Add `{package}` to package.json."));
    let is_locked = files.iter().filter(above).any(|path| {
        pattern!(r"(?:package-lock\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lock)$").is_match(path)
            && project.source(path).is_ok_and(|lock| lock.text().len() > 500)
    });
    // Beside Bun's binary lock file, which cannot be read, npm's is often stale.
    Some(if is_locked && !files.iter().any(|path| path.ends_with("bun.lockb")) {
        finding
    } else {
        finding.undecided("Without a lock file, another package may bring it in.")
    })
}
