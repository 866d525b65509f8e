//! The manual, the schema and action.yml say what the code does.

use std::path::PathBuf;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use serde_json::Value;
use thirdbutton::config::Settings;
use thirdbutton::github::INPUTS;
use thirdbutton::record::{Script, script::Step};

use crate::{assert_has, repository};

fn read(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap()
}

fn pages() -> Vec<PathBuf> {
    let docs = repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain(["README.md", "CONTRIBUTING.md"].map(repository))
        .collect()
}

#[test]
fn generated_files_are_current() {
    let schema = serde_json::to_string_pretty(&Settings::json_schema()).unwrap() + "\n";
    for (path, content) in
        [("thirdbutton.schema.json", schema), ("docs/rules.md", thirdbutton::report::rules::manual())]
    {
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(repository(path), &content).unwrap();
        }
        assert!(read(path) == content, "{path} is out of date. Run `make docs`.");
    }
}

#[test]
fn every_setting_input_and_flag_is_described() {
    let manual = read("docs/configuration.md");
    let schema = Settings::json_schema();
    schema["properties"].as_object().unwrap().keys().for_each(|key| assert_has(&manual, &format!("`{key}")));
    INPUTS.iter().for_each(|input| assert_has(&manual, &format!("`{input}`")));
    let help = crate::run_in(&crate::support::Project::new(&[]), &["check", "--help"], &[]).stdout;
    let flags =
        help.lines().filter_map(|line| line.split_whitespace().next()).filter(|word| word.starts_with("--"));
    flags.for_each(|flag| assert_has(&manual, &format!("`{}", flag.trim_end_matches(','))));

    let action: Value = serde_yaml::from_str(&read("action.yml")).unwrap();
    assert_eq!(action["inputs"].as_object().unwrap().keys().collect::<Vec<_>>(), INPUTS);
}

/// Checks each use of the action below `yaml`, and counts them.
fn uses_of_the_action(yaml: &Value) -> usize {
    if yaml["uses"].as_str().is_some_and(|action| action.contains("/thirdbutton@")) {
        let inputs = yaml["with"].as_object().into_iter().flat_map(|inputs| inputs.keys());
        inputs.for_each(|input| assert!(INPUTS.contains(&input.as_str()), "there is no input `{input}`"));
        return 1;
    }
    let below = yaml
        .as_array()
        .into_iter()
        .flatten()
        .chain(yaml.as_object().into_iter().flat_map(|fields| fields.values()));
    below.map(uses_of_the_action).sum()
}

#[test]
fn every_yaml_example_is_a_valid_workflow_config_script_or_plan() {
    let schema = jsonschema::validator_for(&Settings::json_schema()).unwrap();
    let check = |example: &str, page: &str| {
        let yaml: Value =
            serde_yaml::from_str(example).unwrap_or_else(|error| panic!("{page}: {error}\n{example}"));
        let is_script =
            Script::from_yaml::<Vec<Step>>(example).is_ok() || Script::from_yaml::<Script>(example).is_ok();
        let is_plan =
            page == "plans.md" && Script::from_yaml::<Vec<Script>>(&yaml["checks"].to_string()).is_ok();
        if uses_of_the_action(&yaml) == 0 && !is_script && !is_plan {
            Settings::parse(example.as_bytes(), page).unwrap_or_else(|error| panic!("{error}\n{example}"));
            schema
                .validate(&yaml)
                .unwrap_or_else(|error| panic!("{page}: the schema says {error}\n{example}"));
        }
    };
    ["src/cli/templates/workflow.yml", "tests/fixtures/config-v1.yml"]
        .into_iter()
        .for_each(|file| check(&read(file), file));
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let mut events = Parser::new(&text);
        while let Some(event) = events.next() {
            if matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) if &*language == "yaml")
            {
                let lines = events.by_ref().map_while(|event| {
                    if let Event::Text(text) = event { Some(text.to_string()) } else { None }
                });
                check(&lines.collect::<String>(), &page.file_name().unwrap().to_string_lossy());
            }
        }
    }
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let anchor = |heading: &str| {
        heading.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for page in pages() {
        for event in Parser::new(&std::fs::read_to_string(&page).unwrap()) {
            let Event::Start(Tag::Link { dest_url: link, .. } | Tag::Image { dest_url: link, .. }) = event
            else {
                continue;
            };
            let (file, fragment) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || {
                let text = std::fs::read_to_string(&target).unwrap();
                text.lines()
                    .filter(|line| line.starts_with('#'))
                    .any(|line| anchor(line.trim_start_matches(['#', ' '])) == fragment)
            };
            assert!(
                link.contains("://") || (target.exists() && (fragment.is_empty() || has_heading())),
                "{}: {link}",
                page.display()
            );
        }
    }
}

#[test]
fn the_release_builds_both_architectures_on_current_runners() {
    let workflow: Value = serde_yaml::from_str(&read(".github/workflows/release.yml")).unwrap();
    for job in ["binaries", "images"] {
        let builds = workflow["jobs"][job]["strategy"]["matrix"]["include"].as_array().unwrap();
        let runners = Vec::from_iter(builds.iter().map(|build| build["runner"].as_str().unwrap()));
        assert_eq!(runners, ["ubuntu-24.04", "ubuntu-24.04-arm"], "{job}");
    }
}

#[test]
fn the_actions_icon_is_not_one_that_github_omits() {
    let action: Value = serde_yaml::from_str(&read("action.yml")).unwrap();
    let omitted = "coffee columns divide divide-circle divide-square frown hexagon key meh mouse-pointer smile tool x-octagon";
    assert!(omitted.split(' ').all(|icon| icon != action["branding"]["icon"].as_str().unwrap()));
}
