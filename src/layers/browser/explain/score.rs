//! Tells a score that is cut off from the game's logic from one that play never earned.

use super::condition::{Obstacle, written};
use super::ran::Ran;
use super::{Judgement, traced};
use crate::driver::{CodePosition, Interpreter};
use crate::layers::browser::BrowserRun;
use crate::layers::browser::script::{follow, options_for};
use crate::layers::syntax::{Kind, Node, pattern};
use crate::record::Script;

/// `label` is absent where no score could be read, so only code that cannot raise one is proof.
pub(super) async fn stuck_score(
    run: &BrowserRun<'_>,
    script: &Script,
    label: Option<&str>,
    is_certain: bool,
) -> Judgement {
    let never_scored = || Some("play may simply never have scored".to_owned());
    let Some(ran) = Ran::replay(run, script, 1).await else {
        return Judgement { doubt: never_scored(), ..Judgement::default() };
    };
    let scores = &Scores::labelled(label.unwrap_or_default(), is_certain || label.is_none());
    let (mut raises, mut resets) = (Vec::new(), Vec::new());
    for (write, value) in writes(&ran, scores).take(400).collect::<Vec<_>>() {
        if run.live.tracer.code(&ran.position(write)).await.is_some() {
            match effect(scores, write, value) {
                ScoreWrite::Raises => raises.push((write, value)),
                ScoreWrite::Resets => resets.push(write),
                ScoreWrite::MayRaise | ScoreWrite::Copies => {}
            }
        }
    }
    if let Some(raise) = earned(run, script, &ran, scores, &raises).await {
        let mut leads = vec![ran.lead(
            raise,
            format!("This scoring code ran {}.", crate::text::count(ran.times(raise) as usize, "time")),
        )];
        let shows = |function: &Node| {
            function.naming().is_some_and(|name| {
                pattern!("(?i)^(update|render|show|draw|display).*(score|points|hud|ui)")
                    .is_match(name.name())
            })
        };
        let idle = ran.all(Kind::Function).filter(shows).find(|function| ran.times(*function) == 0);
        leads.extend(idle.map(|function| {
            let name = function.naming().map(Node::name).unwrap_or_default();
            ran.lead(function, format!("`{name}` should show it, and never ran during play."))
        }));
        let trace = traced(run, leads).await;
        let doubt = label.is_none().then(|| "the score could not be read".to_owned());
        let because = Some("scoring code ran, and what it counts never shows".to_owned());
        return Judgement { trace, doubt, because, ..Judgement::default() }.blaming_last();
    }
    if let Some(&reset) = resets.first().filter(|_| !can_rise(&ran, scores)) {
        let trace = traced(run, vec![ran.lead(reset, "The score is set here, and no code raises it.")]).await;
        return Judgement {
            trace,
            because: Some("no code ever raises it".to_owned()),
            ..Judgement::default()
        }
        .blaming_last();
    }
    if raises.iter().any(|(raise, _)| ran.times(*raise) > 0) {
        return Judgement { doubt: never_scored(), ..Judgement::default() };
    }
    let explained = raises.iter().take(12).map(|(raise, _)| {
        let mut leads = vec![ran.lead(*raise, "This scoring code never ran.")];
        (ran.obstacle(*raise, &mut leads, 0), leads)
    });
    let explained: Vec<_> = explained.collect();
    let all_uncalled = explained.iter().all(|(obstacle, _)| matches!(obstacle, Obstacle::NoCaller(_)));
    let Some((obstacle, mut leads)) = explained.into_iter().max_by_key(|(obstacle, _)| ran.weight(obstacle))
    else {
        return Judgement { doubt: never_scored(), ..Judgement::default() };
    };
    let because = match obstacle {
        Obstacle::NoCaller(function) if all_uncalled => {
            let name = function.naming().map(Node::name).unwrap_or_default();
            leads.push(ran.lead(function, format!("Nothing calls `{name}`.")));
            Some(format!("nothing calls `{name}`, which scores"))
        }
        Obstacle::Condition(condition) => {
            ran.explain_condition(condition, &mut leads);
            (ran.is_stuck(condition) && raises.len() == 1)
                .then(|| format!("`{}` always stops the scoring code", condition.brief()))
        }
        _ => None,
    };
    let judgement = Judgement {
        trace: traced(run, leads).await,
        doubt: because.is_none().then(never_scored).flatten(),
        because,
        ..Judgement::default()
    };
    if judgement.doubt.is_none() { judgement.blaming_last() } else { judgement }
}

/// Scoring code that ran and added more than nothing: `score += POINTS[lines]` also runs for no lines.
async fn earned<'r>(
    run: &BrowserRun<'_>,
    script: &Script,
    ran: &Ran,
    scores: &Scores,
    raises: &[(Node<'r>, Node<'r>)],
) -> Option<Node<'r>> {
    for &(raise, value) in raises.iter().filter(|(raise, _)| ran.times(*raise) > 0).take(3) {
        let sum = value.descendants().find(|node| node.is(Kind::Binary) && node.operator() == "+");
        let (place, amount) = match (raise.operator(), sum) {
            ("+=", _) => (raise, value),
            (_, Some(sum)) if raise.operator() != "++" => {
                let is_score = |operand: &Node| operand.descendants().any(|node| scores.include(node.text()));
                let amount = sum.children().filter(|operand| !is_score(operand)).last();
                (
                    sum.function().filter(|function| raise.contains(*function)).map_or(raise, |_| sum),
                    amount.or(sum.right())?,
                )
            }
            _ => return Some(raise),
        };
        if amount.text().parse::<f64>().is_ok_and(|number| number > 0.0)
            || adds_anything(run, script, &ran.position(place), amount).await.unwrap_or(false)
        {
            return Some(raise);
        }
    }
    None
}

async fn adds_anything(
    run: &BrowserRun<'_>,
    script: &Script,
    at: &CodePosition,
    amount: Node<'_>,
) -> Option<bool> {
    let page = run.browser.open_with(options_for(script)).await.ok()?;
    page.watch_condition(at, &format!("Number({}) !== 0", amount.text())).await.ok()?;
    let _ = follow(&mut Interpreter::new(&page), &script.steps, 0..script.steps.len()).await;
    page.met_condition().await.ok()
}

/// Each place that gives the score a value, with that value.
fn writes<'r>(ran: &'r Ran, scores: &Scores) -> impl Iterator<Item = (Node<'r>, Node<'r>)> {
    let names = ran.all(Kind::Name).chain(ran.all(Kind::Property)).filter(|name| scores.include(name.text()));
    let setters = ran
        .all(Kind::Call)
        .filter(|call| call.name().strip_prefix("set").is_some_and(|name| scores.include(name)));
    names.filter_map(written).chain(setters.filter_map(|call| Some((call, call.argument(0)?))))
}

enum ScoreWrite {
    Raises,
    MayRaise,
    Resets,
    Copies,
}

/// The names that code may have for the number on screen.
struct Scores {
    /// What this game calls it.
    word: Option<String>,
    /// Whether it is known to be the score, so that the usual names for one count.
    is_score: bool,
}

impl Scores {
    fn labelled(label: &str, is_score: bool) -> Self {
        Self {
            word: label.split(|c: char| !c.is_alphabetic()).find(|word| word.len() > 2).map(str::to_owned),
            is_score,
        }
    }

    fn include(&self, name: &str) -> bool {
        let is_its_word =
            |word: &String| word.trim_end_matches('s').eq_ignore_ascii_case(name.trim_end_matches('s'));
        (self.is_score && is_usual_name(name)) || self.word.as_ref().is_some_and(is_its_word)
    }
}

fn is_usual_name(name: &str) -> bool {
    pattern!(r"(?i)^_?(this|game|player\d?|current|total|my|p\d|left|right|ai|cpu|computer)?_?(scores?|points|coins|gold|cookies|clicks|money)(\d|[A-Z]|Value|Count)?$").is_match(name)
}

fn effect(scores: &Scores, write: Node, value: Node) -> ScoreWrite {
    let is_zero = |node: Node| {
        node.text() == "0" || (node.is(Kind::Array) && node.children().all(|item| item.text() == "0"))
    };
    let adds = |node: Node| {
        node.is(Kind::Binary)
            && node.operator() == "+"
            && node.children().all(|operand| !operand.is(Kind::String) && !is_zero(operand))
    };
    let reads_itself =
        value.is(Kind::Function) || value.descendants().any(|node| scores.include(node.text()));
    if value.is(Kind::Object)
        || value.literal().is_some_and(|text| text.contains(char::is_alphabetic))
        || (value.is(Kind::Function) && !write.is(Kind::Call))
    {
        ScoreWrite::Copies
    } else if write.operator() == "++"
        || (write.operator() == "+=" && !is_zero(value))
        || (reads_itself && value.descendants().any(adds))
    {
        ScoreWrite::Raises
    } else if is_zero(value) || (value.calls("useState ref") && value.argument(0).is_some_and(is_zero)) {
        ScoreWrite::Resets
    } else if scores.include(value.name())
        || value.is(Kind::Parameters)
        || pattern!(r"getElementById|querySelector|getItem").is_match(value.text())
    {
        ScoreWrite::Copies
    } else {
        ScoreWrite::MayRaise
    }
}

/// Whether any loaded code, a library's included, could give the score or its display another value.
fn can_rise(ran: &Ran, scores: &Scores) -> bool {
    let by_write = writes(ran, scores).any(|(write, value)| {
        matches!(effect(scores, write, value), ScoreWrite::Raises | ScoreWrite::MayRaise)
    });
    // A display may be fed from a value of another name, and a minifier renames them all.
    let feeds_display = ran.all(Kind::Assign).filter(|assign| {
        assign.left().is_some_and(|target| {
            target.is_named("textContent innerText innerHTML")
                && pattern!("(?i)score").is_match(target.text())
        })
    });
    let mut values = feeds_display.filter_map(Node::right).filter(|value| !value.is_fixed());
    let minified =
        ran.all(Kind::Root).any(|root| root.code.source.is_minified() && root.text().contains("core"));
    by_write || minified || values.any(|value| !pattern!("(?i)score|points").is_match(value.text()))
}
