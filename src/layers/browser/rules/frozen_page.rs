use crate::driver::observation::Moment;
use crate::layers::Rule;
use crate::layers::browser::rule::{BrowserRule, Dependence, Fault};
use crate::record::script::Expectation;
use crate::record::{Layer, Severity};

const ABOUT: Rule = Rule {
    id: "frozen-page",
    layer: Layer::Browser,
    severity: Severity::Error,
    summary: "A page stops responding or crashes its tab",
    explanation: "Loading it, or pressing a control, blocks the page for 15 seconds or crashes it, twice over. \
        The usual cause is a loop that never ends.\n\n\
        Give the loop a way out.",
};

pub const RULE: BrowserRule = BrowserRule { reads_halts: true, ..BrowserRule::new(ABOUT, check) };

fn check(moment: Moment) -> Vec<Fault> {
    let halt = moment.now().halt.as_ref().filter(|halt| halt.is_freeze());
    let expectation = if moment.now().is_load() { Expectation::PageLoads } else { Expectation::NoError };
    Vec::from_iter(
        halt.map(|halt| Fault { dependence: Dependence::Rows, ..Fault::new(expectation, halt.reason()) }),
    )
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::layers::browser::rules::testing::*;

    #[test]
    fn a_hung_page_is_frozen_and_a_lost_browser_is_not() {
        use crate::driver::DriverError::{BrowserGone, Hung};
        let halted =
            |error| vec![Transition { halt: Some(Halt::Driver(error)), ..click(button("Spin"), vec![]) }];
        assert_eq!(seen(&RULE, halted(Hung)), ["the page stopped responding"]);
        assert_eq!(seen(&RULE, halted(BrowserGone)), NOTHING);
    }
}
