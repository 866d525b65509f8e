//! Which pages are made from a set of files.

use std::collections::BTreeSet;

use url::Url;

use super::{Tracer, imports, project};
use crate::layers::syntax::pattern;

/// Exists only where each file belongs to certain pages. One that the app's shell uses, or that no page is seen
/// to import, may reach any.
pub struct PageReach<'a> {
    tracer: &'a Tracer,
    /// For each file, the source files of the pages that use it.
    users: Vec<BTreeSet<String>>,
}

impl Tracer {
    pub fn reach_of(&self, files: &BTreeSet<String>) -> Option<PageReach<'_>> {
        let mut pages = BTreeSet::from_iter(self.routes().0.iter().filter_map(|route| route.file.clone()));
        if pages.is_empty() {
            pages.extend(self.project.sources.iter().filter(|file| file.ends_with(".html")).cloned());
        }
        let shell = imports::shell(&self.tree, &self.project.sources, &pages);
        let made_from = Vec::from_iter(pages.iter().map(|page| (page, imports::of_page(&self.tree, page))));
        let mut users = Vec::new();
        for file in files {
            let using = made_from.iter().filter(|(_, parts)| parts.contains(file));
            let using = BTreeSet::from_iter(using.map(|(page, _)| (*page).clone()));
            let is_for_crawlers = pattern!(r"(^|/)(robots\.txt|sitemap[\w-]*\.xml)$").is_match(file);
            let is_prose = !file.contains('/') && file.ends_with(".md");
            let is_aside = using.is_empty() && (project::is_test(file) || is_prose || is_for_crawlers);
            if !is_aside {
                users.push(Some(using).filter(|using| !using.is_empty() && !shell.contains(file))?);
            }
        }
        (!users.is_empty()).then_some(PageReach { tracer: self, users })
    }
}

impl PageReach<'_> {
    /// A page whose source is not known may use any file.
    pub fn includes(&self, page: &Url) -> bool {
        let sources = self.tracer.may_be_behind(page);
        sources.is_empty()
            || sources.iter().any(|source| self.users.iter().any(|users| users.contains(*source)))
    }

    /// Whether each of the files is used by one of these pages.
    pub fn is_shown_by<'u>(&self, pages: impl Iterator<Item = &'u Url>) -> bool {
        let sources = Vec::from_iter(pages.flat_map(|page| self.tracer.may_be_behind(page)));
        self.users.iter().all(|users| sources.iter().any(|source| users.contains(*source)))
    }
}
