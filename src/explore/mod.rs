//! Walks a site into traces. It knows what is new and what had an effect, and no rule.

mod agenda;
pub mod enrol;
mod exploration;
mod follow_ups;
pub mod in_step;
mod input;
mod opening;
mod second_try;
mod walk;

use std::collections::HashSet;
use std::time::Instant;

use url::Url;

pub use self::exploration::{Exploration, RevealedState};
use self::opening::{Opening, share_out};
use self::walk::{PageWalk, StepBudget};
use crate::driver::observation::Trace;
use crate::driver::{Browser, PageOptions, Pool};
use crate::process::in_parallel;

/// The steps that a whole site is given: for first uses of controls, and for repeats, copies and careless inputs.
const FIRST_STEPS: usize = 1500;
const FURTHER_STEPS: usize = 500;

/// For each page of a user who mostly sees what the first one saw.
const STEPS_OF_A_LOOK: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort<'a> {
    Full,
    Light,
    /// As `Light`, and the controls with these identities are left alone.
    Sparing(&'a HashSet<String>),
}

/// Only loads each page, at desktop and at phone width.
pub async fn open_pages(browser: &Browser, pages: &[Url]) -> Vec<Trace> {
    let pool = Pool::with_options(browser, PageOptions::STEPPED);
    let openings = in_parallel(pages.iter().map(|page| Opening::of(&pool, browser, page))).await;
    openings.into_iter().map(|opening| opening.trace).collect()
}

/// No new input is begun after `until`.
pub async fn explore(browser: &Browser, pages: &[Url], effort: Effort<'_>, until: Instant) -> Exploration {
    let pool = Pool::with_options(browser, PageOptions::STEPPED);
    let openings = in_parallel(pages.iter().map(|page| Opening::of(&pool, browser, page))).await;
    let share = |steps: usize, least: usize, most: usize| (steps / pages.len().max(1)).clamp(least, most);
    let budget = match effort {
        Effort::Full => {
            StepBudget { first: share(FIRST_STEPS, 120, 600), further: share(FURTHER_STEPS, 24, 160), until }
        }
        Effort::Light | Effort::Sparing(_) => {
            StepBudget { first: STEPS_OF_A_LOOK, further: STEPS_OF_A_LOOK / 4, until }
        }
    };
    let walks = openings.iter().zip(share_out(&openings)).map(|(opening, mut left_to_others)| {
        if let Effort::Sparing(spared) = effort {
            left_to_others.extend(spared.iter().cloned());
        }
        PageWalk::new(&pool, browser, opening, pages, left_to_others, budget).run()
    });
    let walked = in_parallel(walks).await;
    let mut all =
        Exploration { traces: openings.into_iter().map(|one| one.trace).collect(), ..Exploration::default() };
    for part in walked {
        all.traces.extend(part.traces);
        all.states.extend(part.states);
        all.gaps.extend(part.gaps);
    }
    all
}
