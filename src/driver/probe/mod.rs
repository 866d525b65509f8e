//! The script that runs in every document before the page's own. Its files share one scope.

use serde_json::json;

use super::Page;

pub(super) const GLOBAL: &str = "__thirdbutton";
pub(super) const BINDING: &str = "__thirdbuttonSignal";

/// A frame of the same origin is watched by its top window's probe, so that there is one clock and one record.
const JOIN_TOP: &str = "try { if (top !== window) return top.__thirdbutton.install(window); } catch {}";

const FILES: &[&str] = &[
    include_str!("core.js"),
    include_str!("clock.js"),
    include_str!("tree.js"),
    include_str!("names.js"),
    include_str!("locate.js"),
    include_str!("listeners.js"),
    include_str!("signals.js"),
    include_str!("storage.js"),
    include_str!("changes.js"),
    include_str!("settle.js"),
    include_str!("canvas.js"),
    include_str!("sound.js"),
    include_str!("aim.js"),
    include_str!("consent.js"),
    include_str!("hover.js"),
    include_str!("controls.js"),
    include_str!("reaction.js"),
    include_str!("forms.js"),
    include_str!("values.js"),
    include_str!("numbers.js"),
    include_str!("broken.js"),
    include_str!("choices.js"),
    include_str!("game.js"),
    include_str!("labels.js"),
    include_str!("player.js"),
    include_str!("economy.js"),
    include_str!("outline.js"),
    include_str!("holdings.js"),
    include_str!("still.js"),
    include_str!("focus.js"),
    include_str!("barriers.js"),
    include_str!("api.js"),
];

pub(super) fn source(page: &Page) -> String {
    let settings = json!({
        "frozen": page.options.frozen,
        "faithful": page.options.faithful,
        "signingIn": page.options.signing_in,
        "writable": page.browser.policy().writable,
    });
    format!("((settings) => {{ 'use strict'; {JOIN_TOP}\n{} }})({settings})", FILES.concat())
}
