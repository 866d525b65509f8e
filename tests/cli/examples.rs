//! Each rule's example in the manual fires.

use pulldown_cmark::{Event, Parser, Tag};
use thirdbutton::layers::{Rule, rules};
use thirdbutton::report::rules::example;

use crate::support::Project;

/// False if the example cannot be tried here.
fn assert_fires(rule: &Rule) -> bool {
    let example = example(rule).unwrap_or_else(|| panic!("examples/rules has no {}.md", rule.id));
    if example.contains("\nThis needs ") {
        return false;
    }
    let project = Project::new(&[]);
    let mut args = vec!["--layers".to_owned(), rule.layer.to_string()];
    let (mut named, mut events) = (String::new(), Parser::new(example));
    while let Some(event) = events.next() {
        match event {
            Event::Text(text)
                if text.starts_with("The change") && !args.contains(&"--base=HEAD".to_owned()) =>
            {
                project.commit("Start");
                args.push("--base=HEAD".to_owned());
            }
            Event::Code(flag) if flag.starts_with("--") => args.push(flag.to_string()),
            Event::Code(path) => named = path.to_string(),
            Event::Start(Tag::CodeBlock(kind)) => {
                let text = |event| if let Event::Text(text) = event { Some(text.to_string()) } else { None };
                let code: String = events.by_ref().map_while(text).collect();
                let side =
                    |sign| Vec::from_iter(code.lines().filter_map(|line| line.strip_prefix(sign))).join("\n");
                match format!("{kind:?}").contains("\"diff\"") {
                    true => project.replace(&named, &side('-'), &side('+')),
                    false => project.write(&named, &code),
                }
            }
            _ => {}
        }
    }
    if !project.path().join(".git").exists() {
        project.commit("Start");
    }
    let run = project.check(&Vec::from_iter(args.iter().map(String::as_str)));
    assert!(!run.of_rule(rule.id).is_empty(), "{} does not fire\n{run}", rule.id);
    true
}

#[test]
fn every_rule_has_an_example_and_those_of_review_fire() {
    assert_eq!(Vec::from_iter(rules().filter(|rule| example(rule).is_none()).map(|rule| rule.id)), [""; 0]);
    let quick = |rule: &&Rule| rule.layer.as_str() == "review" && rule.id != "failed-migration";
    assert!(rules().filter(quick).filter(|rule| assert_fires(rule)).count() > 5);
}

#[test]
#[ignore = "starts a browser for most rules: make test-examples"]
fn all_examples_fire() {
    let wanted = std::env::var("RULE").unwrap_or_default();
    assert!(rules().filter(|rule| rule.id.contains(&wanted)).filter(|rule| assert_fires(rule)).count() > 0);
}
