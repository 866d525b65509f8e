//! `thirdbutton replay`: runs one finding's script again.

use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A record.json, or the folder that holds it
    record: PathBuf,
    /// The finding's id
    id: String,
    /// A running preview
    #[arg(long, conflicts_with = "site")]
    url: Option<String>,
    /// Ready static files, served for you
    #[arg(long, value_name = "PATH")]
    site: Option<PathBuf>,
    /// Show the browser's window
    #[arg(long)]
    headed: bool,
}

pub async fn run(args: Args) -> anyhow::Result<u8> {
    crate::report::read(&args.record)?;
    anyhow::bail!("Replay is not built yet.")
}
