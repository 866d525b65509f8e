//! Scripts that expect what the base showed, and so fail on the head.

use super::property::Ending;
use crate::compare::{Aspect, Difference, Fact, Turn, View};
use crate::record::Script;
use crate::record::script::{Expectation, Step, Target};
use crate::text;

/// The same check, in the base's terms and in the head's.
pub struct ScriptPair {
    pub base: Script,
    pub head: Script,
}

pub fn ending_with(turns: &[Turn], ending: &Ending) -> ScriptPair {
    let script = |steps: &dyn Fn(&Turn) -> Vec<Step>, end: &[Step]| {
        Script::new(turns[..ending.after].iter().flat_map(steps).chain(end.iter().cloned()).collect())
    };
    ScriptPair {
        base: script(&|turn| turn.base.steps.clone(), &ending.base),
        head: script(&|turn| turn.head.steps.clone(), &ending.head),
    }
}

/// The likeliest to tell the two sides apart first.
pub fn scripts(turns: &[Turn], difference: &Difference) -> Vec<ScriptPair> {
    let Some(last) = turns.last() else { return Vec::new() };
    let others = last.fresh().filter(|other| *other != difference).take(2);
    let expectations = [difference].into_iter().chain(others).flat_map(|one| {
        expectations(last, one, one.base_fact(), &last.base.view).into_iter().zip(expectations(
            last,
            one,
            one.fact(),
            &last.head.view,
        ))
    });
    let script = |(base, head): (Expectation, Expectation)| {
        use Expectation::{NoError, NoSound, Output, Request, Sound, Storage};
        let watches = matches!(head, NoError | NoSound | Sound | Output(_) | Request(_) | Storage(_))
            && turns.len() > 1;
        let end = |steps: &[Step], expectation| {
            [&[Step::Watch][..usize::from(watches)], steps, &[Step::Expect(expectation)]].concat()
        };
        ending_with(
            turns,
            &Ending {
                after: turns.len() - 1,
                base: end(&last.base.steps, base),
                head: end(&last.head.steps, head),
            },
        )
    };
    expectations.map(script).collect()
}

/// `own` and `view` are of the side on which the script is to run.
fn expectations(turn: &Turn, difference: &Difference, own: &Fact, view: &View) -> Vec<Expectation> {
    let (was, is) = (difference.base.as_ref(), difference.head.as_ref());
    let (old, is_on) =
        (was.map_or("", |fact| fact.shown.as_str()), was.is_some_and(|fact| fact.shown == "true"));
    let at = |make: &dyn Fn(Target) -> Expectation| Vec::from_iter(own.target.clone().map(make));
    let texts =
        || {
            let lost = was
                .and_then(|fact| telling_part(&fact.shown, &turn.base.view, &turn.head.view))
                .map(Expectation::Text);
            Vec::from_iter(lost.or_else(|| {
                telling_part(&is?.shown, &turn.head.view, &turn.base.view).map(Expectation::NoText)
            }))
        };
    let within = || {
        if old.is_empty() {
            Vec::new()
        } else {
            at(&|of| Expectation::TextIn { of, contains: old.split(" · ").next().unwrap_or(old).to_owned() })
        }
    };
    match difference.aspect {
        Aspect::Row => [texts(), row_count(turn, difference, view)].concat(),
        Aspect::Cell => [texts(), within()].concat(),
        Aspect::Text => texts(),
        Aspect::Number => {
            let exactly = was
                .and_then(|fact| fact.numbers.first())
                .map(|number| at(&|of| Expectation::Number { of, is: *number }))
                .unwrap_or_default();
            if old.chars().filter(|c| c.is_alphabetic()).count() > 3 {
                [within(), exactly]
            } else {
                [exactly, within()]
            }
            .concat()
        }
        Aspect::Order => vec![Expectation::Order(old.lines().map(str::to_owned).collect())],
        Aspect::Group => {
            let (title, other) = (own.label.clone(), is.map(|fact| fact.shown.clone()).unwrap_or_default());
            vec![
                Expectation::Order(vec![old.to_owned(), title.clone()]),
                Expectation::Order(vec![title, other]),
            ]
        }
        Aspect::Field => at(&|of| Expectation::Value { of, is: old.to_owned() }),
        Aspect::Choice if !old.is_empty() => at(&|of| Expectation::Offers { of, option: old.to_owned() }),
        Aspect::On => at(if is_on { &Expectation::Checked } else { &Expectation::Unchecked }),
        Aspect::Enabled => at(if is_on { &Expectation::Enabled } else { &Expectation::Disabled }),
        Aspect::Covered if !is_on => at(&Expectation::Uncovered),
        Aspect::Control => at(if was.is_some() { &Expectation::Visible } else { &Expectation::Hidden }),
        Aspect::Scrolling if is_on => vec![Expectation::Scrolls],
        Aspect::Address if !old.is_empty() => vec![Expectation::Address(old.to_owned())],
        Aspect::Error if was.is_none() => vec![Expectation::NoError],
        Aspect::Request if was.is_some() => {
            vec![Expectation::Request(old.split(' ').nth(1).unwrap_or_default().to_owned())]
        }
        Aspect::Output if was.is_some() => vec![Expectation::Output(old.to_owned())],
        Aspect::Storage if was.is_some() => vec![Expectation::Storage(String::new())],
        Aspect::Sound => vec![if was.is_some() { Expectation::Sound } else { Expectation::NoSound }],
        _ => Vec::new(),
    }
}

/// A cell or a word that one page shows and the other does not.
fn telling_part(shown: &str, view: &View, other: &View) -> Option<String> {
    let (own, others) =
        (text::fold(&view.snapshot.text.join(" ")), text::fold(&other.snapshot.text.join(" ")));
    let is_passing = !view.shows(shown.split(" · ").next().unwrap_or(shown));
    let mut parts = shown.split(" · ").chain(shown.split_whitespace().filter(|word| word.len() > 3));
    parts
        .find(|part| (is_passing || own.contains(&text::fold(part))) && !others.contains(&text::fold(part)))
        .map(str::to_owned)
}

fn row_count(turn: &Turn, difference: &Difference, view: &View) -> Vec<Expectation> {
    let holder = if difference.head.is_some() { &turn.head.view } else { &turn.base.view };
    let counted = || {
        let row = &holder.rows[difference.fact().row?];
        let css =
            view.rows_of(row.kind()).first().map_or(&row.place.place, |own| &own.place.place).css.clone()?;
        let is = u32::try_from(
            turn.base.view.rows.iter().filter(|old| old.place.place.css.as_ref() == Some(&css)).count(),
        )
        .ok();
        Some(Expectation::Count { of: Target::css(css), is, at_least: None })
    };
    Vec::from_iter(counted())
}
