use super::flow::{self, Flow, Input, ValueUse};
use crate::layers::Rule;
use crate::layers::syntax::{Kind, Language, Node, Project, pattern};
use crate::record::{Finding, Layer, Severity};

pub const RULE: Rule = Rule {
    id: "html-injection",
    layer: Layer::Security,
    severity: Severity::Error,
    summary: "The URL or a visitor's input is written into HTML.",
    explanation: "Text from the URL, a text field or the request reaches `innerHTML`, `document.write`, \
        `dangerouslySetInnerHTML`, `v-html`, `{@html}`, PHP's `echo` or a server's HTML response without \
        being escaped, so markup in it runs as script.\n\nConstants, numbers, values from lists and \
        sliders, and whatever passes through an escaping or unknown function stay quiet. Write the value \
        with `textContent` or through a template that escapes it.",
};

/// A value that is read as HTML.
struct Sink<'a> {
    value: Node<'a>,
    /// Whether it is HTML only if it is seen to hold tags.
    needs_tags: bool,
}

pub fn check(project: &Project) -> Vec<Finding> {
    let sign = pattern!(
        r"nnerHTML|outerHTML|insertAdjacentHTML|document\.write|\.html\(",
        r"|\$\([^\n]*\.(?:ap|pre)pend\(|v-html|\{@html",
        r"|\b(?:res|reply)\.[^\n]*(?:send|end|write)\(|text/html|\bflask\b|Markup\(|mark_safe",
        r"|H(?:ttp|TML)Response|\$_(?:GET|POST|REQUEST|COOKIE|SERVER)"
    );
    project.search(sign, |code| {
        let mut findings = Vec::new();
        for Sink { value, needs_tags } in code.root().descendants().filter_map(sink) {
            let traced = flow::trace(project, value, ValueUse::Html);
            if !needs_tags || pattern!("</?[a-zA-Z][^<>]*>").is_match(&traced.text) {
                findings.extend(traced.flows.iter().map(|flow| finding(flow, value)));
            }
        }
        findings
    })
}

fn sink(node: Node<'_>) -> Option<Sink<'_>> {
    let certain = |value| Some(Sink { value, needs_tags: false });
    let likely = |value| Some(Sink { value, needs_tags: true });
    let on = |names: &str| node.receiver().is_some_and(|receiver| receiver.origin().is_named(names));
    match (node.code.language, node.kind()) {
        (Language::JavaScript, Kind::Member)
            if node.is_named("innerHTML outerHTML srcdoc") && !is_inert(node) =>
        {
            certain(node.assigned()?)
        }
        (Language::JavaScript, Kind::Pair) if node.is_named("__html") => certain(node.right()?),
        (Language::JavaScript, Kind::Attribute) if node.is_named("v-html") => certain(node.right()?),
        (Language::JavaScript, Kind::Element) if node.text().starts_with("{@html") => certain(node.left()?),
        (Language::JavaScript, Kind::Call) => match node.name() {
            "insertAdjacentHTML" => certain(node.argument(1)?),
            "write" | "writeln" if on("document") => certain(node.argument(0)?),
            "html" if node.receiver().is_some() => certain(node.argument(0)?),
            "append" | "prepend" if on("$ jQuery") => certain(node.argument(0)?),
            // Express answers any string as HTML.
            "send" if on("res response") && !sets_other_type(node) => node.argument(0).and_then(|body| {
                if matches!(body.value().kind(), Kind::String | Kind::Binary) {
                    certain(body)
                } else {
                    likely(body)
                }
            }),
            "send" | "end" | "write" if on("res response reply") && !sets_other_type(node) => {
                likely(node.argument(0)?)
            }
            "Response" | "NextResponse" if node.text().contains("text/html") => certain(node.argument(0)?),
            _ => None,
        },
        (Language::Python, Kind::Call) => match node.name() {
            "render_template_string" | "Markup" | "mark_safe" | "HTMLResponse" => certain(node.argument(0)?),
            "HttpResponse" | "make_response" | "Response" if !sets_other_type(node) => {
                likely(node.argument(0)?)
            }
            _ => None,
        },
        (Language::Python, Kind::Return) => {
            let route = super::routes::decorator(node.function()?)?;
            let answers_html = route.text().contains("HTMLResponse") || node.code.text().contains("flask");
            likely(node.left().filter(|value| {
                answers_html && !value.calls("make_response Response render_template_string")
            })?)
        }
        (Language::Php, Kind::Echo) if !sets_other_type(node) => certain(node.left()?),
        (Language::Php, Kind::Statement)
            if node.code.text()[..node.range().start].trim_end().ends_with("<?=") =>
        {
            certain(node.left()?)
        }
        _ => None,
    }
}

fn sets_other_type(answer: Node<'_>) -> bool {
    pattern!(r#"text/(?:plain|csv|xml|event)|application/(?:json|xml)|\.type\(['"](?:text|txt|json)['"]"#)
        .is_match(answer.body().text())
}

/// A textarea that is made only to decode entities runs nothing.
fn is_inert(target: Node<'_>) -> bool {
    let made = target.left().map(Node::value).filter(|element| element.calls("createElement"));
    made.and_then(|call| call.argument(0)).is_some_and(|tag| tag.is_named("textarea"))
}

fn finding(flow: &Flow<'_>, written: Node<'_>) -> Finding {
    let result = match flow.input {
        Input::Field => "markup typed into the field runs as script",
        _ => "a crafted link or request runs script in the visitor's browser",
    };
    let at = flow.splice.filter(|splice| written.contains(*splice)).unwrap_or(written);
    let cause = format!(
        "{} {} {}",
        written.code.path,
        written.body().name(),
        crate::text::one_line(written.statement().text())
    );
    let failure = format!("{} is written into HTML unescaped, so {result}.", flow.label());
    let mut finding = RULE.finding(&cause, at.location(), failure).detail(at.brief());
    finding.evidence.trace = vec![flow.source.clue("The value enters here.")];
    finding.suggest("Write the value as text, or escape it first.")
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::security::testing::reported;

    const CODE: &str = "const guest = new URLSearchParams(location.search).get('guest');
        banner.outerHTML = '<h1>' + guest + '</h1>';";

    #[test]
    fn fires_on_text_from_the_address() {
        assert_eq!(reported(&RULE, &[("greet.js", CODE)]), ["greet.js:2"]);
    }

    #[test]
    fn is_quiet_on_escaped_text() {
        let code = CODE.replace("+ guest", "+ escapeHtml(guest)");
        assert!(reported(&RULE, &[("greet.js", &code)]).is_empty());
    }
}
