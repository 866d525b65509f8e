use super::{ImportGraph, handlers};
use crate::layers::Rule;
use crate::layers::syntax::{Code, Kind, Node, Project, SourceFile, extension, pattern, word_offsets};
use crate::record::{Finding, Layer, Severity};

pub const RULE: Rule = Rule {
    id: "missing-element",
    layer: Layer::Review,
    severity: Severity::Error,
    summary: "A script uses an element id that no page has.",
    explanation: "The script looks an element up by an id that is in none of the pages that load it, and \
        that no code creates. It then uses the result unchecked, so it throws and the rest does not \
        run.\n\nA lookup that is checked first, an id that may be put together at run time and code that \
        nothing calls stay quiet. Correct the id, or add the element.",
};

pub fn check(project: &Project, import_graph: &ImportGraph<'_>) -> Vec<Finding> {
    project.search(pattern!(r"getElementById|querySelector\("), |code| {
        let lookups = code.all(Kind::Call).filter_map(|call| Some((call, looked_up_id(call)?)));
        let mut lookups = lookups
            .map(|(call, id)| (call, id, unchecked_uses(call)))
            .filter(|(.., uses)| !uses.is_empty())
            .peekable();
        if lookups.peek().is_none() {
            return Vec::new();
        }
        let pages = import_graph.pages_running(project, &code.path);
        let is_elsewhere = |file: &SourceFile| {
            is_whole_page(file) && pages.iter().all(|page| page.path != file.path && is_static(page))
        };
        let exists = |id: &str| project.files.iter().any(|file| !is_elsewhere(file) && may_create(file, id));
        let missing = lookups.filter(|(_, id, _)| !pages.is_empty() && !exists(id));
        let is_live =
            |used: &Node<'_>| !handlers::is_dead(project, *used, 3) && awaited_ids(*used).all(exists);
        let live = |uses: Vec<_>| uses.into_iter().find(is_live);
        missing.filter_map(|(call, id, uses)| Some(finding(call, id, live(uses)?, &pages))).collect()
    })
}

fn looked_up_id(call: Node<'_>) -> Option<&str> {
    let written = call
        .argument(0)
        .filter(|_| call.receiver().is_some_and(|owner| owner.text() == "document"))?
        .literal()?;
    let id = match call.name() {
        "getElementById" => written,
        "querySelector" => written.strip_prefix('#')?,
        _ => return None,
    };
    // Django, ASP.NET and Next.js make ids of their own.
    (pattern!(r"^#?[\w-]+$").is_match(id) && !pattern!("^(?:id_|__)").is_match(id)).then_some(id)
}

/// The ids of the elements whose presence is tested on the way to `node`.
fn awaited_ids(node: Node<'_>) -> impl Iterator<Item = &str> {
    let exits = node.ancestors().filter(|outer| outer.is(Kind::Block)).flat_map(Node::children);
    let exits = exits.filter(move |exit| exit.precedes(node) && exit.all(Kind::Return).next().is_some());
    let tests = node.ancestors().chain(exits).filter(|test| test.is(Kind::If)).filter_map(Node::condition);
    tests.flat_map(|test| test.all(Kind::Name)).filter_map(|name| looked_up_id(name.value().of(Kind::Call)?))
}

/// Where the element is used with no check that it was found.
fn unchecked_uses(lookup: Node<'_>) -> Vec<Node<'_>> {
    let is_used = |element: &Node<'_>| {
        let access = element.inside(Kind::Member).filter(|member| member.left() == Some(*element));
        let is_optional = access.is_some_and(|member| {
            member.text().get(element.text().len()..).is_some_and(|rest| rest.contains("?."))
        });
        let is_conditional = element.ancestors().any(|outer| {
            matches!(outer.kind(), Kind::Try | Kind::Conditional)
                || outer.operator() == "&&"
                || (outer.is(Kind::If)
                    && outer.condition().is_some_and(|test| {
                        pattern!(r"getElementById|querySelector|location|typeof").is_match(test.text())
                    }))
        });
        let is_mounted = element.passed_to().is_some_and(|call| call.is_named("createRoot"));
        (access.is_some() || is_mounted) && !is_optional && !is_conditional
    };
    let Some(variable) = lookup.inside(Kind::Assign).and_then(|assign| assign.left()?.of(Kind::Name)) else {
        return Vec::from_iter(Some(lookup).filter(is_used));
    };
    let is_checked = variable.reads().any(|read| read.access().is_none() && read.passed_to().is_none());
    variable.reads().filter(is_used).filter(|_| !is_checked && variable.only_write().is_some()).collect()
}

fn is_whole_page(file: &SourceFile) -> bool {
    extension(&file.path) == "html"
        && pattern!("(?i)<(?:!doctype|html)").is_match(file.text())
        && !file.text().contains("{%")
}

fn is_static(page: &Code) -> bool {
    extension(&page.path) == "html" && !page.text().contains("{%")
}

/// Whether the file has the id, holds it as a string for something other than a lookup, or builds ids like it.
fn may_create(file: &SourceFile, id: &str) -> bool {
    let text = file.text();
    let names_it = word_offsets(text, id).any(|at| {
        let before = &text[text.floor_char_boundary(at.saturating_sub(60))..at];
        let is_whole = text[at + id.len()..].starts_with(['"', '\'', '`', '\\', ' ', '>', '/']);
        let is_id = pattern!(r#"(?i)id\s*[=:]\s*\{?\\?["'`]?$"#).is_match(before);
        let is_other_use = pattern!(
            r"(?:getElementById\(\s*|getItem\(|setItem\(|addEventListener\(",
            r#"|\b(?:class|className|for|name|type|value|placeholder)=)["'`]$"#
        )
        .is_match(before);
        is_whole
            && handlers::is_code(file, at)
            && (is_id || (before.ends_with(['"', '\'', '`']) && !is_other_use))
    });
    let templates = pattern!(
        r#"\bid\s*[=:]\s*\{?["'`]([\w-]*)(?:\$\{[^}]*\}|\{\{[^}]*\}\}|<[?%][^>]*>"#,
        r#"|["'] *\+ *[\w.]+(?: *\+ *["'])?)([\w-]*)"#
    );
    names_it
        || templates.captures_iter(text).any(|parts| {
            parts[1].len() + parts[2].len() > 0 && id.starts_with(&parts[1]) && id.ends_with(&parts[2])
        })
}

fn finding(lookup: Node<'_>, id: &str, used: Node<'_>, pages: &[&Code]) -> Finding {
    let failure = format!(
        "No element has the id `{id}`, so the script throws where it uses it and the rest does not run."
    );
    let mut finding = RULE.finding(&format!("{} {id}", lookup.code.path), lookup.location(), failure);
    finding.evidence.trace = vec![used.clue("The missing element is used here.")];
    let plain = |id: &str| id.replace(['-', '_', '#'], "").to_lowercase();
    let ids = pages.iter().flat_map(|page| page.all(Kind::Tag)).filter_map(|tag| tag.attribute_text("id"));
    let distance = |other: &&str| strsim::damerau_levenshtein(&plain(other), &plain(id));
    let near: Vec<_> = ids.filter(|other| distance(other) <= id.len() / 4).collect();
    let Some(meant) = near.iter().copied().min_by_key(distance) else { return finding };
    let is_certain = distance(&meant) == 0
        || (distance(&meant) == 1
            && near.iter().all(|other| *other == meant)
            && !lookup.code.text().contains(&format!("{meant}'"))
            && !lookup.code.text().contains(&format!("{meant}\"")));
    let edit = lookup
        .argument(0)
        .filter(|_| is_certain)
        .map(|written| written.replaced_by(&written.text().replace(id, meant)));
    edit.into_iter().fold(finding.suggest(format!("Did you mean `{meant}`?")), Finding::edit)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::review::testing::reported;

    const PAGE: (&str, &str) =
        ("index.html", r#"<!doctype html><p id="clock"></p><script src="clock.js"></script>"#);
    const CODE: &str = "document.getElementById('time').textContent = Date.now();";

    #[test]
    fn fires_on_an_id_that_the_page_lacks() {
        assert_eq!(reported(&RULE, &[PAGE, ("clock.js", CODE)]), ["clock.js:1"]);
    }

    #[test]
    fn is_quiet_when_the_lookup_is_checked() {
        let code = CODE.replace(").textContent = Date.now()", ")?.append(Date.now())");
        assert!(reported(&RULE, &[PAGE, ("clock.js", &code)]).is_empty());
    }
}
