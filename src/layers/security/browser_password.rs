use super::secrets::hard_coded;
use super::{flow, side};
use crate::layers::Rule;
use crate::layers::syntax::{Kind, Node, Project, pattern};
use crate::record::{Finding, Layer, Severity};
use crate::redact;
use crate::redact::named::{SecretClass, class_of, words};

pub const RULE: Rule = Rule {
    id: "browser-password",
    layer: Layer::Security,
    severity: Severity::Error,
    summary: "A password is checked in the browser.",
    explanation: "Code that is sent to every visitor compares a password with a constant, a build-time \
        variable or a stored account. Anyone can read the password there, or skip the check.\n\nComparing a \
        password with its confirmation or with the old one stays quiet. Send the password to a server that \
        checks it and guards the data.",
};

pub fn check(project: &Project) -> Vec<Finding> {
    project.search(
        pattern!(r"(?i:pass(?:word|code|wd|phrase)|pwd)|\b(?:pass|pw|PASS|pin|PIN)\b|\.value [!=]=="),
        |code| {
            let operands =
                code.root().descendants().filter(|node| node.is_equality()).flat_map(Node::children);
            let checks: Vec<_> =
                operands.filter_map(|entered| Some((entered, expected(project, entered)?))).collect();
            if checks.is_empty() || !side::is_browser(project, code) {
                return Vec::new();
            }
            checks.into_iter().map(|(entered, expected)| finding(entered, expected)).collect()
        },
    )
}

/// Whether `finding` is this rule's, and already shows the line on which `credential` stands.
pub fn explains(finding: &Finding, credential: &Finding) -> bool {
    let shows = |clue: &crate::record::Clue| clue.file == credential.file && clue.line == credential.line;
    finding.rule == RULE.id
        && credential.rule == hard_coded::RULE.id
        && finding.evidence.trace.iter().any(shows)
}

/// Whether it holds a password, by its name or by the field or question that it was read from.
pub fn is_password(node: Node<'_>) -> bool {
    let names = |name: &str| {
        class_of(name) == Some(SecretClass::Password)
            || pattern!(r"(?i)pass(?:word|code)[_-]?(?:input|field|ref|el|hash)\w*$|^pin$").is_match(name)
    };
    let is_step =
        |node: &Node<'_>| node.is_named("value val trim current toLowerCase") && node.receiver().is_some();
    let read = std::iter::successors(Some(node), |node| node.receiver().filter(|_| is_step(node)))
        .last()
        .unwrap_or(node);
    let asks = |call: Node<'_>| {
        let question = call.argument(0).filter(|_| call.calls("prompt getElementById querySelector $ get"));
        question
            .is_some_and(|question| pattern!(r"(?i)pass(?:word|code)|pwd|\bpass\b").is_match(question.text()))
    };
    let source = read.value();
    let is_copy = source != read
        && !source.is(Kind::String)
        && source.receiver().is_some_and(|field| {
            asks(field.value()) || asks(field.origin()) || field.receiver().is_some_and(asks)
        });
    !read.is(Kind::String) && ((!read.is(Kind::Call) && names(read.name())) || asks(source) || is_copy)
}

/// What `entered` is checked against, if the comparison is a password check.
fn expected<'a>(project: &'a Project, entered: Node<'a>) -> Option<Node<'a>> {
    let other = entered.opposite()?;
    let known = other.value();
    let known = known.children().last().filter(|_| matches!(known.operator(), "||" | "??")).unwrap_or(known);
    if entered.value().is(Kind::String) || entered.is(Kind::Unary) || entered.is(Kind::Constant) {
        return None;
    }
    let is_built_in = known
        .literal()
        .is_some_and(|text| text.len() > 2 && !pattern!(r"^(?:string|undefined|\W+)$").is_match(text))
        || pattern!(r"^(?:import\.meta|process)\.env\.").is_match(known.text());
    if is_built_in {
        let is_field_name = other.name() != known.name()
            && redact::named::words(known.name()).iter().any(|word| word == "password")
            && !is_password(entered)
            && !known.name().contains(|c: char| c.is_ascii_digit());
        let field =
            entered.value().descendants().find(|part| part.is_named("value")).and_then(Node::receiver);
        let is_typed = field
            .and_then(|field| flow::looked_up(project, field.value()))
            .is_some_and(|tag| tag.attribute_text("type") == Some("password"));
        let is_encoded = entered.calls("btoa md5 sha256 hash hashPassword")
            && entered.argument(0).is_some_and(is_password);
        return (is_password(entered) || is_typed || is_encoded || (is_password(other) && !is_field_name))
            .then_some(known);
    }
    let is_retyped = |node: Node<'_>| {
        pattern!(r"(?i)confirm|repeat|again|verif|retype|new|old|current[^.]|prev|original|initial|2")
            .is_match(node.text())
    };
    let holder = other
        .receiver()
        .filter(|_| class_of(other.name()) == Some(SecretClass::Password))
        .or(other.of(Kind::Index).and_then(Node::left));
    let is_account = holder.is_some_and(|holder| {
        let is_searched = holder
            .function()
            .and_then(Node::passed_to)
            .is_some_and(|call| call.is_named("find some filter findIndex"));
        is_searched
            || words(holder.text()).iter().any(|word| {
                pattern!("^(?:users?|accounts?|admin|credentials|creds|stored|saved|found)$").is_match(word)
            })
    });
    let is_saved = known.calls("getItem");
    (is_password(entered) && (is_account || is_saved) && !is_retyped(entered) && !is_retyped(other))
        .then_some(known)
}

fn finding(entered: Node<'_>, expected: Node<'_>) -> Finding {
    if let Some(password) = expected.literal() {
        hard_coded::conceal(
            expected.code.text(),
            expected.left().unwrap_or(expected).range().start,
            password,
        );
    }
    let cause = format!("{} {}", entered.code.path, entered.body().name());
    let failure = "The password is checked in the browser, so any visitor can read it or skip the check.";
    let mut finding = RULE.finding(&cause, entered.location(), failure);
    finding.evidence.trace = vec![expected.clue("This is what the browser expects.")];
    finding.suggest("Check the password on a server, and let the server guard what lies behind it.")
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::security::testing::reported;

    const PAGE: &str = r#"<input id="password" type="password">
        <script>
            const password = document.getElementById('password').value;
            if (password === 'marzipan') reveal();
        </script>"#;

    #[test]
    fn fires_on_a_comparison_with_a_constant() {
        assert_eq!(reported(&RULE, &[("index.html", PAGE)]), ["index.html:4"]);
    }

    #[test]
    fn is_quiet_on_a_comparison_with_the_confirmation() {
        let page = PAGE.replace("'marzipan'", "confirmPassword");
        assert!(reported(&RULE, &[("index.html", &page)]).is_empty());
    }
}
