//! Tells a sign-in from the site behind it.

use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use regex::Regex;
use url::Url;

use super::html::Document;
use super::http::{Failure, Reply, Want};
use super::{Site, address};
use crate::config::{Secret, Settings};
use crate::driver::not_found::MADE_UP;

/// A host's own protection: how it shows in an address, a header or a page, and the way through it.
struct Protection {
    name: &'static str,
    marks: &'static [&'static str],
    remedy: &'static str,
}

const PROTECTIONS: &[Protection] = &[
    Protection {
        name: "Vercel's deployment protection",
        marks: &["vercel.com/sso-api", "vercel.com/login", "_vercel_sso_nonce", "_vercel_password"],
        remedy: "Create a Protection Bypass for Automation secret (VERCEL_AUTOMATION_BYPASS_SECRET) and pass \
            `x-vercel-protection-bypass: SECRET` in `preview-headers`.",
    },
    Protection {
        name: "Cloudflare Access",
        marks: &[".cloudflareaccess.com", "/cdn-cgi/access/"],
        remedy: "Create a service token and pass `CF-Access-Client-Id` and `CF-Access-Client-Secret` in `preview-headers`.",
    },
    Protection {
        name: "Netlify's site protection",
        marks: &["app.netlify.com/edge-access", "app.netlify.com/sso"],
        remedy: "Pass a signed-in `Cookie` in `preview-headers`, or make deploy previews public.",
    },
];

const ANY_REMEDY: &str = "Pass the header that opens it, such as `Authorization` or `Cookie`, in `preview-headers`; \
    for the site's own accounts, name a `sign-in` journey.";

/// What stands before a site that we could not open.
#[derive(Debug, Clone)]
pub struct LoginWall {
    pub name: &'static str,
    pub remedy: &'static str,
    target: String,
    were_headers_given: bool,
}

impl std::fmt::Display for LoginWall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { name, remedy, target, .. } = self;
        let refused =
            if self.were_headers_given { " The headers that were given did not open it." } else { "" };
        write!(f, "{target} is behind {name}, so the site itself was not checked.{refused} {remedy}")
    }
}

/// Whether an address is, by its name, a place to sign in.
pub fn is_sign_in_address(url: &Url) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)[/.#](log-?_?[io]n|sign-?_?in|sso(-api)?|o?auth[02]?|authori[sz]e|saml)([/.?]|$)")
            .expect("valid pattern")
    });
    let fragment = url.fragment().unwrap_or_default();
    NAME.is_match(&format!("/{}{}#{fragment}", url.host_str().unwrap_or_default(), url.path()))
        || NAME.is_match(url.path())
}

/// The header for a name and password that are written into the address.
pub(super) fn basic_authorization(url: &Url) -> Option<(String, Secret)> {
    let password = Secret::new(address::decoded(url.password()?));
    let pair = format!("{}:{}", address::decoded(url.username()), password.expose());
    Some(("Authorization".to_owned(), Secret::new(format!("Basic {}", BASE64_STANDARD.encode(pair)))))
}

/// The wall, if the answer to the home page is one.
pub(super) async fn before(
    site: &Site,
    answer: &Result<Reply, Failure>,
    settings: &Settings,
) -> Option<LoginWall> {
    let (signs, can_be_the_sites_own) = match answer {
        Err(Failure::Leaves(to)) if is_sign_in_address(to) || protection(to.as_str()).is_some() => {
            (to.to_string(), false)
        }
        Ok(reply) if is_wall(site, reply).await => {
            let by_form = reply.header("www-authenticate").is_empty();
            (format!("{} {:?} {}", reply.url, reply.headers, reply.text()), by_form)
        }
        _ => return None,
    };
    let host = protection(&signs);
    if host.is_none() && can_be_the_sites_own && settings.may_sign_in() {
        return None;
    }
    let (name, remedy) = host.map_or(("a login wall", ANY_REMEDY), |host| (host.name, host.remedy));
    Some(LoginWall {
        name,
        remedy,
        target: site.target.clone(),
        were_headers_given: !site.policy.headers.is_empty(),
    })
}

fn protection(signs: &str) -> Option<&'static Protection> {
    PROTECTIONS.iter().find(|host| host.marks.iter().any(|mark| signs.contains(mark)))
}

async fn is_wall(site: &Site, reply: &Reply) -> bool {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        let locked = r"(site|page|preview|deployment) is (password.)?protected|protected (site|page|preview|deployment)";
        Regex::new(&format!(r"(?i)password.(protect|required)|authentication required|{locked}|log ?in to vercel|cloudflare access"))
            .expect("valid pattern")
    });
    if !reply.is_success() {
        return matches!(reply.status, 401 | 403 | 407);
    }
    let source = reply.text();
    let page = Document::read(&source);
    if address::page_key(reply.url.path()) != address::page_key(site.home.path()) {
        return is_sign_in_address(&reply.url)
            || protection(reply.url.as_str()).is_some()
            || page.is_sign_in_form();
    }
    // A wall that is served as a success says little, and says it at every address.
    let says_so = WORDS.is_match(&page.appearance.text)
        || page.head.title.as_ref().is_some_and(|t| WORDS.is_match(&t.value));
    if page.appearance.text.len() > 1000
        || !(says_so || page.is_sign_in_form() || page.head.refreshes || page.is_shell())
    {
        return false;
    }
    if protection(&source).is_some() {
        return true;
    }
    let (Ok(made_up), true) = (site.base.join(MADE_UP), says_so || page.is_sign_in_form()) else {
        return false;
    };
    let elsewhere = site.client.get(&made_up, Want::Page).await.ok().filter(Reply::is_success);
    elsewhere.is_some_and(|other| Document::read(&other.text()).appearance.text == page.appearance.text)
}
