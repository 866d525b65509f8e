use crate::driver::Refusal;
use crate::driver::observation::{ControlKind, Moment, Request, Trace};
use crate::layers::Rule;
use crate::layers::browser::doubt::unserved;
use crate::layers::browser::rule::{Blame, BrowserRule, Cause, Certainty, Dependence, Fault};
use crate::record::script::Expectation;
use crate::record::{Layer, Severity};
use crate::text::without_digits;

const ABOUT: Rule = Rule {
    id: "failed-request",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A control or form makes a request to the site that fails",
    explanation: "The request answers 404, 405 or 5xx, or nothing at all. A refusal of our made-up values \
        (400, 401, 403, 409, 422, 429), a write that was blocked and a request that needs a \
        backend which is not running are not failures.\n\n\
        On a throw-away Supabase, a request that no data could make right is an error with the database's \
        message, also as the page loads: an unknown column, a write with no filter, a write that a policy denies \
        its own user. An answer that apps expect, such as no row for `single()` or a value that is taken, is not.\n\n\
        Any other that the page makes by itself as it loads is a warning. Correct the URL, or add the \
        endpoint.",
};

pub const RULE: BrowserRule = BrowserRule { sift, ..BrowserRule::new(ABOUT, check) };

const REFUSES_US: [u16; 6] = [400, 401, 403, 409, 422, 429];

fn check(moment: Moment) -> Vec<Fault> {
    let now = moment.now();
    if let Some(fault) = now.requests().find_map(|request| refused_by_database(request, now.is_load())) {
        return vec![fault];
    }
    let failed =
        now.requests().filter(|request| request.own && request.failed() && request.refusal.is_none());
    if now.is_load() {
        return failed.filter(|_| !moment.trace.host.lacks_backend()).filter_map(lost_data).collect();
    }
    // A look-up of what we made up may rightly find nothing.
    let looks_up_typed = |request: &Request| {
        let mut typed =
            moment.so_far().iter().flat_map(|earlier| &earlier.submission).flat_map(|form| &form.entries);
        request.status == Some(404)
            && !request.is_write()
            && !request.top_level
            && typed.any(|entry| !entry.value.is_empty() && entry.appears_in(&request.contents()))
    };
    let is_fault = |request: &&Request| {
        request.caused
            && !request.status.is_some_and(|status| REFUSES_US.contains(&status))
            && !looks_up_typed(request)
    };
    let fault = |request: &Request| {
        // What a form sends can be read though no server answers it.
        let spoils_form =
            now.was_asked(&Expectation::FormDelivers) && unserved(request, moment.trace.host).is_none();
        let answer = request.status.map_or("gets no answer".to_owned(), |status| format!("answers {status}"));
        let (method, path) = (&request.method, request.url.path());
        Fault {
            cause: Cause::Anywhere(format!("{method} {}", without_digits(path))),
            dependence: Dependence::Answer(Box::new(request.clone())),
            blame: Blame::Request(Box::new(request.clone())),
            ..Fault::new(
                if spoils_form { Expectation::FormDelivers } else { Expectation::NoError },
                format!("{method} {path} {answer}"),
            )
        }
    };
    failed.filter(is_fault).take(1).map(fault).collect()
}

/// What follows from an answer, such as reading a list again, counts as the input's too.
fn refused_by_database(request: &Request, is_load: bool) -> Option<Fault> {
    let Some(Refusal::Fault(message)) = &request.refusal else { return None };
    let seen = format!("{} {} fails: {message}", request.method, request.url.path());
    Some(Fault {
        sentence: is_load.then(|| format!("As {{path}} loads, {seen}")),
        cause: Cause::Anywhere(message.clone()),
        dependence: Dependence::Nothing,
        blame: Blame::Request(Box::new(request.clone())),
        ..Fault::new(Expectation::NoError, seen)
    })
}

/// Many pages ask for something optional as they load, so this only warns.
fn lost_data(request: &Request) -> Option<Fault> {
    let status = request
        .status
        .filter(|status| matches!(status, 404 | 500..) && request.is_for_data() && !request.is_write())?;
    let seen = format!("GET {} answers {status}", request.url.path());
    Some(Fault {
        sentence: Some(format!("As the page loads, {seen}")),
        cause: Cause::Anywhere(format!("loading {}", request.url.path())),
        certainty: Certainty::Aside,
        severity: Some(Severity::Warning),
        blame: Blame::Request(Box::new(request.clone())),
        ..Fault::new(Expectation::NoError, seen)
    })
}

/// Where a link leads is the links layer's to check.
fn sift(fault: Fault, moment: Moment, _: &[Trace]) -> Option<Fault> {
    let is_page = matches!(&fault.blame, Blame::Request(request) if request.top_level);
    let is_link = moment.now().control.as_ref().is_some_and(|control| control.kind == ControlKind::Link);
    (!(is_page && is_link)).then_some(fault)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::browser::rules::testing::*;

    #[test]
    fn a_missing_endpoint_fails_and_a_refusal_of_our_values_does_not() {
        let answered = |status| vec![click(button("More"), vec![request("GET", "/api/items", status, "")])];
        assert_eq!(seen(&RULE, answered(404)), ["GET /api/items answers 404"]);
        assert_eq!(seen(&RULE, answered(422)), NOTHING);
    }

    #[test]
    fn a_search_for_what_we_typed_may_find_nothing() {
        assert_eq!(
            seen(&RULE, submit(vec![request("GET", "/api/people/test%20person", 404, "")], &[])),
            NOTHING
        );
    }
}
