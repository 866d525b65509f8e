//! `thirdbutton merge`: the shards' records in, one record out.

use std::path::PathBuf;

use anyhow::Result;

use super::console;
use crate::{merge, report};

#[derive(clap::Args)]
pub struct MergeArgs {
    /// Each shard's record.json, or folders that hold them
    #[arg(required = true, value_name = "RECORD")]
    records: Vec<PathBuf>,
    /// Where the record and the reports go [default: a temporary folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: &MergeArgs) -> Result<u8> {
    let shards = merge::Shards::read(&args.records)?;
    let out = match &args.out {
        Some(out) => report::prepare_folder(out, ".".as_ref())?,
        None => report::temporary_folder()?,
    };
    let record = report::write(&shards.merge(&out), &out)?;
    console::report(&record, &out);
    Ok(record.exit_status())
}
