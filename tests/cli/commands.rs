//! `explain`, `init`, `doctor` and `demo`.

use crate::support::{Project, Run, page, thirdbutton};
use crate::{assert_has, run_in};

#[test]
fn explain_knows_our_rules_and_axes() {
    let nowhere = Project::new(&[]);
    let listing = run_in(&nowhere, &["explain"], &[]).stdout;
    thirdbutton::layers::rules().for_each(|rule| assert_has(&listing, rule.id));
    assert_has(
        &run_in(&nowhere, &["explain", "Color-Contrast"], &[]).assert_status(0).stdout,
        "(accessibility, error)",
    );
    assert_has(
        &run_in(&nowhere, &["explain", "dead-lnk"], &[]).assert_status(2).stderr,
        "Did you mean `dead-link`?",
    );
}

#[test]
fn init_fits_the_project_and_replaces_nothing() {
    let project = Project::new(&[("apps/web/index.html", &page("Shop", "")), ("apps/web/vercel.json", "{}")]);
    project.commit("Start");
    run_in(&project, &["init", "apps/web", "--action", "acme/thirdbutton@v1"], &[]).assert_status(0);
    let workflow: serde_json::Value =
        serde_yaml::from_str(&project.read(".github/workflows/thirdbutton-apps-web.yml")).unwrap();
    let step = &workflow["jobs"]["verify"]["steps"][1];
    assert_eq!([&step["uses"], &step["with"]["working-directory"]], ["acme/thirdbutton@v1", "apps/web"]);
    assert_has(step["with"]["preview-headers"].as_str().unwrap(), "x-vercel-protection-bypass: ${{ secrets.");
    project.check(&["apps/web", "--layers", "security"]).assert_quiet();

    project.write("apps/web/.thirdbutton.yml", "budget: 5\n");
    assert_has(&run_in(&project, &["init", "apps/web"], &[]).stdout, "Kept apps/web/.thirdbutton.yml");
    assert_eq!(project.read("apps/web/.thirdbutton.yml"), "budget: 5\n");
}

#[test]
fn doctor_tries_each_part_and_names_what_is_wrong() {
    let project = Project::new(&[("index.html", &page("Shop", ""))]);
    let well = run_in(&project, &["doctor", "--offline"], &[]);
    for part in ["✓ git", "✓ browser", "✓ sound", "✓ chromedriver", "✓ backend", "- model", "✓ preview"]
    {
        assert_has(&well.stdout, part);
    }
    well.assert_status(0);

    let refusing = crate::support::Server::start(
        axum::Router::new().fallback(async || axum::http::StatusCode::UNAUTHORIZED),
    );
    let args = [
        "doctor",
        "--offline",
        "--url",
        &refusing.url,
        "--model",
        "openai/any",
        "--model-url",
        &refusing.url,
    ];
    let unwell = run_in(&project, &args, &[("THIRDBUTTON_BROWSER", "/no/such/browser")]);
    for part in ["✗ browser", "THIRDBUTTON_BROWSER", "✗ model", "✗ preview"] {
        assert_has(&unwell.assert_status(3).stdout, part);
    }
}

#[test]
fn the_demo_finds_faults_and_puts_fixes_on_a_side_branch() {
    let mut command = thirdbutton();
    command.arg("demo");
    let run = Run::with_out(command);
    let sample = run.assert_status(0).stdout.lines().find_map(|line| line.strip_prefix("Sample: ")).unwrap();
    let branch = run.record["repair"]["branch"].as_str().unwrap();
    assert_eq!(Project::new(&[]).git(&["-C", sample, "rev-parse", branch]), run.record["repair"]["commit"]);
    assert!(run.record["verdict"] == "fail" && !run.errors().is_empty(), "{run}");
    assert!(!run.stdout.contains('\u{1b}'), "piped output is plain");
    assert_has(&std::fs::read_to_string(run.out("report.html")).unwrap(), "<img src=\"data:image/");
    std::fs::remove_dir_all(sample).unwrap();
}
