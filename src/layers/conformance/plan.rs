//! Where plans come from: a file, a pull request's description, and the issues that it closes.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use super::claim::Statement;
use super::reader::{self, Genre, Malformed, Reading};
use crate::layers::{Context, Outcome};
use crate::record::{Gap, GapKind};
use crate::repo::Tree;
use crate::text;

const SIZE_LIMIT: usize = 256 * 1024;
const DEFAULT_NAME: &str = "PLAN.md";
const HOW_TO_GIVE_ONE: &str = "Write what was promised in PLAN.md, or name a file with `--plan` or `plan:`.";

pub struct Plan {
    /// A file's path, or a name such as "the pull request's description".
    pub source: String,
    pub text: String,
    pub is_file: bool,
    pub reading: Reading,
}

/// The plans of a run, read before the site is up.
#[derive(Default)]
pub struct Plans {
    pub all: Vec<Plan>,
    /// Why one of them could not be read.
    pub unreadable: Option<String>,
    pub notes: Vec<String>,
}

impl Plans {
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.all.iter().flat_map(|plan| &plan.reading.statements)
    }
}

/// Finds and reads the plans. Without one that can be checked, the error is the layer's whole outcome.
pub fn plans(context: &Context) -> Result<Plans, Box<Outcome>> {
    let mut plans = Plans::default();
    let path = plan_file(context);
    let from_file = path.as_ref().map(|path| read_file(path, &context.tree));
    let given = context.settings.given.plans.iter().filter(|given| !given.text.trim().is_empty());
    let from_forge = given.map(|given| {
        let genre = if given.source.contains("description") { Genre::Description } else { Genre::Issue };
        read(given.source.clone(), given.text.clone(), genre, &templates(&context.tree))
    });
    for plan in from_file.into_iter().chain(from_forge) {
        match plan {
            Ok(plan) => plans.all.push(plan),
            Err(reason) => plans.unreadable = plans.unreadable.or(Some(reason)),
        }
    }
    plans.notes.extend(withdrawn(context, path.as_deref(), &plans));

    // A description is written for reviewers, so one with nothing to check is no plan.
    let is_checkable = |plan: &Plan| {
        let mut statements = plan.reading.statements.iter();
        statements.any(|statement| plan.is_file || context.model.is_some() || !statement.claims.is_empty())
    };
    if plans.all.iter().any(is_checkable) {
        return Ok(plans);
    }
    let mut outcome = match plans.unreadable {
        Some(_) => Outcome::default(),
        None => unchecked(context, nothing_to_check(&plans)),
    };
    (outcome.incomplete, outcome.notes) = (plans.unreadable, plans.notes);
    Err(Box::new(outcome))
}

/// A plan that was only found need not be about the site. One that was named must not pass unchecked.
pub fn unchecked(context: &Context, reason: String) -> Outcome {
    match context.settings.plan {
        Some(_) => Outcome { gaps: vec![Gap::new(GapKind::NothingChecked, reason)], ..Outcome::default() },
        None => Outcome::skipped(reason),
    }
}

pub fn nothing_to_check(plans: &Plans) -> String {
    let sources: Vec<_> = plans.all.iter().map(|plan| plan.source.as_str()).collect();
    match sources.as_slice() {
        [] => format!("No plan was given. {HOW_TO_GIVE_ONE}"),
        _ => format!(
            "Nothing in {} is a promise that can be checked. {HOW_TO_GIVE_ONE}",
            text::list(&sources, 3)
        ),
    }
}

fn plan_file(context: &Context) -> Option<PathBuf> {
    let root = context.tree.root();
    let in_other_case = || context.tree.files().iter().find(|file| file.eq_ignore_ascii_case(DEFAULT_NAME));
    match &context.settings.plan {
        Some(named) => Some(root.join(named)),
        None if root.join(DEFAULT_NAME).symlink_metadata().is_ok() => Some(root.join(DEFAULT_NAME)),
        None => in_other_case().map(|file| root.join(file)),
    }
}

/// The path as the project knows it; a plan elsewhere keeps its whole path.
fn name(path: &Path, tree: &Tree) -> String {
    let inside = path.strip_prefix(tree.root()).ok().map(|inside| inside.components().collect::<PathBuf>());
    tree.relative(path).unwrap_or_else(|| inside.as_deref().unwrap_or(path).display().to_string())
}

fn read_file(path: &Path, tree: &Tree) -> Result<Plan, String> {
    let source = name(path, tree);
    let refuse = |cause: &str| Err(format!("The plan {source} {cause}"));
    let cannot =
        |error: std::io::Error| format!("The plan {source} cannot be read: {error}. Check its path.");
    if !path.metadata().map_err(cannot)?.is_file() {
        return refuse("is not a file. Name a Markdown, text or YAML file.");
    }
    // A change must not get a file of the machine quoted in its report.
    let seems_inside =
        path.starts_with(tree.root()) && path.components().all(|part| part != Component::ParentDir);
    if seems_inside && tree.relative(path).is_none() {
        return refuse("is a link to a file outside the project. Put the plan itself there.");
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(SIZE_LIMIT as u64 + 1).read_to_end(&mut bytes))
        .map_err(cannot)?;
    if text::is_binary(&bytes) || bytes.starts_with(b"%PDF") {
        return refuse("is a binary file, not text. Save it as Markdown, plain text or YAML.");
    }
    if bytes.len() > SIZE_LIMIT {
        return refuse("is too large: the limit is 256 KiB. Keep only the promises in it.");
    }
    let text = text::decode(&bytes).into_owned();
    if text.trim().is_empty() {
        return refuse("is empty. Write what was promised in it, or remove it.");
    }
    let genre = genre(&source);
    read(source, text, genre, "")
}

fn genre(file: &str) -> Genre {
    let file = file.to_lowercase();
    if [".yml", ".yaml", ".json"].iter().any(|end| file.ends_with(end)) { Genre::Yaml } else { Genre::Text }
}

fn read(source: String, text: String, genre: Genre, template: &str) -> Result<Plan, String> {
    match reader::read(&text, genre, template) {
        Ok(reading) => {
            Ok(Plan { source, text, is_file: matches!(genre, Genre::Text | Genre::Yaml), reading })
        }
        Err(Malformed { line, cause }) => Err(format!(
            "The plan cannot be read at line {line} of {source}: {cause}. Correct it; docs/plans.md has examples."
        )),
    }
}

/// The project's templates for pull requests and issues.
fn templates(tree: &Tree) -> String {
    let is_template = |file: &&String| {
        let file = file.to_lowercase();
        (file.contains("pull_request_template") || file.contains("issue_template")) && file.ends_with(".md")
    };
    let texts = tree.files().iter().filter(is_template).take(20).filter_map(|file| tree.read(file).ok());
    texts.map(|source| text::clip(source.text(), SIZE_LIMIT / 16)).collect::<Vec<_>>().join("\n\n")
}

/// Says which promises the change takes out of the plan file, since nothing holds it to those any more.
fn withdrawn(context: &Context, path: Option<&Path>, plans: &Plans) -> Option<String> {
    let source = path.map_or(DEFAULT_NAME.to_owned(), |path| name(path, &context.tree));
    let mut changed = context.change.as_ref()?.files.iter();
    let file = changed.find(|file| {
        file.old_path.iter().chain([&file.path]).any(|path| path.eq_ignore_ascii_case(&source))
    })?;
    let before = reader::read(&text::clip(&file.before, SIZE_LIMIT), genre(&source), "").ok()?;
    let now: Vec<&Statement> =
        plans.all.iter().filter(|plan| plan.is_file).flat_map(|plan| &plan.reading.statements).collect();
    let claims: HashSet<_> =
        now.iter().flat_map(|statement| &statement.claims).map(|stated| stated.claim.key()).collect();
    let words: HashSet<_> = now.iter().map(|statement| &statement.unread).collect();
    let mut gone = Vec::new();
    for statement in &before.statements {
        let lost: Vec<_> =
            statement.claims.iter().filter(|stated| !claims.contains(&stated.claim.key())).collect();
        if lost.len() == statement.claims.len() && (!lost.is_empty() || !words.contains(&statement.unread)) {
            gone.push(format!("“{}”", text::clip(&statement.quote, 160)));
        } else if !lost.is_empty() {
            gone.extend(lost.iter().map(|stated| stated.claim.to_string()));
        } else if !statement.unread.is_empty() && !words.contains(&statement.unread) {
            gone.push(format!("a part of “{}”", text::clip(&statement.quote, 160)));
        }
    }
    let count = text::count(gone.len(), "promise");
    (!gone.is_empty())
        .then(|| format!("This change removes or rewrites {count} in {source}: {}.", text::list(&gone, 10)))
}
