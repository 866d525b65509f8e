//! Findings that say the same thing become one.

use std::collections::HashMap;

use super::rules::{broken_restart, dead_control, useless_upgrade};
use super::{Reported, change};
use crate::record::script::Expectation;
use crate::record::{Finding, SiteChange, State};
use crate::site::address::view_key;

pub(super) fn merged(mut reported: Vec<Reported>, changes: &mut [SiteChange]) -> Vec<Finding> {
    reported.sort_by(|a, b| (a.finding.state, &a.finding.id).cmp(&(b.finding.state, &b.finding.id)));
    let kept: Vec<_> =
        reported.iter().filter(|one| !reported.iter().any(|other| other.says_more_than(one))).collect();
    // Controls of different names that one line of a component or one handler serves have one cause.
    let (mut first_at, mut ids) = (HashMap::new(), HashMap::new());
    for Reported { finding, control } in &kept {
        if let (Some(_), Some(control)) = (finding.line, control) {
            let line = (
                &finding.rule,
                finding.state,
                finding.is_known_new,
                finding.location(),
                &control.shape,
                control.wiring,
            );
            ids.entry(&finding.id).or_insert(*first_at.entry(line).or_insert(&finding.id));
        }
    }
    for change in changes {
        let own = reported.iter().find(|one| change.finding.as_ref() == Some(&one.finding.id));
        if let Some(plainer) = own.and_then(|own| kept.iter().find(|other| other.says_more_than(own))) {
            change.finding = Some((*ids.get(&plainer.finding.id).unwrap_or(&&plainer.finding.id)).clone());
        }
    }
    let with_shared_id = |one: &&Reported| Finding {
        id: ids.get(&one.finding.id).map_or(&one.finding.id, |id| id).clone(),
        ..one.finding.clone()
    };
    kept.iter().map(with_shared_id).collect()
}

impl Reported {
    /// Whether both say that one control does not do its work, and this one is the surer or the plainer.
    fn says_more_than(&self, other: &Self) -> bool {
        let order = [dead_control::RULE.rule.id, broken_restart::RULE.rule.id, useless_upgrade::RULE.rule.id];
        let rank = |one: &Self| {
            let place = order.iter().position(|id| *id == one.finding.rule)?;
            Some((
                !matches!(one.finding.state, State::Open | State::Preexisting),
                place,
                one.control.is_none(),
            ))
        };
        let is_same = self.name().is_some() && self.name() == other.name() && self.page() == other.page();
        // A property has a control only where it broke because that did nothing.
        let is_its_result = self.finding.rule == dead_control::RULE.rule.id
            && self.finding.blocks()
            && self.finding.is_known_new
            && change::rules().any(|rule| rule.id == other.finding.rule);
        is_same && (is_its_result || (rank(self).is_some() && rank(self) < rank(other)))
    }

    fn page(&self) -> Option<(String, Option<String>)> {
        Some(view_key(&self.finding.url.as_ref()?.parse().ok()?))
    }

    /// The name of its control, or of the upgrade that its script buys.
    fn name(&self) -> Option<&String> {
        let bought = || match self.finding.evidence.script.as_ref()?.expectations().last()? {
            Expectation::PurchaseHelps(upgrade) => upgrade.name.as_ref(),
            _ => None,
        };
        self.control.as_ref().map(|control| &control.name).or_else(bought)
    }
}
