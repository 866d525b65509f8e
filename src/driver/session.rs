//! What a sign-in leaves in the browser, carried into each clean context.

use serde_json::{Value, json};
use url::Url;

use super::{Browser, Page, Result, probe};
use crate::redact;

/// Shorter values are settings rather than tokens, and masking them would garble reports.
const SHORTEST_TOKEN: usize = 16;

pub(super) struct Session {
    cookies: Vec<Value>,
    storage: Value,
}

impl Session {
    pub async fn capture(page: &Page) -> Result<Self> {
        let jar =
            page.browser.call("Storage.getCookies", json!({ "browserContextId": page.context })).await?;
        let mut cookies = jar["cookies"].as_array().cloned().unwrap_or_default();
        for cookie in cookies.iter_mut().filter_map(Value::as_object_mut) {
            if cookie.get("session") == Some(&Value::Bool(true)) {
                cookie.remove("expires");
            }
            let value = cookie.get("value").and_then(Value::as_str);
            value.filter(|value| value.len() >= SHORTEST_TOKEN).into_iter().for_each(redact::register);
        }
        Ok(Self { cookies, storage: page.ask("saveStorage", json!([])).await? })
    }

    /// Returns the script that fills storage, to be removed once the first document has run it.
    pub async fn restore(&self, page: &Page) -> Result<Value> {
        let jar = json!({ "browserContextId": page.context, "cookies": self.cookies });
        page.browser.call("Storage.setCookies", jar).await?;
        let source = format!("window.{}?.restoreStorage({})", probe::GLOBAL, self.storage);
        page.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source })).await
    }
}

impl Browser {
    /// The `Cookie` header that the signed-in browser would send to `url`.
    pub fn cookie_header(&self, url: &Url) -> Option<String> {
        let host = url.host_str()?;
        let pairs = self.0.session.get()?.cookies.iter().filter_map(|cookie| {
            let [name, value, domain, path] =
                ["name", "value", "domain", "path"].map(|key| cookie[key].as_str());
            let domain = domain?;
            let covers =
                host == domain.trim_start_matches('.') || (domain.starts_with('.') && host.ends_with(domain));
            (covers && url.path().starts_with(path?)).then_some(format!("{}={}", name?, value?))
        });
        Some(pairs.collect::<Vec<_>>().join("; "))
            .filter(|header| !header.is_empty() && self.policy().owns(url))
    }
}
