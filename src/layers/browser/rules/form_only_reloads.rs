use super::submitted::Submitted;
use crate::driver::observation::{Moment, Request};
use crate::layers::Rule;
use crate::layers::browser::rule::{BrowserRule, Dependence, Fault};
use crate::record::script::Expectation;
use crate::record::{Layer, Severity};

const ABOUT: Rule = Rule {
    id: "form-only-reloads",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "Submitting a form only reloads the page",
    explanation: "The form has no action and no handler that takes it over, so the page comes back as it was \
        and what was typed is lost. A search that answers with results, and a form that the host \
        handles, stay quiet.\n\n\
        Give the form an action, or a submit handler that sends it.",
};

pub const RULE: BrowserRule = BrowserRule::new(ABOUT, check);

fn check(moment: Moment) -> Vec<Fault> {
    let only_reloads = |submitted: &Submitted| {
        // The server, or a script, may have read the address and answered with something new.
        let is_answered = |request: &Request| {
            request.url.query().is_some_and(|query| !query.is_empty())
                && !submitted.new_text.is_empty()
                && !submitted.has_contact()
        };
        submitted.reload.is_some_and(|request| !is_answered(request))
            && !submitted.has_left()
            && !submitted.shows_typed()
    };
    let fault = |_| Fault {
        dependence: Dependence::Code,
        ..Fault::new(Expectation::FormDelivers, "the page only reloads, and what was typed is lost")
    };
    Vec::from_iter(Submitted::at(moment).filter(only_reloads).map(fault))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::browser::rules::testing::*;

    #[test]
    fn a_reload_loses_the_values_unless_the_page_then_shows_them() {
        let again = Request::new("GET", format!("{HOME}?name=Test+Person").parse().unwrap(), "Document");
        let reload =
            || vec![Effect::Request(Box::new(Request { top_level: true, caused: true, ..again.clone() }))];
        assert_eq!(seen(&RULE, submit(reload(), &[])).len(), 1);
        assert_eq!(seen(&RULE, submit(reload(), &["Test Person"])), NOTHING);
    }
}
