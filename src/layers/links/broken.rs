//! References whose target is not there: what happened, how sure we are, and what was probably meant.

use std::collections::{HashMap, HashSet};

use super::near_match::{self, KnownAddresses, NearMatch};
use super::{LinkAudit, Rule};
use crate::record::{Clue, Finding, Location};
use crate::site::html::LinkKind;
use crate::site::http::Failure;
use crate::site::survey::graph::{Answer, Id, Reference, Resource};
use crate::site::{Folder, Served, Thrown, address};

/// Looking for a near match costs a pass over the whole site.
const NEAR_MATCH_LIMIT: usize = 300;

pub(super) struct BrokenReference<'a> {
    pub reference: &'a Reference,
    /// Where its redirects, if any, ended.
    pub end: &'a Resource,
    pub at: Location,
    /// The address that is referred to, as shown.
    pub address: String,
    /// Completes "…, which".
    pub what: String,
    cause: String,
    page: String,
    doubt: Option<&'static str>,
    near: Option<NearMatch>,
    /// The other lines that link to the same address.
    also_at: Vec<Location>,
    /// For an address that answers 500.
    thrown: Thrown,
}

/// How a reference is broken, which decides its rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Breakage {
    Loop,
    Dead(LinkKind),
}

impl Breakage {
    pub fn of(reference: &Reference, end: &Resource) -> Self {
        match end.answer {
            Answer::Failed(Failure::Loop(_)) => Self::Loop,
            _ => Self::Dead(reference.link.kind),
        }
    }
}

pub(super) async fn all(audit: LinkAudit<'_>) -> Vec<BrokenReference<'_>> {
    let (graph, folder) = (audit.graph, audit.live.site.folder());
    let is_troubled =
        |reference: &&Reference| trouble(folder, &graph.targets[graph.end(reference.to)]).is_some();
    let troubled: Vec<&Reference> = graph.references.iter().filter(is_troubled).collect();
    audit.prepare_to_trace(troubled.iter().map(|reference| reference.from)).await;
    let mut known = None;
    let mut nearest: HashMap<Id, Option<NearMatch>> = HashMap::new();
    let mut listed = HashSet::new();
    let mut references = Vec::new();
    for reference in troubled {
        let end = &graph.targets[graph.end(reference.to)];
        let Some((mut what, doubt)) = trouble(folder, end) else { continue };
        let is_lovables = end.url.path().starts_with("/__l5e/") && !audit.live.site.is_hosted();
        let doubt = doubt
            .or(is_lovables.then_some("Only Lovable's host serves it. Check a deployed preview to know."));
        if audit.live.survey.went_down && end.answer.may_mean_the_site_is_down() {
            continue;
        }
        let is_redirected =
            address::page_key(end.url.path()) != address::page_key(audit.url(reference.to).path());
        if is_redirected {
            what = format!("redirects to {}, and that {what}", address::shown(&end.url));
        }
        let is_missing = matches!(
            end.answer,
            Answer::Status(404 | 410) | Answer::NotFoundPage { .. } | Answer::PageInstead
        );
        if is_missing && !is_redirected && nearest.len() < NEAR_MATCH_LIMIT {
            let known = known.get_or_insert_with(|| KnownAddresses::of(audit));
            nearest
                .entry(reference.to)
                .or_insert_with(|| known.near(audit.url(reference.to), reference.link.kind));
        }
        references.push(BrokenReference {
            at: place_of(audit, reference).await,
            address: audit.shown(reference.to),
            cause: audit.identity(reference.to),
            page: audit.url(reference.from).to_string(),
            also_at: match nearest.get(&reference.to) {
                Some(Some(_))
                    if reference.link.kind == LinkKind::Link && listed.insert(&reference.link.written) =>
                {
                    audit.live.tracer.links_to(&reference.link.written).await
                }
                _ => Vec::new(),
            },
            thrown: thrown_by(audit, end),
            near: nearest.get(&reference.to).cloned().flatten(),
            reference,
            end,
            what,
            doubt,
        });
    }
    references
}

/// With no stack that names a line, the route's own file is nearer to the fault than a link to it is.
fn thrown_by(audit: LinkAudit<'_>, end: &Resource) -> Thrown {
    let Some(thrown) = audit.live.survey.thrown.get(&end.url) else { return Thrown::default() };
    let routed = || {
        audit
            .live
            .tracer
            .routes()
            .find(&audit.live.site.route_of(&end.url))?
            .file
            .as_ref()
            .map(Location::file)
    };
    Thrown { at: thrown.at.clone().or_else(routed), stack: thrown.stack.clone() }
}

/// What went wrong, and why that may be no fault. `folder` is the one that we serve, if any.
pub(super) fn trouble(folder: Option<&Folder>, target: &Resource) -> Option<(String, Option<&'static str>)> {
    let path = target.url.path();
    let (what, doubt) = match &target.answer {
        Answer::Status(_) if folder.is_some_and(|folder| folder.find(path, true) == Served::OutsideRoot) => (
            "is a symbolic link that leads out of the site's folder".to_owned(),
            Some(
                "Nothing outside the folder is served here; whether your host follows the link is not known.",
            ),
        ),
        Answer::Status(404 | 410) | Answer::NotFoundPage { .. }
            if folder.is_some_and(|folder| folder.is_left_to_host(path)) =>
        {
            (
                "is not among the site's files".to_owned(),
                Some("A function on your host may answer it. Check a deployed preview to know."),
            )
        }
        Answer::Status(status @ (404 | 410)) => (format!("does not exist ({status})"), None),
        Answer::Status(status @ (401 | 403 | 405 | 408 | 429 | 502..=504)) => (
            format!("answers with status {status}"),
            Some("The server may refuse a crawler, or be busy, and still answer a visitor."),
        ),
        Answer::Status(status) => (format!("answers with status {status}"), None),
        Answer::NotFoundPage { doubt: None } => {
            ("does not exist (it is served as a success, but shows no page of its own)".to_owned(), None)
        }
        Answer::NotFoundPage { doubt } => ("shows no page of its own".to_owned(), *doubt),
        Answer::PageInstead => ("does not exist (a web page is served in its place)".to_owned(), None),
        Answer::Failed(failure @ Failure::Loop(_)) => (failure.to_string(), None),
        Answer::Failed(failure) => (failure.to_string(), Some("The server may have been busy.")),
        _ => return None,
    };
    Some((what, doubt))
}

/// Where a reference is written.
pub(super) async fn place_of(audit: LinkAudit<'_>, reference: &Reference) -> Location {
    audit.live.tracer.reference(audit.url(reference.from), &reference.link).await
}

impl BrokenReference<'_> {
    pub fn finding(&self, rule: &Rule, failure: String) -> Finding {
        let Thrown { at, stack } = &self.thrown;
        let mut finding = rule
            .finding(&self.cause, at.as_ref().unwrap_or(&self.at).clone(), failure)
            .on_page(&self.page)
            .detail(&*self.reference.link.written);
        finding.evidence.observed.extend((!stack.is_empty()).then(|| format!("The server printed: {stack}")));
        let Location { file, line } = self.at.clone();
        let says = "It is linked from here.".to_owned();
        finding.evidence.trace.extend(at.is_some().then_some(Clue { file, line, says, code: String::new() }));
        match self.doubt {
            Some(reason) => finding.undecided(reason),
            None => finding,
        }
    }

    /// As [`BrokenReference::finding`], with what was probably meant, and the edit if that is clear.
    pub fn finding_with_remedy(&self, audit: LinkAudit, rule: &Rule, failure: String) -> Finding {
        let Some(near) = &self.near else { return self.finding(rule, format!("{failure}.")) };
        let meant = address::shown(&near.url);
        let finding = self
            .finding(rule, format!("{failure}; the site has {meant}."))
            .suggest(format!("Change it to {meant}."));
        let written = &self.reference.link.written;
        let new = near_match::rewritten(
            written,
            audit.url(self.reference.from),
            audit.url(self.reference.to),
            &near.url,
        );
        let Some(new) = new.filter(|_| near.is_clear && self.doubt.is_none()) else { return finding };
        let edit = |at| near_match::edit(&audit.context.tree, at, written, &new);
        let Some(own) = edit(&self.at) else { return finding };
        self.also_at.iter().filter_map(edit).fold(finding.edit(own), Finding::edit)
    }

    pub fn has_near_match(&self) -> bool {
        self.near.is_some()
    }
}
