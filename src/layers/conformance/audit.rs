//! Takes one plan through the checks: what is explicit first, then what journeys, an earlier run or a model
//! make of the rest.

use std::collections::{HashMap, HashSet};

use super::check::{Checker, ClaimVerdict};
use super::claim::{Ability, Claim, Stated, Statement};
use super::language::{find_words, words};
use super::plan::Plan;
use super::planner::{self, Planner};
use super::table::{self, Entry};
use crate::layers::Outcome;
use crate::model::{Model, ModelError};
use crate::record::script::Expectation;
use crate::record::{Promise, Script};
use crate::text;

const MOST_CLAIMS: usize = 300;
const MOST_COMPILED: usize = 40;
const NEEDS_A_MODEL: &str = "It takes a model, or a script in the plan, to check this.";

pub struct Audit<'a> {
    pub checker: &'a Checker<'a>,
    pub plan: &'a Plan,
    /// Absent too where an earlier run has already asked it.
    pub model: Option<&'a Model>,
    pub earlier: &'a [Promise],
    /// The player's scripts.
    pub moves: &'a [Script],
    pub outcome: Outcome,
    /// By the index of a statement, the words of it that a script was written for.
    pub quoted: HashMap<usize, HashSet<String>>,
}

impl Audit<'_> {
    pub async fn run(mut self) -> Outcome {
        let statements = &self.plan.reading.statements;
        let claims = statements
            .iter()
            .flat_map(|statement| statement.claims.iter().map(move |stated| (statement, stated)));
        for (number, (statement, stated)) in claims.enumerate().collect::<Vec<_>>() {
            let verdict = match number < MOST_CLAIMS {
                true => self.in_time(self.explicit(statement, stated)).await,
                false => ClaimVerdict::Unchecked(format!(
                    "Only a plan's first {MOST_CLAIMS} promises are checked."
                )),
            };
            self.add_explicit(stated, verdict);
        }
        self.reuse().await;
        let asked = self.compile().await;
        for (_, statement) in self.open() {
            if !asked && self.match_abilities(statement).await {
                continue;
            }
            // Most of a description is said to reviewers, and a model has had its chance to find a promise in it.
            if !asked || self.plan.is_file {
                let reason = if asked { "The model found nothing in it to check." } else { NEEDS_A_MODEL };
                self.add(
                    statement.line,
                    &statement.quote,
                    &statement.quote,
                    false,
                    ClaimVerdict::Unchecked(reason.to_owned()),
                );
            }
        }
        self.outcome.promises.sort_by_key(|promise| promise.line);
        let coverage =
            table::coverage(&self.plan.source, &self.outcome.promises, &self.plan.reading.set_aside);
        self.outcome.absorb(coverage);
        self.outcome
    }

    /// Says whether the statement promises any.
    async fn match_abilities(&mut self, statement: &Statement) -> bool {
        let is_claimed =
            |ability| ability == Ability::Sound && statement.claims.iter().any(|it| it.claim == Claim::Sound);
        let mut any = false;
        for promised in statement.abilities.iter().filter(|promised| !is_claimed(promised.ability)) {
            let verdict = self.in_time(self.checker.ability(promised)).await;
            let doubt = "a description may speak of what the site does not show";
            let verdict = verdict.doubting((!self.plan.is_file).then(|| doubt.to_owned()));
            let Statement { line, quote, .. } = statement;
            let (source, claim) = (&self.plan.source, promised.ability.to_string());
            let entry = Entry { source, line: *line, quote, cause: claim.clone(), claim, compiled: false };
            table::add(&mut self.outcome, self.checker.context, &entry, verdict);
            any = true;
        }
        any
    }

    async fn in_time(&self, check: impl Future<Output = ClaimVerdict>) -> ClaimVerdict {
        let deadline = self.checker.context.deadline;
        deadline.race(Box::pin(check)).await.unwrap_or_else(|| ClaimVerdict::Unchecked(deadline.reason()))
    }

    async fn explicit(&self, statement: &Statement, stated: &Stated) -> ClaimVerdict {
        let verdict = self.checker.check(&stated.claim, &statement.quote).await;
        let goal = match stated.claim {
            Claim::Sound if !verdict.is_kept() => Expectation::Sound,
            Claim::Score if !verdict.is_kept() => Expectation::ScoreChanges,
            _ => return verdict,
        };
        let earlier = self.earlier.iter().filter_map(|promise| promise.script.as_ref());
        let known = self.moves.iter().chain(earlier).chain(&self.checker.context.settings.journeys);
        for script in
            known.filter(|script| script.expectations().any(|expected| *expected == goal)).collect::<Vec<_>>()
        {
            let played = self.checker.prove(script.clone()).await;
            if played.is_kept() {
                return played;
            }
        }
        let sound = statement
            .abilities
            .iter()
            .find(|it| it.ability == Ability::Sound && stated.claim == Claim::Sound);
        match (sound, &verdict) {
            (Some(sound), ClaimVerdict::Unchecked(_)) => self.checker.ability(sound).await,
            _ => verdict,
        }
    }

    fn add_explicit(&mut self, stated: &Stated, verdict: ClaimVerdict) {
        let is_certainly_broken = matches!(&verdict, ClaimVerdict::Broken(breach) if breach.doubt.is_none());
        let (claim, cause) = (stated.claim.to_string(), stated.claim.key());
        // Repair must see that what was broken is now kept.
        let was_listed = self.earlier.iter().any(|promise| promise.claim.eq_ignore_ascii_case(&claim));
        if stated.in_passing && !is_certainly_broken && !was_listed {
            return;
        }
        let entry = Entry {
            source: &self.plan.source,
            line: stated.line,
            quote: &stated.quote,
            claim,
            cause,
            compiled: false,
        };
        table::add(&mut self.outcome, self.checker.context, &entry, verdict);
    }

    /// Ids follow the plan's words, because a model words its claims anew on every run.
    fn add(&mut self, line: u32, quote: &str, claim: &str, compiled: bool, verdict: ClaimVerdict) {
        let cause = words(quote).into_iter().map(|word| word.text).collect::<Vec<_>>().join(" ");
        let claim = text::clip(&text::one_line(claim), 300);
        let entry = Entry { source: &self.plan.source, line, quote, claim, cause, compiled };
        table::add(&mut self.outcome, self.checker.context, &entry, verdict);
    }

    /// The statements of which a good part is still unaccounted for.
    fn open<'p>(&self) -> Vec<(usize, &'p Statement)>
    where
        Self: 'p,
    {
        let is_open = |(index, statement): &(usize, &Statement)| {
            let left = statement
                .unread
                .iter()
                .filter(|word| self.quoted.get(index).is_none_or(|quoted| !quoted.contains(*word)));
            3 * left.count() > statement.unread.len()
        };
        self.plan.reading.statements.iter().enumerate().filter(is_open).collect()
    }

    /// The open statement nearest `line` that has these words, and the words as it has them.
    fn source_of(&self, quote: &str, line: u32) -> Option<(usize, String)> {
        let statements = self
            .plan
            .reading
            .statements
            .iter()
            .enumerate()
            .filter(|(_, statement)| !statement.unread.is_empty());
        let found = statements.filter_map(|(index, statement)| {
            // A quote of the whole line takes in its bullet and its neighbours.
            let whole = || {
                find_words(quote, &statement.quote)
                    .filter(|_| statement.line == line)
                    .map(|_| statement.quote.clone())
            };
            let part = find_words(&statement.quote, quote).filter(|part| words(part).len() > 1);
            Some((
                index,
                statement.line.abs_diff(line),
                whole().or(part).or_else(|| {
                    (words(quote).len() == words(&statement.quote).len())
                        .then(|| find_words(&statement.quote, quote))?
                })?,
            ))
        });
        found.min_by_key(|(_, distance, _)| *distance).map(|(index, _, quote)| (index, quote))
    }

    fn add_compiled(&mut self, index: usize, quote: &str, claim: &str, verdict: ClaimVerdict) {
        let statement = &self.plan.reading.statements[index];
        let is_whole = words(quote).len() == words(&statement.quote).len();
        let quoted = if is_whole {
            statement.unread.clone()
        } else {
            words(quote).into_iter().map(|word| word.text).collect()
        };
        self.quoted.entry(index).or_default().extend(quoted);
        self.add(statement.line, quote, claim, true, verdict);
    }

    /// Runs the scripts of an earlier run, or else the journeys that are named with the plan's words.
    async fn reuse(&mut self) {
        let (checker, settings) = (self.checker, &self.checker.context.settings);
        // The plan file may have had another path at the base.
        let is_ours = |promise: &&Promise| {
            promise.compiled
                && (promise.source == self.plan.source || (self.plan.is_file && promise.source.contains('.')))
        };
        for promise in self.earlier.iter().filter(is_ours).collect::<Vec<_>>() {
            let Some((index, quote)) = self.source_of(&promise.quote, promise.line) else { continue };
            let verdict = match &promise.script {
                Some(script) if settings.journeys.contains(script) => {
                    self.in_time(checker.prove(script.clone())).await
                }
                Some(script) => {
                    self.in_time(async {
                        planner::weigh(checker, checker.prove(script.clone()).await, &quote).await
                    })
                    .await
                }
                None => ClaimVerdict::Unchecked(promise.reason.clone().unwrap_or_default()),
            };
            self.add_compiled(index, &quote, &promise.claim, verdict);
        }
        for journey in settings
            .journeys
            .iter()
            .filter(|journey| self.earlier.is_empty() && journey.name != settings.sign_in)
        {
            let Some((index, quote)) = journey.name.as_ref().and_then(|name| self.source_of(name, 0)) else {
                continue;
            };
            let verdict = self.in_time(checker.prove(journey.clone())).await;
            self.add_compiled(index, &quote, &quote, verdict);
        }
    }

    /// Says whether a model read what is open.
    async fn compile(&mut self) -> bool {
        let open = self.open();
        let Some(model) = self.model.filter(|_| !open.is_empty()) else { return false };
        let planner = Planner { checker: self.checker, model, plan: self.plan };
        let proposed =
            match planner.split(&open.iter().map(|(_, statement)| *statement).collect::<Vec<_>>()).await {
                Ok(proposed) => proposed,
                Err(error) => {
                    self.outcome.incomplete = Some(error.to_string());
                    return false;
                }
            };
        let mut lasting: Option<ModelError> = None;
        let mut seen = HashSet::new();
        for mut promise in proposed {
            let source = self
                .source_of(&promise.quote, promise.line)
                .filter(|(index, _)| open.iter().any(|(open, _)| open == index));
            let Some((index, quote)) = source else {
                self.outcome.dropped.push("It quotes no promise of the plan.".to_owned());
                continue;
            };
            if !seen.insert((quote.clone(), promise.claim.clone())) {
                continue;
            }
            promise.quote = quote;
            let compiled = match &lasting {
                Some(error) => Err(error.clone()),
                None if seen.len() > MOST_COMPILED => Ok(ClaimVerdict::Unchecked(format!(
                    "A model writes {MOST_COMPILED} scripts for a plan at most."
                ))),
                None => {
                    let deadline = self.checker.context.deadline;
                    deadline
                        .race(Box::pin(planner.compile(&promise)))
                        .await
                        .unwrap_or_else(|| Err(ModelError::Deadline(deadline.reason())))
                }
            };
            let verdict = compiled.unwrap_or_else(|error| {
                self.outcome.incomplete.get_or_insert(error.to_string());
                lasting = Some(error.clone()).filter(ModelError::is_lasting);
                ClaimVerdict::Unchecked(error.to_string())
            });
            self.add_compiled(index, &promise.quote, &promise.claim, verdict);
        }
        true
    }
}
