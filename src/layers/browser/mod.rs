//! The browser layer.

use futures_util::future::BoxFuture;
use url::Url;

use super::{Context, Live, Outcome, Rule};
use crate::driver::Page;
use crate::record::script::Step;
use crate::record::{Script, ScriptRun};

pub const RULES: &[&Rule] = &[];

/// Called with each state that use reveals, and the steps that lead to it.
pub type StateVisitor<'a> = dyn for<'p> Fn(&'p Page, &'p Url, &'p [Step]) -> BoxFuture<'p, ()> + Sync + 'a;

/// What the browser layer is given besides the site.
pub struct Briefing<'a> {
    pub visitor: Option<&'a StateVisitor<'a>>,
    /// How the user's sign-in journey ended.
    pub sign_in: Option<&'a ScriptRun>,
    /// Scripts that may reach what blind play cannot, once they are known.
    pub hints: BoxFuture<'a, Vec<Script>>,
}

pub async fn run(_context: &Context, _live: Live<'_>, _briefing: Briefing<'_>) -> Outcome {
    Outcome::incomplete("This layer is not built yet.")
}
