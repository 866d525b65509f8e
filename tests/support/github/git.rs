//! git over HTTP, by git's own server, behind GitHub's checks of the token.

use std::io::Write;
use std::process::{Command, Stdio};

use axum::body::Body;
use axum::http::{HeaderMap, Method, Response, Uri};
use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Fault, REPOSITORY, State};

pub fn has(state: &State, name: &str) -> bool {
    let lookup = Command::new("git").current_dir(&state.bare).args(["cat-file", "-e", name]).output();
    lookup.unwrap().status.success()
}

pub fn ask(state: &State, args: &[&str]) -> String {
    String::from_utf8(Command::new("git").current_dir(&state.bare).args(args).output().unwrap().stdout)
        .unwrap()
}

pub fn serve(
    state: &mut State,
    method: &Method,
    uri: &Uri,
    headers: &HeaderMap,
    body: &[u8],
) -> Response<Body> {
    let refuse =
        |status: u16, message: &'static str| Response::builder().status(status).body(message.into()).unwrap();
    let Some(path) = uri.path().strip_prefix(&format!("/{REPOSITORY}.git")) else {
        return refuse(404, "Not found");
    };
    let is_push = uri.to_string().contains("git-receive-pack");
    let expected = format!("Basic {}", BASE64_STANDARD.encode(format!("x-access-token:{}", super::token())));
    match headers.get_all("authorization").iter().collect::<Vec<_>>()[..] {
        [_, _, ..] => return refuse(400, "Duplicate header: \"Authorization\""),
        [given] if *given == expected => {}
        _ => return refuse(401, "Invalid username or token"),
    }
    if !state.allows(if is_push { "contents: write" } else { "contents: read" }) {
        return refuse(403, "Permission denied to github-actions[bot]");
    }
    if let Some(Fault::Status(status)) = state.fault_for(if is_push { "git push" } else { "git fetch" }) {
        return refuse(status, "Not now");
    }
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let mut backend = Command::new("git")
        .arg("http-backend")
        .env("GIT_PROJECT_ROOT", &state.bare)
        .envs([
            ("GIT_HTTP_EXPORT_ALL", "1"),
            ("REMOTE_USER", "job"),
            ("PATH_INFO", path),
            ("REQUEST_METHOD", method.as_str()),
        ])
        .envs([("QUERY_STRING", uri.query().unwrap_or_default()), ("CONTENT_TYPE", header("content-type"))])
        .envs([
            ("GIT_PROTOCOL", header("git-protocol")),
            ("HTTP_CONTENT_ENCODING", header("content-encoding")),
        ])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    backend.stdin.take().unwrap().write_all(body).unwrap();
    let output = backend.wait_with_output().unwrap().stdout;
    let end = output.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap();
    let head = String::from_utf8_lossy(&output[..end]);
    let fields = head.lines().filter_map(|line| line.split_once(": "));
    let response = fields.fold(Response::builder(), |response, (name, value)| response.header(name, value));
    response.body(output[end + 4..].to_vec().into()).unwrap()
}
