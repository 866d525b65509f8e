//! Chromium, the policy around it, and the script interpreter.

mod browser;
mod element;
mod error;
mod event_log;
mod input;
pub mod inspect;
pub mod interpreter;
mod keys;
mod launch;
pub mod not_found;
mod outline;
mod page;
mod policy;
mod pool;
mod probe;
mod router;
mod session;
mod socket;
pub mod trackers;
mod webdriver;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use browser::Browser;
pub use element::{CodePosition, Element};
pub use error::{DriverError, Result};
pub use event_log::{Activity, LogPosition, PageError, Request, Signal, SignalKind};
pub use input::Point;
pub use interpreter::{InputRoute, ScriptResult};
pub use launch::{find_browser, find_chromedriver};
pub use outline::{Field, Form, Link, Outline};
pub use page::{DESKTOP, Loaded, PHONE, Page, PageOptions, Patience};
pub use policy::{Disposition, InputPhase, RequestPolicy};
pub use pool::Pool;

/// A panic elsewhere costs one layer; what it had locked is still good for the others.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
