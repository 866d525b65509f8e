/// Why the browser could not do what was asked. Each reads as a sentence's end.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DriverError {
    #[error("{0}")]
    Launch(String),
    #[error("the browser ended unexpectedly")]
    BrowserGone,
    #[error("the page stopped responding")]
    Hung,
    #[error("the page's tab crashed")]
    Crashed,
    #[error("the page did not load ({0})")]
    Unreachable(String),
    /// The document went away while it was being asked.
    #[error("the page navigated away")]
    Navigated,
    #[error("{0}")]
    Refused(String),
}

pub type Result<T, E = DriverError> = std::result::Result<T, E>;
