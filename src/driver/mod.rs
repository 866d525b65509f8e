//! Chromium, the policy around it, and the script interpreter. It senses and acts, and never judges.

mod accounts;
mod browser;
mod consent;
mod element;
mod error;
mod event_log;
mod gesture;
mod input;
pub mod inspect;
mod interpreter;
mod keys;
mod launch;
mod navigation;
pub mod not_found;
pub mod observation;
mod outline;
mod page;
mod policy;
mod pool;
mod probe;
mod router;
mod screen;
mod server_data;
mod session;
mod socket;
mod stand_in;
pub mod trackers;
mod webdriver;
mod workers;

pub use accounts::{Accounts, Renewal};
pub use browser::Browser;
pub use element::{CodePosition, Element};
pub use error::{DriverError, Result};
pub use event_log::{Activity, LogPosition};
pub use interpreter::{Interpreter, Subject};
pub use launch::{find_browser, find_chromedriver};
pub use observation::Request;
pub use outline::{Field, Form, Outline, OutlineLink};
pub use page::{DESKTOP, EPOCH, Loaded, PHONE, Page, PageOptions, Patience};
pub use policy::{Act, Disposition, InputPhase, Lead, Licence, RequestPolicy};
pub use pool::Pool;
pub use server_data::{DataKeeper, ServerData};
pub use stand_in::{Refusal, SUPABASE_DOMAINS, StandIn};

pub use crate::process::lock;
