//! `--changed`: what it compares with, what it leaves out, and what it keeps.

use serde_json::Value;

use crate::assert_has;
use crate::support::{Project, Run, page};

const COUNTER: &str = "let count = 0;\nconst show = () => { document.querySelector('output').value = count; };\n\
    document.querySelector('button').onclick = () => { count += 1; show(); };\n";

fn built_shop() -> Project {
    let counter = |title, script| {
        let body = format!(
            "<a href=\"index.html\">Home</a><button>Add</button><output>0</output><script src=\"{script}\"></script>"
        );
        page(title, &body)
    };
    let project = Project::new(&[
        (".thirdbutton.yml", "build: mkdir dist && cp *.html *.js dist\nsite: dist\n"),
        ("index.html", &page("Shop", "<a href=\"tea.html\">Tea</a> <a href=\"cups.html\">Cups</a>")),
        ("tea.html", &counter("Tea", "tea.js")),
        ("cups.html", &counter("Cups", "cups.js")),
        ("tea.js", COUNTER),
        ("cups.js", COUNTER),
    ]);
    project.commit("Open the shop");
    project
}

#[test]
fn it_keeps_to_the_edit_and_a_kept_or_damaged_base_gives_the_same_verdict() {
    let (project, cache) = (built_shop(), Project::open_to_all());
    let check = || {
        let args = ["--changed", "--layers", "browser", "--format", "json"];
        project.check_with(&args, &[("XDG_CACHE_HOME", cache.path().to_str().unwrap())])
    };
    let used_kept_base = |run: &Run| run.stderr.contains("Using the kept build of the base");
    project.replace("tea.js", ".onclick", ".onClick");

    let first = check();
    assert_eq!(first.errors(), ["dead-control tea.html:2"], "{first}");
    assert_eq!(serde_json::from_str::<Value>(&first.stdout).unwrap(), first.record);
    assert_eq!(first.record["base"], project.git(&["rev-parse", "HEAD"]));
    assert_has(&first.layer("browser")["not_covered"].to_string(), "did not use: /, /cups.html");
    assert!(!used_kept_base(&first));

    project.commit("Break the tea page");
    project.git(&["checkout", "-q", "-b", "work"]);
    project.git(&["branch", "-f", "main", "HEAD~1"]);
    let second = check();
    assert!(second.errors() == first.errors() && used_kept_base(&second), "{second}");

    // With the fault in the base too, it would count as old.
    let kept = cache.path().join("thirdbutton/projects").read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::write(kept.join("base/project/dist/tea.js"), project.read("tea.js")).unwrap();
    let third = check();
    assert!(third.errors() == first.errors() && !used_kept_base(&third), "{third}");
}

#[test]
fn it_needs_something_to_compare_with() {
    let project = Project::new(&[("index.html", &page("Shop", ""))]);
    assert_has(&project.check(&["--changed"]).assert_status(2).stderr, "Run `git init`");
    project.commit("Start");
    project.git(&["branch", "-m", "solo"]);
    assert_has(&project.check(&["--changed"]).assert_status(2).stderr, "Name one in --base");
}
