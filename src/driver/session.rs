//! What a sign-in leaves in the browser, carried into each clean context.

use serde_json::Value;
use url::Url;

use crate::redact;

/// Shorter values are settings rather than tokens, and masking them would garble reports.
const SHORTEST_TOKEN: usize = 16;

pub(super) struct Session {
    pub cookies: Vec<Value>,
    pub storage: Value,
    /// How often the servers had been restored when it was made.
    pub restores: usize,
}

impl Session {
    pub fn new(mut cookies: Vec<Value>, storage: Value, restores: usize) -> Self {
        for cookie in cookies.iter_mut().filter_map(Value::as_object_mut) {
            if cookie.get("session") == Some(&Value::Bool(true)) {
                cookie.remove("expires");
            }
            let value = cookie.get("value").and_then(Value::as_str);
            value.filter(|value| value.len() >= SHORTEST_TOKEN).into_iter().for_each(redact::register);
        }
        Self { cookies, storage, restores }
    }

    pub fn cookie_header(&self, url: &Url) -> Option<String> {
        let host = url.host_str()?;
        let pairs = self.cookies.iter().filter_map(|cookie| {
            let [name, value, domain, path] =
                ["name", "value", "domain", "path"].map(|key| cookie[key].as_str());
            let domain = domain?;
            let covers =
                host == domain.trim_start_matches('.') || (domain.starts_with('.') && host.ends_with(domain));
            (covers && url.path().starts_with(path?)).then_some(format!("{}={}", name?, value?))
        });
        Some(pairs.collect::<Vec<_>>().join("; ")).filter(|header| !header.is_empty())
    }
}
