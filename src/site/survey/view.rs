//! One page as the browser shows it, and what that says about its address.

use std::time::Duration;

use serde::Deserialize;
use url::Url;

use crate::driver::not_found::{self, Appearance};
use crate::driver::{self, Disposition, Element, Page, Patience, Request, RequestPolicy};
use crate::site::html::tokens::Attribute;
use crate::site::html::{self, Head, Link, LinkContext, LinkKind, Meta, Tag};
use crate::site::{address, login_wall};
use crate::text;

const PROBE: &str = include_str!("../probe/page.js");
const LOOKS_AT_AN_EMPTY_PAGE: usize = 6;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct View {
    pub appearance: Appearance,
    pub base: String,
    title: Option<String>,
    head: Vec<Element>,
    pub anchors: Vec<Box<str>>,
    pub classes: Vec<Box<str>>,
    has_password: bool,
    /// The elements with addresses that the served HTML did not hold.
    added: Vec<Element>,
    /// Where it ended up, if its scripts sent it elsewhere.
    #[serde(skip)]
    pub moved_to: Option<Url>,
    #[serde(skip)]
    pub has_crashed: bool,
    #[serde(skip)]
    pub requests: Vec<Request>,
}

impl View {
    pub async fn load(page: &Page, url: &Url, served: &[Box<str>]) -> driver::Result<Self> {
        let mark = page.mark();
        page.goto(url).await?;
        let served = serde_json::json!(served);
        let reading = format!("(() => {{ {PROBE}\nreturn readPage({served}); }})()");
        let mut view: Self = page.eval(&reading).await?;
        // A framework may draw its first screen only some turns of its scheduler after all has loaded.
        for _ in 0..LOOKS_AT_AN_EMPTY_PAGE {
            if view.appearance.objects > 0 || !view.appearance.text.trim().is_empty() {
                break;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
            page.settle(Patience::Load).await?;
            view = page.eval(&reading).await?;
        }
        view.appearance.path = address::shown(url);
        view.moved_to = Some(page.url()).filter(|arrived| place(arrived) != place(url));
        view.has_crashed = !page.since(mark).errors.is_empty();
        view.requests = page.requests();
        Ok(view)
    }

    /// Whether the visitor was asked to sign in instead of being shown `url`.
    pub fn turns_away(&self, url: &Url) -> bool {
        let is_sign_in = |to: &Url| {
            login_wall::is_sign_in_address(to) || (self.has_password && self.appearance.text.len() < 1000)
        };
        !login_wall::is_sign_in_address(url) && self.moved_to.as_ref().is_some_and(is_sign_in)
    }

    /// Whether it asked for data that the policy refused, or that only a backend which is not running has.
    pub fn lacks_data(&self, policy: &RequestPolicy) -> bool {
        let mut calls =
            self.requests.iter().filter(|request| matches!(request.kind.as_str(), "XHR" | "Fetch"));
        calls.any(|call| {
            call.disposition == Disposition::Refused
                || (call.failed() && (policy.absent_backend || !policy.owns(&call.url)))
        })
    }

    pub fn asks_for_password(&self) -> bool {
        self.has_password
    }

    pub fn looks_like(&self, other: &Appearance) -> bool {
        not_found::is_not_found(&self.appearance, other)
    }

    /// A value that the served HTML has too keeps its line.
    pub fn head(&self, served: &Head) -> Head {
        let mut head = Head {
            title: self.title.as_deref().map(|title| Meta { value: text::one_line(title), line: None }),
            ..Head::default()
        };
        self.head.iter().for_each(|element| head.note(&tag_of(element)));
        let keep_line = |meta: Option<&mut Meta>, served: Option<&Meta>| {
            if let Some(meta) = meta {
                meta.line = served.filter(|served| served.value == meta.value).and_then(|served| served.line);
            }
        };
        keep_line(head.title.as_mut(), served.title.as_ref());
        keep_line(head.canonical.as_mut(), served.canonical.as_ref());
        head.metas.iter_mut().for_each(|(name, meta)| keep_line(Some(meta), served.meta(name)));
        head
    }

    /// The links that scripts added.
    pub fn links(&self) -> Vec<Link> {
        let of_element = |element: &Element| {
            let label: Box<str> = text::clip(&element.text, 60).into();
            let links = html::links_of(&tag_of(element)).into_iter().filter(|link| link.context.is_none());
            links
                .map(|link| {
                    Link { line: None, label: label.clone(), ..link }
                        .within(LinkContext::Rendered(element.clone()))
                })
                .collect::<Vec<_>>()
        };
        self.added.iter().flat_map(of_element).collect()
    }
}

/// What a request was for, if it is for a part of the page. Requests for data are the browser layer's.
pub(super) fn kind_of(request: &Request) -> Option<LinkKind> {
    let is_icon = request.url.path().ends_with("/favicon.ico");
    Some(match request.kind.as_str() {
        "Image" if !is_icon => LinkKind::Image,
        "Script" => LinkKind::Script,
        "Stylesheet" => LinkKind::Style,
        "Font" => LinkKind::Font,
        "Media" => LinkKind::Media,
        _ => return None,
    })
}

fn place(url: &Url) -> (url::Origin, &str, &str) {
    let route = address::hash_route(url).and_then(|route| route.split('?').next()).unwrap_or_default();
    (url.origin(), address::page_key(url.path()), route.trim_end_matches('/'))
}

fn tag_of(element: &Element) -> Tag {
    let attribute = |(name, value): &(String, String)| Attribute {
        name: name.to_ascii_lowercase(),
        value: value.clone(),
        line: 0,
    };
    Tag {
        name: element.tag.clone(),
        attributes: element.attributes.iter().map(attribute).collect(),
        ..Tag::default()
    }
}
