//! Where plans come from, what is wrong with one, and what a change does to it.

use crate::bakery::{self, ENGLISH, FORM};
use crate::support::{Project, page, text};
use crate::{LAYER, table};

fn alias_bomb() -> String {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(", "));
    format!("a0: &a0 [{}]\n{}", "page, ".repeat(2000), (1..12).map(level).collect::<String>())
}

#[test]
fn a_plan_that_cannot_be_read_says_why() {
    let project = Project::new(&[("index.html", &page("Crumb", ""))]);
    let run = project.check(&LAYER);
    let layer = run.layer("conformance");
    assert!(layer["status"] == "skipped" && text(&layer["reason"]).contains("--plan"), "{run}");

    let plans: [(_, Vec<u8>, _); 7] = [
        ("bare.md", "- expect: page-loads\n".repeat(4000).into(), "64 KiB"),
        ("empty.md", " \n".into(), "is empty"),
        ("word.md", b"PK\x03\x04\0\0\0\0".to_vec(), "binary"),
        ("long.md", "A page.\n".repeat(40_000).into(), "256 KiB"),
        ("bomb.yml", alias_bomb().into(), "aliases"),
        ("deep.yml", "[".repeat(5000).into(), "nests"),
        ("torn.yml", "pages:\n  - Home\n bad: [".into(), "line 3 of torn.yml"),
    ];
    for (file, content, cause) in plans {
        project.write(file, content);
        let run = project.check(&["--plan", file, "--layers", "conformance"]);
        let reason = text(&run.assert_status(3).layer("conformance")["reason"]);
        assert!(reason.contains(file) && reason.contains(cause), "{reason}");
    }

    let elsewhere = Project::new(&[("notes.md", "A private page.")]);
    std::os::unix::fs::symlink(elsewhere.path().join("notes.md"), project.path().join("PLAN.md")).unwrap();
    let run = project.check(&LAYER);
    assert!(
        text(&run.assert_status(3).layer("conformance")["reason"]).contains("outside the project"),
        "{run}"
    );
}

#[test]
fn only_the_bases_own_promises_are_preexisting_and_a_removed_one_is_named() {
    let project = bakery::site("", &[ENGLISH[0], ENGLISH[3]], FORM);
    project.write("PLAN.md", "- A working contact form.\n- A blog page.\n- Orders are kept for a week.\n");
    let base = project.commit("Base");
    let plan = "# Plan\r\n- A working contact form.\r\n- A pricing page.\r\n";
    project.write(
        "PLAN.md",
        [0xff, 0xfe].into_iter().chain(plan.encode_utf16().flat_map(u16::to_le_bytes)).collect::<Vec<_>>(),
    );
    project.commit("Change the plan");
    let run = project.check(&["--base", &base, "--layers", "conformance"]);
    run.assert_status(1);
    assert_eq!(table(&run), ["2 broken A working \"contact\" form", "3 broken The page \"pricing\""]);
    let state = |file: &str| {
        run.findings().iter().find(|finding| finding["file"] == file).map(|finding| text(&finding["state"]))
    };
    assert_eq!((state("contact.html"), state("index.html")), (Some("preexisting"), Some("open")), "{run}");
    assert_eq!(
        run.record["notes"][0],
        "This change removes or rewrites 2 promises in PLAN.md: “A blog page.”, “Orders are kept for a week.”."
    );
}

#[test]
fn without_a_browser_nothing_is_kept() {
    let project = Project::new(&[("plan.md", "A home page."), ("index.html", &page("Home", ""))]);
    let run = project.check_with(&LAYER, &[("THIRDBUTTON_BROWSER", "/no/such/browser")]);
    assert_eq!(table(run.assert_status(3)), ["1 not-checked The page \"home\""]);
}
