use super::ImportGraph;
use crate::layers::Rule;
use crate::layers::syntax::{
    Import, Kind, Language, Node, Project, extension, imports, pattern, word_offsets,
};
use crate::record::{Finding, Layer, Severity};
use crate::repo::ImportTarget;

pub const RULE: Rule = Rule {
    id: "unresolved-import",
    layer: Layer::Review,
    severity: Severity::Error,
    summary: "An import names a file that is not there.",
    explanation: "The file does not exist, or its name differs in letter case, which works on macOS and \
        Windows and fails on Linux.\n\nGenerated and ignored files, type imports and imports inside `try` \
        stay quiet. Correct the path, or add the file.",
};

pub fn check(project: &Project, import_graph: &ImportGraph<'_>) -> Vec<Finding> {
    project.search(pattern!("import|require|include|export"), |code| {
        let unresolved = |import: Import<'_>| match import_graph.resolver.resolve(&import) {
            ImportTarget::File(_) | ImportTarget::Outside => None,
            ImportTarget::OtherCase(file) => Some(other_case(&import, file)),
            ImportTarget::Missing(place) => missing(project, &import, &place),
        };
        imports(code).into_iter().filter(is_needed).filter_map(unresolved).collect()
    })
}

/// Whether the file cannot do without it.
pub fn is_needed(import: &Import<'_>) -> bool {
    let is_script = import.at.code.language == Language::JavaScript;
    let is_optional =
        import.at.ancestors().any(|outer| outer.is(Kind::Try) || (outer.is(Kind::If) && !is_script));
    !is_optional && !is_for_types(import) && !pattern!("^(?:import|export) type ").is_match(import.at.text())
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
        "`{specifier}` differs in letter case from {file}, so the import fails on Linux, where sites are \
            built and served."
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
    let is_generated = pattern!(
        r"(?i)generated|\.gen\b|[$+]types",
        r"|(?:^|/)(?:dist|build|out|pkg|vendor|node_modules|\.\w[^/]*)(?:/|$)|_pb2|_version$"
    )
    .is_match(place);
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

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::review::testing::reported;

    const ZONES: (&str, &str) = ("zones.js", "export const zones = [];");
    const CODE: &str = "import { zones } from './Zones.js';
        console.log(zones);";

    #[test]
    fn fires_on_another_letter_case() {
        assert_eq!(reported(&RULE, &[ZONES, ("main.js", CODE)]), ["main.js:1"]);
    }

    #[test]
    fn is_quiet_when_only_the_extension_is_left_out() {
        let code = CODE.replace("./Zones.js", "./zones");
        assert!(reported(&RULE, &[ZONES, ("main.js", &code)]).is_empty());
    }
}
