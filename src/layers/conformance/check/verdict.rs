use url::Url;

use crate::layers::conformance::claim::Claim;
use crate::record::{Location, Script};

#[derive(Debug, Clone)]
pub enum ClaimVerdict {
    Kept {
        script: Option<Script>,
        remark: Option<String>,
    },
    Broken(Box<Breach>),
    /// Why, as a sentence.
    Unchecked(String),
}

#[derive(Debug, Clone)]
pub struct Breach {
    /// A clause that follows "but".
    pub seen: String,
    pub at: Location,
    pub url: Url,
    pub script: Option<Script>,
    pub observed: Vec<String>,
    pub picture: Option<Vec<u8>>,
    /// A clause that says why the promise may be kept all the same, which leaves it undecided.
    pub doubt: Option<String>,
    /// Another claim whose finding explains this breach too.
    pub cause: Option<Claim>,
}

impl ClaimVerdict {
    pub fn is_kept(&self) -> bool {
        matches!(self, Self::Kept { .. })
    }

    pub fn remarking(self, remark: String) -> Self {
        match self {
            Self::Kept { script, .. } => Self::Kept { script, remark: Some(remark) },
            other => other,
        }
    }

    pub fn doubting(mut self, doubt: Option<String>) -> Self {
        if let Self::Broken(breach) = &mut self {
            breach.doubt = breach.doubt.take().or(doubt);
        }
        self
    }
}

impl From<Breach> for ClaimVerdict {
    fn from(breach: Breach) -> Self {
        Self::Broken(Box::new(breach))
    }
}
