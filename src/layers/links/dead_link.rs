use super::broken::{Breakage, BrokenReference};
use super::{LinkAudit, Rule};
use crate::record::{Finding, Layer, Severity};
use crate::site::html::{LinkContext, LinkKind};
use crate::site::survey::graph::Answer;

pub const RULE: Rule = Rule {
    id: "dead-link",
    layer: Layer::Links,
    severity: Severity::Error,
    summary: "A link or a frame leads to a page of this site that does not exist.",
    explanation: "Links are read from the served HTML and from the rendered page, so an app's routes count too. \
        A page that is served as a success but shows what a made-up URL shows is dead as well. Absolute links \
        to the production URL are checked on the preview.\n\n\
        A route of the app that works by a click but not on reload is a warning. Pages behind a sign-in stay quiet.\n\n\
        Correct the URL, or add the page. Where one page has nearly that name, repair corrects it with no model.",
};

pub(super) fn covers(breakage: Breakage) -> bool {
    matches!(breakage, Breakage::Dead(LinkKind::Link | LinkKind::Frame))
}

pub(super) fn finding(audit: LinkAudit, broken: &BrokenReference) -> Finding {
    let link = &broken.reference.link;
    let subject = match link.kind {
        LinkKind::Frame => "A frame".to_owned(),
        _ if link.label.is_empty() => "A link".to_owned(),
        _ => format!("The link \"{}\"", link.label),
    };
    let failure = format!("{subject} leads to {}, which {}", broken.address, broken.what);
    let is_routed = audit.graph.page(broken.reference.from).is_some_and(|page| page.is_shell)
        && audit.live.tracer.routes().find(&audit.live.site.route_of(&broken.end.url)).is_some();
    match link.context.as_deref() {
        Some(LinkContext::Rendered(_)) if is_routed && matches!(broken.end.answer, Answer::Status(404)) => {
            broken
                .finding(
                    &RULE,
                    format!(
                        "{} is a route of the app, but reloading it or opening it from outside gives a 404.",
                        broken.address
                    ),
                )
                .severity(Severity::Warning)
                .suggest("Have the host answer every route with index.html.")
        }
        Some(LinkContext::Handled) => broken
            .finding(&RULE, format!("{failure}."))
            .undecided("A script handles its click, so visitors may never be sent there."),
        _ if link.written.starts_with("www.") => broken
            .finding(&RULE, format!("{failure}."))
            .suggest(format!("Write it in full: https://{}", link.written)),
        _ => broken.finding_with_remedy(audit, &RULE, failure),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layers::links::testing::{fires, referring, site};

    #[test]
    fn fires_on_a_link_to_a_missing_page() {
        assert!(fires(covers, &site(&[("/", "<a href=/teams>Team</a>"), ("/team", "")])));
    }

    #[test]
    fn is_quiet_on_a_page_behind_a_sign_in() {
        assert!(!fires(covers, &referring(LinkKind::Link, Answer::SignIn)));
    }
}
