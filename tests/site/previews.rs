use std::sync::{Arc, Mutex};

use axum::Router;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect};
use axum::routing::get;

use crate::support::{Project, Server, page};

const SIGN_IN: &str = "<title>Sign in</title><form><input type=\"password\"><button>Enter</button></form>";

#[test]
fn a_login_wall_is_never_audited_as_the_site() {
    let walls = [
        (
            Router::new().fallback(async || (StatusCode::UNAUTHORIZED, Html("Authentication Required"))),
            "`preview-headers`",
        ),
        (
            Router::new().fallback(async || Redirect::temporary("https://vercel.com/sso-api?url=x")),
            "x-vercel-protection-bypass",
        ),
        (
            Router::new().fallback(async || {
                Redirect::temporary("https://team.cloudflareaccess.com/cdn-cgi/access/login")
            }),
            "CF-Access-Client-Id",
        ),
        (
            Router::new().route("/enter", get(Html(SIGN_IN))).fallback(async || Redirect::to("/enter")),
            "`sign-in` journey",
        ),
        (Router::new().fallback(Html(SIGN_IN)), "is behind a login wall"),
    ];
    for (router, remedy) in walls {
        let server = Server::start(router);
        let run = Project::new(&[]).links(&["--url", &server.url]);
        run.assert_status(3)
            .assert_says("reason", "was not checked")
            .assert_says("reason", remedy)
            .assert_summary(&[]);
    }
}

#[test]
fn what_a_preview_host_adds_stays_quiet() {
    let body = "<a href=\"/account\">Account</a> <a href=\"/logout\">Sign out</a> <form><input type=\"password\"></form>\
        <script async src=\"/.netlify/scripts/cdp\"></script><div data-netlify-deploy-id=\"1\"><iframe src=\"https://app.netlify.com/cdp/\"></iframe></div>";
    let home = async move |headers: HeaderMap| match headers.contains_key(header::COOKIE) {
        true => ([("x-robots-tag", "noindex")], Html(page("Home", body))).into_response(),
        false => ([(header::SET_COOKIE, "pass=1; Path=/")], Redirect::temporary("/")).into_response(),
    };
    let router = Router::new()
        .route("/", get(home))
        .route("/account", get(async || Redirect::to("/login?next=account")))
        .route("/login", get(Html(page("Sign in", ""))))
        .route("/robots.txt", get("User-agent: *\nDisallow: /"));
    let server = Server::start(router);
    let run =
        Project::new(&[("public/robots.txt", "User-agent: *\nAllow: /")]).links(&["--url", &server.url]);
    run.assert_status(0).assert_summary(&["undecided closed-to-crawlers public/robots.txt"]);
    run.assert_says("not_covered", "1 page behind a sign-in: /account")
        .assert_says("not_covered", "change data or sign out: /logout");
}

#[test]
fn credentials_go_to_the_previews_exact_origin_and_into_no_record() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    let note =
        async move |headers: HeaderMap| log.lock().unwrap().push(headers.contains_key(header::AUTHORIZATION));
    let api = Server::start(Router::new().fallback(note));
    let away = api.url.clone();
    let preview =
        Server::start(Router::new().fallback(async move |uri: Uri, headers: HeaderMap| match uri.path() {
            _ if !headers.contains_key(header::AUTHORIZATION) => StatusCode::UNAUTHORIZED.into_response(),
            "/" => Html(page("Home", "<a href=\"/away\">Away</a><a href=\"/gone\">Gone</a>")).into_response(),
            "/away" => Redirect::to(&away).into_response(),
            _ => StatusCode::NOT_FOUND.into_response(),
        }));
    let project = Project::new(&[(".thirdbutton.yml", &format!("origins: [\"{}\"]", api.url))]);
    let run = project.links(&["--url", &preview.url.replace("//", "//team:open-sesame-123@")]);
    run.assert_summary(&["error dead-link /"]);
    assert_eq!(*seen.lock().unwrap(), [false]);
    assert!(!format!("{}{}{}", run.record, run.stdout, run.stderr).contains("open-sesame"));
}

#[test]
fn a_not_found_page_served_as_a_success_is_dead() {
    let framed = |title: &str, body: &str| {
        page(title, &format!("<nav>{}</nav>\n{body}", "Shop About Contact Terms ".repeat(30)))
    };
    let home = framed(
        "Home",
        "<a href=\"/pricing\">Pricing</a> <a href=\"/price\">Price</a>\n<img alt=\"\" src=\"/logo.png\">",
    );
    let router = Router::new()
        .route("/", get(Html(home.clone())))
        .route("/price", get(Html(framed("Price", "Free."))))
        .fallback(async move |uri: Uri| Html(framed("Sorry", &format!("We could not find {uri}."))));
    let server = Server::start(router);
    let run = Project::new(&[("views/index.html", &home)]).links(&["--url", &server.url]);
    run.assert_summary(&["error dead-link views/index.html:3", "error dead-asset views/index.html:4"]);
    run.saying("the site has /price.");
}
