use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::Path;
use axum::http::{StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect};
use axum::routing::get;
use futures_util::stream;

use crate::support::{Project, Run, Server, page};

fn home_with(link: &str) -> Router {
    Router::new().route("/", get(Html(page("Home", &format!("<a href=\"{link}\">Next</a>")))))
}

fn check(router: Router, args: &[&str]) -> Run {
    let server = Server::start(router);
    Project::new(&[]).links(&[&["--url", &server.url], args].concat())
}

/// HTML without end, a chunk after each pause.
fn endless(chunk: Bytes, pause: Duration) -> impl IntoResponse {
    let chunks = stream::unfold(chunk, move |chunk| async move {
        tokio::time::sleep(pause).await;
        Some((Ok::<_, Infallible>(chunk.clone()), chunk))
    });
    ([(header::CONTENT_TYPE, "text/html")], Body::from_stream(chunks))
}

#[test]
fn a_preview_that_cannot_be_read_never_passes() {
    let closed = Server::start(Router::new()).url.clone();
    Project::new(&[])
        .links(&["--url", &closed])
        .assert_status(3)
        .assert_says("reason", "could not be reached");
    let cases = [
        (Router::new().fallback(StatusCode::INTERNAL_SERVER_ERROR), "answers with status 500"),
        (Router::new().fallback(async || "ok"), "is not a web page"),
        (Router::new().fallback(async || Redirect::to("/")), "redirects without end"),
        (Router::new().fallback(async || Redirect::to("https://example.com/")), "which is another site"),
    ];
    for (router, reason) in cases {
        check(router, &[]).assert_status(3).assert_says("reason", reason);
    }
}

#[test]
fn a_preview_that_hangs_or_drips_ends_with_the_budget() {
    let hanging = Router::new().fallback(std::future::pending::<()>);
    check(hanging, &["--budget", "1"]).assert_status(3).assert_says("reason", "did not answer in time");
    let dripping = home_with("/slow")
        .route("/slow", get(async || endless(Bytes::from(" "), Duration::from_millis(100))));
    check(dripping, &["--budget", "3"]).assert_status(3).assert_says("reason", "budget").assert_summary(&[]);
}

#[test]
fn a_preview_that_dies_has_no_dead_links() {
    let dead = Arc::new(AtomicBool::new(false));
    let links: String = (0..30).map(|number| format!("<a href=\"/page/{number}\">{number}</a>")).collect();
    let router = Router::new().fallback(async move |uri: Uri| match uri.path() {
        path if dead.fetch_or(path.starts_with("/page"), Ordering::Relaxed) => {
            StatusCode::INTERNAL_SERVER_ERROR.into_response()
        }
        "/" => Html(page("Home", &links)).into_response(),
        _ => StatusCode::NO_CONTENT.into_response(),
    });
    check(router, &[]).assert_status(3).assert_says("reason", "stopped answering").assert_summary(&[]);
}

#[test]
fn a_page_without_end_is_cut_off_and_a_large_download_is_not_read() {
    let megabyte = || Bytes::from(vec![b' '; 1 << 20]);
    let flood = home_with("/big").route("/big", get(async move || endless(megabyte(), Duration::ZERO)));
    check(flood, &[]).assert_status(3).assert_says("reason", "/big is larger than 16 MiB");
    let film = async move || ([(header::CONTENT_TYPE, "video/mp4")], endless(megabyte(), Duration::ZERO));
    check(home_with("/film.mp4").route("/film.mp4", get(film)), &[]).assert_quiet();
}

#[test]
fn endless_calendars_and_redirects_end() {
    let month = async |Path(month): Path<i32>| {
        Html(page(
            &format!("Month {month}"),
            &format!("<a href=\"/month/{}\">Next</a><a href=\"/hop/0\">Away</a>", month + 1),
        ))
    };
    let hop = async |Path(hop): Path<u32>| Redirect::to(&format!("/hop/{}", hop + 1));
    let run =
        check(home_with("/month/1").route("/month/{month}", get(month)).route("/hop/{hop}", get(hop)), &[]);
    run.assert_says("not_covered", "seem to have no end, from /month/202 on");
    run.assert_status(1).assert_summary(&["error redirect-loop /month/1"]);
}

#[test]
fn the_projects_own_policy_stops_its_scripts_here_too() {
    let body = "<button onclick=\"this.textContent = 'Lit'\">Light</button>\n<button id=\"fan\">Fan</button><script src=\"fan.js\"></script>";
    let script =
        "document.getElementById('fan').onclick = (event) => (event.target.textContent = 'Spinning');";
    let project = Project::new(&[("index.html", &page("Kiln", body)), ("fan.js", script)]);
    for (sources, dead) in
        [("'self' 'unsafe-inline'", None), ("'self'", Some("Light")), ("'unsafe-inline'", Some("Fan"))]
    {
        project.write("_headers", format!("/*\n  Content-Security-Policy: script-src {sources}\n"));
        let run = project.check(&["--layers", "browser,accessibility"]);
        let Some(dead) = dead else {
            run.assert_quiet();
            continue;
        };
        let finding = run.assert_status(1).only("dead-control").to_string();
        assert!(
            finding.contains(dead) && finding.contains("Content-Security-Policy stopped a script"),
            "{finding}"
        );
    }
}

#[test]
fn files_that_git_lfs_has_not_fetched_are_named_and_never_blamed() {
    let pointer =
        format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 9000\n", "4d".repeat(32));
    let body = r#"<img src="kiln.png" alt="A kiln"><button onclick="new Audio('bell.mp3').play()">Ring</button><p id="glazes"></p>
        <script>fetch('glazes.json').then((answer) => answer.json()).then((all) => (glazes.textContent = all.length));</script>"#;
    let project =
        Project::new(&[("index.html", &page("Kiln", body)), (".gitattributes", "*.png filter=lfs\n")]);
    ["kiln.png", "bell.mp3", "glazes.json"].iter().for_each(|file| project.write(file, &pointer));
    let run = project.check(&["--layers", "links,browser"]);
    assert!(run.assert_status(0).record["notes"].to_string().contains("`lfs: true`"), "{run}");
}
