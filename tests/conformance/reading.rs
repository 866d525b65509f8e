//! What is read from a plan with no model.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use thirdbutton::layers::conformance::claim::{Claim, PageName, Part};
use thirdbutton::layers::conformance::reader::{Genre, Reading, read};
use unicode_normalization::UnicodeNormalization;

fn cases() -> Vec<(String, &'static str)> {
    let lines = include_str!("sentences.txt").lines().filter(|line| !line.starts_with("//"));
    let cases = lines.filter_map(|line| line.rsplit_once(" =>"));
    cases.map(|(plan, expected)| (plan.replace('¶', "\n"), expected.trim())).collect()
}

fn short(claim: &Claim) -> String {
    let page = |page: &PageName| page.name.iter().chain(&page.path).cloned().collect::<Vec<_>>().join(" ");
    let part = |kind: &str, part: &Part, fields: &[String]| {
        let fields = if fields.is_empty() { String::new() } else { format!("({})", fields.join(", ")) };
        let place = part.page.as_ref().map(|at| format!("@{}", page(at))).unwrap_or_default();
        thirdbutton::text::one_line(&format!("{kind} {} {fields} {place}", part.name))
    };
    match claim {
        Claim::Page { page: name, .. } => format!("page {}", page(name)),
        Claim::PageCount { .. } => claim.to_string(),
        Claim::Text(text) => part("text", text, &[]),
        Claim::Form { part: form, fields } => part("form", form, fields),
        Claim::Button { part: button, works } => {
            part(if *works { "working button" } else { "button" }, button, &[])
        }
        Claim::Section(section) => part("section", section, &[]),
        Claim::Sound => "sound".to_owned(),
        Claim::Score => "score".to_owned(),
        Claim::Script(script) => format!("script of {}", script.steps.len()),
    }
}

fn summary(reading: &Reading) -> String {
    let mut parts = Vec::new();
    for statement in &reading.statements {
        let mark = |in_passing| if in_passing { "~" } else { "" };
        parts.extend(
            statement
                .claims
                .iter()
                .map(|stated| format!("{}{}", mark(stated.in_passing), short(&stated.claim))),
        );
        parts.extend((!statement.unread.is_empty()).then(|| "?".to_owned()));
    }
    parts.join("; ")
}

fn summary_of(plan: &str, genre: Genre) -> String {
    summary(&read(plan, genre, "").unwrap())
}

#[test]
fn reads_what_is_explicit_and_nothing_else() {
    let mut wrong = Vec::new();
    for (plan, expected) in cases() {
        let found = summary_of(&plan, Genre::Text);
        if found != expected {
            wrong.push(format!("{plan:?}\n  expected {expected}\n  found    {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn case_accents_spacing_and_line_ends_change_nothing() {
    for (plan, _) in cases() {
        let expected = summary_of(&plan, Genre::Text).to_lowercase();
        let variants = [
            plan.to_uppercase(),
            plan.to_lowercase(),
            plan.nfd().collect(),
            format!("\u{feff}{}\r\n", plan.replace('\n', "\r\n")),
            plan.replace('\n', " \r"),
            plan.replace(' ', "\u{a0}"),
            plan.replace(' ', "  "),
            format!("> {}", plan.replace('\n', "\n> ")),
            format!("\n\n    {}", plan.replace('\n', "\n    ")),
        ];
        for variant in variants {
            assert_eq!(summary_of(&variant, Genre::Text).to_lowercase(), expected, "{variant:?}");
        }
    }
}

#[test]
fn a_claim_cites_its_own_line_of_a_wrapped_paragraph() {
    let plan = "# Plan\n\nThe site that we are building for the bakery has four pages: Home, About,\nMenu and Contact.";
    let reading = read(plan, Genre::Text, "").unwrap();
    let cited: Vec<_> =
        reading.statements[0].claims.iter().map(|stated| (stated.line, stated.quote.as_str())).collect();
    assert_eq!(cited, [(3, "four pages"), (3, "Home"), (3, "About"), (4, "Menu"), (4, "Contact")]);
}

#[test]
fn reads_yaml() {
    let plan = "\
pages:
  - Home
  - name: Contact
    path: /contact
    form: contact
    text: Write to us
  - {name: Blog, status: later}
buttons: [Order now, \"Subscribe\"]
out_of_scope:
  - A shop page
promises:
  - A modern look
  - name: The total follows the quantity
    steps:
      - click: Add
      - expect: {number-rises: Total}
sound: false
";
    let reading = read(plan, Genre::Yaml, "").unwrap();
    assert_eq!(
        summary(&reading),
        "page Home; page Contact /contact; form contact @Contact /contact; text Write to us @Contact /contact; ?; \
         button Order now; button Subscribe; ?; script of 2"
    );
    let lines: Vec<_> = reading.statements.iter().map(|statement| statement.line).collect();
    assert_eq!(lines, [2, 3, 5, 6, 7, 8, 8, 12, 13]);

    let fenced = "# Plan\n\n```yaml\n- click: Add\n- expect: {text: Added}\n```\n";
    assert_eq!(summary_of(fenced, Genre::Text), "script of 2");
    let misspelt = read(&fenced.replace("click", "clik"), Genre::Text, "").unwrap_err();
    assert!(misspelt.line == 4 && misspelt.cause.contains("clik"), "{misspelt:?}");
}

#[test]
fn a_templates_boilerplate_is_no_promise() {
    let template = "## Summary\nDescribe the change here.\n- [ ] Every page has a search form\n";
    let description = "## Summary\nDescribe the change here.\nAdds a pricing page.\nCloses #12\n\
        - [x] Every page has a search form\n- [ ] A blog page\n- [x] I have added tests\n\
        ## Checklist\n- [x] My code follows the style of the about page\n## How to test\nOpen /staging.html\n";
    assert_eq!(summary(&read(description, Genre::Description, template).unwrap()), "page pricing");
    assert_eq!(summary_of("## Acceptance\n- [ ] A blog page", Genre::Issue), "page blog");
}

fn plans() -> impl Strategy<Value = String> {
    let mut pieces: Vec<String> =
        cases().iter().flat_map(|(plan, _)| plan.split_inclusive([' ', '\n'])).map(String::from).collect();
    pieces.extend(
        ["\n", "\n- ", "\n## ", " | ", "(", ")", ": ", "\"", "`", "/", ", ", "\r"]
            .repeat(25)
            .into_iter()
            .map(String::from),
    );
    let piece = prop_oneof![30 => prop::sample::select(pieces), 1 => any::<String>()];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_is_read_and_cites_lines_that_it_has(plan in plans()) {
        let lines = 1..=plan.matches(['\n', '\r']).count() as u32 + 1;
        for genre in [Genre::Text, Genre::Yaml, Genre::Description] {
            let Ok(reading) = read(&plan, genre, "") else { continue };
            for statement in reading.statements {
                prop_assert!(lines.contains(&statement.line) && !statement.quote.is_empty());
                prop_assert!(statement.claims.iter().all(|stated| lines.contains(&stated.line) && !stated.quote.is_empty()));
            }
        }
    }

    #[test]
    fn nothing_out_of_scope_is_a_promise(plan in plans()) {
        let plan = format!("# Plan\n## Out of scope\n### Ideas\n{}", plan.replace(['#', '=', '-', '_', '|', ':'], ""));
        prop_assert_eq!(summary_of(&plan, Genre::Text), "");
    }
}

/// Prints what is read from each `instruction` of a JSON Lines file, such as WebGen-Bench's.
#[test]
#[ignore = "needs PLANS, the path of a file that is not part of the project"]
fn a_collection_of_plans_is_read_in_its_own_words() {
    let collection = std::fs::read_to_string(std::env::var("PLANS").unwrap()).unwrap();
    let (mut statements, mut claims) = (0, 0);
    for (number, line) in collection.lines().enumerate() {
        let plan: serde_json::Value = serde_json::from_str(line).unwrap();
        let plan = plan["instruction"].as_str().unwrap();
        for statement in read(plan, Genre::Text, "").unwrap().statements {
            statements += 1;
            for stated in statement.claims {
                claims += 1;
                assert!(
                    stated.quote.split(|c: char| !c.is_alphanumeric()).all(|word| plan.contains(word)),
                    "{stated:?}"
                );
                println!("{}: {} <- {}", number + 1, stated.claim, statement.quote);
            }
        }
    }
    println!("{} plans, {statements} statements, {claims} claims", collection.lines().count());
}
