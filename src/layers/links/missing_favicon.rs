use super::broken::{Breakage, BrokenReference};
use super::{LinkAudit, Rule};
use crate::record::{Finding, Layer, Severity};
use crate::site::html::LinkKind;
use crate::site::survey::graph::{Answer, Graph, Id};

pub const RULE: Rule = Rule {
    id: "missing-favicon",
    layer: Layer::Links,
    severity: Severity::Warning,
    summary: "The site has no icon, or names one that does not exist.",
    explanation: "Tabs and bookmarks show a blank icon. A `/favicon.ico` counts even where no page names it.\n\n\
        Add the file, and `<link rel=\"icon\">` if it has another name.",
};

pub(super) fn covers(breakage: Breakage) -> bool {
    breakage == Breakage::Dead(LinkKind::Icon)
}

pub(super) fn finding(audit: LinkAudit, broken: &BrokenReference) -> Finding {
    broken.finding_with_remedy(audit, &RULE, format!("The icon {} {}", broken.address, broken.what))
}

pub(super) async fn check(audit: LinkAudit<'_>) -> Vec<Finding> {
    let home = audit.live.survey.home;
    if !lacks_icon(audit.graph, home) {
        return Vec::new();
    }
    let url = audit.url(home);
    let failure = "The home page names no icon and there is no favicon.ico, so its tab shows a blank one.";
    vec![RULE.finding("none", audit.live.tracer.file(url).await, failure).on_page(url.as_str())]
}

fn lacks_icon(graph: &Graph, home: Id) -> bool {
    let mut defaults =
        (0..graph.targets.len()).filter(|id| graph.targets[*id].url.path().ends_with("/favicon.ico"));
    let may_exist =
        |id| !matches!(graph.targets[graph.end(id)].answer, Answer::Status(_) | Answer::PageInstead);
    graph.page(home).is_some_and(|page| !page.head.has_icon) && !defaults.any(may_exist)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layers::links::testing::{HOME, answering, site};

    #[test]
    fn fires_when_no_icon_is_named_or_served() {
        let mut graph = site(&[("/", "<title>Shop</title>")]);
        answering(&mut graph, "/favicon.ico", Answer::PageInstead);
        assert!(lacks_icon(&graph, HOME));
    }

    #[test]
    fn is_quiet_on_a_default_icon_that_no_page_names() {
        let mut graph = site(&[("/", "<title>Shop</title>")]);
        answering(&mut graph, "/favicon.ico", Answer::File);
        assert!(!lacks_icon(&graph, HOME));
    }
}
