//! From what was seen on each page to one finding for each cause.

use std::collections::{HashMap, HashSet};

use url::Url;

use crate::driver::Element;
use crate::layers::{Live, Rule};
use crate::record::script::Step;
use crate::record::{Finding, Layer, Location, Severity, finding_id};

/// One element that fails one rule on one page.
pub(super) struct Sighting {
    pub rule: String,
    pub severity: Severity,
    pub cause: Grouping,
    pub element: Element,
    pub failure: String,
    pub observed: Option<String>,
    pub suggestion: Option<String>,
    pub doubt: Option<String>,
    /// Whether it depends on the page's style sheets.
    pub visual: bool,
    pub page: Option<Url>,
    /// The way to the state in which it shows; empty for the page as it loads.
    pub steps: Vec<Step>,
}

pub(super) enum Grouping {
    /// The element's own markup, on whichever pages it stands.
    Element,
    /// Something that many elements share, such as a pair of colours.
    Shared(String),
}

impl Sighting {
    pub fn new(rule: String, cause: Grouping, element: Element, failure: String) -> Self {
        let (observed, suggestion, doubt, page) = Default::default();
        Self {
            rule,
            severity: Severity::Error,
            cause,
            element,
            failure,
            observed,
            suggestion,
            doubt,
            visual: false,
            page,
            steps: Vec::new(),
        }
    }

    pub fn of(rule: &Rule, cause: Grouping, element: Element, failure: String) -> Self {
        Self { severity: rule.severity, ..Self::new(rule.id.to_owned(), cause, element, failure) }
    }

    pub fn placed(self, page: &Url, steps: &[Step], missing_styles: Option<&str>) -> Self {
        let unstyled = missing_styles.filter(|_| self.visual).map(crate::text::sentence);
        let cause = if unstyled.is_some() { Grouping::Shared("undecided".to_owned()) } else { self.cause };
        Self {
            page: Some(page.clone()),
            steps: steps.to_vec(),
            doubt: self.doubt.or(unstyled),
            cause,
            ..self
        }
    }
}

pub(super) async fn findings(mut sightings: Vec<Sighting>, live: Live<'_>) -> Vec<Finding> {
    // Pages finish in any order, and a page as it loads speaks before its states.
    sightings.sort_by_cached_key(|seen| {
        (seen.steps.len(), seen.page.clone(), format!("{:?}", seen.steps), seen.element.brief())
    });
    let mut known = HashSet::new();
    let mut cause_at: HashMap<(String, Location), String> = HashMap::new();
    let mut findings = Vec::new();
    for seen in sightings {
        let (Some(page), brief) = (&seen.page, seen.element.brief()) else { continue };
        if !known.insert((seen.rule.clone(), page.clone(), brief.clone())) && !seen.steps.is_empty() {
            continue;
        }
        let at = live.tracer.element(page, &seen.element).await;
        // One line of a component, rendered for each item of a list, is one cause.
        let cause = match (&seen.cause, at.line) {
            (Grouping::Shared(shared), _) => shared.clone(),
            (Grouping::Element, None) => brief.clone(),
            (Grouping::Element, Some(_)) => {
                cause_at.entry((seen.rule.clone(), at.clone())).or_insert_with(|| brief.clone()).clone()
            }
        };
        let mut finding = finding(&seen, &cause, at).on_page(page.as_str()).detail(brief);
        let opening = live.browser.ok().filter(|_| !seen.steps.first().is_some_and(Step::is_load));
        let opening = opening.map(|browser| Step::Go(browser.path_of(page)));
        finding.evidence.route = opening.into_iter().chain(seen.steps).collect();
        findings.push(finding);
    }
    findings
}

fn finding(seen: &Sighting, cause: &str, at: Location) -> Finding {
    let rule =
        Rule { id: "", layer: Layer::Accessibility, severity: seen.severity, summary: "", explanation: "" };
    let mut finding = rule.finding(cause, at, &seen.failure);
    (finding.id, finding.rule) = (finding_id(&seen.rule, cause), seen.rule.clone());
    finding.evidence.observed.extend(seen.observed.clone());
    finding.evidence.suggestion.clone_from(&seen.suggestion);
    if !seen.steps.is_empty() {
        let steps: Vec<_> = seen.steps.iter().map(ToString::to_string).collect();
        finding.evidence.observed.push(format!("It shows after these steps: {}.", steps.join("; ")));
    }
    match &seen.doubt {
        Some(doubt) => finding.undecided(doubt),
        None => finding,
    }
}
