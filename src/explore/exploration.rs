//! What a walk leaves behind.

use url::Url;

use crate::driver::observation::Trace;
use crate::record::Gap;
use crate::record::script::Step;

#[derive(Default)]
pub struct Exploration {
    /// The first ones are the pages as they load, in the order given.
    pub traces: Vec<Trace>,
    /// Each state that use revealed.
    pub states: Vec<RevealedState>,
    pub gaps: Vec<Gap>,
}

#[derive(Debug, Clone)]
pub struct RevealedState {
    pub page: Url,
    pub route: Vec<Step>,
    /// The same for states that differ only in which item of a list was opened.
    pub kind: String,
}
