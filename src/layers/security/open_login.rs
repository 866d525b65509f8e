use super::browser_password::is_password;
use super::routes::{self, ServerRoute};
use super::side;
use crate::layers::Rule;
use crate::layers::syntax::{Binding, Code, Kind, Node, Project, pattern};
use crate::record::{Finding, Layer, Severity};

pub const RULE: Rule = Rule {
    id: "open-login",
    layer: Layer::Security,
    severity: Severity::Error,
    summary: "A login accepts any password.",
    explanation: "The login asks for a password, checks at most that it is there or long enough, and then \
        signs the visitor in.\n\nA login that compares the password, or hands it or the whole form to any \
        other function, stays quiet. Verify the password on a server before granting a session.",
};

/// Calls that cannot verify anything.
const IDLE_CALLS: &str = "preventDefault stopPropagation setTimeout Promise resolve reject log error warn \
    info debug alert toast success navigate goto push replace redirect stringify parse getItem setItem \
    removeItem getElementById querySelector add remove toggle trim split includes test toLowerCase \
    toUpperCase charAt slice substring substr toString toISOString now random floor Date Error Boolean \
    String find some reset focus delay sleep wait btoa t randomUUID len strip strlen isset empty FormData \
    get";

pub fn check(project: &Project) -> Vec<Finding> {
    let sign = pattern!(r"(?i)log_?-?in\b|sign[_-]?in\b|authenticate|credentials");
    let mut findings = project.search(sign, |code| in_functions(project, code));
    let logins = routes::matching(project, sign)
        .into_iter()
        .filter(|route| pattern!(r"(?i)(?:log|sign)[_/-]?in(?:\.php)?/?$").is_match(&route.path));
    findings.extend(logins.filter_map(|route| on_server(&route)));
    findings
}

fn in_functions<'a>(project: &'a Project, code: &'a Code) -> Vec<Finding> {
    if !pattern!("(?i)password").is_match(code.text()) {
        return Vec::new();
    }
    let open = |function: Node<'a>| {
        let takes_password = function.parameters().flat_map(Node::descendants).any(is_password);
        let has_field = || {
            code.all(Kind::Attribute)
                .any(|kind| kind.name().ends_with("type") && kind.text().contains("password"))
        };
        let is_asked = takes_password || function.descendants().any(is_password) || has_field();
        let says_yes =
            function.results().find(|result| takes_password && result.text().eq_ignore_ascii_case("true"));
        let grant = function.descendants().find(|node| grants_in_browser(*node)).or(says_yes)?;
        let is_open = is_asked && !verifies(function) && function.all(Kind::Call).all(is_idle);
        (is_open && (says_yes.is_some() || side::is_browser(project, code)))
            .then(|| finding(&format!("{} {}", code.path, function.name()), function, grant))
    };
    code.all(Kind::Function).filter(|function| is_login(*function)).filter_map(open).collect()
}

fn is_login(function: Node<'_>) -> bool {
    let about_login = |text: &str| pattern!(r"(?i)log[_-]?in|sign[_-]?in").is_match(text);
    let listener =
        function.passed_to().filter(|call| call.argument(0).is_some_and(|event| event.is_named("submit")));
    let is_submit = listener.is_some() || function.is_named("handleSubmit onSubmit submit");
    let holder = function.function().map_or("", Node::name);
    let says_login = pattern!(
        r"(?i)^(?:handle|do|on|mock|fake|perform)?_?(?:admin|user)?",
        r"(?:log_?in|sign_?in|authenticate|(?:check|verify)_?(?:credentials|login))(?:user|submit)?$",
    );
    let form = listener.and_then(Node::receiver).map_or("", Node::text);
    let is_component = function.name().starts_with(char::is_uppercase);
    (says_login.is_match(function.name()) && !is_component)
        || (is_submit && [holder, &function.code.path, form].into_iter().any(about_login))
}

fn is_idle(call: Node<'_>) -> bool {
    let is_callback = pattern!(r"^on[A-Z]|^emit$|^dispatch$").is_match(call.name());
    let holds_no_input = || {
        call.arguments()
            .flat_map(Node::descendants)
            .all(|part| !pattern!(r"(?i)^(?:form\w*|data|values|credentials)$").is_match(part.text()))
    };
    let is_request =
        call.is_named("get") && call.argument(0).is_some_and(|address| address.text().contains('/'));
    (call.is_named(IDLE_CALLS) && !is_request)
        || pattern!(r"^(?:set|show|hide|render|update)[A-Z]").is_match(call.name())
        || (is_callback && holds_no_input())
}

fn grants_in_browser(node: Node<'_>) -> bool {
    let signed_in = pattern!(
        r"(?i)^(?:set_?)?(?:is_?)?(?:(?:current|auth)?_?user|logged_?in|auth\w*|admin|session",
        r"|token)$|^on(?:login|signin|success)"
    );
    let is_something = |value: Node<'_>| !matches!(value.text(), "false" | "null" | "''" | "\"\"");
    let is_inside = |place: Node<'_>| {
        place.literal().is_some_and(|path| {
            !pattern!(r"(?i)log-?in|sign-?(?:in|up)|regist|verif|otp|auth|^https?:").is_match(path)
        })
    };
    match node.kind() {
        Kind::Call if node.is_named("setItem") => node
            .argument(0)
            .is_some_and(|key| pattern!("(?i)user|auth|logged|token|admin|session").is_match(key.text())),
        Kind::Call
            if node.is_named("navigate goto")
                || (node.is_named("push") && node.text().contains("router")) =>
        {
            node.argument(0).is_some_and(is_inside)
        }
        Kind::Call => signed_in.is_match(node.name()) && node.argument(0).is_none_or(is_something),
        Kind::Member if node.is_named("href location") => node.assigned().is_some_and(is_inside),
        Kind::Member | Kind::Name => {
            let name = node.receiver().filter(|_| node.is_named("value")).unwrap_or(node).name();
            signed_in.is_match(name) && node.assigned().is_some_and(|value| value.text() == "true")
        }
        _ => false,
    }
}

/// Whether the password is compared with anything, or handed to anything that might do so.
fn verifies(handler: Node<'_>) -> bool {
    let is_checked = |password: Node<'_>| {
        let whole = std::iter::successors(Some(password), |node| node.access()).last().unwrap_or(password);
        let is_compared = whole.parent().is_some_and(|test| {
            test.is_equality() || test.operator().ends_with("in") || test.is(Kind::Index)
        }) && !whole.is_named("length")
            && whole
                .opposite()
                .is_none_or(|other| !matches!(other.text(), "''" | "\"\"" | "null" | "undefined"));
        let mut calls =
            whole.ancestors().take_while(|node| !node.is(Kind::Block)).filter(|node| node.is(Kind::Call));
        let is_handed =
            calls.any(|call| !call.is_named("log trim len strlen isset empty print Boolean String"));
        let is_copied = whole
            .inside(Kind::Assign)
            .and_then(Node::left)
            .is_some_and(|copy| copy != whole && !is_password(copy) && !whole.is_named("length"));
        is_compared
            || is_handed
            || is_copied
            || whole.inside(Kind::String).is_some()
            || matches!(whole.parent().map(Node::operator), Some("+" | "." | "%"))
    };
    let is_declared =
        |node: Node<'_>| node.write().is_some_and(|write| !matches!(write.binding, Binding::Each(_)));
    handler
        .descendants()
        .filter(|node| !node.is(Kind::Property) && is_password(*node) && !is_declared(*node))
        .any(is_checked)
}

fn on_server(route: &ServerRoute<'_>) -> Option<Finding> {
    let handler = route.handler;
    let grants = |node: &Node<'_>| match node.kind() {
        Kind::Call => node.is_named("sign cookie set_cookie setcookie login_user create_access_token"),
        Kind::String => node.name().eq_ignore_ascii_case("set-cookie"),
        Kind::Member | Kind::Index => {
            node.assigned().is_some() && pattern!("(?i)session").is_match(node.text())
        }
        Kind::Pair => {
            node.is_named("token access_token")
                || (node.is_named("success ok authenticated") && pattern!("(?i)true$").is_match(node.text()))
        }
        _ => false,
    };
    let grant = handler.descendants().find(grants)?;
    let hands_on_request = handler.all(Kind::Arguments).flat_map(Node::children).any(|argument| {
        argument.is_named("req request body data form _POST POST credentials payload")
            && !argument.passed_to().is_some_and(|call| call.is_named("parse log readBody"))
    });
    let is_delegated =
        route.before.iter().any(|before| pattern!(r"(?i)passport|auth|verif|check").is_match(before.text()));
    let is_asked = handler.descendants().any(is_password);
    (is_asked && !verifies(handler) && !hands_on_request && !is_delegated)
        .then(|| finding(&route.cause(), route.at, grant))
}

fn finding(cause: &str, login: Node<'_>, grant: Node<'_>) -> Finding {
    let failure = "The login never verifies the password, so any password signs a visitor in.";
    let mut finding = RULE.finding(cause, login.location(), failure);
    finding.evidence.trace = vec![grant.clue("The visitor is let in here.")];
    finding.suggest("Verify the password on a server, and sign the visitor in only if it is right.")
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::security::testing::reported;

    const CODE: &str = "app.post('/signin', (req, res) => {
            const { email, password } = req.body;
            if (password.length < 8) return res.sendStatus(401);
            req.session.user = email;
        });";

    #[test]
    fn fires_when_only_the_length_is_checked() {
        assert_eq!(reported(&RULE, &[("server.js", CODE)]), ["server.js:1"]);
    }

    #[test]
    fn is_quiet_when_the_password_is_handed_on() {
        let code = CODE.replace("password.length < 8", "!verify(email, password)");
        assert!(reported(&RULE, &[("server.js", &code)]).is_empty());
    }
}
