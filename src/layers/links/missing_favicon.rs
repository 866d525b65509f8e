use super::fault::Fault;
use super::{Audit, Rule};
use crate::record::{Finding, Layer, Severity};
use crate::site::survey::graph::Answer;

pub const RULE: Rule = Rule {
    id: "missing-favicon",
    layer: Layer::Links,
    severity: Severity::Warning,
    summary: "The site has no icon, or names one that does not exist.",
    explanation: "Tabs and bookmarks show a blank icon. A `/favicon.ico` counts even where no page names it.\n\n\
        Add the file, and `<link rel=\"icon\">` if it has another name.",
};

pub(super) fn finding(audit: Audit, fault: &Fault) -> Finding {
    fault.finding_with_remedy(audit, &RULE, format!("The icon {} {}", fault.address, fault.what))
}

pub(super) async fn check(audit: Audit<'_>) -> Option<Finding> {
    let (graph, home) = (audit.graph, audit.live.survey.home);
    let mut defaults = (0..graph.targets.len()).filter(|id| audit.url(*id).path().ends_with("/favicon.ico"));
    let may_exist =
        |id| !matches!(graph.targets[graph.end(id)].answer, Answer::Status(_) | Answer::PageInstead);
    if graph.page(home)?.head.has_icon || defaults.any(may_exist) {
        return None;
    }
    let failure = "The home page names no icon and there is no favicon.ico, so its tab shows a blank one.";
    Some(
        RULE.finding("none", audit.live.tracer.file(audit.url(home)).await, failure)
            .on_page(audit.url(home).as_str()),
    )
}
