//! With a model: prose becomes single promises, and each of those a script. The browser gives the verdict.

use schemars::JsonSchema;
use serde::Deserialize;

use super::check::{Checker, ClaimVerdict, SitePage};
use super::claim::Statement;
use super::language::{Terms, words};
use super::plan::Plan;
use super::vet;
use crate::config::Role;
use crate::driver::Page;
use crate::layers::browser::{InputRoute, Shortfall};
use crate::model::{Conversation, Model, ModelError};
use crate::record::script::{Expectation, Step};
use crate::record::{Script, ScriptOutcome};
use crate::text;

const REVISIONS: usize = 2;
const LONGEST_PLAN: usize = 40_000;

/// Whatever a model calls a promise with one of these words, looking at the page cannot keep it.
static DOING: Terms = Terms::new(
    "able to, when, click, clicks, clicking, pressing, working, works, submit, submits, sends, saves, updates, \
     filters, sorts, calculates, remembers, can add, can remove, can delete, can edit, can search, can filter, \
     can sort, can send, can book, can order, hoạt động, gửi được, khi bấm, khi nhấn",
);

#[derive(Deserialize, JsonSchema)]
struct Split {
    promises: Vec<Proposed>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Proposed {
    /// The line of the plan on which the quote starts.
    pub line: u32,
    /// The plan's own words, copied exactly.
    pub quote: String,
    /// The one thing that is promised, as a short sentence.
    pub claim: String,
    kind: Nature,
    /// The path of the page on which a check would start.
    page: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Nature {
    Content,
    Behaviour,
    Taste,
    OutOfReach,
}

#[derive(Deserialize, JsonSchema)]
struct Compiled {
    script: Option<Script>,
    /// Why there is no script.
    reason: Option<String>,
}

pub struct Planner<'a> {
    pub checker: &'a Checker<'a>,
    pub model: &'a Model,
}

impl Planner<'_> {
    pub async fn split(&self, plan: &Plan, open: &[&Statement]) -> Result<Vec<Proposed>, ModelError> {
        let line = |statement: &&Statement| {
            let checked: Vec<_> = statement.claims.iter().map(|stated| stated.claim.to_string()).collect();
            let checked = if checked.is_empty() {
                String::new()
            } else {
                format!("  [already checked: {}]", checked.join("; "))
            };
            format!("{}|{}{checked}", statement.line, statement.quote)
        };
        let mut chat = self.conversation();
        chat.say("Split the open statements of this plan into single promises.")
            .file(&plan.source, &text::clip(&plan.text, LONGEST_PLAN))
            .data(
                "open statements",
                text::clip(&open.iter().map(line).collect::<Vec<_>>().join("\n"), LONGEST_PLAN),
            )
            .data("pages", self.pages());
        Ok(chat.ask::<Split>().await?.promises)
    }

    pub async fn compile(&self, promise: &Proposed) -> Result<ClaimVerdict, ModelError> {
        let acts = match promise.kind {
            Nature::Taste => {
                return Ok(ClaimVerdict::Unchecked(
                    "It is a matter of taste, for a person to judge.".to_owned(),
                ));
            }
            Nature::OutOfReach => {
                return Ok(ClaimVerdict::Unchecked("A browser cannot see whether it is kept.".to_owned()));
            }
            Nature::Content => DOING.any(&words(&promise.quote)),
            Nature::Behaviour => true,
        };
        let checker = self.checker;
        let sheet = checker
            .sheets
            .iter()
            .find(|sheet| Some(&sheet.path) == promise.page.as_ref())
            .unwrap_or(checker.home());
        let mut chat = self.conversation();
        chat.say("Write the script that checks this promise.")
            .data("promise", format!("{}\nIn the plan's words: {}", promise.claim, promise.quote))
            .data("pages", self.pages());
        show_arrival(&mut chat, checker, sheet).await;

        // The script that could not find a target, and the step at which it stopped.
        let mut stuck: Option<(Script, Option<usize>)> = None;
        let mut trouble = String::new();
        for attempt in 0..=REVISIONS {
            if attempt > 0 {
                chat.data("what went wrong", &trouble)
                    .say("Revise the steps, or give no script and say why.");
            }
            let Compiled { script, reason } = chat.ask().await?;
            let Some(script) = script.map(vet::with_delivery) else {
                let reason = text::clip(&text::one_line(&reason.unwrap_or_default()), 200);
                return Ok(ClaimVerdict::Unchecked(
                    format!("{trouble} The model wrote no script for it. {reason}").trim().to_owned(),
                ));
            };
            let weakens =
                stuck.as_ref().is_some_and(|(first, step)| !vet::keeps_expectations(first, &script, *step));
            if let Some(flaw) =
                vet::flaw(&script, acts).or(weakens.then_some("The revised script changes what is expected."))
            {
                flaw.clone_into(&mut trouble);
                continue;
            }
            let run = checker.browser.perform(&script, InputRoute::Fast).await;
            match &run.shortfall {
                Some(Shortfall::CouldNotRun(_)) => {
                    if let Some(page) = &run.page {
                        show(&mut chat, page, true).await;
                    }
                    (trouble, stuck) = (run.run.reason.clone(), Some((script, run.run.step)));
                }
                None if acts
                    && checker.browser.run(&vet::idle_twin(&script)).await.outcome == ScriptOutcome::Held =>
                {
                    "What the script expects is so before it does anything.".clone_into(&mut trouble);
                }
                _ => return Ok(weigh(checker, checker.conclude(script, run).await, &promise.quote).await),
            }
        }
        Ok(ClaimVerdict::Unchecked(format!("The model wrote no usable script. {trouble}")))
    }

    fn conversation(&self) -> Conversation {
        self.model.conversation(Role::Planner, self.checker.context.deadline)
    }

    fn pages(&self) -> String {
        let pages = self
            .checker
            .sheets
            .iter()
            .take(100)
            .map(|sheet| format!("{} {}", sheet.path, text::clip(&sheet.title, 80)));
        pages.collect::<Vec<_>>().join("\n")
    }
}

/// A script that fails on wording which the model made up shows only that the model guessed wrong.
pub async fn weigh(checker: &Checker<'_>, verdict: ClaimVerdict, quote: &str) -> ClaimVerdict {
    let ClaimVerdict::Broken(breach) = &verdict else { return verdict };
    let Some(script) = &breach.script else { return verdict };
    let failed = script.expectations().find(|expectation| breach.seen.contains(&expectation.to_string()));
    let Some(Expectation::Text(expected) | Expectation::TextIn { contains: expected, .. }) = failed else {
        return verdict;
    };
    let mut known = format!("{quote} {}", checker.code().await);
    for step in &script.steps {
        if let Step::Type { text, .. } | Step::Select { option: text, .. } = step {
            known.push_str(text);
        }
    }
    for sheet in checker.sheets.iter().filter(|sheet| {
        sheet.url == breach.url
            || sheet.id == checker.home().id
            || script.steps.contains(&Step::Go(sheet.path.clone()))
    }) {
        known.extend(
            sheet.view(checker.browser).await.map(|view| format!(" {} {}", view.look.held, view.look.code)),
        );
    }
    let (known, expected) = (known.to_lowercase(), text::fold(expected));
    let is_guess = expected.split(|c: char| !c.is_alphabetic()).any(|word| !known.contains(word));
    verdict.doubting(
        is_guess.then(|| "the model expected words that neither the plan nor the site has".to_owned()),
    )
}

/// Shows a page as a visitor finds it. A picture is added only where the words say too little.
pub async fn show_arrival(chat: &mut Conversation, checker: &Checker<'_>, sheet: &SitePage) {
    let needs_picture = sheet
        .view(checker.browser)
        .await
        .is_ok_and(|view| view.look.has_canvas || view.is_game || view.look.shown.len() < 20);
    let opened =
        checker.browser.perform(&Script::new(vec![Step::Go(sheet.path.clone())]), InputRoute::Fast).await;
    if let Some(page) = &opened.page {
        show(chat, page, needs_picture).await;
    }
}

async fn show(chat: &mut Conversation, page: &Page, with_picture: bool) {
    if let Ok(outline) = page.outline().await {
        chat.data(
            &format!("accessibility tree of {}", page.browser().path_of(&page.url())),
            text::clip(&outline.tree, 16_000),
        );
    }
    if with_picture && let Ok(picture) = page.screenshot().await {
        chat.image(&picture);
    }
}
