use super::import_graph::script_addresses;
use super::{ImportGraph, handlers};
use crate::layers::Rule;
use crate::layers::syntax::{Code, Kind, Language, Node, Project, SourceFile, among, pattern, word_offsets};
use crate::record::{Finding, Layer, Severity};
use crate::text;

pub const RULE: Rule = Rule {
    id: "missing-handler",
    layer: Layer::Review,
    severity: Severity::Error,
    summary: "A control's handler does not exist.",
    explanation: "An event is wired to a name that nothing defines, or that only a module defines where an \
        inline `onclick` cannot see it, so using the control throws.\n\nThe browser's own functions stay \
        quiet. If the page loads an unknown outside script, the finding is undecided. Correct the name, or \
        define the function.",
};

const BUILT_IN: &str = "alert confirm prompt print open close focus blur stop scroll scrollTo scrollBy \
    fetch require setTimeout setInterval clearTimeout clearInterval requestAnimationFrame \
    cancelAnimationFrame parseInt parseFloat isNaN isFinite encodeURI encodeURIComponent decodeURI \
    decodeURIComponent escape unescape eval atob btoa structuredClone queueMicrotask getComputedStyle \
    getSelection matchMedia postMessage addEventListener removeEventListener dispatchEvent arguments event \
    this jQuery gtag ga fbq plausible swal navigateTo nextTick if return function void";
/// An inline handler also sees its element's and its form's methods.
const ELEMENT_METHODS: &str = "submit reset select click remove play pause";

pub fn check(project: &Project, _: &ImportGraph<'_>) -> Vec<Finding> {
    project.search(pattern!(r"\bon[a-zA-Z:]+\s*=|@\w|v-on:|addEventListener"), |code| {
        let names = code
            .root()
            .descendants()
            .filter(|_| code.whole && code.language == Language::JavaScript)
            .flat_map(wired_names);
        names
            .filter(|(at, name)| {
                !(among(name, BUILT_IN) || (is_inline(*at) && among(name, ELEMENT_METHODS)))
                    && name.starts_with(char::is_lowercase)
            })
            .filter_map(|(at, name)| missing(project, at, name))
            .collect()
    })
}

/// The functions that `node` wires to an event.
fn wired_names(node: Node<'_>) -> Vec<(Node<'_>, &str)> {
    if node.is(Kind::Text) && node.ancestors().any(|script| script.is(Kind::Script)) {
        let inline = pattern!(r#"\son(?:click|change|input|submit)=["'](\w+)\("#).captures_iter(node.text());
        return inline.filter_map(|call| Some((node, call.get(1)?.as_str()))).collect();
    }
    if let Some(callee) = misspelt_callee(node) {
        return vec![(callee, callee.text())];
    }
    let Some(handler) = handlers::attached(node).or_else(|| node.right().filter(|_| node.is_event())) else {
        return Vec::new();
    };
    let is_function =
        handler.is(Kind::Name) && (handlers::attached(node).is_some() || node.code.is_component());
    let is_short = node.is(Kind::Attribute) || handler.all(Kind::Statement).count() <= 1;
    let callees = handler.all(Kind::Call).filter(|_| is_short).filter_map(|call| call.left()?.of(Kind::Name));
    let names = callees.chain(is_function.then_some(handler));
    names
        .filter(|name| name.writes().next().is_none() || is_inline(*name))
        .map(|name| (name, name.text()))
        .collect()
}

/// A call of an undeclared name that is one letter away from a function of the same file.
fn misspelt_callee(call: Node<'_>) -> Option<Node<'_>> {
    let callee = call
        .of(Kind::Call)?
        .left()?
        .of(Kind::Name)
        .filter(|callee| callee.text().len() > 6 && callee.writes().next().is_none())?;
    let is_near = |function: Node<'_>| strsim::damerau_levenshtein(function.name(), callee.text()) == 1;
    let may_be_global = !callee.text().contains(char::is_uppercase) || among(callee.text(), BUILT_IN);
    (!may_be_global && call.code.all(Kind::Function).any(is_near)).then_some(callee)
}

/// Whether it stands in plain HTML's attribute, which sees only globals.
fn is_inline(at: Node<'_>) -> bool {
    at.is(Kind::Text)
        || (!at.code.is_component()
            && at.ancestors().any(|node| node.is_event() && !handlers::takes_functions(node)))
}

fn missing(project: &Project, at: Node<'_>, name: &str) -> Option<Finding> {
    let code = at.code;
    let is_private = code.is_component()
        || (!is_inline(at) && !code.is_markup() && code.all(Kind::Import).next().is_some());
    let imports_by_itself = || {
        project.own_files().any(|file| {
            pattern!(r"defineNuxtConfig|unplugin-auto-import|\.mixin\(|declare global").is_match(file.text())
                && file.text().contains(name)
                || file.path.contains("nuxt.config")
        })
    };
    let definers: Vec<_> = project
        .files
        .iter()
        .filter(|file| (!is_private || file.path == code.path) && defines(file, name, code.is_component()))
        .collect();
    if is_private
        && (imports_by_itself() || pattern!(r"\bmixins\b|\bextends:|<script[^>]* src=").is_match(code.text()))
    {
        return None;
    }
    let failure = match definers[..] {
        [] => format!("`{name}` is used here but is not defined anywhere, so this throws an error."),
        [file] if is_inline(at) && is_hidden_in(file, name) => {
            format!(
                "`{name}` is not global where {} defines it, so this inline handler cannot see it and \
                    throws an error.",
                file.path
            )
        }
        _ => return None,
    };
    let line = at.line()
        + at.text()
            .find(&format!("{name}("))
            .map_or(0, |offset| at.text()[..offset].matches('\n').count() as u32);
    let mut finding = RULE.finding(
        &format!("{} {name}", code.path),
        crate::record::Location::line(&code.path, line),
        failure,
    );
    if let Some(meant) = meant(project, code, name).filter(|_| definers.is_empty()) {
        finding = finding.suggest(format!("Did you mean `{meant}`?"));
        if at.is(Kind::Name) && strsim::damerau_levenshtein(&meant.to_lowercase(), &name.to_lowercase()) <= 1
        {
            finding = finding.edit(at.replaced_by(meant));
        }
    }
    let pages = project
        .own_files()
        .flat_map(SourceFile::code)
        .filter(|page| page.path == code.path || (!code.is_markup() && page.is_markup()));
    let stranger = pages
        .flat_map(script_addresses)
        .find(|src| !is_private && definers.is_empty() && is_unknown_script(project, src));
    Some(match stranger {
        Some(src) => {
            finding.undecided(format!("The page loads {}, which might define it.", text::clip(src, 80)))
        }
        None => finding,
    })
}

/// Whether the name stands anywhere but in a call or in a handler's place. A component's template has
/// ways of its own to bring in a name.
fn defines(file: &SourceFile, name: &str, in_component: bool) -> bool {
    let text = file.text();
    word_offsets(text, name)
        .filter(|at| {
            handlers::is_code(file, *at)
                || text[..*at].rsplit('\n').next().is_some_and(|line| line.contains("import"))
        })
        .any(|at| {
            let before = &text[text.floor_char_boundary(at.saturating_sub(200))..at];
            let after = &text[at + name.len()..];
            let is_declared = pattern!(r"(?:\bfunction[ *]*|\b(?:var|let|const|class) +)$").is_match(before)
                || pattern!(r#"^['"]?\]?\s*(?:=[^=]|:)"#).is_match(after);
            let is_wired = pattern!(r#"(?:@|v-on:|\bon:?)[\w.|:-]+=["{][^"]*$"#)
                .is_match(before.rsplit('\n').next().unwrap_or_default());
            let is_exported = pattern!(r"(?:assign\(|export)[^;]*\{[^;]*$").is_match(before);
            is_declared || is_exported || (in_component && !is_wired) || file.source.is_minified()
        })
}

/// Whether the one definition is in a module or inside a function, and is never put on `window`.
fn is_hidden_in(file: &SourceFile, name: &str) -> bool {
    let is_published = pattern!(r"(?:window|globalThis|self|global)(?:\[|,)").is_match(file.text())
        || file.text().contains(&format!(".{name} ="));
    let is_module = |script: Node<'_>| {
        let tag = script.code.all(Kind::Tag).filter(|tag| tag.precedes(script)).last();
        script.children().any(|top| matches!(top.kind(), Kind::Import | Kind::Export))
            || tag.is_some_and(|tag| tag.attribute_text("type") == Some("module"))
    };
    let functions = file
        .code()
        .iter()
        .filter(|code| code.whole && code.language == Language::JavaScript)
        .flat_map(|code| code.all(Kind::Function));
    let mut definitions = functions.filter(|function| function.name() == name).peekable();
    let is_hidden = |function: Node<'_>| {
        handlers::is_standalone(function)
            && (function.function().is_some()
                || function.ancestors().any(|script| script.is(Kind::Script) && is_module(script)))
    };
    !is_published && definitions.peek().is_some() && definitions.all(is_hidden)
}

fn is_unknown_script(project: &Project, src: &str) -> bool {
    let known = pattern!(
        r"(?i)bootstrap|tailwind|jquery|font-?awesome|chart|react|vue|alpine|htmx|lucide",
        r"|feather|gsap|aos|swiper|three|google|firebase|supabase|stripe|axios|marked|popper",
        r"|leaflet"
    );
    let name = src.split('?').next().unwrap_or(src).rsplit('/').next().unwrap_or(src);
    let is_outside = src.contains("//")
        || !project.files.iter().any(|file| name.contains(file.path.rsplit('/').next().unwrap_or_default()));
    is_outside && !known.is_match(src)
}

fn meant<'a>(project: &'a Project, code: &'a Code, name: &str) -> Option<&'a str> {
    let scripts = project.own_files().flat_map(SourceFile::code).filter(|other| {
        other.path == code.path
            || (code.is_markup()
                && script_addresses(code).any(|src| other.path.ends_with(src.trim_start_matches(['.', '/']))))
    });
    let names = scripts.flat_map(|script| script.all(Kind::Function)).map(Node::name);
    let distance = |other: &&str| strsim::damerau_levenshtein(&other.to_lowercase(), &name.to_lowercase());
    names.filter(|other| distance(other) <= name.len() / 4).min_by_key(distance)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::review::testing::reported;

    const PAGE: &str = r#"<!doctype html>
        <button onclick="printTicket()">Print</button>"#;

    #[test]
    fn fires_on_a_function_that_nothing_defines() {
        assert_eq!(reported(&RULE, &[("index.html", PAGE)]), ["index.html:2"]);
    }

    #[test]
    fn is_quiet_on_a_function_of_the_browser() {
        let page = PAGE.replace("printTicket", "print");
        assert!(reported(&RULE, &[("index.html", &page)]).is_empty());
    }
}
