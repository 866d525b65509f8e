//! A promised ability is kept if exploring finds it, and broken only if the whole app shows no sign of it.

use std::time::Instant;

use regex::Regex;

use super::{Checker, ClaimVerdict};
use crate::driver::observation::{Moment, Trace};
use crate::explore::{self, Effort};
use crate::layers::browser::InputRoute;
use crate::layers::conformance::claim::{Ability, PromisedAbility};
use crate::layers::syntax::pattern;
use crate::process::in_parallel;
use crate::record::Script;
use crate::record::script::{Expectation, Step};
use crate::text;

const MOST_PAGES: usize = 6;
const MOST_PRESSES: usize = 20;
const MOST_TRIED: usize = 3;
const EXPLORING_SHARE: f64 = 0.25;

impl Checker<'_> {
    pub async fn ability(&self, promised: &PromisedAbility) -> ClaimVerdict {
        let PromisedAbility { ability, about } = promised;
        if self.shows_no_sign_of(*ability).await {
            return self
                .breach(self.home(), "nothing in the app's pages or code could do that".to_owned())
                .await
                .into();
        }
        if *ability == Ability::SignIn && about.is_empty() && self.browser.is_signed_in() {
            return ClaimVerdict::Kept { script: None, remark: Some("The check signed in.".to_owned()) };
        }
        let moments = self.explored().await.iter().flat_map(Trace::moments).filter(|it| is_about(*it, about));
        let mut scripts: Vec<_> = moments.filter_map(|moment| showing(*ability, moment)).collect();
        scripts.sort_by_key(|script| script.steps.len());
        for script in scripts.into_iter().take(MOST_TRIED) {
            let verdict = self.prove(script).await;
            if verdict.is_kept() {
                return verdict;
            }
        }
        ClaimVerdict::Unchecked(
            "Exploring found no sure match. It takes a model, or a script in the plan, to check this."
                .to_owned(),
        )
    }

    async fn explored(&self) -> &[Trace] {
        let explore = async || {
            let pages: Vec<_> = self.sheets.iter().take(MOST_PAGES).map(|sheet| sheet.url.clone()).collect();
            let until = Instant::now() + self.context.deadline.remaining().mul_f64(EXPLORING_SHARE);
            let mut traces =
                Box::pin(explore::explore(self.browser, &pages, Effort::Full, until)).await.traces;
            let afresh = first_presses(&traces)
                .into_iter()
                .map(async |script| self.browser.perform(&script, InputRoute::Fast).await.trace);
            traces.extend(in_parallel(afresh).await);
            traces
        };
        self.explored.get_or_init(explore).await
    }

    async fn shows_no_sign_of(&self, ability: Ability) -> bool {
        let sign = sign_of(ability);
        if self.gap().is_some() || self.sheets.len() > self.context.settings.max_pages {
            return false;
        }
        let tree = &self.context.tree;
        let is_markup =
            |path: &&String| pattern!(r"\.(?:html?|astro|njk|twig|erb|go|java|cs|rs)$").is_match(path);
        // A package or another site's script may bring it.
        let is_outside = pattern!(r#"<script[^>]+src=["']?(?:https?:)?//"#);
        let mut markup = tree.files().iter().filter(is_markup).filter_map(|path| tree.read(path).ok());
        if sign.is_match(self.code().await)
            || markup
                .any(|source| sign.is_match(&text::fold(source.text())) || is_outside.is_match(source.text()))
        {
            return false;
        }
        for url in &self.live.survey.scripts {
            if self
                .live
                .tracer
                .served(url)
                .await
                .is_none_or(|source| source.is_minified() && !tree.contains("package.json"))
            {
                return false;
            }
        }
        for sheet in &self.sheets {
            let lacks_it = sheet.view(self.browser).await.is_ok_and(|view| {
                let all = format!("{} {} {}", view.look.held, view.look.code, view.outline.tree);
                view.look.outside_frames == 0 && !sign.is_match(&text::fold(&all))
            });
            if !lacks_it {
                return false;
            }
        }
        true
    }
}

/// Exploring may have emptied a list before it came to the control that sorts or filters it.
fn first_presses(traces: &[Trace]) -> Vec<Script> {
    let mut scripts = Vec::new();
    for trace in traces {
        let Some((opening, inputs)) = trace.transitions.split_first() else { continue };
        let is_offered =
            |step: &Step| opening.after.controls.iter().any(|it| Some(&it.target) == step.target());
        for input in inputs
            .iter()
            .filter(|it| matches!(it.step, Step::Click(_) | Step::Select { .. }) && is_offered(&it.step))
        {
            let script = Script::new(vec![opening.step.clone(), input.step.clone()]);
            if !scripts.contains(&script) && scripts.len() < MOST_PRESSES {
                scripts.push(script);
            }
        }
    }
    scripts
}

/// Anything at all by which an app might do it, in lower case.
fn sign_of(ability: Ability) -> &'static Regex {
    match ability {
        Ability::Sound => {
            pattern!(r"audio|sound|sfx|howl|\btone\b|speech|oscillator|\.play\(|\.mp3|\.wav|\.ogg|<video")
        }
        Ability::Persist => pattern!(
            r"storage|indexeddb|cookie|persist|fetch|xmlhttp|axios|ajax|socket|base\b|\bdb\b|sql|dexie|forage|store\b|writefile|open\(|session|method=|action=|history\.|location\."
        ),
        Ability::SignIn => pattern!(r"password|log.?in|sign.?in|auth|clerk|dang.?nhap|đăng nhập"),
        Ability::Search | Ability::Create | Ability::Edit => {
            pattern!(r"input|textarea|textbox|search|editable|prompt\(|form\b|click|submit|button")
        }
        Ability::Sort => pattern!(r"sort|order|reverse|compare|table"),
        Ability::Filter => pattern!(r"filter|where|hidden|display|\bif\b|select|query|checked"),
        Ability::Delete => {
            pattern!(r"delet|remov|splice|slice|filter|clear|destroy|trash|\bdel\b|pop\(|shift\(|unset")
        }
    }
}

/// A word that the page does not have may be a condition that exploring cannot vouch for.
fn is_about(moment: Moment<'_>, words: &[String]) -> bool {
    let page = &moment.now().before;
    let names = page.controls.iter().map(|control| &control.name);
    let shown = text::fold(&Vec::from_iter(page.text.iter().chain(names).map(String::as_str)).join(" "));
    words.iter().all(|word| shown.contains(word.trim_end_matches('s')))
}

/// The steps up to an input that looks like the ability at work, and what they must show.
fn showing(ability: Ability, moment: Moment<'_>) -> Option<Script> {
    let now = moment.now();
    let (before, after) = (&now.before.text, &now.after.text);
    let has = |blocks: &[String], words: &str| blocks.iter().any(|block| block.contains(words));
    let steps = moment.shortest_steps();
    let is_named = |step: &Step, name: &Regex| {
        step.target().and_then(|it| it.name.as_ref()).is_some_and(|it| name.is_match(it))
    };
    let mut typed =
        now.submission.iter().flat_map(|submission| &submission.entries).filter(|it| it.is_marked());
    let entered =
        typed.find(|it| has(after, &it.value) && !has(before, &it.value)).map(|it| it.value.clone());
    // A contact form may repeat what it was told, and then takes no more.
    let takes_more = now.after.controls.len() >= now.before.controls.len();
    let edits = steps.iter().any(|step| is_named(step, pattern!(r"(?i)edit|rename|sửa")));
    let has_shrunk = after.len() < before.len() && !now.loaded_document();
    let is_name = |block: &String| {
        !block.contains(|c: char| c.is_ascii_digit()) && before.iter().filter(|it| *it == block).count() == 1
    };
    let all_gone: Vec<_> =
        before.iter().filter(|block| has_shrunk && !has(after, block) && is_name(block)).collect();
    let gone = all_gone.first().map(|block| (*block).clone());
    let left = after.iter().rfind(|block| before.contains(block)).cloned();
    // Two entries that change places, and are saved so, were moved by hand.
    let moved = before.iter().zip(after).filter(|(was, is)| was != is).count();
    let expect = |expectation| Step::Expect(expectation);
    let check = match ability {
        Ability::Create if !edits && takes_more => vec![expect(Expectation::Text(entered?))],
        Ability::Edit if edits && after.len() <= before.len() + 1 => {
            vec![expect(Expectation::Text(entered?))]
        }
        Ability::Persist => vec![Step::Reload, expect(Expectation::Text(entered?))],
        Ability::Delete if is_named(&now.step, pattern!(r"(?i)delete|remove|xóa|xoá")) => {
            vec![expect(Expectation::NoText(gone?))]
        }
        Ability::Search => {
            // What exploring types may match nothing, so one of the entries that went is asked for by name.
            let (Step::Type { into, .. } | Step::Fill(into), [wanted, other, ..]) =
                (&now.step, &all_gone[..])
            else {
                return None;
            };
            let shows_it_alone =
                [Expectation::Text((*wanted).clone()), Expectation::NoText((*other).clone())];
            [Step::typing(into, *wanted)].into_iter().chain(shows_it_alone.map(expect)).collect()
        }
        Ability::Filter
            if !now.writes()
                && (matches!(now.step, Step::Select { .. })
                    || is_named(&now.step, pattern!(r"(?i)filter|only|lọc"))) =>
        {
            vec![expect(Expectation::NoText(gone?)), expect(Expectation::Text(left?))]
        }
        Ability::Sort if before.len() == after.len() && (!now.writes() || moved > 2) => {
            vec![expect(swapped(before, after)?)]
        }
        Ability::Sound if now.after.sounding && !now.before.sounding => vec![expect(Expectation::Sound)],
        _ => return None,
    };
    Some(Script::new([steps, check].concat()))
}

/// Two texts that have changed places.
fn swapped(before: &[String], after: &[String]) -> Option<Expectation> {
    let is_single = |block: &&String| after.iter().filter(|other| other.contains(*block)).count() == 1;
    let places: Vec<_> = after
        .iter()
        .filter(is_single)
        .filter_map(|block| Some((block, before.iter().position(|it| it == block)?)))
        .collect();
    let pair = places.windows(2).find(|pair| pair[0].1 > pair[1].1)?;
    Some(Expectation::Order(vec![pair[0].0.clone(), pair[1].0.clone()]))
}
