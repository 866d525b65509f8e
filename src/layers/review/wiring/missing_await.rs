use super::ImportGraph;
use crate::layers::Rule;
use crate::layers::syntax::{Kind, Language, Node, Project, pattern};
use crate::record::{Finding, Layer, Severity};

pub const RULE: Rule = Rule {
    id: "missing-await",
    layer: Layer::Review,
    severity: Severity::Error,
    summary: "A promise is used as if it were its result.",
    explanation: "The result of an `async` function, `fetch`, `response.json()`, a Supabase query or \
        `bcrypt.compare` is read, tested or printed without `await`. A promise has none of the result's \
        fields, and is always true. In Python, a coroutine that is never awaited does not run at all.\n\nA \
        promise that is returned, chained, handed on or left to run stays quiet. Add `await`.",
};

pub fn check(project: &Project, _: &ImportGraph<'_>) -> Vec<Finding> {
    project.search(pattern!(""), |code| {
        let calls = code
            .all(Kind::Call)
            .filter(|call| code.language != Language::Php && call.inside(Kind::Await).is_none());
        let misused = calls.filter_map(|call| Some((call, misuse(call)?)));
        misused
            .filter(|(call, _)| is_promise(project, *call))
            .map(|(call, (used, result))| finding(call, used, result))
            .collect()
    })
}

fn is_promise<'a>(project: &'a Project, call: Node<'a>) -> bool {
    let Some(callee) = call.left().filter(|_| call.grammar() != "new_expression") else { return false };
    let is_fetch = |call: Node<'_>| {
        call.left().is_some_and(|callee| callee.text() == "fetch" && callee.writes().next().is_none())
    };
    let is_response = |response: Node<'_>| {
        let fetched = response.value().of(Kind::Await).and_then(Node::left).is_some_and(is_fetch);
        fetched
            || (response.is_named("request req")
                && response.function().is_some_and(|handler| handler.is_named("POST PUT PATCH DELETE")))
    };
    let is_whole = call.access().is_none_or(|access| !access.is(Kind::Call));
    let is_known = match call.name() {
        _ if call.code.language == Language::Python => false,
        "json" | "text" | "formData" if call.receiver().is_some_and(is_response) => true,
        "compare" | "hash" if callee.origin().is_named("bcrypt bcryptjs") => call.argument(2).is_none(),
        "findOne" | "findById" if is_model(callee) => is_whole,
        _ if callee.origin().is_named("prisma") => {
            is_whole && pattern!("^(?:find|create|update|delete|count)").is_match(call.name())
        }
        "get" | "post" if callee.origin().is_named("axios") => true,
        _ if callee.origin().is_named("supabase") => {
            is_whole
                && pattern!(r"^supabase\s*\.(?:from\(|rpc\(|auth\.(?:getUser|getSession|signIn\w+|signUp)\()")
                    .is_match(call.text())
        }
        _ => is_fetch(call),
    };
    let own_method = || {
        let class = call.ancestors().find(|node| node.is(Kind::Class)).filter(|_| {
            call.receiver().is_some_and(|owner| owner.text() == "this" || owner.text() == "self")
        })?;
        class.all(Kind::Function).find(|method| method.name() == call.name() && method.function().is_none())
    };
    let is_plain_async = |function: Node<'_>| {
        function.is_async()
            && function.decorators().next().is_none()
            && !pattern!(r"\byield\b").is_match(function.text())
    };
    is_known || project.function(callee).or_else(own_method).is_some_and(is_plain_async)
}

/// A Mongoose or Sequelize model. Meteor's collections look the same but answer at once.
fn is_model(call: Node<'_>) -> bool {
    call.origin().name().starts_with(char::is_uppercase) && !call.code.text().contains("eteor")
}

/// Where the call's value is taken for a result, and what comes of that.
fn misuse(call: Node<'_>) -> Option<(Node<'_>, &'static str)> {
    let Some(target) =
        call.inside(Kind::Assign).filter(|assign| assign.right() == Some(call)).and_then(Node::left)
    else {
        let is_dropped = call.code.language == Language::Python && call.inside(Kind::Statement).is_some();
        return if is_dropped { Some((call, "it never runs")) } else { Some((call, wrong_result(call)?)) };
    };
    if matches!(target.kind(), Kind::Object | Kind::Array) {
        return Some((target, "the fields that are taken from it are missing"));
    }
    // A variable that is declared elsewhere may keep the promise on purpose.
    target.only_write()?.name.parent().filter(|assign| assign.grammar() != "assignment_expression")?;
    let is_handled = |read: Node<'_>| {
        // These queries are built up call by call.
        let goes_on = (call.origin().is_named("supabase") || is_model(call))
            && read.access().is_some_and(|access| access.is(Kind::Call));
        goes_on
            || read.inside(Kind::Await).is_some()
            || read.access().is_some_and(|access| access.is_named("then catch finally"))
    };
    let mut reads = target.reads().filter(|_| !target.reads().any(is_handled));
    reads.find_map(|read| Some((read, wrong_result(read)?)))
}

fn wrong_result(promise: Node<'_>) -> Option<&'static str> {
    let parent = promise.parent()?;
    let is_true = promise.role() == "condition"
        || parent.operator() == "!"
        || (matches!(parent.operator(), "&&" | "and") && promise.tested_by().is_some());
    let is_printed = parent.is(Kind::String)
        || parent.is(Kind::Element)
        || parent.left().is_some_and(|target| {
            parent.is(Kind::Assign) && target.is_named("textContent innerText innerHTML")
        });
    let is_serialised = promise.passed_to().is_some_and(|call| {
        call.is_named("json stringify jsonify send")
            || call
                .left()
                .is_some_and(|setter| setter.state().is_some() && !setter.text().contains("Promise"))
    });
    match parent.kind() {
        Kind::Member | Kind::Index if parent.left() == Some(promise) => (!parent
            .is_named("then catch finally close cancel abort __await__"))
        .then_some("the fields that are read from it are missing"),
        Kind::Loop
            if promise.role() == "right"
                && !pattern!(r"^(?:for await|async for)").is_match(parent.text()) =>
        {
            Some("looping over it throws")
        }
        Kind::Assign
            if parent.left().is_some_and(|target| matches!(target.kind(), Kind::Object | Kind::Array)) =>
        {
            Some("the fields that are taken from it are missing")
        }
        Kind::Binary if matches!(parent.operator(), "+" | "-" | "*" | "/" | "<" | ">" | "<=" | ">=") => {
            Some("the sum or comparison is made with the promise")
        }
        _ if is_true => Some("the test is true whatever the answer"),
        _ if (is_printed && !promise.code.is_component() && !parent.is(Kind::Element)) || is_serialised => {
            Some("the promise is shown or sent in place of the data")
        }
        _ => None,
    }
}

fn finding(call: Node<'_>, used: Node<'_>, result: &str) -> Finding {
    let failure = format!("`{}` is not awaited, so {result}.", call.brief());
    let cause = format!("{} {} {}", call.code.path, call.body().name(), call.name());
    let mut finding = RULE.finding(&cause, call.location(), failure).suggest("Add `await`.");
    finding.evidence.trace =
        Vec::from_iter((used.line() != call.line()).then(|| used.clue("It is used here.")));
    let awaited = if call.access().is_some() {
        format!("(await {})", call.text())
    } else {
        format!("await {}", call.text())
    };
    let can_await = call.function().is_some_and(Node::is_async);
    if can_await { finding.edit(call.replaced_by(&awaited)) } else { finding }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::review::testing::reported;

    const CODE: &str = "async function countStock() { return { left: 3 }; }
        async function show() {
            const stock = countStock();
            label.textContent = stock.left;
        }";

    #[test]
    fn fires_on_a_field_read_from_a_promise() {
        assert_eq!(reported(&RULE, &[("stock.js", CODE)]), ["stock.js:3"]);
    }

    #[test]
    fn is_quiet_when_the_promise_is_awaited_later() {
        let code = CODE.replace("stock.left", "(await stock).left");
        assert!(reported(&RULE, &[("stock.js", &code)]).is_empty());
    }
}
