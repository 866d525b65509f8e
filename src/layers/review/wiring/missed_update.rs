use super::display::{self, DisplayedValue};
use super::{ImportGraph, handlers};
use crate::layers::Rule;
use crate::layers::syntax::{Kind, Language, Node, Project, pattern};
use crate::record::{Finding, Layer, Severity};

pub const RULE: Rule = Rule {
    id: "missed-update",
    layer: Layer::Review,
    severity: Severity::Error,
    summary: "A handler changes a value and skips the function that shows the result.",
    explanation: "One function, named as `update…`, `calc…`, `compute…`, `refresh…` or `sync…`, works out something on screen, such as a total, from a variable. It runs at \
        start-up or after other changes of that variable, but this handler changes the variable without \
        calling it, so the page keeps the old result.\n\nA function that also runs from an effect, a timer, \
        a loop or a control of its own stays quiet. Call it after the change, or derive the value while \
        rendering.",
};

pub fn check(project: &Project, _: &ImportGraph<'_>) -> Vec<Finding> {
    project.search(pattern!(r"\b(?:update|(?:re)?calc|(?:re)?compute|refresh|sync)"), |code| {
        let functions =
            code.all(Kind::Function).filter(|_| code.whole && code.language == Language::JavaScript);
        let updaters = functions.filter(|function| {
            display::is_updater(*function) && handlers::is_standalone(*function) && !function.is_async()
        });
        updaters.filter_map(|updater| missed(project, updater)).collect()
    })
}

fn missed<'a>(project: &'a Project, updater: Node<'a>) -> Option<Finding> {
    let name = updater.naming()?;
    let uses: Vec<_> = handlers::callers(updater).collect();
    let is_used_elsewhere = updater.function().is_none()
        && project.code_with(name.text()).any(|code| code.path != name.code.path);
    if uses.is_empty() || is_used_elsewhere || uses.iter().any(|used| is_on_timer(*used)) {
        return None;
    }
    let display = display::owned_by(project, updater)?;
    let arguments = uses.iter().filter_map(|used| used.called()).flat_map(Node::arguments);
    let reads = updater.all(Kind::Name).chain(
        arguments.flat_map(|argument| argument.all(Kind::Name).chain(argument.value().all(Kind::Name))),
    );
    let inputs = reads.filter(|read| {
        read.write().is_none()
            && read.text() != display.name
            && read.writes().next().is_some_and(|write| !updater.contains(write.name))
    });
    let changes: Vec<_> =
        inputs.flat_map(|input| changes(input, updater).map(move |change| (input, change))).collect();
    let follows_change = |used: &Node<'_>| {
        used.called().is_some() && changes.iter().any(|(_, change)| change.function() == used.function())
    };
    if !uses.iter().all(|used| {
        handlers::is_start(*used) || used.called().is_some_and(handlers::runs_once) || follows_change(used)
    }) {
        return None;
    }
    let (input, change) = changes.iter().find(|(_, change)| {
        change.function().is_some_and(|handler| {
            is_handler(project, handler) && !leads_to(handler, updater, 3) && !resets(handler, &display)
        })
    })?;
    Some(finding(updater, *input, *change, &display))
}

/// Whether a timer or a frame loop runs the code at `node`, which then catches up with any change.
fn is_on_timer(node: Node<'_>) -> bool {
    let is_scheduled = |callback: Node<'_>| {
        callback.passed_to().is_some_and(|call| call.is_named("requestAnimationFrame setInterval setTimeout"))
    };
    let mut functions = node.ancestors().filter(|outer| outer.is(Kind::Function));
    functions.any(|function| {
        is_scheduled(function) || function.naming().into_iter().flat_map(Node::reads).any(is_scheduled)
    })
}

/// The places outside `updater` that change what it reads of `input`.
fn changes<'a>(input: Node<'a>, updater: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let is_read_by_updater = move |key: Node<'_>| {
        key.is_named("value") || updater.all(Kind::Property).any(|read| read.text() == key.name())
    };
    let calls = input
        .state()
        .filter(|(state, _)| state.text() == input.text())
        .into_iter()
        .flat_map(|(_, setter)| setter.reads());
    let by_setter = calls.filter_map(Node::called).filter(move |call| {
        let objects = call.arguments().flat_map(|value| value.value().all(Kind::Object));
        let mut keys = objects.flat_map(Node::children).filter(|key| !key.is(Kind::Spread)).peekable();
        keys.peek().is_none() || keys.any(is_read_by_updater)
    });
    let assignments = input.code.root().descendants().filter(move |change| {
        let Some(target) = change.left().filter(|_| display::is_assignment(*change)) else {
            return change.calls("push splice pop shift unshift")
                && change.receiver().is_some_and(|list| input.namesakes().any(|name| name == list));
        };
        // `item.quantity += 1` changes the list that `item` was found in.
        let holders = [target.origin(), target.origin().value().origin()];
        let is_element = input.value().calls("getElementById querySelector");
        !is_element
            && holders.iter().any(|holder| input.namesakes().any(|name| name == *holder))
            && (target.is(Kind::Name) || is_read_by_updater(target))
    });
    let listeners = input
        .reads()
        .filter_map(Node::access)
        .filter(|listen| listen.argument(0).is_some_and(|event| event.is_named("change input")));
    let typing = listeners.filter_map(|listen| handlers::attached(listen)?.value().field("body"));
    by_setter.chain(assignments).chain(typing).filter(move |change| !updater.contains(*change))
}

fn is_handler(project: &Project, function: Node<'_>) -> bool {
    let name = function.naming().filter(|name| name.is(Kind::Name));
    let in_page = |name: Node<'_>| {
        let pages = project.code_with(name.text()).filter(|code| code.is_markup());
        pages
            .flat_map(|page| page.all(Kind::Name))
            .any(|used| used.text() == name.text() && handlers::is_in_event(used))
    };
    let is_listener = function.parent().is_some_and(|holder| {
        !holder.is(Kind::Arguments) || function.passed_to().and_then(handlers::attached).is_some()
    });
    match name {
        // A caller that is more than the call itself may well update afterwards.
        Some(name) => {
            name.reads().all(|read| {
                handlers::is_in_event(read)
                    && read.function().is_none_or(|caller| {
                        !handlers::is_in_event(caller) || caller.all(Kind::Statement).count() <= 1
                    })
            }) && (name.reads().next().is_some() || in_page(name))
        }
        None => is_listener && handlers::is_in_event(function),
    }
}

/// A handler that empties the cart may well set the total itself.
fn resets(handler: Node<'_>, display: &DisplayedValue<'_>) -> bool {
    let target = display.write.left().map_or("", Node::text);
    let mut writes = handler.descendants().filter(|node| node.kind() == display.write.kind());
    writes.any(|write| write.left().is_some_and(|other| other.text() == target && !is_keyed(write)))
}

/// One setter serves every key of a state object.
fn is_keyed(write: Node<'_>) -> bool {
    write.argument(0).is_some_and(|change| change.all(Kind::Object).next().is_some())
}

/// Whether `function` may run `updater`, or leave the page.
fn leads_to(function: Node<'_>, updater: Node<'_>, depth: usize) -> bool {
    function.descendants().filter(|node| node.write().is_none()).any(|node| {
        let callee = node
            .of(Kind::Name)
            .map(Node::value)
            .and_then(|value| value.of(Kind::Function))
            .filter(|callee| !function.contains(*callee));
        node.is_named("reload location dispatchEvent")
            || callee
                .is_some_and(|callee| callee == updater || depth == 0 || leads_to(callee, updater, depth - 1))
    })
}

fn finding(updater: Node<'_>, input: Node<'_>, change: Node<'_>, display: &DisplayedValue<'_>) -> Finding {
    let (name, handler) = (updater.name(), change.body().name());
    let handler = if handler.is_empty() { "A handler".to_owned() } else { format!("`{handler}`") };
    let failure = format!(
        "{handler} changes `{}` but never calls `{name}`, so `{}` keeps its old value on the page.",
        input.text(),
        display.name
    );
    let mut finding = RULE.finding(&format!("{} {name}", updater.code.path), change.location(), failure);
    finding.evidence.trace =
        vec![updater.clue("Only this updates it."), display.shown.clue("It is shown here.")];
    finding.suggest(format!("Call `{name}` after this change."))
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
            updateFare();
        </script>"#;

    #[test]
    fn fires_on_a_change_that_skips_the_update() {
        assert_eq!(reported(&RULE, &[("index.html", PAGE)]), ["index.html:5"]);
    }

    #[test]
    fn is_quiet_when_a_timer_catches_up() {
        let page = PAGE.replace("updateFare();", "setInterval(updateFare, 100);");
        assert!(reported(&RULE, &[("index.html", &page)]).is_empty());
    }
}
