//! What a plan says, in the forms that can be checked without a model.

use std::fmt;

use super::language::Name;
use crate::record::Script;
use crate::text;

/// One sentence, list item or table row of a plan.
#[derive(Debug, Clone, PartialEq)]
pub struct Statement {
    pub line: u32,
    pub quote: String,
    pub claims: Vec<Stated>,
    /// The words that no claim accounts for. With any, the statement itself is still open.
    pub unread: Vec<String>,
    /// What the open part promises, as far as that can be told with no model.
    pub abilities: Vec<PromisedAbility>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ability {
    Create,
    Edit,
    Delete,
    Search,
    Sort,
    Filter,
    Persist,
    SignIn,
    Sound,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PromisedAbility {
    pub ability: Ability,
    /// The statement's other words, such as what can be deleted.
    pub about: Vec<String>,
}

/// Reads on from "The plan promises".
impl fmt::Display for Ability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Create => "a way to add entries",
            Self::Edit => "a way to edit entries",
            Self::Delete => "a way to delete entries",
            Self::Search => "a search",
            Self::Sort => "a way to sort",
            Self::Filter => "a way to filter",
            Self::Persist => "that entries survive a reload",
            Self::SignIn => "a way to sign in",
            Self::Sound => "sound",
        })
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Stated {
    pub line: u32,
    pub quote: String,
    pub claim: Claim,
    /// The statement takes it for granted and promises something else: it can be broken, but keeping it
    /// keeps nothing.
    pub in_passing: bool,
}

/// A page by its name, its path or both.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PageName {
    pub name: Option<String>,
    pub path: Option<String>,
}

/// Something on a page.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Part {
    /// Empty for a form that has no name.
    pub name: String,
    /// The plan gives these very words, so they are no mere description.
    pub literal: bool,
    pub page: Option<PageName>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Claim {
    /// `literal` as for a [`Part`].
    Page {
        page: PageName,
        literal: bool,
    },
    PageCount {
        count: usize,
        exact: bool,
    },
    Text(Part),
    Form {
        part: Part,
        fields: Vec<String>,
    },
    Button {
        part: Part,
        works: bool,
    },
    Section(Part),
    Sound,
    Score,
    Script(Script),
}

impl Claim {
    pub fn part(&self) -> Option<&Part> {
        match self {
            Self::Text(part) | Self::Form { part, .. } | Self::Button { part, .. } | Self::Section(part) => {
                Some(part)
            }
            _ => None,
        }
    }

    pub fn part_mut(&mut self) -> Option<&mut Part> {
        match self {
            Self::Text(part) | Self::Form { part, .. } | Self::Button { part, .. } | Self::Section(part) => {
                Some(part)
            }
            _ => None,
        }
    }

    /// The same however the promise is worded, and wherever in the plan it stands.
    pub fn key(&self) -> String {
        let of = |kind: &str, part: &Part| {
            let page = part.page.as_ref().map(PageName::key).unwrap_or_default();
            format!("{kind} {} {page}", Name::new(&part.name).key())
        };
        match self {
            Self::Page { page, .. } => format!("page {}", page.key()),
            Self::PageCount { count, .. } => format!("pages {count}"),
            Self::Text(part) => of("text", part),
            Self::Form { part, .. } => of("form", part),
            Self::Button { part, .. } => of("button", part),
            Self::Section(part) => of("section", part),
            Self::Sound => "sound".to_owned(),
            Self::Score => "score".to_owned(),
            Self::Script(script) => text::fold(&Script::to_yaml(&script.steps)),
        }
    }
}

impl PageName {
    pub fn key(&self) -> String {
        let by_path = self.path.as_deref().map(|path| crate::site::address::page_key(path).to_lowercase());
        by_path.or_else(|| Some(Name::new(self.name.as_ref()?).key())).unwrap_or_default()
    }
}

impl fmt::Display for PageName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.name, &self.path) {
            (Some(name), Some(path)) => write!(f, "the page \"{name}\" at {path}"),
            (Some(name), None) => write!(f, "the page \"{name}\""),
            (None, path) => write!(f, "the page {}", path.as_deref().unwrap_or("/")),
        }
    }
}

/// Reads on from "The plan promises".
impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let on = |part: &Part| part.page.as_ref().map(|page| format!(" on {page}")).unwrap_or_default();
        match self {
            Self::Page { page, .. } => write!(f, "{page}"),
            Self::PageCount { count, exact } => {
                write!(f, "{}{}", if *exact { "exactly " } else { "" }, text::count(*count, "page"))
            }
            Self::Text(part) => write!(f, "the text \"{}\"{}", part.name, on(part)),
            Self::Form { part, fields } => {
                write!(
                    f,
                    "a working {}form",
                    if part.name.is_empty() { String::new() } else { format!("\"{}\" ", part.name) }
                )?;
                if !fields.is_empty() {
                    write!(f, " ({})", fields.join(", "))?;
                }
                f.write_str(&on(part))
            }
            Self::Button { part, works } => {
                write!(f, "{} button \"{}\"{}", if *works { "a working" } else { "the" }, part.name, on(part))
            }
            Self::Section(part) => write!(f, "the section \"{}\"{}", part.name, on(part)),
            Self::Sound => f.write_str("sound in the game"),
            Self::Score => f.write_str("a score that moves"),
            Self::Script(Script { name: Some(name), .. }) => write!(f, "that \"{name}\" holds"),
            Self::Script(_) => f.write_str("that its script holds"),
        }
    }
}
