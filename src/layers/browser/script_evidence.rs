//! What a script's run says beyond its outcome, for a model or a program that must not take it on trust.

use super::script::{ScriptResult, follow, options_for};
use crate::driver::{Browser, Interpreter, PageOptions};
use crate::explore::in_step::ChangedCode;
use crate::record::{Location, Script};
use crate::site::Tracer;
use crate::text;

const LONGEST_OUTLINE: usize = 8000;

impl Browser {
    /// Only code that runs in the page can be seen to.
    pub async fn runs_line(&self, script: &Script, line: Location, tracer: &Tracer) -> bool {
        let options = PageOptions { covered: true, ..options_for(script) };
        let Ok(page) = self.acting_as(script.user.unwrap_or(self.user())).open_with(options).await else {
            return false;
        };
        let (code, mut interpreter) = (ChangedCode::of_line(line, tracer), Interpreter::new(&page));
        // A navigation takes the counts with it, so they are read after each step.
        for step in 0..script.steps.len() {
            if follow(&mut interpreter, &script.steps, step..step + 1).await.is_err() {
                return false;
            }
            if !code.run_on(&page).await.is_empty() {
                return true;
            }
        }
        false
    }
}

impl ScriptResult {
    /// What each step did, how the script ended, and what the page showed then.
    pub async fn account(&self) -> String {
        let mut lines = self.run.observed.clone();
        lines.push(self.run.reason.clone());
        if let Some(page) = &self.page
            && let Ok(outline) = page.outline().await
        {
            let path = page.browser().path_of(&page.url());
            lines.push(format!("{path} then showed:\n{}", text::clip(&outline.tree, LONGEST_OUTLINE)));
        }
        lines.join("\n")
    }
}
