use std::collections::BTreeMap;

use futures_util::{StreamExt, stream};

use super::fragment_trial::{self, FragmentResult};
use super::{LinkAudit, Outcome, Rule, broken, near_match};
use crate::record::{Finding, Layer, Severity};
use crate::site::address;
use crate::site::html::{LinkContext, LinkKind};
use crate::site::survey::graph::{Graph, Id, Reference};
use crate::text;

pub const RULE: Rule = Rule {
    id: "dead-fragment",
    layer: Layer::Links,
    severity: Severity::Error,
    summary: "A link names a part of a page that the page does not have.",
    explanation: "The visitor stays where they are, or lands at the top. On a page with scripts the link is tried in \
        the browser, and stays quiet if a script adds the element or acts on the fragment. So do `#`, `#!`, `#top` \
        and text fragments.\n\n\
        Give the section that `id`, or correct the link. Where one id is nearly that name, repair corrects it with no model.",
};

const TRIAL_LIMIT: usize = 24;

pub(super) async fn check(audit: LinkAudit<'_>) -> Outcome {
    let graph = audit.graph;
    let suspects = without_anchor(graph);
    let scripted =
        suspects.iter().filter(|((id, _), _)| graph.page(*id).is_some_and(|page| page.has_scripts));
    let trials = scripted.take(TRIAL_LIMIT).map(async |(suspect, references)| {
        let is_same_page = references.iter().any(|reference| reference.from == suspect.0);
        let trial = async {
            fragment_trial::run(audit.live.browser.ok()?, audit.url(suspect.0), &suspect.1, is_same_page)
                .await
                .ok()
        };
        match audit.context.deadline.race(trial).await.flatten() {
            Some(FragmentResult::LacksScript) if !may_be_scripted(audit, suspect, references).await => {
                (suspect, Some(FragmentResult::Dead))
            }
            trial => (suspect, trial),
        }
    });
    let trials: BTreeMap<_, _> = stream::iter(trials).buffered(3).collect().await;
    let scripts_never_help = trials.values().all(|trial| *trial == Some(FragmentResult::Dead));
    let mut outcome = Outcome::default();
    for (suspect, references) in &suspects {
        let is_certain = match trials.get(suspect) {
            Some(Some(FragmentResult::Works)) => continue,
            Some(trial) => *trial == Some(FragmentResult::Dead),
            None => scripts_never_help || graph.page(suspect.0).is_some_and(|page| !page.has_scripts),
        };
        for finding in findings(audit, suspect, references).await {
            let doubt = "The page's scripts may act on it, and that could not be ruled out in the browser.";
            outcome.findings.push(if is_certain { finding } else { finding.undecided(doubt) });
        }
    }
    if let (Err(reason), false) = (audit.live.browser, trials.is_empty()) {
        outcome.incomplete = Some(reason.to_owned());
    } else if trials.values().any(Option::is_none) && audit.context.deadline.passed() {
        outcome.incomplete = Some(audit.context.deadline.reason());
    }
    outcome
}

/// The links to each page and fragment for which the page has no element.
fn without_anchor(graph: &Graph) -> BTreeMap<(Id, String), Vec<&Reference>> {
    let mut suspects: BTreeMap<(Id, String), Vec<&Reference>> = BTreeMap::new();
    for reference in graph.references.iter().filter(|reference| reference.link.kind == LinkKind::Link) {
        let id = graph.end(reference.to);
        let Some((page, fragment)) = graph.page(id).zip(reference.fragment()) else { continue };
        if !page.has_anchor(&fragment) && !page.in_doubt && !page.head.refreshes {
            suspects.entry((id, address::decoded(&fragment))).or_default().push(reference);
        }
    }
    suspects
}

/// Whether anything suggests that a script is meant to act on the fragment.
async fn may_be_scripted(
    audit: LinkAudit<'_>,
    (id, fragment): &(Id, String),
    references: &[&Reference],
) -> bool {
    let is_handled =
        |reference: &&Reference| matches!(reference.link.context.as_deref(), Some(LinkContext::Handled));
    let page =
        audit.live.tracer.served(audit.url(*id)).await.map(|page| page.text().to_owned()).unwrap_or_default();
    let inline = page.split("<script").skip(1).filter_map(|rest| rest.split("</script").next());
    let mut code: Vec<String> = inline.map(str::to_owned).collect();
    for script in audit.live.survey.scripts.iter().take(50) {
        code.extend(
            audit
                .live
                .tracer
                .served(script)
                .await
                .filter(|code| !code.is_minified())
                .map(|code| code.text().to_owned()),
        );
    }
    let marks = [format!("#{fragment}"), "hashchange".to_owned()];
    references.iter().any(is_handled) || code.iter().any(|code| marks.iter().any(|mark| code.contains(mark)))
}

async fn findings(
    audit: LinkAudit<'_>,
    (id, fragment): &(Id, String),
    references: &[&Reference],
) -> Vec<Finding> {
    let anchors = audit.graph.page(*id).into_iter().flat_map(|page| &page.anchors).map(|anchor| &**anchor);
    let near = near_match::anchor(fragment, anchors);
    let (page, name) = (audit.shown(*id), text::clip(fragment, 80));
    let mut findings = Vec::new();
    for reference in references {
        let link = &reference.link;
        let at = broken::place_of(audit, reference).await;
        let subject =
            if link.label.is_empty() { "A link".to_owned() } else { format!("The link \"{}\"", link.label) };
        let hint = near.map(|(anchor, _)| format!("; it has #{anchor}")).unwrap_or_default();
        let failure = format!("{subject} leads to #{name}, but {page} has no element with that id{hint}.");
        // A shared header's `#pricing` is one fault, though it fails on each page but the one that has the section.
        let cause = if link.written.starts_with('#') {
            format!("#{fragment}")
        } else {
            format!("{}{fragment}", audit.identity(*id))
        };
        let mut finding = RULE
            .finding(&cause, at.clone(), failure)
            .on_page(audit.url(reference.from).as_str())
            .detail(&*link.written);
        if let Some((anchor, is_clear)) = near {
            let new = format!("{}#{anchor}", link.written.split('#').next().unwrap_or_default());
            finding = finding.suggest(format!("Change it to {new}."));
            finding
                .evidence
                .edits
                .extend(near_match::edit(&audit.context.tree, &at, &link.written, &new).filter(|_| is_clear));
        }
        findings.push(finding);
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layers::links::testing::site;

    fn missing(link: &str) -> Vec<String> {
        let graph = site(&[("/", &format!("<a href='{link}'>Go</a>")), ("/faq", "<h2 id=café>Café</h2>")]);
        without_anchor(&graph).into_keys().map(|(_, fragment)| fragment).collect()
    }

    #[test]
    fn fires_on_an_id_that_the_page_lacks() {
        assert_eq!(missing("/faq#cafe"), ["cafe"]);
    }

    #[test]
    fn is_quiet_on_an_encoded_id_and_on_the_top() {
        assert!(missing("/faq#caf%C3%A9").is_empty());
        assert!(missing("#top").is_empty());
    }
}
