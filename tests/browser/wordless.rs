//! The fixtures again, with every label in no language.

use regex::{Captures, Regex};

use crate::games::game;
use crate::marked;
use crate::support::Project;

fn scramble(label: &str) -> String {
    let rotated = |c: char| {
        let first = if c.is_ascii_uppercase() { b'A' } else { b'a' };
        char::from(first + (c as u8 - first + 13) % 26)
    };
    let pieces = Regex::new(r"\$\{[^}]*\}|NaN|undefined|Enter|Arrow\w+|([A-Za-z]+)").unwrap();
    let piece = |found: &Captures| {
        found.get(1).map_or(found[0].to_owned(), |word| word.as_str().chars().map(rotated).collect())
    };
    pieces.replace_all(label, piece).into_owned()
}

/// Scrambles the text of each page, what its attributes say, and the sentences that its scripts write.
fn wordless(project: Project) -> Project {
    let text =
        Regex::new(r#"(?s)<script.*?</script>|<style.*?</style>|<!--.*?-->|<(?:"[^"]*"|[^>])*>|([^<]+)"#)
            .unwrap();
    let quoted =
        Regex::new(r#"(aria-label="|placeholder="|title=")([^"]+)|(['`])([A-Z][a-z][^'`\n]*)"#).unwrap();
    for entry in std::fs::read_dir(project.path()).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        if file.ends_with(".wav") {
            continue;
        }
        let label = |found: &Captures| {
            let at = if found.get(1).is_some() { 1 } else { 3 };
            format!("{}{}", &found[at], scramble(&found[at + 1]))
        };
        let mut source = quoted.replace_all(&project.read(&file), label).into_owned();
        if file.ends_with(".html") {
            let node =
                |found: &Captures| found.get(1).map_or(found[0].to_owned(), |text| scramble(text.as_str()));
            source = text.replace_all(&source, node).into_owned();
        }
        project.write(&file, source);
    }
    project
}

#[test]
fn broken_controls_and_forms_give_the_same_findings() {
    let controls = wordless(Project::fixture("controls-broken"));
    assert!(!controls.read("dead.html").contains("Unwired"));
    let by_label = ["theme.onclick", "copy.onclick", "report.onclick", "start.onclick"]
        .map(|code| format!("wrong-effect labels.html:{}", controls.line_of("labels.html", code)));
    for project in [controls, wordless(Project::fixture("forms-broken"))] {
        let mut expected = marked(&project);
        expected.retain(|mark| !by_label.contains(mark));
        let run = project.check(&["--layers", "browser"]);
        assert_eq!(run.errors(), expected, "{run}");
    }
}

#[test]
#[ignore = "long play or a long page: make test-slow"]
fn working_controls_forms_and_games_stay_quiet() {
    for fixture in ["controls-working", "forms-working", "games"] {
        wordless(Project::fixture(fixture)).check(&["--layers", "browser"]).assert_quiet();
    }
}

#[test]
#[ignore = "long play or a long page: make test-slow"]
fn broken_games_give_the_same_findings() {
    let dead_keys = ("catcher.js", "held[event.key] = true;", "held.last = event.key === 'ArrowLeft';");
    let cut_score = ("catcher.js", "`Score: ${score}`", "'Score: 0'");
    let no_gain = ("catcher.js", "value = 0.2", "value = 0");
    for (page, cuts, expected) in [
        (
            "catcher.html",
            &[dead_keys, cut_score, no_gain][..],
            &["ignored-input", "no-sound", "stuck-score"][..],
        ),
        (
            "idle.html",
            &[("layout.js", "kiosk: false", "kiosk: true"), ("idle.js", "mine.drills += 1;", "")],
            &["no-sound", "useless-upgrade"],
        ),
    ] {
        let run = wordless(game(page, cuts)).check(&["--layers", "browser"]);
        let rules: Vec<_> =
            run.errors().iter().map(|error| error.split(' ').next().unwrap().to_owned()).collect();
        assert_eq!(rules, expected, "{run}");
    }
}
