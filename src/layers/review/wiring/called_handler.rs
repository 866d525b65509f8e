use super::{ImportGraph, handlers};
use crate::layers::Rule;
use crate::layers::syntax::{Binding, Kind, Language, Node, Project, pattern};
use crate::record::{Finding, Layer, Severity};

pub const RULE: Rule = Rule {
    id: "called-handler",
    layer: Layer::Review,
    severity: Severity::Error,
    summary: "A handler is called where it should be passed.",
    explanation: "`onClick={save()}` and `addEventListener(\"click\", save())` run the function at once and \
        attach what it returns, which is nothing.\n\nA function that returns a handler, and one whose \
        definition cannot be found, stay quiet. Pass the function, or wrap the call in one.",
};

pub fn check(project: &Project, _: &ImportGraph<'_>) -> Vec<Finding> {
    project.search(
        pattern!(r"\bon[a-zA-Z:]+\s*=|addEventListener|set(?:Timeout|Interval)|requestAnimationFrame"),
        |code| {
            let timed = |node: Node<'_>| {
                node.calls("setTimeout setInterval requestAnimationFrame")
                    && code.language == Language::JavaScript
            };
            let handlers = code
                .root()
                .descendants()
                .filter_map(|node| if timed(node) { node.argument(0) } else { handlers::attached(node) });
            // `window.onload = start()` runs early but does run.
            let calls = handlers.filter(|call| {
                call.is(Kind::Call) && !call.parent().is_some_and(|holder| holder.text().contains("onload ="))
            });
            calls.filter_map(|call| finding(project, call)).collect()
        },
    )
}

fn finding<'a>(project: &'a Project, call: Node<'a>) -> Option<Finding> {
    let callee = call.left()?;
    let is_start = call
        .passed_to()
        .and_then(|listen| listen.argument(0))
        .is_some_and(|event| event.is_named("DOMContentLoaded load"));
    let is_action = callee.state().is_some()
        || callee.value().calls("useNavigate useDispatch")
        || pattern!(r"^(?:alert|console\.log|router\.push|window\.open)$").is_match(callee.text());
    let is_prop = pattern!("^on[A-Z]").is_match(callee.text())
        && callee.only_write().is_some_and(|write| matches!(write.binding, Binding::Parameter(..)));
    let function = project.function(callee).or_else(|| passed_as_prop(project, callee).filter(|_| is_prop));
    if is_start || !(is_action || function.is_some_and(returns_no_function)) {
        return None;
    }
    let failure = format!(
        "`{}` runs at once instead of when the event happens, so the event does nothing.",
        call.brief()
    );
    let takes_nothing = call.argument(0).is_none() && callee.is(Kind::Name);
    let handler = if takes_nothing { callee.text().to_owned() } else { format!("() => {}", call.text()) };
    let finding = RULE.finding(&format!("{} {}", call.code.path, call.text()), call.location(), failure);
    let uses_event =
        call.all(Kind::Name).any(|name| name.is_named("e event") && name.writes().next().is_none());
    let finding = finding.suggest("Pass the function itself, or wrap the call in one.");
    Some(if uses_event { finding } else { finding.edit(call.replaced_by(&handler)) })
}

/// The function that the component's first user gives for this property.
fn passed_as_prop<'a>(project: &'a Project, prop: Node<'a>) -> Option<Node<'a>> {
    let Binding::Parameter(component, _) = prop.only_write()?.binding else { return None };
    let tags = project.code_with(component.name()).flat_map(|code| code.all(Kind::Tag));
    let given = tags
        .filter(|tag| tag.name() == component.name())
        .find_map(|tag| tag.attribute(prop.text())?.right())?;
    project.function(given)
}

fn returns_no_function(function: Node<'_>) -> bool {
    let is_plain = |result: Node<'_>| {
        let sets_state = result.is(Kind::Call)
            && result.left().is_some_and(|callee| callee.state().is_some() || callee.is_named("alert log"));
        sets_state || matches!(result.kind(), Kind::Constant | Kind::Assign | Kind::Unary)
    };
    function.is_async() || function.results().all(is_plain)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::review::testing::reported;

    const CODE: &str = "function toggle() { menu.hidden = !menu.hidden; }
        burger.addEventListener('pointerup', toggle());";

    #[test]
    fn fires_on_a_call_that_returns_nothing() {
        assert_eq!(reported(&RULE, &[("menu.js", CODE)]), ["menu.js:2"]);
    }

    #[test]
    fn is_quiet_on_a_call_that_returns_a_handler() {
        let code = CODE.replace("menu.hidden = !menu.hidden;", "return () => menu.remove();");
        assert!(reported(&RULE, &[("menu.js", &code)]).is_empty());
    }
}
