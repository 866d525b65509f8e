use super::routes::{self, ServerRoute};
use crate::layers::Rule;
use crate::layers::syntax::{Kind, Language, Node, Project, pattern};
use crate::record::{Finding, Layer, Occurrence, Severity};
use crate::text;

pub const RULE: Rule = Rule {
    id: "storage-gate",
    layer: Layer::Security,
    severity: Severity::Error,
    summary: "Only browser storage guards the admin routes.",
    explanation: "The page decides who is an admin by a value in `localStorage` or `sessionStorage`, which \
        any visitor can set, and the server routes behind it check nobody.\n\nA gate in front of routes \
        that check a session or a token stays quiet. Where the project holds no server, the finding is \
        undecided. Check the visitor's role in each route.",
};

pub fn check(project: &Project) -> Vec<Finding> {
    let gates = project.search(pattern!(r"(?:local|session)Storage"), |code| {
        code.root().descendants().filter(|node| is_gate(*node)).collect()
    });
    let Some(first) = gates.first() else { return Vec::new() };
    let routes = routes::matching(project, pattern!(""));
    if routes.is_empty() {
        let has_backend =
            project.own_files().any(|file| pattern!("supabase|firebase|Authorization").is_match(file.text()));
        let failure = "The admin area opens for any visitor who sets a value in their own browser's storage.";
        let finding = RULE.finding(&first.code.path, first.location(), failure);
        let doubt =
            finding.undecided("The project holds no server, so whether one guards the data is unknown.");
        return if has_backend { Vec::new() } else { vec![doubt] };
    }
    let is_behind = |route: &ServerRoute<'_>, gate: Node<'_>| {
        let is_requested = || {
            gate.code
                .all(Kind::String)
                .any(|address| route.answers(address.text().trim_matches(['"', '\'', '`'])))
        };
        let is_private =
            pattern!("(?:users|customers|orders|messages|subscribers|bookings|leads|secrets)/?$")
                .is_match(&route.path);
        let is_privileged = match &*route.method {
            "DELETE" => true,
            "GET" | "" => is_private,
            _ => pattern!("(?i)admin").is_match(&gate.code.path),
        };
        route.path.contains("admin") || (is_privileged && is_requested())
    };
    let open: Vec<_> = routes
        .iter()
        .filter(|route| gates.iter().any(|gate| is_behind(route, *gate)) && !is_guarded(project, route))
        .collect();
    if open.is_empty() {
        return Vec::new();
    }
    let labels: Vec<_> = open.iter().map(|route| route.label()).collect();
    let failure = format!(
        "Only a value in browser storage guards the admin area: the server answers {} for anyone who asks.",
        text::list(&labels, 3)
    );
    let mut finding = RULE.finding("admin", first.location(), failure);
    for route in open {
        let (file, line) = (route.at.code.path.clone(), Some(route.at.line()));
        finding.occurrences.push(Occurrence { file, line, url: None, detail: Some(route.label()) });
        finding.evidence.trace.push(route.at.clue(format!("{} checks nobody.", route.label())));
    }
    vec![finding.suggest("Check the visitor's session and role in each of these routes.")]
}

/// A read of storage that says whether the visitor is an admin.
fn is_gate(read: Node<'_>) -> bool {
    let is_storage = read.receiver().is_some_and(|store| store.is_named("localStorage sessionStorage"));
    let key = match read.kind() {
        Kind::Call if is_storage && read.is_named("getItem") => {
            read.argument(0).map_or("", |key| key.value().name())
        }
        Kind::Member | Kind::Index if is_storage && read.assigned().is_none() => read.name(),
        _ => return false,
    };
    let says_admin = pattern!(
        r"(?i)^(?:\w*[_-])?(?:is[_-]?)?admin[_-]?(?:auth\w*|logged[_-]?in|session|mode|access",
        r"|user)?$"
    )
    .is_match(key);
    let holds_role = pattern!(r"(?i)role|user$|^(?:is_?)?(?:logged_?in|auth\w*ed)$").is_match(key)
        && (pattern!(r#"(?i)==\s*['"]admin['"]|\.is_?admin"#).is_match(read.body().text())
            || pattern!("(?i)admin").is_match(&read.code.path));
    let copy = read.ancestors().take(5).find(|outer| outer.is(Kind::Assign)).and_then(Node::left);
    let mut fields = copy.into_iter().flat_map(Node::reads).filter_map(Node::access);
    says_admin
        || holds_role
        || fields.any(|field| {
            field.is_named("isAdmin") || field.opposite().is_some_and(|role| role.is_named("admin"))
        })
}

fn is_guarded(project: &Project, route: &ServerRoute<'_>) -> bool {
    let guard = pattern!(
        r"(?i)auth(?:[^o]|ori[sz]|$)|session|token|jwt|cookie|bearer|login|permission|protect",
        r"|guard|verif|^(?:require|ensure|check|assert|is|only)_?(?:admin|user|role|staff",
        r"|access)|admin_?(?:only|required|check|key|middleware)|staff_member|current_?user",
        r"|^40[13]$|forbidden|^locals$|^headers$"
    );
    let has_own_guard = route.mentions(guard)
        || route.handler.text().contains("req.user")
        || route.before.iter().any(|before| may_refuse(project, *before))
        || (route.at.code.language == Language::Php
            && route
                .handler
                .all(Kind::Call)
                .any(|call| call.is_named("header") && call.text().contains("Location")));
    let guards_all = |path: &str, text: &str| {
        (pattern!(r"(?:^|/)(?:middleware|proxy|hooks\.server)\.[jt]s$").is_match(path)
            && guard.is_match(text))
            || pattern!(
                r"\.before_(?:app_)?request|\.addHook\(|LoginRequiredMiddleware|FastAPI\([^)]*dependencies"
            )
            .is_match(text)
    };
    has_own_guard
        || pattern!(r"(?i)log-?(?:in|out)|sign-?(?:in|out)").is_match(&route.path)
        || route.mentions(pattern!(r"^(?:sendFile|render|render_template|send_from_directory)$"))
        || project.own_files().any(|file| guards_all(&file.path, file.text()))
}

/// Whether what runs before a route can turn a request away, wherever it is written.
fn may_refuse(project: &Project, before: Node<'_>) -> bool {
    let refuses = pattern!(r"\b40[13]\b|(?i:unauthori[sz]ed|forbidden)|\bredirect\(|\bnext\([^)]");
    let parts = [before, before.value()].into_iter().flat_map(|whole| whole.descendants().chain([whole]));
    let mut names = parts.filter(|part| part.is(Kind::Name) || part.is(Kind::Call));
    pattern!("(?i)admin").is_match(before.name())
        || refuses.is_match(before.value().text())
        || names.any(|name| match project.function(name) {
            Some(check) => refuses.is_match(check.text()),
            None => project.imported_files(name).iter().flatten().any(|file| refuses.is_match(file.text())),
        })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::security::testing::reported;

    const GATE: (&str, &str) =
        ("public/payroll.js", "if (localStorage.getItem('isAdmin')) fetch('/api/admin/payroll');");
    const CODE: &str = "const express = require('express');
        app.get('/api/admin/payroll', (req, res) => res.json(payroll));";

    #[test]
    fn fires_on_an_open_route_behind_the_gate() {
        assert_eq!(reported(&RULE, &[GATE, ("server.js", CODE)]), ["public/payroll.js:1", "server.js:2"]);
    }

    #[test]
    fn is_quiet_on_a_guarded_route() {
        let code = CODE.replace("(req, res)", "requireAdmin, (req, res)");
        assert!(reported(&RULE, &[GATE, ("server.js", &code)]).is_empty());
    }
}
