//! `.thirdbutton.yml`: what it accepts, and what it says about the rest.

use crate::support::Project;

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

#[test]
fn what_only_looks_like_a_space_is_named() {
    for config in ["severity:\n\tdead-link: warning\n", "offline: true\nbudget:\u{a0}90\nmax-pages: 5\n"] {
        assert!(refusal(config).contains("needs plain spaces"), "{}", refusal(config));
    }
}

#[test]
fn bombs_are_refused() {
    let levels = (1..30).map(|level| format!("  - &a{level} [{}]\n", format!("*a{}, ", level - 1).repeat(9)));
    assert!(
        refusal(&format!("build:\n  - &a0 [x]\n{}", levels.collect::<String>())).contains(".thirdbutton.yml")
    );
    let steps =
        format!("journeys:\n  - &j {{steps: [&s {{go: {}}}{}]}}\n", "x".repeat(20_000), ", *s".repeat(80));
    assert!(refusal(&format!("{steps}{}", "  - *j\n".repeat(1500))).contains("aliases"));
    assert!(refusal(&format!("avoid: {}", "[".repeat(30_000))).contains("nests brackets"));
    assert!(refusal(&"# filler\n".repeat(8000)).contains("larger than 64 KiB"));
}

#[test]
fn a_rule_that_does_not_exist_is_named() {
    let project =
        Project::new(&[(".thirdbutton.yml", "severity: {dead-lnk: warning}\n"), ("app.js", "let a;\n")]);
    let notes = project.check(&["--layers", "security"]).assert_status(0).record["notes"].to_string();
    assert!(notes.contains("`dead-lnk`, which is no rule. Did you mean `dead-link`?"), "{notes}");
}

#[test]
fn the_file_may_be_saved_as_any_editor_saves_it() {
    let config = "# Café\r\nlayers: [security]\r\nreport-only: true\r\nbudget: 90 \r\n";
    let utf16: Vec<u8> = format!("\u{feff}{config}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{config}").into_bytes(), utf16, config.replace('\n', "").into_bytes()] {
        let project = Project::new(&[("app.js", "let a;\n")]);
        project.write(".thirdbutton.yml", bytes);
        let run = project.check(&[]);
        assert!(
            run.assert_status(0).record["report_only"] == true && run.layer("review")["status"] == "skipped",
            "{run}"
        );
    }
}
