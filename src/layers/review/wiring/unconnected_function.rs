use super::import_graph::script_addresses;
use super::{ImportGraph, display, handlers};
use crate::layers::Rule;
use crate::layers::syntax::{Code, Kind, Language, Node, Project, among, pattern, stem, word_offsets};
use crate::record::{Finding, Layer, Severity};
use crate::redact::named::words;
use crate::text;

pub const RULE: Rule = Rule {
    id: "unconnected-function",
    layer: Layer::Review,
    severity: Severity::Error,
    summary: "A function that the page depends on is never called.",
    explanation: "Nothing refers to the function, and the page shows the result: it alone updates a value \
        that is on screen, or it is named after a button or a form that has no handler.\n\nAn unused helper \
        that breaks nothing stays quiet. Call the function where its inputs change, or attach it to its \
        control.",
};

pub fn check(project: &Project, _: &ImportGraph<'_>) -> Vec<Finding> {
    let pages =
        project.search(pattern!("<(?:button|form)"), |code| Vec::from_iter(code.is_markup().then_some(code)));
    project.search(pattern!(""), |code| {
        let is_loaded_by = |page: &&Code| {
            page.path == code.path || script_addresses(page).any(|src| stem(src) == stem(&code.path))
        };
        let pages: Vec<_> = pages.iter().copied().filter(is_loaded_by).collect();
        let functions =
            code.all(Kind::Function).filter(|_| code.whole && code.language == Language::JavaScript);
        let unused = functions.filter(|function| {
            handlers::is_standalone(*function)
                && !function.name().starts_with(char::is_uppercase)
                && handlers::callers(*function).next().is_none()
        });
        // Searching every file for the name is the slow part, so it comes last.
        let reported = |function| {
            finding(project, &pages, function).filter(|_| !handlers::is_mentioned(project, function))
        };
        unused.filter_map(reported).collect()
    })
}

fn finding<'a>(project: &'a Project, pages: &[&'a Code], function: Node<'a>) -> Option<Finding> {
    let name = function.name();
    let (result, trace) = match display::owned_by(project, function) {
        Some(display) => (
            format!("`{}` never changes on the page", display.name),
            vec![display.write.clue("Only this updates it."), display.shown.clue("It is shown here.")],
        ),
        None => {
            let control = idle_control(project, pages, function)?;
            let result = match control.is_named("form") {
                true => "submitting the form does not run it".to_owned(),
                false => format!("the \"{}\" button does nothing", text::clip(&label(control), 40)),
            };
            (result, vec![control.clue("This has no handler.")])
        }
    };
    let failure = format!("`{name}` is defined but never called, so {result}.");
    let mut finding =
        RULE.finding(&format!("{} {name}", function.code.path), function.naming()?.location(), failure);
    finding.evidence.trace = trace;
    Some(finding.suggest(format!("Call `{name}` from the handler that should cause it.")))
}

/// A button or form without a handler, which the function is named after.
fn idle_control<'a>(project: &'a Project, pages: &[&'a Code], function: Node<'a>) -> Option<Node<'a>> {
    let mut deed = words(function.name());
    deed.retain(|word| !among(word, "handle on click handler button btn to"));
    let is_suspect = |tag: &Node<'a>| is_named_after(*tag, &deed) && is_bare(*tag);
    let own_tags = || function.body().all(Kind::Tag);
    if function.code.is_component() || (!function.code.is_markup() && own_tags().next().is_some()) {
        return own_tags().filter(is_suspect).find(|tag| !is_wrapped(*tag));
    }
    let tags = pages.iter().flat_map(|page| page.all(Kind::Tag));
    tags.filter(is_suspect).find(|tag| !is_reached_by_script(project, *tag, function))
}

fn is_named_after(control: Node<'_>, deed: &[String]) -> bool {
    match control.name() {
        "form" => deed.iter().any(|word| word == "submit") && control.attribute("action").is_none(),
        "button" | "Button" if !deed.is_empty() => {
            let label = words(&label(control));
            let agrees = |word: &String| word.len() < 3 || deed.len() == 1 || deed.contains(word);
            label.first() == deed.first() && label.iter().all(agrees) && !submits(control)
        }
        _ => false,
    }
}

fn is_bare(control: Node<'_>) -> bool {
    let acts = |part: Node<'_>| {
        part.is_event()
            || part.is(Kind::Spread)
            || part.is_named("asChild disabled href ref form popovertarget use:enhance")
            || part.name().starts_with("data-bs")
    };
    !control.children().skip(1).any(acts)
}

/// Whether a link, a trigger or a handler around it acts for it.
fn is_wrapped(control: Node<'_>) -> bool {
    let mut outer = control.ancestors().filter(|node| node.is(Kind::Element)).filter_map(Node::left);
    outer.any(|outer| {
        outer.attribute("onClick").is_some()
            || pattern!("^(?:a|label|Link|NavLink)$|Trigger|Close").is_match(outer.name())
    })
}

/// In plain HTML a script can find a control by its id, its class, its tag or a data attribute.
fn is_reached_by_script(project: &Project, control: Node<'_>, unused: Node<'_>) -> bool {
    let is_put_to_use = |string: Node<'_>| {
        let variable =
            string.passed_to().and_then(|lookup| lookup.inside(Kind::Assign)?.left()?.of(Kind::Name));
        variable.is_none_or(|variable| variable.reads().any(|read| !unused.contains(read)))
    };
    let is_in_script = |name: &str| {
        let scripts = project.code_with(name).flat_map(|code| code.all(Kind::Script));
        let texts = scripts.flat_map(|script| script.all(Kind::Text)).filter(|text| !unused.contains(*text));
        texts
            .filter(|text| word_offsets(text.text(), name).next().is_some())
            .filter_map(Node::parent)
            .any(is_put_to_use)
    };
    let names = ["id", "class"].into_iter().filter_map(|name| control.attribute_text(name));
    control.text().contains("data-")
        || names.flat_map(str::split_whitespace).chain([control.name()]).any(is_in_script)
}

/// A button in a form submits it, unless it says otherwise.
fn submits(button: Node<'_>) -> bool {
    let before = &button.code.text()[..button.range().start];
    button
        .attribute_text("type")
        .map_or(before.rfind("<form") > before.rfind("</form"), |kind| kind != "button")
}

fn label(button: Node<'_>) -> String {
    let after = &button.code.text()[button.range().end..];
    let end =
        after.find(&format!("</{}", button.name())).filter(|_| !button.text().ends_with("/>")).unwrap_or(0);
    text::one_line(&pattern!(r"<[^>]*>|\{[^}]*\}+").replace_all(&after[..end], " "))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::review::testing::reported;

    const PAGE: &str = r#"<button id="add">Add</button><p id="fare">3</p>
        <script>
            let riders = 1;
            function updateFare() { document.getElementById('fare').textContent = riders * 3; }
            document.getElementById('add').addEventListener('click', () => { riders += 1; });
        </script>"#;

    #[test]
    fn fires_on_the_only_function_that_updates_a_shown_value() {
        assert_eq!(reported(&RULE, &[("index.html", PAGE)]), ["index.html:4"]);
    }

    #[test]
    fn is_quiet_on_an_unused_helper() {
        let page = PAGE.replace("document.getElementById('fare').textContent =", "return");
        assert!(reported(&RULE, &[("index.html", &page)]).is_empty());
    }
}
