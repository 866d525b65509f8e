use super::{Reach, display, handlers};
use crate::layers::Rule;
use crate::layers::syntax::{Kind, Language, Node, Project, among, pattern, word_offsets};
use crate::record::{Finding, Layer, Severity};
use crate::redact::named::words;
use crate::text;

pub const RULE: Rule = Rule {
    id: "unconnected-function",
    layer: Layer::Review,
    severity: Severity::Error,
    summary: "A function that the page depends on is never called.",
    explanation: "Nothing refers to the function, and the page shows the result: it alone updates a value that is \
        on screen, or it is named after a button or a form that has no handler.\n\nAn unused helper that breaks \
        nothing stays quiet. Call the function where its inputs change, or attach it to its control.",
};

pub fn check(project: &Project, _: &Reach<'_>) -> Vec<Finding> {
    project.search(pattern!(""), |code| {
        let functions =
            code.all(Kind::Function).filter(|_| code.whole && code.language == Language::JavaScript);
        let unused = functions.filter(|function| {
            handlers::is_standalone(*function)
                && !function.name().starts_with(char::is_uppercase)
                && !handlers::is_mentioned(project, *function)
        });
        unused.filter_map(|function| finding(project, function)).collect()
    })
}

fn finding<'a>(project: &'a Project, function: Node<'a>) -> Option<Finding> {
    let name = function.name();
    let (result, trace) = match display::owned_by(project, function) {
        Some(display) => (
            format!("`{}` never changes on the page", display.name),
            vec![display.write.clue("Only this updates it."), display.shown.clue("It is shown here.")],
        ),
        None => {
            let control = idle_control(project, function)?;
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
fn idle_control<'a>(project: &'a Project, function: Node<'a>) -> Option<Node<'a>> {
    let words = words(function.name());
    let words: Vec<_> =
        words.iter().filter(|word| !among(word, "handle on click handler button btn to")).collect();
    let verb = words.first()?;
    let is_view = function.code.is_component()
        || function.body().all(Kind::Tag).any(|tag| tag.grammar().starts_with("jsx"));
    let is_named_after = |tag: &Node<'a>| match tag.name() {
        "form" => words.iter().any(|word| *word == "submit") && tag.attribute("action").is_none(),
        "button" | "Button" => {
            let label = crate::redact::named::words(&label(*tag));
            label.first() == Some(verb)
                && label
                    .iter()
                    .skip(1)
                    .all(|word| word.len() < 3 || words.len() == 1 || words.contains(&word))
                && !submits(*tag)
        }
        _ => false,
    };
    let is_bare = |tag: &Node<'a>| {
        !tag.children().skip(1).any(|part| {
            part.is_event()
                || part.is(Kind::Spread)
                || part.is_named("asChild disabled href ref form popovertarget use:enhance")
                || part.name().starts_with("data-bs")
        })
    };
    if is_view {
        let is_wrapped = |tag: &Node<'a>| {
            let mut outer = tag
                .ancestors()
                .filter(|node| node.is(Kind::Element))
                .filter_map(Node::left)
                .filter(|outer| outer != tag);
            outer.any(|outer| {
                outer.attribute("onClick").is_some()
                    || pattern!("^(?:a|label|Link|NavLink)$|Trigger|Close").is_match(outer.name())
            })
        };
        return function
            .body()
            .all(Kind::Tag)
            .filter(is_named_after)
            .filter(is_bare)
            .find(|tag| !is_wrapped(tag));
    }
    // In plain HTML a script can reach a control by its id, its class or its tag.
    let script = function.code.path.rsplit('/').next()?;
    let pages = project
        .own_files()
        .filter(|file| file.path == function.code.path || (file.is_markup() && file.text().contains(script)));
    let is_untouched = |tag: &Node<'a>| {
        let names = ["id", "class"]
            .into_iter()
            .filter_map(|name| tag.attribute_text(name))
            .flat_map(str::split_whitespace);
        let is_in_script = |name: &str| {
            let strings = project
                .code_with(name)
                .flat_map(|code| code.all(Kind::Script))
                .flat_map(|script| script.all(Kind::Text));
            let mut outside = strings.filter(|string| !function.contains(*string));
            outside.any(|string| {
                word_offsets(string.text(), name).next().is_some()
                    && string.parent().is_some_and(|whole| {
                        whole.passed_to().and_then(|call| call.inside(Kind::Assign)?.left()).is_none_or(
                            |held| !held.is(Kind::Name) || held.reads().any(|read| !function.contains(read)),
                        )
                    })
            })
        };
        !tag.text().contains("data-") && !names.chain([tag.name()]).any(is_in_script)
    };
    let tags = pages.flat_map(|page| page.code()).flat_map(|code| code.all(Kind::Tag));
    tags.filter(is_named_after).filter(is_bare).find(is_untouched)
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
