//! `replay`, and the Playwright tests that it exports.

use std::process::Command;

use serde_json::json;

use crate::support::{Project, Run, page, text};
use crate::{assert_has, repository, run_in};

fn replay(run: &Run, id: &str, more: &[&str]) -> Run {
    let elsewhere = Project::new(&[("index.html", &page("Another site", ""))]);
    run_in(&elsewhere, &[&["replay", run.out("").to_str().unwrap(), id], more].concat(), &[])
}

#[test]
fn a_finding_with_no_script_is_looked_for_again_in_the_project_that_was_checked() {
    let body = "<a href=\"gone.html\">Tea</a><button onclick=\"more.hidden = false\">More</button>\n\
        <div id=\"more\" hidden><input type=\"text\"><button onclick=\"more.hidden = true\">Less</button></div>";
    let project = Project::new(&[("index.html", &page("Shop", body))]);
    let run = project.check(&[]);
    let [link, label] = ["dead-link", "label"].map(|rule| text(&run.only(rule)["id"]));
    assert_has(
        &run.stdout,
        &format!("check again: thirdbutton replay {} {label}", run.out("record.json").display()),
    );
    assert_has(&replay(&run, label, &[]).assert_status(1).stdout, "It still fails. index.html:3");
    replay(&run, link, &[]).assert_status(1);
    assert_has(&replay(&run, label, &["--export", "playwright"]).stdout, ".withRules(\"label\")");
    assert_has(
        &replay(&run, link, &["--export", "playwright"]).assert_status(2).stderr,
        "Leave out --export",
    );

    project.replace("index.html", "type=\"text\"", "aria-label=\"Name\"");
    replay(&run, label, &[]).assert_status(0);
    drop(project);
    assert_has(&replay(&run, label, &[]).assert_status(2).stderr, "which is gone");
}

const SHOP: &str = r##"<ul><li>Tea <button>Remove</button></li><li>Cups <button>Remove</button></li></ul>
<p>Total <b id="total">1.000,50</b></p><button id="add">Add</button>
<form><label>Name <input name="name"></label><label>Size <select><option>S</option><option>L</option></select></label>
<button>Send</button></form>
<script>
const works = !location.host.startsWith('localhost');
let sum = 1000.5;
add.onclick = () => { if (works) total.textContent = (sum += 1).toLocaleString('de', { minimumFractionDigits: 2 }); };
document.querySelectorAll('li button').forEach((button) => (button.onclick = () => (works ? button.parentNode : document.querySelector('li')).remove()));
document.forms[0].onsubmit = (event) => { event.preventDefault(); localStorage.name = works ? event.target.name.value : nothing; };
</script>"##;

/// The page works at 127.0.0.1, and is broken at localhost.
#[test]
fn an_exported_test_passes_where_the_site_works_and_fails_where_it_does_not() {
    let scripts = [
        json!([{ "click": "Add" }, { "expect": "something-happens" }]),
        json!(["watch", { "click": "Add" }, { "expect": { "number-rises": "Total" } }, { "expect": { "number": { "of": { "css": "#total" }, "is": 1001.5 } } }]),
        json!([{ "click": { "role": "button", "name": "Remove", "near": "Cups" } }, { "expect": { "no-text": "Cups" } }, { "expect": { "order": ["Tea", "Total"] } }]),
        json!([{ "fill": "Send" }, { "submit": "Send" }, { "expect": "form-delivers" }]),
        json!([{ "type": { "into": "Name", "text": "`${x}\"" } }, { "select": { "from": "Size", "option": "L" } }, { "press": "Enter" }, { "click": "Send" }, { "expect": "no-error" }]),
    ];
    let mut record: serde_json::Value =
        serde_json::from_slice(&std::fs::read(repository("tests/fixtures/record-v1.json")).unwrap()).unwrap();
    let config = json!({
        "fullyParallel": true,
        "expect": { "timeout": 1500 },
        "use": { "launchOptions": { "executablePath": which::which("chromium").unwrap(), "args": ["--disable-background-networking"] } },
    });
    let suite = Project::new(&[("playwright.config.mjs", &format!("export default {config};"))]);
    std::os::unix::fs::symlink(repository("node_modules"), suite.path().join("node_modules")).unwrap();
    let export = |record: &serde_json::Value| {
        suite.write("record.json", record.to_string());
        run_in(&suite, &["replay", ".", text(&record["findings"][0]["id"]), "--export", "playwright"], &[])
    };
    for (number, steps) in scripts.iter().enumerate() {
        record["findings"][0]["evidence"]["script"] = json!({ "steps": steps });
        suite.write(&format!("{number}.spec.mjs"), &export(&record).assert_status(0).stdout);
    }
    record["findings"][0]["evidence"]["script"] = json!({ "steps": [{ "play": {} }] });
    assert_has(&export(&record).assert_status(2).stderr, "under `journeys`");

    let site = crate::support::Server::start(
        axum::Router::new().fallback(async || axum::response::Html(page("Shop", SHOP))),
    );
    let outcome = |url: String| {
        let mut playwright = Command::new(repository("node_modules/.bin/playwright"));
        let output = playwright
            .args(["test", "--workers=2"])
            .current_dir(suite.path())
            .env("BASE_URL", url)
            .output()
            .unwrap();
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
    };
    assert_has(&outcome(site.url.clone()), "5 passed");
    let broken = outcome(site.url.replace("127.0.0.1", "localhost"));
    assert!(
        broken.contains("5 failed") && !broken.contains("is on the page\n") && !broken.contains("net::"),
        "{broken}"
    );
}
