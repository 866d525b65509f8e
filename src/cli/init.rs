//! `thirdbutton init`: writes a workflow and a config that fit the project.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{console, project};
use crate::config::FILE_NAMES;
use crate::repo::{Git, Tree};
use crate::text::slug;

const PLACEHOLDER: &str = "OWNER/thirdbutton@v0";
const LAST_INPUT: &str = "          fix: branch\n";

#[derive(clap::Args)]
pub struct InitArgs {
    /// The project's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The action that the workflow uses [default: the repository of this release]
    #[arg(long, value_name = "OWNER/NAME@REF")]
    action: Option<String>,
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
    let workflow = include_str!("templates/workflow.yml")
        .replacen("name: thirdbutton\n", &format!("name: {name}\n"), 1)
        .replace(PLACEHOLDER, action.as_deref().unwrap_or(PLACEHOLDER))
        .replace(LAST_INPUT, &format!("{LAST_INPUT}{}", inputs(&tree, folder)));
    create(&git.root().join(format!(".github/workflows/{name}.yml")), &workflow)?;
    let config = FILE_NAMES.into_iter().find(|name| tree.contains(name)).unwrap_or(FILE_NAMES[0]);
    create(&tree.root().join(config), include_str!("templates/config.yml"))?;

    if action.is_none() {
        console::say(&format!(
            "In the workflow, replace {PLACEHOLDER} with the repository that holds the action."
        ));
    }
    console::say(
        "Commit both files and open a pull request. `thirdbutton check` gives the same verdict here.",
    );
    Ok(0)
}

fn inputs(tree: &Tree, folder: &str) -> String {
    let mut lines = Vec::new();
    if !folder.is_empty() {
        lines.push(format!("working-directory: {}", serde_json::Value::from(folder)));
    }
    if tree.contains("vercel.json") || tree.files().iter().any(|file| file.starts_with("next.config.")) {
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
