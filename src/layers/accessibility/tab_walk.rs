//! Presses Tab until the focus has been all the way round.

use serde::Deserialize;
use serde_json::json;

use crate::driver::{Page, Result};

const MOST_PRESSES: usize = 160;

#[derive(Debug, Default, Deserialize)]
pub(super) struct Walk {
    pub stops: usize,
    pub ended: bool,
    /// An element among those that the focus cannot leave.
    pub trap: Option<usize>,
}

pub(super) async fn walk(page: &Page) -> Result<Walk> {
    let tabbable: usize = page.ask("beginWalk", json!([])).await?;
    let mut walk = Walk { ended: tabbable == 0, ..Walk::default() };
    let mut pressed = 0;
    while !walk.ended && pressed < MOST_PRESSES {
        let presses = if pressed == 0 { (tabbable + 2).min(MOST_PRESSES) } else { 8 };
        page.press_repeatedly("Tab", presses).await?;
        pressed += presses;
        walk = page.ask("walkState", json!([])).await?;
    }
    Ok(walk)
}
