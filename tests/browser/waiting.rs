//! A page is read only once it has its answers.

use std::convert::Infallible;
use std::time::Duration;

use axum::body::Body;
use axum::response::Html;
use axum::routing::get;
use futures_util::{StreamExt, stream};

use crate::support::{Project, Server, page, text};

const DESK: &str = r#"<button id="ask">Ask</button><p>Fee: <b id="fee">0</b></p>
<script>ask.onclick = async () => { fee.textContent = await (await fetch('/fee')).json(); };</script>"#;

/// Answers at once, and sends the end of the body after `delay`.
fn desk(fee: &'static str, delay: Duration) -> Server {
    let answer = move || async move {
        let end = stream::once(tokio::time::sleep(delay)).map(move |()| fee);
        Body::from_stream(stream::iter([" "]).chain(end).map(Ok::<_, Infallible>))
    };
    Server::start(axum::Router::new().route("/", get(Html(page("Desk", DESK)))).route("/fee", get(answer)))
}

#[test]
#[ignore = "waits for a slow server at each press"]
fn an_answer_that_comes_more_slowly_is_a_change_only_if_it_is_another() {
    let base = desk("4", Duration::ZERO);
    let changes = |fee| {
        let head = desk(fee, Duration::from_millis(700));
        let run =
            Project::new(&[]).check(&["--layers", "browser", "--url", &head.url, "--base-url", &base.url]);
        run.assert_status(0).record["changes"].as_array().unwrap().clone()
    };
    let same = changes("4");
    assert!(same.is_empty(), "{same:?}");
    let other = changes("5");
    assert!(text(&other[0]["after"]).contains('5'), "{other:?}");
}
