//! What a request is for, as far as its method, address and body show.

use std::sync::LazyLock;

use regex::Regex;
use url::Url;

use super::address::{Act, Address};
use crate::driver::observation::decoded;

fn pattern(parts: &[&str]) -> Regex {
    Regex::new(&format!("(?i){}", parts.join("|"))).expect("valid pattern")
}

static TOKEN_REFRESH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r#"grant_?type["=: ]+refresh_token"#,
        r"/(auth|token|session|jwt)s?/(.*/)?refresh\b|/refresh[-_]?token|/sessions/[^/]+/tokens|/accounts:lookup",
    ])
});
/// The paths at which services read by POST: Supabase's storage, Firestore, and search engines.
static READING_PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"/storage/v1/object/(list|list-v2|sign)/",
        r"\.Firestore/Listen/channel$|:(runQuery|runAggregationQuery|batchGet)$",
        r"/indexes/[^/]+/(query|queries|search)$|/(_m?search|multi[-_]search)$",
    ])
});
/// Those at which a POST can only add: a table of Supabase, PocketBase or Appwrite, an upload, Firestore's writes.
static ADDING_PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"/rest/v1/[^/]+/?$|/storage/v1/(object|upload)/",
        r"/collections/[^/]+/(records|documents)$",
        r"\.Firestore/Write/channel$|/documents(:commit$|:batchWrite$|/)",
    ])
});
static GRAPHQL: LazyLock<Regex> =
    LazyLock::new(|| pattern(&[r#""query"\s*:\s*"(\\n|\s)*(query\b|mutation\b|\{)"#]));
static OTHER_METHOD: LazyLock<Regex> = LazyLock::new(|| pattern(&[r"\b_method=(put|patch|delete)\b"]));
static PASSWORD_FIELD: LazyLock<Regex> =
    LazyLock::new(|| pattern(&[r#"passw\w*\]?"?\s*[:=\r]\s*"?[^\s"&]"#]));
static NEW_PASSWORD_FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(&[r"(new|old|current)[-_]?passw"]));
static MAIL_ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(&[r"[\w.-]+@[\w-]+(\.[\w-]+)+"]));

pub struct Outgoing<'a> {
    pub url: &'a Url,
    pub method: &'a str,
    pub body: &'a str,
    /// DevTools' resource type, such as Document or Script.
    pub kind: &'a str,
    /// Whether it would replace the whole page or open another.
    pub leaves_page: bool,
    /// Whether some page has sent the very same before any input, as it does for every visitor.
    pub is_sent_on_load: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Reads,
    /// A POST that may do either, such as a database function or a server action.
    Unknown,
    Writes,
}

impl Outgoing<'_> {
    pub fn is_by_get(&self) -> bool {
        matches!(self.method, "GET" | "HEAD" | "OPTIONS")
    }

    pub(super) fn purpose(&self) -> Purpose {
        let Self { url, method, body, .. } = *self;
        match () {
            () if self.is_by_get() => Purpose::Reads,
            () if TOKEN_REFRESH.is_match(url.as_str()) || TOKEN_REFRESH.is_match(body) => Purpose::Reads,
            () if method != "POST" || OTHER_METHOD.is_match(body) => Purpose::Writes,
            () if GRAPHQL.is_match(body) && body.contains("mutation") => Purpose::Writes,
            () if GRAPHQL.is_match(body) || READING_PATH.is_match(url.path()) => Purpose::Reads,
            () if ADDING_PATH.is_match(url.path()) => Purpose::Writes,
            () => Purpose::Unknown,
        }
    }

    /// As its address, and a DELETE, show.
    pub(super) fn act(&self, address: &Address, by_address: Option<Act>) -> Option<Act> {
        let last = self.url.path().trim_end_matches('/').rsplit('/').next();
        match self.method {
            "DELETE" if matches!(last, Some("session" | "sessions")) => Some(Act::SignsOut),
            "DELETE" if address.is_of_account() => Some(Act::DeletesAccount),
            _ => by_address,
        }
    }

    /// Whether it would give the account another password, or an e-mail address that is not among `own`.
    pub(super) fn changes_credentials(&self, address: &Address, own: &[String]) -> bool {
        let body = decoded(self.body);
        let creates =
            self.method == "POST" && self.url.path().ends_with('s') && !address.has_word("settings");
        let is_of_account = (address.is_of_account() && !creates) || address.has_word("settings email");
        let is_own = |found: &str| own.iter().any(|own| decoded(own).contains(found));
        let names_password =
            address.has_word("password passwort passwd") && !address.has_word("login sign signin");
        names_password
            || NEW_PASSWORD_FIELD.is_match(&body)
            || (is_of_account
                && (PASSWORD_FIELD.is_match(&body)
                    || MAIL_ADDRESS.find_iter(&body).any(|found| !is_own(found.as_str()))))
    }
}
