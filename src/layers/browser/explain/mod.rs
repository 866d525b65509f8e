//! Explains a confirmed failure: it is replayed with coverage on, to name the code that should have run,
//! the condition that stopped it, and where that value is set.

mod condition;
mod handler;
mod ran;
mod score;
mod sound;

use serde_json::json;

pub(super) use handler::{dead_control, ignored_keys, stale_total};
pub(super) use ran::Parsed;
pub(super) use score::stuck_score;
pub(super) use sound::{has_own_audio, silence};

use super::Run;
use crate::driver::{CodePosition, ScriptResult};
use crate::record::{Clue, Finding, Location};
use crate::{redact, text};

/// What the code says about a failure.
#[derive(Debug, Clone, Default)]
pub(super) struct Judgement {
    pub trace: Vec<Clue>,
    /// A clause that completes the failure's sentence.
    pub because: Option<String>,
    /// The line to edit, where the trace knows better than the page.
    pub blames: Option<Location>,
    /// Why it may be no fault after all.
    pub doubt: Option<String>,
    /// Whether the code shows that it is none.
    pub acquitted: bool,
}

/// A clue in a served script, before it is traced to the project's source.
#[derive(Debug, Clone)]
struct Lead {
    at: CodePosition,
    says: String,
}

impl Judgement {
    pub fn applied_to(self, mut finding: Finding) -> Finding {
        finding.evidence.trace.extend(self.trace);
        if let Some(because) = self.because {
            finding.failure = format!("{}: {because}.", finding.failure.trim_end_matches('.'));
        }
        if let Some(at) = self.blames {
            (finding.file, finding.line) = (at.file.clone(), at.line);
            finding
                .occurrences
                .iter_mut()
                .for_each(|occurrence| (occurrence.file, occurrence.line) = (at.file.clone(), at.line));
        }
        match self.doubt {
            Some(doubt) => finding.undecided(text::sentence(&doubt)),
            None => finding,
        }
    }

    /// Blames the last clue that could be traced.
    fn blaming_last(mut self) -> Self {
        self.blames = self.trace.last().map(|clue| Location { file: clue.file.clone(), line: clue.line });
        self
    }
}

pub(super) fn clue(run: &Run, at: &Location, says: impl Into<String>) -> Clue {
    let source = run.context.tree.read(&at.file).ok();
    let code = source.as_ref().zip(at.line).and_then(|(source, line)| source.line(line)).unwrap_or_default();
    Clue {
        file: at.file.clone(),
        line: at.line,
        says: says.into(),
        code: text::clip(redact::text(code).trim(), 200),
    }
}

/// Leads into dependencies are left out.
async fn traced(run: &Run<'_>, leads: Vec<Lead>) -> Vec<Clue> {
    let mut clues: Vec<Clue> = Vec::new();
    for Lead { at, says } in leads {
        if let Some(at) = run.live.tracer.code(&at).await {
            clues.push(clue(run, &at, says));
        }
    }
    clues.dedup();
    clues
}

/// The code that last wrote a broken value into the page, innermost first.
pub(super) async fn writer_of(performance: &ScriptResult) -> Vec<CodePosition> {
    let Some(page) = &performance.page else { return Vec::new() };
    page.ask("brokenValueWriter", json!([])).await.unwrap_or_default()
}
