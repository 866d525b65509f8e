//! `thirdbutton action`: the container's entry point.

use anyhow::Result;

use super::console;
use crate::github::{self, ActionResult};

pub async fn run() -> Result<u8> {
    let result = report().await;
    result.inspect_err(|error| console::verbatim(&github::error_command(error)))
}

async fn report() -> Result<u8> {
    match Box::pin(github::run(console::progress())).await? {
        ActionResult::Idle(reason) => {
            console::say(&crate::report::escape::line(&reason));
            Ok(0)
        }
        ActionResult::Reported { record, out, commands, error } => {
            if error.is_none() {
                console::report(&record, &out);
            }
            commands.iter().for_each(|command| console::verbatim(command));
            error.map_or(Ok(record.exit_status()), Err)
        }
    }
}
