//! Requests to the site's own origins, each bounded in time, size and redirects.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use encoding_rs::Encoding;
use futures_util::future::OptionFuture;
use reqwest::header::{self, HeaderMap, HeaderName, HeaderValue};
use tokio::time::timeout;
use url::{Origin, Url};

use crate::driver::{Act, Lead, RequestPolicy};
use crate::text;

pub const USER_AGENT: &str = concat!("Mozilla/5.0 (compatible; thirdbutton/", env!("CARGO_PKG_VERSION"), ")");
/// As many as Chromium follows.
pub const REDIRECT_LIMIT: usize = 20;
/// Both are counted after decompression. The larger is what the sitemap protocol allows.
const PAGE_LIMIT: usize = 16 << 20;
pub const BODY_LIMIT: usize = 50 << 20;
/// For the headers, and again for the body.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Want {
    /// Asks as a browser that follows a link does, and reads HTML only.
    Page,
    /// Reads HTML and CSS only.
    Asset,
    /// Reads the body, whatever it is.
    Body,
}

#[derive(Debug)]
pub struct Reply {
    /// Where the redirects ended.
    pub url: Url,
    pub status: u16,
    pub headers: HeaderMap,
    /// Empty if it was not wanted.
    pub body: Vec<u8>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("redirects without end")]
    Loop(Vec<Url>),
    #[error("redirects to {}", .0.origin().ascii_serialization())]
    Leaves(Box<Url>),
    #[error("did not finish answering within {} s", PATIENCE.as_secs())]
    TimedOut,
    #[error("is larger than {} MiB", .0 >> 20)]
    TooLarge(usize),
    #[error("could not be reached ({0})")]
    Connection(String),
}

pub struct Client {
    inner: reqwest::Client,
    policy: RequestPolicy,
    /// These, and the cookies, go to the first origin only.
    headers: HeaderMap,
    cookies: Mutex<BTreeMap<String, String>>,
}

impl Client {
    pub fn new(policy: &RequestPolicy) -> Result<Self, String> {
        let mut headers = HeaderMap::new();
        let mut cookies = Vec::new();
        for (name, value) in &policy.headers {
            let invalid =
                || format!("`preview-headers` has an invalid line for {name}; write `Name: value`.");
            let name = HeaderName::try_from(name).map_err(|_| invalid())?;
            match name == header::COOKIE {
                true => cookies.push(value.expose()),
                false => {
                    headers.append(name, HeaderValue::try_from(value.expose()).map_err(|_| invalid())?);
                }
            }
        }
        let mut builder = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
        if policy.origins.first().is_some_and(is_this_machine) {
            // A proxy cannot reach this machine, and plain HTTP needs no certificates, which are slow to load.
            builder = builder.no_proxy();
            if policy.origins.iter().all(|origin| origin.ascii_serialization().starts_with("http:")) {
                builder = builder.tls_certs_only([]);
            }
        }
        let inner = builder.user_agent(USER_AGENT).build();
        let inner = inner.map_err(|error| format!("No HTTP client could be set up: {}.", cause(&error)))?;
        let client = Self { inner, policy: policy.clone(), headers, cookies: Mutex::default() };
        cookies.into_iter().for_each(|header| client.add_cookies(header));
        Ok(client)
    }

    pub fn owns(&self, url: &Url) -> bool {
        self.policy.owns(url)
    }

    /// Sends the pairs of a `Cookie` header with every later request.
    pub fn add_cookies(&self, header: &str) {
        let mut cookies = self.cookies.lock().unwrap_or_else(PoisonError::into_inner);
        let pairs = header.split(';').filter_map(|pair| pair.trim().split_once('='));
        cookies.extend(pairs.take(100).map(|(name, value)| (name.to_owned(), value.to_owned())));
    }

    /// Follows redirects within the site, and tries once more after what may be a passing fault.
    pub async fn get(&self, url: &Url, want: Want) -> Result<Reply, Failure> {
        let _running = OptionFuture::from(self.policy.data.as_ref().map(|data| data.while_running())).await;
        let first = self.follow(url, want).await;
        let pause = match &first {
            Ok(reply) if reply.status == 429 => {
                reply.header("retry-after").parse().unwrap_or(2).min(10) * 1000
            }
            Ok(Reply { status: 408 | 500.., .. }) | Err(Failure::Connection(_)) => 300,
            _ => return first,
        };
        tokio::time::sleep(Duration::from_millis(pause)).await;
        self.follow(url, want).await
    }

    async fn follow(&self, url: &Url, want: Want) -> Result<Reply, Failure> {
        let mut chain = Vec::new();
        let mut url = url.clone();
        while chain.len() <= REDIRECT_LIMIT {
            url.set_fragment(None);
            // A token in a redirect is the site's own way of letting a visitor in.
            let lead = Lead::default();
            let acts = self.policy.spares(&url, &lead) && self.policy.act(&url, &lead) > Some(Act::Unknown);
            if !self.owns(&url) || acts {
                return Err(Failure::Leaves(Box::new(url)));
            }
            let response = self.send(&url, want).await?;
            let location =
                response.headers().get(header::LOCATION).filter(|_| response.status().is_redirection());
            match location.and_then(|to| url.join(&String::from_utf8_lossy(to.as_bytes())).ok()) {
                Some(next) => chain.push(std::mem::replace(&mut url, next)),
                None => {
                    return timeout(PATIENCE, read(response, want)).await.map_err(|_| Failure::TimedOut)?;
                }
            }
        }
        Err(Failure::Loop(chain))
    }

    async fn send(&self, url: &Url, want: Want) -> Result<reqwest::Response, Failure> {
        let accept = if want == Want::Page { "text/html,application/xhtml+xml,*/*;q=0.8" } else { "*/*" };
        let mut request = self.inner.get(url.clone()).header(header::ACCEPT, accept);
        let is_preview = self.policy.is_home_origin(url);
        if is_preview {
            request = request.headers(self.headers.clone());
            let cookies = self.cookies.lock().unwrap_or_else(PoisonError::into_inner);
            let pairs: Vec<_> = cookies.iter().map(|(name, value)| format!("{name}={value}")).collect();
            if !pairs.is_empty() {
                request = request.header(header::COOKIE, pairs.join("; "));
            }
        }
        let response = timeout(PATIENCE, request.send()).await.map_err(|_| Failure::TimedOut)?;
        let response = response.map_err(|error| Failure::Connection(cause(&error)))?;
        // Hosts let a visitor in by setting a cookie and redirecting to the same address.
        if is_preview && response.status().is_redirection() {
            let set = response.headers().get_all(header::SET_COOKIE).iter();
            set.filter_map(|cookie| cookie.to_str().ok()?.split(';').next())
                .for_each(|pair| self.add_cookies(pair));
        }
        Ok(response)
    }
}

async fn read(mut response: reqwest::Response, want: Want) -> Result<Reply, Failure> {
    let headers = std::mem::take(response.headers_mut());
    let mut reply =
        Reply { url: response.url().clone(), status: response.status().as_u16(), headers, body: Vec::new() };
    let untyped = reply.media_type().is_empty();
    if want != Want::Body && !untyped && !reply.is_html() && reply.media_type() != "text/css" {
        return Ok(reply);
    }
    let limit = if want == Want::Body { BODY_LIMIT } else { PAGE_LIMIT };
    if response.content_length().is_some_and(|length| length > limit as u64) && !untyped {
        return Err(Failure::TooLarge(limit));
    }
    while let Some(chunk) = response.chunk().await.map_err(|error| Failure::Connection(cause(&error)))? {
        if reply.body.len() + chunk.len() > limit {
            return Err(Failure::TooLarge(limit));
        }
        reply.body.extend_from_slice(&chunk);
        if want != Want::Body && untyped && !reply.is_html() {
            break;
        }
    }
    Ok(reply)
}

impl Reply {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    pub fn media_type(&self) -> String {
        self.header("content-type").split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
    }

    pub fn is_html(&self) -> bool {
        match self.media_type().as_str() {
            "" => self.body.trim_ascii_start().starts_with(b"<"),
            other => matches!(other, "text/html" | "application/xhtml+xml"),
        }
    }

    pub fn text(&self) -> String {
        decode(&self.body, self.header("content-type"))
    }
}

/// Decodes by the byte-order mark, else as UTF-8 if it is that, else by the charset that is declared.
pub fn decode(body: &[u8], content_type: &str) -> String {
    let declared = |text: &str| {
        let text = text.to_ascii_lowercase();
        let label = text.split_once("charset")?.1.trim_start_matches([' ', '=', '"', '\'']);
        let label = label.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_').next()?;
        Encoding::for_label(label.as_bytes()).filter(|encoding| *encoding != encoding_rs::UTF_8)
    };
    let legacy = match std::str::from_utf8(body) {
        Ok(_) => None,
        Err(_) => declared(content_type)
            .or_else(|| declared(&String::from_utf8_lossy(&body[..body.len().min(2048)]))),
    };
    match legacy.filter(|encoding| encoding.is_ascii_compatible()) {
        Some(encoding) => encoding.decode(body).0.into_owned(),
        None => text::decode(body).into_owned(),
    }
}

pub(super) fn is_this_machine(origin: &Origin) -> bool {
    match origin {
        Origin::Tuple(_, url::Host::Domain(name), _) => name == "localhost" || name.ends_with(".localhost"),
        Origin::Tuple(_, url::Host::Ipv4(address), _) => address.is_loopback(),
        Origin::Tuple(_, url::Host::Ipv6(address), _) => address.is_loopback(),
        Origin::Opaque(_) => false,
    }
}

/// The innermost error says what happened; the outer ones repeat the address.
pub fn cause(error: &(dyn std::error::Error + 'static)) -> String {
    let innermost = std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error);
    innermost.to_string().split(" (os error").next().unwrap_or_default().to_lowercase()
}
