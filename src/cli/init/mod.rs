//! `thirdbutton init`: writes a workflow and a config that fit the project.

mod facts;

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use self::facts::Facts;
use super::{console, project};
use crate::config::{FILE_NAMES, UsageError};
use crate::repo::{Git, Tree};
use crate::site::Stack;
use crate::text::{self, slug};

const PLACEHOLDER: &str = "OWNER/thirdbutton@v0";
const FIRST_INPUT: &str = "          fix: branch\n";
const AGENTS: &str = "AGENTS.md";
const CACHE_STEP: &str = "      - uses: actions/cache@v6
        with:
          path: .thirdbutton-cache
          key: NAME-${{ github.event.pull_request.base.sha }}
          restore-keys: NAME-
";

#[derive(clap::Args)]
pub struct InitArgs {
    /// The project's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The action that the workflow uses [default: the repository of this release]
    #[arg(long, value_name = "OWNER/NAME@REF")]
    action: Option<String>,
    /// Tell coding agents, in AGENTS.md, when and how to run thirdbutton
    #[arg(long)]
    agents: bool,
}

pub async fn run(args: InitArgs) -> Result<u8> {
    let tree = project::open(&args.dir).await?;
    let git = Git::open(tree.root()).await.unwrap_or_else(|| Git::at(tree.root()));
    let folder = git.prefix().trim_end_matches('/');
    let released = option_env!("THIRDBUTTON_REPOSITORY").filter(|repository| !repository.is_empty());
    let action = args
        .action
        .or(released.map(|repository| format!("{repository}@v{}", env!("CARGO_PKG_VERSION_MAJOR"))));

    let name =
        if folder.is_empty() { "thirdbutton".to_owned() } else { format!("thirdbutton-{}", slug(folder)) };
    let facts = Facts::of(&tree);
    console::say(&facts.table());
    let step = |action| format!("      - uses: {action}\n");
    let cache = if facts.is_built() { CACHE_STEP.replace("NAME", &name) } else { String::new() };
    let workflow = include_str!("../templates/workflow.yml")
        .replacen("name: thirdbutton\n", &format!("name: {name}\n"), 1)
        .replace(&step(PLACEHOLDER), &(cache + &step(action.as_deref().unwrap_or(PLACEHOLDER))))
        .replace(FIRST_INPUT, &format!("{FIRST_INPUT}{}", inputs(&tree, &facts, folder)));
    create(&git.root().join(format!(".github/workflows/{name}.yml")), &workflow)?;
    let file = FILE_NAMES.into_iter().find(|name| tree.contains(name)).unwrap_or(FILE_NAMES[0]);
    create(&tree.root().join(file), &config(&facts))?;
    if args.agents {
        brief_agents(&tree)?;
    }

    if action.is_none() {
        console::say(&format!(
            "In the workflow, replace {PLACEHOLDER} with the repository that holds the action."
        ));
    }
    console::say(
        "Commit these files and open a pull request. `thirdbutton check` gives the same verdict here.",
    );
    Ok(0)
}

fn config(facts: &Facts) -> String {
    let mut config = include_str!("../templates/config.yml").to_owned();
    if let Ok(Stack { test: Some(test), .. }) = &facts.stack {
        config = config.replace("# test: npm test", &format!("test: {test}"));
    }
    config + if facts.needs_sign_in_journey() { include_str!("../templates/sign-in.yml") } else { "" }
}

/// Adds to the end of the file, once.
fn brief_agents(tree: &Tree) -> Result<()> {
    let (briefing, path) = (include_str!("../templates/agents.md"), tree.root().join(AGENTS));
    let Ok(bytes) = std::fs::read(&path) else { return create(&path, briefing) };
    let existing = text::decode(&bytes);
    if existing.contains("thirdbutton check") {
        console::say(&format!("Kept {AGENTS}, which names thirdbutton already"));
        return Ok(());
    }
    if bytes.contains(&0) {
        return Err(
            UsageError(format!("{AGENTS} is not saved as UTF-8. Save it so, and run this again.")).into()
        );
    }
    let addition = format!("{}\n{briefing}", if existing.ends_with('\n') { "" } else { "\n" });
    let addition = if existing.contains("\r\n") { addition.replace('\n', "\r\n") } else { addition };
    let file = std::fs::OpenOptions::new().append(true).open(&path);
    file.and_then(|mut file| file.write_all(addition.as_bytes()))
        .with_context(|| format!("Cannot write {AGENTS}"))?;
    console::say(&format!("Added to {AGENTS}"));
    Ok(())
}

fn inputs(tree: &Tree, facts: &Facts, folder: &str) -> String {
    let mut lines = Vec::new();
    if !folder.is_empty() {
        lines.push(format!("working-directory: {}", serde_json::Value::from(folder)));
    }
    if facts.is_built() {
        lines.push("cache: .thirdbutton-cache".to_owned());
    }
    if facts.host == Some("Vercel") || tree.files().iter().any(|file| file.starts_with("next.config.")) {
        lines.push("# For previews behind Vercel's deployment protection:".to_owned());
        lines.push(
            "preview-headers: \"x-vercel-protection-bypass: ${{ secrets.VERCEL_AUTOMATION_BYPASS_SECRET }}\""
                .to_owned(),
        );
    }
    lines.iter().map(|line| format!("          {line}\n")).collect()
}

/// Never replaces a file.
fn create(path: &Path, content: &str) -> Result<()> {
    let write = || {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        std::fs::File::create_new(path)?.write_all(content.as_bytes())
    };
    let here = std::env::current_dir().unwrap_or_default();
    let shown = path.strip_prefix(here).unwrap_or(path).display();
    match write() {
        Ok(()) => console::say(&format!("Wrote {shown}")),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            console::say(&format!("Kept {shown}, which is there already"))
        }
        Err(error) => return Err(error).with_context(|| format!("Cannot write {shown}")),
    }
    Ok(())
}
