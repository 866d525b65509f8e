//! Why audio code never ran.

use super::condition::{Obstacle, is_truth};
use super::ran::Ran;
use super::{Judgement, traced};
use crate::layers::browser::BrowserRun;
use crate::layers::syntax::{Kind, Node, pattern};
use crate::record::Script;
use crate::record::script::Step;

/// For a run in which no sound was even started. `None` if the loaded code holds nothing that plays.
pub(super) async fn silence(run: &BrowserRun<'_>, script: &Script) -> Option<Judgement> {
    let playing = script.steps.iter().position(|step| matches!(step, Step::Play(_)))?;
    let ran = Ran::replay(run, script, playing).await?;
    let mut explained = Vec::new();
    for call in ran
        .all(Kind::Call)
        .filter(|call| starts_sound(*call) && !ran.ever_ran(*call))
        .take(200)
        .collect::<Vec<_>>()
    {
        if explained.len() < 20 && run.live.tracer.code(&ran.position(call)).await.is_some() {
            let mut leads = vec![ran.lead(call, "This would make the sound, and never ran.")];
            explained.push((ran.obstacle(call, &mut leads, 0), leads));
        }
    }
    if explained.is_empty() {
        return never_started(run, &ran).await;
    }
    let mutes = |obstacle: &Obstacle| matches!(obstacle, Obstacle::Condition(condition) if is_mute(&ran, *condition) && !follows_switch(&ran, *condition));
    let all_uncalled = explained.iter().all(|(obstacle, _)| matches!(obstacle, Obstacle::NoCaller(_)));
    let (obstacle, mut leads) =
        explained.into_iter().rev().max_by_key(|(obstacle, _)| (mutes(obstacle), ran.weight(obstacle)))?;
    let because = match obstacle {
        Obstacle::Condition(condition) => {
            let condition = ran.decider(condition);
            ran.explain_condition(condition, &mut leads);
            mutes(&obstacle).then(|| format!("`{}` stops the audio code every time", condition.brief()))
        }
        Obstacle::NoCaller(function) if all_uncalled => {
            let name = function.naming().map(Node::name).unwrap_or_default();
            leads.push(ran.lead(function, format!("Nothing calls `{name}`.")));
            Some(format!("nothing calls `{name}`, which would play it"))
        }
        _ => None,
    };
    let trace = traced(run, leads).await;
    Some(match because {
        Some(_) => Judgement { trace, because, ..Judgement::default() }.blaming_last(),
        None => Judgement {
            trace,
            doubt: Some("play may never have come to anything that makes a sound".to_owned()),
            ..Judgement::default()
        },
    })
}

/// The project's code makes a tone, and has nothing that would start it.
async fn never_started(run: &BrowserRun<'_>, ran: &Ran) -> Option<Judgement> {
    let made = ran.all(Kind::Call).filter(|call| call.is_named("createOscillator") && ran.times(*call) > 0);
    let leads = made.take(3).map(|call| ran.lead(call, "This makes a tone, which nothing starts."));
    let trace = traced(run, leads.collect()).await;
    let because = Some("its tones are made and never started".to_owned());
    (!trace.is_empty()).then(|| Judgement { trace, because, ..Judgement::default() }.blaming_last())
}

fn starts_sound(call: Node) -> bool {
    let Some(receiver) = call.receiver() else { return false };
    let source = format!("{} {}", receiver.text(), receiver.value().text());
    match call.name() {
        "start" | "noteOn" => pattern!(r"(?i)osc|source|tone|noise|src\b").is_match(&source),
        "play" => !pattern!(r"(?i)video|anim|timeline|tween|game\b").is_match(receiver.text()),
        "createOscillator" | "createBufferSource" | "triggerAttackRelease" | "triggerAttack" => true,
        _ => false,
    }
}

/// Whether a condition switches sound off, as opposed to waiting for an event of the game.
fn is_mute(ran: &Ran, condition: Node) -> bool {
    let about_sound = pattern!(r"(?i)mute|sound|audio|silen|quiet|volume|sfx|music|ctx|context");
    let guards_audio = condition.function().and_then(Node::naming).is_some_and(|name| {
        pattern!(r"(?i)sound|audio|beep|tone|sfx|chime|blip|^play$").is_match(name.name())
    });
    let flags = ran.flags(condition, 0);
    ran.is_stuck(condition)
        || (!flags.is_empty() && (guards_audio || about_sound.is_match(condition.text())))
        || pattern!("(?i)volume|mute").is_match(condition.text())
}

/// Whether each flag in it changed as we played, so that no sound may simply have been due while it was on.
fn follows_switch(ran: &Ran, condition: Node) -> bool {
    let mut flags = ran.flags(condition, 0);
    flags.retain(|flag| flag.writes.iter().any(|(_, value)| is_truth(*value)));
    !flags.is_empty()
        && flags
            .iter()
            .all(|flag| flag.writes.iter().any(|(write, value)| ran.times(*write) > 0 && !is_truth(*value)))
}
