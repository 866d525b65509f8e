//! What was not checked, and the one table that says what each kind of gap means for the verdict.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::text;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Gap {
    pub kind: GapKind,
    /// The page, control or reason. The same gap in the base has the same words.
    pub what: String,
    /// Whether the change touches it.
    #[serde(default)]
    pub changed: bool,
    /// Whether the base has it too.
    #[serde(default)]
    pub in_base: bool,
}

/// The gravest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GapKind {
    /// The layer stopped early: its budget ran out, or it lost its site, browser or model.
    Unfinished,
    SignInFailed,
    SiteFailing,
    PageDropped,
    StillLoading,
    NotRendered,
    BehindSignIn,
    OnlySignIn,
    NothingChecked,
    NotCompared,
    /// Something that a throw-away backend lacks.
    StandIn,
    AccessRules,
    NoAccount,
    Depth,
    Copies,
    Blocked,
    NotJudged,
    NotRepeated,
    Captcha,
    Avoided,
    Hindered,
    /// A limit of the method or of this machine.
    #[serde(other)]
    Limit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GapWeight {
    /// Listed under what the layer did not cover.
    Listed,
    /// Named beside the verdict too.
    Named,
    /// The layer is `incomplete`.
    Incomplete,
}

#[derive(Clone, Copy)]
enum GapPolicy {
    Always(GapWeight),
    /// Incomplete, unless the base has it too and the change does not touch it.
    UnlessOld,
    /// Incomplete if the change touches it.
    IfChanged(GapWeight),
}

impl GapKind {
    /// Its policy, the words that go before a list of such gaps, and the remedy.
    fn meaning(self) -> (GapPolicy, &'static str, &'static str) {
        use GapPolicy::{Always, IfChanged, UnlessOld};
        use GapWeight::{Incomplete, Listed, Named};
        const SIGN_IN: &str = "Name a journey that signs in as `sign-in`.";
        match self {
            Self::Unfinished | Self::NothingChecked => (Always(Incomplete), "", ""),
            Self::SignInFailed => (Always(Incomplete), "The sign-in journey did not get through", ""),
            Self::SiteFailing => (UnlessOld, "The site failed during the run", "Fix it, or run again."),
            Self::PageDropped => (UnlessOld, "Could not be checked", ""),
            Self::StillLoading => (UnlessOld, "Never got past loading", ""),
            Self::NotRendered => (IfChanged(Listed), "Changed, and never rendered", "Raise `max-pages`."),
            Self::BehindSignIn => (IfChanged(Named), "Not checked, being behind a sign-in", SIGN_IN),
            Self::OnlySignIn => (Always(Incomplete), "Nothing but a sign-in form was seen", SIGN_IN),
            Self::NotCompared => (
                Always(Named),
                "Only faults were looked for, as the base could not be run beside the head",
                "",
            ),
            Self::StandIn => (Always(Named), "Not checked, as the throw-away Supabase lacks it", ""),
            Self::AccessRules => {
                (IfChanged(Named), "Access rules were not tried on the running database", "")
            }
            Self::NoAccount => (Always(Named), "No test user could sign in", SIGN_IN),
            Self::Depth => (Always(Named), "Not explored to its end within the budget", ""),
            Self::Copies => (Always(Named), "Further copies of controls that were tried", ""),
            Self::Blocked => (Always(Listed), "Controls that could not be reached", ""),
            Self::NotJudged => (Always(Listed), "Could not be judged", ""),
            Self::NotRepeated => (Always(Listed), "Seen once, and could not be tried again", ""),
            Self::Captcha => (Always(Listed), "Forms with a CAPTCHA, which is never attempted", ""),
            Self::Avoided => (Always(Listed), "Avoided, as the config asks", ""),
            Self::Hindered => (Always(Listed), "What follows a request that was not answered", ""),
            Self::Limit => (Always(Listed), "", ""),
        }
    }
}

impl Gap {
    pub fn new(kind: GapKind, what: impl Into<String>) -> Self {
        Self { kind, what: what.into(), changed: false, in_base: false }
    }

    pub fn changed(self, changed: bool) -> Self {
        Self { changed, ..self }
    }

    pub fn weight(&self) -> GapWeight {
        match self.kind.meaning().0 {
            GapPolicy::Always(weight) => weight,
            GapPolicy::UnlessOld if self.in_base && !self.changed => GapWeight::Named,
            GapPolicy::IfChanged(weight) if !self.changed => weight,
            GapPolicy::UnlessOld | GapPolicy::IfChanged(_) => GapWeight::Incomplete,
        }
    }

    /// Whether it would only be named if the base had it too.
    pub fn base_may_excuse(&self) -> bool {
        self.weight() == GapWeight::Incomplete
            && Self { in_base: true, ..self.clone() }.weight() != self.weight()
    }

    /// A sentence for each kind among the gaps, the gravest first.
    pub fn sentences<'g>(gaps: impl IntoIterator<Item = &'g Self>) -> Vec<String> {
        let mut kinds: BTreeMap<_, Vec<&str>> = BTreeMap::new();
        for gap in gaps {
            let same = kinds.entry((gap.kind, gap.in_base)).or_default();
            if !same.contains(&gap.what.as_str()) {
                same.push(&gap.what);
            }
        }
        let words = |((kind, in_base), what): ((GapKind, bool), Vec<&str>)| match kind.meaning() {
            (_, "", _) => what.into_iter().map(str::to_owned).collect(),
            (_, heading, remedy) => {
                let old = if in_base { ", as in the base" } else { "" };
                let list = text::list(&what, 5);
                vec![
                    format!("{heading}{old}: {}. {remedy}", list.trim_end_matches('.')).trim_end().to_owned(),
                ]
            }
        };
        kinds.into_iter().flat_map(words).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::{GapKind::*, GapWeight::*, *};

    #[test]
    fn only_an_old_gap_that_the_change_leaves_alone_is_excused() {
        for (kind, changed, in_base, weight) in [
            (SiteFailing, false, false, Incomplete),
            (SiteFailing, false, true, Named),
            (StillLoading, true, true, Incomplete),
            (SignInFailed, false, true, Incomplete),
            (OnlySignIn, false, true, Incomplete),
            (BehindSignIn, false, false, Named),
            (BehindSignIn, true, true, Incomplete),
            (Copies, true, false, Named),
            (Captcha, true, false, Listed),
        ] {
            let gap = Gap { kind, what: "/".to_owned(), changed, in_base };
            assert_eq!(gap.weight(), weight, "{gap:?}");
        }
    }

    #[test]
    fn gaps_of_one_kind_share_a_sentence() {
        let gaps = [Gap::new(Copies, "/a"), Gap::new(StillLoading, "/b"), Gap::new(StillLoading, "/c")];
        assert_eq!(Gap::sentences(&gaps)[0], "Never got past loading: /b, /c.");
    }
}
