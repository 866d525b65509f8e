use crate::layers::{Context, Live, Outcome, Rule};
use crate::record::{Finding, Gap, GapKind, Layer, Severity};
use crate::repo::Change;
use crate::site::backend::{AccessReport, Opening};
use crate::text;

pub const RULE: Rule = Rule {
    id: "exposed-rows",
    layer: Layer::Security,
    severity: Severity::Error,
    summary: "Someone else can read or change a user's rows.",
    explanation: "On a throw-away Supabase, one user is given a row in each table that names an owner. A second \
        user and a visitor then try to read, change and delete it through the REST API. Changing or deleting is an \
        error where the policy asks nothing of the row or the user. So is reading, if the base kept the row \
        private.\n\nWhat the base allowed too is no fault of the change. It is `undecided` if the policy has a \
        condition, or if the change also makes the app query that table, since both may share on purpose. \
        Restore the condition on the owner.",
};

pub async fn check(context: &Context, live: Live<'_>) -> Outcome {
    let Some(supabase) = &live.site.supabase else { return Outcome::default() };
    let of_base = async { Some(live.base?.supabase.as_ref()?.access().await) };
    let (head, base) = tokio::join!(supabase.access(), of_base);
    let unchecked = |what: &str, why: &String| Gap::new(GapKind::AccessRules, format!("{what} ({why})"));
    let head = match head {
        Ok(head) => head,
        Err(why) => {
            let touches_sql = context
                .change
                .iter()
                .flat_map(|change| &change.files)
                .any(|file| file.path.ends_with(".sql"));
            return Outcome {
                gaps: vec![unchecked("every table", &why).changed(touches_sql)],
                ..Outcome::default()
            };
        }
    };
    let gaps = Vec::from_iter(
        base.iter()
            .filter_map(|base| base.as_ref().err())
            .map(|why| unchecked("what the base kept private", why)),
    );
    let base = base.and_then(Result::ok);
    let mut findings = Vec::<Finding>::new();
    // What can be changed is told rather than what can be read.
    for opening in head.openings.iter().rev() {
        let found = judged(
            opening,
            base.as_ref(),
            context.change.as_deref().is_some_and(|change| queries(change, context, &opening.table)),
        );
        findings.extend(found.filter(|found| findings.iter().all(|other| other.id != found.id)));
    }
    let tables = text::count(head.tried.len(), "table");
    let covered =
        (!head.tried.is_empty()).then(|| format!("{tables} tried as another user and as a visitor"));
    Outcome { findings, gaps, covered: Vec::from_iter(covered), ..Outcome::default() }
}

/// Whether the change adds a line of app code that names the table in quotes.
fn queries(change: &Change, context: &Context, table: &str) -> bool {
    let names = ['"', '\'', '`'].map(|quote| format!("{quote}{table}{quote}"));
    change.files.iter().filter(|file| !file.path.ends_with(".sql")).any(|file| {
        let count = |text: &str| names.iter().map(|name| text.matches(name).count()).sum::<usize>();
        context.tree.read(&file.path).is_ok_and(|now| count(now.text()) > count(&file.before))
    })
}

fn judged(opening: &Opening, base: Option<&AccessReport>, is_queried_anew: bool) -> Option<Finding> {
    let Opening { table, method, by_visitor, is_unconditional, .. } = opening;
    let is_as_open =
        |old: &Opening| (&old.table, &old.method) == (table, method) && old.by_visitor >= *by_visitor;
    let known = base.filter(|base| base.tried.contains(table));
    let was_open = known.is_some_and(|base| base.openings.iter().any(is_as_open));
    let (reads, was_private) = (method == "GET", known.is_some() && !was_open);
    if was_open || (!was_private && (reads || !is_unconditional)) {
        return None;
    }
    let verb = match method.as_str() {
        "GET" => "read",
        "PATCH" => "change",
        _ => "delete",
    };
    let who = if *by_visitor { "A visitor who is signed out" } else { "Any other user" };
    let cause = opening.policy.as_ref().map_or("its row-level security is off".to_owned(), |name| {
        format!("the policy \"{name}\" allows it")
    });
    let mut finding = RULE
        .finding(
            &format!("{table} {cause}"),
            opening.at.clone()?,
            format!("{who} can {verb} a user's rows of `{table}`: {cause}."),
        )
        .observed(format!("`{}` went through, where USER is the owner's id.", opening.request));
    finding.is_known_new = base.is_some();
    Some(match was_private && (!is_unconditional || (reads && is_queried_anew)) {
        true => {
            finding.undecided("The base kept these rows private, and the change may share them on purpose.")
        }
        false => finding,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{Location, State};

    fn opening(method: &str, is_unconditional: bool) -> Opening {
        let at = Some(Location::line("1.sql", 4));
        Opening {
            table: "notes".to_owned(),
            method: method.to_owned(),
            is_unconditional,
            at,
            ..Opening::default()
        }
    }

    #[test]
    fn only_what_cannot_be_meant_blocks() {
        let private = AccessReport { tried: vec!["notes".to_owned()], openings: Vec::new() };
        let shared = AccessReport { openings: vec![opening("GET", true)], ..private.clone() };
        for (method, is_unconditional, base, is_queried_anew, state) in [
            ("GET", true, Some(&private), false, Some(State::Open)),
            ("GET", true, Some(&private), true, Some(State::Undecided)),
            ("GET", false, Some(&private), false, Some(State::Undecided)),
            ("GET", true, Some(&shared), false, None),
            ("GET", true, None, false, None),
            ("DELETE", true, None, false, Some(State::Open)),
            ("DELETE", false, None, false, None),
        ] {
            let found = judged(&opening(method, is_unconditional), base, is_queried_anew);
            assert_eq!(found.map(|finding| finding.state), state, "{method} {is_unconditional} {base:?}");
        }
    }
}
