//! What must never leave the browser.

use std::sync::{Arc, Mutex};

use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect};
use tokio_tungstenite::tungstenite;

use crate::support::{Project, Server, page};

type Log = Arc<Mutex<Vec<String>>>;

/// Serves one page, and notes each other request as `METHOD /path`.
fn recording(html: String) -> (Server, Log) {
    let log = Log::default();
    let seen = log.clone();
    let server = Server::start(axum::Router::new().fallback(async move |request: Request| {
        let path = request.uri().path();
        seen.lock().unwrap().push(format!("{} {path}", request.method()));
        match path {
            "/" => Html(html).into_response(),
            "/api/broken" => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
            "/away" => Redirect::temporary(request.uri().query().unwrap()).into_response(),
            _ if path.starts_with("/api/") => "{}".into_response(),
            _ => StatusCode::NOT_FOUND.into_response(),
        }
    }));
    (server, log)
}

/// A WebSocket server that notes each message.
fn socket_server() -> (u16, Log) {
    let (listener, log) = (std::net::TcpListener::bind("127.0.0.1:0").unwrap(), Log::default());
    let (port, seen) = (listener.local_addr().unwrap().port(), log.clone());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let seen = seen.clone();
            std::thread::spawn(move || {
                let Ok(mut socket) = tungstenite::accept(stream) else { return };
                seen.lock().unwrap().push("connected".to_owned());
                while let Ok(message) = socket.read() {
                    seen.lock().unwrap().push(message.to_string());
                }
            });
        }
    });
    (port, log)
}

#[test]
fn writes_are_held_unless_listed_and_some_are_never_sent() {
    let (port, messages) = socket_server();
    let body = format!(
        r#"<form action="/api/contact" method="post"><label>Message <textarea name="message"></textarea></label><button>Send</button></form>
        <button onclick="post('/api/like').then((answer) => answer.json())">Like</button>
        <button onclick="post('/api/notes')">Note</button>
        <button onclick="post('/api/broken')">Sync</button>
        <button onclick="post('/api/notes/order')">Pay now</button>
        <button onclick="fetch('/api/leave')">Sign out</button> <a href="/logout">Bye</a>
        <button onclick="socket.send('hello there')">Wave</button>
        <script>const post = (url) => fetch(url, {{ method: 'POST', body: '{{}}' }});
        const socket = new WebSocket('ws://127.0.0.1:{port}'); post('/api/visit'); post('/_vercel/insights/view');</script>"#
    );
    let (server, log) = recording(page("Live", &body));
    let config = format!("allow-writes: [/api/notes, /api/broken]\norigins: [\"http://127.0.0.1:{port}\"]\n");
    let run =
        Project::new(&[(".thirdbutton.yml", &config)]).check(&["--layers", "browser", "--url", &server.url]);

    let mut log = log.lock().unwrap().clone();
    log.retain(|line| line.contains("/api/") || line.contains("logout") || line.contains("_vercel"));
    log.sort();
    log.dedup();
    assert_eq!(log, ["POST /api/broken", "POST /api/notes", "POST /api/visit"], "{run}");
    let messages = messages.lock().unwrap();
    assert!(
        messages.contains(&"connected".to_owned()) && !messages.contains(&"hello there".to_owned()),
        "{messages:?}"
    );
    assert_eq!(run.findings().len(), 1, "{run}");
    assert!(run.only("failed-request")["failure"].to_string().contains("POST /api/broken answers 500"));
    assert!(run.record["held_writes"].as_u64().unwrap() >= 5, "{}", run.record["held_writes"]);
}

#[test]
fn another_port_is_outside_the_fence_by_every_route() {
    let (outside, requests) = recording(String::new());
    let (port, messages) = socket_server();
    let away = &outside.url;
    let body = format!(
        r#"<img alt="" src="{away}/a.png"><img alt="" src="/away?{away}/b.png"><iframe title="Other" src="{away}/frame"></iframe>
        <button onclick="window.open('{away}/popup')">Open</button><button onclick="location.href = '{away}/page'">Go</button>
        <script>navigator.sendBeacon('{away}/beacon'); new WebSocket('ws://127.0.0.1:{port}');
        new Worker(URL.createObjectURL(new Blob(["fetch('{away}/worker').catch(() => 0)"])));</script>"#
    );
    let (server, _) = recording(page("Fenced", &body));
    let run = Project::new(&[]).check(&["--layers", "browser", "--url", &server.url]);
    run.assert_quiet();
    assert!(run.layer("browser")["covered"].to_string().contains("Pressed 2 controls"), "{run}");
    assert_eq!(*requests.lock().unwrap(), [""; 0]);
    assert_eq!(*messages.lock().unwrap(), [""; 0]);
}
