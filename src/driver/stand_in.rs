//! Answers a page's Supabase requests from a throw-away backend, so that they never reach the real project.

use std::sync::LazyLock;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use url::Url;

use super::event_log::string;

/// The hosts of real projects.
pub const SUPABASE_DOMAINS: [&str; 2] = ["supabase.co", "supabase.in"];
/// What is written to this copy of the data is where every script starts.
pub(super) const FIRST_WORLD: &str = "start";

const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Debug, Clone)]
pub struct StandIn {
    pub url: Url,
    /// Whether the site's own servers pass a page's headers on to it.
    pub is_behind_servers: bool,
    /// The tables that hold made-up rows.
    pub stocked: Vec<String>,
}

/// What the stand-in says of a request that failed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Refusal {
    /// The database's message for a request that no data could have made right.
    Fault(String),
    /// The part of Supabase that it lacks.
    Lacks(String),
    /// An answer that apps expect, or that our made-up values brought about.
    Ordinary,
}

impl StandIn {
    pub fn answers(&self, url: &Url) -> bool {
        let is_below =
            |domain: &&str| url.host_str().is_some_and(|host| host.ends_with(&format!(".{domain}")));
        SUPABASE_DOMAINS.iter().any(is_below) || url.origin() == self.url.origin()
    }

    /// A table of made-up rows that a request reads, by itself or joined to another.
    pub(super) fn stocked_table_in(&self, url: &Url) -> Option<String> {
        let table = url.path().strip_prefix("/rest/v1/").filter(|_| self.answers(url))?;
        let joined =
            url.query_pairs().find(|(name, _)| name == "select").map(|(_, it)| it).unwrap_or_default();
        let mut names = joined.split(|c: char| !c.is_alphanumeric() && c != '_').chain([table]);
        names.find(|name| self.stocked.iter().any(|stocked| stocked == name)).map(str::to_owned)
    }

    /// The parameters of `Fetch.fulfillRequest` for a paused request. `marks` are headers for the stand-in.
    pub(super) async fn fulfil(
        &self,
        url: &Url,
        request: &Value,
        body: Vec<u8>,
        marks: Vec<(&str, String)>,
    ) -> Option<(Value, Option<Refusal>)> {
        static CLIENT: LazyLock<Option<reqwest::Client>> = LazyLock::new(|| {
            let builder = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
            builder.no_proxy().timeout(PATIENCE).build().ok()
        });
        let mut to = self.url.clone();
        to.set_path(url.path());
        to.set_query(url.query());
        let mut asking = CLIENT.as_ref()?.request(string(&request["method"]).parse().ok()?, to).body(body);
        let own = request["headers"].as_object()?.iter().map(|(name, value)| (name.as_str(), string(value)));
        for (name, value) in own.filter(|(name, _)| !name.starts_with("x-stand-in")).chain(marks) {
            asking = asking.header(name, value);
        }
        let answer = asking.send().await.ok()?;
        let said = |name: &str| {
            Some(
                percent_decode_str(answer.headers().get(name)?.to_str().ok()?)
                    .decode_utf8_lossy()
                    .into_owned(),
            )
        };
        let refusal = (said("x-stand-in-fault").map(Refusal::Fault))
            .or(said("x-stand-in-lacks").map(Refusal::Lacks))
            .or(said("x-stand-in-ordinary").map(|_| Refusal::Ordinary));
        let kept = answer.headers().iter().filter(|(name, _)| !name.as_str().starts_with("access-control-"));
        let origin = request["headers"]["Origin"].as_str().unwrap_or("*");
        let headers: Vec<_> = kept
            .filter_map(|(name, value)| Some((name.as_str(), value.to_str().ok()?)))
            .chain([("access-control-allow-origin", origin), ("access-control-expose-headers", "*")])
            .map(|(name, value)| json!({ "name": name, "value": value }))
            .collect();
        let (status, body) = (answer.status().as_u16(), BASE64_STANDARD.encode(answer.bytes().await.ok()?));
        Some((json!({ "responseCode": status, "responseHeaders": headers, "body": body }), refusal))
    }
}
