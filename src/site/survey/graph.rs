//! Every address that the site refers to, what it answered, and who refers to it.

use std::collections::{HashMap, HashSet};

use url::Url;

use crate::site::html::{Head, Link};
use crate::site::http::{Failure, REDIRECT_LIMIT};

pub type Id = usize;

pub(super) const MAY_LEAD_HOME: &str = "It may be a real address that shows the home page on purpose.";

#[derive(Debug, Default)]
pub struct Graph {
    pub targets: Vec<Resource>,
    pub references: Vec<Reference>,
    /// Every class on any page, served or rendered.
    pub classes: HashSet<Box<str>>,
    /// Each font list that a style rule sets, with the rule's selector.
    pub font_uses: Vec<(String, String)>,
    /// The assets that the browser asked for.
    pub requested: HashSet<Id>,
    /// Those of them that no page or style sheet names.
    pub(super) requested_only: HashSet<Id>,
    /// What a link leads to that may change data. Another link may still have had it asked for.
    pub spared: HashSet<Id>,
    pub robots: Option<Robots>,
    ids: HashMap<Url, Id>,
}

#[derive(Debug)]
pub struct Resource {
    /// It has a fragment only if that is a hash router's route.
    pub url: Url,
    pub answer: Answer,
}

#[derive(Debug)]
pub struct Reference {
    pub from: Id,
    pub to: Id,
    pub link: Link,
}

#[derive(Debug)]
pub struct Robots {
    pub id: Id,
    pub text: String,
}

#[derive(Debug)]
pub enum Answer {
    /// A limit or the deadline came first, or asking could do harm.
    NotAsked,
    /// It belongs to another site.
    Outside,
    /// It exists, and is no page of the site.
    File,
    Page(Box<PageFacts>),
    /// It redirects to another address, or is another spelling of it.
    Moved(Id),
    Status(u16),
    /// It was served as a success, but shows what a made-up address shows.
    NotFoundPage {
        doubt: Option<&'static str>,
    },
    /// A page was served where an image, a script or a style was asked for.
    PageInstead,
    SignIn,
    /// A sitemap, and why it cannot be read.
    Unreadable(String),
    Failed(Failure),
}

#[derive(Debug, Default)]
pub struct PageFacts {
    /// As rendered, if it was; else as served.
    pub head: Head,
    pub anchors: HashSet<Box<str>>,
    pub has_scripts: bool,
    /// Whether scripts make what the visitor sees.
    pub is_shell: bool,
    /// Whether it is served as a made-up address is, so that only rendering tells if it is real.
    pub in_doubt: bool,
    /// Whether it is only framed, only sends visitors on, or is the site's not-found page: only its links count.
    pub is_aside: bool,
    pub is_rendered: bool,
    /// The same for pages that are made from one template.
    pub template: u64,
    /// The same for pages that run the same scripts.
    pub behaviour: u64,
    /// The references of its served HTML.
    pub served: std::ops::Range<usize>,
}

impl Graph {
    pub fn id(&self, url: &Url) -> Option<Id> {
        self.ids.get(url).copied()
    }

    pub(super) fn intern(&mut self, url: Url) -> Id {
        self.id(&url).unwrap_or_else(|| {
            self.ids.insert(url.clone(), self.targets.len());
            self.targets.push(Resource { url, answer: Answer::NotAsked });
            self.targets.len() - 1
        })
    }

    /// Where a visitor who asks for `id` ends up.
    pub fn end(&self, id: Id) -> Id {
        let next =
            |id: &Id| if let Answer::Moved(next) = self.targets[*id].answer { Some(next) } else { None };
        std::iter::successors(Some(id), next).take(REDIRECT_LIMIT).last().unwrap_or(id)
    }

    pub fn page(&self, id: Id) -> Option<&PageFacts> {
        if let Answer::Page(page) = &self.targets[id].answer { Some(page) } else { None }
    }

    pub(super) fn page_mut(&mut self, id: Id) -> Option<&mut PageFacts> {
        if let Answer::Page(page) = &mut self.targets[id].answer { Some(page) } else { None }
    }

    /// The site's pages in the order in which they were found, those in doubt included.
    pub fn pages(&self) -> impl Iterator<Item = (Id, &PageFacts)> {
        (0..self.targets.len()).filter_map(|id| Some((id, self.page(id).filter(|page| !page.is_aside)?)))
    }
}

impl Answer {
    pub fn may_mean_the_site_is_down(&self) -> bool {
        matches!(self, Self::Failed(Failure::Connection(_) | Failure::TimedOut) | Self::Status(500..))
    }
}

impl Reference {
    /// The name that the link expects its page to have an element for.
    pub fn fragment(&self) -> Option<String> {
        let fragment = self.link.written.split_once('#')?.1.split(":~:").next()?;
        let is_state = fragment.starts_with(['/', '!', '?']) || fragment.contains(['=', '&']);
        let is_placeholder =
            matches!(&*fragment.to_ascii_lowercase(), "" | "top" | "0" | "_" | "#" | "." | "null" | "void");
        (!is_placeholder && !is_state).then(|| fragment.to_owned())
    }
}

impl PageFacts {
    pub fn has_anchor(&self, fragment: &str) -> bool {
        self.anchors.contains(fragment) || self.anchors.contains(&*crate::site::address::decoded(fragment))
    }
}
