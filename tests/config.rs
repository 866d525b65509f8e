//! `.thirdbutton.yml`: what it accepts, and what it says about the rest.

mod support;

use support::Project;

fn refusal(config: &str) -> String {
    let run = Project::new(&[(".thirdbutton.yml", config)]).check(&[]);
    run.assert_status(2);
    run.stderr
}

#[test]
fn an_unknown_key_names_its_line_and_the_nearest_key() {
    let message = refusal("budget: 10\n\nlayres: [links]\n");
    assert!(
        message.contains(".thirdbutton.yml, line 3: unknown key `layres`. Did you mean `layers`?"),
        "{message}"
    );
}

#[test]
fn a_misspelling_deep_in_a_journey_is_found() {
    let message = refusal("journeys:\n  - steps:\n      - go: /\n      - click:\n          nmae: Save\n");
    assert!(message.contains("line 5: unknown key `nmae`. Did you mean `name`?"), "{message}");
    let message = refusal("journeys:\n  - steps:\n      - go: /\n      - clik: Save\n");
    assert!(message.contains("line 4: unknown value `clik`. Did you mean `click`?"), "{message}");
}

#[test]
fn a_journey_that_cannot_fail_is_refused() {
    assert!(
        refusal("journeys:\n  - name: buy\n    steps: [{click: Buy}]\n").contains("`buy` expects nothing")
    );
}
