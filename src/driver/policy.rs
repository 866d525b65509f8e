//! What may leave the browser.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use url::{Host, Origin, Url};

use super::accounts::Accounts;
use super::server_data::ServerData;
use super::stand_in::StandIn;
use super::trackers::is_tracker;
use crate::config::Secret;

static IRREVERSIBLE_PATH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(^|[/_.=-])((log|sign)[-_]?(out|off)|(delete|close|deactivate)[-_/]?(my[-_])?account|account/(delete|close))($|[/_.?&-])")
        .expect("valid pattern")
});
static PAYMENT_PATH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(^|[/_.-])(pay|payments?|charges?|checkout|purchase|billing)($|[/_.?-])")
        .expect("valid pattern")
});
static ACCOUNT_PATH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)/(account|me|profile|user|session)s?/?$").expect("valid pattern"));
static TOKEN_REFRESH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)grant_?type["=: ]+refresh_token|/(auth|token|session|jwt)s?/(.*/)?refresh\b|/refresh[-_]?token|/sessions/[^/]+/tokens|/accounts:lookup"#)
        .expect("valid pattern")
});
static GRAPHQL_READ: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""query"\s*:\s*"(\\n|\s)*(query\b|\{)"#).expect("valid pattern"));

/// Which origins are the site's, and what may leave the browser.
#[derive(Debug, Clone, Default)]
pub struct RequestPolicy {
    /// The site's own origins, the home page's first.
    pub origins: Vec<Origin>,
    /// Whether every other origin is refused.
    pub offline: bool,
    /// Sent to the first origin only.
    pub headers: Vec<(String, Secret)>,
    /// Address prefixes to which writes are really sent: our own servers, and what the user lists.
    pub writable: Vec<String>,
    /// Whether the first origin is our static server, which refuses writes that a real host may handle.
    pub static_host: bool,
    /// Whether the project has a backend that is not running, so that any request for it must fail.
    pub absent_backend: bool,
    /// Controls never to press, by a part of their name or by CSS selector.
    pub avoid: Vec<String>,
    /// Where requests for Supabase go instead.
    pub stand_in: Option<StandIn>,
    /// The data of the servers that we started, or of a backend that the user can reset.
    pub data: Option<Arc<ServerData>>,
    /// Whether nothing that the site itself answers can reach a real backend, so that any control may be pressed.
    pub is_throw_away: bool,
    pub accounts: Arc<Accounts>,
}

/// How far a page is trusted to act on the world.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum InputPhase {
    /// We have given no input, so what it sends it would send for any visitor.
    #[default]
    Untouched,
    SigningIn,
    Touched,
    /// We pressed something that signs out, pays or deletes an account.
    Sealed,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Disposition {
    #[default]
    Sent,
    /// A tracker's request, answered here.
    Answered,
    /// Outside the policy.
    Refused,
    /// A write that we caused.
    Held,
}

pub(super) struct Outgoing<'a> {
    pub url: &'a Url,
    pub method: &'a str,
    pub body: &'a str,
    /// DevTools' resource type, such as Document or Script.
    pub kind: &'a str,
    /// Whether it would replace the whole page or open another.
    pub leaves_page: bool,
}

impl RequestPolicy {
    pub fn owns(&self, url: &Url) -> bool {
        self.origins.contains(&url.origin())
    }

    pub fn is_for_stand_in(&self, url: &Url) -> bool {
        self.stand_in.as_ref().is_some_and(|stand_in| stand_in.answers(url))
    }

    /// Whether the backend is ours to write to.
    pub fn is_disposable(&self) -> bool {
        self.stand_in.is_some() || self.data.as_ref().is_some_and(|data| data.keeper.holds_data())
    }

    pub(super) fn restores(&self) -> usize {
        self.data.as_ref().map_or(0, |data| data.restores())
    }

    pub fn is_home_origin(&self, url: &Url) -> bool {
        self.origins.first() == Some(&url.origin())
    }

    /// Whether merely opening this address may sign the visitor out or delete their account.
    pub fn is_irreversible(url: &Url) -> bool {
        IRREVERSIBLE_PATH.is_match(&url[url::Position::BeforePath..url::Position::AfterQuery])
    }

    pub(super) fn disposition(&self, request: &Outgoing, phase: InputPhase) -> Disposition {
        let url = request.url;
        if !matches!(url.scheme(), "http" | "https") {
            return if url.scheme() == "file" { Disposition::Refused } else { Disposition::Sent };
        }
        if is_tracker(url) {
            return Disposition::Answered;
        }
        if self.is_for_stand_in(url) {
            return Disposition::Sent;
        }
        let touched = matches!(phase, InputPhase::Touched | InputPhase::Sealed);
        if touched && self.would_do_harm(request, phase) {
            return Disposition::Held;
        }
        let outside = self.offline || (is_local(url) && !self.lists(url)) || (touched && request.leaves_page);
        if outside && !self.owns(url) { Disposition::Refused } else { Disposition::Sent }
    }

    fn would_do_harm(&self, request: &Outgoing, phase: InputPhase) -> bool {
        let Outgoing { url, method, body, kind, .. } = *request;
        let reads = matches!(method, "GET" | "HEAD" | "OPTIONS");
        if self.static_host && self.is_home_origin(url) {
            return false;
        }
        let only_signs_out = self.is_throw_away && self.lists(url) && Self::is_irreversible(url);
        if matches!(kind, "Document" | "XHR" | "Fetch" | "Ping")
            && !only_signs_out
            && (phase == InputPhase::Sealed || Self::is_irreversible(url))
        {
            return true;
        }
        let only_asks = TOKEN_REFRESH.is_match(url.as_str())
            || TOKEN_REFRESH.is_match(body)
            || (GRAPHQL_READ.is_match(body) && !body.contains("mutation"));
        let never =
            PAYMENT_PATH.is_match(url.path()) || (method == "DELETE" && ACCOUNT_PATH.is_match(url.path()));
        !reads && !only_asks && (never || !self.lists(url))
    }

    fn lists(&self, url: &Url) -> bool {
        self.writable.iter().any(|prefix| {
            let rest = url.as_str().strip_prefix(prefix.trim_end_matches('/'));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?']))
        })
    }
}

fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => {
            name == "localhost" || name.ends_with(".localhost") || name.ends_with(".internal")
        }
        Some(Host::Ipv4(ip)) => {
            ip.is_loopback() || ip.is_private() || ip.is_link_local() || ip.is_unspecified()
        }
        Some(Host::Ipv6(ip)) => ip.segments()[0] == 0 || ip.is_unique_local() || ip.is_unicast_link_local(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::{Disposition::*, InputPhase::*, *};

    #[test]
    fn each_request_gets_its_passage() {
        let origins = vec![Url::parse("https://shop.example").unwrap().origin()];
        let writable =
            ["https://shop.example/api/notes", "https://shop.example/api/checkout"].map(String::from);
        let policy = RequestPolicy { origins, writable: writable.to_vec(), ..RequestPolicy::default() };
        for (phase, method, url, body, expected) in [
            (Untouched, "POST", "https://shop.example/api/session", "", Sent),
            (Touched, "POST", "https://shop.example/api/contact", "", Held),
            (Touched, "POST", "https://forms.example/f/1", "", Held),
            (SigningIn, "POST", "https://shop.example/api/login", "", Sent),
            (Touched, "POST", "https://shop.example/api/notes/7", "", Sent),
            (Touched, "POST", "https://shop.example/api/notes-purge", "", Held),
            (Touched, "POST", "https://shop.example/api/checkout", "", Held),
            (Sealed, "POST", "https://shop.example/api/notes", "", Held),
            (Touched, "GET", "https://shop.example/logout", "", Held),
            (Touched, "GET", "https://shop.example/blog/catalog-outline", "", Sent),
            (Touched, "POST", "https://id.example/token?grant_type=refresh_token", "", Sent),
            (Touched, "POST", "https://shop.example/graphql", r#"{"query":"query { cart }"}"#, Sent),
            (Touched, "POST", "https://shop.example/graphql", r#"{"query":"mutation { buy }"}"#, Held),
            (Untouched, "GET", "https://www.googletagmanager.com/gtag/js", "", Answered),
            (Untouched, "POST", "https://shop.example/_vercel/insights/view", "", Answered),
            (Untouched, "GET", "https://not-sentry.io/app.js", "", Sent),
            (Untouched, "GET", "http://localhost:3001/api", "", Refused),
            (Untouched, "GET", "http://10.0.0.7/", "", Refused),
        ] {
            let url = &Url::parse(url).unwrap();
            let request = Outgoing { url, method, body, kind: "Fetch", leaves_page: false };
            assert_eq!(policy.disposition(&request, phase), expected, "{phase:?} {method} {url}");
        }
    }
}
