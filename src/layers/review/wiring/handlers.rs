//! Where handlers are attached, and where a function is referred to.

use crate::layers::syntax::{Kind, Language, Node, Project, SourceFile, extension, pattern, word_offsets};

/// The value that `node` attaches as a handler, where a function is expected.
pub fn attached(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        _ if node.code.language != Language::JavaScript => None,
        Kind::Attribute if node.is_event() && takes_functions(node) => node.right(),
        Kind::Call if node.is_named("addEventListener") => node.argument(1),
        Kind::Member
            if pattern!("^on(?:click|submit|change|input|load|key(?:down|up|press))$")
                .is_match(node.name()) =>
        {
            node.assigned()
        }
        _ => None,
    }
}

/// In HTML and Vue an event's attribute holds a statement to run; in JSX and Svelte, a function.
pub fn takes_functions(attribute: Node<'_>) -> bool {
    attribute.grammar() == "jsx_attribute" || extension(&attribute.code.path) == "svelte"
}

/// Whether an event runs the code at `node`, judging by the attribute or listener around it.
pub fn is_in_event(node: Node<'_>) -> bool {
    let is_load = |place: Node<'_>| {
        place.is_named("onload")
            || place.argument(0).is_some_and(|event| event.is_named("DOMContentLoaded load"))
    };
    node.ancestors().any(|place| {
        let place = place.left().filter(|_| place.is(Kind::Assign)).unwrap_or(place);
        (place.is_event() || attached(place).is_some() || place.calls("on click change")) && !is_load(place)
    })
}

/// Whether it is the callback of a page's or a component's start.
pub fn is_start(callback: Node<'_>) -> bool {
    callback.passed_to().is_some_and(|call| match call.name() {
        "useEffect" => call.argument(1).is_some_and(|dependencies| dependencies.text() == "[]"),
        "addEventListener" => call.argument(0).is_some_and(|event| event.is_named("DOMContentLoaded load")),
        name => matches!(name, "onMounted" | "onMount"),
    })
}

/// Whether the code at `node` runs at the start and never again. Svelte's `$:` runs again.
pub fn runs_once(node: Node<'_>) -> bool {
    node.statement().is(Kind::Statement) && !is_in_event(node) && node.function().is_none_or(is_start)
}

/// Named functions that are not given to anything where they are defined.
pub fn is_standalone(function: Node<'_>) -> bool {
    let holder = function.parent().map(Node::grammar).unwrap_or_default();
    let is_vue_method =
        function.ancestors().nth(1).is_some_and(|option| option.is(Kind::Pair) && option.is_named("methods"));
    let is_view_method =
        function.ancestors().any(|class| class.is(Kind::Class) && class.all(Kind::Tag).next().is_some())
            && !pattern!("^(?:render$|constructor|component|getDerived|should)").is_match(function.name());
    function.grammar() == "function_declaration"
        || (function.naming().is_some_and(|name| name.is(Kind::Name))
            && (holder == "variable_declarator"
                || function.passed_to().is_some_and(|hook| hook.is_named("useCallback"))))
        || is_vue_method
        || (is_view_method && function.function().is_none() && !function.name().is_empty())
}

/// Where the function's own file refers to it.
pub fn callers(function: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    function.naming().into_iter().flat_map(Node::reads).filter(move |read| !function.contains(*read))
}

/// Whether anything but the function itself, a comment or an import names it.
pub fn is_mentioned(project: &Project, function: Node<'_>) -> bool {
    let Some(name) = function.naming() else { return true };
    if callers(function).next().is_some() {
        return true;
    }
    let is_module = function.code.is_component() || function.code.all(Kind::Import).next().is_some();
    let is_private = name.is(Kind::Name)
        && (function.function().is_some()
            || (is_module
                && !function.code.text().contains(&format!("export function {}", name.text()))
                && !function.code.text().contains(&format!("export const {}", name.text()))));
    let mentions = |file: &SourceFile| {
        let is_own = file.path == function.code.path;
        let is_elsewhere = |at: &usize| match is_own {
            true => !function.range().contains(at) && !name.range().contains(at),
            // Another file reaches a method through a reference to its component.
            false => name.is(Kind::Name) || file.text()[..*at].ends_with('.'),
        };
        (is_own || !is_private)
            && word_offsets(file.text(), name.text()).filter(is_elsewhere).any(|at| is_code(file, at))
    };
    let is_offered = function
        .inside(Kind::Export)
        .is_some_and(|export| function.code.is_component() || export.text().starts_with("export default"));
    is_offered || project.files.iter().any(mentions)
}

/// Whether the code at `node` is in a function that nothing runs, or that only such functions call.
pub fn is_dead(project: &Project, node: Node<'_>, depth: usize) -> bool {
    node.ancestors().filter(|outer| outer.is(Kind::Function) && is_standalone(*outer)).any(|function| {
        let callers: Vec<_> = callers(function).collect();
        let is_named_abroad = || {
            project.files.iter().any(|file| {
                file.path != node.code.path && word_offsets(file.text(), function.name()).next().is_some()
            })
        };
        match callers.is_empty() {
            true => !is_mentioned(project, function),
            false => {
                depth > 0
                    && callers.iter().all(|caller| is_dead(project, *caller, depth - 1))
                    && !is_named_abroad()
            }
        }
    })
}

/// Whether the text at this offset is neither a comment nor an import.
pub fn is_code(file: &SourceFile, at: usize) -> bool {
    let start = file.source.line_start(file.source.line_of(at)).unwrap_or(at);
    let before = &file.text()[start..at];
    before.len() > 300 || !pattern!(r"^\s*(?:\*|import\b)|(?:^|\s)//|/\*[^/]*$|<!--[^>]*$").is_match(before)
}
