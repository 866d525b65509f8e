//! The model client: two wire formats, a token budget and redaction.
//!
//! ```ignore
//! let mut chat = model.conversation(Role::Fixer, deadline).reading(tree);
//! chat.say("Mend this finding.").data("finding", &finding.failure).file("src/app.js", source.text());
//! let patch: Patch = chat.ask().await?;
//! ```

mod anthropic;
mod budget;
mod conversation;
mod endpoint;
mod error;
mod lookup;
mod openai;
mod schema;
mod wire;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use include_dir::{Dir, include_dir};
use serde_json::Value;
use tokio::sync::Semaphore;

use budget::Budget;
pub use conversation::{Conversation, numbered};
use endpoint::Endpoint;
pub use error::ModelError;
pub use lookup::is_withheld;

use crate::config::{ModelName, ModelOptions, Role, Settings, UsageError};
use crate::process::Deadline;
use crate::record::ModelUsage;

static PROMPTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/prompts");

pub const LOG_FILE: &str = "model-log.jsonl";

/// A handle on a model. Those made from it add to the same usage and log.
#[derive(Clone)]
pub struct Model {
    name: String,
    budget: Arc<Budget>,
    shared: Arc<ModelState>,
}

struct ModelState {
    endpoint: Endpoint,
    options: ModelOptions,
    prompts: BTreeMap<Role, String>,
    slots: Semaphore,
    usage: Mutex<ModelUsage>,
    log: Option<Mutex<File>>,
}

impl Model {
    /// `None` unless the user named a model.
    pub fn from_settings(settings: &Settings, out: &Path) -> Result<Option<Arc<Self>>, UsageError> {
        let Some(written) = &settings.model else { return Ok(None) };
        let ModelName { vendor, name } = ModelName::parse("model", written)?;
        let options = settings.model_options.clone();
        let shared = ModelState {
            endpoint: Endpoint::new(vendor, settings)?,
            prompts: settings.given.prompts.clone(),
            slots: Semaphore::new(options.concurrency.min(Semaphore::MAX_PERMITS)),
            usage: Mutex::new(ModelUsage { name: written.trim().to_owned(), ..ModelUsage::default() }),
            log: options.log.then(|| open_log(out)).transpose()?,
            options,
        };
        let budget = Budget::new(shared.options.token_budget, "model-options.token-budget");
        Ok(Some(Arc::new(Self { name, budget: Arc::new(budget), shared: Arc::new(shared) })))
    }

    /// The same model with a fresh budget of its own. `setting` is the config key that raises it.
    pub fn with_budget(&self, tokens: u64, setting: &'static str) -> Arc<Self> {
        Arc::new(Self { budget: Arc::new(Budget::new(tokens, setting)), ..self.clone() })
    }

    /// Another model of the same vendor, on the same budget. `setting` is the config key that named it.
    pub fn with_name(&self, written: &str, setting: &str) -> Result<Arc<Self>, UsageError> {
        let ModelName { vendor, name } = ModelName::parse(setting, written)?;
        if vendor != self.shared.endpoint.vendor {
            return Err(UsageError(format!(
                "`{setting}` names another vendor than `model`, but both use one key. Name the same vendor."
            )));
        }
        Ok(Arc::new(Self { name, ..self.clone() }))
    }

    /// A fresh conversation, which knows nothing of any other.
    pub fn conversation(&self, role: Role, deadline: Deadline) -> Conversation {
        Conversation::new(self.clone(), role, deadline)
    }

    pub fn usage(&self) -> ModelUsage {
        self.shared.usage.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn prompt(&self, role: Role) -> Option<&str> {
        let built_in = || PROMPTS.get_file(format!("{}.md", role.as_str()))?.contents_utf8();
        self.shared.prompts.get(&role).map(String::as_str).or_else(built_in)
    }

    /// Sends one request within the budget, and counts what it used.
    async fn exchange(&self, mut request: wire::ModelRequest<'_>) -> Result<wire::ModelReply, ModelError> {
        let _slot = self.shared.slots.acquire().await;
        let estimate = request.estimate_tokens();
        let reservation = self.budget.reserve(estimate, request.max_tokens).await?;
        request.max_tokens = reservation.output;
        let result = self.shared.endpoint.send(&request).await;
        self.log(&request, &result);
        let mut reply = result?;
        // Some compatible servers report no usage, and the budget must hold for them too.
        if reply.input_tokens == 0 && reply.output_tokens == 0 {
            (reply.input_tokens, reply.output_tokens) = (estimate, wire::tokens_in(&reply.text));
        }
        reservation.settle(reply.input_tokens.saturating_add(reply.output_tokens));
        let mut usage = self.shared.usage.lock().unwrap_or_else(PoisonError::into_inner);
        usage.requests += 1;
        usage.input_tokens += reply.input_tokens;
        usage.cached_input_tokens += reply.cached_tokens;
        usage.output_tokens += reply.output_tokens;
        match reply.stop {
            wire::StopReason::CutOff if request.max_tokens < self.shared.options.max_output_tokens => {
                Err(self.budget.spent())
            }
            _ => Ok(reply),
        }
    }

    fn log(&self, request: &wire::ModelRequest<'_>, result: &Result<wire::ModelReply, ModelError>) {
        let Some(log) = &self.shared.log else { return };
        let mut entry = serde_json::json!({
            "role": request.role.as_str(),
            "model": request.model,
            "system": request.system,
            "messages": request.turns.iter().map(wire::Turn::for_log).collect::<Vec<Value>>(),
            "answer": result.as_ref().ok().map(|reply| &reply.text),
            "error": result.as_ref().err().map(ToString::to_string),
        });
        crate::redact::json(&mut entry);
        // A full disk must not cost the run its answer.
        let _ = writeln!(log.lock().unwrap_or_else(PoisonError::into_inner), "{entry}");
    }
}

fn open_log(out: &Path) -> Result<Mutex<File>, UsageError> {
    let path = out.join(LOG_FILE);
    std::fs::create_dir_all(out).and_then(|()| File::create(&path)).map(Mutex::new).map_err(|error| {
        UsageError(format!("Cannot write {}: {error}. Choose another `out` folder.", path.display()))
    })
}
