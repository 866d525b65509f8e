use super::ImportGraph;
use crate::layers::Rule;
use crate::layers::syntax::{Code, Import, Kind, Language, Node, Project, imports, pattern};
use crate::record::{Finding, Layer, Severity};
use crate::repo::ImportTarget;

pub const RULE: Rule = Rule {
    id: "missing-export",
    layer: Layer::Review,
    severity: Severity::Error,
    summary: "A file is asked for a name that it does not export.",
    explanation: "The import resolves to one of the project's modules, which has no such named or default \
        export, and the name is used as a value.\n\nTypes, CommonJS modules and modules with `export *` \
        stay quiet. Export the name, or import the one that exists.",
};

pub fn check(project: &Project, import_graph: &ImportGraph<'_>) -> Vec<Finding> {
    project.search(pattern!("import"), |code| {
        let missing = |import: Import<'_>| {
            let ImportTarget::File(path) = import_graph.resolver.resolve(&import) else { return None };
            let module = project.file(path)?.code().first().filter(|module| lists_its_exports(module))?;
            let taken = import
                .at
                .all(Kind::Name)
                .filter(|local| local.write().is_some() && local.reads().any(is_value));
            let absent = taken
                .filter_map(|local| Some((local, wanted(local)?)))
                .filter(|(_, name)| !exports(module, name));
            Some(absent.map(|(local, name)| finding(local, name, module)).collect::<Vec<_>>())
        };
        let statements = imports(code).into_iter().filter(|import| {
            import.at.is(Kind::Import)
                && !import.specifier.contains('?')
                && !import.at.text().starts_with("import type")
        });
        statements.filter_map(missing).flatten().collect()
    })
}

fn lists_its_exports(module: &Code) -> bool {
    let is_open =
        pattern!(r"export (?:type )?\* from|\bexports\b|export =|export declare").is_match(module.text());
    module.language == Language::JavaScript && module.whole && !module.is_markup() && !is_open
}

fn is_value(read: Node<'_>) -> bool {
    read.grammar() != "type_identifier" && read.parent().is_some_and(|parent| !parent.is(Kind::Other))
}

/// The export that an imported name stands for.
fn wanted(local: Node<'_>) -> Option<&str> {
    let clause = local.parent()?;
    match clause.grammar() {
        "import_clause" => Some("default"),
        "import_specifier" => clause.field("name").map(Node::text),
        _ => None,
    }
}

fn exports(module: &Code, name: &str) -> bool {
    module.all(Kind::Export).any(|export| {
        if export.text().contains("export default") && export.field("source").is_none() {
            return name == "default";
        }
        let head = export
            .descendants()
            .find(|part| matches!(part.kind(), Kind::Block | Kind::Parameters))
            .map_or(export.range().end, |body| body.range().start);
        let is_listed = crate::layers::syntax::word_offsets(&module.text()[export.range().start..head], name)
            .next()
            .is_some();
        is_listed
            || export.all(Kind::Name).any(|declared| declared.text() == name && declared.function().is_none())
    })
}

fn finding(local: Node<'_>, name: &str, module: &Code) -> Finding {
    let what =
        if name == "default" { "no default export".to_owned() } else { format!("no export named `{name}`") };
    let failure = format!("{} has {what}, so this file fails to load.", module.path);
    let finding = RULE.finding(&format!("{} {name}", module.path), local.location(), failure);
    let is_default = module.all(Kind::Export).any(|export| {
        export.text().starts_with("export default")
            && export.descendants().take(3).any(|part| part.text() == name)
    });
    let list = local
        .ancestors()
        .find(|list| list.grammar() == "import_clause")
        .filter(|list| list.all(Kind::Name).count() == 1);
    match list {
        Some(list) if name == "default" && exports(module, local.text()) => {
            finding.edit(list.replaced_by(&format!("{{ {} }}", local.text())))
        }
        Some(list) if is_default => finding.edit(list.replaced_by(name)),
        _ => finding,
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::review::testing::reported;

    const DATES: (&str, &str) = (
        "dates.js",
        "export function formatDate() {}
        function parseDate() {}",
    );
    const CODE: &str = "import { parseDate } from './dates.js';
        console.log(parseDate('today'));";

    #[test]
    fn fires_on_a_name_that_the_module_keeps_to_itself() {
        assert_eq!(reported(&RULE, &[DATES, ("main.js", CODE)]), ["main.js:1"]);
    }

    #[test]
    fn is_quiet_on_an_export_under_another_name() {
        let code = CODE.replace("{ parseDate }", "{ formatDate as parseDate }");
        assert!(reported(&RULE, &[DATES, ("main.js", &code)]).is_empty());
    }
}
