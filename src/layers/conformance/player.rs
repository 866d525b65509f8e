//! With a model: scripts that score, win or lose, where blind play may not get that far.

use schemars::JsonSchema;
use serde::Deserialize;

use super::check::Checker;
use super::plan::Plans;
use super::{planner, vet};
use crate::config::Role;
use crate::model::{Model, ModelError};
use crate::record::Script;
use crate::record::script::Step;
use crate::text;

const MOST_SCRIPTS: usize = 5;
const MOST_FILES: usize = 6;
const LONGEST_TEXT: usize = 24_000;

#[derive(Deserialize, JsonSchema)]
struct Moves {
    scripts: Vec<Script>,
}

/// No script, if the site has no game. `dropped` gets the reason for each that is refused.
pub async fn scripts(
    checker: &Checker<'_>,
    model: &Model,
    plans: &Plans,
    dropped: &mut Vec<String>,
) -> Result<Vec<Script>, ModelError> {
    let Some(sheet) = checker.game().await else { return Ok(Vec::new()) };
    let (context, live) = (checker.context, checker.live);
    let mut chat = model.conversation(Role::Player, context.deadline).reading(context.tree.clone());
    chat.say(format!("Work out how to play the game at {}.", sheet.path));
    for plan in &plans.all {
        chat.data(&plan.source, text::clip(&plan.text, LONGEST_TEXT));
    }
    planner::show_arrival(&mut chat, checker, sheet).await;
    let mut files = vec![live.tracer.page(&sheet.url).await.file];
    for script in &live.survey.scripts {
        files.extend(live.tracer.sources_of(script).await);
    }
    let sources = files
        .iter()
        .filter(|file| !crate::model::is_withheld(file))
        .filter_map(|file| Some((file, context.tree.read(file).ok()?)));
    let mut sources: Vec<_> = sources.filter(|(_, source)| !source.is_minified()).collect();
    sources.sort_by_cached_key(|(_, source)| {
        std::cmp::Reverse(source.text().to_lowercase().matches("score").count())
    });
    for (file, source) in sources.iter().take(MOST_FILES) {
        chat.file(file, &text::clip(source.text(), LONGEST_TEXT));
    }
    let mut scripts = chat.ask::<Moves>().await?.scripts;
    scripts.retain(|script| vet::flaw(script, true).map(|flaw| dropped.push(flaw.to_owned())).is_none());
    scripts.truncate(MOST_SCRIPTS);
    for script in scripts.iter_mut().filter(|script| !matches!(script.steps.first(), Some(Step::Go(_)))) {
        script.steps.insert(0, Step::Go(sheet.path.clone()));
    }
    Ok(scripts)
}
