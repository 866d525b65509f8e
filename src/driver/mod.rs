//! Chromium, the fence around it, and the script interpreter.

mod element;
pub mod not_found;

pub use element::{CodePosition, Element};

use crate::config::Secret;

/// Which origins are the site's, and what may leave the browser.
#[derive(Debug, Clone, Default)]
pub struct Fence {
    /// The site's own origins, the home page's first.
    pub origins: Vec<url::Origin>,
    /// Whether every other origin is refused.
    pub offline: bool,
    /// Sent to the first origin only.
    pub headers: Vec<(String, Secret)>,
    /// Address prefixes to which writes are really sent: our own servers, and what the user lists.
    pub writable: Vec<String>,
    /// Whether the first origin is our static server, which refuses writes that a real host may handle.
    pub static_host: bool,
}

pub struct Browser;
pub struct Page;
