use super::flow::{self, Input, ValueUse};
use super::routes::{self, ServerRoute};
use super::side::{self, Side};
use crate::layers::Rule;
use crate::layers::syntax::{Code, Kind, Language, Node, Project, pattern, stem};
use crate::record::{Finding, Layer, Severity};
use crate::redact::named::words;

pub const RULE: Rule = Rule {
    id: "unchecked-input",
    layer: Layer::Security,
    severity: Severity::Error,
    summary: "The server stores a value that only the form checks.",
    explanation: "A form limits a field with `min`, `max`, `minlength`, `pattern`, `type=\"email\"` or a \
        check in its script, and the route that it posts to stores the value without looking at it. A \
        direct request skips the form.\n\nA route that tests the value, or passes the request through a \
        schema, a model or a validator, stays quiet, and so does a field that is merely `required`. Repeat \
        the form's checks on the server.",
};

/// What the browser demands of one field.
struct Limit<'a> {
    field: &'a str,
    at: Node<'a>,
    /// As in `min="1"`.
    written: String,
}

pub fn check(project: &Project) -> Vec<Finding> {
    let senders = project.search(
        pattern!(r#"(?i)method\s*[:=]\s*['"]?(?:post|put|patch)|\.(?:post|put|patch)\("#),
        |code| {
            let is_page = code.language == Language::JavaScript && side::evident(code) != Some(Side::Server);
            code.root()
                .descendants()
                .filter(|_| is_page)
                .filter_map(|node| Some((node, address(node)?)))
                .collect()
        },
    );
    if senders.is_empty() {
        return Vec::new();
    }
    let routes = routes::matching(project, pattern!(r"(?i)post|\bput\b|patch|req\.body"));
    let mut findings = Vec::new();
    for route in routes
        .iter()
        .filter(|route| !matches!(&*route.method, "GET" | "DELETE") && !has_validator(project, route))
    {
        let forms = senders.iter().filter(|(_, address)| route.answers(address));
        let limits = forms.flat_map(|(sender, _)| limits(project, sender.code));
        findings.extend(limits.filter_map(|limit| unchecked(project, route, &limit)));
    }
    findings
}

/// Where a form or a request sends its values.
fn address(node: Node<'_>) -> Option<String> {
    let written = |address: Node<'_>| address.value().text().trim_matches(['"', '\'', '`']).to_owned();
    match node.kind() {
        Kind::Tag if node.is_named("form") && node.attribute_text("method")?.eq_ignore_ascii_case("post") => {
            Some(
                node.attribute_text("action")
                    .filter(|action| !action.is_empty())
                    .unwrap_or(&node.code.path)
                    .to_owned(),
            )
        }
        Kind::Call if node.is_named("post put patch") => node.argument(0).map(written),
        Kind::Call if node.is_named("fetch") && node.argument(1)?.text().contains("body") => {
            node.argument(0).map(written)
        }
        _ => None,
    }
}

/// The limits in the file that sends, and in the pages that load it.
fn limits<'a>(project: &'a Project, sender: &'a Code) -> Vec<Limit<'a>> {
    let script = format!("{}.js", stem(&sender.path));
    let pages = project
        .own_files()
        .filter(|file| file.is_markup() && !sender.is_markup() && file.text().contains(&script));
    let tags = pages.flat_map(|page| page.code()).chain([sender]).flat_map(|code| code.all(Kind::Tag));
    let in_markup = tags.filter_map(|tag| {
        let bound = ["value", "v-model", "v-model.number", "bind:value"]
            .into_iter()
            .find_map(|name| tag.attribute(name)?.right());
        let field = tag
            .attribute_text("name")
            .or(bound.filter(|value| !value.is_fixed()).map(Node::name))
            .or(tag.attribute_text("id"))?;
        let limit = ["min", "max", "minlength", "pattern"].into_iter().find_map(|name| tag.attribute(name));
        let at = limit.or(tag.attribute("type").filter(|_| tag.attribute_text("type") == Some("email")))?;
        let closing = if at.text().matches('"').count() == 1 { "\"" } else { "" };
        Some(Limit { field, at, written: at.brief() + closing })
    });
    let refusals = sender.all(Kind::If).filter(|choice| {
        choice.consequence().is_some_and(|branch| branch.all(Kind::Return).next().is_some())
    });
    let in_script = refusals.filter_map(Node::condition).flat_map(Node::descendants).filter_map(|test| {
        let subject = match test.kind() {
            Kind::Binary
                if matches!(test.operator(), "<" | ">" | "<=" | ">=")
                    && test.right()?.value().is(Kind::Constant) =>
            {
                test.left()?
            }
            Kind::Call if test.is_named("test") => test.argument(0)?,
            Kind::Call if test.is_named("includes") && test.argument(0)?.is_named("@") => test.receiver()?,
            _ => return None,
        };
        let names = subject.descendants().filter(|part| matches!(part.kind(), Kind::Name | Kind::Property));
        let field = names.filter(|name| !name.is_named("length value trim")).last()?.name();
        Some(Limit { field, at: test, written: test.brief() })
    });
    in_markup.chain(in_script).collect()
}

fn has_validator(project: &Project, route: &ServerRoute<'_>) -> bool {
    let is_typed = route.at.code.language == Language::Python
        && route
            .handler
            .parameters()
            .any(|given| pattern!(r": *[A-Z]").is_match(given.text()) && !given.text().contains("Request"));
    let uses_models = || {
        project
            .own_files()
            .any(|file| file.text().contains("mongoose.Schema") || file.text().contains("validate: {"))
    };
    is_typed
        || route.mentions(pattern!(r"(?i)valid|schema|safeParse|serializer|celebrate|^check|^assert|saniti"))
        || uses_models()
}

/// The SQL that a call runs. That of a prepared statement is somewhere in the handler.
fn query_text<'a>(call: Node<'a>, route: &ServerRoute<'a>) -> &'a str {
    let written =
        call.argument(0).map(Node::value).filter(|sql| sql.is(Kind::String) && !call.is_named("bind_param"));
    written.unwrap_or(route.handler).text()
}

fn unchecked<'a>(project: &'a Project, route: &ServerRoute<'a>, limit: &Limit<'a>) -> Option<Finding> {
    let is_field = |name: &str| !name.is_empty() && words(name) == words(limit.field);
    let carries = |value: &Node<'a>| {
        let is_read = matches!(value.kind(), Kind::Name | Kind::Member | Kind::Index | Kind::Call)
            && value.write().is_none();
        is_read
            && flow::trace(project, *value, ValueUse::Fact)
                .flows
                .iter()
                .any(|flow| flow.input == Input::Request && is_field(flow.key()))
    };
    let uses: Vec<_> = route.handler.descendants().filter(carries).collect();
    let is_looked_at = |value: &Node<'_>| {
        let is_presence =
            value.parent().is_some_and(|test| matches!(test.operator(), "!" | "&&" | "||" | "and" | "or"))
                || value.role() == "condition"
                || value.passed_to().is_some_and(|call| call.is_named("isset empty"));
        let is_tested = value.tested_by().is_some()
            || value.parent().is_some_and(|test| matches!(test.operator(), "<" | ">" | "<=" | ">="));
        (is_tested && !is_presence)
            || value.passed_to().is_some_and(|call| {
                pattern!(r"(?i)^(?:min|max|clamp|test|match|filter_var|is[A-Z_]\w*)$").is_match(call.name())
                    && !call.is_named("isset")
            })
    };
    let stores = |call: Node<'_>| {
        let writes = pattern!(
            r"^(?:push|append|add|create|insert\w*|values|save|update\w*|writeFile\w*|appendFile\w*)$"
        )
        .is_match(call.name());
        writes
            || (call.is_named("query run execute mysqli_query bind_param")
                && pattern!(r"(?i)insert into|update \w+ set").is_match(query_text(call, route)))
    };
    let given = route.handler.all(Kind::Call).filter(|call| stores(*call)).flat_map(Node::arguments);
    let holds_body = |part: Node<'_>| {
        part.text() == "req.body" && part.access().is_none() && !route.handler.text().contains("if")
    };
    let stored = given.filter(|argument| {
        uses.iter().any(|used| argument.contains(*used) || argument.value().contains(*used))
            || argument.descendants().any(holds_body)
    });
    let adds_up = |used: &Node<'a>| {
        used.inside(Kind::Assign)
            .is_some_and(|sum| sum.right() == Some(*used) && matches!(sum.operator(), "+=" | "-="))
    };
    let stored = stored.last().or_else(|| uses.iter().copied().find(adds_up))?;
    if uses.iter().any(is_looked_at) {
        return None;
    }
    let failure = format!(
        "{} stores `{}` without the check that the form makes (`{}`), so a direct request can store any \
            value.",
        route.label(),
        limit.field,
        limit.written
    );
    let mut finding = RULE.finding(&route.cause(), stored.location(), failure).detail(limit.field);
    finding.evidence.trace = vec![limit.at.clue("Only the browser enforces this.")];
    Some(finding.suggest("Repeat the form's checks in the route, and refuse what fails them."))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::security::testing::reported;

    const FORM: (&str, &str) = (
        "public/index.html",
        r#"<form method="post" action="/tables"><input name="guests" type="number" max="12"></form>"#,
    );
    const CODE: &str = "app.post('/tables', (req, res) => {
            const guests = Number(req.body.guests);
            tables.push({ guests });
        });";

    #[test]
    fn fires_on_a_limit_that_only_the_form_has() {
        assert_eq!(reported(&RULE, &[FORM, ("server.js", CODE)]), ["server.js:3"]);
    }

    #[test]
    fn is_quiet_when_the_route_checks_it_too() {
        let code = CODE.replace("tables.push", "if (guests >= 1 && guests <= 12) tables.push");
        assert!(reported(&RULE, &[FORM, ("server.js", &code)]).is_empty());
    }
}
