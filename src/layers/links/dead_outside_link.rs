use std::collections::BTreeMap;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use url::Url;

use super::outside::{self, OutsideClient, OutsideStatus};
use super::{LinkAudit, Outcome, Rule, broken};
use crate::driver::trackers;
use crate::process::Deadline;
use crate::record::{Finding, Layer, Location, Severity};
use crate::site::address;
use crate::site::html::LinkKind;
use crate::site::survey::graph::{Answer, Id, Reference};
use crate::text;

pub const RULE: Rule = Rule {
    id: "dead-outside-link",
    layer: Layer::Links,
    severity: Severity::Warning,
    summary: "A link to another site leads nowhere.",
    explanation: "404, 410 and a host that does not exist are warnings, as is a malformed or `file:` URL. A refusal (403, 429), a \
        server's error or a time-out is undecided, since many sites turn crawlers away. Each host is asked for one \
        URL at a time. Private, loopback and link-local addresses are never contacted, and with `--offline` \
        nothing outside the site is.\n\nCorrect or remove the link.",
};

const HOSTS_AT_ONCE: usize = 8;
const PER_HOST: usize = 30;
const PAUSE: Duration = Duration::from_millis(250);
const TIME: Duration = Duration::from_secs(45);

pub(super) async fn check(audit: LinkAudit<'_>) -> Outcome {
    let graph = audit.graph;
    let mut targets: BTreeMap<Id, Vec<&Reference>> = BTreeMap::new();
    for reference in
        graph.references.iter().filter(|it| !matches!(it.link.kind, LinkKind::Hint | LinkKind::Canonical))
    {
        let id = graph.end(reference.to);
        if matches!(graph.targets[id].answer, Answer::Outside) && !trackers::is_tracker(audit.url(id)) {
            targets.entry(id).or_default().push(reference);
        }
    }
    let (web, others): (Vec<Id>, Vec<Id>) =
        targets.keys().partition(|id| audit.url(**id).scheme().starts_with("http"));
    let mut outcome = Outcome::default();
    let mut results = visit(audit, &web, &mut outcome).await;
    let what = |id| {
        if audit.url(id).scheme() == "file" { "is a file on its author's machine" } else { "is malformed" }
    };
    results.extend(others.into_iter().map(|id| (id, OutsideStatus::Dead(what(id).to_owned()))));
    for (id, outside_status) in results {
        // Tracing a link to its source may cost a request.
        if matches!(outside_status, OutsideStatus::Alive | OutsideStatus::Private) {
            continue;
        }
        for reference in &targets[&id] {
            let at = broken::place_of(audit, reference).await;
            let finding = finding(audit.url(id), &reference.link.written, &outside_status, at);
            outcome
                .findings
                .extend(finding.map(|finding| finding.on_page(audit.url(reference.from).as_str())));
        }
    }
    outcome
}

fn finding(url: &Url, written: &str, outside_status: &OutsideStatus, at: Location) -> Option<Finding> {
    let address = if url.as_str() == address::INVALID { written } else { url.as_str() };
    let failure = |what| format!("The outside address {} {what}.", text::clip(address, 150));
    let finding = match outside_status {
        OutsideStatus::Alive | OutsideStatus::Private => return None,
        OutsideStatus::Dead(what) => RULE.finding(address, at, failure(what)),
        // A host that turns us away does so for all of its addresses.
        OutsideStatus::Doubtful(what) => RULE
            .finding(url.host_str().unwrap_or_default(), at, failure(what))
            .undecided("The host may turn crawlers away, or be busy, and still answer a visitor."),
    };
    Some(finding.detail(written))
}

async fn visit(audit: LinkAudit<'_>, ids: &[Id], outcome: &mut Outcome) -> Vec<(Id, OutsideStatus)> {
    let count = |number| text::count(number, "outside address");
    if ids.is_empty() {
        return Vec::new();
    }
    let Some(visitor) =
        (!audit.context.settings.offline).then(|| OutsideClient::new(outside::is_public)).flatten()
    else {
        outcome.not_covered.push(format!("{}, since the run is offline", count(ids.len())));
        return Vec::new();
    };
    let mut by_host: BTreeMap<&str, Vec<(Id, &Url)>> = BTreeMap::new();
    ids.iter().for_each(|id| {
        by_host.entry(audit.url(*id).host_str().unwrap_or_default()).or_default().push((*id, audit.url(*id)))
    });
    let deadline = Deadline::after(TIME.min(audit.context.deadline.remaining() / 2));
    let visits = by_host.into_values().map(|addresses| visit_host(&visitor, addresses, deadline));
    let results: Vec<(Id, OutsideStatus)> =
        stream::iter(visits).buffer_unordered(HOSTS_AT_ONCE).concat().await;
    let private =
        results.iter().filter(|(_, outside_status)| *outside_status == OutsideStatus::Private).count();
    outcome.covered.extend((results.len() > private).then(|| count(results.len() - private)));
    outcome.not_covered.extend((private > 0).then(|| {
        format!("{} on a private network or this machine, which are never contacted", count(private))
    }));
    let left = ids.len() - results.len();
    outcome.not_covered.extend(
        (left > 0).then(|| format!("{}, past the limits on time and on requests to one host", count(left))),
    );
    results
}

async fn visit_host(
    visitor: &OutsideClient,
    addresses: Vec<(Id, &Url)>,
    deadline: Deadline,
) -> Vec<(Id, OutsideStatus)> {
    let mut results: Vec<(Id, OutsideStatus)> = Vec::new();
    for (id, url) in addresses.into_iter().take(PER_HOST) {
        match results.last() {
            Some((_, OutsideStatus::Doubtful(_)))
                if results
                    .iter()
                    .filter(|(_, outside_status)| matches!(outside_status, OutsideStatus::Doubtful(_)))
                    .count()
                    > 1 =>
            {
                break;
            }
            Some((_, OutsideStatus::Private)) | None => {}
            Some(_) => tokio::time::sleep(PAUSE).await,
        }
        let Some(outside_status) = deadline.race(visitor.visit(url)).await else { break };
        results.push((id, outside_status));
    }
    results
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::State;

    fn state(outside_status: OutsideStatus) -> Option<State> {
        let url = Url::parse("https://partner.test/offer").unwrap();
        finding(&url, url.as_str(), &outside_status, Location::file("index.html"))
            .map(|finding| finding.state)
    }

    #[test]
    fn fires_on_a_dead_address() {
        assert_eq!(state(OutsideStatus::Dead("does not exist (404)".to_owned())), Some(State::Open));
    }

    #[test]
    fn leaves_a_refusal_undecided_and_is_quiet_on_an_address_that_was_not_contacted() {
        assert_eq!(
            state(OutsideStatus::Doubtful("answers with status 403".to_owned())),
            Some(State::Undecided)
        );
        assert_eq!(state(OutsideStatus::Private), None);
    }
}
