//! A page of the head and a page of the base, given the same inputs.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::json;

use super::reach::ChangedCode;
use crate::compare::{Input, Side, Turn, View, Wording};
use crate::driver::observation::{Halt, PageChange, Trace};
use crate::driver::{Browser, Interpreter, Page, PageOptions, Pool};
use crate::record::script::{Expectation, Step};

const INPUTS: usize = 280;
/// With no base, and for a visitor who is signed out.
const FEWER_INPUTS: usize = 90;

/// The two running sites, and what is known of the change between them.
pub struct Sites<'a> {
    pub head: Pool<'a>,
    pub base: Pool<'a>,
    /// Without one, the head stands for both sides, and nothing differs.
    pub has_base: bool,
    pub wording: Wording,
    pub code: Arc<ChangedCode<'a>>,
    /// How many the whole site is given.
    pub(super) inputs: usize,
}

pub struct Lockstep<'a> {
    pub head: Interpreter<'a>,
    pub base: Interpreter<'a>,
    pub turns: Vec<Turn>,
    sites: &'a Sites<'a>,
}

impl<'a> Sites<'a> {
    pub fn new(
        head: &'a Browser,
        base: &'a Browser,
        wording: Wording,
        code: impl Into<Arc<ChangedCode<'a>>>,
    ) -> Self {
        let code = code.into();
        let pool =
            |browser, covered| Pool::with_options(browser, PageOptions { covered, ..PageOptions::STEPPED });
        Self {
            head: pool(head, !code.is_empty()),
            base: pool(base, false),
            has_base: true,
            wording,
            code,
            inputs: INPUTS,
        }
    }

    pub fn alone(head: &'a Browser, code: ChangedCode<'a>) -> Self {
        Self { has_base: false, inputs: FEWER_INPUTS, ..Self::new(head, head, Wording::default(), code) }
    }

    /// For a walk with fewer inputs.
    pub fn brief(self) -> Self {
        Self { inputs: FEWER_INPUTS, ..self }
    }

    /// The same sites as another user sees them.
    pub fn on(&self, head: &'a Browser, base: &'a Browser) -> Self {
        Self { inputs: FEWER_INPUTS, ..Self::new(head, base, self.wording.clone(), self.code.clone()) }
    }

    /// Lends two clean pages. Nothing, if either browser has none to give.
    pub async fn with_pages<T>(&self, work: impl AsyncFnOnce(&mut Lockstep<'_>) -> T) -> Option<T> {
        let (head, base) = tokio::try_join!(self.head.take(), self.base.take()).ok()?;
        let mut pages =
            Lockstep { head: reading(&head), base: reading(&base), turns: Vec::new(), sites: self };
        // Always in this order, or two walks could each hold one site's data and wait for the other's.
        pages.head.claim_data().await.ok()?;
        if self.has_base {
            pages.base.claim_data().await.ok()?;
        }
        let result = work(&mut pages).await;
        drop(pages);
        tokio::join!(self.head.give_back(head), self.base.give_back(base));
        Some(result)
    }

    /// Takes inputs from the start, as far as they go.
    pub async fn replay(&self, inputs: &[Input]) -> Vec<Turn> {
        self.with_pages(async |pages| pages.take_all(inputs).await).await.unwrap_or_default()
    }

    /// The base against what it showed in these turns: whatever differs is noise.
    pub async fn replay_on_base(&self, turns: &[Turn]) -> Vec<Turn> {
        let Ok(page) = self.base.take().await else { return Vec::new() };
        let (mut interpreter, mut again) = (reading(&page), Vec::<Turn>::new());
        for first in turns.iter().map(|turn| &turn.base).filter(|side| !side.steps.is_empty()) {
            let before = again.last().map(|last| last.head.view.clone()).unwrap_or_default();
            let given = Box::pin(give(&mut interpreter, first.steps.clone(), before, &self.wording)).await;
            let Some(second) = given else { break };
            again.push(Turn::new(
                Input::new(first.steps.clone()),
                first.clone(),
                second,
                &again,
                &self.wording,
            ));
        }
        drop(interpreter);
        self.base.give_back(page).await;
        again
    }
}

fn reading(page: &Page) -> Interpreter<'_> {
    let mut interpreter = Interpreter::new(page);
    interpreter.reads_content = true;
    interpreter
}

impl Lockstep<'_> {
    /// Adds a turn, unless the walk cannot go on or nothing could be learned from it.
    pub async fn take(&mut self, input: &Input) -> Option<&Turn> {
        let last = self.turns.last();
        let (base_before, head_before) =
            last.map(|last| (last.base.view.clone(), last.head.view.clone())).unwrap_or_default();
        let translate = |step: &Step| match last {
            Some(last) if !input.base_only => last.pairing.translate(step, &base_before, &head_before),
            _ => Some(step.clone()),
        };
        let mut base_steps: Vec<_> = input.steps.iter().filter_map(translate).collect();
        if input.steps.last().and_then(translate).is_none() || !self.sites.has_base {
            base_steps.clear();
        }
        let is_guess = last.is_some_and(|last| input.steps.iter().any(|step| last.pairing.is_guess(step)));
        let head_steps = if input.base_only { Vec::new() } else { input.steps.clone() };
        let wording = &self.sites.wording;
        let (base, head) = tokio::join!(
            Box::pin(give(&mut self.base, base_steps, base_before, wording)),
            Box::pin(give(&mut self.head, head_steps, head_before, wording)),
        );
        let base = if self.sites.has_base { base } else { head.clone() };
        let mut ran = self.sites.code.run_on(self.head.page).await;
        ran.extend(head.iter().flat_map(|head| self.sites.code.server.behind(head)));
        let turn = Turn { ran, ..Turn::new(input.clone(), base?, head?, &self.turns, wording) };
        let is_misled = is_guess && turn.fresh().any(|difference| difference.aspect.is_data());
        if is_misled || (turn.base.missed && turn.head.missed) {
            return None;
        }
        self.turns.push(turn);
        self.turns.last()
    }

    pub async fn take_all(&mut self, inputs: &[Input]) -> Vec<Turn> {
        for input in inputs {
            if self.take(input).await.is_none() {
                break;
            }
        }
        std::mem::take(&mut self.turns)
    }

    /// Whether something that a page asked for was held back or kept out, so that what follows means nothing.
    pub fn is_hindered(&self) -> bool {
        [&self.head, &self.base]
            .iter()
            .any(|side| side.last().is_some_and(|last| !last.is_load() && last.was_hindered()))
    }

    pub async fn looks_differ(&self) -> bool {
        let digest = async |side: &Interpreter<'_>| side.page.ask::<u32>("lookDigest", json!([])).await;
        let (head, base) = tokio::join!(digest(&self.head), digest(&self.base));
        head.is_ok() && base.is_ok() && head != base
    }

    /// The base's localStorage, if the head's is another and a script can hold it.
    pub async fn stored_by_base_alone(&self) -> Option<BTreeMap<String, String>> {
        const MOST_BYTES: usize = 12_000;
        let read = async |side: &Interpreter<'_>| {
            side.page.eval::<BTreeMap<String, String>>("({ ...localStorage })").await
        };
        let (head, base) = tokio::try_join!(read(&self.head), read(&self.base)).ok()?;
        (head != base && (1..MOST_BYTES).contains(&base.values().map(String::len).sum())).then_some(base)
    }

    pub fn head_trace(&mut self) -> Trace {
        std::mem::take(&mut self.head.trace)
    }
}

/// Nothing, if the browser broke down.
async fn give(
    interpreter: &mut Interpreter<'_>,
    steps: Vec<Step>,
    before: Arc<View>,
    wording: &Wording,
) -> Option<Side> {
    let Some((last, others)) = steps.split_last() else {
        return Some(Side { missed: true, view: before.clone(), before, ..Side::default() });
    };
    let given = async {
        for step in others {
            match step {
                Step::Type { .. } => interpreter.perform_in_passing(step).await?,
                _ => interpreter.perform(step, &[]).await?,
            }
        }
        if interpreter.last().is_some_and(|last| last.measured.sound.is_some()) {
            interpreter.watch(&[Step::Expect(Expectation::Sound)]).await?;
        }
        interpreter.perform(last, &[]).await?;
        if last.is_load() {
            interpreter.await_content().await?;
        }
        if interpreter.last().is_some_and(|last| last.changed(PageChange::SoundStarted)) {
            interpreter.measure(&Expectation::Sound).await?;
        }
        Ok(())
    };
    let given: Result<(), Halt> = given.await;
    let last = interpreter.last().filter(|_| !matches!(given, Err(Halt::Driver(_))))?;
    let view = Arc::new(View::of(last.after.clone(), wording));
    let side = Side::new(steps, before, view, last.effects.clone(), &last.reaction.texts);
    Some(Side {
        missed: given.is_err(),
        heard: last.measured.sound.as_ref().is_some_and(|report| report.heard),
        ..side
    })
}
