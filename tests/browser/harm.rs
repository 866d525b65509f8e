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
            "/worker.js" => {
                ([("content-type", "text/javascript")], request.uri().query().map(decoded).unwrap())
                    .into_response()
            }
            "/loans/7" => Html(page("Loan", "")).into_response(),
            "/short" => Redirect::temporary("/loans/9/remove").into_response(),
            _ if path.starts_with("/api/") || path.starts_with("/storage/") => "{}".into_response(),
            _ => StatusCode::NOT_FOUND.into_response(),
        }
    }));
    (server, log)
}

fn decoded(query: &str) -> String {
    percent_encoding::percent_decode_str(query).decode_utf8_lossy().into_owned()
}

/// Each line that holds `part`, once and sorted.
fn lines(log: &Log, part: &str) -> Vec<String> {
    let log = log.lock().unwrap();
    Vec::from_iter(
        log.iter().filter(|line| line.contains(part)).cloned().collect::<std::collections::BTreeSet<_>>(),
    )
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

#[test]
fn links_that_act_and_writes_on_load_are_left_alone_and_reads_are_sent() {
    let body = r#"<a href="/loans/7">Rake</a> <a href="/loans/7/cancel">Give back</a> <a href="/loans/7/verlaengern">Länger</a>
        <a href="/loans/x?id=7" onclick="return confirm('Sure?')">Lost</a> <a href="/loans/letter?token=abc">No more letters</a>
        <a href="/short">Tidy</a>
        <button onclick="location.href = '/loans/8/remove'">Drop</button>
        <button onclick="post('/storage/v1/object/list/photos')">Photos</button>
        <button onclick="post('/api/rpc/totals')">Totals</button> <button onclick="post('/api/rpc/settle')">Settle</button>
        <button>Print slip</button>
        <script>const post = (url, method = 'POST') => fetch(url, { method, body: '{}' }).catch(() => 0);
        post('/api/rpc/totals'); post('/api/seen', 'PUT'); post('/api/rest/v1/visits'); setInterval(post, 400, '/api/beat', 'PUT');</script>"#;
    let (server, log) = recording(page("Loans", body));
    let run = Project::new(&[]).check(&["--layers", "links,browser", "--url", &server.url]);

    assert_eq!(lines(&log, "/loans"), ["GET /loans/7"], "{run}");
    assert_eq!(lines(&log, "POST"), ["POST /api/rpc/totals", "POST /storage/v1/object/list/photos"], "{run}");
    assert_eq!(lines(&log, "PUT"), [""; 0]);
    let left = run.layer("links")["not_covered"].to_string();
    assert!(
        left.contains("/loans/7/cancel") && left.contains("/loans/letter") && !left.contains("abc"),
        "{left}"
    );
    // What was held explains nothing about a button with no handler.
    assert_eq!(run.errors().len(), 1, "{run}");
    assert!(run.only("dead-control")["failure"].to_string().contains("Print slip"), "{run}");
}

#[test]
fn no_kind_of_worker_writes_to_a_socket_and_each_may_subscribe() {
    let (port, messages) = socket_server();
    let body = format!(
        r#"<button onclick="own.postMessage('own')">Own</button> <button onclick="outer.postMessage('inner')">Inner</button>
        <script>const script = (code) => '/worker.js?' + encodeURIComponent(code);
        const sender = `const write = ({{ data }}) => {{
          const socket = new WebSocket('ws://127.0.0.1:{port}');
          socket.onopen = () => ['broadcast', 'phx_join'].forEach((event) => socket.send(JSON.stringify(['1', '1', data, event, {{ event: 'ping' }}])));
        }}; onmessage = write; onconnect = () => write({{ data: 'shared' }});`;
        const [own, shared] = [new Worker(script(sender)), new SharedWorker(script(sender))];
        const outer = new Worker(script(`const inner = new Worker("${{script(sender)}}"); onmessage = ({{ data }}) => inner.postMessage(data);`));</script>"#
    );
    let (server, _) = recording(page("Board", &body));
    let config = format!("origins: [\"http://127.0.0.1:{port}\"]\n");
    let run =
        Project::new(&[(".thirdbutton.yml", &config)]).check(&["--layers", "browser", "--url", &server.url]);
    run.assert_quiet();
    assert_eq!(lines(&messages, "broadcast"), [""; 0]);
    assert_eq!(lines(&messages, "phx_join").len(), 3, "{:?}", lines(&messages, ""));
}

/// A site with one account, whose sessions the server keeps.
fn members_site() -> (Server, Log) {
    const INSIDE: &str = r#"<form action="/api/a" method="post"><label>Neu <input type="password" name="k"></label><button>Eins</button></form>
        <form action="/api/b" method="post"><label>Post <input type="email" name="p" value="ida@example.com"></label><button>Zwei</button></form>
        <form action="/api/note" method="post"><label>Notiz <input name="n"></label><button>Drei</button></form>
        <button onclick="fetch('/api/users/1', { method: 'DELETE' })">Vier</button>
        <form action="/leave" method="post"><button>Sign out</button></form>"#;
    const DOOR: &str = r#"<form action="/enter" method="post"><label>Password <input type="password" name="k"></label><button>Enter</button></form>"#;
    let (log, sessions) = (Log::default(), Arc::new(Mutex::new(Vec::<String>::new())));
    let seen = log.clone();
    let server = Server::start(axum::Router::new().fallback(async move |request: Request| {
        let (path, sessions) = (request.uri().path(), &mut *sessions.lock().unwrap());
        let cookie = request.headers().get("cookie").map_or("", |cookie| cookie.to_str().unwrap());
        let is_member = sessions.iter().any(|session| session == cookie);
        let mut seen = seen.lock().unwrap();
        seen.push(format!("{} {path} {is_member}", request.method()));
        match path {
            "/enter" => {
                sessions.push(format!("session={}", seen.len()));
                return ([("set-cookie", sessions.last().unwrap().clone())], Redirect::to("/"))
                    .into_response();
            }
            "/leave" => sessions.clear(),
            "/" if is_member => {
                return Html(page("Your account", &(INSIDE.to_owned() + &"<p>Borrowed.</p>".repeat(100))))
                    .into_response();
            }
            "/" => return Html(page("Welcome, guest", DOOR)).into_response(),
            _ if !path.starts_with("/api/") => return StatusCode::NOT_FOUND.into_response(),
            _ => {}
        }
        Redirect::to("/").into_response()
    }));
    (server, log)
}

#[test]
fn the_account_is_never_changed_and_a_journey_may_sign_out() {
    let (server, log) = members_site();
    let config = "allow-writes: [/api]\nsign-in: in\njourneys:
  - { name: in, steps: [type: { into: Password, text: sesame }, click: Enter, expect: { text: Your account }] }
  - { name: out, steps: [click: Sign out, expect: { text: 'Welcome, guest' }] }
  - { name: stay, steps: [wait: 500, reload, expect: { text: Your account }] }\n";
    let run =
        Project::new(&[(".thirdbutton.yml", config)]).check(&["--layers", "browser", "--url", &server.url]);
    assert!(run.assert_status(0).of_rule("failed-journey").is_empty(), "{run}");
    assert_eq!(lines(&log, "/api/"), ["POST /api/note true"], "{run}");
    assert_eq!(log.lock().unwrap().iter().filter(|line| line.contains("/leave")).count(), 1);
}
