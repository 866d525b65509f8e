//! The one launcher of child processes: environment, user, deadline and clean-up.

mod cache;
mod child;
mod deadline;
mod environment;
pub mod isolation;
mod launch;
mod parallel;
mod run_folder;
mod strays;

pub use cache::{cache_folder, project_cache};
pub use child::{Child, Output};
pub use deadline::{Deadline, interrupt, interrupted};
pub use isolation::Actor;
pub use launch::Launch;
pub use parallel::in_parallel;
pub use run_folder::temporary;
pub use strays::project_is_running;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic elsewhere costs one layer; what it had locked is still good for the others.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
