//! HTTP to a model's server: its address, the key, and retries that obey it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Client, StatusCode, redirect};
use serde_json::Value;
use url::Url;

use super::wire::{ModelReply, ModelRequest};
use super::{ModelError, anthropic, openai};
use crate::config::{Secret, Settings, UsageError, Vendor, web_address};
use crate::{redact, text};

const ATTEMPTS: u32 = 4;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A server that asks for longer has run out of quota, and waiting would only use up the run.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const LARGEST_REPLY: usize = 16 << 20;

pub struct Endpoint {
    pub vendor: Vendor,
    url: Url,
    /// Whether it is the vendor's own, which answers nobody without a key.
    hosted: bool,
    key: Option<Secret>,
    client: Client,
    old_length_field: AtomicBool,
}

struct RequestFailure {
    error: ModelError,
    retry: bool,
    wait: Option<Duration>,
}

impl Endpoint {
    pub fn new(vendor: Vendor, settings: &Settings) -> Result<Self, UsageError> {
        let (base, path) = match vendor {
            Vendor::Anthropic => (anthropic::BASE, anthropic::PATH),
            Vendor::OpenAi => (openai::BASE, openai::PATH),
        };
        let mut url = web_address("model-url", settings.model_url.as_deref().unwrap_or(base))?;
        let folder = url.path().trim_end_matches('/').trim_end_matches(path).trim_end_matches('/').to_owned();
        url.set_path(&format!("{folder}/{path}"));
        let hosted = settings.model_url.is_none();
        // A redirect would carry the key and the source to a server that the user did not name.
        let client = Client::builder()
            .redirect(redirect::Policy::none())
            .connect_timeout(Duration::from_secs(15))
            .timeout(Duration::from_secs(settings.model_options.timeout.min(86_400)))
            .user_agent(concat!("thirdbutton/", env!("CARGO_PKG_VERSION")));
        let local = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let client = if local { client.no_proxy() } else { client }.build().map_err(|error| {
            UsageError(format!(
                "Cannot set up HTTPS for the model: {error}. Install the system's CA certificates."
            ))
        })?;
        let key = settings.given.api_key.clone().filter(|key| !key.expose().trim().is_empty());
        Ok(Self { vendor, url, hosted, key, client, old_length_field: AtomicBool::new(!hosted) })
    }

    pub async fn send(&self, request: &ModelRequest<'_>) -> Result<ModelReply, ModelError> {
        if self.hosted && self.key.is_none() {
            return Err(ModelError::Unavailable(
                "A model is named but no key was given; set THIRDBUTTON_API_KEY or the `api-key` input."
                    .to_owned(),
            ));
        }
        let mut attempt = 0;
        loop {
            let failure = match self.attempt(request).await {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            let wait = failure.wait.unwrap_or(FIRST_WAIT * 2_u32.pow(attempt));
            attempt += 1;
            if !failure.retry || attempt == ATTEMPTS || wait > LONGEST_WAIT {
                return Err(failure.error);
            }
            tokio::time::sleep(wait).await;
        }
    }

    async fn attempt(&self, request: &ModelRequest<'_>) -> Result<ModelReply, RequestFailure> {
        let old_length_field = self.old_length_field.load(Ordering::Relaxed);
        let post = self.client.post(self.url.clone());
        let post = match self.vendor {
            Vendor::Anthropic => {
                post.header("anthropic-version", anthropic::VERSION).json(&anthropic::body(request))
            }
            Vendor::OpenAi => post.json(&openai::body(request, old_length_field)),
        };
        let post = match (self.key.as_ref().map(|key| key.expose().trim()), self.vendor) {
            (Some(key), Vendor::Anthropic) => post.header("x-api-key", key),
            (Some(key), Vendor::OpenAi) => post.bearer_auth(key),
            (None, _) => post,
        };
        let mut response = post.send().await.map_err(|error| self.unreached(&error))?;
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| self.unreached(&error))? {
            bytes.extend(chunk);
            if bytes.len() > LARGEST_REPLY {
                break;
            }
        }
        let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        let reply = match self.vendor {
            Vendor::Anthropic => anthropic::reply(&body),
            Vendor::OpenAi => openai::reply(&body),
        };
        // A router answers 200 before its provider has failed, and then gives the true status in the body.
        let failure =
            [&body["error"], &body["choices"][0]["error"]].into_iter().find(|error| !error.is_null());
        let status = match failure.filter(|_| response.status().is_success()) {
            Some(failure) => {
                let code = failure["code"]
                    .as_u64()
                    .and_then(|code| StatusCode::from_u16(code.try_into().ok()?).ok());
                code.filter(|code| code.as_u16() >= 400).unwrap_or(StatusCode::BAD_GATEWAY)
            }
            None => response.status(),
        };
        if let (true, Some(reply)) = (status.is_success(), reply) {
            return Ok(reply);
        }
        let said = failure
            .and_then(|failure| failure["message"].as_str().or(failure.as_str()))
            .or(body["message"].as_str());
        let said = said.map_or_else(|| String::from_utf8_lossy(&bytes), Into::into);
        let error = self.turned_away(status, &said, request.model);
        if old_length_field && status == StatusCode::BAD_REQUEST && said.contains("max_completion_tokens") {
            self.old_length_field.store(false, Ordering::Relaxed);
            return Err(RequestFailure { error, retry: true, wait: Some(Duration::ZERO) });
        }
        let retry = match response.headers().get("x-should-retry") {
            Some(told) => told == "true",
            None if body["error"]["code"] == "insufficient_quota" || error == ModelError::TooLong => false,
            None => matches!(status.as_u16(), 408 | 409 | 429 | 500..),
        };
        Err(RequestFailure { error, retry, wait: asked_wait(response.headers()) })
    }

    fn unreached(&self, error: &reqwest::Error) -> RequestFailure {
        let server = self.url.origin().ascii_serialization();
        let slow = error.is_timeout() && !error.is_connect();
        let message = if slow {
            format!("The model at {server} did not answer in time; raise `model-options.timeout`.")
        } else if error.is_builder() {
            "The model's key holds characters that cannot be sent; copy it again.".to_owned()
        } else {
            let causes = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source());
            let cause = causes.last().map(ToString::to_string).unwrap_or_default();
            format!("Cannot reach the model at {server} ({cause}); check `model-url` and the network.")
        };
        let error_is_passing = !slow && !error.is_builder();
        RequestFailure {
            error: ModelError::Unavailable(redact::text(&message)),
            retry: error_is_passing,
            wait: None,
        }
    }

    fn turned_away(&self, status: StatusCode, said: &str, model: &str) -> ModelError {
        let lower = said.to_lowercase();
        let too_long = ["context length", "context size", "context window", "prompt is too long"];
        if status == StatusCode::PAYLOAD_TOO_LARGE || too_long.iter().any(|words| lower.contains(words)) {
            return ModelError::TooLong;
        }
        let remedy = match status.as_u16() {
            401 | 403 => "check the key in THIRDBUTTON_API_KEY or the `api-key` input".to_owned(),
            404 if self.hosted => format!("check that `{model}` is a model's name"),
            200..=399 | 404 | 405 => {
                format!("check that `model-url` ends in /v1 and that it serves `{model}`")
            }
            402 | 429 => {
                "check the account's credit and rate limits, or lower `model-options.concurrency`".to_owned()
            }
            _ if lower.contains("image") => "set `model-options.images` to false".to_owned(),
            500.. => "run again when the service has recovered".to_owned(),
            _ => "check `model` and `model-options`".to_owned(),
        };
        let said = text::clip(&text::one_line(&redact::text(said)), 200);
        ModelError::Unavailable(format!(
            "The model's server answered {} (\"{said}\"); {remedy}.",
            status.as_u16()
        ))
    }
}

fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let number = |name: &str| headers.get(name)?.to_str().ok()?.trim().parse::<f64>().ok();
    let seconds = number("retry-after-ms").map(|ms| ms / 1000.0).or_else(|| number("retry-after"))?;
    Duration::try_from_secs_f64(seconds).ok()
}
