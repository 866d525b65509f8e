//! Asking for one address, and reading the reply off the async threads.

use std::hash::{DefaultHasher, Hash, Hasher};

use url::Url;

use crate::site::html::Document;
use crate::site::html::css::Sheet;
use crate::site::http::{Failure, Reply, Want};
use crate::site::{Site, address};

pub(super) struct Fetched {
    pub url: Url,
    pub status: u16,
    pub content: Content,
}

pub(super) enum Content {
    /// With a hash that is the same for every copy of the page.
    Html(Box<Document>, u64),
    Css(Sheet),
    Other,
}

pub(super) async fn fetch(site: &Site, url: &Url, want: Want) -> Result<Fetched, Failure> {
    let reply = site.client.get(url, want).await?;
    let (url, status) = (reply.url.clone(), reply.status);
    let content = tokio::task::spawn_blocking(move || parse(&reply)).await.unwrap_or(Content::Other);
    Ok(Fetched { url, status, content })
}

fn parse(reply: &Reply) -> Content {
    if !reply.is_success() {
        return Content::Other;
    }
    let text = reply.text();
    if reply.is_html() && (text.contains('<') || address::extension(reply.url.path()) != "js") {
        let mut hash = DefaultHasher::new();
        let document = Document::read(&text);
        // Not the bytes: a server may put a nonce or a time into each reply.
        (&document.appearance.text, document.links.len(), document.template).hash(&mut hash);
        Content::Html(Box::new(document), hash.finish())
    } else if reply.media_type() == "text/css" {
        Content::Css(Sheet::read(&text, 1))
    } else {
        Content::Other
    }
}
