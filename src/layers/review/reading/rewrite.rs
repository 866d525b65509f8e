//! A second script for a finding whose first was called wrong. Whoever called it so has no say in it.

use std::sync::Arc;

use super::judge::show_claim;
use super::rehearsal::Rewritten;
use super::reviewed_fault::is_usable;
use crate::config::Role;
use crate::model::{Model, ModelError};
use crate::process::Deadline;
use crate::record::{Finding, Script};
use crate::repo::Tree;

/// `account` tells how the finding's own script went.
pub async fn rewrite_script(
    model: &Model,
    tree: &Arc<Tree>,
    finding: &Finding,
    account: &str,
    deadline: Deadline,
) -> Result<Option<Script>, ModelError> {
    let mut chat = model.conversation(Role::Reviewer, deadline).reading(tree.clone());
    chat.say(
        "This fault is known, so review nothing. Its script may be wrong: correct code might fail it too. Write a \
         script that fails now and holds once the fault is fixed, or give none.",
    );
    show_claim(&mut chat, tree, finding);
    chat.data("the doubted script", Script::to_yaml(&finding.evidence.script)).data("how it went", account);
    Ok(chat.ask::<Rewritten>().await?.script.filter(is_usable))
}
