use super::submitted::Submitted;
use crate::driver::Disposition;
use crate::driver::observation::{EntryMethod, FieldEntry, Moment, PageChange, Transition};
use crate::layers::Rule;
use crate::layers::browser::rule::{BrowserRule, Dependence, Fault};
use crate::layers::syntax::pattern;
use crate::record::script::Expectation;
use crate::record::{Layer, Severity};
use crate::text;

const ABOUT: Rule = Rule {
    id: "dropped-field",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A form leaves out something that was typed or chosen",
    explanation: "A recognisable value is typed into each field, and one is missing from what is sent or \
        stored; or a choice makes no difference to it; or a file is never read. The usual cause is a \
        field with no `name`. Forms with a password, card details, a code with a button of its own \
        and hidden traps for robots stay quiet.\n\n\
        Name the field, or add it to the request.",
};

pub const RULE: BrowserRule = BrowserRule::new(ABOUT, check);

fn check(moment: Moment) -> Vec<Fault> {
    Vec::from_iter(
        Submitted::at(moment).and_then(|submitted| dropped(&submitted, moment.input_began().now())),
    )
}

fn dropped(submitted: &Submitted, filling: &Transition) -> Option<Fault> {
    let (form, output, write) = (submitted.form, submitted.output() + &filling.output(), submitted.write());
    let was_stored = submitted.marked().any(|entry| entry.appears_in(&submitted.stored()));
    let only_asked =
        write.is_none() && !was_stored && submitted.carriers.iter().any(|request| !request.top_level);
    let is_carried = submitted.marked().any(|entry| entry.appears_in(&output));
    if !(is_carried || (write.is_some() && form.plan.sure))
        || only_asked
        || form.plan.search
        // A file may be sent as soon as it is chosen, and the form then waits in vain for its address.
        || (submitted.has_kind("file") && !std::ptr::eq(filling, submitted.now) && filling.was_hindered())
        || submitted.has_kind("password")
    {
        return None;
    }
    // An upload may take several requests, of which we saw only the first.
    let is_cut_short = write.is_some_and(|request| {
        !request.top_level && (request.disposition != Disposition::Sent || request.failed())
    });
    let is_staged = is_cut_short && submitted.has_kind("file");
    let shown = submitted.new_text.concat().to_lowercase();
    let is_lost = |entry: &&FieldEntry| match entry.how {
        _ if entry.aside || entry.appears_in(&output) => false,
        EntryMethod::Upload => {
            let is_used =
                filling.changed(PageChange::FileUsed) || submitted.now.changed(PageChange::FileUsed);
            !is_used
                && write
                    .is_some_and(|request| !request.top_level && (!is_staged || request.body.contains(":{}")))
        }
        _ if is_staged || (write.is_none() && entry.appears_in(&shown)) => false,
        EntryMethod::Type => entry.is_marked(),
        // A choice may be sent as a code, so only a second run with another value tells.
        _ => {
            let is_of_form = write.is_some() || form.plan.action.is_some();
            is_of_form
                && entry.another.is_some()
                && form.ignored.as_ref().is_none_or(|ignored| ignored.contains(&entry.label))
        }
    };
    let lost: Vec<_> = form.entries.iter().filter(is_lost).collect();
    let way = match write.or(submitted.carriers.first().copied()) {
        Some(request) if !was_stored || request.is_write() => {
            format!("{} {}", request.method, request.url.path())
        }
        _ => if was_stored { "what is stored" } else { "what is sent" }.to_owned(),
    };
    let verb = if lost.first()?.how == EntryMethod::Type { "typed into" } else { "chosen for" };
    if !is_carried
        && submitted.marked().next().is_some()
        && write.is_some_and(|request| !request.top_level && !is_hollow(&request.body))
    {
        return Some(Fault::unjudged(
            Expectation::FormDelivers,
            format!("what {way} carries cannot be read"),
        ));
    }
    let labels: Vec<_> = lost.iter().map(|entry| format!("\"{}\"", entry.label)).collect();
    let seen = format!("what was {verb} {} is missing from {way}", text::list(&labels, 4));
    Some(Fault { dependence: Dependence::Nothing, ..Fault::new(Expectation::FormDelivers, seen) })
}

/// Whether a body has keys at most, and no values.
fn is_hollow(body: &str) -> bool {
    let keys = pattern!(r#""\w+"\s*:|\w+=|null|undefined|\[object Object\]|-+WebKitFormBoundary\w+-*"#);
    !keys.replace_all(body, "").contains(char::is_alphanumeric)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::browser::rules::testing::*;

    fn posting(body: &str) -> Vec<Transition> {
        submit(vec![request("POST", "/api", 200, body)], &[])
    }

    #[test]
    fn each_typed_value_must_be_in_what_is_sent() {
        assert_eq!(
            seen(&RULE, posting("name=Test+Person")),
            ["what was typed into \"Mail\" is missing from POST /api"]
        );
        assert_eq!(seen(&RULE, posting("name=Test+Person&mail=tb%40example.com")), NOTHING);
    }

    #[test]
    fn a_form_whose_file_could_not_be_sent_ahead_is_not_judged() {
        let after_upload = |status| {
            let mut transitions = posting("name=Test+Person&mail=tb%40example.com");
            let file = FieldEntry {
                kind: "file".to_owned(),
                value: "cv.png".to_owned(),
                how: EntryMethod::Upload,
                ..FieldEntry::default()
            };
            transitions[1].submission.as_mut().unwrap().entries.push(file);
            transitions[0].effects.push(request("POST", "/files", status, ""));
            seen(&RULE, transitions).len()
        };
        assert_eq!((after_upload(200), after_upload(501)), (1, 0));
    }

    #[test]
    fn a_choice_is_lost_only_if_another_value_sends_the_same() {
        let choosing = |ignored: &[&str]| {
            let mut transitions = posting("name=Test+Person&mail=tb%40example.com&day=2");
            let form = transitions[1].submission.as_mut().unwrap();
            let (label, value, another) = ("Day".to_owned(), "Monday".to_owned(), Some("Friday".to_owned()));
            form.entries.push(FieldEntry {
                label,
                value,
                another,
                how: EntryMethod::Pick,
                ..FieldEntry::default()
            });
            form.ignored = Some(ignored.iter().map(|label| (*label).to_owned()).collect());
            seen(&RULE, transitions)
        };
        assert_eq!(choosing(&["Day"]), ["what was chosen for \"Day\" is missing from POST /api"]);
        assert_eq!(choosing(&[]), NOTHING);
    }
}
