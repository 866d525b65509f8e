//! A static host on this machine.

mod folder;
mod host_files;
mod host_headers;
mod host_rules;
mod layout;

use std::io;
use std::path::Path;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use tokio::io::AsyncReadExt;
use tokio::task::JoinHandle;
use tower_http::services::ServeFile;
use url::Url;

pub use folder::{Folder, Served};
pub use layout::base_path;

const NOT_FOUND: &str =
    "<!doctype html><html lang=\"en\"><title>Not found</title><h1>404 Not found</h1></html>";

pub(super) struct StaticServer {
    pub home: Url,
    pub folder: Arc<Folder>,
    task: JoinHandle<()>,
}

impl StaticServer {
    pub async fn start(folder: Folder) -> io::Result<Self> {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
        let mut home = Url::parse(&format!("http://{}", listener.local_addr()?)).map_err(io::Error::other)?;
        home.set_path(&folder.home());
        let folder = Arc::new(folder);
        let router = axum::Router::new().fallback(answer).with_state(folder.clone());
        // Without this, the end of each reply waits 40 ms for an acknowledgement.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let task = tokio::spawn(async { drop(axum::serve(listener, router).await) });
        Ok(Self { home, folder, task })
    }
}

impl Drop for StaticServer {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn answer(State(folder): State<Arc<Folder>>, request: Request) -> Response {
    if !matches!(*request.method(), Method::GET | Method::HEAD) {
        return StatusCode::METHOD_NOT_ALLOWED.into_response();
    }
    let path = super::address::decoded(request.uri().path());
    let mut response = find(&folder, request).await;
    folder.headers.apply(&path, response.headers_mut());
    response
}

async fn find(folder: &Folder, request: Request) -> Response {
    let accept = request.headers().get(header::ACCEPT).and_then(|accept| accept.to_str().ok());
    match folder.find(request.uri().path(), accept.is_some_and(|accept| accept.contains("text/html"))) {
        Served::File(path) | Served::Fallback(path) => file(&path, request).await,
        Served::Redirect(to) => {
            let query = request.uri().query().filter(|_| !to.contains(['?', '#']));
            let to = query.map_or(to.clone(), |query| format!("{to}?{query}"));
            (StatusCode::FOUND, [(header::LOCATION, to)]).into_response()
        }
        Served::Nothing | Served::OutsideRoot => match folder.not_found_page() {
            Some(path) => {
                (StatusCode::NOT_FOUND, file(&path, Request::new(Body::empty())).await).into_response()
            }
            None => (StatusCode::NOT_FOUND, axum::response::Html(NOT_FOUND)).into_response(),
        },
    }
}

async fn file(path: &Path, request: Request) -> Response {
    let Ok(response) = ServeFile::new(path).with_buf_chunk_size(1 << 18).try_call(request).await else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    let mut response = response.map(Body::new);
    // Hosts declare UTF-8; a file in another encoding must be left to declare its own.
    let media_type = mime_guess::from_path(path).first_or_octet_stream();
    // Nothing here changes while it is served, and a page is loaded hundreds of times.
    if !matches!(media_type.subtype().as_str(), "html" | "json") {
        response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("max-age=3600"));
    }
    if media_type.type_() == "text"
        && starts_as_utf8(path).await
        && let Ok(value) = HeaderValue::try_from(format!("{media_type}; charset=utf-8"))
    {
        response.headers_mut().insert(header::CONTENT_TYPE, value);
    }
    response
}

async fn starts_as_utf8(path: &Path) -> bool {
    const SAMPLE: usize = 1 << 16;
    let Ok(file) = tokio::fs::File::open(path).await else { return false };
    let mut start = Vec::with_capacity(SAMPLE);
    file.take(SAMPLE as u64).read_to_end(&mut start).await.is_ok()
        && !start.contains(&0)
        && std::str::from_utf8(&start).err().is_none_or(|error| error.error_len().is_none())
}
