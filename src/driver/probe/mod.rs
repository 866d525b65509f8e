//! The script that runs in every document before the page's own. `build.rs` bundles it from `api.js`.

use serde_json::Value;

use super::policy::SOCKET_GUARD;

pub(super) const GLOBAL: &str = "__thirdbutton";
pub(super) const BINDING: &str = "__thirdbuttonSignal";

const BUNDLE: &str = include_str!(concat!(env!("OUT_DIR"), "/probe.js"));

/// A frame of the same origin is watched by its top window's probe, so that there is one clock and one record.
const JOIN_TOP: &str = "try { if (top !== window) return top.__thirdbutton.install(window); } catch {}";

pub(super) fn source(settings: &Value) -> String {
    format!("((settings) => {{ 'use strict'; {JOIN_TOP}\n{SOCKET_GUARD}\n{BUNDLE} }})({settings})")
}
