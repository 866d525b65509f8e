use super::broken::{Breakage, BrokenReference};
use super::{LinkAudit, Rule};
use crate::record::{Finding, Layer, Severity};
use crate::site::address;
use crate::site::http::Failure;
use crate::site::survey::graph::Answer;
use crate::text;

pub const RULE: Rule = Rule {
    id: "redirect-loop",
    layer: Layer::Links,
    severity: Severity::Error,
    summary: "A URL of this site redirects without end.",
    explanation: "Browsers give up after 20 redirects and show an error. A redirect that sets a cookie and then \
        arrives stays quiet.\n\nThe evidence shows the way; remove or narrow one of the rules on it.",
};

pub(super) fn covers(breakage: Breakage) -> bool {
    breakage == Breakage::Loop
}

pub(super) fn finding(_: LinkAudit, broken: &BrokenReference) -> Finding {
    let finding = broken
        .finding(&RULE, format!("{} redirects without end, so browsers show an error.", broken.address));
    let Answer::Failed(Failure::Loop(chain)) = &broken.end.answer else { return finding };
    let way: Vec<_> = chain.iter().take(4).map(|url| text::clip(&address::shown(url), 80)).collect();
    finding.observed(format!("{} → …", way.join(" → ")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layers::links::testing::{answering, fires, referring};
    use crate::site::html::LinkKind;

    #[test]
    fn fires_on_redirects_without_end() {
        assert!(fires(covers, &referring(LinkKind::Image, Answer::Failed(Failure::Loop(Vec::new())))));
    }

    #[test]
    fn is_quiet_on_a_redirect_that_ends_on_a_missing_page() {
        let mut graph = referring(LinkKind::Link, Answer::NotAsked);
        let end = answering(&mut graph, "/gone", Answer::Status(404));
        answering(&mut graph, "/target", Answer::Moved(end));
        assert!(!fires(covers, &graph));
    }
}
