use super::uncaught_error::is_own;
use crate::driver::observation::{Moment, Snapshot, Transition};
use crate::layers::Rule;
use crate::layers::browser::rule::{Blame, BrowserRule, Dependence, Fault};
use crate::record::script::Expectation;
use crate::record::{Layer, Severity};
use crate::text;

const ABOUT: Rule = Rule {
    id: "blank-page",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A page shows nothing, or only an error screen",
    explanation: "Once it has loaded and its timers have run, the page has no text, picture, canvas or \
        control; or it shows only a few words, beside an error that it logged or from the code that catches one. The \
        finding points at that error. It is reported whichever site layers are selected.\n\n\
        Fix that error, or the script that should draw the page.",
};

pub const RULE: BrowserRule = BrowserRule::new(ABOUT, check);

fn check(moment: Moment) -> Vec<Fault> {
    Vec::from_iter(refusal(moment).or_else(|| emptiness(moment.now())))
}

/// An error status is the links layer's to report, unless a script asks.
fn refusal(moment: Moment) -> Option<Fault> {
    let page = moment
        .now()
        .after
        .address
        .parse::<url::Url>()
        .ok()
        .filter(|_| moment.now().was_asked(&Expectation::PageLoads))?;
    match moment.so_far().iter().rev().find_map(Transition::status)? {
        401 | 403 => {
            Some(Fault::unjudged(Expectation::PageLoads, format!("{} asks for a sign-in", page.path())))
        }
        status @ 400.. => Some(Fault {
            dependence: Dependence::Nothing,
            ..Fault::new(Expectation::PageLoads, format!("{} answers {status}", page.path()))
        }),
        _ => None,
    }
}

fn emptiness(now: &Transition) -> Option<Fault> {
    let is_asked = now.was_asked(&Expectation::PageLoads);
    if now.status().is_some_and(|status| status >= 400) || (now.before.empty && !is_asked) {
        return None;
    }
    let error = now.errors().filter(|error| is_own(error)).min_by_key(|error| !error.logged);
    let seen = match error {
        // After an input, the error itself is the finding.
        Some(_) if !now.is_load() && !is_asked => return None,
        Some(error) if now.after.empty => format!("the page is blank: it throws {}", error.message),
        None if now.after.empty && !now.was_hindered() => match &now.after.busy {
            Some(sign) => format!("the page never finishes loading: it shows only `{sign}`"),
            None => "the page is blank".to_owned(),
        },
        Some(error) if error.logged && now.is_load() && is_error_screen(&now.after) => {
            let shown = now.after.text.iter().max_by_key(|block| block.len())?;
            format!(
                "the page shows only an error screen, \"{}\": it logs {}",
                text::clip(shown, 70),
                error.message
            )
        }
        None if is_error_screen(&now.after) && (is_asked || now.before.apology.is_none()) => {
            format!(
                "the page shows only an error screen, \"{}\"",
                text::clip(now.after.apology.as_ref()?, 70)
            )
        }
        _ => return None,
    };
    let blame = Blame::Code(error.map(|error| error.stack.clone()).unwrap_or_default());
    Some(Fault { blame, ..Fault::new(Expectation::PageLoads, seen) })
}

fn is_error_screen(page: &Snapshot) -> bool {
    page.is_sparse() && page.collections.is_empty() && page.busy.is_none()
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::browser::rules::testing::*;

    #[test]
    fn a_few_words_are_an_error_screen_only_beside_a_caught_error() {
        let page = |effects| vec![Transition { effects, ..load(showing(&["Hoppla"])) }];
        let [fault] = &seen(&RULE, page(vec![error("TypeError: x is undefined", true)]))[..] else {
            panic!()
        };
        assert!(fault.contains("error screen, \"Hoppla\""), "{fault}");
        assert_eq!(seen(&RULE, page(vec![])), NOTHING);
        let swallowed = Snapshot { apology: Some("Hoppla".to_owned()), ..showing(&["Hoppla"]) };
        assert_eq!(seen(&RULE, vec![load(swallowed)]), ["the page shows only an error screen, \"Hoppla\""]);
    }

    #[test]
    fn an_empty_page_is_blank_unless_its_status_says_why() {
        let empty = || load(Snapshot { empty: true, ..showing(&[]) });
        assert_eq!(seen(&RULE, vec![empty()]), ["the page is blank"]);
        let spinning = Snapshot { empty: true, busy: Some("div.spin".to_owned()), ..showing(&[]) };
        assert_eq!(
            seen(&RULE, vec![load(spinning)]),
            ["the page never finishes loading: it shows only `div.spin`"]
        );
        let missing = Request {
            top_level: true,
            status: Some(404),
            ..Request::new("GET", HOME.parse().unwrap(), "Document")
        };
        assert_eq!(
            seen(&RULE, vec![Transition { effects: vec![Effect::Request(Box::new(missing))], ..empty() }]),
            NOTHING
        );
    }
}
