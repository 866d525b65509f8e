//! With a model: prose becomes single promises, and each of those a script. The browser gives the verdict.

use schemars::JsonSchema;
use serde::Deserialize;

use super::check::{Breach, Checker, ClaimVerdict, SitePage};
use super::claim::Statement;
use super::language::{Terms, words};
use super::plan::Plan;
use super::vet;
use crate::config::Role;
use crate::driver::Page;
use crate::layers::browser::{InputRoute, Shortfall};
use crate::layers::review::{self, ReviewClaim};
use crate::model::{Conversation, Model, ModelError};
use crate::record::script::{Expectation, Step};
use crate::record::{Finding, Location, Script, ScriptOutcome};
use crate::text;

const REVISIONS: usize = 2;
const MOST_LISTED_FILES: usize = 200;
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
    /// Where the code breaks the promise, if it plainly does.
    broken: Option<BrokenAt>,
}

#[derive(Deserialize, JsonSchema)]
struct BrokenAt {
    file: String,
    line: u32,
    /// That line, copied exactly.
    quote: String,
    /// What a visitor gets instead, as one sentence.
    wrong_result: String,
}

pub struct Planner<'a> {
    pub checker: &'a Checker<'a>,
    pub model: &'a Model,
    pub plan: &'a Plan,
}

impl Planner<'_> {
    pub async fn split(&self, open: &[&Statement]) -> Result<Vec<Proposed>, ModelError> {
        let plan = self.plan;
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
        let mut chat = self.conversation().reading(checker.context.tree.clone());
        chat.say("Write the script that checks this promise.")
            .data("promise", format!("{}\nIn the plan's words: {}", promise.claim, promise.quote))
            .data("pages", self.pages())
            .data("the project's files", text::list(checker.context.tree.files(), MOST_LISTED_FILES));
        show_arrival(&mut chat, checker, sheet).await;

        // The script that could not find a target, and the step at which it stopped.
        let mut stuck: Option<(Script, Option<usize>)> = None;
        let mut trouble = String::new();
        for attempt in 0..=REVISIONS {
            if attempt > 0 {
                chat.data("what went wrong", &trouble)
                    .say("Revise the steps, or give no script and say why.");
            }
            let Compiled { script, reason, broken } = chat.ask().await?;
            let accused = broken.and_then(|BrokenAt { file, line, quote, wrong_result }| {
                let trigger = format!("The plan promises: {}", promise.quote);
                ReviewClaim::new(Location::line(file, line), quote, trigger, wrong_result)
                    .check(&checker.context.tree)
                    .ok()
            });
            let Some(script) = script.map(vet::with_delivery) else {
                if let Some(accused) = accused {
                    return self.hear(accused, sheet).await;
                }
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
                _ => {
                    let mut verdict =
                        weigh(checker, checker.conclude(script, run).await, &promise.quote).await;
                    if let (ClaimVerdict::Broken(breach), Some(accused)) = (&mut verdict, accused) {
                        breach.at = accused.location();
                    }
                    return Ok(verdict);
                }
            }
        }
        Ok(ClaimVerdict::Unchecked(format!("The model wrote no usable script. {trouble}")))
    }

    /// With no script to show it, a breach stands only if the judge upholds it.
    async fn hear(&self, accused: Finding, sheet: &SitePage) -> Result<ClaimVerdict, ModelError> {
        let context = self.checker.context;
        if !review::upheld(context, self.model, &accused).await? {
            let reason = format!("A second reading did not uphold that {} breaks it.", accused.location());
            return Ok(ClaimVerdict::Unchecked(reason));
        }
        // The base cannot be held to it, so an old breach would pass for a new one.
        let may_be_old = context.change.as_ref().is_some_and(|change| {
            self.plan.is_file && !change.touches(&self.plan.source) && !change.touches(&accused.file)
        });
        let seen = format!("two readings of the code find otherwise: {}", accused.failure);
        let breach = Breach {
            at: accused.location(),
            observed: accused.evidence.observed,
            ..self.checker.breach(sheet, seen).await
        };
        Ok(ClaimVerdict::from(breach)
            .doubting(may_be_old.then(|| "this change touches neither the plan nor that file".to_owned())))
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
