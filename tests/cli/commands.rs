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
fn init_says_what_it_found_and_briefs_agents_once() {
    let project = Project::new(&[
        (
            "package.json",
            r#"{"scripts": {"build": "vite build", "test": "vitest run"}, "dependencies": {"vite": "7", "react": "19"}}"#,
        ),
        ("pnpm-lock.yaml", ""),
        ("netlify.toml", ""),
        ("index.html", ""),
        ("src/Door.jsx", "export default () => <input type={shown ? 'text' : 'password'} />;"),
        ("AGENTS.md", "\u{feff}# Rules\r\nUse pnpm."),
    ]);
    let run = run_in(&project, &["init", "--agents"], &[]);
    for found in ["Vite, React", "pnpm install, then pnpm run build", "src/Door.jsx. Fill in", "Netlify"] {
        assert_has(&run.assert_status(0).stdout, found);
    }
    let config = project.read(".thirdbutton.yml");
    let settings = thirdbutton::config::Settings::parse(
        config
            .replace("# sign-in", "sign-in")
            .replace("# journeys", "journeys")
            .replace("#   ", "  ")
            .as_bytes(),
        "config",
    )
    .unwrap();
    assert!(
        settings.test.as_deref() == Some("pnpm run test") && settings.sign_in_script().is_some(),
        "{config}"
    );
    let workflow: serde_json::Value =
        serde_yaml::from_str(&project.read(".github/workflows/thirdbutton.yml")).unwrap();
    let [cache, check] = [1, 2].map(|step| &workflow["jobs"]["verify"]["steps"][step]["with"]);
    assert!(cache["path"].is_string() && cache["path"] == check["cache"]);
    assert_has(check["same-behaviour"].as_str().unwrap(), "dependabot[bot]");

    let briefed = project.read("AGENTS.md");
    assert!(briefed.starts_with("\u{feff}# Rules\r\nUse pnpm.\r\n\r\n## Checking"), "{briefed}");
    project.write("src/db.js", "import { createClient } from '@supabase/supabase-js';");
    assert_has(&run_in(&project, &["init", "--agents"], &[]).stdout, "Test users sign up by themselves");
    assert_eq!(project.read("AGENTS.md"), briefed);
}

#[test]
fn the_demos_pull_request_is_caught_explained_and_repaired() {
    let mut command = thirdbutton();
    command.arg("demo");
    let run = Run::with_out(command);
    let sample = run.assert_status(0).stdout.lines().find_map(|line| line.strip_prefix("Sample: ")).unwrap();
    let branch = run.record["repair"]["branch"].as_str().unwrap();
    assert_eq!(Project::new(&[]).git(&["-C", sample, "rev-parse", branch]), run.record["repair"]["commit"]);
    std::fs::remove_dir_all(sample).unwrap();
    assert!(run.record["verdict"] == "fail" && run.record["repair"]["verdict"] == "pass", "{run}");
    assert!(!run.stdout.contains('\u{1b}'), "piped output is plain");

    // The button rests while the basket is empty, so its script must fill that first.
    assert_eq!(run.findings().iter().filter(|it| it["layer"] == "browser").count(), 1, "{run}");
    let evidence = &run.only("dead-control")["evidence"];
    assert_has(evidence["changed_line"]["code"].as_str().unwrap(), "emptyBasket()");
    let [opening, filling, _, ending] = &evidence["film"].as_array().unwrap()[..] else {
        panic!("{evidence}")
    };
    assert!(opening["head"]["requests"][0].as_str().unwrap().starts_with("GET /"));
    assert_has(filling["step"].as_str().unwrap(), "Add a tin");
    assert!(run.out(filling["base"]["picture"].as_str().unwrap()).is_file());
    assert!(ending["base"]["failure"].is_null() && ending["head"]["failure"].is_string());
    for line in ["step: 3. Click the button \"Empty", "expected: something to happen", "got: nothing happens"]
    {
        assert_has(&run.stdout, line);
    }
    let read = |name| std::fs::read_to_string(run.out(name)).unwrap();
    assert_has(&read("report.html"), "alt=\"Base, after this step\"");
    assert!(read("report.md").len() < 4000);
}
