use super::{ImportGraph, handlers};
use crate::layers::Rule;
use crate::layers::syntax::{Kind, Node, Project, pattern};
use crate::record::{Finding, Layer, Severity};

pub const RULE: Rule = Rule {
    id: "uncalled-handler",
    layer: Layer::Review,
    severity: Severity::Error,
    summary: "A handler names a function without calling it.",
    explanation: "`onclick=\"save\"` and `onClick={() => save}` only look the function up when the event \
        happens. Add the parentheses.",
};

pub fn check(project: &Project, _: &ImportGraph<'_>) -> Vec<Finding> {
    project.search(pattern!(r"\bon[a-zA-Z:]+\s*=|addEventListener"), |code| {
        code.root().descendants().filter_map(|node| idle_name(project, node)).map(finding).collect()
    })
}

fn idle_name<'a>(project: &'a Project, node: Node<'a>) -> Option<Node<'a>> {
    if let Some(wrapper) = handlers::attached(node) {
        let body = wrapper.of(Kind::Function)?.field("body")?;
        let name = body.descendants().take(3).last().filter(|name| {
            name.is(Kind::Name)
                && body
                    .descendants()
                    .all(|part| part == *name || matches!(part.kind(), Kind::Block | Kind::Statement))
        })?;
        return name.value().is(Kind::Function).then_some(name);
    }
    let name = node
        .right()
        .filter(|_| node.is_event() && node.code.is_markup() && !node.code.is_component())?
        .of(Kind::Name)?;
    let mut functions = project.code_with(name.text()).flat_map(|code| code.all(Kind::Function));
    functions
        .any(|function| function.name() == name.text() && handlers::is_standalone(function))
        .then_some(name)
}

fn finding(name: Node<'_>) -> Finding {
    let failure =
        format!("The handler names `{}` but never calls it, so the event does nothing.", name.text());
    let finding = RULE.finding(&format!("{} {}", name.code.path, name.text()), name.location(), failure);
    finding.edit(name.replaced_by(&format!("{}()", name.text())))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::review::testing::reported;

    const CODE: &str = "function toggle() { menu.hidden = !menu.hidden; }
        burger.addEventListener('click', () => { toggle; });";

    #[test]
    fn fires_on_a_wrapper_that_only_names_the_function() {
        assert_eq!(reported(&RULE, &[("menu.js", CODE)]), ["menu.js:2"]);
    }

    #[test]
    fn is_quiet_when_the_function_itself_is_passed() {
        let code = CODE.replace("() => { toggle; }", "toggle");
        assert!(reported(&RULE, &[("menu.js", &code)]).is_empty());
    }
}
